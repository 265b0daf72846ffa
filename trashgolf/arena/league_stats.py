"""The running totals of a league. An entrant's rating is its margin per round over all games."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations

from trashgolf._util.wording import printable
from trashgolf.arena.accumulator import Accumulator, lead_and_rounds
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.estimators import RatioDifferenceEstimator, RatioEstimator
from trashgolf.arena.results import Comparison, League, Rating


class LeagueStats(Accumulator[League]):
    """Totals that rank the first `ranked_count` entrants. If one more follows, they all play it."""

    def __init__(self, plan: Plan, ranked_count: int) -> None:
        super().__init__(plan)
        self._pairs, self._games_per_pair = plan.tables, plan.rotation_count
        self._pair_margins = {
            pair: RatioEstimator() for a, b in self._pairs for pair in ((a, b), (b, a))
        }
        self._ratings = [RatioEstimator() for _ in range(ranked_count)]
        self._rating_gaps = {
            pair: RatioDifferenceEstimator() for pair in permutations(range(ranked_count), 2)
        }

    def add_deal(self, games: Sequence[GameResult]) -> None:
        super().add_deal(games)
        total_margins, round_counts = [0] * len(self.names), [0] * len(self.names)  # by entrant
        for index, (a, b) in enumerate(self._pairs):
            pair_games = games[index * self._games_per_pair : (index + 1) * self._games_per_pair]
            if not any(game.forfeit for game in pair_games):
                for entrant, opponent in ((a, b), (b, a)):
                    total_margin, round_count = lead_and_rounds(entrant, pair_games)
                    self._pair_margins[entrant, opponent].add(total_margin, round_count)
                    total_margins[entrant] += total_margin
                    round_counts[entrant] += round_count
        for entrant, rating in enumerate(self._ratings):
            if round_counts[entrant]:
                rating.add(total_margins[entrant], round_counts[entrant])
        for (a, b), gap in self._rating_gaps.items():
            gap.add(total_margins[a], round_counts[a], total_margins[b], round_counts[b])

    def result(self) -> League:
        names, ratings = self.names, [rating.estimate() for rating in self._ratings]
        # A bot that forfeits ranks last, or it could gain by failing on its bad deals.
        has_forfeited = [any(self._forfeits_of(i).values()) for i in range(len(ratings))]
        best_first = sorted(
            range(len(ratings)),
            key=lambda i: (has_forfeited[i], ratings[i].mean is None, -(ratings[i].mean or 0)),
        )
        ranked_by_points = [
            i for i in best_first if ratings[i].mean is not None and not has_forfeited[i]
        ]
        has_common_opponent = len(names) > len(ratings)
        all_entrants = [*best_first, len(names) - 1] if has_common_opponent else best_first
        rating_gaps = {
            (a, b): self._rating_gaps[a, b].estimate(self._ratings[a], self._ratings[b])
            for a, b in combinations(best_first, 2)
        }
        too_close = tuple(
            (names[a], names[b])
            for a, b in pairwise(ranked_by_points)
            if (rating_gaps[a, b].low or 0) <= 0  # the 95% interval reaches down to 0
        )
        forfeit_sentences = self._forfeit_sentences(
            "A deal with a forfeit is left out, and an entrant that forfeits is ranked last."
        )
        ranking_sentences = _ranking_sentences(too_close, len(ranked_by_points))
        return League(
            games=self.game_count,
            deals=self.deal_count,
            seed=self.seed,
            against=names[-1] if has_common_opponent else None,
            ranking=tuple(Rating(names[i], ratings[i], self._forfeits_of(i)) for i in best_first),
            pairs=tuple(
                Comparison(names[a], names[b], self._pair_margins[a, b].estimate())
                for a, b in combinations(all_entrants, 2)
                if (a, b) in self._pair_margins
            ),
            differences=tuple(
                Comparison(names[a], names[b], gap) for (a, b), gap in rating_gaps.items()
            ),
            too_close=too_close,
            verdict=" ".join([*forfeit_sentences, *ranking_sentences]),
            failures=tuple(self.failures),
        )


def _ranking_sentences(too_close: Sequence[tuple[str, str]], entrant_count: int) -> Iterator[str]:
    for first, second in too_close:
        yield f"It is too close to call between {printable(first)} and {printable(second)}."
    if entrant_count > 1 and not too_close:
        yield "Each is clearly ahead of the next."
