"""`Accumulator`, the base class that counts a run's games, forfeits and failures."""

import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from attrs import evolve

from trashgolf._util.dicts import FrozenDict
from trashgolf._util.wording import pluralize, printable
from trashgolf.arena.deals import GameResult, Plan
from trashgolf.arena.results import BotFailure
from trashgolf.core.events import BOT_FAILURE_REASONS

Result = TypeVar("Result")


class Accumulator(ABC, Generic[Result]):
    """The running totals of a run's deals. A subclass adds its own statistics."""

    def __init__(self, plan: Plan) -> None:
        self.entrant_names, self.seed = plan.entrant_names, plan.seed
        self.game_count = self.deal_count = 0
        self.failures: list[BotFailure] = []
        self._game_count_by_entrant: Counter[int] = Counter()
        self._forfeit_counts: Counter[tuple[int, str]] = Counter()  # by entrant and reason

    @property
    def is_decided(self) -> bool:
        """Whether the run should end now, before all the planned deals are played."""
        return False

    def add_deal(self, game_results: Sequence[GameResult]) -> None:
        self.game_count += len(game_results)
        self.deal_count += 1
        for game_result in game_results:
            self._game_count_by_entrant.update(game_result.seating)
            if game_result.forfeit:
                seat, reason = game_result.forfeit
                self._forfeit_counts[game_result.seating[seat], reason] += 1
            if game_result.failure:
                # Interned, as a broken bot gives the same long trace in every game.
                self.failures.append(
                    evolve(game_result.failure, trace=sys.intern(game_result.failure.trace))
                )

    @abstractmethod
    def result(self) -> Result: ...

    def _forfeit_counts_of(self, entrant: int) -> Mapping[str, int]:
        counts = self._forfeit_counts
        return FrozenDict({reason: counts[entrant, reason] for reason in BOT_FAILURE_REASONS})

    def _forfeit_sentences(self, closing_sentence: str) -> Iterator[str]:
        for entrant, name in enumerate(self.entrant_names):
            count_by_reason = self._forfeit_counts_of(entrant)
            if forfeit_count := sum(count_by_reason.values()):
                details = ", ".join(
                    f"{reason}: {n:,}" for reason, n in count_by_reason.items() if n
                )
                games_text = pluralize(self._game_count_by_entrant[entrant], "game")
                yield f"{printable(name)} forfeited {forfeit_count:,} of {games_text} ({details})."
        if self._forfeit_counts.total():
            yield closing_sentence


def forfeiting_entrants(game_results: Sequence[GameResult]) -> set[int]:
    entrants: set[int] = set()
    for game_result in game_results:
        if game_result.forfeit:
            seat, _reason = game_result.forfeit
            entrants.add(game_result.seating[seat])
    return entrants


def total_margin_and_round_count(
    entrant: int, game_results: Sequence[GameResult]
) -> tuple[int, int]:
    """Return the entrant's margin summed over these two-player games, and their round count."""
    total_margin = round_count = 0
    for game_result in game_results:
        seat = game_result.seating.index(entrant)
        total_margin += sum(scores[1 - seat] - scores[seat] for scores in game_result.scores)
        round_count += len(game_result.scores)
    return total_margin, round_count
