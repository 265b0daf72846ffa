"""`Accumulator`, the base class that counts a run's games, forfeits and failures."""

import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from attrs import evolve

from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import pluralize, printable
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.results import BotFailure
from trashgolf.core.events import BOT_FAILURES

Result = TypeVar("Result")


class Accumulator(ABC, Generic[Result]):
    """Adds up the results of deals. A subclass adds its own statistics.

    Apart from `failures`, its size does not grow with the number of games.
    """

    def __init__(self, plan: Plan) -> None:
        self.names, self.seed = plan.names, plan.seed
        self.games = self.deals = 0
        self.failures: list[BotFailure] = []
        self._games_played: Counter[int] = Counter()
        self._forfeits: Counter[tuple[int, str]] = Counter()

    @property
    def is_decided(self) -> bool:
        """Whether the run should end now, before all the planned deals are played."""
        return False

    def add_deal(self, games: Sequence[GameResult]) -> None:
        self.games += len(games)
        self.deals += 1
        for game in games:
            self._games_played.update(game.seating)
            if game.forfeit:
                seat, reason = game.forfeit
                self._forfeits[game.seating[seat], reason] += 1
            if game.failure:  # interned, as a broken bot gives the same long trace in every game
                self.failures.append(evolve(game.failure, trace=sys.intern(game.failure.trace)))

    @abstractmethod
    def result(self) -> Result: ...

    def _forfeits_of(self, entrant: int) -> Mapping[str, int]:
        return FrozenDict({reason: self._forfeits[entrant, reason] for reason in BOT_FAILURES})

    def _forfeit_sentences(self, consequence: str) -> Iterator[str]:
        for entrant, name in enumerate(self.names):
            forfeits = self._forfeits_of(entrant)
            if forfeit_count := sum(forfeits.values()):
                reasons = ", ".join(f"{reason}: {n:,}" for reason, n in forfeits.items() if n)
                games = pluralize(self._games_played[entrant], "game")
                yield f"{printable(name)} forfeited {forfeit_count:,} of {games} ({reasons})."
        if self._forfeits.total():
            yield consequence


def lead_and_rounds(entrant: int, games: Sequence[GameResult]) -> tuple[int, int]:
    """The opponent's points less the entrant's, and the number of rounds, in two-player games."""
    lead = rounds = 0
    for game in games:
        seat = game.seating.index(entrant)
        lead += sum(scores[1 - seat] - scores[seat] for scores in game.scores)
        rounds += len(game.scores)
    return lead, rounds
