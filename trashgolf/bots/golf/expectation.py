"""Expected scores of layouts, for many positions at once: the array form of `LayoutEstimate`."""

from functools import lru_cache
from math import comb

import numpy as np

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.odds import HIDDEN
from trashgolf.bots.golf.position import Array, as_shares, stack_last
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_ONE_HOT = np.eye(HIDDEN + 1, dtype=np.intp)


class _Groups:
    """The sets of slots that can earn a bonus, by how many cards of a rank they hold.

    `earned` is the bonus so far. `step` is what comes with `needed` more cards of the rank.
    """

    def __init__(self, rules: GolfRules) -> None:
        slots, groups = traits(rules).layout_size, bonuses_for(rules).by_count()
        self.members = np.array([[g >> s & 1 for s in range(slots)] for g, _ in groups], np.intp)
        self.members = self.members.reshape(-1, slots)
        self.group_of, self.slot_of = self.members.nonzero()
        self.by_slot = (self.slot_of == np.arange(slots)[:, None]) * 1.0
        self.earned = np.zeros((len(groups), slots + 1, HIDDEN))
        self.step, self.needed = np.zeros_like(self.earned), np.ones(self.earned.shape, np.intp)
        for index, (_, by_count) in enumerate(groups):
            self.earned[index, : len(by_count)] = by_count
            for count, earned in enumerate(by_count):
                later = (n for n in range(count, len(by_count)) if by_count[n] != earned)
                if following := next(later, None):
                    self.needed[index, count] = following - count
                    self.step[index, count] = np.subtract(by_count[following], earned)
        self.binomials = np.array(
            [[comb(n, k) for k in range(slots + 1)] for n in range(slots + 1)]
        )


_groups_for = lru_cache(maxsize=32)(_Groups)


class Expectation:
    """Every layout's expected score. `scores` has three values for each position and seat.

    They are the expected score, and the bonuses that are one card and two cards away, each times
    the chance of drawing those cards.
    """

    def __init__(self, rules: GolfRules, cards: Array, counts: Array) -> None:
        self._groups = groups = _groups_for(rules)
        self._cards = cards
        self.chances = as_shares(counts)
        self.points = np.empty((len(cards), HIDDEN + 1))  # the last is an unknown card's
        self.points[:, :HIDDEN] = [*rules.points.values()]
        self.points[:, HIDDEN] = self.chances @ self.points[0, :HIDDEN]
        gone = np.arange(groups.needed.max(initial=1))[:, None]
        left = np.maximum(counts.sum(-1)[:, None, None] - gone, 1)
        self._match_chances = (np.maximum(counts[:, None] - gone, 0) / left).cumprod(1)
        self._slot_points = self.points[np.arange(len(cards))[:, None, None], cards]
        self._rank_counts = groups.members @ _ONE_HOT[cards]  # by position, seat, group, rank
        self._worth = self._bonuses(np.arange(len(groups.members)), self._rank_counts, 0).sum(-2)
        self.scores = self._worth.sum(-2)
        self.scores[..., 0] += self._slot_points.sum(-1)

    def changes(self, seats: int) -> Array:
        """What laying a card adds to `scores`, by position, seat (up to `seats`), slot, rank."""
        groups, cards = self._groups, self._cards[:, :seats]
        rest = self._rank_counts[:, :seats, groups.group_of] - _ONE_HOT[cards[..., groups.slot_of]]
        without, laid = (self._bonuses(groups.group_of, rest, more) for more in (0, 1))
        lost = without.sum(-2) - self._worth[:, :seats, groups.group_of]
        by_group = (laid - without + lost[..., None, :]).reshape(*rest.shape[:-1], HIDDEN * 3)
        changes: Array = (groups.by_slot @ by_group).reshape(*cards.shape, HIDDEN, 3)
        changes[..., 0] += self.points[0, :HIDDEN] - self._slot_points[:, :seats, :, None]
        return changes

    def _bonuses(self, which: Array, rank_counts: Array, more: int) -> Array:
        groups, ranks = self._groups, np.arange(HIDDEN)
        at = (
            which[:, None] * groups.earned.shape[1] + rank_counts[..., :HIDDEN] + more
        ) * HIDDEN + ranks
        needed = groups.needed.take(at)
        first = np.arange(len(rank_counts))[:, None, None, None] * self._match_chances.shape[1] - 1
        weighted_step = groups.step.take(at) * self._match_chances.take(
            (first + needed) * HIDDEN + ranks
        )
        binomials = groups.binomials.take(
            rank_counts[..., HIDDEN:] * len(groups.binomials) + needed
        )
        expected = groups.earned.take(at) + weighted_step * binomials
        return stack_last(expected, weighted_step * (needed == 1), weighted_step * (needed == 2))
