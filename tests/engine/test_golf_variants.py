"""One case for each option and ruling of format version 2, with its result worked out on paper."""

import pytest

import trashgolf as tg
from support import jsonl, played, records, result, stacked, story, verdicts

FOUR = ["A 2 / 3 4", "5 6 / 7 8"]
SMALL = {"columns": 2, "flips": 0}
KNOCK = {**SMALL, "knock": True}
HIDDEN = {**KNOCK, "place_face_down": True}
START = "draw, take, knock, flip 1 2 3 4"
UNLESS_LAST = {"columns": 2, "flips": 2, "flip_after_discard": "unless_last"}
OPENING = "flip 1, flip 2, flip 1, flip 2, "

PLAY = {
    "peeks": ("golf", FOUR, "K", {**KNOCK, "peeks": 2}, "", f"P0: {START}"),
    "a placed card stays face down": ("golf", FOUR, "K 9", HIDDEN, "draw, place 1, take, place 1", f"P0: {START}"),
    "on a face-up slot it lies face up": ("golf", FOUR, "K", HIDDEN, "flip 1, flip 1, take, place 1, flip 2", "P0: draw, take, knock, flip 2 3 4"),
    "ruling, nobody knocks in a last turn": ("golf", FOUR, "K", KNOCK, "knock, !knock", "P1: draw, take, flip 1 2 3 4"),
    "a knocker is revealed with the rest": ("golf", [*FOUR, "9 T / J Q"], "K", KNOCK, "knock, flip 1, flip 1", "10 26 39; rounds: 0"),
    "late_reveal": ("golf", [*FOUR, "9 T / J Q"], "K", {**KNOCK, "late_reveal": True}, "knock, flip 1, flip 1", "10 26 39; rounds: 0"),
    "a knock without last turns": ("golf", FOUR, "K", {**KNOCK, "last_turn": False}, "knock", "10 26; rounds: 0"),
    "knock off": ("golf", FOUR, "K", SMALL, "!knock", "P0: draw, take, flip 1 2 3 4"),
    "unless_last with two face down": ("golf", FOUR, "K 9", UNLESS_LAST, OPENING + "draw, discard", "P0: flip 3 4"),
    "unless_last with one": ("golf", FOUR, "K 9", UNLESS_LAST, OPENING + "flip 3, flip 3, draw, discard", "P0: pass, flip 4"),
    "out_doubles, then out_penalty, then out_points": ("golf", FOUR[::-1], "K", {**KNOCK, "out_doubles": True, "out_penalty": 10, "out_points": -3}, "knock, flip 1", "59 10; rounds: 1"),
    "out_points whatever the others scored": ("golf", FOUR, "K", {**KNOCK, "out_doubles": True, "out_points": 30}, "knock, flip 1", "40 26; rounds: 1"),
    "ruling, a score below 0 is not doubled": ("golf", ["Jk 2 / 3 4", "Jk A / K A"], "K", {**KNOCK, "out_doubles": True}, "knock, flip 1", "-4 -13; rounds: 1"),
    "ruling, a queen that was taken skips nobody": ("garbage", ["9 9", "7 7", "8 8"], "Q", {"size": 2, "take_any": True}, "take, ?, discard", "P1: draw, take"),
    "a queen that a taken card uncovers skips": ("garbage", ["Q 9", "7 7", "8 8"], "A", {"size": 2, "take_any": True}, "take, place 1, discard", "P2: draw, take"),
    "ruling, win_at 1 is won by getting down to one card": ("trash", ["2 9", "7 7"], "5 A 6", {"size": 2, "win_at": 1}, "draw, place 1, place 2, draw, discard", "-1 0; won: 0"),
}  # fmt: skip

LINES = {"rows": 3, "matches": ["columns", "rows", "diagonals"]}
SCORES = {
    "no matches": ("5 9 2 / 5 9 3", {"matches": []}, 33),
    "rows": ("5 5 5 / 5 9 3", {"matches": ["rows"]}, 17),
    "diagonals": ("5 2 9 / 3 5 4 / 9 6 5", LINES, 33),
    "the other diagonal": ("2 3 9 / 4 9 6 / 9 7 8", LINES, 30),
    "ruling, a card may serve two groups": ("5 5 5 / 5 2 3 / 5 4 6", {**LINES, "match_points": {"5": -4}}, 7),
    "anywhere": ("5 9 5 / 9 2 5", {"matches": ["anywhere"]}, 7),
    "match_points": ("Jk 2 3 / Jk 2 4", {"match_points": {"Jk": -10}}, -3),
    "sets": ("5 5 5 2 / 5 5 5 3", {"columns": 4, "sets": [-10, -15]}, -10),
    "sets past their last entry": ("5 5 5 5 / 5 5 5 5", {"columns": 4, "sets": [-10, -15]}, -15),
    "sets need not cancel": ("Jk Jk 2 / Jk Jk 3", {"sets": [-10], "never_cancel": ["Jk"]}, -57),
    "sets need columns": ("5 5 2 / 5 5 3", {"sets": [-10], "matches": ["anywhere"]}, 5),
    "block": ("2 9 9 / 3 9 9", {"matches": [], "block": -20}, -15),
    "ruling, a card serves one block": ("9 9 9 / 9 9 9", {"matches": [], "block": -20}, -2),
    "a block that never cancels": ("9 9 2 / 9 9 3", {"block": -20, "never_cancel": ["9"]}, 21),
    "a square does not wrap round": ("2 3 9 / 9 4 9 / 9 5 6", {"rows": 3, "block": -20}, 56),
    "Play Nine": ("4 4 4 A / 4 4 4 9", "eight-card", -5),
    "Play Nine's hole in one": ("Jk 3 Jk 7 / Jk 6 Jk 4", "eight-card", -10),
    "Play Nine's own numbers": ("3 7 5 1 / 4 2 8 0", "eight-card", 30),
    "and its other ones": ("-5 11 12 10 / 0 1 12 −5", "eight-card", 12),
}  # fmt: skip


