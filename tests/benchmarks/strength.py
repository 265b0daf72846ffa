"""How much better `expert` is than `greedy`.

python tests/benchmarks/strength.py [SEED [greedy] [presets] [options] [house]]
"""

import os
import sys
from io import BytesIO
from itertools import product
from random import Random

import trashgolf as tg

SEED = sys.argv[1] if len(sys.argv) > 1 else "1.1.0"
OPTION_SETS = 40
ONE_ROUND = {"rounds": 1}
HOUSE_RULES = [
    *("card_points", "wild_cards", "wild_cards cards=2", "four_of_a_kind", "keep_face_up"),
    *("opening_flips", "opening_flips where=different_rows", "winner_starts", "tie_penalty"),
    *("out_multiplied", "out_multiplied times=3 when=always", "out_takes_worst", "lowest_bonus"),
    *("lowest_scores", "lowest_scores points=-10 only_if_out=true tie_voids=true"),
    *("exact_score", "exact_total exactly=20 becomes=0"),
]
TABLE = [
    ("golf", "default", 2, 4000),
    ("golf", "default", 4, 2000),
    ("golf", "default", 8, 800),
    ("golf", "classic", 2, 2000),
    ("trash", "default", 2, 60000),
    ("trash", "classic", 2, 60000),
    ("garbage", "default", 2, 60000),
    ("garbage", "default", 4, 40000),
]


def margin(game, rules, players, rounds, seed=SEED):
    bots = ["expert", *["greedy"] * (players - 1)]
    result = tg.simulate(game, bots, games=rounds, seed=seed, rules=rules, jobs=os.cpu_count())
    return result.entrants[0].margin


def figure(estimate):
    return f"{estimate.mean:+.3f} ± {estimate.high - estimate.mean:.3f}"


def random_options(rng):
    players, rows, columns = rng.choice([2, 2, 3, 4, 6]), rng.choice([2, 2, 3]), rng.randint(2, 5)
    wild_points = {rank: rng.randint(-20, 30) for rank in rng.sample("A23456789TJQK", 6)}
    return players, {
        "rows": rows,
        "columns": columns,
        "decks": (players * rows * columns + 2) // 52 + rng.choice([1, 1, 2]),
        "jokers": rng.randint(0, 4),
        "flips": rng.randint(0, 3),
        "flip_after_discard": rng.choice(["must", "may", "never"]),
        "points": rng.choice([{}, {"Jk": -2}, {"2": -2, "Jk": -5}, wild_points]),
        "never_cancel": rng.choice([[], [], ["Jk"], ["2", "Jk"]]),
        "twin_columns": rng.choice([0, 0, -10, -40, 15]),
        "out_penalty": rng.choice([0, 0, 5, 10, 50]),
        "max_turns": rng.choice([1000, 1000, 1000, 30, 8]),
        **{name: rng.random() < 0.6 for name in ("upcard", "last_turn", "flip_without_draw")},
    }


def new_presets():
    print("| preset | greedy over random | expert over greedy | rounds at max_turns | wins |")
    for preset in ("four-card", "eight-card", "nine-card"):
        rules = {"preset": preset, **ONE_ROUND}
        gains = [
            tg.simulate("golf", bots, games=games, seed=SEED, rules=rules, jobs=os.cpu_count())
            for bots, games in ((["greedy", "random"], 1000), (["expert", "greedy"], 4000))
        ]
        limits = 0
        for bot, players in product(("greedy", "expert"), (2, 4)):
            out, options = BytesIO(), {"rules": rules, "fresh_deals": True, "jobs": os.cpu_count()}
            tg.simulate("golf", [bot] * players, games=1000, seed=SEED, out=out, **options)
            limits += out.getvalue().count(b'"reason":"limit"')
        margins = " | ".join(figure(gain.entrants[0].margin) for gain in gains)
        wins = figure(gains[1].entrants[0].win_rate)
        print(f"| {preset} | {margins} | {limits} of 4,000 | {wins} |", flush=True)


def against_greedy():
    print("| game | rules | players | rounds | margin |\n|---|---|---|---|---|")
    for game, preset, players, rounds in TABLE:
        rules = ONE_ROUND if preset == "default" else {"preset": preset, **ONE_ROUND}
        found = margin(game, rules, players, rounds)
        print(f"| {game} | {preset} | {players} | {rounds:,} | {figure(found)} |", flush=True)
    starter = "py:docs/examples/starter_bot.py:choose"
    for name in ("expert", "greedy"):
        result = tg.simulate("golf", [name, starter], games=2000, seed=SEED, jobs=os.cpu_count())
        print(f"{name} against the starter bot: {figure(result.entrants[0].margin)}", flush=True)


def under_random_options():
    rng = Random(SEED)
    found = []
    for _ in range(OPTION_SETS):
        players, rules = random_options(rng)
        found.append(margin("golf", rules, players, 240))
        print(figure(found[-1]), players, rules, flush=True)
        if found[-1].high < 0:  # as one level set in forty would by chance
            again = margin("golf", rules, players, 2400, f"{SEED}/again")
            print(f"  On ten times as many fresh deals: {figure(again)}", flush=True)
    better, worse = sum(m.low > 0 for m in found), sum(m.high < 0 for m in found)
    print(
        f"Of {len(found)} random sets of options: measurably better in {better}, worse in {worse}"
    )


def under_house_rules():
    print("| house rule | margin |\n|---|---|")
    for rule in HOUSE_RULES:
        rounds = 9 if rule in {"winner_starts", "exact_total exactly=20 becomes=0"} else 1
        found = margin("golf", {"house": [rule], "rounds": rounds}, 2, 1000 // rounds)
        print(f"| {rule} | {figure(found)} |", flush=True)


if __name__ == "__main__":
    parts = {"greedy": against_greedy, "presets": new_presets}
    parts |= {"options": under_random_options, "house": under_house_rules}
    for name in sys.argv[2:] or parts:
        parts[name]()
