"""Card counting: the expected score of a layout, and what placing a card would change.

The Golf bots and the `analysis` package use it. A rank here is its index in `RANKS`. A bonus is
what matched cards add to a score beyond their own points, and is usually negative.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add, mul
from typing import NamedTuple

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.core.cards import RANK_OF, RANKS, packs
from trashgolf.engine.view_data import ViewData
from trashgolf.rules.options import GolfRules

RANK_COUNT = len(RANKS)
HIDDEN = NO_CARD = RANK_COUNT  # stand-ins for a rank, one past the real ones
# Each card's rank, and HIDDEN or NO_CARD for None.
INDEX_OF: dict[str | None, int] = {card: RANKS.index(rank) for card, rank in RANK_OF.items()}
INDEX_OF[None] = HIDDEN

ByRank = list[float]  # a number for each rank
_ZEROS: ByRank = [0.0] * len(RANKS)


def dot(first: Iterable[float], second: Iterable[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total


def fractions_of_total(rank_counts: Sequence[float]) -> ByRank:
    total = sum(rank_counts) or 1
    return [count / total for count in rank_counts]


class Odds:
    """A face-down card's rank chances and mean points, from counts of the cards it could be."""

    def __init__(self, rules: GolfRules, rank_counts: Sequence[float]) -> None:
        self.rules = rules
        self.points = list(rules.points.values())
        self.chances = fractions_of_total(rank_counts)
        self.mean = dot(self.chances, self.points)
        self.bonuses = bonuses_for(rules)
        self._rank_counts = rank_counts
        self._match_chances = [[1.0] * len(RANKS), self.chances]

    def points_without_bonuses(self, ranks: Sequence[int]) -> float:
        return sum([self.mean if rank == HIDDEN else self.points[rank] for rank in ranks])

    def match_chances(self, hidden_count: int, is_drawn: bool = False) -> ByRank:
        """For each rank, the chance that this many face-down cards all have that rank.

        With `is_drawn`, one of the counted cards of that rank has just been drawn.
        """
        if is_drawn and hidden_count:
            pairs = zip(self.match_chances(hidden_count + 1), self.chances, strict=True)
            return [joint / single if single else 0.0 for joint, single in pairs]
        while (drawn_count := len(self._match_chances) - 1) < hidden_count:
            cards_left = max(sum(self._rank_counts) - drawn_count, 1)
            copy_counts = (max(count - drawn_count, 0) for count in self._rank_counts)
            by_rank = zip(self._match_chances[-1], copy_counts, strict=True)
            self._match_chances.append([chance * copies / cards_left for chance, copies in by_rank])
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
def point_scale(rules: GolfRules) -> float:
    """What the network divides points by: `card_spread`, with a floor for packs of like values."""
    return max(card_spread(rules), abs(pack_odds(rules).mean) / 3, 0.1)


class RankChances(NamedTuple):
    """The chance of each rank, as one seat sees it, for a face-down card and for a draw.

    `odds` are a face-down card's. Until a reshuffle, both are among the same unseen cards, so a
    draw changes the odds of the slots.
    """

    odds: Odds
    draw_chances: ByRank
    draw_affects_slots: bool


def count_cards(view: ViewData, rules: GolfRules) -> RankChances:
    if view.stock_ranks is None:
        odds = Odds(rules, list(view.unseen.values()))
        return RankChances(odds, odds.chances, draw_affects_slots=True)
    face_down_counts = [view.unseen[rank] - view.stock_ranks[rank] for rank in RANKS]
    draw_chances = fractions_of_total(list(view.stock_ranks.values()))
    return RankChances(Odds(rules, face_down_counts), draw_chances, draw_affects_slots=False)


class LayoutEstimate:
    """A layout's expected `score` if nothing more is played, and how a new card would change it."""

    def __init__(self, odds: Odds, layout: Sequence[str | None]) -> None:
        self.odds = odds
        self.ranks = [INDEX_OF[card] for card in layout]
        self._slot_mask_by_rank: dict[int, int] = {}
        for index, rank in enumerate(self.ranks):
            self._slot_mask_by_rank[rank] = self._slot_mask_by_rank.get(rank, 0) | 1 << index
        self._hidden_mask = self._slot_mask_by_rank.pop(HIDDEN, 0)
        self._added_points_cache: dict[tuple[int, bool], ByRank] = {}
        self.score = odds.points_without_bonuses(self.ranks) + sum(
            self._expected_bonuses(placed_mask=0, is_drawn=False)
        )

    def changes(self, slot_index: int, is_drawn: bool = False) -> ByRank:
        """For each rank, the change in `score` if a card of it is placed at that index.

        With `is_drawn`, it is drawn from the unseen cards that the face-down ones are among.
        """
        old_rank = self.ranks[slot_index]
        removed_points = (
            dot(self.odds.chances, self._added_points(slot_index, is_drawn=True))
            if old_rank == HIDDEN
            else self._added_points(slot_index, is_drawn=False)[old_rank]
        )
        return [added - removed_points for added in self._added_points(slot_index, is_drawn)]

    def best_changes(self, is_drawn: bool = False) -> ByRank:
        """For each rank, the lowest change that placing it anywhere makes."""
        return list(map(min, *(self.changes(i, is_drawn) for i in range(len(self.ranks)))))

    def change_by_draw(self, rank_chances: RankChances) -> float:
        """The expected change from a card of the stock, which is placed only if that helps."""
        best_changes = self.best_changes(rank_chances.draw_affects_slots)
        return dot(rank_chances.draw_chances, (min(change, 0) for change in best_changes))

    def _added_points(self, slot_index: int, is_drawn: bool) -> ByRank:
        """For each rank, what a card of it at that index adds to the other cards' score."""
        if (slot_index, is_drawn) not in self._added_points_cache:
            bonuses = self._expected_bonuses(1 << slot_index, is_drawn)
            self._added_points_cache[slot_index, is_drawn] = list(
                map(add, self.odds.points, bonuses)
            )
        return self._added_points_cache[slot_index, is_drawn]

    def _expected_bonuses(self, placed_mask: int, is_drawn: bool) -> ByRank:
        """Each rank's expected bonuses that use the slot in `placed_mask`, or all if that is 0."""
        completable_bonuses = self.odds.bonuses.completable_bonuses
        match_chances = self.odds.match_chances
        hidden_mask, hidden_only_bonuses = self._hidden_mask & ~placed_mask, _ZEROS
        for needed_count, bonus in completable_bonuses(0, hidden_mask, placed_mask):
            weighted_bonus = map(mul, bonus, match_chances(needed_count, is_drawn))
            hidden_only_bonuses = list(map(add, hidden_only_bonuses, weighted_bonus))
        expected_bonuses = hidden_only_bonuses[:]
        for rank, known_mask in self._slot_mask_by_rank.items():
            expected_bonuses[rank] = 0.0
            for needed_count, bonus in completable_bonuses(
                known_mask & ~placed_mask, hidden_mask, placed_mask
            ):
                expected_bonuses[rank] += bonus[rank] * match_chances(needed_count, is_drawn)[rank]
        return expected_bonuses
