"""A seat log is read, and checked, without its replay."""

from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import GOLF, jsonl, positions


@given(games(most_players=4), st.integers(0, 250), st.sampled_from([0, 1, None]))
def test_a_log_gives_the_view_that_its_seat_had(game, moves, seat):
    *_, game = islice(positions(game, moves), moves + 1)
    log = tg.read_seat_log(jsonl(game.seat_log(seat)))
    assert (log.seat, log.view()) == (seat, game.view(seat))
    assert log.game.at(game.action_count // 2).view(seat) == game.at(game.action_count // 2).view(
        seat
    )


def test_hidden_draws_are_followed_through_reshuffles():
    rules = ["four-card", {"rounds": 1, "decks": 1, "max_turns": 60}]
    game = tg.new_game("golf", players=10, seed=1, rules=rules)
    while not game.is_over:
        game.apply(
            "draw" if "draw" in game.legal_actions() else f"place {game.action_count % 3 + 1}"
        )
        assert tg.read_seat_log(game.seat_log(3)).view() == game.view(3)
    assert sum(event.type == "reshuffle" for event in game.events) > 2


def test_a_log_that_is_cut_anywhere_shows_no_card_that_it_lacks():
    game = tg.play("golf", ["greedy"] * 2, seed=1, rules=["four-card", {"rounds": 2}])
    whole, cuts = game.seat_log(0), 0
    for size in range(4, len(whole)):
        log = tg.read_seat_log(whole[:size])
        assert log.game.view(0) == game.at(log.game.action_count).view(0)
        assert len(log.game.events) < size
        if log.is_cut:
            cuts += 1
            with pytest.raises(tg.InvalidArgument):
                log.view()
    assert cuts > 4


def test_its_game_has_no_replay():
    with pytest.raises(tg.NoReplay):
        tg.read_seat_log(tg.load(GOLF).seat_log(0)).game.dumps()


@pytest.mark.parametrize(
    ("line", "change", "code"),
    [
        (1, {"seat": 2}, "schema"),
        (1, {"version": 99}, "version"),
        (1, {"commit": None}, "schema"),
        (2, {"dealer": 0}, "mismatch"),
        (3, {"slot": 9}, "illegal"),
        (3, {"player": 1}, "illegal"),
        (3, {"player": -7}, "illegal"),
        (3, {"slot": True}, "schema"),
        (3, {"card": None}, "mismatch"),
        (3, {"type": "header"}, "several"),
        (-1, {"winners": []}, "mismatch"),
    ],
)
def test_a_fault_is_found_on_its_line(line, change, code):
    log = tg.load(GOLF).seat_log(0)
    line %= len(log) + 1
    log[line - 1] |= change
    with pytest.raises(tg.ReplayError) as fault:
        tg.read_seat_log(log)
    assert (fault.value.line, fault.value.code) == (line, code)


def test_a_card_cannot_show_twice():
    log = tg.load(GOLF).seat_log(0)
    log[3]["card"] = log[2]["card"]
    with pytest.raises(tg.ReplayError, match=r"line 4: mismatch: no .. is left"):
        tg.read_seat_log(log)
