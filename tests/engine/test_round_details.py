"""Corners of the engine that the tables of rules do not reach."""

from random import Random

import pytest

import trashgolf as tg
from support import played, reshuffled_view, result, stacked
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import Item, margin

FOUR = ["A 2 / 3 4", "5 6 / 7 8"]
OPENING = "flip 1, flip 2, flip 3, " * 2


def small_golf(moves, layouts=FOUR, **rules):
    return played(stacked("golf", layouts, "K 9", **{"columns": 2, "flips": 0, **rules}), moves)


def refusal(game, move):
    with pytest.raises(tg.IllegalAction) as refused:
        game.apply(move)
    return refused.value.message.partition(";")[0]


def test_two_columns_of_one_rank_cancel_once_with_another_between_them():
    game = stacked("golf", ["5 2 5 / 5 2 5", "6 7 8 / 6 7 9"], flips=0, max_turns=1)
    assert played(game, "flip 1").scores == ((0, 17),)


def test_what_is_added_to_a_score_belongs_to_no_slot():
    layouts = ["5 5 / 5 5", "Jk K / 2 K"]
    game = small_golf(OPENING + "flip 4, flip 4", layouts, flips=3, twin_columns=-3, out_penalty=7)
    first, second = map(game._match.round.score_items, (0, 1))
    assert game.scores == ((4, -11),)
    assert first[2:] == [Item("twin columns", 0, -3), Item("out and beaten", 0, 7)]
    assert sorted(item.points for item in second) == [-13, 0, 2]


def test_a_trash_score_names_the_slots_that_are_missing():
    game = stacked("garbage", ["2 3 9", "7 2 7"], "5 A", size=3, rounds=1, lucky_flip=True)
    played(game, "draw, place 1, place 2, place 3")
    assert game._match.round.score_items(0) == [Item("missing", 0, 0)]
    assert game._match.round.score_items(1) == [Item("missing", 0b101, 2)]


def all_worth(points):
    return dict.fromkeys([*"A23456789TJQK", "Jk"], points)


@pytest.mark.parametrize(
    ("game", "rules", "bounds"),
    [
        ("golf", {"points": all_worth(2)}, (0, 12)),
        ("golf", {"points": all_worth(-2), "out_penalty": 7}, (-12, 7)),
        ("golf", {"points": all_worth(2), "twin_columns": -10, "columns": 5}, (-20, 20)),
        ("golf", {"points": all_worth(2), "twin_columns": 10}, (0, 22)),
        ("trash", {}, (-1, 0)),
        ("garbage", {"penalty": 5}, (0, 45)),
    ],
)
def test_the_bounds_of_a_rounds_score(game, rules, bounds):
    checked = tg.make_rules(game, rules)
    assert round_class(checked).score_bounds(checked) == bounds


def test_a_margin_is_the_others_mean_less_ones_own():
    assert [margin((1, 4, 10), seat) for seat in range(3)] == [6, 1.5, -7.5]


def test_golf_layouts_are_finished_in_the_order_of_their_reveals():
    game = small_golf(OPENING + "flip 4", flips=3)
    assert game.view(0).finished == (0,)
    assert played(game, "flip 4").view(0).finished == (0, 1)


def test_the_last_turn_is_known_before_it_is_played():
    def is_last(moves, **rules):
        return small_golf(moves, flips=3, **rules)._match.round.is_last_turn()

    assert is_last(OPENING + "flip 4") and is_last(OPENING, max_turns=1)
    assert not is_last(OPENING) and not is_last("", max_turns=1)


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("place 0", "the slots are 1 to 4"),
        ("place 1", "no card is held"),
        ("place 4", "no card is held"),
        ("place 5", "the slots are 1 to 4"),
    ],
)
def test_a_refusal_blames_the_slot_only_if_there_is_none(move, cause):
    assert refusal(small_golf(""), move) == f"cannot {move}: {cause}"


