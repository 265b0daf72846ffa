"""The running totals of a simulation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import lcm

from trashgolf._util.wording import printable
from trashgolf.arena.accumulator import Accumulator
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.estimators import Ratio
from trashgolf.arena.results import Entrant, Estimate, Simulation, Standing
from trashgolf.arena.sprt import SequentialTest
from trashgolf.core.seats import MAX_PLAYERS

_UNITS_PER_WIN = lcm(*range(1, MAX_PLAYERS + 1))  # so that any share of a win is a whole number


class SimulationStats(Accumulator[Simulation]):
    def __init__(self, plan: Plan, test: SequentialTest | None) -> None:
        super().__init__(plan)
        self._test = test
        self._ratios: defaultdict[tuple[object, ...], Ratio] = defaultdict(Ratio)
        self._round_scores: list[Counter[int]] = [Counter() for _ in self.names]
        self._rounds = self._actions = 0
        self._seconds, self._choices = [0.0] * len(self.names), [0] * len(self.names)

    @property
    def is_decided(self) -> bool:
        return self._test is not None and self._test.has_ended

    def add_deal(self, games: Sequence[GameResult]) -> None:
        super().add_deal(games)
        if self._test:
            self._test.add_deal(games)
        seat_count = len(self.names)
        rounds = sum(len(game.scores) for game in games)
        actions = sum(game.actions for game in games)
        self._rounds += rounds
        self._actions += actions
        is_scored = not any(game.forfeit for game in games)
        if is_scored:
            self._ratios["game rounds",].add(rounds, len(games))
            self._ratios["game actions",].add(actions, len(games))
        # Both lists have an item for each entrant, and then one for each seat.
        wins, points = [0] * (2 * seat_count), [0] * (2 * seat_count)
        for game in games:
            for entrant, (seconds, choices) in zip(game.seating, game.thinking, strict=False):
                self._seconds[entrant] += seconds
                self._choices[entrant] += choices
            for seat in game.winners:
                wins[game.seating[seat]] += _UNITS_PER_WIN // len(game.winners)
                wins[seat_count + seat] += _UNITS_PER_WIN // len(game.winners)
            for seat, scores in enumerate(zip(*game.scores, strict=True) if is_scored else ()):
                points[game.seating[seat]] += sum(scores)
                points[seat_count + seat] += sum(scores)
                self._round_scores[game.seating[seat]].update(scores)
        total_wins, total_points = _UNITS_PER_WIN * len(games), sum(points[:seat_count])
        for index in range(2 * seat_count):
            self._ratios["wins", index].add(wins[index], total_wins)
            if is_scored:
                self._ratios["score", index].add(points[index], rounds)
                lead = total_points - seat_count * points[index]
                self._ratios["margin", index].add(lead, rounds * (seat_count - 1))
        for first, second in combinations(range(seat_count), 2):
            lead = wins[first] - wins[second]
            self._ratios["head to head", first, second].add(total_wins + lead, 2 * total_wins)

    def result(self) -> Simulation:
        names = self.names
        entrants = tuple(
            Entrant(
                *self._estimates(index),
                name,
                self._forfeits_of(index),
                tuple(sorted(self._round_scores[index].items())),
                self._seconds[index] / self._choices[index] if self._choices[index] else None,
            )
            for index, name in enumerate(names)
        )
        better, verdict = self._verdict(entrants)
        if self._test:
            better, verdict = self._sprt_verdict(self._test, better, verdict)
        sentences = self._forfeit_sentences(
            "A forfeit is a loss, and its deal is left out of the points."
        )
        return Simulation(
            games=self.games,
            rounds=self._rounds,
            actions=self._actions,
            seed=self.seed,
            entrants=entrants,
            seats=tuple(Standing(*self._estimates(len(names) + i)) for i in range(len(names))),
            deals=self.deals,
            game_rounds=self._ratios["game rounds",].estimate(),
            game_actions=self._ratios["game actions",].estimate(),
            verdict=" ".join([*sentences, verdict]),
            failures=tuple(self.failures),
            better=None if better is None else names[better],
            sprt=self._test.result() if self._test else None,
        )

    def _estimates(self, index: int) -> tuple[Estimate, Estimate, Estimate]:
        return (
            self._ratios["wins", index].proportion(),
            self._ratios["score", index].estimate(),
            self._ratios["margin", index].estimate(),
        )

    def _beats(self, first: int, second: int) -> bool:
        """Whether the first entrant wins significantly more often, compared deal by deal."""
        head_to_head = self._ratios[
            "head to head", min(first, second), max(first, second)
        ].proportion()
        if head_to_head.low is None or head_to_head.high is None:
            return False
        return head_to_head.low > 0.5 if first < second else head_to_head.high < 0.5

    def _verdict(self, entrants: Sequence[Entrant]) -> tuple[int | None, str]:
        """The better entrant, if there is one, and the verdict as a sentence."""
        ranking = sorted(range(len(entrants)), key=lambda i: -(entrants[i].win_rate.mean or 0))
        name = printable(entrants[ranking[0]].name)
        close_rivals = [other for other in ranking[1:] if not self._beats(ranking[0], other)]
        if close_rivals:
            rival = printable(entrants[close_rivals[0]].name)
            return None, f"It is too close to call between {name} and {rival}."
        loser = printable(entrants[ranking[1]].name) if len(entrants) == 2 else "each of the others"
        return ranking[0], f"{name} is better: it wins more often than {loser}."

    def _sprt_verdict(
        self, test: SequentialTest, better: int | None, verdict_by_wins: str
    ) -> tuple[int | None, str]:
        """The test judges only the first entrant. The win rates say if the second is better."""
        verdict = test.verdict(self.names)
        if test.decision == "better":
            return 0, verdict
        return (1, f"{verdict} {verdict_by_wins}") if better == 1 else (None, verdict)
