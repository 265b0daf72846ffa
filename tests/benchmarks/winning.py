"""What playing to win is worth, and whether the chances of winning can be believed.

    python tests/benchmarks/winning.py [SEED [duel] [others] [calibration] [noise] [plain]]

The opponent, `for_margin`, is the same network playing for each round's margin alone.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from math import sqrt
from random import Random
from statistics import fmean, variance

import trashgolf as tg
from trashgolf.bots.golf.expert import action_values

SEED = sys.argv[1] if len(sys.argv) > 1 else "winning"
PRESETS = ("classic", "2x4", "3x3", "four-card", "eight-card", "nine-card")
CALLED = (0.1, 0.3, 0.5, 0.7, 0.9)
expert = tg.builtin_bot("expert")


def for_margin(view, _rng):
    values = action_values(view, view.rules)
    return next(action for action, value in values.items() if value >= max(values.values()) - 1e-9)


def duel(label="one round", games=20_000, rules=None, players=2):
    bots = ["expert", *[for_margin] * (players - 1)]
    result = tg.simulate("golf", bots, games=games, seed=SEED, rules=rules, jobs=os.cpu_count())
    ours, *theirs = result.entrants
    wins, time = (
        ours.win_rate,
        ours.seconds_per_choice / fmean(it.seconds_per_choice for it in theirs),
    )
    print(
        f"| {label} | {games:,} | {100 * wins.mean:.1f} ± {50 * (wins.high - wins.low):.1f} | "
        f"{ours.margin.mean:+.2f} ± {ours.margin.high - ours.margin.mean:.2f} | {time:.2f} |",
        flush=True,
    )


def others():
    duel("nine rounds", 600, {"rounds": 9})
    duel("four players", 3000, players=4)
    for preset in PRESETS:
        duel(preset, 1500, [preset, {"rounds": 1}])


def calls(case):
    """The chance given to each move of a game between experts, and its player's result."""
    name, rules, players, seed = case
    game = tg.play(name, ["expert"] * players, seed=f"{SEED}/{seed}", rules=rules)
    shares = [(seat in game.winners) / len(game.winners) for seat in range(players)]
    return [(it.win_chances[it.played], shares[it.player]) for it in tg.analyze(game).decisions]


def calibration():
    cases = {
        "one round, two players": ("golf", None, 2, 2000),
        "one round, four players": ("golf", None, 4, 500),
        "nine rounds, two players": ("golf", {"rounds": 9}, 2, 250),
    }
    print("| Golf | " + " | ".join(f"called {it:.0%}" for it in CALLED) + " |")
    with ProcessPoolExecutor() as pool:
        for label, (*table, games) in cases.items():
            by_game = [*pool.map(calls, [(*table, seed) for seed in range(games)], chunksize=20)]
            print(
                f"| {label} | {' | '.join(share_won(by_game, it) for it in CALLED)} |", flush=True
            )


def share_won(by_game, called):
    """Of the moves within 5% of that chance. Those of one game go together, so it is one sample."""
    groups = [[won for chance, won in game if abs(chance - called) < 0.05] for game in by_game]
    count = sum(map(len, groups))
    mean = sum(map(sum, groups)) / count
    error = sqrt(sum((sum(group) - mean * len(group)) ** 2 for group in groups)) / count
    return f"{100 * mean:.1f} ± {196 * error:.1f}"


def squared_error(seed):
    """Of the gap between two moves' chances, against playouts, less the playouts' own variance."""
    rng, game = Random(seed), tg.play("golf", ["expert"] * 2, seed=f"{SEED}/noise/{seed}")
    views = (then.view(then.player) for then in map(game.at, range(game.action_count)))
    view = rng.choice([view for view in views if len(view.legal) > 1 and view.out is None])
    chances = tg.hint(view).win_chances
    best, other = sorted(chances, key=chances.get, reverse=True)[:2]

    def won(sample, action):
        sample = sample.copy()
        sample.apply(action)
        winners = tg.play(sample, ["expert"] * 2).winners
        return (view.seat in winners) / len(winners)

    gaps = [won(it, best) - won(it, other) for it in (view.sample(rng) for _ in range(400))]
    return (fmean(gaps) - chances[best] + chances[other]) ** 2 - variance(gaps) / len(gaps)


def noise():
    with ProcessPoolExecutor() as pool:
        errors = [*pool.map(squared_error, range(100))]
    margin = 1.96 * sqrt(variance(errors) / len(errors))
    low, mean, high = (sqrt(max(fmean(errors) + it, 0)) for it in (-margin, 0, margin))
    print(f"Error of a gap between chances: {mean:.1%} RMS ({low:.1%} to {high:.1%})")


def keeps_the_higher_card(seed):
    """Whether, in a hole of four-card by hints, one replaced a known card and kept a higher."""
    game, found = tg.new_game("golf", seed=f"{SEED}/{seed}", rules="four-card"), False
    while not game.scores:
        view = game.view(game.player)
        move, known = tg.hint(view).action, view.known[view.seat]
        if move.kind == "place" and (replaced := known[move.slot - 1]):
            points = [view.rules.points[tg.rank(card)] for card in (replaced, *known) if card]
            found |= points[0] < max(points)
        game.apply(move)
    return found


def plain():
    with ProcessPoolExecutor() as pool:
        holes = sum(pool.map(keeps_the_higher_card, range(400)))
    print(f"Holes of 400 in which a hint kept a higher card: {holes}")


if __name__ == "__main__":
    parts = {
        "duel": duel,
        "others": others,
        "calibration": calibration,
        "noise": noise,
        "plain": plain,
    }
    for name in sys.argv[2:] or parts:
        parts[name]()
