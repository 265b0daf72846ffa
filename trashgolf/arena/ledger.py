"""A run's count and its replays, kept to the same games however the run ends."""

import pickle
from collections.abc import Callable
from time import monotonic
from typing import Generic

from trashgolf.arena.count import Count, Result
from trashgolf.arena.deals import Deal

_SAVE_SECONDS = 0.25
_SAVE_BYTES = 256 * 1024


class Ledger(Generic[Result]):
    def __init__(
        self, count: Count[Result], write: Callable[[bytes], object] | None = None
    ) -> None:
        self.count = count
        self._write = write
        self._saved = pickle.dumps(count)  # the quickest deep copy
        self._unsaved = bytearray()
        self._save_at = 0.0

    def add(self, deal: Deal) -> None:
        self.count.add_deal(deal.games)
        self._unsaved += deal.replays
        if len(self._unsaved) >= _SAVE_BYTES or monotonic() >= self._save_at:
            self.save()

    def save(self) -> None:
        """If the replays cannot be written, their games leave the count."""
        replays, self._unsaved = bytes(self._unsaved), bytearray()
        if replays and self._write:
            try:
                self._write(replays)
            except OSError:
                self.count = pickle.loads(self._saved)
                raise
            self._saved = pickle.dumps(self.count)
        self._save_at = monotonic() + _SAVE_SECONDS
