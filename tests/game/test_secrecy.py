"""No hidden card reaches a player, and samples are honest."""

import json
import pickle
from collections import Counter
from itertools import islice
from random import Random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import played, positions, stacked
from trashgolf.core import events
from trashgolf.core.actions import ALL_ACTIONS
from trashgolf.core.cards import RANK_OF, cards_in_packs
from trashgolf.engine.deck import shuffled


def all_that_is_shown(game, seat):
    log = game.seat_log(seat)
    del log[0]["commit"]  # it stands for the deck, by design, and cannot be turned back into it
    shown = [game.view(seat), log, str(game), repr(game), game._repr_svg_()]
    shown += [game.summary(), game.summary(seat), game.checkpoint]
    for action in ALL_ACTIONS:
        if action not in game.view(seat).legal:
            with pytest.raises(tg.IllegalAction) as refusal:
                game.apply(action, player=seat)
            shown.append(refusal.value.to_dict())
    return shown


def twins(name, rules, seed, moves, seat):
    """One game, and another with the same moves in which all that the seat has not seen differs."""
    pack = shuffled(cards_in_packs(1, 0), str(seed), 1, 0)
    rules = [rules, {"jokers": 0, "decks": 1, "rounds": 1, "max_turns": 12}]
    options = {"players": 2, "seed": "twins", "rules": rules}
    *_, game = islice(positions(tg.new_game(name, stack=[pack], **options), seed), moves + 1)
    seen = str(game.seat_log(seat)[1:])
    hidden = [card for card in pack if f"'{card}'" not in seen]
    moved = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
    twin = tg.new_game(name, stack=[[moved.get(card, card) for card in pack]], **options)
    for action in game.actions:
        twin.apply(action)
    return game, twin


@settings(max_examples=120)
@given(games(most_players=2), st.integers(0, 30), st.integers(0, 1))
def test_permuting_the_hidden_cards_changes_nothing_that_a_seat_is_shown(like, moves, seat):
    game, twin = twins(like.game, like.rules, moves, moves, seat)
    assert game.dumps() != twin.dumps()
    assert all_that_is_shown(game, seat) == all_that_is_shown(twin, seat)
    assert (game.view(None), game.seat_log(None)[1:]) == (twin.view(None), twin.seat_log(None)[1:])
    assert tg.to_html(game, seat=seat) == tg.to_html(twin, seat=seat)


@pytest.mark.parametrize(
    ("name", "rules"), [("golf", None), ("golf", "four-card"), ("garbage", None)]
)
def test_nor_its_hints_or_its_verdicts(name, rules):
    game, twin = twins(name, rules, 4, 7, seat=0)
    assert tg.to_html(game) == tg.to_html(twin)
    assert tg.to_html(game, reveal=True) != tg.to_html(twin, reveal=True)
    assert tg.to_html(game, seat=0, analyze=True) == tg.to_html(twin, seat=0, analyze=True)
    assert tg.hint(game.at(0).view(0)) == tg.hint(twin.at(0).view(0))


@settings(max_examples=40)
@given(games(most_players=4), st.integers(0, 1000))
def test_a_view_knows_just_what_its_seat_log_has_shown(game, seed):
    *_, game = islice(positions(game, seed), 25)
    for seat in (None, 0):
        known, held = {}, None
        for record in game.seat_log(seat):
            kind, player = record["type"], record.get("player")
            if kind == "deal":
                known = {}
            elif kind in {"draw", "take"}:
                held = record["card"]
            elif kind == "peek":
                known |= {
                    (player, s): c for s, c in zip(record["slots"], record["cards"], strict=True)
                }
            elif kind == "place":
                known[player, record["slot"]] = held
        view = game.view(seat)
        for owner, layout in enumerate(view.layouts):
            expected = [None if up else known.get((owner, s)) for s, up in enumerate(layout, 1)]
            assert list(view.known[owner]) == expected


def test_a_bot_has_no_path_to_the_seed():
    def pry(view, rng):
        assert b"secret seed" not in pickle.dumps((view, vars(rng), view.sample(rng)))
        return view.legal[-1]

    assert tg.play("golf", [pry, pry], seed="secret seed").is_over


def ranks(cards):
    return Counter(RANK_OF[card] for card in cards if card)


@given(games(most_players=6), st.integers(0, 1000))
def test_a_sample_agrees_with_all_that_the_seat_has_seen(game, seed):
    rng = Random(seed)
    for _ in islice(positions(game, seed), 0, 400, 3):
        view = game.view(rng.randrange(len(game.players)))
        sample = view.sample(rng)
        assert sample.view(view.seat) == view
        assert sample.is_over == game.is_over and sample.winners == game.winners
        state, truth = sample._match.round, game._match.round
        cards = [*sum(state.layouts, []), *state.stock, *state.discard, state.held]  # noqa: RUF017
        assert Counter(filter(None, cards)) == Counter(
            cards_in_packs(game.rules.decks, game.rules.jokers)
        )
        if view.stock_ranks:
            assert ranks([*state.stock, state.held]) == ranks([*truth.stock, truth.held])
    *_, finished = positions(sample, seed)
    assert finished.winners


