"""One snapshot for each rule, option and ruling of Trash and Garbage."""

import pytest

from support import result, stacked, story

DEAD = "9 9 8"
THREE = {"size": 3, "rounds": 1}
TWO = {"size": 2, "rounds": 1}
ONE = {"size": 1}

# Each ends with its result, so that updating the snapshots cannot approve a wrong rule.
CASES = {
    "a chain": ("trash", ["3 9 8", DEAD], "7 A", THREE, "draw, !discard, !place 2, place 1, !draw, place 3, !place 2, discard", "P1: draw"),
    "a filled slot takes no second card": ("trash", ["A 9 8", DEAD], "7 A", THREE, "draw, place 1, ?, discard", "P1: draw, take"),
    "ruling, only a discard that fits may be taken": ("trash", [DEAD, "7 7 7"], "J 5", THREE, "!take, !flip 1, !discard", "P0: draw"),
    "a discard that fits may be taken": ("trash", [DEAD, "7 7 7"], "2", THREE, "?, take, place 2", "P0: discard"),
    "upcard off": ("trash", [DEAD, "7 7 7"], "2", {**THREE, "upcard": False}, "!take", "P0: draw"),
    "a wild fits any face-down slot": ("trash", ["K 9 8", "7 7 7"], "5 Jk", THREE, "draw, ?, place 1, ?, place 3", "P0: discard"),
    "wild": ("trash", ["K 9 8", "7 7 7"], "5 J", {**THREE, "wild": ["J"]}, "draw, place 1", "P0: discard"),
    "ruling, in trash a natural card displaces a wild": ("trash", ["A 9 8", "7 7 7"], "5 K", THREE, "draw, place 1, !discard, place 1", "P0: place 2 3"),
    "ruling, in garbage only face-down slots are open": ("garbage", ["A 9 8", "7 7 7"], "5 K", THREE, "draw, place 1, !place 1", "P0: discard"),
    "move_wilds": ("garbage", ["A 9 8", "7 7 7"], "5 K", {**THREE, "move_wilds": True}, "draw, place 1", "P0: place 1"),
    "the last place ends the turn, and its queen does not skip": ("garbage", ["2 Q", "7 7", "8 8"], "5 A", {**TWO, "last_turn": True}, "draw, place 1, place 2", "P1: draw"),
    "ruling, a drawn queen skips": ("garbage", ["9 9", "7 7", "8 8"], "5 Q", TWO, "draw, discard", "P2: draw"),
    "ruling, an uncovered queen skips": ("garbage", ["Q 9", "7 7", "8 8"], "5 A", TWO, "draw, place 1, discard", "P2: draw"),
    "ruling, a queen as the upcard does nothing": ("garbage", ["9 9", "7 7"], "Q", TWO, "", "P0: draw"),
    "with two players a skip is another turn": ("garbage", ["9 9", "7 7"], "5 Q", TWO, "draw, discard", "P0: draw"),
    "skip": ("trash", ["9 9", "7 7", "8 8"], "5 J", {**TWO, "skip": ["J"]}, "draw, discard", "P2: draw"),
    "a skipped last turn is revealed": ("garbage", ["9", "7", "8"], "5 A Q", {**ONE, "rounds": 1, "last_turn": True}, "draw, place 1, draw, discard", "0 1 1; rounds: 0"),
    "the player who is out is not skipped": ("garbage", ["9", "7"], "5 A Q", {**ONE, "rounds": 1, "last_turn": True}, "draw, place 1, draw, discard", "0 1; rounds: 0"),
    "a skipped turn is not counted": ("garbage", ["9 9", "7 7"], "5 Q 6", {**TWO, "max_turns": 2}, "draw, discard, draw, discard", "2 2; rounds: 0 1"),
    "ruling, in trash a lucky flip completes a hand": ("trash", ["2 9", "A K"], "5 A 6", TWO, "draw, place 1, place 2, draw, discard", "-1 -1; rounds: 0 1"),
    "lucky_flip off": ("trash", ["2 9", "A K"], "5 A 6", {**TWO, "lucky_flip": False}, "draw, place 1, place 2, draw, discard", "-1 0; rounds: 0"),
    "ruling, in garbage a face-down slot costs whatever it holds": ("garbage", ["2 9", "A K"], "5 A", TWO, "draw, place 1, place 2", "0 2; rounds: 0"),
    "lucky_flip charges only the wrong cards": ("garbage", ["2 9", "A 7"], "5 A", {**TWO, "lucky_flip": True}, "draw, place 1, place 2", "0 1; rounds: 0"),
    "penalty": ("garbage", ["2 9", "7 7"], "5 A", {**TWO, "penalty": 5}, "draw, place 1, place 2", "0 10; rounds: 0"),
    "scoring by penalty": ("trash", ["2 9", "7 7"], "5 A 6", {**TWO, "scoring": "penalty"}, "draw, place 1, place 2, draw, discard", "0 2; rounds: 0"),
    "ruling, reaching one card is not yet a win": ("trash", ["2 9", "7 7"], "5 A 6", {"size": 2}, "draw, place 1, place 2, draw, discard", "-1 0; P1: draw"),
    "completing the one-card hand wins": ("trash", ["9", "7"], "5 A 6", ONE, "draw, place 1, draw, discard", "-1 0; won: 0"),
    "ruling, of two who finish the first wins": ("trash", ["9", "7", "8"], "5 6 A A 6", ONE, "draw, discard, draw, place 1, draw, place 1, draw, discard", "0 -1 -1; won: 1"),
    "a win by the order of reveals": ("trash", ["A", "K", "8"], "5 6", {**ONE, "max_turns": 1}, "draw, discard", "-1 -1 0; won: 1"),
    "garbage has nine slots": ("garbage", [""] * 4, "", {}, "", "P0: draw, take"),
    "garbage has ten slots and two packs from five players": ("garbage", [""] * 5, "", {}, "", "P0: draw, take"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_rule(name, snapshot):
    game, layouts, piles, rules, moves, expected = CASES[name]
    dealt = stacked(game, layouts, piles, **rules)
    told = story(dealt, moves)
    assert result(dealt) == expected
    assert f"{game} {rules}\n{told}" == snapshot


@pytest.mark.parametrize("upcard", ["J", "5"], ids=["ruling, blocked", "a discard still fits"])
def test_an_empty_stock(upcard, snapshot):
    """Five layouts of ten leave two cards: the upcard, and a jack to draw."""
    ranks = list("A23456789TJQK" * 4)
    ranks.remove(upcard)
    ranks.remove("J")
    layouts = [" ".join(ranks[start : start + 10]) for start in range(0, 50, 10)]
    game = stacked("garbage", layouts, f"{upcard} J", decks=1, rounds=1)
    assert story(game, "draw, discard") == snapshot
