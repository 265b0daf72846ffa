"""Saving a run's replays, and keeping its statistics in step with what was saved."""

import pickle
from collections.abc import Callable
from copy import copy
from time import monotonic
from typing import Generic

from trashgolf.arena.accumulator import Accumulator, Result
from trashgolf.arena.deals import Deal
from trashgolf.arena.run_info import RunInfoWriter

_SAVE_SECONDS = 0.25
_SAVE_BYTES = 256 * 1024


class ReplayWriter(Generic[Result]):
    """Adds deals to `stats`, and periodically passes their replays and run info to `write`."""

    def __init__(
        self,
        stats: Accumulator[Result],
        write: Callable[[bytes, bytes], object] | None = None,
        run_info: RunInfoWriter | None = None,
    ) -> None:
        self.stats = stats
        self._write, self._run_info = write, run_info
        self._last_snapshot = self._snapshot()
        self._first_deal = b""
        self._unsaved = bytearray()
        self._next_save_time = 0.0

    def add(self, deal: Deal) -> None:
        self._first_deal = self._first_deal or deal.replays
        self.stats.add_deal(deal.games)
        self._unsaved += deal.replays
        if len(self._unsaved) >= _SAVE_BYTES or monotonic() >= self._next_save_time:
            self.save()

    def save(self) -> None:
        """If the replays cannot be written, `stats` is rolled back to the last save."""
        replays, self._unsaved = bytes(self._unsaved), bytearray()
        if replays and self._write:
            failures = self.stats.failures
            info = self._run_info.new_lines(self._first_deal, failures) if self._run_info else b""
            try:
                self._write(replays, info)
            except OSError:
                self.stats = pickle.loads(self._last_snapshot[0])
                self.stats.failures = failures[: self._last_snapshot[1]]
                raise
            self._last_snapshot = self._snapshot()
        self._next_save_time = monotonic() + _SAVE_SECONDS

    def _snapshot(self) -> tuple[bytes, int]:
        """`stats` pickled without its failures, which only grow, and the number of failures."""
        without_failures = copy(self.stats)
        without_failures.failures = []
        return pickle.dumps(without_failures), len(self.stats.failures)  # the quickest deep copy