@pytest.mark.parametrize("name", PLAY)
def test_play(name, snapshot):
    game, layouts, piles, rules, moves, expected = PLAY[name]
    dealt = stacked(game, layouts, piles, **rules)
    told = story(dealt, moves)
    assert result(dealt) == expected
    assert f"{game} {rules}\n{told}" == snapshot


@pytest.mark.parametrize("name", SCORES)
def test_score(name, snapshot):
    layout, rules, expected = SCORES[name]
    assert tg.score_layout("golf", layout, rules=rules) == expected
    assert tg.score_round("golf", [layout], rules=rules).working[0][0] == snapshot


@pytest.mark.parametrize(
    ("layout", "rules", "cause"),
    [
        ("3 7 11 / 4 2 8", None, "no rank is worth 11"),
        ("3 7 0 / 4 2 8", {"points.Jk": 0}, "K and Jk are all worth 0"),
        ("3 7 0 4 2 8", None, '"0" is not a card'),
    ],
)
def test_a_number_that_names_no_one_rank(layout, rules, cause):
    with pytest.raises(tg.InvalidInput, match=cause):
        tg.score_layout("golf", layout, rules=rules)


def test_who_knows_which_card():
    game = stacked("golf", FOUR, "K 9", **HIDDEN, peeks=1, late_reveal=True)
    played(game, "take, place 1, draw, place 2, knock")
    mine, theirs, onlooker = map(game.view, (0, 1, None))
    assert mine.known == (("Kc", None, None, "4c"), (None,) * 4)
    assert theirs.known == (("Kc", None, None, None), (None, "9c", None, "8c"))
    assert onlooker.known == (("Kc", None, None, None), (None,) * 4)
    assert (
        mine.seen_by
        == onlooker.seen_by
        == (("all", None, None, "owner"), (None, "owner", None, "owner"))
    )
    assert (mine.unseen["4"], theirs.unseen["4"], mine.out, mine.finished) == (3, 4, 0, ())
    assert played(game, "flip 2").view(0).finished == (0, 1)


def test_a_restack_goes_on_top_and_passes_over_what_is_not_there():
    def after_a_reshuffle(restack):
        rules = {"flips": 0, "flip_after_discard": "never"}
        game = played(
            tg.new_game("golf", seed=1, rules=rules, restack=restack), "draw, discard, " * 41
        )
        return game, [played(game, "draw, discard").events[-1].card for _ in range(4)]

    plain, order = after_a_reshuffle(None)
    in_a_layout = plain.events[0].layouts[0][0]
    game, chosen = after_a_reshuffle([[[order[2], in_a_layout, order[2], order[1]]]])
    assert chosen == [order[2], order[1], order[0], order[3]]
    assert tg.validate(game.dumps())[0].stacked and "restack" not in game.seat_log(0)[0]


@pytest.mark.parametrize(
    ("options", "version"),
    [
        ({"rules": {"peeks": 0, "sets": [], "matches": ["columns"]}, "restack": []}, 1),
        ({"rules": {"sets": [0]}}, 2),
        ({"rules": {"flip_after_discard": "unless_last"}}, 2),
        ({"restack": [[]]}, 2),
    ],
)
def test_a_game_has_the_lowest_version_that_can_express_it(options, version):
    game = tg.new_game("golf", **options)
    for header in (records(game.dumps())[0], game.seat_log(0)[0]):
        assert (header["version"], len(header["rules"])) == (version, 7 + 10 * version)


@pytest.mark.parametrize(
    ("rules", "more", "code"),
    [
        ({"peeks": 0}, {}, "rules"),
        ({"flip_after_discard": "unless_last"}, {}, "rules"),
        ({"sets": [1.5]}, {}, "schema"),
        ({}, {"restack": []}, "schema"),
        ({"matches": "rows"}, {"version": 2}, "schema"),
        ({"matches": ["lines"]}, {"version": 2}, "rules"),
        ({}, {"version": 4}, "version"),
    ],
)
def test_what_a_header_may_not_hold(rules, more, code):
    header, *rest = records(tg.new_game("golf").dumps())
    assert verdicts(jsonl([{**header, "rules": rules, **more}, *rest])) == [(1, code)]


def test_a_misplaced_knock_or_peek():
    header, deal = records(tg.new_game("golf").dumps())
    knock, peek = (
        {"type": "knock", "player": 0},
        {"type": "peek", "player": 0, "slots": [], "cards": []},
    )
    assert verdicts(jsonl([header, deal, knock])) == [(3, "illegal")]
    assert verdicts(jsonl([header, knock])) == [(2, "mismatch")]
    assert verdicts(jsonl([header, deal, peek])) == [(3, "mismatch")]


@pytest.mark.parametrize(
    ("game", "rules", "fix"),
    [
        ("golf", {"peeks": 7}, "set peeks=6"),
        ("golf", {"matches": "anywhere,rows"}, "set matches=anywhere"),
        ("golf", {"matches": "lines"}, "may hold columns rows diagonals anywhere"),
        ("golf", {"matches": "diagonals"}, "set columns=2"),
        ("golf", {"sets": "1,2,3,4,5"}, "give 4 or fewer"),
        ("golf", {"preset": "four-card", "knock": False}, "set knock=true"),
        ("trash", {"size": 3, "win_at": 3}, "set win_at=2"),
    ],
)
def test_impossible_rules_name_the_fix(game, rules, fix):
    with pytest.raises(tg.InvalidRules, match=fix):
        tg.make_rules(game, rules)
