"""The bonuses for matched cards, derived from the engine's scorer so that no bot restates it.

A score is its cards' points, plus a bonus for each of certain sets of slots that hold one rank.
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
        self._whole = self._scorer = scorer_for(rules)
        self._pairs = None
        if self._whole.pairs_anywhere:  # too many sets to list, so pairs are counted apart
            self._scorer = scorer_for(evolve(rules, matches=()))
            self._pairs = scorer_for(evolve(rules, block=0))
        # A card that is in both a pair and a block then has its points subtracted twice.
        self.is_exact = not (self._pairs and rules.block)
        unions = {0}
        for shape in self._scorer.shapes:
            unions |= {union | shape for union in unions}
        self._by_slots: list[Bonus] = []
        for slots in sorted(unions, key=int.bit_count):
            points = _bonus_points(self._scorer, slots)
            for part, counted in self._by_slots:
                if part & slots == part:
                    points = list(map(sub, points, counted))
            if any(points):
                self._by_slots.append((slots, points))
        self.reachable = lru_cache(maxsize=1 << 16)(self._reachable)

    def bonus_points(self, slots: int) -> list[int]:
        return _bonus_points(self._whole, slots)

    def by_count(self) -> list[tuple[int, list[Sequence[int]]]]:
        """Each set of slots, with its bonus by how many of its cards are of one rank."""
        groups = [
            (slots, [*[[0] * len(RANKS)] * slots.bit_count(), points])
            for slots, points in self._by_slots
        ]
        if self._pairs:
            masks = [(1 << count) - 1 for count in range(traits(self._pairs.rules).layout_size + 1)]
            groups.append((masks[-1], [_bonus_points(self._pairs, mask) for mask in masks]))
        return groups

    def _reachable(self, known: int, hidden: int, laid: int) -> list[Bonus]:
        """The bonuses within reach that use `laid`, by how many hidden cards each still needs."""
        found = [
            ((slots & hidden).bit_count(), points)
            for slots, points in self._by_slots
            if slots & laid == laid and not slots & ~(known | hidden | laid)
        ]
        if self._pairs:
            found += _by_count(self._pairs, known.bit_count(), hidden.bit_count(), bool(laid))
        return _summed(found)


def _bonus_points(scorer: Scorer, slots: int) -> list[int]:
    """For each rank, what it scores in these slots less its cards' points."""
    points = scorer.rules.points
    return [scorer.worth[rank][slots] - slots.bit_count() * points[rank] for rank in RANKS]


def _by_count(scorer: Scorer, known: int, hidden: int, is_laid: bool) -> Iterator[Bonus]:
    """Where only the number of cards counts, the bonuses are its finite differences."""
    steps = [_bonus_points(scorer, (1 << known + more) - 1) for more in range(hidden + 1 + is_laid)]
    for more in range(-is_laid, hidden + 1):
        if more >= 0:
            yield more, [comb(hidden, more) * points for points in steps[0]]
        steps = [list(map(sub, later, earlier)) for earlier, later in pairwise(steps)]


def _summed(bonuses: Iterable[Bonus]) -> list[Bonus]:
    sums: dict[int, Sequence[int]] = {}
    for number, points in bonuses:
        sums[number] = list(map(add, sums[number], points)) if number in sums else points
    return list(sums.items())


bonuses_for = lru_cache(maxsize=64)(Bonuses)
