"""How much a column stands to gain from more draws, worked out once for a set of rules."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import sub
from typing import NamedTuple, cast

from attrs import evolve

from trashgolf.bots.golf.odds import HIDDEN, ByRank, Odds, dot
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.slots import slots_in
from trashgolf.rules.options import GolfRules
from trashgolf.rules.resolve import make_rules

Column = tuple[int, ...]

POTENTIALS = 4
_LONG_RUN = 4  # draws


class Potential:
    """A column's potentials are its expected gain from one draw and from `_LONG_RUN` draws.

    Covering a face-down card also brings the end nearer, so columns with one are weighed apart:
    the four numbers are (short, long, 0, 0) without and (0, 0, short, long) with. `scale` is a
    card's usual distance from the mean, so that what is learned holds for any table of points.
    """

    def __init__(self, rules: GolfRules) -> None:
        odds = Odds(rules, [4 * rules.decks] * (len(RANKS) - 1) + [rules.jokers * rules.decks])
        self.scale = dot(odds.chances, (abs(points - odds.mean) for points in odds.points))
        columns = list(combinations_with_replacement(range(HIDDEN + 1), rules.rows))
        self._filled = {
            rest: [tuple(sorted((*rest, rank))) for rank in range(HIDDEN)]
            for rest in combinations_with_replacement(range(HIDDEN + 1), rules.rows - 1)
        }
        scores = [{column: _expected_score(odds, column) for column in columns}]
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

    def beyond(self, plain: "Potential") -> "Potential":
        """What matching adds to the potentials that the same cards have without it."""
        added = copy(self)
        added._potentials = {
            c: tuple(map(sub, own, plain._potentials[c])) for c, own in self._potentials.items()
        }
        added.weighed_by_rank = lru_cache(maxsize=8192)(added._weigh_by_rank)
        return added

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


def _expected_score(odds: Odds, column: Column) -> float:
    """Of a column on its own, whose face-down cards come last."""
    bonus = odds.bonuses.beyond_points(scorer_for(odds.rules).columns[0])
    ranks = range(HIDDEN) if column[0] == HIDDEN else {*column} - {HIDDEN}
    chances = odds.all_of(column.count(HIDDEN))
    can_match = len({*column} - {HIDDEN}) < 2
    return odds.plain_sum(column) + can_match * sum(bonus[rank] * chances[rank] for rank in ranks)


class Line(NamedTuple):
    """Slots that are weighed together, by their indexes."""

    slots: tuple[int, ...]
    potential: Potential


@lru_cache(maxsize=64)
def potential_for(rules: GolfRules) -> Potential:
    return _potential(rules, matches=bool({"columns", "anywhere"} & set(rules.matches)))


@lru_cache(maxsize=64)
def lines_for(rules: GolfRules) -> list[Line]:
    """The columns, and then any other line as long as one, which adds only its chance to match."""
    scorer = scorer_for(rules)
    lines = [(column, potential_for(rules)) for column in scorer.columns]
    if others := [
        s for s in scorer.shapes if s.bit_count() == rules.rows and s not in scorer.columns
    ]:
        matching = _potential(rules, matches=True).beyond(_potential(rules, matches=False))
        lines += [(slots, matching) for slots in others]
    return [Line(tuple(slot - 1 for slot in slots_in(slots)), table) for slots, table in lines]


def potentials_of(lines: Sequence[Line], *layouts: Sequence[int]) -> list[float]:
    each = [table.of([cards[i] for i in slots]) for cards in layouts for slots, table in lines]
    return [sum(parts) for parts in zip(*each, strict=True)] or [0.0] * POTENTIALS


def _potential(rules: GolfRules, matches: bool) -> Potential:
    """Rules that differ only in what a column cannot tell share one table."""
    names = ("rows", "decks", "jokers", "points", "never_cancel", "match_points")
    kept = {name: getattr(rules, name) for name in names}
    return _shared_potential(evolve(_DEFAULT_RULES, matches=("columns",) * matches, **kept))


_DEFAULT_RULES = cast("GolfRules", make_rules("golf"))
_shared_potential = lru_cache(maxsize=32)(Potential)
