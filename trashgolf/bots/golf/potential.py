"""How much a column stands to gain from more draws, worked out once for a set of rules."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import cast

from attrs import evolve

from trashgolf.bots.golf.odds import HIDDEN, ByRank, Odds, dot
from trashgolf.cards import RANKS
from trashgolf.rules.options import GolfRules
from trashgolf.rules.resolve import make_rules

Column = tuple[int, ...]

POTENTIALS = 4
_LONG_RUN = 4  # draws


class Potential:
    """A column's potentials are its expected gain from one draw and from `_LONG_RUN` draws.

    They stand first in the four numbers if it is all face up and last if not, since covering a
    face-down card also brings the end nearer. `scale` is how far a card's points typically
    are from the mean, so that what is learned holds for any table of points.
    """

    def __init__(self, rules: GolfRules) -> None:
        odds = Odds(rules, [4 * rules.decks] * (len(RANKS) - 1) + [rules.jokers * rules.decks])
        self.scale = dot(odds.chances, (abs(points - odds.mean) for points in odds.points))
        columns = list(combinations_with_replacement(range(HIDDEN + 1), rules.rows))
        self._filled = {
            rest: [tuple(sorted((*rest, rank))) for rank in range(HIDDEN)]
            for rest in combinations_with_replacement(range(HIDDEN + 1), rules.rows - 1)
        }
        scores = [{c: odds.plain_sum(c) - dot(odds.matching(c), odds.saving) for c in columns}]
        for _ in range(_LONG_RUN):
            scores.append(self._with_one_more_draw(scores[-1], odds.chances))
        self._potentials: dict[Column, tuple[float, ...]] = {}
        for column in columns:
            now = scores[0][column]
            gains = (now - scores[1][column], now - scores[_LONG_RUN][column])
            self._potentials[column] = (0, 0, *gains) if HIDDEN in column else (*gains, 0, 0)
        self.weighed_by_rank = lru_cache(maxsize=8192)(self._weigh_by_rank)

    def of(self, column: Sequence[int]) -> tuple[float, ...]:
        return self._potentials[tuple(sorted(column))]

    def of_all(self, columns: Sequence[Sequence[int]]) -> list[float]:
        return [sum(parts) for parts in zip(*map(self.of, columns), strict=True)]

    def _weigh_by_rank(self, rest: Column, weights: tuple[float, ...]) -> ByRank:
        """For each rank, the weighed potentials of the column that it makes with `rest`."""
        return [dot(weights, self._potentials[c]) for c in self._filled[tuple(sorted(rest))]]

    def _with_one_more_draw(
        self, score: dict[Column, float], chances: ByRank
    ) -> dict[Column, float]:
        by_rest = {rest: [score[c] for c in filled] for rest, filled in self._filled.items()}
        better = {}
        for column, kept in score.items():
            laid = [by_rest[column[:row] + column[row + 1 :]] for row in range(len(column))]
            better[column] = dot(chances, map(min, [kept] * HIDDEN, *laid))
        return better


@lru_cache(maxsize=64)
def potential_for(rules: GolfRules) -> Potential:
    """Rules that differ only in what a column cannot tell share one table."""
    kept = {name: getattr(rules, name) for name in ("rows", "jokers", "points", "never_cancel")}
    return _shared_potential(evolve(_DEFAULT_RULES, decks=rules.decks, **kept))


_DEFAULT_RULES = cast("GolfRules", make_rules("golf"))
_shared_potential = lru_cache(maxsize=32)(Potential)
