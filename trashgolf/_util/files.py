"""Safe file writing: locks, and atomic replacement.

A draft is the temporary `.partial` file that is written first and then renamed to its target.
"""

import errno
import glob
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, cast

from trashgolf._util.system import is_windows, sync_to_disk
from trashgolf._util.wording import printable
from trashgolf.errors import FileLocked

PathLike = str | os.PathLike[str]

_RENAME_RETRY_COUNT, _RENAME_RETRY_SECONDS = 40, 0.05
_MAX_NAME_BYTES = 230  # leaves room for a suffix, as most file systems allow 255


def is_pipe_or_device(path: PathLike) -> bool:
    """Whether the path is a pipe or a device, which is written to and never replaced."""
    is_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return os.path.exists(path) and (
        is_descriptor or not (os.path.isfile(path) or os.path.isdir(path))
    )


def is_named_gzip(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".gz")


@contextmanager
def write_lock(path: PathLike) -> Iterator[None]:
    """Hold the file's write lock, or raise `FileLocked`.

    The lock is on a hidden file beside it, because a rewrite replaces the file itself.
    """
    from filelock import FileLock, Timeout  # noqa: PLC0415 - slow, and readers never need it

    if is_pipe_or_device(path):
        yield
        return
    lock_path = _lock_path(path)
    if not lock_path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    lock = FileLock(lock_path)
    try:
        with os_errors_with_path(path):
            lock.acquire(blocking=False)
    except Timeout:
        raise _locked_error(path) from None
    try:
        with suppress(OSError), open(path, "rb") as existing:
            lock_open_file(existing, path)  # only checks that no other writer has it open
        yield
    finally:
        # Deleting a held lock is safe: filelock checks that the file it locked still exists.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()


def lock_open_file(file: IO[bytes], path: PathLike) -> None:
    """Lock the open file itself until it is closed, since it may be renamed or have two names."""
    if sys.platform != "win32":  # Windows needs no lock: it cannot rename an open file
        import fcntl  # noqa: PLC0415

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _locked_error(path) from None


@contextmanager
def atomic_write(
    path: PathLike, overwrite: bool = True, keep_draft: bool = False
) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` only once it is complete and on the disk.

    Without `overwrite`, an existing file is kept, and the error gives the path of the draft. With
    `keep_draft`, a complete draft is kept in the same way if the rename fails. That is for output
    that exists nowhere else, as the other callers can simply write theirs again.
    """
    if is_pipe_or_device(path):
        with os_errors_with_path(path), open(path, "ab") as device:
            yield device
        return
    target = Path(os.path.realpath(path))
    with _open_draft(path) as file:
        yield file
        file.flush()
        sync_to_disk(file.fileno())
        file.close()
        rename_error = None
        try:
            _move_into_place(Path(file.name), target, overwrite)
        except OSError as error:
            if not keep_draft and not isinstance(error, FileExistsError):
                raise
            rename_error = error  # raised later, because an error in this block removes the draft
    _sync_folder(target.parent)
    if rename_error:
        message = f"{rename_error.strerror}; the output is in {file.name}"
        raise OSError(rename_error.errno, message, os.fspath(path))


def check_writable(path: PathLike) -> None:
    """Raise any error that `atomic_write` would raise, so that it is reported before a long run."""
    if not is_pipe_or_device(path):
        with _open_draft(path) as file:
            pass
        os.unlink(file.name)


@contextmanager
def _open_draft(path: PathLike) -> Iterator[IO[bytes]]:
    """Open a new draft beside `path`, and remove it on an error.

    It is not hidden, so that the user can find one that a killed process left.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f"{_shortened_name(target)}.{os.urandom(4).hex()}.partial")
    with os_errors_with_path(path, draft, target):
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
    """Return the drafts that killed writers of this file have left, the latest first."""
    target = Path(os.path.realpath(path))
    drafts = target.parent.glob(f"{glob.escape(_shortened_name(target))}.{'[0-9a-f]' * 8}.partial")
    return sorted(drafts, key=lambda draft: -draft.stat().st_mtime_ns)


def sibling_path(path: PathLike, suffix: str) -> Path:
    """Return the path in the same folder whose name is this file's name plus `suffix`."""
    target = Path(os.path.realpath(path))
    is_long = len(os.fsencode(target.name)) > _MAX_NAME_BYTES
    return target.with_name((_shortened_name(target) if is_long else target.name) + suffix)


def _shortened_name(target: Path) -> str:
    """Return the file's name, shortened with a hash if it is long, so that it stays unique."""
    name = target.name
    return name if len(name) <= 50 else f"{name[:42]}{sha256(os.fsencode(name)).hexdigest()[:8]}"


def _move_into_place(draft: Path, target: Path, overwrite: bool) -> None:
    if not overwrite:
        try:
            target.touch(exist_ok=False)  # takes the name only if it is free, in one step
        except FileExistsError:
            cause = "the file appeared meanwhile and was left alone"
            raise FileExistsError(errno.EEXIST, cause) from None
    try:
        _rename(draft, target)
    except OSError:
        if not overwrite:
            target.unlink()  # the empty file that took the name
        raise


def _rename(draft: Path, target: Path) -> None:
    # On Windows any reader, such as a virus scanner, blocks a rename until it closes the file.
    for _ in range(_RENAME_RETRY_COUNT if is_windows() else 0):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(_RENAME_RETRY_SECONDS)
    draft.replace(target)


@contextmanager
def locked_atomic_write(path: PathLike, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Lock and replace a file, as gzip if its name ends in `.gz`."""
    with write_lock(path), atomic_write(path, overwrite) as file:
        if not is_named_gzip(path):
            yield file
            return
        from gzip import GzipFile  # noqa: PLC0415 - readers never need it

        # Store no file name or time, so that the same content always gives the same bytes.
        with GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as compressed:
            yield cast("IO[bytes]", compressed)


@contextmanager
def os_errors_with_path(path: PathLike, *temporary_files: Path) -> Iterator[None]:
    """Make an `OSError` name `path` if it names no file, a lock file or a temporary file."""
    try:
        yield
    except OSError as error:
        filename = str(error.filename)
        if error.errno and (error.filename is None or filename.endswith(".lock")):
            error.filename = os.fspath(path)
        elif filename in map(str, temporary_files):
            error.filename, error.filename2 = os.fspath(path), None
        raise


def _locked_error(path: PathLike) -> FileLocked:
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
            sync_to_disk(descriptor)
        finally:
            os.close(descriptor)
