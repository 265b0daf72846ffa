"""The running totals of a simulation."""

from collections import Counter
from collections.abc import Sequence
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


class SimulationStats(Accumulator[Simulation]):
    """The statistics of `simulate`.

    Entrants and seats get the same statistics, so they share lists: a row for each entrant,
    then a row for each seat.
    """

    def __init__(self, plan: Plan, test: SequentialTest | None) -> None:
        super().__init__(plan)
        self._test = test
        self._row_count = 2 * len(self.names)
        entrant_indexes, rows = range(len(self.names)), range(self._row_count)
        self._win_rate_estimators = [RatioEstimator() for _ in rows]
        self._score_estimators = [RatioEstimator() for _ in rows]
        self._margin_estimators = [RatioEstimator() for _ in rows]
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

    def add_deal(self, games: Sequence[GameResult]) -> None:
        super().add_deal(games)
        if self._test:
            self._test.add_deal(games)
        seat_count = len(self.names)
        round_count = sum(len(game.scores) for game in games)
        action_count = sum(game.action_count for game in games)
        self._round_count += round_count
        self._action_count += action_count
        has_no_forfeit = not any(game.forfeit for game in games)
        if has_no_forfeit:
            self._rounds_per_game.add(round_count, len(games))
            self._actions_per_game.add(action_count, len(games))
        win_units, points = [0] * self._row_count, [0] * self._row_count  # by row
        for game in games:
            for index, (seconds, choice_count) in zip(game.seating, game.timings, strict=False):
                self._thinking_seconds[index] += seconds
                self._choice_counts[index] += choice_count
            for seat in game.winners:
                win_units[game.seating[seat]] += _UNITS_PER_WIN // len(game.winners)
                win_units[self._row_of_seat(seat)] += _UNITS_PER_WIN // len(game.winners)
            if has_no_forfeit:
                for seat, scores in enumerate(zip(*game.scores, strict=True)):
                    points[game.seating[seat]] += sum(scores)
                    points[self._row_of_seat(seat)] += sum(scores)
                    self._score_counts[game.seating[seat]].update(scores)
        total_units, total_points = _UNITS_PER_WIN * len(games), sum(points[:seat_count])
        for row in range(self._row_count):
            self._win_rate_estimators[row].add(win_units[row], total_units)
            if has_no_forfeit:
                self._score_estimators[row].add(points[row], round_count)
                # This is the margin against each opponent, added up.
                summed_margins = total_points - seat_count * points[row]
                self._margin_estimators[row].add(summed_margins, round_count * (seat_count - 1))
        # The first entrant's head-to-head score is 0.5 if both win equally often.
        for (first, second), estimator in self._head_to_head_estimators.items():
            estimator.add(total_units + win_units[first] - win_units[second], 2 * total_units)

    def result(self) -> Simulation:
        names = self.names
        entrants = tuple(
            Entrant(
                *self._row_estimates(index),
                name,
                self._forfeits_of(index),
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
                Standing(*self._row_estimates(self._row_of_seat(seat)))
                for seat in range(len(names))
            ),
            deals=self.deal_count,
            game_rounds=self._rounds_per_game.estimate(),
            game_actions=self._actions_per_game.estimate(),
            verdict=" ".join([*forfeit_sentences, verdict]),
            failures=tuple(self.failures),
            better=None if better_index is None else names[better_index],
            sprt=self._test.result() if self._test else None,
        )

    def _row_of_seat(self, seat: int) -> int:
        return len(self.names) + seat

    def _row_estimates(self, row: int) -> tuple[Estimate, Estimate, Estimate]:
        return (
            self._win_rate_estimators[row].proportion(),
            self._score_estimators[row].estimate(),
            self._margin_estimators[row].estimate(),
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
        verdict = test.verdict_sentence(self.names)
        if test.decision == "better":
            return 0, verdict
        return (1, f"{verdict} {verdict_by_wins}") if better_index == 1 else (None, verdict)