@pytest.mark.parametrize("move", ["flip 1", "pass"])
def test_trash_has_none_of_golfs_own_moves(move):
    assert refusal(tg.new_game("trash"), move) == f"cannot {move}: only Golf has {move[:4]}"


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("", "P0: flip 1 2 3 4"),
        ("flip 1, flip 2", "P0: draw, take, flip 2 3 4"),
        ("flip 1, flip 2, draw", "P0: discard, place 1 2 3 4"),
        ("flip 1, flip 2, take", "P0: place 1 2 3 4"),
        ("flip 1, flip 2, draw, discard", "P0: flip 2 3 4"),
    ],
)
def test_a_sample_of_golf_goes_on_from_each_phase(moves, expected):
    assert result(small_golf(moves, flips=1).view(0).sample(Random(1))) == expected


@pytest.mark.parametrize(
    ("move_wilds", "expected"), [(True, "P0: place 1"), (False, "P0: discard")]
)
def test_in_a_sample_a_wild_leaves_its_own_slot_open(move_wilds, expected):
    game = stacked("trash", ["A 9 8", "7 7 7"], "5 K", size=3, move_wilds=move_wilds)
    assert result(played(game, "draw, place 1").view(0).sample(Random(1))) == expected


@pytest.mark.parametrize("name", ["golf", "trash"])
def test_a_sample_of_an_ended_game_has_no_move_and_keeps_the_secret_draw(name):
    game = played(tg.new_game(name, seed=1, rules={"flips": 0} if name == "golf" else {}), "draw")
    game.forfeit(0)
    for seat in (0, 1):
        sample = game.view(seat).sample(Random(1))
        assert sample.legal_actions() == () and sample.view(seat) == game.view(seat)


def test_a_sample_after_a_reshuffle_has_the_stock_that_was_counted():
    stock = reshuffled_view().sample(Random(1)).view(0).stock_ranks
    assert {rank: count for rank, count in stock.items() if count} == {"J": 4, "Q": 4}


def test_going_back_into_the_first_round_forgets_the_scores():
    game = small_golf("flip 1", max_turns=1, rounds=3)
    sample = played(game.view(1).sample(Random(1)), "flip 1")
    for later in (game, sample):
        assert len(later.scores) == 1 and later.at(0).scores == ()
        assert later.at(0).events == later.events[: len(later.at(0).events)]


def test_each_round_adds_a_row_of_scores():
    stack = ["Ac 2c 3c 4c 5c 6c 7c 8c", "Ac 2c Ad 3c 5c 6c 5d 6d"]
    rules = {"columns": 2, "flips": 0, "max_turns": 1, "rounds": 2}
    game = played(tg.new_game("golf", rules=rules, stack=stack), "flip 1, flip 1")
    assert game.scores == ((10, 26), (5, 0))


def test_an_ended_game_says_so():
    game = small_golf("flip 1", max_turns=1)
    with pytest.raises(tg.IllegalAction) as refused:
        game.stop()
    assert refused.value.message == "cannot stop: the game is over"
    assert refused.value.reason == game.view(0).phase == "over"


def test_the_last_slot_of_the_largest_layout_can_be_flipped():
    game = played(tg.new_game("golf", rules={"rows": 3, "columns": 5}), "flip 15")
    assert result(game) == "P0: flip 1 2 3 4 5 6 7 8 9 10 11 12 13 14"


@pytest.mark.parametrize(("one_round", "is_over"), [(True, True), (False, False)])
def test_a_sample_may_end_with_its_round(one_round, is_over):
    sample = small_golf("", max_turns=1, rounds=2).view(0).sample(Random(1), one_round=one_round)
    assert played(sample, "flip 1").is_over == is_over


def test_each_step_of_a_chain_is_one_action():
    game = stacked("trash", ["3 9 8", "9 9 8"], "7 A", size=3)
    assert played(game, "draw, place 1, place 3, discard").action_count == 4
