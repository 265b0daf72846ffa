"""Card counting: the expected score of a layout, and what placing a card would change.

The Golf bots and the `analysis` package use it. A rank here is its index in `RANKS`. A bonus is
what matched cards add to a score beyond their own points, and is usually negative.

A seat remembers the cards that it has seen, so only its unseen face-down cards are hidden here. The
hidden pool is all the cards that one of those could be. Until a reshuffle, a draw also comes from
that pool, leaving one fewer of its rank.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add, mul, sub
from typing import NamedTuple

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.core.cards import RANK_OF, RANKS, cards_in_packs
from trashgolf.engine.view_data import ViewData
from trashgolf.rules.options import GolfRules

RANK_COUNT = len(RANKS)
HIDDEN = RANK_COUNT  # the rank index of a hidden card
NO_CARD = RANK_COUNT  # the rank index of an empty hand or discard pile
RANK_INDEX_BY_CARD: dict[str | None, int] = {
    card: RANKS.index(rank) for card, rank in RANK_OF.items()
}
RANK_INDEX_BY_CARD[None] = HIDDEN  # which equals NO_CARD, so None can mean either

ByRank = list[float]  # a number for each rank
_ZEROS: ByRank = [0.0] * len(RANKS)


def dot(first: Iterable[float], second: Iterable[float]) -> float:
    total: float = sum(map(mul, first, second))
    return total


def fractions_of_total(rank_counts: Sequence[float]) -> ByRank:
    total = sum(rank_counts) or 1
    return [count / total for count in rank_counts]


class HiddenCardOdds:
    """A hidden card's rank chances and mean points, from counts of the cards it could be."""

    def __init__(self, rules: GolfRules, rank_counts: Sequence[float]) -> None:
        self.rules = rules
        self.points_by_rank = list(rules.points.values())
        self.rank_chances = fractions_of_total(rank_counts)
        self.mean_points = dot(self.rank_chances, self.points_by_rank)
        self.bonuses = bonuses_for(rules)
        self._rank_counts = rank_counts
        self._same_rank_chances = [[1.0] * len(RANKS), self.rank_chances]

    def points_without_bonuses(self, ranks: Sequence[int]) -> float:
        return sum(
            [self.mean_points if rank == HIDDEN else self.points_by_rank[rank] for rank in ranks]
        )

    def same_rank_chances(self, hidden_count: int, from_hidden_pool: bool = False) -> ByRank:
        """For each rank, the chance that this many hidden cards all have that rank.

        With `from_hidden_pool`, one card of the rank has already been taken from the pool.
        """
        if from_hidden_pool and hidden_count:
            joint_and_single = zip(
                self.same_rank_chances(hidden_count + 1), self.rank_chances, strict=True
            )
            return [joint / single if single else 0.0 for joint, single in joint_and_single]
        while (matched_count := len(self._same_rank_chances) - 1) < hidden_count:
            cards_left = max(sum(self._rank_counts) - matched_count, 1)
            copy_counts = (max(count - matched_count, 0) for count in self._rank_counts)
            by_rank = zip(self._same_rank_chances[-1], copy_counts, strict=True)
            self._same_rank_chances.append(
                [chance * copies / cards_left for chance, copies in by_rank]
            )
        return self._same_rank_chances[hidden_count]


@lru_cache(maxsize=64)
def full_pack_odds(rules: GolfRules) -> HiddenCardOdds:
    """The odds before any card is seen."""
    ranks = [RANK_OF[card] for card in cards_in_packs(rules.decks, rules.jokers)]
    return HiddenCardOdds(rules, [ranks.count(rank) for rank in RANKS])


@lru_cache(maxsize=64)
def mean_point_deviation(rules: GolfRules) -> float:
    """The mean absolute deviation of a card's points, over the whole pack."""
    odds = full_pack_odds(rules)
    return dot(
        odds.rank_chances, (abs(points - odds.mean_points) for points in odds.points_by_rank)
    )


@lru_cache(maxsize=64)
def point_unit(rules: GolfRules) -> float:
    """About one card's worth of points, by which the expert's network scales its inputs.

    It has a minimum, in case all cards score alike.
    """
    return max(mean_point_deviation(rules), abs(full_pack_odds(rules).mean_points) / 3, 0.1)


class SeatOdds(NamedTuple):
    """The chance of each rank, as one seat sees it, for a hidden card and for a draw."""

    hidden_card_odds: HiddenCardOdds
    draw_chances: ByRank
    draws_from_hidden_pool: bool


