"""Expected scores of layouts, for many positions at once: the array form of `LayoutEstimate`.

`features` uses them for the inputs of the expert's network.
"""

from functools import lru_cache
from math import comb

import numpy as np

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.odds import HIDDEN
from trashgolf.bots.golf.position import Array, as_shares, stack_last
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_ONE_HOT = np.eye(HIDDEN + 1, dtype=np.intp)


class _BonusGroups:
    """The sets of slots that can earn a bonus, by how many cards of a rank they hold.

    `earned_bonus` is the bonus so far. `cards_needed` more cards of the rank add `next_bonus`.
    """

    def __init__(self, rules: GolfRules) -> None:
        slots, groups = traits(rules).layout_size, bonuses_for(rules).by_count()
        self.members = np.array(
            [[mask >> slot & 1 for slot in range(slots)] for mask, _ in groups], np.intp
        )
        self.members = self.members.reshape(-1, slots)
        self.group_of, self.slot_of = self.members.nonzero()
        self.by_slot = (self.slot_of == np.arange(slots)[:, None]) * 1.0
        self.earned_bonus = np.zeros((len(groups), slots + 1, HIDDEN))
        self.next_bonus, self.cards_needed = (
            np.zeros_like(self.earned_bonus),
            np.ones(self.earned_bonus.shape, np.intp),
        )
        for index, (_, by_count) in enumerate(groups):
            self.earned_bonus[index, : len(by_count)] = by_count
            for count, bonus in enumerate(by_count):
                higher_counts = (n for n in range(count, len(by_count)) if by_count[n] != bonus)
                if next_count := next(higher_counts, None):
                    self.cards_needed[index, count] = next_count - count
                    self.next_bonus[index, count] = np.subtract(by_count[next_count], bonus)
        self.binomials = np.array(
            [[comb(n, k) for k in range(slots + 1)] for n in range(slots + 1)]
        )


_groups_for = lru_cache(maxsize=32)(_BonusGroups)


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
        drawn_counts = np.arange(groups.cards_needed.max(initial=1))[:, None]
        cards_left = np.maximum(counts.sum(-1)[:, None, None] - drawn_counts, 1)
        self._match_chances = (np.maximum(counts[:, None] - drawn_counts, 0) / cards_left).cumprod(
            1
        )
        self._slot_points = self.points[np.arange(len(cards))[:, None, None], cards]
        self._rank_counts = groups.members @ _ONE_HOT[cards]  # by position, seat, group, rank
        self._group_bonuses = self._bonuses(
            np.arange(len(groups.members)), self._rank_counts, 0
        ).sum(-2)
        self.scores = self._group_bonuses.sum(-2)
        self.scores[..., 0] += self._slot_points.sum(-1)

    def changes(self, seats: int) -> Array:
        """What laying a card adds to `scores`, by position, seat (up to `seats`), slot, rank."""
        groups, cards = self._groups, self._cards[:, :seats]
        other_counts = (
            self._rank_counts[:, :seats, groups.group_of] - _ONE_HOT[cards[..., groups.slot_of]]
        )
        without_card, with_card = (
            self._bonuses(groups.group_of, other_counts, extra_count) for extra_count in (0, 1)
        )
        removal_change = without_card.sum(-2) - self._group_bonuses[:, :seats, groups.group_of]
        by_group = (with_card - without_card + removal_change[..., None, :]).reshape(
            *other_counts.shape[:-1], HIDDEN * 3
        )
        changes: Array = (groups.by_slot @ by_group).reshape(*cards.shape, HIDDEN, 3)
        changes[..., 0] += self.points[0, :HIDDEN] - self._slot_points[:, :seats, :, None]
        return changes

    def _bonuses(self, group_indexes: Array, rank_counts: Array, extra_count: int) -> Array:
        groups, ranks = self._groups, np.arange(HIDDEN)
        flat_indexes = (
            group_indexes[:, None] * groups.earned_bonus.shape[1]
            + rank_counts[..., :HIDDEN]
            + extra_count
        ) * HIDDEN + ranks
        cards_needed = groups.cards_needed.take(flat_indexes)
        row_offsets = (
            np.arange(len(rank_counts))[:, None, None, None] * self._match_chances.shape[1] - 1
        )
        weighted_bonus = groups.next_bonus.take(flat_indexes) * self._match_chances.take(
            (row_offsets + cards_needed) * HIDDEN + ranks
        )
        binomials = groups.binomials.take(
            rank_counts[..., HIDDEN:] * len(groups.binomials) + cards_needed
        )
        expected_bonus = groups.earned_bonus.take(flat_indexes) + weighted_bonus * binomials
        return stack_last(
            expected_bonus,
            weighted_bonus * (cards_needed == 1),
            weighted_bonus * (cards_needed == 2),
        )
