"""A game's entries as they stood at one moment. It shares them with the rounds, so it is cheap."""

from __future__ import annotations

from bisect import bisect_right
from operator import attrgetter

from trashgolf.core.events import Entry
from trashgolf.engine.round import Round

_START = attrgetter("entries_before")


class Log:
    __slots__ = ("_earlier", "_latest", "length")

    def __init__(self, earlier: tuple[Round, ...], latest: Round) -> None:
        self._earlier, self._latest = earlier, latest
        self.length = latest.entries_before + len(latest.log)

    def between(self, start: int, stop: int) -> list[Entry]:
        entries: list[Entry] = []
        while start < min(stop, self.length):
            found = self._round_with(start)
            end = min(stop, self.length) - found.entries_before
            entries += found.log[start - found.entries_before : end]
            start = found.entries_before + len(found.log)
        return entries

    def since(self, start: int = 0) -> list[Entry]:
        return self.between(start, self.length)

    def follows(self, earlier: Log) -> bool:
        """Whether nothing has been taken back since then. Taking back deals the round anew."""
        return self._round_with(earlier._latest.entries_before) is earlier._latest

    def _round_with(self, index: int) -> Round:
        if index >= self._latest.entries_before:
            return self._latest
        return self._earlier[bisect_right(self._earlier, index, key=_START) - 1]
