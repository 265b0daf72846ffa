"""The replay file of a run, which is valid after each append even if its writer is killed.

It is written as a draft, which is renamed at the end. The file and each draft have a run info file
beside them (see `run_info`).
"""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from trashgolf._util.files import (
    PathLike,
    atomic_write,
    is_named_gzip,
    is_pipe_or_device,
    locked_atomic_write,
    sibling_path,
)

# The same gzip header as in our other files. It replaces zlib's, which varies with the OS.
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"


class ResumeState(NamedTuple):
    """The replays and run info that a resumed archive starts with, and the files it replaces."""

    replay_blocks: Iterable[bytes]
    replaced_files: Sequence[Path]
    run_info: bytes


def run_info_path(replay_path: PathLike) -> Path:
    return sibling_path(replay_path, ".run-info")


@contextmanager
def open_archive(
    destination: PathLike | IO[bytes], overwrite: bool, resume_state: ResumeState | None = None
) -> Iterator[Callable[[bytes, bytes], object]]:
    """Yield a function that adds replays and run info. A stream gets only the replays.

    What was added is kept even after an error. The caller holds the file's lock.
    """
    if not isinstance(destination, str | os.PathLike):
        yield lambda replays, _run_info: destination.write(replays)
    elif is_pipe_or_device(destination):
        with locked_atomic_write(destination) as device:
            yield lambda replays, _run_info: device.write(replays)
    else:
        pending_error = None
        replay_blocks, replaced_files, run_info = resume_state or ((), (), b"")
        with ExitStack() as cleanup:
            may_overwrite = overwrite or Path(destination) in replaced_files
            with atomic_write(destination, may_overwrite, keep_draft=True) as file:
                draft = _Draft(file, is_named_gzip(destination))
                cleanup.callback(draft.remove_orphaned_info)
                for block in replay_blocks:  # an error here leaves the older files as they are
                    draft.add(block, run_info)
                    run_info = b""  # it goes with the first block only
                try:
                    yield draft.add
                except BaseException as error:
                    if draft.is_empty:
                        raise  # an empty draft must not replace an existing file
                    pending_error = error  # raised once the draft has been renamed
            run_info_path(file.name).replace(run_info_path(destination))
        for old_file in set(replaced_files) - {Path(destination)}:
            old_file.unlink(missing_ok=True)
            run_info_path(old_file).unlink(missing_ok=True)
        if pending_error:
            raise pending_error


class _Draft:
    """The file being written. In gzip, each append ends with a trailer that the next overwrites."""

    def __init__(self, file: IO[bytes], is_gzip: bool) -> None:
        self.is_empty = True
        self._path, self._descriptor = Path(file.name), file.fileno()
        self._size_before_trailer = 0
        self._trailer = b""
        self._compressor = zlib.compressobj(6, wbits=16 + zlib.MAX_WBITS) if is_gzip else None

    def add(self, replays: bytes, run_info: bytes) -> None:
        """Append replays. After an error the file is as it was, and nothing more may be added."""
        if run_info:  # the run info is written first, so that no saved replay lacks it
            with run_info_path(self._path).open("ab") as info_file:
                info_file.write(run_info)
        data, trailer = replays, b""
        if self._compressor:
            data, trailer = self._compressor.compress(replays), self._compressor.copy().flush()
            if self.is_empty:
                data = _GZIP_HEADER + data[len(_GZIP_HEADER) :]
        try:
            self._overwrite_tail(data + trailer)
        except OSError:
            self._overwrite_tail(self._trailer)
            raise
        self.is_empty, self._trailer = False, trailer
        self._size_before_trailer += len(data)

    def remove_orphaned_info(self) -> None:
        if not self._path.exists():
            run_info_path(self._path).unlink(missing_ok=True)

    def _overwrite_tail(self, data: bytes) -> None:
        end = os.lseek(self._descriptor, self._size_before_trailer, os.SEEK_SET) + len(data)
        while data:
            data = data[os.write(self._descriptor, data) :]
        os.ftruncate(self._descriptor, end)
