"""Expected scores of layouts, for many positions at once: the array form of `LayoutEstimate`.

`features` uses them for the inputs of the expert's network. A position is one game, a rank is its
index in `RANKS`, and a bonus is what matched cards add to a score. A group is a set of slots that
can earn one. A comment such as "(position, rank)" names an array's axes.
"""

from functools import lru_cache
from math import comb

import numpy as np

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.odds import HIDDEN, RANK_COUNT
from trashgolf.bots.golf.position import Array, as_fractions, stack_last
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_ONE_HOT = np.eye(RANK_COUNT + 1, dtype=np.intp)


class _BonusGroups:
    """Tables of the groups' bonuses, with the axes (group, count of matching cards, rank).

    `earned_bonus` is the bonus so far. `cards_needed` more cards of the rank add `next_bonus`.
    """

    def __init__(self, rules: GolfRules) -> None:
        slot_count, bonus_tables = traits(rules).layout_size, bonuses_for(rules).bonus_tables()
        self.has_slot = np.array(
            [[mask >> slot & 1 for slot in range(slot_count)] for mask, _ in bonus_tables], np.intp
        )
        self.has_slot = self.has_slot.reshape(-1, slot_count)  # (group, slot)
        # A membership is one slot in one group. These have the group and the slot of each.
        self.member_groups, self.member_slots = self.has_slot.nonzero()
        self.slot_members = (self.member_slots == np.arange(slot_count)[:, None]).astype(float)
        self.earned_bonus = np.zeros((len(bonus_tables), slot_count + 1, RANK_COUNT))
        self.next_bonus = np.zeros_like(self.earned_bonus)
        self.cards_needed = np.ones(self.earned_bonus.shape, np.intp)
        for index, (_, table) in enumerate(bonus_tables):
            self.earned_bonus[index, : len(table)] = table
            for count, bonus in enumerate(table):
                higher_counts = (n for n in range(count, len(table)) if table[n] != bonus)
                if next_count := next(higher_counts, None):
                    self.cards_needed[index, count] = next_count - count
                    self.next_bonus[index, count] = np.subtract(table[next_count], bonus)
        self.binomials = np.array(
            [[comb(n, k) for k in range(slot_count + 1)] for n in range(slot_count + 1)]
        )


_groups_for = lru_cache(maxsize=32)(_BonusGroups)


class ExpectedScores:
    """Every layout's expected score. `scores` has three values for each position and seat.

    They are the expected score, and the bonuses that are one card and two cards away, each times
    the chance of drawing those cards.
    """

    def __init__(self, rules: GolfRules, layouts: Array, unseen_counts: Array) -> None:
        self._groups = groups = _groups_for(rules)
        self._layouts = layouts
        self.hidden_chances = as_fractions(unseen_counts)
        # The last is a hidden card's mean.
        self.points = np.empty((len(layouts), RANK_COUNT + 1))
        self.points[:, :RANK_COUNT] = [*rules.points.values()]
        self.points[:, HIDDEN] = self.hidden_chances @ self.points[0, :RANK_COUNT]
        drawn_counts = np.arange(groups.cards_needed.max(initial=1))[:, None]
        cards_left = np.maximum(unseen_counts.sum(-1)[:, None, None] - drawn_counts, 1)
        next_card_chances = np.maximum(unseen_counts[:, None] - drawn_counts, 0) / cards_left
        self._match_chances = next_card_chances.cumprod(1)  # of 1, 2, ... cards all having a rank
        self._slot_points = self.points[np.arange(len(layouts))[:, None, None], layouts]
        # (position, seat, group, rank)
        self._group_rank_counts = groups.has_slot @ _ONE_HOT[layouts]
        self._group_bonuses = self._bonuses(
            np.arange(len(groups.has_slot)), self._group_rank_counts, extra_count=0
        ).sum(-2)
        self.scores = self._group_bonuses.sum(-2)
        self.scores[..., 0] += self._slot_points.sum(-1)

    def changes(self, seat_count: int) -> Array:
        """(position, seat, slot, rank): what placing a card adds to the first seats' `scores`."""
        groups, layouts = self._groups, self._layouts[:, :seat_count]
        other_counts = (
            self._group_rank_counts[:, :seat_count, groups.member_groups]
            - _ONE_HOT[layouts[..., groups.member_slots]]
        )
        without_card, with_card = (
            self._bonuses(groups.member_groups, other_counts, extra_count) for extra_count in (0, 1)
        )
        current_bonuses = self._group_bonuses[:, :seat_count, groups.member_groups]
        removal_change = without_card.sum(-2) - current_bonuses
        by_membership = (with_card - without_card + removal_change[..., None, :]).reshape(
            *other_counts.shape[:-1], RANK_COUNT * 3
        )
        changes: Array = (groups.slot_members @ by_membership).reshape(
            *layouts.shape, RANK_COUNT, 3
        )
        changes[..., 0] += self.points[0, :RANK_COUNT] - self._slot_points[:, :seat_count, :, None]
        return changes

    def _bonuses(self, group_indexes: Array, rank_counts: Array, extra_count: int) -> Array:
        """The three values of `scores` for each group and rank, given `extra_count` more of it."""
        groups, ranks = self._groups, np.arange(RANK_COUNT)
        flat_indexes = (
            group_indexes[:, None] * groups.earned_bonus.shape[1]
            + rank_counts[..., :RANK_COUNT]
            + extra_count
        ) * RANK_COUNT + ranks
        cards_needed = groups.cards_needed.take(flat_indexes)
        positions = np.arange(len(rank_counts))[:, None, None, None]
        row_offsets = positions * self._match_chances.shape[1] - 1
        weighted_bonus = groups.next_bonus.take(flat_indexes) * self._match_chances.take(
            (row_offsets + cards_needed) * RANK_COUNT + ranks
        )
        binomials = groups.binomials.take(
            rank_counts[..., HIDDEN:] * len(groups.binomials) + cards_needed
        )
        expected_bonus = groups.earned_bonus.take(flat_indexes) + weighted_bonus * binomials
        near_bonuses = (weighted_bonus * (cards_needed == count) for count in (1, 2))
        return stack_last(expected_bonus, *near_bonuses)
