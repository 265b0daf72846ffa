"""The running totals of a simulation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import lcm

from trashgolf._util.wording import printable
from trashgolf.arena.accumulator import Accumulator
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.estimators import RatioEstimator
from trashgolf.arena.results import Entrant, Estimate, Simulation, Standing
from trashgolf.arena.sprt import SequentialTest
from trashgolf.core.seats import MAX_PLAYERS

_UNITS_PER_WIN = lcm(*range(1, MAX_PLAYERS + 1))  # so that any share of a win is a whole number


class _StandingEstimators:
    """The win rate, score and margin of one entrant or one seat."""

    def __init__(self) -> None:
        self.win_rate, self.score, self.margin = (RatioEstimator() for _ in range(3))

    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        return self.win_rate.proportion(), self.score.estimate(), self.margin.estimate()


class SimulationStats(Accumulator[Simulation]):
    """The statistics of `simulate`."""

    def __init__(self, plan: Plan, test: SequentialTest | None) -> None:
        super().__init__(plan)
        self._test = test
        entrant_indexes = range(len(self.entrant_names))
        self._estimators_by_entrant = [_StandingEstimators() for _ in entrant_indexes]
        self._estimators_by_seat = [_StandingEstimators() for _ in entrant_indexes]
        self._head_to_head_estimators = {
            pair: RatioEstimator() for pair in combinations(entrant_indexes, 2)
        }
        self._rounds_per_game, self._actions_per_game = RatioEstimator(), RatioEstimator()
        self._score_counts: list[Counter[int]] = [Counter() for _ in entrant_indexes]
        self._round_count = self._action_count = 0
        self._thinking_seconds = [0.0 for _ in entrant_indexes]
        self._choice_counts = [0 for _ in entrant_indexes]

    @property
    def is_decided(self) -> bool:
        return self._test is not None and self._test.has_ended

    def add_deal(self, game_results: Sequence[GameResult]) -> None:
        super().add_deal(game_results)
        if self._test:
            self._test.add_deal(game_results)
        round_count = sum(len(game_result.scores) for game_result in game_results)
        action_count = sum(game_result.action_count for game_result in game_results)
        self._round_count += round_count
        self._action_count += action_count
        for game_result in game_results:
            for index, (seconds, choice_count) in zip(
                game_result.seating, game_result.timings, strict=False
            ):
                self._thinking_seconds[index] += seconds
                self._choice_counts[index] += choice_count
        self._add_wins(game_results)
        if not any(game_result.forfeit for game_result in game_results):
            self._rounds_per_game.add(round_count, len(game_results))
            self._actions_per_game.add(action_count, len(game_results))
            self._add_points(game_results, round_count)

    def _add_wins(self, game_results: Sequence[GameResult]) -> None:
        seat_count = len(self.entrant_names)
        units_by_entrant, units_by_seat = [0] * seat_count, [0] * seat_count
        for game_result in game_results:
            for seat in game_result.winners:
                units = _UNITS_PER_WIN // len(game_result.winners)
                units_by_entrant[game_result.seating[seat]] += units
                units_by_seat[seat] += units
        total_units = _UNITS_PER_WIN * len(game_results)
        for estimators, units in self._with_estimators(units_by_entrant, units_by_seat):
            estimators.win_rate.add(units, total_units)
        # The first entrant's head-to-head score is 0.5 if both win equally often.
        for (first, second), estimator in self._head_to_head_estimators.items():
            lead = units_by_entrant[first] - units_by_entrant[second]
            estimator.add(total_units + lead, 2 * total_units)

    def _add_points(self, game_results: Sequence[GameResult], round_count: int) -> None:
        seat_count = len(self.entrant_names)
        points_by_entrant, points_by_seat = [0] * seat_count, [0] * seat_count
        for game_result in game_results:
            for seat, scores in enumerate(zip(*game_result.scores, strict=True)):
                points_by_entrant[game_result.seating[seat]] += sum(scores)
                points_by_seat[seat] += sum(scores)
                self._score_counts[game_result.seating[seat]].update(scores)
        for estimators, points in self._with_estimators(points_by_entrant, points_by_seat):
            estimators.score.add(points, round_count)
            # This is the margin against each opponent, added up.
            summed_margins = sum(points_by_seat) - seat_count * points
            estimators.margin.add(summed_margins, round_count * (seat_count - 1))

    def _with_estimators(
        self, values_by_entrant: list[int], values_by_seat: list[int]
    ) -> Iterator[tuple[_StandingEstimators, int]]:
        yield from zip(self._estimators_by_entrant, values_by_entrant, strict=True)
        yield from zip(self._estimators_by_seat, values_by_seat, strict=True)

    def result(self) -> Simulation:
        names = self.entrant_names
        entrants = tuple(
            Entrant(
                *self._estimators_by_entrant[index].estimates(),
                name,
                self._forfeit_counts_of(index),
                tuple(sorted(self._score_counts[index].items())),
                self._thinking_seconds[index] / choice_count if choice_count else None,
            )
            for index, (name, choice_count) in enumerate(
                zip(names, self._choice_counts, strict=True)
            )
        )
        better_index, verdict = self._verdict_by_wins(entrants)
        if self._test:
            better_index, verdict = self._verdict_by_test(self._test, better_index, verdict)
        forfeit_sentences = self._forfeit_sentences(
            "A forfeit is a loss, and its deal is left out of the points."
        )
        return Simulation(
            games=self.game_count,
            rounds=self._round_count,
            actions=self._action_count,
            seed=self.seed,
            entrants=entrants,
            seats=tuple(
                Standing(*estimators.estimates()) for estimators in self._estimators_by_seat
            ),
            deals=self.deal_count,
            game_rounds=self._rounds_per_game.estimate(),
            game_actions=self._actions_per_game.estimate(),
            verdict=" ".join([*forfeit_sentences, verdict]),
            failures=tuple(self.failures),
            better=None if better_index is None else names[better_index],
            sprt=self._test.result() if self._test else None,
        )

    def _wins_more_often(self, first: int, second: int) -> bool:
        """Whether the first entrant wins significantly more often, compared deal by deal."""
        pair = min(first, second), max(first, second)
        head_to_head = self._head_to_head_estimators[pair].proportion()
        if head_to_head.low is None or head_to_head.high is None:
            return False
        return head_to_head.low > 0.5 if first < second else head_to_head.high < 0.5

    def _verdict_by_wins(self, entrants: Sequence[Entrant]) -> tuple[int | None, str]:
        """The better entrant, if there is one, and the verdict as a sentence."""
        win_rates = [entrant.win_rate.mean or 0 for entrant in entrants]
        leader, *others = sorted(range(len(entrants)), key=lambda index: -win_rates[index])
        leader_name = printable(entrants[leader].name)
        close_rivals = [other for other in others if not self._wins_more_often(leader, other)]
        if close_rivals:
            rival_name = printable(entrants[close_rivals[0]].name)
            return None, f"It is too close to call between {leader_name} and {rival_name}."
        losers_text = (
            printable(entrants[others[0]].name) if len(entrants) == 2 else "each of the others"
        )
        return leader, f"{leader_name} is better: it wins more often than {losers_text}."

    def _verdict_by_test(
        self, test: SequentialTest, better_index: int | None, verdict_by_wins: str
    ) -> tuple[int | None, str]:
        """The test judges only the first entrant. The win rates say if the second is better."""
        verdict = test.verdict_sentence(self.entrant_names)
        if test.decision == "better":
            return 0, verdict
        return (1, f"{verdict} {verdict_by_wins}") if better_index == 1 else (None, verdict)
