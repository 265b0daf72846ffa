"""Card counting: the expected score of a layout, and what laying a card would change."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

from trashgolf.cards import RANK_OF, RANKS
from trashgolf.game.view import View
from trashgolf.rules.options import GolfRules

HIDDEN = len(RANKS)
INDEX_OF: dict[str | None, int] = {card: RANKS.index(rank) for card, rank in RANK_OF.items()}
INDEX_OF[None] = HIDDEN

ByRank = list[float]
_NEVER: ByRank = [0.0] * len(RANKS)


def dot(first: Iterable[float], second: Iterable[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total


def shares(counts: Sequence[int]) -> ByRank:
    total = sum(counts) or 1
    return [count / total for count in counts]


class Odds:
    """What follows from a count of the cards that the face-down slots are drawn from."""

    def __init__(self, rules: GolfRules, counts: Sequence[int]) -> None:
        self.rules = rules
        self.points = list(rules.points.values())
        self.chances = shares(counts)
        self.mean = dot(self.chances, self.points)
        self.saving: ByRank = [rules.rows * points for points in self.points]
        # _all_of[n][rank]: the chance that n face-down cards are all of a rank that can cancel.
        self._all_of = [[float(rank not in rules.never_cancel) for rank in RANKS]]
        total = sum(counts)
        for gone in range(rules.rows):
            left = max(total - gone, 1)
            pairs = zip(self._all_of[-1], counts, strict=True)
            self._all_of.append([p * (n - gone) / left if n > gone else 0.0 for p, n in pairs])

    def plain_sum(self, cards: Sequence[int]) -> float:
        return sum([self.mean if card == HIDDEN else self.points[card] for card in cards])

    def matching(self, cards: Sequence[int], still_unseen: bool = False) -> ByRank:
        """For each rank, the chance that all these cards are of it.

        With `still_unseen`, that is given that one more of the counted cards is of it too.
        """
        hidden = cards.count(HIDDEN)
        rank = min(cards)
        if rank != HIDDEN and cards.count(rank) + hidden < len(cards):
            return _NEVER
        chances = self._all_of[hidden]
        if still_unseen and hidden:
            pairs = zip(self._all_of[hidden + 1], self.chances, strict=True)
            chances = [joint / alone if alone else 0.0 for joint, alone in pairs]
        if rank == HIDDEN:
            return chances
        only = _NEVER[:]
        only[rank] = chances[rank]
        return only


class Count(NamedTuple):
    """What a seat can count: the odds of a face-down card, and the chances of a draw.

    Until a reshuffle both come from one pool, so that a draw changes the odds of the slots.
    """

    odds: Odds
    draw_chances: ByRank
    is_one_pool: bool


def count_cards(view: View, rules: GolfRules) -> Count:
    if view.stock_ranks is None:
        odds = Odds(rules, list(view.unseen.values()))
        return Count(odds, odds.chances, True)
    face_down = [view.unseen[rank] - view.stock_ranks[rank] for rank in RANKS]
    return Count(Odds(rules, face_down), shares(list(view.stock_ranks.values())), False)


class Outlook:
    """One layout under some odds. `score` is its expected score if nothing more is played."""

    def __init__(self, odds: Odds, layout: Sequence[str | None]) -> None:
        self.odds = odds
        self.cards = [INDEX_OF[card] for card in layout]
        width = odds.rules.columns
        self.columns = [self.cards[column::width] for column in range(width)]
        self._matches = [odds.matching(column) for column in self.columns]
        self.score = odds.plain_sum(self.cards) - sum(
            dot(match, self._saving(range(index))) for index, match in enumerate(self._matches)
        )

    def rest_of_column(self, slot: int) -> list[int]:
        row, column = divmod(slot, len(self.columns))
        cards = self.columns[column]
        return cards[:row] + cards[row + 1 :]

    def changes(self, slot: int, still_unseen: bool) -> ByRank:
        """For each rank, the change in `score` if a card of it is laid at this slot's index."""
        odds, column = self.odds, slot % len(self.columns)
        saving = self._saving(other for other in range(len(self.columns)) if other != column)
        old = self.cards[slot]
        base = dot(self._matches[column], saving) - odds.plain_sum((old,))
        matches = odds.matching(self.rest_of_column(slot), still_unseen)
        by_rank = zip(odds.points, matches, saving, strict=True)
        return [base + points - match * saved for points, match, saved in by_rank]

    def best_changes(self, still_unseen: bool) -> ByRank:
        """For each rank, the lowest change that laying it anywhere makes."""
        return list(map(min, *(self.changes(i, still_unseen) for i in range(len(self.cards)))))

    def change_by_draw(self, count: Count) -> float:
        """The expected change from a card of the stock, which is laid only if that helps."""
        return dot(count.draw_chances, (min(c, 0) for c in self.best_changes(count.is_one_pool)))

    def _saving(self, beside: Iterable[int]) -> ByRank:
        """For each rank, what cancelling a column saves, with any twin among these columns."""
        bonus = self.odds.rules.twin_columns
        if not bonus:
            return self.odds.saving
        odd = _NEVER
        for column in beside:
            odd = [p + q - 2 * p * q for p, q in zip(odd, self._matches[column], strict=True)]
        return [saved - bonus * p for saved, p in zip(self.odds.saving, odd, strict=True)]
