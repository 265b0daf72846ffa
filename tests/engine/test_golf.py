"""One snapshot for each rule, option and ruling of Golf. A changed snapshot is a changed rule."""

import pytest

from support import result, stacked, story

SIX = ["A 2 3 / 4 5 6", "7 8 9 / T J Q"]
FOUR = ["A 2 / 3 4", "5 6 / 7 8"]
NO_OPENING = {"flips": 0}
SMALL = {"columns": 2, "flips": 0}
# One flip ends the round, so that only the scoring shows.
SCORED = {"flips": 0, "max_turns": 1}
NEARLY_OUT = {"columns": 2, "flips": 3}
OPENING = "flip 1, flip 2, flip 3, flip 1, flip 2, flip 3, "

# Each ends with its result, so that updating the snapshots cannot approve a wrong rule.
CASES = {
    "opening flips go seat by seat": (SIX, "K", {}, "?, !draw, flip 1, !flip 1, flip 5, flip 2, flip 3", "P0: draw, take, flip 2 3 4 6"),
    "flips": (SIX, "K", {"flips": 1}, "flip 1, flip 2", "P0: draw, take, flip 2 3 4 5 6"),
    "no flips": (SIX, "K", NO_OPENING, "", "P0: draw, take, flip 1 2 3 4 5 6"),
    "draw and place": (SIX, "K 9", NO_OPENING, "draw, ?, !draw, !place 7, place 2", "P1: draw, take, flip 1 2 3 4 5 6"),
    "place on a face-up card": (SIX, "K 9", {"flips": 1}, "flip 1, flip 1, draw, place 1", "P1: draw, take, flip 2 3 4 5 6"),
    "ruling, a taken discard must be played": (SIX, "K", NO_OPENING, "take, !discard, place 1", "P1: draw, take, flip 1 2 3 4 5 6"),
    "ruling, a discard is followed by a flip": (SIX, "K 9", NO_OPENING, "draw, discard, !pass, flip 4", "P1: draw, take, flip 1 2 3 4 5 6"),
    "ruling, a turn cannot be passed": (SIX, "K", NO_OPENING, "!pass, !place 1, flip 1", "P1: draw, take, flip 1 2 3 4 5 6"),
    "flip_after_discard may": (SIX, "K 9", {"flips": 0, "flip_after_discard": "may"}, "draw, discard, ?, pass", "P1: draw, take, flip 1 2 3 4 5 6"),
    "flip_after_discard never": (SIX, "K 9", {"flips": 0, "flip_after_discard": "never"}, "draw, discard", "P1: draw, take, flip 1 2 3 4 5 6"),
    "flip_without_draw off": (SIX, "K", {"flips": 0, "flip_without_draw": False}, "!flip 1", "P0: draw, take"),
    "upcard off": (SIX, "9", {"flips": 0, "upcard": False}, "!take, draw, place 1", "P1: draw, take, flip 1 2 3 4 5 6"),
    "last_turn": (FOUR, "K 9", NEARLY_OUT, OPENING + "flip 4, draw, place 1", "10 30; rounds: 0"),
    "last_turn off": (FOUR, "K", {**NEARLY_OUT, "last_turn": False}, OPENING + "flip 4", "10 26; rounds: 0"),
    "nobody else goes out in a last turn": (FOUR, "K", NEARLY_OUT, OPENING + "flip 4, flip 4", "10 26; rounds: 0"),
    "ruling, rounds end at max_turns": (FOUR, "K", {**SMALL, "max_turns": 2}, "take, place 1, take, place 1", "9 22; rounds: 0"),
    "going out on the last turn allowed": (FOUR, "K", {**NEARLY_OUT, "max_turns": 1}, OPENING + "flip 4, flip 4", "10 26; rounds: 0"),
    "the deal moves on": (FOUR, "K", {**SMALL, "max_turns": 1, "rounds": 2}, "flip 1", "10 26; P1: draw, take, flip 1 2 3 4"),
    "out_leads": (FOUR, "K", {**NEARLY_OUT, "last_turn": False, "rounds": 2, "out_leads": True}, OPENING + "flip 4", "10 26; P0: flip 1 2 3 4"),
    "out_leads with nobody out": (FOUR, "K", {**SMALL, "max_turns": 1, "rounds": 2, "out_leads": True}, "flip 1", "10 26; P1: draw, take, flip 1 2 3 4"),
    "default points": (["A 2 T / J Q K", "Jk 3 4 / 5 6 7"], "", SCORED, "flip 1", "33 12; rounds: 1"),
    "a matched column cancels": (["K 5 7 / K 3 9", "9 9 2 / 9 3 2"], "", SCORED, "flip 1", "24 12; rounds: 1"),
    "ruling, matches are by rank": (["J K K / Q K K", "T 2 3 / J 2 3"], "", SCORED, "flip 1", "20 20; rounds: 0 1"),
    "ruling, two jokers cancel": (["Jk 2 3 / Jk 2 3", "4 5 6 / 4 5 7"], "", SCORED, "flip 1", "0 13; rounds: 0"),
    "never_cancel": (["Jk 2 3 / Jk 2 3", "4 5 6 / 4 5 7"], "", {**SCORED, "never_cancel": ["Jk"]}, "flip 1", "-26 13; rounds: 0"),
    "points": (["2 K 5 / 3 A 5", "4 6 7 / 4 6 7"], "", {**SCORED, "points": {"2": -2, "K": 13}}, "flip 1", "15 0; rounds: 1"),
    "rows need all three alike": (["5 9 / 5 9 / 5 2", "3 4 / 8 4 / 3 4"], "", {**SCORED, "rows": 3, "columns": 2}, "flip 1", "20 14; rounds: 1"),
    "columns": (["A 2 3 4 5 / A 2 3 4 6", "7 8 9 T J / 7 8 9 T J"], "", {**SCORED, "columns": 5}, "flip 10", "11 0; rounds: 1"),
    "twin_columns": (["5 5 2 / 5 5 2", "6 7 8 / 6 7 8"], "", {**SCORED, "twin_columns": -10}, "flip 1", "-10 0; rounds: 0"),
    "twin_columns are disjoint, and decks": (["5 5 5 / 5 5 5", "6 7 8 / 6 7 8"], "", {**SCORED, "twin_columns": -10, "decks": 2}, "flip 1", "-10 0; rounds: 0"),
    "twin_columns must cancel, and jokers": (["Jk Jk / Jk Jk", "6 7 / 6 7"], "", {**SCORED, "columns": 2, "twin_columns": -10, "never_cancel": ["Jk"], "jokers": 4}, "flip 1", "-52 0; rounds: 0"),
    "out_penalty": (FOUR[::-1], "", {**NEARLY_OUT, "out_penalty": 10}, OPENING + "flip 4, flip 4", "36 10; rounds: 1"),
    "out_penalty spares a tie": (["A 2 / 3 4"] * 2, "", {**NEARLY_OUT, "out_penalty": 10}, OPENING + "flip 4, flip 4", "10 10; rounds: 0 1"),
    "target met exactly": (FOUR, "", {**SCORED, "columns": 2, "target": 26}, "flip 1", "10 26; target: 0"),
    "target not met": (FOUR, "", {**SCORED, "columns": 2, "target": 27}, "flip 1", "10 26; P1: draw, take, flip 1 2 3 4"),
    "a tie is a shared win": (["A 2 / 3 4"] * 2, "", {**SCORED, "columns": 2}, "flip 1, !draw", "10 10; rounds: 0 1"),
    "reveals go clockwise from the last mover": ([*FOUR, "9 T / J Q"], "", {**SMALL, "max_turns": 2}, "flip 1, flip 1", "10 26 39; rounds: 0"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_rule(name, snapshot):
    layouts, piles, rules, moves, expected = CASES[name]
    game = stacked("golf", layouts, piles, **rules)
    told = story(game, moves)
    assert result(game) == expected
    assert f"{rules}\n{told}" == snapshot


def test_an_empty_stock_is_refilled_from_all_but_the_top_discard(snapshot):
    rules = {"rows": 3, "columns": 4, "flips": 0, "jokers": 0, "flip_after_discard": "never"}
    game = stacked("golf", [""] * 4, **rules)
    told = story(game, "draw, discard, " * 3)
    assert (game.view(0).stock, len(game.view(0).discard)) == (3, 1)
    assert told == snapshot
