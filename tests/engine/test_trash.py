"""One snapshot for each rule, option and ruling of Trash and Garbage."""

import pytest

from support import stacked, story

DEAD = "9 9 8"
THREE = {"size": 3, "rounds": 1}
TWO = {"size": 2, "rounds": 1}
ONE = {"size": 1}

CASES = {
    "a chain": ("trash", ["3 9 8", DEAD], "7 A", THREE, "draw, !discard, !place 2, place 1, !draw, place 3, !place 2, discard"),
    "a filled slot takes no second card": ("trash", ["A 9 8", DEAD], "7 A", THREE, "draw, place 1, ?, discard"),
    "ruling, only a discard that fits may be taken": ("trash", [DEAD, "7 7 7"], "J 5", THREE, "!take, !flip 1, !discard"),
    "a discard that fits may be taken": ("trash", [DEAD, "7 7 7"], "2", THREE, "?, take, place 2"),
    "upcard off": ("trash", [DEAD, "7 7 7"], "2", {**THREE, "upcard": False}, "!take"),
    "a wild fits any face-down slot": ("trash", ["K 9 8", "7 7 7"], "5 Jk", THREE, "draw, ?, place 1, ?, place 3"),
    "wild": ("trash", ["K 9 8", "7 7 7"], "5 J", {**THREE, "wild": ["J"]}, "draw, place 1"),
    "ruling, in trash a natural card displaces a wild": ("trash", ["A 9 8", "7 7 7"], "5 K", THREE, "draw, place 1, !discard, place 1"),
    "ruling, in garbage only face-down slots are open": ("garbage", ["A 9 8", "7 7 7"], "5 K", THREE, "draw, place 1, !place 1"),
    "move_wilds": ("garbage", ["A 9 8", "7 7 7"], "5 K", {**THREE, "move_wilds": True}, "draw, place 1"),
    "the last place ends the turn, and its queen does not skip": ("garbage", ["2 Q", "7 7", "8 8"], "5 A", {**TWO, "last_turn": True}, "draw, place 1, place 2"),
    "ruling, a drawn queen skips": ("garbage", ["9 9", "7 7", "8 8"], "5 Q", TWO, "draw, discard"),
    "ruling, an uncovered queen skips": ("garbage", ["Q 9", "7 7", "8 8"], "5 A", TWO, "draw, place 1, discard"),
    "ruling, a queen as the upcard does nothing": ("garbage", ["9 9", "7 7"], "Q", TWO, ""),
    "with two players a skip is another turn": ("garbage", ["9 9", "7 7"], "5 Q", TWO, "draw, discard"),
    "skip": ("trash", ["9 9", "7 7", "8 8"], "5 J", {**TWO, "skip": ["J"]}, "draw, discard"),
    "a skipped last turn is revealed": ("garbage", ["9", "7", "8"], "5 A Q", {**ONE, "rounds": 1, "last_turn": True}, "draw, place 1, draw, discard"),
    "the player who is out is not skipped": ("garbage", ["9", "7"], "5 A Q", {**ONE, "rounds": 1, "last_turn": True}, "draw, place 1, draw, discard"),
    "a skipped turn is not counted": ("garbage", ["9 9", "7 7"], "5 Q 6", {**TWO, "max_turns": 2}, "draw, discard, draw, discard"),
    "ruling, in trash a lucky flip completes a hand": ("trash", ["2 9", "A K"], "5 A 6", TWO, "draw, place 1, place 2, draw, discard"),
    "lucky_flip off": ("trash", ["2 9", "A K"], "5 A 6", {**TWO, "lucky_flip": False}, "draw, place 1, place 2, draw, discard"),
    "ruling, in garbage a face-down slot costs whatever it holds": ("garbage", ["2 9", "A K"], "5 A", TWO, "draw, place 1, place 2"),
    "lucky_flip charges only the wrong cards": ("garbage", ["2 9", "A 7"], "5 A", {**TWO, "lucky_flip": True}, "draw, place 1, place 2"),
    "penalty": ("garbage", ["2 9", "7 7"], "5 A", {**TWO, "penalty": 5}, "draw, place 1, place 2"),
    "scoring by penalty": ("trash", ["2 9", "7 7"], "5 A 6", {**TWO, "scoring": "penalty"}, "draw, place 1, place 2, draw, discard"),
    "ruling, reaching one card is not yet a win": ("trash", ["2 9", "7 7"], "5 A 6", {"size": 2}, "draw, place 1, place 2, draw, discard"),
    "completing the one-card hand wins": ("trash", ["9", "7"], "5 A 6", ONE, "draw, place 1, draw, discard"),
    "ruling, of two who finish the first wins": ("trash", ["9", "7", "8"], "5 6 A A 6", ONE, "draw, discard, draw, place 1, draw, place 1, draw, discard"),
    "a win by the order of reveals": ("trash", ["A", "K", "8"], "5 6", {**ONE, "max_turns": 1}, "draw, discard"),
    "garbage has nine slots": ("garbage", [""] * 4, "", {}, ""),
    "garbage has ten slots and two packs from five players": ("garbage", [""] * 5, "", {}, ""),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_rule(name, snapshot):
    game, layouts, piles, rules, moves = CASES[name]
    assert f"{game} {rules}\n{story(stacked(game, layouts, piles, **rules), moves)}" == snapshot


@pytest.mark.parametrize("upcard", ["J", "5"], ids=["ruling, blocked", "a discard still fits"])
def test_an_empty_stock(upcard, snapshot):
    """Five layouts of ten leave two cards: the upcard, and a jack to draw."""
    ranks = list("A23456789TJQK" * 4)
    ranks.remove(upcard)
    ranks.remove("J")
    layouts = [" ".join(ranks[start : start + 10]) for start in range(0, 50, 10)]
    game = stacked("garbage", layouts, f"{upcard} J", decks=1, rounds=1)
    assert story(game, "draw, discard") == snapshot
