import io
from concurrent.futures import ThreadPoolExecutor
from math import log
from random import Random

import pytest

import trashgolf as tg
from trashgolf.arena.deals import GameResult
from trashgolf.arena.sprt import SequentialTest

SHORT = "-r columns=2 -r flips=0 -r max_turns=4 --seed 1"


def deal(usual, mine, theirs, forfeiter=None):
    """Each gets `usual` in one seat, and in the other seat its own score."""
    forfeit = None if forfeiter is None else (forfeiter, "crash")
    return [
        GameResult((0, 1), ((mine, usual),), (), 0, forfeit, None),
        GameResult((1, 0), ((theirs, usual),), (), 0, None, None),
    ]


def passes(margin, draw, tests):
    rng, passed = Random(1), 0
    for _ in range(tests):
        test = SequentialTest(margin)
        while test.decision == "undecided":
            test.add_deal(draw(rng))
        passed += test.decision == "better"
    return passed / tests


def test_a_gain_that_comes_in_rare_deals_is_seldom_missed():
    def draw(rng):
        usual, score = rng.randint(-10, 20), rng.randint(-10, 20)
        return deal(usual, score, score + 50 * (rng.random() < 0.08))

    assert passes(2, draw, 150) > 0.95


def test_small_gains_that_rare_losses_undo_seldom_pass():
    def draw(rng):
        usual, score = rng.randint(-10, 20), rng.randint(-10, 20)
        return deal(usual, score + 50 * (rng.random() < 0.08), score + 4)

    assert passes(2, draw, 150) < 0.05


def test_the_llr_of_ordinary_deals_is_walds():
    test, leads = SequentialTest(0.1), [21, -19] * 200
    for lead in leads[:100]:
        test.add_deal(deal(0, 0, lead))
    before = test.llr
    for lead in leads[100:]:
        test.add_deal(deal(0, 0, lead))
    # A deal has two rounds, so the margin is 0.2 of its lead, whose mean is 1 and variance 400.
    assert test.llr - before == pytest.approx(300 * 0.2 * (1 - 0.2 / 2) / 400, rel=0.1)


def test_no_forfeit_helps_the_first():
    def llr_after(*deals):
        test = SequentialTest(1)
        for games in (deal(0, 0, 20), deal(0, 0, 20), *deals):
            test.add_deal(games)
        return test.llr

    assert llr_after(deal(0, 0, 20, forfeiter=0)) < llr_after(deal(0, 20, 0)) < llr_after()
    assert llr_after(deal(0, 0, 20, forfeiter=1)) == llr_after()


@pytest.mark.parametrize(
    ("bots", "games", "decision", "better", "status"),
    [
        ("-p greedy -p random", 999, "better", "greedy", 0),
        ("-p random -p greedy", 999, "not-better", "greedy", 1),
        ("-p random -p random", 999, "not-better", None, 1),
        ("-p greedy -p random", 6, "undecided", None, 1),
    ],
)
def test_only_better_exits_0(bots, games, decision, better, status, cli):
    run = cli(f"simulate golf {bots} {SHORT} --sprt 3 --games {games} --json -o all.gz")
    found = run.json["sprt"]
    assert (found["decision"], run.json["better"], run.status) == (decision, better, status)
    assert (found["lower"], found["upper"]) == pytest.approx((-log(19), log(19)))
    assert (found["lower"] < found["llr"] < found["upper"]) == (decision == "undecided")
    assert (run.json["games"] == games) == (decision == "undecided")
    assert len(tg.validate("all.gz")) == run.json["games"]


def test_without_games_it_goes_on_past_the_usual_number(cli):
    run = cli("simulate golf -p random -p random -r flips=0 -r max_turns=1 --seed 1 --sprt 0.35")
    assert run.out.startswith("1,") and "Sequential test: not-better" in run.out


def test_a_bot_that_always_fails_is_not_better():
    result = tg.simulate("golf", [dict, "random"], sprt=1, seed=1)
    assert (result.sprt.decision, result.games < 20) == ("not-better", True)


@pytest.mark.slow
def test_the_stop_does_not_depend_on_the_workers():
    def tested(**options):
        out, rules = io.BytesIO(), {"columns": 2, "max_turns": 4}
        options |= {"sprt": 3, "seed": 2, "rules": rules, "out": out}
        return tg.simulate("golf", ["greedy", "random"], **options), out.getvalue()

    alone = tested()
    assert tested(jobs=2, games=10**6) == alone
    with ThreadPoolExecutor(2) as threads:
        assert tested(executor=threads, games=300) == alone


@pytest.mark.parametrize("wrong", ["0", "-1", "nan", "inf", "1e300", "1 -p greedy"])
def test_a_wrong_test_is_refused_before_any_file_is_made(wrong, cli, folder):
    run = cli(f"simulate golf -p greedy -p random -o all --sprt {wrong}")
    assert (run.status, "a sequential test" in run.err, list(folder.iterdir())) == (2, True, [])


def test_it_gives_up_on_a_second_bot_that_always_fails():
    result = tg.simulate("golf", ["random", lambda view, rng: 1 / 0], sprt=1, games=9999, seed=1)
    assert (result.deals, result.sprt.decision) == (100, "undecided")
