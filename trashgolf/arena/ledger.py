"""A simulation's tally and its replays, kept to the same games however the run ends."""

from collections.abc import Callable
from time import monotonic

from trashgolf.arena.tally import Tally

_SAVE_SECONDS = 0.25
_SAVE_BYTES = 256 * 1024


class Ledger:
    def __init__(self, entrants: int) -> None:
        self.tally = Tally(entrants)
        self.write: Callable[[bytes], object] | None = None
        self._saved = Tally(entrants)
        self._unsaved = bytearray()
        self._save_at = 0.0

    def add(self, add_to: Callable[[Tally], None], replays: bytes) -> None:
        add_to(self.tally)
        self._unsaved += replays
        if len(self._unsaved) >= _SAVE_BYTES or monotonic() >= self._save_at:
            self.save()

    def save(self) -> None:
        """If the replays cannot be written, their games leave the tally."""
        replays, self._unsaved = bytes(self._unsaved), bytearray()
        if replays and self.write:
            try:
                self.write(replays)
            except OSError:
                self.tally = self._saved
                raise
            self._saved = Tally(self.tally.entrants)
            self._saved.merge(self.tally)
        self._save_at = monotonic() + _SAVE_SECONDS
