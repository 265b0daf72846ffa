"""Train the second stage of the expert's model, which gives the chance of winning the game.

    python tools/train_wins.py [--passes N] [--out FILE]

It stands on the first stage, so run it again after train_expert.py. It needs the `batch` extra.
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from learning import Learner, Rng, fresh_network
from self_play import DRAW, Examples, TableGroup
from train_expert import lifetime, new_group, random_group

from trashgolf.bots.arrays import Array, concat, counts_to_chances
from trashgolf.bots.golf import wins
from trashgolf.bots.golf.expert import TurnValues, blend_chances_and_margins, estimate_margins
from trashgolf.bots.golf.features import TurnEndFeatures
from trashgolf.bots.golf.network import Network, load_network

FIRST_STAGE = Network(*(part.astype(np.float32) for part in load_network()))

# Preset, seats and tables, as in train_expert.py.
FIXED_GROUPS = (
    *[(None, 2, 224)] * 4,
    (None, 4, 160),
    ("classic", 2, 128),
    ("four-card", 2, 192),
)
RANDOM_GROUPS = 6
LEVEL_SHARE = 0.6  # of rounds in which the totals start level, as in a game of one round


class WinGroup(TableGroup):
    """Each round is the last of a game, with random totals before it."""

    def __init__(self, like: TableGroup) -> None:
        super().__init__(like.rules, like.seats, len(like.tables), like.games.seed)
        self._totals = np.zeros((len(self.tables), self.seats))

    def inputs(self) -> tuple[Array, wins.WinChanceEstimator]:
        endings = TurnEndFeatures(self.rules, self.positions(), np.float32)
        order = (self.games.movers()[:, None] + np.arange(self.seats)) % self.seats
        margins = estimate_margins(endings, FIRST_STAGE)
        return margins, wins.WinChanceEstimator(
            endings, margins, self._totals[self.tables[:, None], order]
        )

    def play_for_wins(self, network: Network, rng: Rng) -> Examples:
        """As `play_turn`, with chances in place of margins."""
        tables, is_mover = self.tables, np.arange(self.seats) == self.games.movers()[:, None]
        margins, inputs = self.inputs()
        endings, chances = inputs.turn_features, inputs.chances(network)
        turn = TurnValues(endings, chances, value_per_point=0)
        mean_draw = (turn.value_by_drawn_rank * counts_to_chances(self._stock())).sum(1)
        values = self._legal_values(turn)
        expected = np.where(values.argmax(1) == DRAW, mean_draw, values.max(1))
        finished = [self._complete(is_mover, expected[:, None], unit=1)]
        self._noise_so_far[is_mover] = 0
        noise = self._exploring_noise(endings, rng)[..., None]
        acting = TurnValues(endings, blend_chances_and_margins(endings, margins, chances) + noise)
        value_per_point = (
            expected
            * (1 - expected)
            * np.median(inputs.log_odds_per_lead, axis=1)
            / endings.point_unit
        )
        ending, top_chances = self._act(acting, turn, mean_draw, chances, value_per_point[:, None])
        guess = (inputs.guessed_log_odds[tables, ending] * top_chances).sum(1, keepdims=True)
        by_discard = (top_chances[:, None] @ endings.discard_features)[:, 0]
        slope = inputs.log_odds_per_lead[tables, ending, None]
        coefficients = concat(np.ones_like(guess), guess, by_discard * slope)
        own = inputs.ending_features[tables, ending]
        self._store(is_mover, (own, inputs.shared_features, coefficients, np.zeros(len(tables))))
        finished.append(self._complete(self.done[:, None], self._win_shares(), unit=1))
        self.games.start_new_games(self.done)
        spread = 5 * endings.point_unit * (rng.random((self.done.sum(), 1)) > LEVEL_SHARE)
        self._totals[self.done] = (rng.normal(size=(self.done.sum(), self.seats)) * spread).round()
        return Examples(*map(np.concatenate, zip(*filter(None, finished), strict=True)))

    def _win_shares(self) -> Array:
        finals = self._totals - self.margins * (self.seats - 1) / self.seats
        is_lowest = finals < finals.min(1, keepdims=True) + 1e-3
        return counts_to_chances(is_lowest)


class WinLearner(Learner):
    """The loss is the cross-entropy."""

    def _errors(
        self, predictions: Array, coefficients: Array, target: Array
    ) -> tuple[Array, Array]:
        errors = wins.logistic(predictions + coefficients[:, 1]) - target
        return errors, errors


def train(passes: int, out: Path) -> None:
    rng = np.random.default_rng(1)
    fixed_groups = [WinGroup(new_group(*settings, rng)) for settings in FIXED_GROUPS]
    random_groups = [WinGroup(random_group(rng)) for _ in range(RANDOM_GROUPS)]
    last_passes = [int(rng.integers(lifetime(group))) for group in random_groups]
    inputs = fixed_groups[0].inputs()[1]
    network = fresh_network(inputs.ending_features.shape[-1], inputs.shared_features.shape[-1], rng)
    learner, errors = WinLearner(network, rng), []
    for number in range(1, passes + 1):
        for place in range(RANDOM_GROUPS):
            if last_passes[place] < number:
                random_groups[place] = group = WinGroup(random_group(rng))
                last_passes[place] = number + lifetime(group)
        groups = fixed_groups + random_groups
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            networks, rngs = [network] * len(groups), rng.spawn(len(groups))
            for examples in [*threads.map(WinGroup.play_for_wins, groups, networks, rngs)]:
                learner.add_examples(examples)
        errors += learner.fit(number / passes)
        if number % 100 == 0 or number == passes:
            print(
                f"pass {number}: {learner.examples:,} examples, error {np.mean(errors):.4f}",
                flush=True,
            )
            np.savez(out, **network._asdict())
            errors.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert's chances of winning.")
    parser.add_argument("--passes", type=int, default=2400)
    parser.add_argument(
        "--out", type=Path, default=Path(wins.__file__).with_name(wins.WEIGHTS_FILE)
    )
    options = parser.parse_args()
    train(options.passes, options.out)


if __name__ == "__main__":
    main()
