"""Rebuild the expert's weights, from nothing but a fixed seed.

    python tools/train_expert.py

It is fitted value iteration. The expert plays single rounds under random rules, against itself
and against weaker styles, and each end of its turn is regressed on how the round went from
there. Every training seed starts with "train/", so any other seed is a fair test.
"""

from __future__ import annotations

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from itertools import product, repeat
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

import trashgolf as tg
from trashgolf.bots.golf import expert, greedy, position
from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF, Outlook, dot
from trashgolf.bots.golf.position import FEATURES, MOST_DOWN, Position, Weights, table_kind
from trashgolf.bots.golf.potential import POTENTIALS
from trashgolf.core.events import entry_of
from trashgolf.engine.scoring import margin

T = TypeVar("T")
Array = NDArray[Any]

STAGES = MOST_DOWN + 1
TRACE = 0.7  # how much of the later turns' surprises a target takes in
EXPLORATION = 0.12
MEMORY = 0.7  # the weight that one pass's data keeps in the next
RIDGE, SMOOTHING = 0.05, 6.0
STYLES = ("expert",) * 6 + ("greedy",) * 3 + ("hasty",)


class Table(NamedTuple):
    two_players: bool
    last_turn: bool
    must_flip: bool


class Sample(NamedTuple):
    """One turn: its value before the draw, and the position and its value afterwards."""

    before: float
    after: float
    stage: tuple[int, int] | None
    features: list[float]
    margin: float
    scale: float


def pick(rng: Random, choices: tuple[T, ...]) -> T:
    return choices[int(rng.random() * len(choices))]


