"""The running totals of a simulation. Their size does not grow with the number of games."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import lcm
from typing import NamedTuple

from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import counted, printable
from trashgolf.arena.estimators import Ratio
from trashgolf.arena.results import BotFailure, Entrant, Estimate, Simulation, Standing
from trashgolf.core.events import BOT_FAILURES
from trashgolf.core.seats import MAX_PLAYERS

_WIN = lcm(*range(1, MAX_PLAYERS + 1))  # so that any share of a win is a whole number
_FAILURES_KEPT = 5


class GameResult(NamedTuple):
    """One game. `seating` has each seat's entrant; `forfeit` is a seat and its reason."""

    seating: tuple[int, ...]
    scores: tuple[tuple[int, ...], ...]
    winners: tuple[int, ...]
    actions: int
    forfeit: tuple[int, str] | None
    failure: BotFailure | None


class Tally:
    def __init__(self, entrants: int) -> None:
        self.entrants = entrants
        self._ratios: defaultdict[tuple[object, ...], Ratio] = defaultdict(Ratio)
        self._forfeits: Counter[tuple[int, str]] = Counter()
        self._round_scores: list[Counter[int]] = [Counter() for _ in range(entrants)]
        self.failures: list[BotFailure] = []
        self.games = self._deals = self._rounds = self._actions = 0

    def add_deal(self, games: Sequence[GameResult]) -> None:
        count = self.entrants
        rounds = sum(len(game.scores) for game in games)
        actions = sum(game.actions for game in games)
        self.games += len(games)
        self._deals += 1
        self._rounds += rounds
        self._actions += actions
        is_scored = not any(game.forfeit for game in games)
        if is_scored:
            self._ratios["game rounds",].add(rounds, len(games))
            self._ratios["game actions",].add(actions, len(games))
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
        self.failures = (self.failures + later.failures)[:_FAILURES_KEPT]
        self.games += later.games
        self._deals += later._deals
        self._rounds += later._rounds
        self._actions += later._actions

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
        return Simulation(
            games=self.games,
            rounds=self._rounds,
            actions=self._actions,
            seed=seed,
            entrants=entrants,
            seats=tuple(Standing(*self._estimates(len(names) + i)) for i in range(len(names))),
            deals=self._deals,
            game_rounds=self._ratios["game rounds",].estimate(),
            game_actions=self._ratios["game actions",].estimate(),
            verdict=" ".join([*self._forfeits_told(entrants), self._verdict(entrants)]),
            failures=tuple(self.failures),
        )

    def _note_failure(self, game: GameResult) -> None:
        if game.forfeit:
            seat, reason = game.forfeit
            self._forfeits[game.seating[seat], reason] += 1
        if game.failure and len(self.failures) < _FAILURES_KEPT:
            self.failures.append(game.failure)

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

    def _forfeits_told(self, entrants: Sequence[Entrant]) -> Iterator[str]:
        for entrant in entrants:
            if lost := sum(entrant.forfeits.values()):
                why = ", ".join(f"{reason}: {n:,}" for reason, n in entrant.forfeits.items() if n)
                name, games = printable(entrant.name), counted(self.games, "game")
                yield f"{name} forfeited {lost:,} of {games} ({why})."
        if self._forfeits.total():
            yield "A forfeit is a loss, and its deal is left out of the points."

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
