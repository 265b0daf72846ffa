"""Typed positions, and advice on them."""

from itertools import islice
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import positions

MINE, THEIRS = "K ? 7 / ? 3 ?", "9 9 ? / ? ? ?"
TYPED = f"hint --game golf --layout '{MINE}' --layout '{THEIRS}' --discard '4 J 7'"


@settings(max_examples=60)
@given(games(most_players=4), st.integers(0, 10**6))
def test_a_position_typed_from_a_game_has_the_same_moves(game, seed):
    for _ in islice(positions(game, seed), Random(seed).randint(1, 60)):
        pass
    assume(not game.is_over)
    view = game.view(game.player)
    assume(view.phase in {"start", "chain"} and view.stock and None in view.layouts[view.seat])
    seats = [(view.seat + step) % len(view.layouts) for step in range(len(view.layouts))]
    layouts = [
        f"P{seat}{'*' * (seat == view.out)}=" + " ".join(card or "?" for card in view.layouts[seat])
        for seat in seats
    ]
    typed = tg.position(game.game, layouts, discard=view.discard, held=view.held, rules=game.rules)
    assert typed.legal == view.legal
    assert typed.stock == view.stock


def test_the_advice_is_in_cards(cli):
    hint = cli(TYPED + " --json").json
    assert hint["action"] == "take" == max(hint["values"], key=hint["values"].get)
    assert hint["reason"].startswith("Take the 7.")
    assert cli(TYPED + " --held 3 --json").json["action"] == "place 2"


def test_a_replay_gets_the_librarys_hint(cli):
    game = tg.new_game("golf", seed="1")
    game.save("g.jsonl")
    assert cli("hint g.jsonl --seat next --json").json == tg.hint(game.view(0)).to_dict()
    tg.play(game, ["greedy", "greedy"]).save("g.jsonl")
    assert "is over" in cli("hint g.jsonl").err


@pytest.mark.parametrize(
    ("game", "layouts", "more", "cause"),
    [
        ("golf", [], {}, "2 to 12 players"),
        ("golf", [MINE], {"totals": [5]}, "2 to 12 totals"),
        ("golf", ["K K K / K K ?", THEIRS], {}, "more of K than the 4"),
        ("golf", ["K ? 7 / ? 3", THEIRS], {}, "5"),
        ("golf", [MINE, "Bob*=" + THEIRS], {}, "Bob cannot be out"),
        ("golf", ["K 2 7 / 5 3 4", THEIRS], {}, "all face up"),
        ("golf", [MINE, THEIRS], {"held": "77"}, "not a card"),
        ("golf", ["K (4) 7 / ? 3 ?", THEIRS], {}, "cannot know"),
        ("trash", ["A 3 ?", "? ? ?"], {}, "3 cannot lie"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(game, layouts, more, cause):
    with pytest.raises(tg.InvalidInput, match=cause):
        tg.position(game, layouts, discard="4", **more)


def test_a_pile_shows_that_the_opening_is_over():
    with pytest.raises(tg.InvalidInput, match="must turn up 2 cards"):
        tg.position("golf", ["? ? ? / ? ? ?"] * 2, discard="4 5 6")


def test_a_hint_that_raises_the_score_says_why():
    view = tg.position("golf", [MINE, THEIRS], discard="4 7", held="9")
    assert "the next player could save 13.5 points with the 9" in tg.hint(view).reason


def test_there_is_no_advice_on_an_unknown_card(cli):
    cli("record garbage -r upcard=no -o g.jsonl -m 'draw ?'")
    result = cli("hint g.jsonl")
    assert result.status == 2 and "nobody has named" in result.err
