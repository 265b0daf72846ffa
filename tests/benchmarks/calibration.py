"""Whether the analysis can be believed.

    python tests/benchmarks/calibration.py

First, each bot's loss in a round against `expert`, and its luck, which should average zero if
the losses explain the margin. Second, the error of Golf's values: their gap between the two best
actions against the gap found by playing both out many times.
"""

from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from math import sqrt
from random import Random
from statistics import fmean, stdev, variance
from time import perf_counter

import trashgolf as tg
from trashgolf.analysis.margins import typical_card_points

ROUNDS = {"golf": 1000, "trash": 100, "garbage": 100}
POSITIONS, PLAYOUTS = 100, 200
expert = tg.builtin_bot("expert")


def judged_round(name, bot, seed):
    seat = seed % 2
    bots = [bot, "expert"] if seat == 0 else ["expert", bot]
    game = tg.play(name, bots, seed=f"calibration/{seed}", rules={"rounds": 1})
    return tg.analyze(game).players[seat]


def interval(values):
    return f"{fmean(values):+.2f} ± {1.96 * stdev(values) / sqrt(len(values)):.2f}"


def played_out(game, action, seat):
    game.apply(action)
    while not game.is_over:
        game.apply(expert(game.view(game.player), None))
    return game.totals[1 - seat] - game.totals[seat]


def squared_error(seed):
    """For the two best actions in a random position, less the playouts' own variance."""
    rng = Random(seed)
    # In the first of two rounds, the expert plays for the margin, as the values assume.
    game, views = tg.new_game("golf", seed=f"error/{seed}", rules={"rounds": 2}), []
    while not game.scores:
        views.append(game.view(game.player))
        game.apply(expert(views[-1], None))
    view = rng.choice([view for view in views if len(view.legal) > 1 and view.out is None])
    values = tg.action_values(view)
    best = max(values, key=values.get)
    other = max((action for action in values if action != best), key=values.get)
    samples = (view.sample(rng, one_round=True) for _ in range(PLAYOUTS))
    gaps = [
        played_out(s.copy(), best, view.seat) - played_out(s, other, view.seat) for s in samples
    ]
    return (fmean(gaps) - values[best] + values[other]) ** 2 - variance(gaps) / PLAYOUTS


def main():
    for name in ("golf", "garbage"):
        game = tg.play(name, ["greedy", "expert"], seed=1, rules={"rounds": 9})
        start = perf_counter()
        tg.analyze(game)
        print(f"Nine rounds of {name} for two: {perf_counter() - start:.1f} s")
    print("| game | bot | loss a round | luck a round |\n|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        for name, rounds in ROUNDS.items():
            for bot in ("random", "greedy", "expert"):
                players = list(pool.map(judged_round, repeat(name), repeat(bot), range(rounds)))
                loss, luck = (
                    interval([p.loss for p in players]),
                    interval([p.luck for p in players]),
                )
                print(f"| {name} | {bot} | {loss} | {luck} |", flush=True)
        error = sqrt(max(fmean(pool.map(squared_error, range(POSITIONS))), 0))
    scale = typical_card_points(tg.make_rules("golf"))
    print(f"Error of a gap in Golf: {error:.2f} points RMS, or {error / scale:.2f} cards")


if __name__ == "__main__":
    main()
