"""The running totals of a league."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations

from trashgolf._util.wording import printable
from trashgolf.arena.accumulator import Accumulator, lead_and_rounds
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.estimators import Ratio, RatioDifference
from trashgolf.arena.results import Comparison, League, Rating


class LeagueStats(Accumulator[League]):
    """Ranks the first `ranked_count` entrants. If there is one more, they all play against it."""

    def __init__(self, plan: Plan, ranked_count: int) -> None:
        super().__init__(plan)
        self._tables, self._rotations = plan.tables, plan.rotations
        self._pair_margins = {pair: Ratio() for a, b in plan.tables for pair in ((a, b), (b, a))}
        self._ratings = [Ratio() for _ in range(ranked_count)]
        self._differences = {
            pair: RatioDifference() for pair in permutations(range(ranked_count), 2)
        }

    def add_deal(self, games: Sequence[GameResult]) -> None:
        super().add_deal(games)
        leads, rounds = [0] * len(self.names), [0] * len(self.names)
        for index, (a, b) in enumerate(self._tables):
            pair_games = games[index * self._rotations : (index + 1) * self._rotations]
            if not any(game.forfeit for game in pair_games):
                for entrant, other in ((a, b), (b, a)):
                    lead, pair_rounds = lead_and_rounds(entrant, pair_games)
                    self._pair_margins[entrant, other].add(lead, pair_rounds)
                    leads[entrant] += lead
                    rounds[entrant] += pair_rounds
        for entrant, rating in enumerate(self._ratings):
            if rounds[entrant]:
                rating.add(leads[entrant], rounds[entrant])
        for (a, b), difference in self._differences.items():
            difference.add(leads[a], rounds[a], leads[b], rounds[b])

    def result(self) -> League:
        names, ratings = self.names, [rating.estimate() for rating in self._ratings]
        # A deal with a forfeit is left out, so failing in bad deals would raise a bot's rating.
        has_forfeited = [any(self._forfeits_of(i).values()) for i in range(len(ratings))]
        order = sorted(
            range(len(ratings)),
            key=lambda i: (has_forfeited[i], ratings[i].mean is None, -(ratings[i].mean or 0)),
        )
        ranked_by_points = [
            i for i in order if ratings[i].mean is not None and not has_forfeited[i]
        ]
        common_opponent = range(len(ratings), len(names))
        differences = {
            (a, b): self._differences[a, b].estimate(self._ratings[a], self._ratings[b])
            for a, b in combinations(order, 2)
        }
        too_close = tuple(
            (names[a], names[b])
            for a, b in pairwise(ranked_by_points)
            if (differences[a, b].low or 0) <= 0
        )
        sentences = self._forfeit_sentences(
            "A deal with a forfeit is left out, and an entrant that forfeits is ranked last."
        )
        return League(
            games=self.games,
            deals=self.deals,
            seed=self.seed,
            against=names[-1] if common_opponent else None,
            ranking=tuple(Rating(names[i], ratings[i], self._forfeits_of(i)) for i in order),
            pairs=tuple(
                Comparison(names[a], names[b], self._pair_margins[a, b].estimate())
                for a, b in combinations([*order, *common_opponent], 2)
                if (a, b) in self._pair_margins
            ),
            differences=tuple(
                Comparison(names[a], names[b], difference)
                for (a, b), difference in differences.items()
            ),
            too_close=too_close,
            verdict=" ".join([*sentences, *_too_close_sentences(too_close, len(ranked_by_points))]),
            failures=tuple(self.failures),
        )


def _too_close_sentences(too_close: Sequence[tuple[str, str]], ranked_count: int) -> Iterator[str]:
    for first, second in too_close:
        yield f"It is too close to call between {printable(first)} and {printable(second)}."
    if ranked_count > 1 and not too_close:
        yield "Each is clearly ahead of the next."
