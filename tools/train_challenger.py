"""Train a network against `expert` alone, in default Golf for two, and measure what it gains.

    python tools/train_challenger.py [--passes N] [--from-expert]

It needs the `batch` extra.
"""

import argparse

import numpy as np
from learning import Learner, fresh_network
from self_play import Room

import trashgolf as tg
from trashgolf.bots.golf.expert import estimates
from trashgolf.bots.golf.features import Endings
from trashgolf.bots.golf.network import Network, learned_network
from trashgolf.bots.golf.position import Array

ROOMS, TABLES, ROUNDS_MEASURED = 8, 256, 40_000
EXPERT = Network(*(part.astype(np.float32) for part in learned_network()))


def open_room(seed: str) -> Room:
    rules = tg.make_rules("golf")
    assert isinstance(rules, tg.GolfRules)
    room = Room(rules, 2, TABLES, seed)
    room.learners = room.tables[:, None] % 2 == np.arange(2)
    return room


def against_expert(endings: Endings, worths: Array, room: Room) -> Array:
    is_learner = room.learners[room.tables, room.games.movers()]
    return np.where(is_learner[:, None, None], worths, estimates(endings, EXPERT))


def margins(network: Network, rng: np.random.Generator) -> Array:
    """The same number of rounds from each table, so that short rounds count for no more."""
    room = open_room("challenge")
    room.exploring = 0
    found: list[float] = []
    left = np.full(TABLES, ROUNDS_MEASURED // TABLES)
    while left.any():
        room.play_turn(network, rng, against_expert)
        counted = room.done & (left > 0)
        found += room.margins[room.learners][counted].tolist()
        left -= counted
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train an opponent for the expert.")
    parser.add_argument("--passes", type=int, default=2000)
    parser.add_argument("--from-expert", action="store_true", help="start from its weights")
    options = parser.parse_args()
    rng, rooms = np.random.default_rng(0), [open_room(f"train/{n}") for n in range(ROOMS)]
    copy = Network(*(part.copy() for part in EXPERT))
    learner = Learner(copy if options.from_expert else fresh_network(rooms[0], rng), rng)
    for number in range(1, options.passes + 1):
        for room in rooms:
            learner.remember(room.play_turn(learner.network, rng, against_expert))
        learner.study(number / options.passes)
    found = margins(learner.network, rng)
    error = 1.96 * found.std() / len(found) ** 0.5
    print(f"After {learner.lessons:,} lessons: {found.mean():+.2f} ± {error:.2f} points a round")


if __name__ == "__main__":
    main()
