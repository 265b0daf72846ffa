"""Train a network against `expert` alone, in default Golf for two, and measure what it gains.

    python tools/train_challenger.py [--passes N] [--from-expert]

It needs the `batch` extra.
"""

import argparse

import numpy as np
from learning import Learner, fresh_network
from self_play import TableGroup

import trashgolf as tg
from trashgolf.bots.arrays import Array
from trashgolf.bots.golf.expert import estimate_margins
from trashgolf.bots.golf.features import TurnEndFeatures
from trashgolf.bots.golf.network import Network, load_network

GROUPS, TABLES, ROUNDS_MEASURED = 8, 256, 40_000
EXPERT = Network(*(part.astype(np.float32) for part in load_network()))


def new_group(seed: str) -> TableGroup:
    rules = tg.make_rules("golf")
    assert isinstance(rules, tg.GolfRules)
    group = TableGroup(rules, 2, TABLES, seed)
    group.learners = group.tables[:, None] % 2 == np.arange(2)
    return group


def against_expert(endings: TurnEndFeatures, ending_values: Array, group: TableGroup) -> Array:
    is_learner = group.learners[group.tables, group.games.movers()]
    return np.where(is_learner[:, None, None], ending_values, estimate_margins(endings, EXPERT))


def margins(network: Network, rng: np.random.Generator) -> Array:
    """The same number of rounds from each table, so that short rounds count for no more."""
    group = new_group("challenge")
    group.exploring = 0
    results: list[float] = []
    left = np.full(TABLES, ROUNDS_MEASURED // TABLES)
    while left.any():
        group.play_turn(network, rng, against_expert)
        counted = group.done & (left > 0)
        results += group.margins[group.learners][counted].tolist()
        left -= counted
    return np.array(results)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train an opponent for the expert.")
    parser.add_argument("--passes", type=int, default=2000)
    parser.add_argument("--from-expert", action="store_true", help="start from its weights")
    options = parser.parse_args()
    rng, groups = np.random.default_rng(0), [new_group(f"train/{n}") for n in range(GROUPS)]
    copy = Network(*(part.copy() for part in EXPERT))
    learner = Learner(
        copy if options.from_expert else fresh_network(*groups[0].input_sizes(), rng), rng
    )
    for number in range(1, options.passes + 1):
        for group in groups:
            learner.add_examples(group.play_turn(learner.network, rng, against_expert))
        learner.fit(number / options.passes)
    results = margins(learner.network, rng)
    error = 1.96 * results.std() / len(results) ** 0.5
    print(
        f"After {learner.examples:,} examples: {results.mean():+.2f} ± {error:.2f} points a round"
    )


if __name__ == "__main__":
    main()
