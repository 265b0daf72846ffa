"""A replay that is written as its game goes, so that a crash loses no action."""

import errno
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Self

from trashgolf._util import files
from trashgolf._util.conversion import json_line
from trashgolf._util.streams import is_gzip
from trashgolf._util.system import sync_to_disk
from trashgolf._util.wording import printable
from trashgolf.core.events import Event
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.game.history import is_continuation
from trashgolf.game.loading import read_game
from trashgolf.table.loop import check_playable

Destination = files.PathLike | IO[bytes]


class Journal:
    """Keeps a game's replay in a path or a binary file, and is that file's only writer.

    Call `write` after each move, or give the journal to a `Table`. A file that exists is refused
    without `overwrite`. `written` is the number of the game's events that the file holds.

    >>> game = tg.new_game("golf")
    >>> with tg.Journal(game, "game.jsonl") as journal:
    ...     game.apply("flip 1")
    ...     journal.write()
    >>> with tg.Journal.resume("game.jsonl") as journal:
    ...     journal.game.actions
    (Action('flip 1'),)
    """

    game: Game
    _display_name: str
    _file: IO[bytes]
    _written_events: Sequence[Event] | None = None  # None until the first write

    def __init__(self, game: Game, out: Destination, *, overwrite: bool = False) -> None:
        if isinstance(out, str | os.PathLike) and files.is_named_gzip(out):
            raise InvalidArgument(
                "a game is written as it goes, which a gzip cannot be; end the name in .jsonl"
            )
        self._open(out, overwrite)
        self.game, self.written = game, 0

    @classmethod
    def resume(cls, path: files.PathLike) -> Self:
        """Lock a replay and load its one game. The first write repairs a truncated file."""
        if files.is_pipe_or_device(path) or is_gzip(path):
            raise InvalidArgument(
                f"{printable(os.fspath(path))} cannot be added to, as it is a gzip or a stream; "
                "let the game go on in a copy, as with --out FILE"
            )
        journal = cls.__new__(cls)
        journal._open(path, overwrite=True)
        try:
            saved = read_game(path)
            check_playable(saved.game)
        except BaseException:
            journal.close()
            raise
        journal.game, journal.written = saved.game, len(saved.lines)
        return journal

    def write(self, *, sync: bool = True) -> None:
        """Bring the file up to date, after an undo too. With `sync`, wait for the disk."""
        events = self.game.events
        with files.os_errors_with_path(self._display_name):
            if self._written_events is not None and is_continuation(events, self._written_events):
                new_events = events[len(self._written_events) :]
                self._append(b"".join(json_line(event.to_dict()) for event in new_events))
            else:
                self._rewrite()
            self._written_events, self.written = events, len(events)
            if sync and self._path:
                sync_to_disk(self._file.fileno())

    def close(self) -> None:
        """Close the file and release its lock."""
        self._file_resources.close()
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _open(self, destination: Destination, overwrite: bool) -> None:
        self._resources = ExitStack()  # the lock, or an open device
        self._file_resources = ExitStack()  # closes `_file`, which each rewrite opens anew
        self._path: Path | None = None  # None for a stream or a device
        if not isinstance(destination, str | os.PathLike):
            self._file, self._display_name = destination, "the replay's stream"
            return
        self._display_name = os.fspath(destination)
        if files.is_pipe_or_device(destination):
            self._file = self._resources.enter_context(open(destination, "ab", buffering=0))  # noqa: SIM115
            return
        self._resources.enter_context(files.write_lock(destination))
        self._path, self._may_overwrite = Path(os.path.realpath(destination)), overwrite
        if not overwrite and os.path.lexists(destination):
            self.close()
            raise FileExistsError(errno.EEXIST, "the file exists", self._display_name)

    def _rewrite(self) -> None:
        replay, path = self.game.dumps(), self._path
        if path is None:
            if self._written_events is not None:
                raise InvalidArgument("a move cannot be taken back from a replay that was streamed")
            self._append(replay)
            return
        self._file_resources.close()
        if not path.is_file() or path.stat().st_size != len(replay) or path.read_bytes() != replay:
            with (
                files.os_errors_with_path(self._display_name, path),
                files.atomic_write(path, self._may_overwrite) as draft,
            ):
                draft.write(replay)
        self._file = self._file_resources.enter_context(path.open("ab", buffering=0))
        self._may_overwrite = True
        files.lock_open_file(self._file, self._display_name)

    def _append(self, data: bytes) -> None:
        remaining = data
        try:
            while remaining:
                byte_count = self._file.write(remaining)
                remaining = remaining[byte_count:]
        except OSError:
            if self._path:  # undo the partial write, so that a resumed game lacks the failed move
                self._file.truncate(self._path.stat().st_size - len(data) + len(remaining))
            raise
        self._file.flush()
