from collections import Counter
from itertools import islice, permutations
from random import Random
from statistics import fmean

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import played, reshuffled_view, stacked
from trashgolf.bots.golf.odds import HiddenCardOdds, LayoutEstimate
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.scoring import total_points

FIVE_UP = "flip 1, flip 2, flip 3, flip 4, flip 5, " * 2


def choice(bot, game):
    return tg.builtin_bot(bot)(game.view(game.player), Random(0))


@settings(max_examples=30)
@given(games(most_players=4))
def test_every_bot_plays_legally_under_any_rules(game):
    bots = [tg.builtin_bot(name) for name in ("expert", "greedy", "random")]
    for _ in islice(iter(lambda: game.is_over, True), 150):
        view = game.view(game.player)
        action = bots[game.player % 3](view, Random(0))
        assert action in view.legal
        game.apply(action)


def test_random_picks_uniformly():
    first = Counter(tg.play("golf", ["random"] * 2, seed=n).actions[0] for n in range(1200))
    assert len(first) == 6 and all(160 < count < 240 for count in first.values())


@pytest.mark.parametrize(
    "rules", [{}, {"never_cancel": ["5"]}, {"rows": 3, "columns": 2}, {"twin_columns": -10}]
)
def test_an_expected_score_is_the_mean_over_every_deal(rules):
    pool, checked = ["5", "5", "5", "9", "9", "9", "Jk"], tg.make_rules("golf", rules)
    scores = (
        tg.score_layout("golf", ["5", a, "9", b, c, "9"], rules=checked)
        for a, b, c in permutations(pool, 3)
    )
    outlook = LayoutEstimate(
        HiddenCardOdds(checked, [pool.count(r) for r in RANKS]),
        ["5c", None, "9c", None, None, "9d"],
    )
    assert outlook.expected_score == pytest.approx(fmean(scores))


@pytest.mark.parametrize("bot", ["greedy", "expert"])
@pytest.mark.parametrize(
    ("piles", "moves", "expected"),
    [
        ("Jk", "", "take"),
        ("Q", "", "draw"),
        ("9", "", "take"),
        ("9", "take", "place 4"),
        ("Q J", "draw", "discard"),
    ],
)
def test_plain_golf_choices(bot, piles, moves, expected):
    game = stacked("golf", ["9 A 3 / 7 6 5", "2 2 4 / 4 8 8"], piles)
    assert choice(bot, played(game, f"flip 1, flip 2, flip 1, flip 2, {moves}")) == expected


def test_greedy_follows_the_house_rules():
    layouts, moves = ["5 5 9 / 5 K A", "2 3 4 / 6 7 8"], FIVE_UP + "take"
    plain = stacked("golf", layouts, "5", flips=5, points={"9": 20})
    twins = stacked("golf", layouts, "5", flips=5, points={"9": 20}, twin_columns=-40)
    assert [choice("greedy", played(game, moves)) for game in (plain, twins)] == [
        "place 3",
        "place 5",
    ]


def test_the_expert_keeps_back_a_card_that_the_next_player_needs():
    game = stacked("golf", ["T Q 2 / A 3 5", "Q 4 6 / J 4 7"], "K", flips=5, points={"Q": 11})
    played(game, FIVE_UP + "take")
    assert (choice("greedy", game), choice("expert", game)) == ("place 2", "place 1")


def test_the_expert_goes_out_only_when_waiting_would_help_the_other_more():
    def first_move(layouts):
        game = stacked("golf", layouts, "J 7", flips=5, last_turn=False)
        return choice("expert", played(game, FIVE_UP + "draw"))

    good, bad = "2 3 K / 2 3 5", "T 9 8 / Q 6 5"
    assert first_move([good, bad]) in {"place 6", "discard"}
    assert first_move([bad, good]) in {"place 1", "place 4"}


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_wild_goes_where_the_rank_is_least_likely_to_come(bot):
    game = stacked("trash", ["9 9 8", "7 7 7"], "2 6 2", size=3)
    assert choice(bot, game) == "take"
    game = stacked("garbage", ["9 9 8", "7 7 7"], "3 K", size=3)
    assert choice(bot, played(game, "draw")) == "place 3"


def test_two_experts_do_not_wait_for_each_other_for_ever():
    rules = {"preset": "classic", "out_penalty": 20, "rounds": 20}
    game = tg.play("golf", ["expert"] * 2, seed=1, rules=rules)
    assert {event.reason for event in game.events if event.type == "round_end"} == {"out"}


def test_a_bot_out_of_turn_or_unknown_is_refused():
    with pytest.raises(tg.InvalidArgument, match="not seat 1's turn"):
        tg.builtin_bot("greedy")(tg.new_game("golf").view(1), Random(0))
    with pytest.raises(tg.InvalidArgument, match="did you mean expert"):
        tg.builtin_bot("exprt")