def hidden_and_stock_counts(view: ViewData) -> tuple[list[int], list[int]]:
    """For each rank, how many cards could be in a hidden slot, and how many could be drawn."""
    unseen_counts = [*view.unseen.values()]
    if view.stock_ranks is None:  # until a reshuffle, any unseen card could be in either place
        return unseen_counts, unseen_counts[:]
    stock_counts = [*view.stock_ranks.values()]
    return [*map(sub, unseen_counts, stock_counts)], stock_counts


def odds_from_view(view: ViewData, rules: GolfRules) -> SeatOdds:
    hidden_counts, stock_counts = hidden_and_stock_counts(view)
    return SeatOdds(
        HiddenCardOdds(rules, hidden_counts),
        fractions_of_total(stock_counts),
        draws_from_hidden_pool=view.stock_ranks is None,
    )


class LayoutEstimate:
    """A layout's `expected_score` if nothing more is played, and how a new card would change it."""

    def __init__(self, odds: HiddenCardOdds, layout: Sequence[str | None]) -> None:
        self.odds = odds
        self.ranks = [RANK_INDEX_BY_CARD[card] for card in layout]
        self._slot_mask_by_rank: dict[int, int] = {}
        for index, rank in enumerate(self.ranks):
            self._slot_mask_by_rank[rank] = self._slot_mask_by_rank.get(rank, 0) | 1 << index
        self._hidden_mask = self._slot_mask_by_rank.pop(HIDDEN, 0)
        self._added_points_cache: dict[tuple[int, bool], ByRank] = {}
        expected_bonus = sum(self._expected_bonuses(placed_mask=0, from_hidden_pool=False))
        self.expected_score = odds.points_without_bonuses(self.ranks) + expected_bonus

    def score_changes(self, slot_index: int, from_hidden_pool: bool = False) -> ByRank:
        """For each rank, the change in the score if a card of it is placed at that index."""
        old_rank = self.ranks[slot_index]
        removed_points = (
            dot(self.odds.rank_chances, self._added_points(slot_index, from_hidden_pool=True))
            if old_rank == HIDDEN
            else self._added_points(slot_index, from_hidden_pool=False)[old_rank]
        )
        return [
            added - removed_points for added in self._added_points(slot_index, from_hidden_pool)
        ]

    def best_score_changes(self, from_hidden_pool: bool = False) -> ByRank:
        """For each rank, the lowest change that placing it anywhere makes."""
        return list(
            map(min, *(self.score_changes(i, from_hidden_pool) for i in range(len(self.ranks))))
        )

    def expected_change_from_draw(self, seat_odds: SeatOdds) -> float:
        """The expected change from a card of the stock, which is placed only if that helps."""
        best_score_changes = self.best_score_changes(seat_odds.draws_from_hidden_pool)
        return dot(seat_odds.draw_chances, (min(change, 0) for change in best_score_changes))

    def _added_points(self, slot_index: int, from_hidden_pool: bool) -> ByRank:
        """For each rank, what a card of it at that index adds to the other cards' score."""
        key = slot_index, from_hidden_pool
        if key not in self._added_points_cache:
            expected_bonuses = self._expected_bonuses(1 << slot_index, from_hidden_pool)
            self._added_points_cache[key] = list(
                map(add, self.odds.points_by_rank, expected_bonuses)
            )
        return self._added_points_cache[key]

    def _expected_bonuses(self, placed_mask: int, from_hidden_pool: bool) -> ByRank:
        """For each rank, the expected bonus from the matches that include the placed slot.

        If `placed_mask` is 0, every match counts.
        """
        completable_bonuses = self.odds.bonuses.completable_bonuses
        same_rank_chances = self.odds.same_rank_chances
        hidden_mask, hidden_only_bonuses = self._hidden_mask & ~placed_mask, _ZEROS
        # First, the matches that are made only of hidden cards and the placed card.
        for hidden_cards_needed, bonus in completable_bonuses(0, hidden_mask, placed_mask):
            weighted_bonus = map(
                mul, bonus, same_rank_chances(hidden_cards_needed, from_hidden_pool)
            )
            hidden_only_bonuses = list(map(add, hidden_only_bonuses, weighted_bonus))
        expected_bonuses = hidden_only_bonuses[:]
        # A rank that the layout already has can complete more matches, so count it afresh.
        for rank, same_rank_mask in self._slot_mask_by_rank.items():
            expected_bonuses[rank] = 0.0
            bonuses = completable_bonuses(same_rank_mask & ~placed_mask, hidden_mask, placed_mask)
            for hidden_cards_needed, bonus in bonuses:
                chances = same_rank_chances(hidden_cards_needed, from_hidden_pool)
                expected_bonuses[rank] += bonus[rank] * chances[rank]
        return expected_bonuses
