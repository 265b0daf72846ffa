"""Writing files so that a failure harms nothing: one writer at a time, and all or nothing."""

import errno
import glob
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, cast

from trashgolf._util.wording import printable
from trashgolf.errors import FileLocked

PathLike = str | os.PathLike[str]


def is_device(path: PathLike) -> bool:
    """Whether the path is a pipe or a device, which is written to and never replaced."""
    is_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return os.path.exists(path) and (
        is_descriptor or not (os.path.isfile(path) or os.path.isdir(path))
    )


def is_named_gzip(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".gz")


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Be the file's only writer, or raise `FileLocked`.

    The lock is on a hidden file beside it, because a rewrite replaces the file itself.
    """
    from filelock import FileLock, Timeout  # noqa: PLC0415 - slow, and readers never need it

    if is_device(path):
        yield
        return
    marker = _lock_path(path)
    if not marker.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    lock = FileLock(marker)
    try:
        with errors_naming(path):
            lock.acquire(blocking=False)
    except Timeout:
        raise _in_use(path) from None
    try:
        with suppress(OSError), open(path, "rb") as present:
            claim(present, path)
        yield
    finally:
        # Safe while it is held: filelock checks that what it locked is still linked.
        with suppress(OSError):
            marker.unlink()
        lock.release()


def claim(file: IO[bytes], path: PathLike) -> None:
    """Lock the open file itself until it is closed, since it may be renamed or have two names."""
    if sys.platform != "win32":  # where an open file cannot be renamed
        import fcntl  # noqa: PLC0415

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _in_use(path) from None


@contextmanager
def replacing(path: PathLike, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` only once it is whole and on the disk.

    Without `overwrite`, a file that is there by then stays, and the error says where ours is.
    """
    if is_device(path):
        with errors_naming(path), open(path, "ab") as device:
            yield device
        return
    target = Path(os.path.realpath(path))
    with _draft_for(path) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()
        is_placed = _put_in_place(Path(file.name), target, overwrite)
    _sync_folder(target.parent)
    if not is_placed:
        cause = f"the file appeared meanwhile and was left alone; the output is in {file.name}"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(path))


def check_writable(path: PathLike) -> None:
    """Raise what `replacing` would raise, so that it is known before long work."""
    if not is_device(path):
        with _draft_for(path) as file:
            pass
        os.unlink(file.name)


@contextmanager
def _draft_for(path: PathLike) -> Iterator[IO[bytes]]:
    """A new file beside it, removed if there is an error. Not hidden, as a kill leaves it."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f"{_draft_stem(target)}.{os.urandom(4).hex()}.partial")
    with errors_naming(path, draft, target):
        file = draft.open("xb")
        try:
            with file:
                with suppress(FileNotFoundError):
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                    target.open("ab").close()  # a rename alone would ignore a read-only file
                yield file
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


def drafts_of(path: PathLike) -> list[Path]:
    """The drafts that killed writers of this file have left, the latest first."""
    target = Path(os.path.realpath(path))
    drafts = target.parent.glob(f"{glob.escape(_draft_stem(target))}.{'[0-9a-f]' * 8}.partial")
    return sorted(drafts, key=lambda draft: -draft.stat().st_mtime_ns)


def beside(path: PathLike, ending: str) -> Path:
    """A file next to this one, named after it."""
    target = Path(os.path.realpath(path))
    is_long = len(os.fsencode(target.name)) > 230
    return target.with_name((_draft_stem(target) if is_long else target.name) + ending)


def _draft_stem(target: Path) -> str:
    """Short enough for any file system, and still that of one file alone."""
    name = target.name
    return name if len(name) <= 50 else f"{name[:42]}{sha256(os.fsencode(name)).hexdigest()[:8]}"


def _put_in_place(draft: Path, target: Path, overwrite: bool) -> bool:
    if not overwrite:
        try:
            target.touch(exist_ok=False)  # takes the name only if it is free, in one step
        except FileExistsError:
            return False
    draft.replace(target)
    return True


@contextmanager
def saving(path: PathLike, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Lock and replace a file, as gzip if its name ends in `.gz`."""
    with locked(path), replacing(path, overwrite) as file:
        if not is_named_gzip(path):
            yield file
            return
        from gzip import GzipFile  # noqa: PLC0415 - readers never need it

        # Without a name and a time, equal games are equal files.
        with GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            yield cast("IO[bytes]", packed)


@contextmanager
def errors_naming(path: PathLike, *helpers: Path) -> Iterator[None]:
    """Make an error that names no file, or one of our helper files, name the user's."""
    try:
        yield
    except OSError as error:
        named = str(error.filename)
        if error.errno and (error.filename is None or named.endswith(".lock")):
            error.filename = os.fspath(path)
        elif named in map(str, helpers):
            error.filename, error.filename2 = os.fspath(path), None
        raise


def _in_use(path: PathLike) -> FileLocked:
    name = printable(os.fspath(path))
    return FileLocked(f"{name} is being written by another program; let that one finish first")


def _lock_path(path: PathLike) -> Path:
    target = Path(os.path.realpath(path))
    name_hash = sha256(os.fsencode(os.path.normcase(target.name))).hexdigest()[:16]
    return target.parent / f".trashgolf-{name_hash}.lock"


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
