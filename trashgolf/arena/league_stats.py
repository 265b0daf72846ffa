"""The running totals of a league. Entrants are identified by index.

An entrant's rating is its margin per round over its games.
A deal with a forfeit has no score. Leaving it out would flatter a bot that fails in its bad deals,
and would rate the others on different games. So an entrant that forfeits is ranked last, and the
others are rated on their games against each other.
"""

from array import array
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations

from trashgolf._util.wording import printable
from trashgolf.arena.accumulator import (
    Accumulator,
    forfeiting_entrants,
    total_margin_and_round_count,
)
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.estimators import RatioDifferenceEstimator, RatioEstimator
from trashgolf.arena.results import Comparison, League, Rating


class LeagueStats(Accumulator[League]):
    """Totals that rank the first `ranked_count` entrants.

    An extra entrant after those is a common opponent: everyone plays it, and it is not ranked.
    """

    def __init__(self, plan: Plan, ranked_count: int) -> None:
        super().__init__(plan)
        self._matchups, self._rotation_count = plan.matchups, plan.rotation_count
        # By (entrant, opponent), for the cross table.
        self._margin_estimators = {
            pair: RatioEstimator()
            for first, second in self._matchups
            for pair in ((first, second), (second, first))
        }
        self._ranked_count, self._rated_deal_count = ranked_count, 0
        # Each pair's total margin and round count in each deal, or zeros after a forfeit. They are
        # kept because it is known only at the end which opponents count in the ratings.
        self._deal_margins = {pair: array("q") for pair in self._margin_estimators}
        self._deal_round_counts = {pair: array("q") for pair in self._margin_estimators}

    def add_deal(self, game_results: Sequence[GameResult]) -> None:
        super().add_deal(game_results)
        common_opponent = self._ranked_count  # its index, if there is one
        common_opponent_forfeited = common_opponent in forfeiting_entrants(game_results)
        if not common_opponent_forfeited:
            self._rated_deal_count += 1
        for index, (first, second) in enumerate(self._matchups):
            pair_results = game_results[
                index * self._rotation_count : (index + 1) * self._rotation_count
            ]
            is_scored = not any(game_result.forfeit for game_result in pair_results)
            for entrant, opponent in ((first, second), (second, first)):
                total_margin = round_count = 0
                if is_scored:
                    total_margin, round_count = total_margin_and_round_count(entrant, pair_results)
                    self._margin_estimators[entrant, opponent].add(total_margin, round_count)
                if not common_opponent_forfeited:
                    self._deal_margins[entrant, opponent].append(total_margin)
                    self._deal_round_counts[entrant, opponent].append(round_count)

    def result(self) -> League:
        names, ranked_entrants = self.entrant_names, range(self._ranked_count)
        has_common_opponent = len(names) > self._ranked_count
        has_forfeited = [
            any(self._forfeit_counts_of(entrant).values()) for entrant in ranked_entrants
        ]
        counted_opponents = [entrant for entrant in ranked_entrants if not has_forfeited[entrant]]
        if has_common_opponent or len(counted_opponents) < 2:
            counted_opponents = list(range(len(names)))
        rating_estimators, difference_estimators = self._rating_and_difference_estimators(
            counted_opponents
        )
        ratings = [estimator.estimate() for estimator in rating_estimators]
        best_first = sorted(
            ranked_entrants,
            key=lambda entrant: (
                has_forfeited[entrant],
                ratings[entrant].mean is None,
                -(ratings[entrant].mean or 0),
            ),
        )
        rated_without_forfeits = [
            entrant
            for entrant in best_first
            if ratings[entrant].mean is not None and not has_forfeited[entrant]
        ]
        all_entrants = [*best_first, len(names) - 1] if has_common_opponent else best_first
        rating_differences = {
            (first, second): difference_estimators[first, second].estimate(
                rating_estimators[first], rating_estimators[second]
            )
            for first, second in combinations(best_first, 2)
        }
        too_close = tuple(
            (names[first], names[second])
            for first, second in pairwise(rated_without_forfeits)
            if (rating_differences[first, second].low or 0)
            <= 0  # the 95% interval reaches down to 0
        )
        forfeit_sentences = self._forfeit_sentences(
            "An entrant that forfeits is ranked last, whatever its points."
            if any(has_forfeited)
            else "Those deals are left out of every rating."
        )
        ranking_sentences = _ranking_sentences(
            too_close, len(rated_without_forfeits), any(has_forfeited)
        )
        return League(
            games=self.game_count,
            deals=self.deal_count,
            seed=self.seed,
            against=names[-1] if has_common_opponent else None,
            ranking=tuple(
                Rating(names[entrant], ratings[entrant], self._forfeit_counts_of(entrant))
                for entrant in best_first
            ),
            pairs=tuple(
                Comparison(
                    names[first], names[second], self._margin_estimators[first, second].estimate()
                )
                for first, second in combinations(all_entrants, 2)
                if (first, second) in self._margin_estimators
            ),
            differences=tuple(
                Comparison(names[first], names[second], difference)
                for (first, second), difference in rating_differences.items()
            ),
            too_close=too_close,
            verdict=" ".join([*forfeit_sentences, *ranking_sentences]),
            failures=tuple(self.failures),
        )

    def _rating_and_difference_estimators(
        self, counted_opponents: Sequence[int]
    ) -> tuple[list[RatioEstimator], dict[tuple[int, int], RatioDifferenceEstimator]]:
        """Estimators of each rating against these opponents, and of each pair's difference."""
        ranked_entrants = range(self._ranked_count)
        rating_estimators = [RatioEstimator() for _ in ranked_entrants]
        difference_estimators = {
            pair: RatioDifferenceEstimator() for pair in permutations(ranked_entrants, 2)
        }
        rated_pairs = [
            (first, second)
            for first, second in self._margin_estimators
            if first in ranked_entrants and second in counted_opponents
        ]
        for deal_index in range(self._rated_deal_count):
            total_margins, round_counts = [0 for _ in ranked_entrants], [0 for _ in ranked_entrants]
            for entrant, opponent in rated_pairs:
                total_margins[entrant] += self._deal_margins[entrant, opponent][deal_index]
                round_counts[entrant] += self._deal_round_counts[entrant, opponent][deal_index]
            for entrant, rating_estimator in enumerate(rating_estimators):
                if round_counts[entrant]:
                    rating_estimator.add(total_margins[entrant], round_counts[entrant])
            for (first, second), difference_estimator in difference_estimators.items():
                difference_estimator.add(
                    total_margins[first],
                    round_counts[first],
                    total_margins[second],
                    round_counts[second],
                )
        return rating_estimators, difference_estimators


def _ranking_sentences(
    too_close: Sequence[tuple[str, str]], rated_count: int, has_forfeits: bool
) -> Iterator[str]:
    for first, second in too_close:
        yield f"It is too close to call between {printable(first)} and {printable(second)}."
    if rated_count > 1 and not too_close:
        yield f"Each{' of the others' if has_forfeits else ''} is clearly ahead of the next."
