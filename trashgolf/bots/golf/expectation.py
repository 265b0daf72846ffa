"""Expected scores of layouts, for many positions at once: the array form of `LayoutEstimate`.

`features` uses them for the inputs of the expert's network. A position is the state of one game in
a batch, and a rank is its index in `RANKS`. A bonus is what matched cards add to a score, and a
group is a set of slots that can earn one. A comment such as "(position, rank)" names axes.
"""

from functools import lru_cache
from math import comb

import numpy as np

from trashgolf.bots.arrays import Array, counts_to_chances, stack_on_last_axis
from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.odds import HIDDEN, RANK_COUNT
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

# The last axis of `score_features`. Index 0 is the expected score. Indexes 1 and 2 are the bonuses
# that need one more card and two more cards, each times the chance of drawing those cards.
SCORE, UNFINISHED_BONUSES = 0, slice(1, None)
_FEATURE_COUNT = 3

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
        # A member is one slot of one group.
        self.group_of_member, self.slot_of_member = self.has_slot.nonzero()
        # (slot, member): 1 if the member is in that slot. A product with it sums members by slot.
        self.slot_has_member = (self.slot_of_member == np.arange(slot_count)[:, None]).astype(float)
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
    """Every layout's expected score, and the points and chances of the cards that it rests on.

    Attributes:
        scores: (position, seat).
        score_features: (position, seat, SCORE or UNFINISHED_BONUSES).
        hidden_rank_chances: (position, rank): the chance that a hidden card has that rank.
        points_by_rank: (position, rank).
        mean_hidden_points: (position, 1): the expected points of a hidden card.
        points_by_rank_or_hidden: those two side by side, so that HIDDEN is an index too.
    """

    def __init__(self, rules: GolfRules, layouts: Array, unseen_counts: Array) -> None:
        self._groups = groups = _groups_for(rules)
        self._layouts = layouts
        self.hidden_rank_chances = counts_to_chances(unseen_counts)
        self.points_by_rank_or_hidden = points = np.empty((len(layouts), RANK_COUNT + 1))
        points[:, :RANK_COUNT] = [*rules.points.values()]
        points[:, HIDDEN] = self.hidden_rank_chances @ points[0, :RANK_COUNT]
        self.points_by_rank, self.mean_hidden_points = points[:, :RANK_COUNT], points[:, HIDDEN:]
        drawn_counts = np.arange(groups.cards_needed.max(initial=1))[:, None]
        cards_left = np.maximum(unseen_counts.sum(-1)[:, None, None] - drawn_counts, 1)
        next_card_chances = np.maximum(unseen_counts[:, None] - drawn_counts, 0) / cards_left
        # (position, n, rank): the chance that the next n + 1 cards all have that rank.
        self._same_rank_chances = next_card_chances.cumprod(1)
        self._slot_points = points[np.arange(len(layouts))[:, None, None], layouts]
        # (position, seat, group, rank)
        self._group_rank_counts = groups.has_slot @ _ONE_HOT[layouts]
        self._group_features = self._bonus_features(
            np.arange(len(groups.has_slot)), self._group_rank_counts, added_count=0
        ).sum(-2)
        self.score_features = self._group_features.sum(-2)
        self.score_features[..., SCORE] += self._slot_points.sum(-1)
        self.scores = self.score_features[..., SCORE]

    def changes_by_placing(self, seats: slice) -> Array:
        """(position, seat, slot, rank, feature): what placing a card adds to `score_features`."""
        groups, layouts = self._groups, self._layouts[:, seats]
        rank_counts_without_slot = (
            self._group_rank_counts[:, seats, groups.group_of_member]
            - _ONE_HOT[layouts[..., groups.slot_of_member]]
        )
        without_card, with_card = (
            self._bonus_features(groups.group_of_member, rank_counts_without_slot, added_count)
            for added_count in (0, 1)
        )
        current_features = self._group_features[:, seats, groups.group_of_member]
        removal_change = without_card.sum(-2) - current_features
        change_by_member = (with_card - without_card + removal_change[..., None, :]).reshape(
            *rank_counts_without_slot.shape[:-1], RANK_COUNT * _FEATURE_COUNT
        )
        changes: Array = (groups.slot_has_member @ change_by_member).reshape(
            *layouts.shape, RANK_COUNT, _FEATURE_COUNT
        )
        replaced_points = self._slot_points[:, seats, :, None]
        changes[..., SCORE] += self.points_by_rank[0] - replaced_points
        return changes

    def _bonus_features(self, group_indexes: Array, rank_counts: Array, added_count: int) -> Array:
        """The `score_features` of each group and rank, after adding that many cards of the rank."""
        groups, ranks = self._groups, np.arange(RANK_COUNT)
        flat_indexes = (
            group_indexes[:, None] * groups.earned_bonus.shape[1]
            + rank_counts[..., :RANK_COUNT]
            + added_count
        ) * RANK_COUNT + ranks
        cards_needed = groups.cards_needed.take(flat_indexes)
        position_indexes = np.arange(len(rank_counts))[:, None, None, None]
        # The - 1 is because row n - 1 of a position has the chance for n cards.
        row_offsets = position_indexes * self._same_rank_chances.shape[1] - 1
        weighted_bonus = groups.next_bonus.take(flat_indexes) * self._same_rank_chances.take(
            (row_offsets + cards_needed) * RANK_COUNT + ranks
        )
        ways_to_choose_hidden_slots = groups.binomials.take(
            rank_counts[..., HIDDEN:] * len(groups.binomials) + cards_needed
        )
        expected_bonus = (
            groups.earned_bonus.take(flat_indexes) + weighted_bonus * ways_to_choose_hidden_slots
        )
        unfinished_bonuses = (weighted_bonus * (cards_needed == count) for count in (1, 2))
        return stack_on_last_axis(expected_bonus, *unfinished_bonuses)
