"""An output file that is valid after each append, even if its writer is killed.

Each such file, and each draft of it, has its run info in a file beside it.
"""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from trashgolf._util.files import PathLike, beside, is_device, is_named_gzip, replacing, saving

# As `saving` writes it: zlib's own would name the system, and equal games are equal files.
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"


class ResumeState(NamedTuple):
    """The bytes that an archive goes on from, and the files that it then takes the place of."""

    blocks: Iterable[bytes]
    files: Sequence[Path]
    info: bytes


def info_path(replays: PathLike) -> Path:
    return beside(replays, ".run-info")


@contextmanager
def archive(
    out: PathLike | IO[bytes], overwrite: bool, start: ResumeState | None = None
) -> Iterator[Callable[[bytes, bytes], object]]:
    """Yield a function that adds replays and run info. A stream gets only the replays.

    After an error, what was added is put in place too. The caller holds the file's lock.
    """
    if not isinstance(out, str | os.PathLike):
        yield lambda replays, _info: out.write(replays)
    elif is_device(out):
        with saving(out) as device:
            yield lambda replays, _info: device.write(replays)
    else:
        failure, (blocks, files, info) = None, start or ((), (), b"")
        with ExitStack() as cleanup:
            with replacing(out, overwrite or Path(out) in files) as file:
                draft = _Draft(file, is_named_gzip(out))
                cleanup.callback(draft.drop_stray_info)
                for block in blocks:  # an error here leaves the older files as they are
                    draft.add(block, info)
                    info = b""
                try:
                    yield draft.add
                except BaseException as error:
                    if draft.is_empty:
                        raise  # so that a file with nothing in it replaces none
                    failure = error
            info_path(file.name).replace(info_path(out))
        for older in set(files) - {Path(out)}:
            older.unlink(missing_ok=True)
            info_path(older).unlink(missing_ok=True)
        if failure:
            raise failure


class _Draft:
    """Each append ends with a gzip trailer, which the next append overwrites."""

    def __init__(self, file: IO[bytes], is_gzip: bool) -> None:
        self.is_empty = True
        self._path, self._descriptor = Path(file.name), file.fileno()
        self._size = 0
        self._ending = b""
        self._packer = zlib.compressobj(6, wbits=16 + zlib.MAX_WBITS) if is_gzip else None

    def add(self, data: bytes, info: bytes) -> None:
        """After an error the file is as it was before, and nothing more may be added."""
        if info:  # it goes first, so that no replay is ever without it
            with info_path(self._path).open("ab") as beside_it:
                beside_it.write(info)
        ending = b""
        if self._packer:
            data, ending = self._packer.compress(data), self._packer.copy().flush()
            if self.is_empty:
                data = _GZIP_HEADER + data[len(_GZIP_HEADER) :]
        try:
            self._end_with(data + ending)
        except OSError:
            self._end_with(self._ending)
            raise
        self.is_empty, self._size, self._ending = False, self._size + len(data), ending

    def drop_stray_info(self) -> None:
        if not self._path.exists():
            info_path(self._path).unlink(missing_ok=True)

    def _end_with(self, data: bytes) -> None:
        end = os.lseek(self._descriptor, self._size, os.SEEK_SET) + len(data)
        while data:
            data = data[os.write(self._descriptor, data) :]
        os.ftruncate(self._descriptor, end)
