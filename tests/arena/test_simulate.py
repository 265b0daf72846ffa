import gc
import gzip
import io
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import trashgolf as tg


def simulated(*arguments, **options):
    out = io.BytesIO()
    return tg.simulate(*arguments, out=out, **options), out.getvalue()


def fails_on_a_queen(view, rng):
    return (
        "fold"
        if view.held and view.held[0] == "Q"
        else view.legal[0 if view.phase == "start" else -1]
    )


def test_each_deal_is_played_from_every_seat_in_a_fresh_order():
    result, replays = simulated("golf", ["random"] * 3, games=59, seed="S", names=["A", "B", "C"])
    games = list(tg.load_all(replays))
    assert (result.games, result.deals) == (60, 20)
    assert [game.seed for game in games] == [f"S/{number // 3}" for number in range(60)]
    seated = Counter(
        (game.seed, seat, name) for game in games for seat, name in enumerate(game.players)
    )
    assert set(seated.values()) == {1}
    assert len({game.players for game in games}) == 6


def test_fresh_deals():
    result, replays = simulated("golf", ["random"] * 3, games=4, seed="S", fresh_deals=True)
    assert [game.seed for game in tg.load_all(replays)] == ["S/0", "S/1", "S/2", "S/3"]
    assert [entrant.name for entrant in result.entrants] == ["random-1", "random-2", "random-3"]


def test_the_figures_are_those_of_the_replays():
    result, replays = simulated("trash", ["greedy", "random"], games=20, seed=1, rules={"size": 3})
    games = [(game, game.players.index("greedy")) for game in tg.load_all(replays)]
    rounds = [(scores, seat) for game, seat in games for scores in game.scores]
    greedy = result.entrants[0]
    assert (result.rounds, result.actions) == (len(rounds), sum(len(g.actions) for g, _ in games))
    assert greedy.win_rate.mean == sum(seat in game.winners for game, seat in games) / 20
    assert greedy.mean_score.mean == sum(scores[seat] for scores, seat in rounds) / len(rounds)
    assert greedy.margin.mean == sum(s[1 - seat] - s[seat] for s, seat in rounds) / len(rounds)
    assert result.seats[1].mean_score.mean == sum(scores[1] for scores, _ in rounds) / len(rounds)
    assert dict(greedy.round_scores) == Counter(scores[seat] for scores, seat in rounds)


def test_a_shared_win_is_split_and_one_deal_has_no_bounds():
    no_points = {"points": dict.fromkeys([*"A23456789TJQK", "Jk"], 0)}
    result = tg.simulate("golf", ["random"] * 3, games=1, rules=no_points)
    assert result.seats[0].win_rate.to_dict() == {"mean": 1 / 3, "low": None, "high": None}


@pytest.mark.slow
def test_workers_change_no_result_and_no_byte():
    arguments = ("golf", ["greedy", "random", fails_on_a_queen])
    alone = simulated(*arguments, games=150, seed=1)
    assert simulated(*arguments, games=150, seed=1, jobs=2) == alone
    with ThreadPoolExecutor(3) as threads:
        assert simulated(*arguments, games=150, seed=1, executor=threads) == alone


def test_a_forfeit_is_a_loss_and_its_deal_leaves_the_score_means():
    result, replays = simulated("golf", [fails_on_a_queen, "random"], games=60, seed=1)
    games = list(tg.load_all(replays))
    forfeited = [game for game in games if game.events[-1].reason == "forfeit"]
    clean = [game for game in games if game.seed not in {lost.seed for lost in forfeited}]
    entrant = result.entrants[0]
    assert entrant.forfeits == {"timeout": 0, "crash": 0, "illegal": len(forfeited)} and clean
    assert all(game.players[game.winners[0]] == "random" for game in forfeited)
    points = sum(game.totals[game.players.index(entrant.name)] for game in clean)
    assert entrant.mean_score.mean == points / len(clean)
    assert result.failures[0].seed == forfeited[0].seed


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_the_results_and_replays_so_far(jobs, folder):
    def interrupt(done, total):
        if done >= 10:
            raise KeyboardInterrupt

    with pytest.raises(tg.SimulationInterrupted) as stop:
        tg.simulate("golf", ["random"] * 2, games=10**9, out="a.gz", progress=interrupt, jobs=jobs)
    assert stop.value.partial.games == len(tg.validate("a.gz")) >= 10
    assert gzip.decompress((folder / "a.gz").read_bytes()).endswith(b"\n")


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games():
    def held_after(games):
        sizes = []

        def measure(done, total):
            if done == total:
                gc.collect()
                sizes.append(tracemalloc.get_traced_memory()[0])

        tracemalloc.start()
        try:
            rules = {"flips": 0, "max_turns": 1}
            tg.simulate("golf", ["random"] * 2, games=games, seed=1, rules=rules, progress=measure)
        finally:
            tracemalloc.stop()
        return sizes[0]

    held_after(2000)  # fills the caches
    assert held_after(2000) < held_after(200) + 20 * 1800


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 0}, "games must be"),
        ({"games": 10**13}, "games must be at most 1,000,000,000,000"),
        ({"jobs": 0}, "jobs must be"),
        ({"names": ["A"]}, "one name for each"),
        ({"seed": "s" * 199}, "the seed must have"),
        ({"bot_timeout": 0}, "timeout must be"),
        ({"games": "5"}, 'not the text "5"'),
    ],
)
def test_a_wrong_call_fails_before_any_file_is_made(options, cause, folder):
    with pytest.raises(tg.TrashgolfError, match=cause):
        tg.simulate("golf", [lambda view, rng: view.legal[0], "random"], out="a.jsonl", **options)
    assert not list(folder.iterdir())


def test_the_plot_shows_names_as_text(folder):
    matplotlib = pytest.importorskip("matplotlib", reason="it needs the plot extra")
    names = ["$x^2$ _李", "_[b]"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        tg.simulate("golf", ["greedy", "random"], games=20, names=names).plot("chart.svg")
    assert all((folder / "chart.svg").read_text().count(f">{name}<") == 2 for name in names)


@pytest.mark.parametrize("jobs", [1, 2])
def test_failures_are_told_as_they_happen_and_lead_the_verdict(jobs):
    sentences = []
    result = tg.simulate(
        "golf",
        ["greedy", dict],  # a class whose instances cannot be called
        games=10,
        jobs=jobs,
        on_failure=sentences.append,
        progress=lambda done, _: sentences.append(done),
    )
    assert sentences[:3] == [*result.failures[:2], 2]
    assert "no method __call__" in result.failures[0].message
    assert result.verdict.startswith("dict forfeited 10 of 10 games (crash: 10).")
    assert result.game_rounds.mean is None
