"""The house rules that ship. The scores were worked out from docs/rules.md, not by the engine."""

import pytest

import trashgolf as tg
from support import SHIPPED, played, stacked, story

TWELVE, TWENTY_ONE = "A 2 3 / K 4 2", "2 3 4 / 5 6 A"
TWO = "K K 2 / A A 2"  # 1, 1 and a cancelled column
ROUNDS = [
    ("card_points", ["Jh Js Jc / 2 3 4"], [19]),
    ("card_points", ["Jh 5 5 / Jc 3 4"], [17]),  # a cancelled jack has no points to change
    ("card_points points=Kh:-2,Kd:-2", ["Kh Kd Ks / 2 3 4"], [5]),
    ("card_points points=10:1,Th:-1", ["Th Tc 9 / 2 3 9"], [5]),
    ("wild_cards", ["Jk 5 9 / Q 3 8"], [25]),
    ("wild_cards cards=2,Jh", ["2 Jh Jc / Q 2 8"], [18]),
    ("four_of_a_kind", ["K K 3 / K 4 K"], [-13]),
    ("four_of_a_kind rank=7 bonus=-9", ["7 7 7 / 7 A 2", "K K K / K A 2"], [8, 3]),
    ("out_multiplied times=3", [f"*{TWELVE}", TWO], [36, 2]),
    ("out_multiplied", [f"*{TWELVE}", TWELVE], [12, 12]),
    ("out_multiplied times=1 plus=10 when=beaten_or_tied", [f"*{TWELVE}", TWELVE], [22, 12]),
    ("out_multiplied when=always", [f"*{TWO}", TWELVE], [4, 12]),
    ("out_multiplied when=always", ["*Jk K K / A K K", TWELVE], [-12, 12]),
    ("out_takes_worst", [f"*{TWELVE}", TWO, TWENTY_ONE], [21, 2, 21]),
    ("out_takes_worst", [f"*{TWO}", TWELVE], [2, 12]),
    ("lowest_scores", [f"*{TWELVE}", TWO], [12, 0]),
    ("lowest_scores", ["Jk K K / A K K", TWO], [-12, 2]),
    ("lowest_scores only_if_out=true", [f"*{TWELVE}", TWO], [12, 2]),
    ("lowest_scores only_if_out=true", [f"*{TWO}", TWO], [0, 2]),
    ("lowest_scores points=-10 only_if_out=true tie_voids=true", [f"*{TWO}", TWELVE], [-10, 12]),
    ("lowest_scores points=-10 only_if_out=true tie_voids=true", [f"*{TWO}", TWO], [2, 2]),
    ("lowest_bonus", [TWO, TWO, TWELVE], [-1, -1, 12]),
    ("tie_penalty", [TWELVE, TWO, TWELVE], [17, 2, 17]),
    ("exact_score", [TWENTY_ONE, TWELVE], [0, 12]),
    ("exact_score; lowest_bonus", [TWENTY_ONE, TWELVE], [-3, 12]),
    ("lowest_bonus; exact_score", [TWENTY_ONE, TWELVE], [0, 9]),
    ("exact_total exactly=12 becomes=6", [TWENTY_ONE, TWELVE], [21, 6]),
]
MOVES = {
    "opening_flips": "flip 2, ?, !flip 1, flip 5",
    "opening_flips where=different_columns": "flip 2, ?, !flip 5, flip 3",
    "opening_flips where=different_rows": "flip 2, ?, !flip 1, flip 4",
    "keep_face_up": "flip 1, flip 2, flip 1, flip 2, draw, ?, !place 1, place 3",
}


def test_every_rule_has_a_case():
    cases = [*(rule for rule, *_ in ROUNDS), *MOVES, "winner_starts"]
    assert {case.split()[0].strip(";") for case in cases} == set(SHIPPED)


@pytest.mark.parametrize(("house", "layouts", "scores"), ROUNDS)
def test_a_rounds_scores(house, layouts, scores):
    assert list(tg.score_round("golf", layouts, rules={"house": house}).totals) == scores


def test_the_workings(snapshot):
    cards = (
        tg.score_round("golf", layouts, rules={"house": house}) for house, layouts, _ in ROUNDS
    )
    lines = (
        f"{case[0]}: {' | '.join(it.working[0])}" for case, it in zip(ROUNDS, cards, strict=True)
    )
    assert "\n".join(lines) == snapshot


@pytest.mark.parametrize("house", MOVES)
def test_the_moves_that_are_refused(house, snapshot):
    game = stacked("golf", ["A 2 3 / 4 5 6", "7 8 9 / T J Q"], "K K", house=house)
    assert story(game, MOVES[house]) == snapshot


def test_a_flip_that_no_slot_would_allow_may_go_anywhere():
    game = played(
        tg.new_game("golf", rules={"flips": 3, "house": "opening_flips"}), "flip 1, flip 4"
    )
    assert [action.slot for action in game.legal_actions()] == [2, 3, 5, 6]


def test_the_winner_starts_and_the_deal_moves_on_from_there(snapshot):
    rules = {"columns": 2, "flips": 3, "rounds": 2, "last_turn": False, "out_leads": True}
    game = stacked(
        "golf", ["9 9 / 8 8", "7 7 / 6 6", "K K / A A"], "2", **rules, house="winner_starts"
    )
    told = story(game, "flip 1, flip 2, flip 3, " * 3 + "flip 4")
    assert (game.scores, game.player, game.view(0).dealer) == (((34, 26, 2),), 2, 1)
    assert told == snapshot


def test_a_total_of_100_falls_to_50_before_the_target_is_looked_at():
    sheet = b"Ann=88\nBob=30\n\nAnn=A 2 3 / K 4 2\nBob=K K 2 / A A 2\n\nAnn=1\nBob=1\n"
    card = tg.score_sheet("golf", sheet, rules={"target": 100, "house": "exact_total"})
    assert (card.scores, card.totals) == (((88, 30), (-38, 2), (1, 1)), (51, 33))
    assert [warning.split(" was")[0] for warning in card.warnings] == [
        "line 1: round 1",
        "line 7: round 3",
    ]


def test_a_wild_column_follows_never_cancel_and_match_points():
    rules = {"house": "wild_cards cards=2", "never_cancel": ["Q"], "match_points.9": -4}
    assert tg.score_layout("golf", "2 2 2 / Q 9 2", rules=rules) == 12 - 4 + 0
    assert (
        tg.score_layout("golf", "5 7 / 2 9", rules=["four-card", {"house": rules["house"]}]) == 23
    )


def test_garbage_is_settled_too():
    layouts = ["*A 2 3 4 5 6 7 8 9", "A 2 ? 4 K 6 ? 8 9"]
    card = tg.score_round("garbage", layouts, rules={"house": "lowest_bonus"})
    assert card.working[0] == (
        "complete +0, lowest (lowest_bonus) -3 = -3",
        "slots 3 and 7 missing = 2",
    )
