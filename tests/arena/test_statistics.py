"""The estimators themselves."""

from random import Random

import pytest

import trashgolf as tg
from trashgolf.arena.estimators import RatioEstimator, t_quantile


def ratio_of(samples):
    ratio = RatioEstimator()
    for x, y in samples:
        ratio.add(x, y)
    return ratio


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_t_against_its_tables():
    table = {1: 12.706, 5: 2.571, 10: 2.228, 30: 2.042, 1000: 1.962}
    assert {n: t_quantile(n) for n in table} == pytest.approx(table, abs=0.003)


def test_a_mean_by_hand():
    estimate = ratio_of([(2, 1), (4, 1), (9, 1)]).estimate()
    assert (estimate.mean, estimate.high) == pytest.approx((5, 5 + 4.3027 * (13 / 3) ** 0.5))


def test_coin_flips_get_wilsons_interval():
    estimate = ratio_of([(1, 1)] * 300 + [(0, 1)] * 700).proportion()
    assert (estimate.low, estimate.high) == pytest.approx((0.2724, 0.3291), abs=0.0002)


def test_a_clean_sweep_or_a_dead_heat_is_not_certain():
    assert 0.8 < ratio_of([(2, 2)] * 20).proportion().low < 0.85
    heat = ratio_of([(1, 2)] * 20).proportion()
    assert heat.low < 0.5 < heat.high


@pytest.mark.parametrize("truth", [0.03, 0.5, 0.9])
def test_win_rate_intervals_cover_95_percent(truth):
    rng = Random(1)

    def deal():
        """Two games whose results are tied together half the time."""
        first = rng.random() < truth
        return first + (first if rng.random() < 0.5 else rng.random() < truth), 2

    hits = sum(
        covers(ratio_of(deal() for _ in range(100)).proportion(), truth) for _ in range(1500)
    )
    assert 0.93 < hits / 1500 < 0.975


@pytest.mark.slow
def test_intervals_cover_95_percent_in_real_games():
    """Two random bots that draw different numbers are equal, so the truth is known."""

    def other_random(view, rng):
        return rng.choice(view.legal)

    rules = {"columns": 2, "flips": 0, "target": 30}  # games of different lengths
    runs = [
        tg.simulate("golf", ["random", other_random], games=30, seed=seed, rules=rules)
        for seed in range(250)
    ]
    assert 0.92 < sum(covers(run.entrants[0].margin, 0) for run in runs) / 250 < 0.985
    assert 0.92 < sum(covers(run.entrants[0].win_rate, 0.5) for run in runs) / 250 < 0.99
    assert sum("too close to call" in run.verdict for run in runs) / 250 > 0.92


@pytest.mark.slow
def test_equal_bots_come_out_equal_beside_one_that_helps_whoever_follows_it():
    def giver(view, rng):
        points = {
            a: view.rules.points[(view.layouts[view.seat][a.slot - 1] or "K")[0]]
            for a in view.legal
            if a.slot
        }
        return "draw" if view.phase == "start" else min(points, key=points.get)

    rules = {"jokers": 0, "columns": 2}
    result = tg.simulate("golf", ["greedy", "greedy", giver], games=900, seed=1, rules=rules)
    first, second, _ = result.entrants
    # Their results pull against each other, so each is held to what the two have in common.
    assert covers(first.win_rate, (first.win_rate.mean + second.win_rate.mean) / 2)
    assert covers(first.margin, (first.margin.mean + second.margin.mean) / 2)
    assert "too close to call" in result.verdict
