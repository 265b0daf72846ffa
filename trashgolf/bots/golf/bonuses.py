"""The engine's score in the form that odds need, so that no bot states a rule of scoring.

A score is its cards' points, plus a bonus for each of certain sets of slots that hold one rank.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add, sub

from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import scorer_for
from trashgolf.rules.options import GolfRules

Bonus = tuple[int, Sequence[int]]  # a number, and points for each rank


class Bonuses:
    def __init__(self, rules: GolfRules) -> None:
        self._scorer = scorer_for(rules)
        unions = {0}
        for shape in self._scorer.groups:
            unions |= {union | shape for union in unions}
        self._by_slots: list[Bonus] = []
        for slots in sorted(unions, key=int.bit_count):
            points = self.beyond_points(slots)
            for part, counted in self._by_slots:
                if part & slots == part:
                    points = list(map(sub, points, counted))
            if any(points):
                self._by_slots.append((slots, points))
        self.needing = lru_cache(maxsize=1 << 16)(self._needing)

    def beyond_points(self, slots: int) -> list[int]:
        """For each rank, what it scores in these slots less its cards' points."""
        worth, points = self._scorer.worth, self._scorer.rules.points
        return [worth[rank][slots] - slots.bit_count() * points[rank] for rank in RANKS]

    def _needing(self, known: int, hidden: int, laid: int) -> list[Bonus]:
        """The bonuses within reach that use `laid`, by how many hidden cards each still needs."""
        return _summed(
            ((slots & hidden).bit_count(), points)
            for slots, points in self._by_slots
            if slots & laid == laid and not slots & ~(known | hidden | laid)
        )


def _summed(bonuses: Iterable[Bonus]) -> list[Bonus]:
    sums: dict[int, Sequence[int]] = {}
    for number, points in bonuses:
        sums[number] = list(map(add, sums[number], points)) if number in sums else points
    return list(sums.items())


bonuses_for = lru_cache(maxsize=64)(Bonuses)
