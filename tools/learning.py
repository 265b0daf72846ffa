"""Fitting a network like the expert's to the lessons of self-play."""

import numpy as np
from self_play import Lessons, Room

from trashgolf.bots.golf.features import Endings
from trashgolf.bots.golf.network import Network

Rng = np.random.Generator

FIRST, SECOND = 128, 32  # hidden units
MEMORY, BATCH, STEPS_A_PASS = 600_000, 1024, 20
RECENT = 0.15  # the share of all lessons that is studied, as the older ones are out of date
HIGHEST_RATE, LOWEST_RATE = 1.5e-3, 3e-5
LARGEST_ERROR = 12  # in cards; wild rules must not swamp the rest


class Learner:
    """Adam on the squared error, over a memory of recent lessons."""

    def __init__(self, network: Network, rng: Rng) -> None:
        self.network, self._rng = network, rng
        self._means, self._squares = ([np.zeros_like(w) for w in network] for _ in range(2))
        sizes = (network.own.shape[:1], network.shared.shape[:1], network.last.shape[1:], ())
        self._memory = Lessons._make(np.zeros((MEMORY, *size), np.float32) for size in sizes)
        self.lessons = self._steps = 0

    def remember(self, lessons: Lessons) -> None:
        places = (self.lessons + np.arange(len(lessons.target))) % MEMORY
        for kept, part in zip(self._memory, lessons, strict=True):
            kept[places] = part
        self.lessons += len(places)

    def study(self, progress: float) -> list[float]:
        """A pass's steps, which shrink as `progress` goes from 0 to 1. Return their errors."""
        rate = LOWEST_RATE + (HIGHEST_RATE - LOWEST_RATE) * (1 - progress) ** 1.5
        return [self._step(rate) for _ in range(STEPS_A_PASS) if self.lessons]

    def _step(self, rate: float) -> float:
        ages = self._rng.integers(min(1 + int(self.lessons * RECENT), MEMORY), size=BATCH)
        chosen = (self.lessons - 1 - ages) % MEMORY
        own, shared, weighed, target = (part[chosen] for part in self._memory)
        network = self.network
        first, second, outputs = network.layers(own, shared)
        # Lessons with much at stake are noisy, and count for less.
        trust = 1 / (1 + weighed[:, 1] ** 2 / 8)
        errors = ((outputs * weighed).sum(1) - target) * np.sqrt(trust)
        at_last = (errors.clip(-LARGEST_ERROR, LARGEST_ERROR) * np.sqrt(trust))[:, None] * weighed
        at_second = at_last @ network.last.T * (second > 0)
        at_first = at_second @ network.second.T * (first > 0)
        slopes = Network(
            own.T @ at_first,
            shared.T @ at_first,
            at_first.sum(0),
            first.T @ at_second,
            at_second.sum(0),
            second.T @ at_last,
        )
        self._steps += 1
        rate *= min(self._steps / 200, 1) * (1 - 0.999**self._steps) ** 0.5
        for weights, slope, mean, square in zip(
            network, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope + 1e-8 - square)
            weights -= rate * (mean / np.sqrt(square) + 0.01 * weights)
        return float(np.mean(errors**2))


def fresh_network(room: Room, rng: Rng) -> Network:
    """It adds nothing to the margin as the cards lie."""
    endings = Endings(room.rules, room.positions())
    own, shared = endings.own.shape[-1], endings.shared.shape[-1]
    parts = (
        rng.normal(size=(own, FIRST)) * 0.12,
        rng.normal(size=(shared, FIRST)) * 0.08,
        np.zeros(FIRST),
        rng.normal(size=(FIRST, SECOND)) * 0.12,
        np.full(SECOND, 0.1),
        np.zeros((SECOND, 2 + endings.discard_features.shape[-1])),
    )
    return Network(*(part.astype(np.float32) for part in parts))
