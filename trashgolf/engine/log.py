"""A snapshot of a game's entries, which `Match.log` gives to the `game` package.

It shares the entries with the rounds, so it is cheap to make.
"""

from __future__ import annotations

from bisect import bisect_right
from operator import attrgetter

from trashgolf.core.events import Entry
from trashgolf.engine.round import Round

_first_entry_index = attrgetter("earlier_entry_count")


class Log:
    """The entries of all rounds as one sequence. Each round has its own in `Round.entries`."""

    __slots__ = ("_earlier_rounds", "_latest_round", "length")

    def __init__(self, earlier_rounds: tuple[Round, ...], latest_round: Round) -> None:
        self._earlier_rounds, self._latest_round = earlier_rounds, latest_round
        self.length = latest_round.earlier_entry_count + len(latest_round.entries)

    def between(self, start: int, stop: int) -> list[Entry]:
        entries: list[Entry] = []
        while start < min(stop, self.length):
            round = self._round_containing(start)
            stop_in_round = min(stop, self.length) - round.earlier_entry_count
            entries += round.entries[start - round.earlier_entry_count : stop_in_round]
            start = round.earlier_entry_count + len(round.entries)
        return entries

    def since(self, start: int = 0) -> list[Entry]:
        return self.between(start, self.length)

    def extends(self, older_log: Log) -> bool:
        """Whether no move was undone since that snapshot. An undo makes a new `Round` object."""
        older_round = older_log._latest_round
        return self._round_containing(older_round.earlier_entry_count) is older_round

    def _round_containing(self, entry_index: int) -> Round:
        if entry_index >= self._latest_round.earlier_entry_count:
            return self._latest_round
        started_count = bisect_right(self._earlier_rounds, entry_index, key=_first_entry_index)
        return self._earlier_rounds[started_count - 1]
