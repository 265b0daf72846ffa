"""The bonuses for matched cards, derived from the engine's scorer so that no bot restates it.

A score is its cards' points, plus a bonus for each of certain sets of slots that hold one rank.
`odds` and `expectation` work out expected scores from these bonuses.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import comb
from operator import add, sub

from attrs import evolve

from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import Scorer, scorer_for
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

SlotBonus = tuple[int, Sequence[int]]  # a mask of slots, and their bonus for each rank
PossibleBonus = tuple[int, Sequence[int]]  # how many hidden cards must match, and each rank's bonus


class Bonuses:
    """For each set of slots, the extra points that it scores when its cards have one rank."""

    def __init__(self, rules: GolfRules) -> None:
        # A group is a row, a column, a diagonal or a 2x2 block.
        self._full_scorer = self._group_scorer = scorer_for(rules)
        self._pair_scorer = None
        if self._full_scorer.pairs_anywhere:  # too many sets to list, so score pairs separately
            self._group_scorer = scorer_for(evolve(rules, matches=()))
            self._pair_scorer = scorer_for(evolve(rules, block=0))
        # Scoring pairs separately is inexact if blocks score too: a card in both cancels twice.
        self.are_exact = not (self._pair_scorer and rules.block)
        union_masks = {0}  # every combination of groups
        for group_mask in self._group_scorer.matchable_masks:
            union_masks |= {union_mask | group_mask for union_mask in union_masks}
        self._slot_bonuses: list[SlotBonus] = []
        for slot_mask in sorted(union_masks, key=int.bit_count):
            bonus_by_rank = _bonus_points(self._group_scorer, slot_mask)
            for subset_mask, subset_bonus_by_rank in self._slot_bonuses:
                if subset_mask & slot_mask == subset_mask:
                    # Keep only what its subsets do not already score.
                    bonus_by_rank = list(map(sub, bonus_by_rank, subset_bonus_by_rank))
            if any(bonus_by_rank):
                self._slot_bonuses.append((slot_mask, bonus_by_rank))
        self.completable_bonuses = lru_cache(maxsize=1 << 16)(self._completable_bonuses)

    def bonus_points(self, slot_mask: int) -> list[int]:
        return _bonus_points(self._full_scorer, slot_mask)

    def bonus_tables(self) -> list[tuple[int, list[Sequence[int]]]]:
        """Each set's mask, and a table of its bonus: `table[count of matching cards][rank]`."""
        no_bonus = [0] * len(RANKS)
        tables = [
            (slot_mask, [*[no_bonus] * slot_mask.bit_count(), points])
            for slot_mask, points in self._slot_bonuses
        ]
        if self._pair_scorer:
            slot_count = traits(self._pair_scorer.rules).layout_size
            mask_by_count = [(1 << count) - 1 for count in range(slot_count + 1)]
            pair_table: list[Sequence[int]] = [
                _bonus_points(self._pair_scorer, mask) for mask in mask_by_count
            ]
            tables.append((mask_by_count[slot_count], pair_table))
        return tables

    def _completable_bonuses(
        self, same_rank_mask: int, hidden_mask: int, placed_mask: int
    ) -> list[PossibleBonus]:
        """The bonuses that a card placed in `placed_mask` could still complete, or all if it is 0.

        The slots in `same_rank_mask` hold the card's rank, and those in `hidden_mask` might.
        """
        bonuses = [
            ((slot_mask & hidden_mask).bit_count(), points)
            for slot_mask, points in self._slot_bonuses
            if slot_mask & placed_mask == placed_mask
            and not slot_mask & ~(same_rank_mask | hidden_mask | placed_mask)
        ]
        if self._pair_scorer:
            same_rank_count, hidden_count = same_rank_mask.bit_count(), hidden_mask.bit_count()
            bonuses += _pair_bonuses(
                self._pair_scorer, same_rank_count, hidden_count, is_placed=bool(placed_mask)
            )
        return _sum_by_cards_needed(bonuses)


def _bonus_points(scorer: Scorer, slot_mask: int) -> list[int]:
    """For each rank, what it scores in these slots less its cards' points."""
    card_points = scorer.rules.points
    return [
        scorer.points_by_rank_and_mask[rank][slot_mask] - slot_mask.bit_count() * card_points[rank]
        for rank in RANKS
    ]


def _pair_bonuses(
    scorer: Scorer, same_rank_count: int, hidden_count: int, is_placed: bool
) -> Iterator[PossibleBonus]:
    """The bonuses for pairs anywhere, which depend only on how many cards have the rank.

    The extra bonus that needs n hidden cards all to match, beyond what fewer would give, is the
    nth finite difference of the bonus as a function of the number of matching cards.
    """
    placed_count = 1 if is_placed else 0
    differences = [
        _bonus_points(scorer, (1 << (same_rank_count + extra_count)) - 1)
        for extra_count in range(hidden_count + 1 + placed_count)
    ]
    for needed_count in range(-placed_count, hidden_count + 1):
        if needed_count >= 0:  # the pass at -1 only takes the difference for the placed card
            combination_count = comb(hidden_count, needed_count)
            yield needed_count, [combination_count * points for points in differences[0]]
        differences = [list(map(sub, after, before)) for before, after in pairwise(differences)]


def _sum_by_cards_needed(bonuses: Iterable[PossibleBonus]) -> list[PossibleBonus]:
    sums: dict[int, Sequence[int]] = {}
    for count, points in bonuses:
        sums[count] = list(map(add, sums[count], points)) if count in sums else points
    return list(sums.items())


bonuses_for = lru_cache(maxsize=64)(Bonuses)
