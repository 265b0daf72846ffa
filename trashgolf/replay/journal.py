"""A replay that is written as its game goes, so that a crash loses no action."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from trashgolf.engine.state import State
from trashgolf.files import PathLike, blamed_on, claim, is_device, replacing
from trashgolf.header import Header
from trashgolf.replay.canonical import entry_lines, header_line


class Journal:
    """Appends what a state has logged since the last call."""

    def __init__(self, file: IO[bytes], name: PathLike, state: State, durable: bool) -> None:
        self._file = file
        self._name = name
        self._state = state
        self._durable = durable
        self._written = state.log_length()

    def catch_up(self, sync: bool) -> None:
        """With `sync`, wait for the disk: a bot would make its move again, a person might not."""
        entries = self._state.entries(self._written)
        self.write(entry_lines(entries))
        self._written += len(entries)
        if sync and self._durable:
            with blamed_on(self._name):
                os.fsync(self._file.fileno())

    def write(self, data: bytes) -> None:
        with blamed_on(self._name):
            while data:
                data = data[self._file.write(data) :]
            self._file.flush()


def stream_journal(file: IO[bytes], name: PathLike, header: Header, state: State) -> Journal:
    """A journal on a pipe or a device, starting with the game so far."""
    journal = Journal(file, name, state, durable=False)
    journal.write(header_line(header) + entry_lines(state.entries()))
    return journal


@contextmanager
def file_journal(path: PathLike, header: Header, state: State) -> Iterator[Journal]:
    """A journal on a file that the caller has locked. It is first made the game so far."""
    if is_device(path):
        with open(path, "ab", buffering=0) as device:
            yield stream_journal(device, path, header, state)
        return
    so_far = header_line(header) + entry_lines(state.entries())
    target = Path(path)
    if (
        not target.is_file()
        or target.stat().st_size != len(so_far)
        or target.read_bytes() != so_far
    ):
        with replacing(path) as draft:
            draft.write(so_far)
    with open(path, "ab", buffering=0) as file:
        claim(file, path)
        yield Journal(file, path, state, durable=True)