def random_rules(table: Table, rng: Random) -> tuple[int, tg.GolfRules]:
    players = 2 if table.two_players else pick(rng, (3, 3, 4, 4, 4, 4, 5, 6))
    rows, columns = pick(rng, ((2, 3),) * 9 + ((2, 2), (2, 4), (2, 4), (3, 3), (2, 5)))
    jokers, points = pick(
        rng, ((2, {}), (2, {}), (0, {"2": -2}), (0, {"2": -2}), (2, {"Jk": -2}), (2, {"Jk": -5}))
    )
    options = {
        "rows": rows,
        "columns": columns,
        "decks": -(-(players * rows * columns + 20) // 52),
        "jokers": jokers,
        "points": points,
        "flips": pick(rng, (2, 2, 2, 2, 0, 1, 3)),
        "last_turn": table.last_turn,
        "flip_after_discard": "must" if table.must_flip else pick(rng, ("never", "never", "may")),
        "flip_without_draw": pick(rng, (table.must_flip,) * 3 + (not table.must_flip,)),
    }
    rules = tg.make_rules("golf", options, players=players)
    assert isinstance(rules, tg.GolfRules)
    return players, rules


def choose(
    style: str, view: tg.View, rules: tg.GolfRules, weights: Weights, rng: Random
) -> tuple[tg.Action, float]:
    """The action, and for the expert the best value that it saw."""
    if style == "greedy":
        return greedy.choose(view, rules), 0.0
    values = expert.action_values(view, rules, weights)
    best = max(values.values())
    if view.phase != "opening" and (style == "hasty" or rng.random() < EXPLORATION):
        # Lean for or against turning a card, which is the choice that the weights must learn.
        lean = 3.0 if style == "hasty" else pick(rng, (-5.0, 5.0))
        for action in values:
            if action.slot and view.layouts[view.seat][action.slot - 1] is None:
                values[action] += lean
    return expert.best_of(values), best


def luck_of(entry: tuple[Any, ...], seen: Position) -> float:
    """What a card that came to light added to its owner's score, beyond what was expected.

    This averages zero whatever anyone does, so taking it out of the targets removes only noise.
    """
    odds = seen.odds
    if entry[0] == "draw":
        outlook = Outlook(odds, seen.view.layouts[entry[1]])
        changes = [min(change, 0) for change in outlook.best_changes(False)]
        return changes[INDEX_OF[entry[2]]] - dot(seen.draw_chances, changes)
    cards = {"flip": entry[-1:], "reveal": entry[-1]}.get(entry[0], ())
    return sum(odds.points[INDEX_OF[card]] - odds.mean for card in cards)


def end_of_turn(before: float, seen: Position) -> Sample:
    stage = seen.stage(seen.mine.cards.count(HIDDEN))
    pile = seen.view.discard
    features = [*seen.features(), seen.handouts[INDEX_OF[pile[-1]]] if pile else 0.0]
    if seen.view.out is not None:
        features[:POTENTIALS] = [0.0] * POTENTIALS
    after = seen.margin + dot(seen.weights(stage), features)
    return Sample(before, after, stage, features, seen.margin, seen.potential.scale)


def play_round(table: Table, weights: Weights, seed: str) -> list[tuple[Sample, float]]:
    """Each end of an expert's turn, with the margin that it should have predicted."""
    rng = Random(seed)
    players, rules = random_rules(table, rng)
    styles = [pick(rng, STYLES) for _ in range(players)]
    styles[int(rng.random() * players)] = "expert"
    game = tg.new_game("golf", players=players, seed=seed, rules=rules)
    turns: list[list[Sample]] = [[] for _ in styles]
    luck: list[list[float]] = [[0.0] for _ in styles]  # before each turn, and after the last
    before = 0.0
    while (seat := game.player) is not None:
        view, logged = game.view(seat), len(game.events)
        action, value = choose(styles[seat], view, rules, weights, rng)
        before = value if view.phase == "start" else before
        game.apply(action)
        if view.phase == "opening":
            continue
        for entry in map(entry_of, game.events[logged:]):
            if entry[0] in {"draw", "flip", "reveal"}:
                points = luck_of(entry, Position(view, rules, weights))
                for other in set(range(players)) - {seat}:
                    luck[other][-1] += -points if other == entry[1] else points / (players - 1)
        if game.view(seat).turns > view.turns:
            luck[seat].append(0.0)
            if game.is_over:
                turns[seat].append(Sample(before, margin(game.totals, seat), None, [], 0, 0))
            elif styles[seat] == "expert":
                turns[seat].append(end_of_turn(before, Position(game.view(seat), rules, weights)))
    return [
        pair
        for seat in range(players)
        if styles[seat] == "expert"
        for pair in with_targets(turns[seat], luck[seat][1:], margin(game.totals, seat))
    ]


def with_targets(
    turns: list[Sample], luck: list[float], result: float
) -> list[tuple[Sample, float]]:
    pairs = []
    later = result
    for sample, luck_after in zip(reversed(turns), reversed(luck), strict=True):
        target = later - luck_after
        if sample.stage is not None:
            pairs.append((sample, target))
        later = sample.before + TRACE * (target - sample.after)
    return pairs


def solve(moments: Array, sums: Array) -> Array:
    """Least squares for all stages at once, with neighbouring stages drawn together."""
    size = STAGES * STAGES * FEATURES
    system = np.zeros((STAGES, STAGES, FEATURES) * 2)
    identity = np.eye(FEATURES)
    for own, theirs in product(range(STAGES), repeat=2):
        here = (own, theirs, slice(None))
        system[here + here] += moments[own, theirs] + RIDGE * identity
        for other in ((own + 1, theirs), (own, theirs + 1)):
            if own and theirs and max(other) < STAGES:
                there = (*other, slice(None))
                for first, second, sign in (
                    (here, here, 1),
                    (there, there, 1),
                    (here, there, -1),
                    (there, here, -1),
                ):
                    system[first + second] += sign * SMOOTHING * identity
    return np.linalg.solve(system.reshape(size, size), sums.reshape(size)).reshape(sums.shape)


def train(table: Table, passes: int, rounds: int) -> tuple[str, Any]:
    players, rules = random_rules(table, Random(0))
    kind = table_kind(rules, players)
    fitted = np.zeros((STAGES, STAGES, FEATURES))
    moments, sums = np.zeros((*fitted.shape, FEATURES)), np.zeros_like(fitted)
    for number in range(passes):
        weights = {kind: fitted.round(3).tolist()}
        # Early passes only have to find the way; the late ones must be precise.
        memory, count = (0.3, rounds // 4) if number < passes // 2 else (MEMORY, rounds)
        moments *= memory
        sums *= memory
        for index in range(count):
            for sample, target in play_round(table, weights, f"train/{kind}/{number}/{index}"):
                features = np.array(sample.features) / sample.scale
                moments[sample.stage] += np.outer(features, features)
                sums[sample.stage] += features * (target - sample.margin) / sample.scale
        fitted = solve(moments, sums)
        print(f"{kind}: pass {number + 1} of {passes}", flush=True)
    return kind, (fitted.round(3) + 0.0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the expert's weights.")
    parser.add_argument("--passes", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=2000, help="in each of the late passes")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--out", type=Path, default=Path(position.__file__).with_name("weights.json")
    )
    options = parser.parse_args()
    tables = [Table(*flags) for flags in product((False, True), repeat=3)]
    with ProcessPoolExecutor(options.jobs) as pool:
        trained = sorted(pool.map(train, tables, repeat(options.passes), repeat(options.rounds)))
    lines = (orjson.dumps(kind) + b":" + orjson.dumps(weights) for kind, weights in trained)
    options.out.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


if __name__ == "__main__":
    main()
