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

Bonus = tuple[int, Sequence[int]]  # a slot mask or a card count, and points for each rank


class Bonuses:
    """For each set of slots, the extra points that it scores when its cards have one rank."""

    def __init__(self, rules: GolfRules) -> None:
        self._full_scorer = self._shape_scorer = scorer_for(rules)
        self._pair_scorer = None
        if self._full_scorer.pairs_anywhere:  # too many sets to list, so pairs are counted apart
            self._shape_scorer = scorer_for(evolve(rules, matches=()))
            self._pair_scorer = scorer_for(evolve(rules, block=0))
        # A card that is in both a pair and a block then has its points subtracted twice.
        self.is_exact = not (self._pair_scorer and rules.block)
        unions = {0}
        for shape in self._shape_scorer.shapes:
            unions |= {union | shape for union in unions}
        self._slot_bonuses: list[Bonus] = []
        for slots in sorted(unions, key=int.bit_count):
            points = _bonus_points(self._shape_scorer, slots)
            for subset, subset_points in self._slot_bonuses:
                if subset & slots == subset:
                    points = list(map(sub, points, subset_points))
            if any(points):
                self._slot_bonuses.append((slots, points))
        self.completable_bonuses = lru_cache(maxsize=1 << 16)(self._completable_bonuses)

    def bonus_points(self, slots: int) -> list[int]:
        return _bonus_points(self._full_scorer, slots)

    def by_count(self) -> list[tuple[int, list[Sequence[int]]]]:
        """Each set of slots, with its bonus by how many of its cards are of one rank."""
        groups = [
            (slots, [*[[0] * len(RANKS)] * slots.bit_count(), points])
            for slots, points in self._slot_bonuses
        ]
        if self._pair_scorer:
            masks = [
                (1 << count) - 1 for count in range(traits(self._pair_scorer.rules).layout_size + 1)
            ]
            groups.append((masks[-1], [_bonus_points(self._pair_scorer, mask) for mask in masks]))
        return groups

    def _completable_bonuses(
        self, known_slots: int, hidden_slots: int, laid_mask: int
    ) -> list[Bonus]:
        """The possible bonuses that use `laid_mask`, by how many hidden cards each needs."""
        bonuses = [
            ((slots & hidden_slots).bit_count(), points)
            for slots, points in self._slot_bonuses
            if slots & laid_mask == laid_mask
            and not slots & ~(known_slots | hidden_slots | laid_mask)
        ]
        if self._pair_scorer:
            bonuses += _pair_bonuses(
                self._pair_scorer,
                known_slots.bit_count(),
                hidden_slots.bit_count(),
                bool(laid_mask),
            )
        return _sum_by_count(bonuses)


def _bonus_points(scorer: Scorer, slots: int) -> list[int]:
    """For each rank, what it scores in these slots less its cards' points."""
    points = scorer.rules.points
    return [scorer.worth[rank][slots] - slots.bit_count() * points[rank] for rank in RANKS]


def _pair_bonuses(
    scorer: Scorer, known_count: int, hidden_count: int, is_laid: bool
) -> Iterator[Bonus]:
    """Where only the number of cards counts, the bonuses are its finite differences."""
    differences = [
        _bonus_points(scorer, (1 << known_count + extra_count) - 1)
        for extra_count in range(hidden_count + 1 + is_laid)
    ]
    for extra_count in range(-is_laid, hidden_count + 1):
        if extra_count >= 0:
            yield (
                extra_count,
                [comb(hidden_count, extra_count) * points for points in differences[0]],
            )
        differences = [
            list(map(sub, next_points, previous_points))
            for previous_points, next_points in pairwise(differences)
        ]


def _sum_by_count(bonuses: Iterable[Bonus]) -> list[Bonus]:
    sums: dict[int, Sequence[int]] = {}
    for count, points in bonuses:
        sums[count] = list(map(add, sums[count], points)) if count in sums else points
    return list(sums.items())


bonuses_for = lru_cache(maxsize=64)(Bonuses)
