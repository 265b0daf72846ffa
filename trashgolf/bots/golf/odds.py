"""Card counting: the expected score of a layout, and what placing a card would change.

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

    def match_chances(self, hidden_count: int, from_same_pool: bool = False) -> ByRank:
        """For each rank, the chance that this many face-down cards all have that rank.

        With `from_same_pool`, a card of that rank was just drawn from the counted cards.
        """
        if from_same_pool and hidden_count:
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
    """What the network divides points by: `card_spread`, with a floor for packs of like values."""
    return max(card_spread(rules), abs(pack_odds(rules).mean) / 3, 0.1)


class RankChances(NamedTuple):
    """The chance of each rank, as one seat sees it, for a face-down card and for a draw.

    Until a reshuffle both come from one pool, so that a draw changes the odds of the slots.
    """

    odds: Odds
    draw_chances: ByRank
    is_one_pool: bool


def count_cards(view: ViewData, rules: GolfRules) -> RankChances:
    if view.stock_ranks is None:
        odds = Odds(rules, list(view.unseen.values()))
        return RankChances(odds, odds.chances, True)
    face_down = [view.unseen[rank] - view.stock_ranks[rank] for rank in RANKS]
    return RankChances(Odds(rules, face_down), shares(list(view.stock_ranks.values())), False)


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
        self.score = odds.points_without_bonuses(self.cards) + sum(
            self._bonuses(placed_mask=0, from_same_pool=False)
        )

    def changes(self, slot_index: int, from_same_pool: bool = False) -> ByRank:
        """For each rank, the change in `score` if a card of it is placed at that index.

        `from_same_pool` says that it is drawn from the pool that the face-down cards come from.
        """
        old_rank = self.cards[slot_index]
        removed_points = (
            dot(self.odds.chances, self._added_points(slot_index, from_same_pool=True))
            if old_rank == HIDDEN
            else self._added_points(slot_index, from_same_pool=False)[old_rank]
        )
        return [
            added_points - removed_points
            for added_points in self._added_points(slot_index, from_same_pool)
        ]

    def best_changes(self, from_same_pool: bool = False) -> ByRank:
        """For each rank, the lowest change that placing it anywhere makes."""
        return list(map(min, *(self.changes(i, from_same_pool) for i in range(len(self.cards)))))

    def change_by_draw(self, rank_chances: RankChances) -> float:
        """The expected change from a card of the stock, which is placed only if that helps."""
        return dot(
            rank_chances.draw_chances,
            (min(c, 0) for c in self.best_changes(rank_chances.is_one_pool)),
        )

    def _added_points(self, slot_index: int, from_same_pool: bool) -> ByRank:
        """For each rank, what a card of it at that index adds to the other cards' score."""
        if (slot_index, from_same_pool) not in self._added_points_cache:
            bonuses = self._bonuses(1 << slot_index, from_same_pool)
            self._added_points_cache[slot_index, from_same_pool] = list(
                map(add, self.odds.points, bonuses)
            )
        return self._added_points_cache[slot_index, from_same_pool]

    def _bonuses(self, placed_mask: int, from_same_pool: bool) -> ByRank:
        """For each rank, the expected bonuses that use the slot in `placed_mask`; all for 0."""
        completable_bonuses, match_chances = (
            self.odds.bonuses.completable_bonuses,
            self.odds.match_chances,
        )
        hidden_slots, if_rank_not_showing = self._hidden_slots & ~placed_mask, _ZEROS
        for needed_count, bonus in completable_bonuses(0, hidden_slots, placed_mask):
            if_rank_not_showing = list(
                map(
                    add,
                    if_rank_not_showing,
                    map(mul, bonus, match_chances(needed_count, from_same_pool)),
                )
            )
        expected_bonuses = if_rank_not_showing[:]
        for rank, known_slots in self._slots_by_rank.items():
            expected_bonuses[rank] = 0.0
            for needed_count, bonus in completable_bonuses(
                known_slots & ~placed_mask, hidden_slots, placed_mask
            ):
                expected_bonuses[rank] += (
                    bonus[rank] * match_chances(needed_count, from_same_pool)[rank]
                )
        return expected_bonuses
