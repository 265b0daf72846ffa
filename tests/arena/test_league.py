import io
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean, stdev

import pytest

import trashgolf as tg
from trashgolf.arena.estimators import RatioDifferenceEstimator, RatioEstimator, t_quantile

OPTIONS = {"games": 12, "seed": 1, "rules": {"columns": 2, "flips": 0, "max_turns": 6}}
SHORT = "golf -r flips=0 -r max_turns=2 --games 4 --seed 1"


def first(view, rng):
    return view.legal[0]


def played(*arguments, **options):
    out = io.BytesIO()
    return tg.league("golf", *arguments, out=out, **OPTIONS, **options), out.getvalue()


def leads(replays, name):
    """Its lead in each deal, a round."""
    games = [game for game in tg.load_all(replays) if name in game.players]
    return [
        fmean(sum(g.totals) - 2 * g.totals[g.players.index(name)] for g in games if g.seed == seed)
        for seed in dict.fromkeys(game.seed for game in games)
    ]


def interval(samples):
    mean, half = fmean(samples), t_quantile(len(samples) - 1) * stdev(samples) / len(samples) ** 0.5
    return pytest.approx({"mean": mean, "low": mean - half, "high": mean + half})


@pytest.mark.parametrize("against", [None, "random"])
def test_the_figures_are_those_of_the_replays(against):
    result, replays = played([first, "random", "greedy"], against=against)
    assert result.games == 36 == len(tg.validate(replays))
    means = [row.rating.mean for row in result.ranking]
    assert (result.ranking[0].name, means) == ("greedy", sorted(means, reverse=True))
    for row in result.ranking:
        assert row.rating.to_dict() == interval(leads(replays, row.name))
    assert len(result.differences) == 3
    for gap in result.differences:
        both = zip(leads(replays, gap.first), leads(replays, gap.second), strict=True)
        assert gap.margin.to_dict() == interval([a - b for a, b in both])


def test_each_pair_plays_as_in_a_simulation():
    bots = {"first": first, "random": "random", "greedy": "greedy"}
    for pair in played(bots.values())[0].pairs:
        alone = tg.simulate("golf", [bots[pair.first], bots[pair.second]], **OPTIONS)
        assert pair.margin == alone.entrants[0].margin


def test_a_difference_where_games_differ_in_length():
    rng, one, other, gap = Random(1), RatioEstimator(), RatioEstimator(), RatioDifferenceEstimator()
    deals = [[rng.randint(1, 9) for _ in range(4)] for _ in range(30)]
    for deal in deals:
        one.add(*deal[:2])
        other.add(*deal[2:])
        gap.add(*deal)
    a, b = one.sum_x / one.sum_y, other.sum_x / other.sum_y
    linear = [
        a - b + 30 * ((x - a * y) / one.sum_y - (u - b * v) / other.sum_y) for x, y, u, v in deals
    ]
    assert gap.estimate(one, other).to_dict() == interval(linear)


def test_workers_change_no_result_and_no_byte():
    bots = [first, "random", "random"]
    with ThreadPoolExecutor(2) as threads:
        assert played(bots, jobs=2) == played(bots) == played(bots, executor=threads)


def test_a_bot_that_always_fails_comes_last_and_spoils_no_other_pair(cli, folder):
    (folder / "bot.py").write_text("def mute(view, rng): pass")
    run = cli(f"league {SHORT} -p py:bot.py:mute -p greedy -p random --json")
    *others, last = run.json["ranking"]
    assert (run.status, last["rating"]["mean"], last["forfeits"]["illegal"]) == (1, None, 8)
    assert others == cli(f"league {SHORT} -p greedy -p random --json").json["ranking"]
    assert "-p mute=py:bot.py:mute" in run.err


def test_a_bot_cannot_climb_by_failing_in_its_bad_deals():
    greedy = tg.builtin_bot("greedy")

    def bad_loser(view, rng):
        jokers = view.layouts[1 - view.seat].count("Jk")
        return "no move" if jokers else greedy(view, rng)

    result = tg.league("golf", [bad_loser, never_takes], games=40, seed=1)
    first, last = result.ranking
    assert (first.name, last.name, result.too_close) == ("never_takes", "bad_loser", ())
    assert last.rating.mean > first.rating.mean and last.forfeits["illegal"] > 0


def never_takes(view, rng):
    return "draw" if view.phase == "start" else tg.builtin_bot("greedy")(view, rng)


class FailsAfterATake:
    def __init__(self):
        self.takers = set()

    def observe(self, record):
        if record["type"] == "take":
            self.takers.add(record["player"])

    def __call__(self, view, rng):
        return "no move" if self.takers - {view.seat} else rng.choice(view.legal)


def test_one_bots_forfeits_do_not_change_how_the_others_compare():
    options = {"games": 40, "seed": 1}
    *others, last = tg.league("golf", ["greedy", never_takes, FailsAfterATake], **options).ranking
    assert tuple(others) == tg.league("golf", ["greedy", never_takes], **options).ranking
    assert 0 < last.forfeits["illegal"] < 80


def test_a_deal_that_the_common_opponent_forfeits_counts_for_nobody():
    def spoiler(view, rng):
        return "no move" if "Jk" in view.layouts[1 - view.seat] else view.legal[0]

    result = tg.league("golf", ["greedy", "random"], against=spoiler, games=40, seed=1)
    alone = {pair.first: pair.margin for pair in result.pairs}
    assert any(row.rating != alone[row.name] for row in result.ranking)
    assert "left out of every rating" in result.verdict and "ranked last" not in result.verdict


@pytest.mark.parametrize(
    ("bots", "names"),
    [
        ("a.py:f b.py:f a.py:g", "a.py/f b.py g"),
        ("v1/bot.py:f v2/bot.py:f a.py:f", "v1/bot.py v2/bot.py a.py"),
        ("a.py:f ./a.py:f", "f-1 f-2"),
        ("a.py:f b.py:f a.py:g b.py:g", "a.py/f b.py/f a.py/g b.py/g"),
    ],
)
def test_functions_of_one_name_are_told_apart_by_their_files(bots, names, cli, folder):
    for name in ("a.py", "b.py", "v1/bot.py", "v2/bot.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("f = g = lambda view, rng: view.legal[0]")
    run = cli(f"league {SHORT} --json " + " ".join(f"-p py:{bot}" for bot in bots.split()))
    assert [row["name"] for row in run.json["ranking"]] == names.split()


def test_more_entrants_than_a_table_seats():
    result = tg.league("golf", ["random"] * 13, against="random", **{**OPTIONS, "games": 1})
    assert (len(result.ranking), len(result.too_close), result.games) == (13, 12, 26)


@pytest.mark.slow
def test_the_plot_shows_names_as_text(folder):
    matplotlib = pytest.importorskip("matplotlib", reason="it needs the plot extra")
    names = ["$x^2$", "fails", "_[b]"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        played(["greedy", dict, "random"], names=names)[0].plot("chart.svg")
    assert all(f">{name}<" in (folder / "chart.svg").read_text() for name in names)


def test_forfeits_are_shown_beside_the_rating(cli, folder):
    (folder / "bot.py").write_text("def choose(view, rng): return 1 / 0")
    sentences = cli("league golf -p py:bot.py:choose -p greedy -p random --games 4 --seed 1").out
    assert "forfeited 8\n" in sentences and "forfeited 8 of 8 games" in sentences
    assert "and choose" not in sentences
