"""Fitting a network like the expert's to the examples of self-play."""

import numpy as np
from self_play import Examples

from trashgolf.bots.arrays import Array
from trashgolf.bots.golf.features import DISCARD_FEATURE_COUNT
from trashgolf.bots.golf.network import Network

Rng = np.random.Generator

FIRST, SECOND = 128, 32  # hidden units
MEMORY, BATCH, STEPS_A_PASS = 600_000, 1024, 20
RECENT = 0.15  # the share of all examples that is fitted, as the older ones are out of date
HIGHEST_RATE, LOWEST_RATE = 1.5e-3, 3e-5
LARGEST_ERROR = 12  # in cards; wild rules must not swamp the rest


class Learner:
    """Adam on the squared error, over a memory of recent examples."""

    def __init__(self, network: Network, rng: Rng) -> None:
        self.network, self._rng = network, rng
        self._means, self._squares = ([np.zeros_like(w) for w in network] for _ in range(2))
        sizes = (
            network.ending_weights.shape[:1],
            network.shared_weights.shape[:1],
            network.output_weights.shape[1:],
            (),
        )
        self._memory = Examples._make(np.zeros((MEMORY, *size), np.float32) for size in sizes)
        self.examples = self._steps = 0

    def add_examples(self, examples: Examples) -> None:
        places = (self.examples + np.arange(len(examples.target))) % MEMORY
        for kept, part in zip(self._memory, examples, strict=True):
            kept[places] = part
        self.examples += len(places)

    def fit(self, progress: float) -> list[float]:
        """A pass's steps, which shrink as `progress` goes from 0 to 1. Return their errors."""
        rate = LOWEST_RATE + (HIGHEST_RATE - LOWEST_RATE) * (1 - progress) ** 1.5
        return [self._step(rate) for _ in range(STEPS_A_PASS) if self.examples]

    def _step(self, rate: float) -> float:
        ages = self._rng.integers(min(1 + int(self.examples * RECENT), MEMORY), size=BATCH)
        chosen = (self.examples - 1 - ages) % MEMORY
        own, shared, coefficients, target = (part[chosen] for part in self._memory)
        network = self.network
        first, second, outputs = network.activations(own, shared)
        errors, gradient = self._errors((outputs * coefficients).sum(1), coefficients, target)
        output_gradient = gradient[:, None] * coefficients
        second_gradient = output_gradient @ network.output_weights.T * (second > 0)
        first_gradient = second_gradient @ network.second_weights.T * (first > 0)
        gradients = Network(
            own.T @ first_gradient,
            shared.T @ first_gradient,
            first_gradient.sum(0),
            first.T @ second_gradient,
            second_gradient.sum(0),
            second.T @ output_gradient,
        )
        self._steps += 1
        rate *= min(self._steps / 200, 1) * (1 - 0.999**self._steps) ** 0.5
        for weights, gradient, mean, square in zip(
            network, gradients, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient + 1e-8 - square)
            weights -= rate * (mean / np.sqrt(square) + 0.01 * weights)
        return float(np.mean(errors**2))

    def _errors(
        self, predictions: Array, coefficients: Array, target: Array
    ) -> tuple[Array, Array]:
        """Each example's error, and the gradient of its loss."""
        # Where going out is costly, examples are noisy, and count for less.
        weights = 1 / np.sqrt(1 + coefficients[:, 1] ** 2 / 8)
        errors = (predictions - target) * weights
        return errors, errors.clip(-LARGEST_ERROR, LARGEST_ERROR) * weights


def fresh_network(own: int, shared: int, rng: Rng) -> Network:
    """For that many inputs of each kind. All of its outputs are 0."""
    parts = (
        rng.normal(size=(own, FIRST)) * 0.12,
        rng.normal(size=(shared, FIRST)) * 0.08,
        np.zeros(FIRST),
        rng.normal(size=(FIRST, SECOND)) * 0.12,
        np.full(SECOND, 0.1),
        np.zeros((SECOND, 2 + DISCARD_FEATURE_COUNT)),
    )
    return Network(*(part.astype(np.float32) for part in parts))