def test_the_bots_know_what_a_reshuffle_has_left_for_the_face_down_slots():
    """Were they as likely to be jacks and queens, covering one with the 4 would look better."""
    view = attrs.evolve(
        reshuffled_view(),
        layouts=(("2h", "3h", "2s", None, None, None), ("6c", "6d", "5d", None, None, None)),
        phase="drawn",
        held="4c",
        legal=tuple(map(tg.Action, ["discard", *(f"place {slot}" for slot in range(1, 7))])),
    )
    views = view, attrs.evolve(view, stock_ranks=None)
    assert [tg.builtin_bot("greedy")(v, Random(0)) == "discard" for v in views] == [True, False]
    knowing, unaware = (v["discard"] - v["place 4"] for v in map(tg.action_values, views))
    assert knowing > max(unaware, 0) + 0.5


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_wild_goes_where_the_stock_cannot_help(bot):
    view = played(stacked("garbage", ["9 9", "7 7"], "2 K", size=2), "draw").view(0)
    view = attrs.evolve(view, stock_ranks={**view.unseen, "A": 0})
    assert tg.builtin_bot(bot)(view, Random(0)) == "place 1"


@pytest.mark.parametrize("seed", range(5))
def test_a_penalty_that_nobody_risks_does_not_sway_the_first_turn(seed):
    def values(penalty):
        game = tg.new_game("golf", seed=seed, rules={"out_penalty": penalty, "flips": 1})
        return tg.action_values(played(game, "flip 1, flip 1, draw").view(0))

    assert values(1000) == pytest.approx(values(50), abs=0.5)


@pytest.mark.slow
def test_the_experts_last_move_is_the_exactly_best_under_out_penalty():
    def checked(view, rng):
        move = tg.builtin_bot("expert")(view, rng)
        if view.out is not None:
            values = tg.action_values(view)
            losses.append(max(values.values()) - values[move])
        return move

    losses = []
    tg.play("golf", [checked] * 2, seed=1, rules={"out_penalty": 20, "rounds": 20})
    assert len(losses) > 20 and max(losses) < 1e-6


@pytest.mark.slow
@settings(max_examples=80)
@given(games(most_players=2), st.randoms())
def test_expected_scores_and_changes_are_exact_under_any_rules(game, rng):
    rules, pool = game.rules, ["5"] * 3 + ["9", "9", "Jk"]
    assume(game.game == "golf" and not ("anywhere" in rules.matches and rules.block))
    layout = [rng.choice("5559") for _ in range(rules.rows * rules.columns)]
    for slot in rng.sample(range(len(layout)), 3):
        layout[slot] = None

    def mean_score(cards):
        deals = (list(deal) for deal in permutations(pool, cards.count(None)))
        filled = ([card or deal.pop() for card in cards] for deal in deals)
        return fmean(total_points(scorer_for(rules).score_items(each)) for each in filled)

    outlook, slot = (
        LayoutEstimate(HiddenCardOdds(rules, [pool.count(r) for r in RANKS]), layout),
        rng.randrange(len(layout)),
    )
    assert outlook.expected_score == pytest.approx(mean_score(layout), abs=1e-6)
    laid = mean_score([*layout[:slot], "5", *layout[slot + 1 :]])
    assert outlook.expected_score + outlook.score_changes(slot)[RANKS.index("5")] == pytest.approx(
        laid, abs=1e-6
    )


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_bot_uses_what_it_has_peeked_at_and_knocks_on_a_low_hand(bot):
    def dealt(own, piles):
        return stacked("golf", [own, "7 7 / 8 8"], piles, preset="four-card", peeks=4)

    assert choice(bot, played(dealt("A Q / K 2", "3"), "take")) == "place 2"
    assert choice(bot, dealt("A K / K A", "9")) == "knock"
    assert choice(bot, dealt("Q J / T 9", "9")) != "knock"


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_bot_completes_a_diagonal(bot):
    game = stacked(
        "golf", ["9 K K / K 9 A / A K 3", "2 3 4 / 5 6 7 / 8 T J"], "9", preset="nine-card", flips=8
    )
    moves = "".join(f"flip {slot}, " for slot in (1, 2, 3, 4, 5, 6, 7, 9)) * 2
    assert choice(bot, played(game, moves + "take")) == "place 9"


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_bot_takes_no_card_that_fits_nowhere(bot):
    assert choice(bot, stacked("trash", ["9 9", "7 7"], "J", size=2, take_any=True)) == "draw"


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["greedy", "expert"])
@pytest.mark.parametrize("way_out", [{}, {"knock": False, "flip_without_draw": True}])
def test_bots_end_a_round_in_which_placing_turns_nothing_up(bot, way_out):
    game = tg.play("golf", [bot] * 2, seed=1, rules=["four-card", way_out])
    assert {event.reason for event in game.events if event.type == "round_end"} == {"out"}
