"""Card counting: the expected score of a layout, and what laying a card would change.

The Golf bots and the `analysis` package use it.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add, mul
from typing import NamedTuple

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.core.cards import RANK_OF, RANKS, packs
from trashgolf.engine.view_data import ViewData
from trashgolf.rules.options import GolfRules

HIDDEN = len(RANKS)
INDEX_OF: dict[str | None, int] = {card: RANKS.index(rank) for card, rank in RANK_OF.items()}
INDEX_OF[None] = HIDDEN

ByRank = list[float]
_ZEROS: ByRank = [0.0] * len(RANKS)


def dot(first: Iterable[float], second: Iterable[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total


def shares(counts: Sequence[float]) -> ByRank:
    total = sum(counts) or 1
    return [count / total for count in counts]


class Odds:
    """A face-down card's rank chances and mean points, from counts of the cards it could be."""

    def __init__(self, rules: GolfRules, counts: Sequence[float]) -> None:
        self.rules = rules
        self.points = list(rules.points.values())
        self.chances = shares(counts)
        self.mean = dot(self.chances, self.points)
        self.bonuses = bonuses_for(rules)
        self._counts = counts
        self._match_chances = [[1.0] * len(RANKS), self.chances]

    def points_without_bonuses(self, cards: Sequence[int]) -> float:
        return sum([self.mean if card == HIDDEN else self.points[card] for card in cards])

    def match_chances(self, hidden_count: int, still_unseen: bool = False) -> ByRank:
        """For each rank, the chance that this many face-down cards all have that rank.

        With `still_unseen`, it is conditional on one more of the counted cards having that rank.
        """
        if still_unseen and hidden_count:
            pairs = zip(self.match_chances(hidden_count + 1), self.chances, strict=True)
            return [
                joint_chance / single_chance if single_chance else 0.0
                for joint_chance, single_chance in pairs
            ]
        while (drawn_count := len(self._match_chances) - 1) < hidden_count:
            cards_left = max(sum(self._counts) - drawn_count, 1)
            by_rank = zip(self._match_chances[-1], self._counts, strict=True)
            self._match_chances.append(
                [p * (n - drawn_count) / cards_left if n > drawn_count else 0.0 for p, n in by_rank]
            )
        return self._match_chances[hidden_count]


@lru_cache(maxsize=64)
def pack_odds(rules: GolfRules) -> Odds:
    """The odds before any card is seen."""
    ranks = [RANK_OF[card] for card in packs(rules.decks, rules.jokers)]
    return Odds(rules, [ranks.count(rank) for rank in RANKS])


@lru_cache(maxsize=64)
def card_spread(rules: GolfRules) -> float:
    """The mean absolute deviation of a card's points, over the whole pack."""
    odds = pack_odds(rules)
    return dot(odds.chances, (abs(points - odds.mean) for points in odds.points))


@lru_cache(maxsize=64)
def card_unit(rules: GolfRules) -> float:
    """The unit for points: a card's spread, with a floor for packs of similar values."""
    return max(card_spread(rules), abs(pack_odds(rules).mean) / 3, 0.1)


class CardCounts(NamedTuple):
    """The chance of each rank, as one seat sees it, for a face-down card and for a draw.

    Until a reshuffle both come from one pool, so that a draw changes the odds of the slots.
    """

    odds: Odds
    draw_chances: ByRank
    is_one_pool: bool


def count_cards(view: ViewData, rules: GolfRules) -> CardCounts:
    if view.stock_ranks is None:
        odds = Odds(rules, list(view.unseen.values()))
        return CardCounts(odds, odds.chances, True)
    face_down = [view.unseen[rank] - view.stock_ranks[rank] for rank in RANKS]
    return CardCounts(Odds(rules, face_down), shares(list(view.stock_ranks.values())), False)


class LayoutEstimate:
    """A layout's expected `score` if nothing more is played, and how a new card would change it."""

    def __init__(self, odds: Odds, layout: Sequence[str | None]) -> None:
        self.odds = odds
        self.cards = [INDEX_OF[card] for card in layout]
        self._slots_by_rank: dict[int, int] = {}  # for each rank, its slots as a mask
        for index, card in enumerate(self.cards):
            self._slots_by_rank[card] = self._slots_by_rank.get(card, 0) | 1 << index
        self._hidden_slots = self._slots_by_rank.pop(HIDDEN, 0)
        self._added_points_cache: dict[tuple[int, bool], ByRank] = {}
        self.score = odds.points_without_bonuses(self.cards) + sum(self._bonuses(0, False))

    def changes(self, slot: int, still_unseen: bool) -> ByRank:
        """For each rank, the change in `score` if a card of it is laid at this slot's index."""
        old_rank = self.cards[slot]
        removed_points = (
            dot(self.odds.chances, self._added_points(slot, True))
            if old_rank == HIDDEN
            else self._added_points(slot, False)[old_rank]
        )
        return [
            added_points - removed_points for added_points in self._added_points(slot, still_unseen)
        ]

    def best_changes(self, still_unseen: bool) -> ByRank:
        """For each rank, the lowest change that laying it anywhere makes."""
        return list(map(min, *(self.changes(i, still_unseen) for i in range(len(self.cards)))))

    def change_by_draw(self, count: CardCounts) -> float:
        """The expected change from a card of the stock, which is laid only if that helps."""
        return dot(count.draw_chances, (min(c, 0) for c in self.best_changes(count.is_one_pool)))

    def _added_points(self, slot: int, still_unseen: bool) -> ByRank:
        """For each rank, what a card of it at this slot's index adds to the other cards' score."""
        if (slot, still_unseen) not in self._added_points_cache:
            bonuses = self._bonuses(1 << slot, still_unseen)
            self._added_points_cache[slot, still_unseen] = list(map(add, self.odds.points, bonuses))
        return self._added_points_cache[slot, still_unseen]

    def _bonuses(self, laid_mask: int, still_unseen: bool) -> ByRank:
        """For each rank, the expected bonuses that use the slot in `laid_mask`; all if it is 0."""
        reachable, match_chances = self.odds.bonuses.reachable, self.odds.match_chances
        hidden_slots, for_absent_ranks = self._hidden_slots & ~laid_mask, _ZEROS
        for needed_count, bonus in reachable(0, hidden_slots, laid_mask):
            for_absent_ranks = list(
                map(
                    add,
                    for_absent_ranks,
                    map(mul, bonus, match_chances(needed_count, still_unseen)),
                )
            )
        expected_bonuses = for_absent_ranks[:]
        for rank, known_slots in self._slots_by_rank.items():
            expected_bonuses[rank] = 0.0
            for needed_count, bonus in reachable(known_slots & ~laid_mask, hidden_slots, laid_mask):
                expected_bonuses[rank] += (
                    bonus[rank] * match_chances(needed_count, still_unseen)[rank]
                )
        return expected_bonuses
