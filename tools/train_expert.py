"""Train the expert's network by self-play, from nothing but a fixed seed.

    python tools/train_expert.py [--passes N] [--out FILE]

It needs the `batch` extra. Every training seed starts with "train/", so any other is a fair test.
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from learning import Learner, Rng, fresh_network
from self_play import Examples, TableGroup, as_greedy

import trashgolf as tg
from trashgolf.bots.arrays import Array
from trashgolf.bots.golf import network as shipped
from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.features import TurnEndFeatures
from trashgolf.core.cards import RANKS

T = TypeVar("T")

AGAINST_GREEDY = 0.6  # the share of seats that play as `greedy`, in rounds that end by a knock

# Preset, seats and tables. These groups play throughout, unlike those with random options.
FIXED_GROUPS = (
    *[(None, 2, 192)] * 4,
    (None, 4, 192),
    ("classic", 2, 128),
    ("four-card", 2, 256),
)
RANDOM_GROUPS = 12


def pick(rng: Rng, *choices: T) -> T:
    return choices[rng.integers(len(choices))]


def random_options(rng: Rng, seats: int) -> dict[str, Any]:
    rows, columns = pick(rng, 2, 2, 2, 3), pick(rng, 2, 3, 3, 4, 5)
    odd_points = {str(rank): int(rng.integers(-20, 31)) for rank in rng.choice(RANKS, 6)}
    return {
        "rows": rows,
        "columns": columns,
        "decks": (seats * rows * columns + 2) // 52 + pick(rng, 1, 1, 2),
        "jokers": int(rng.integers(5)),
        "flips": int(rng.integers(4)),
        "flip_after_discard": pick(rng, "must", "may", "never"),
        "points": pick(rng, {}, {"Jk": -2}, {"2": -2, "Jk": -5}, odd_points),
        "never_cancel": pick(rng, (), (), ("Jk",), ("2", "Jk")),
        "twin_columns": pick(rng, 0, 0, 0, 0, -10, -40, 15),
        "out_penalty": pick(rng, 0, 0, 0, 5, 10, 20, 50),
        "max_turns": pick(rng, 1000, 1000, 1000, 1000, 1000, int(rng.integers(4, 50))),
        **{name: pick(rng, True, True, False) for name in ("upcard", "last_turn")},
        "flip_without_draw": pick(rng, True, False),
    }


def later_options(rng: Rng) -> dict[str, Any]:
    """A few of the options of format version 2."""
    changes: list[dict[str, Any]] = [
        {"peeks": pick(rng, 1, 2, 2, 4)},
        {"knock": True},
        {"place_face_down": True, "knock": True},
        {"place_face_down": True, "flip_without_draw": True},
        {"flip_after_discard": "unless_last"},
        {"matches": pick(rng, ["columns"], ["columns", "rows"], ["anywhere"], ["anywhere"], [])},
        {"match_points.Jk": -10},
        {"sets": [-10, -15, -20]},
        {"block": -25},
        {"out_doubles": True},
        {"out_penalty": 10},
        {"out_points": pick(rng, -5, -10, 5)},
        {"last_turn": False},
    ]
    return {k: v for change in changes if rng.random() < 0.17 for k, v in change.items()}


def new_group(layers: Any, seats: int, tables: int, rng: Rng) -> TableGroup:
    rules = tg.make_rules("golf", layers, {"rounds": 1}, players=seats)
    assert isinstance(rules, tg.GolfRules)
    return TableGroup(rules, seats, tables, f"train/{rng.integers(1 << 62)}")


def random_group(rng: Rng) -> TableGroup:
    seats = pick(rng, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6, pick(rng, 2, 8))
    options = random_options(rng, seats)
    preset = pick(rng, None, "classic", "2x4", "3x3", "four-card", "eight-card", "nine-card")
    small = options | {"columns": min(options["columns"], 6 - options["rows"])}
    later = later_options(rng)
    layers = pick(
        rng,
        *[[options]] * 4,
        [preset],
        [preset],
        [preset, later],
        [small, later],
        ["four-card", later],
    )
    group = new_group(layers, seats, 1, rng)
    # Rules with many ways to score are slow to judge, so they get fewer tables.
    ways = sum(group.bit_count() for group, _ in bonuses_for(group.rules).bonus_tables())
    return new_group(layers, seats, max(4000 // (50 + ways), 8), rng)


def lifetime(group: TableGroup) -> int:
    """The turns that a random group plays: enough for a few rounds to end."""
    return (3 * group.slots + 4) * group.seats


def some_as_greedy(endings: TurnEndFeatures, ending_values: Array, group: TableGroup) -> Array:
    """Hidden hands are read from how they are played, so the expert must meet other styles."""
    if not group.rules.knock:
        return ending_values
    is_greedy = group.style_draws[group.tables, group.games.movers()] < AGAINST_GREEDY
    return np.where(is_greedy[:, None, None], as_greedy(endings), ending_values)


def train(passes: int, out: Path) -> None:
    rng = np.random.default_rng(0)
    fixed_groups = [new_group(*settings, rng) for settings in FIXED_GROUPS]
    random_groups = [random_group(rng) for _ in range(RANDOM_GROUPS)]
    last_passes = [int(rng.integers(lifetime(group))) for group in random_groups]
    learner, errors = Learner(fresh_network(*fixed_groups[0].input_sizes(), rng), rng), []

    def play(group: TableGroup, own_rng: Rng) -> Examples:
        """Each group has its own generator, so that the number of cores changes nothing."""
        return group.play_turn(learner.network, own_rng, some_as_greedy)

    for number in range(1, passes + 1):
        for place in range(RANDOM_GROUPS):
            if last_passes[place] < number:
                random_groups[place] = group = random_group(rng)
                last_passes[place] = number + lifetime(group)
        groups = fixed_groups + random_groups
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            played = [*threads.map(play, groups, rng.spawn(len(groups)))]
        for examples in played:
            learner.add_examples(examples)
        errors += learner.fit(number / passes)
        if number % 100 == 0 or number == passes:
            print(
                f"pass {number}: {learner.examples:,} examples, error {np.mean(errors):.3f}",
                flush=True,
            )
            np.savez(out, **learner.network._asdict())
            errors.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert's network.")
    parser.add_argument("--passes", type=int, default=6500)
    parser.add_argument("--out", type=Path, default=Path(shipped.__file__).with_name("weights.npz"))
    options = parser.parse_args()
    train(options.passes, options.out)


if __name__ == "__main__":
    main()
