"""The running totals of a simulation. Their size does not grow with the number of games."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import lcm
from typing import NamedTuple

from trashgolf.arena.estimators import Ratio
from trashgolf.arena.results import Entrant, Estimate, Failure, Simulation, Standing
from trashgolf.events import BOT_FAILURES
from trashgolf.rules.resolve import MAX_PLAYERS
from trashgolf.text import printable
from trashgolf.values import FrozenDict

_WIN = lcm(*range(1, MAX_PLAYERS + 1))  # so that any share of a win is a whole number
_FAILURES_KEPT = 5


class Outcome(NamedTuple):
    """One game. `seating` has each seat's entrant; `forfeit` is a seat and its reason."""

    seating: tuple[int, ...]
    scores: tuple[tuple[int, ...], ...]
    winners: tuple[int, ...]
    actions: int
    forfeit: tuple[int, str] | None
    failure: Failure | None


class Tally:
    def __init__(self, entrants: int) -> None:
        self._entrants = entrants
        self._ratios: defaultdict[tuple[object, ...], Ratio] = defaultdict(Ratio)
        self._forfeits: Counter[tuple[int, str]] = Counter()
        self._round_scores: list[Counter[int]] = [Counter() for _ in range(entrants)]
        self._failures: list[Failure] = []

    @property
    def games(self) -> int:
        return self._ratios["rounds",].y

    def add_deal(self, games: Sequence[Outcome]) -> None:
        count = self._entrants
        rounds = sum(len(game.scores) for game in games)
        self._ratios["rounds",].add(rounds, len(games))
        self._ratios["actions",].add(sum(game.actions for game in games), len(games))
        is_scored = not any(game.forfeit for game in games)
        # Entrants come first in these, then seats.
        wins, points = [0] * (2 * count), [0] * (2 * count)
        for game in games:
            self._note_failure(game)
            for seat in game.winners:
                wins[game.seating[seat]] += _WIN // len(game.winners)
                wins[count + seat] += _WIN // len(game.winners)
            for seat, scores in enumerate(zip(*game.scores, strict=True) if is_scored else ()):
                points[game.seating[seat]] += sum(scores)
                points[count + seat] += sum(scores)
                self._round_scores[game.seating[seat]].update(scores)
        all_wins, all_points = _WIN * len(games), sum(points[:count])
        for index in range(2 * count):
            self._ratios["wins", index].add(wins[index], all_wins)
            if is_scored:
                self._ratios["score", index].add(points[index], rounds)
                lead = all_points - count * points[index]
                self._ratios["margin", index].add(lead, rounds * (count - 1))
        for first, second in combinations(range(count), 2):
            lead = wins[first] - wins[second]
            self._ratios["duel", first, second].add(all_wins + lead, 2 * all_wins)

    def merge(self, later: Tally) -> None:
        for key, ratio in later._ratios.items():
            self._ratios[key].merge(ratio)
        self._forfeits.update(later._forfeits)
        for mine, theirs in zip(self._round_scores, later._round_scores, strict=True):
            mine.update(theirs)
        self._failures = (self._failures + later._failures)[:_FAILURES_KEPT]

    def result(self, names: Sequence[str], seed: str) -> Simulation:
        entrants = tuple(
            Entrant(
                *self._estimates(index),
                name,
                FrozenDict({reason: self._forfeits[index, reason] for reason in BOT_FAILURES}),
                tuple(sorted(self._round_scores[index].items())),
            )
            for index, name in enumerate(names)
        )
        rounds, actions = self._ratios["rounds",], self._ratios["actions",]
        return Simulation(
            games=self.games,
            rounds=rounds.x,
            actions=actions.x,
            seed=seed,
            entrants=entrants,
            seats=tuple(Standing(*self._estimates(len(names) + i)) for i in range(len(names))),
            deals=rounds.samples,
            game_rounds=rounds.estimate(),
            game_actions=actions.estimate(),
            verdict=self._verdict(entrants),
            failures=tuple(self._failures),
        )

    def _note_failure(self, game: Outcome) -> None:
        if game.forfeit:
            seat, reason = game.forfeit
            self._forfeits[game.seating[seat], reason] += 1
        if game.failure and len(self._failures) < _FAILURES_KEPT:
            self._failures.append(game.failure)

    def _estimates(self, index: int) -> tuple[Estimate, Estimate, Estimate]:
        return (
            self._ratios["wins", index].proportion(),
            self._ratios["score", index].estimate(),
            self._ratios["margin", index].estimate(),
        )

    def _beats(self, first: int, second: int) -> bool:
        """Whether the first wins more, beyond chance, judged deal by deal."""
        duel = self._ratios["duel", min(first, second), max(first, second)].proportion()
        if duel.low is None or duel.high is None:
            return False
        return duel.low > 0.5 if first < second else duel.high < 0.5

    def _verdict(self, entrants: Sequence[Entrant]) -> str:
        ranked = sorted(range(len(entrants)), key=lambda i: -(entrants[i].win_rate.mean or 0))
        name = printable(entrants[ranked[0]].name)
        rivals = [other for other in ranked[1:] if not self._beats(ranked[0], other)]
        if rivals:
            return (
                f"It is too close to call between {name} and {printable(entrants[rivals[0]].name)}."
            )
        beaten = printable(entrants[ranked[1]].name) if len(entrants) == 2 else "each of the others"
        return f"{name} is better: it wins more often than {beaten}."
