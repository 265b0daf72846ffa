"""Last turns, against values worked out on paper."""

import pytest

import trashgolf as tg
from support import played, stacked

OPENING = "flip 1, flip 2, flip 3, " * 2


def last_turn(piles, moves, **rules):
    """P0 is out with A 2 / 3 4, which is 10. P1 shows 5 9 / 5 and has one card face down."""
    game = stacked("golf", ["A 2 / 3 4", "5 9 / 5 7"], piles, columns=2, flips=3, jokers=0, **rules)
    return played(game, OPENING + "flip 4, " + moves)


def values(game):
    return tg.action_values(game.view(game.player))


# A pack has 4 * 75 points. With the upcard K and a drawn 9, the nine cards seen have 38, so the 43
# unseen have 262. Two of those are nines.
MEAN = 262 / 43


def test_golf_with_a_card_in_hand():
    as_it_lies = 9 + MEAN - 18 * 2 / 43
    assert values(last_turn("K 9", "draw")) == pytest.approx(
        {
            "discard": 10 - as_it_lies,
            "place 1": 10 - (14 + as_it_lies),
            "place 2": 10 - as_it_lies,
            "place 3": 10 - (14 + as_it_lies),
            "place 4": 10,
        }
    )


def test_golf_before_the_draw():
    """44 unseen cards have 271 points, and three are nines."""
    counts = {1: 3, 2: 3, 3: 3, 4: 3, 5: 2, 6: 4, 7: 4, 8: 4, 9: 3, 0: 3}
    cards = list(counts.items()) + [(10, 4)] * 3
    drawn = 0
    for points, count in cards:
        mean = (271 - points) / 43
        over_the_nine = points + mean - 2 * points * (count - 1) / 43
        beside_it = 0 if points == 9 else 9 + points
        discarded = 9 + mean - 18 * (3 - (points == 9)) / 43
        drawn += count / 44 * min(over_the_nine, beside_it, discarded)
    flipped = 9 + 271 / 44 - 18 * 3 / 44
    expected = {"draw": 10 - drawn, "take": 10 - 271 / 44, "flip 4": 10 - flipped}
    assert values(last_turn("K", "")) == pytest.approx(expected)


def test_golf_with_the_out_penalty():
    """P1 beats 10 only with a nine (two are left) or a king (three) under its nine."""
    found = values(last_turn("K 9", "draw", out_penalty=20))
    assert found["place 4"] == pytest.approx(30)
    assert found["discard"] == pytest.approx(10 + 20 * 5 / 43 - (9 + MEAN - 18 * 2 / 43))


def test_trash_with_a_lucky_flip():
    """P0 is out. P1 needs an ace or a wild: 8 of the 51 unseen cards, by draw or by luck."""
    game = played(stacked("trash", ["K", "7"], "5 A", size=1), "draw, place 1")
    lucky = 8 / 51 + 43 / 51 * 8 / 50
    assert values(game) == pytest.approx({"draw": lucky - 1, "take": 0})


def test_garbage_where_a_wild_goes():
    """P1 holds a king, and is complete if it uncovers the other slot's rank or another king."""
    game = stacked("garbage", ["2 9", "7 7"], "A A K", size=2, last_turn=True)
    played(game, "draw, place 1, place 2, draw")
    assert values(game) == pytest.approx({"place 1": 6 / 47 - 1, "place 2": 5 / 47 - 1})


def test_an_exact_decision_has_no_noise():
    game = last_turn("K 9", "draw, place 1")
    decision = tg.analyze(game).decisions[-1]
    assert (decision.best, decision.mark, decision.noise) == ("place 4", "blunder", 0)
    assert decision.loss == pytest.approx(14 + 9 + MEAN - 18 * 2 / 43)