def test_stock_ranks_is_what_anyone_could_have_counted():
    game = tg.new_game("golf", seed=1, rules={"flips": 0, "flip_after_discard": "never"})
    while game.view(0).stock_ranks is None:
        game.apply("draw")
        pile = game.view(0).discard
        game.apply("discard")
    game.apply("draw")
    drawer, other = game.view(game.player), game.view(1 - game.player)
    assert +Counter(other.stock_ranks) == ranks(pile)
    assert +Counter(drawer.stock_ranks) == ranks(pile) - ranks([drawer.held])
    draws = Counter(other.sample(Random(n)).view(game.player).held[0] for n in range(400))
    assert max(draws.values()) < 80


def test_samples_differ_from_each_other_and_from_the_truth():
    game, rng = tg.new_game("golf", seed=1), Random(1)
    deals = [game.view(0).sample(rng)._match.round.layouts for _ in range(540)]
    assert len({str(deal) for deal in [*deals, game._match.round.layouts]}) == 541
    first_cards = Counter(deal[0][0] for deal in deals)
    assert len(first_cards) == 52 and max(first_cards.values()) < 35


def test_a_sample_has_no_replay(folder):
    sample = tg.new_game("golf").view(0).sample(Random(1)).copy()
    asks = (
        sample.dumps,
        lambda: sample.save("x"),
        lambda: sample.digest,
        lambda: sample.seat_log(0),
    )
    for ask in asks:
        with pytest.raises(tg.NoReplay):
            ask()
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("moves", "seen"), [("take", "Kc"), ("draw", None), ("draw, place 1", "Kd")]
)
def test_in_a_sample_the_others_see_the_held_card_only_if_they_did_at_the_table(moves, seen):
    game = played(stacked("trash", ["Kd 9 8", "7 7 7"], "Kc Jk", size=3), moves)
    assert game.view(0).sample(Random(1)).view(1).held == game.view(1).held == seen


def test_whoever_forfeited_does_not_win_a_sample():
    game = tg.new_game("golf", players=3)
    game.forfeit(0)
    assert game.view(1).sample(Random(1)).winners == (1, 2)


def test_a_sample_keeps_another_seats_draw_from_everyone_else():
    game = played(tg.new_game("golf", players=3, rules={"flips": 0}), "draw")
    for seat in (0, 1, None):
        sample = game.view(seat).sample(Random(1))
        assert [sample.view(eyes).held is None for eyes in (0, 1, 2, None)] == [False, *[True] * 3]


def test_an_onlooker_sees_no_drawn_card_and_can_vouch_for_the_game():
    game = tg.play("trash", ["random"] * 2, seed=1, rules={"rounds": 2})
    log = game.seat_log(None)
    assert log[0]["seat"] is None and tg.validate(game.dumps(), seat_logs=[log])
    assert {record["card"] for record in log if record["type"] == "draw"} == {None}
    assert game.at(0).view(None).legal == ()


def test_a_new_kind_of_record_is_hidden_until_it_says_what_is_public(monkeypatch):
    @attrs.frozen
    class Swap(tg.Event):
        player: events.Public[int]
        cards: tuple[str, ...]

    monkeypatch.setitem(events.EVENT_CLASSES, "swap", Swap)
    monkeypatch.setitem(events.RECORD_KEYS, "swap", ("type", "player", "cards"))
    seen = events.visible_record(("swap", 0, ("As", "Kh")), 0)
    assert seen == {"type": "swap", "player": 0, "cards": (None, None)}


@settings(max_examples=30)
@given(games(most_players=4), st.integers(0, 1000))
def test_a_view_comes_back_from_its_json(game, seed):
    for _ in islice(positions(game, seed), 0, 400, 19):
        for view in (game.view(game.player), game.view(None)):
            again = tg.View.from_dict(json.loads(json.dumps(view.to_dict(), sort_keys=True)))
            assert again == view and again.to_dict() == view.to_dict()
            assert list(again.unseen) == list(view.unseen) and hash(again) == hash(view)
            assert [action.kind for action in again.legal] == [action.kind for action in view.legal]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"stock": "3"}, "stock"),
        ({"finished": [5]}, "seat 5"),
        *(({name: 5}, "seat 5") for name in ("seat", "dealer", "player", "out")),
    ],
)
def test_a_faulty_view_is_refused(change, cause):
    with pytest.raises(tg.InvalidArgument, match=cause):
        tg.View.from_dict(tg.new_game("golf").view(0).to_dict() | change)


def test_after_a_reshuffle_a_card_that_was_placed_face_down_stays_hidden():
    def drawing(card):
        game = tg.new_game("golf", seed="twins", rules="four-card", restack=[[card]], stack=deal)
        played(game, "draw, discard, " * 44)  # the stock has 43 cards
        return played(game, "draw, place 1")

    deal = "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc"
    one, other = drawing("9c Tc"), drawing("9c Jc")
    assert (one.view(0).known[0][0], other.view(0).known[0][0]) == ("Tc", "Jc")
    assert all_that_is_shown(one, 1) == all_that_is_shown(other, 1)
    assert one.view(None) == other.view(None)
