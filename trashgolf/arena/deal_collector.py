"""Collecting a run's deals, so that its statistics stay in step with its saved replays."""

import pickle
from collections.abc import Callable
from copy import copy
from time import monotonic
from typing import Generic

from trashgolf.arena.accumulator import Accumulator, Result
from trashgolf.arena.deals import PlayedDeal
from trashgolf.arena.run_info import RunInfoWriter

_SECONDS_BETWEEN_SAVES = 0.25
_MAX_UNSAVED_BYTES = 256 * 1024


class DealCollector(Generic[Result]):
    """Adds deals to `stats`, and periodically passes their replays and run info to `write`."""

    def __init__(
        self,
        stats: Accumulator[Result],
        write: Callable[[bytes, bytes], object] | None = None,
        info_writer: RunInfoWriter | None = None,
    ) -> None:
        self.stats = stats
        self._write, self._info_writer = write, info_writer
        self._snapshot_at_last_save = self._stats_snapshot()
        self._first_deal_replays = b""
        self._unsaved_replays = bytearray()
        self._next_save_time = 0.0

    def add(self, deal: PlayedDeal) -> None:
        self._first_deal_replays = self._first_deal_replays or deal.replays
        self.stats.add_deal(deal.game_results)
        self._unsaved_replays += deal.replays
        if len(self._unsaved_replays) >= _MAX_UNSAVED_BYTES or monotonic() >= self._next_save_time:
            self.save()

    def save(self) -> None:
        """If the replays cannot be written, `stats` is rolled back to the last save."""
        replays, self._unsaved_replays = bytes(self._unsaved_replays), bytearray()
        if replays and self._write:
            failures = self.stats.failures
            run_info = b""
            if self._info_writer:
                run_info = self._info_writer.new_lines(self._first_deal_replays, failures)
            try:
                self._write(replays, run_info)
            except OSError:
                pickled_stats, failure_count = self._snapshot_at_last_save
                self.stats = pickle.loads(pickled_stats)
                self.stats.failures = failures[:failure_count]
                raise
            self._snapshot_at_last_save = self._stats_snapshot()
        self._next_save_time = monotonic() + _SECONDS_BETWEEN_SAVES

    def _stats_snapshot(self) -> tuple[bytes, int]:
        """`stats` pickled without its failures, which only grow, and the number of failures."""
        without_failures = copy(self.stats)
        without_failures.failures = []
        return pickle.dumps(without_failures), len(self.stats.failures)  # the quickest deep copy
