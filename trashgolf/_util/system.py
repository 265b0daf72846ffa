"""What differs between Windows and other systems: command lines, folders, terminals and limits."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any


def is_windows() -> bool:
    return sys.platform == "win32"


def data_folder() -> Path:
    from platformdirs import user_data_path  # noqa: PLC0415 - most programs never need it

    return Path(os.environ.get("TRASHGOLF_DATA") or user_data_path("trashgolf", appauthor=False))


def server_tables_folder() -> Path:
    return data_folder() / "tables"


def split_command(text: str) -> list[str]:
    """Split a command by this system's quoting rules. Raises `ValueError` for an open quote."""
    if sys.platform == "win32":
        import mslex  # noqa: PLC0415 - installed only on Windows

        return mslex.split(text, like_cmd=False)
    return shlex.split(text)


def shell_quote(text: str) -> str:
    """Quote the text as one argument of a command that a person will paste into a shell."""
    if sys.platform == "win32":
        import mslex  # noqa: PLC0415 - installed only on Windows

        return mslex.quote(text)
    return shlex.quote(text)


def kill_descendants(pid: int) -> None:
    import psutil  # noqa: PLC0415 - slow, and seldom needed

    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def kill_orphans(pid: int, started_at: float) -> None:
    """Kill the children of a dead process. On Windows they keep its id as their parent's.

    Ids are reused, so spare any process created before `started_at`, when the dead one started.
    """
    import psutil  # noqa: PLC0415 - slow, and seldom needed

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.ppid() == pid and process.create_time() >= started_at:
                kill_descendants(process.pid)
                process.kill()


def is_terminal(stream: IO[Any]) -> bool:
    """Whether the stream is a terminal. `isatty` is not enough: on Windows it is true of NUL."""
    if sys.platform == "win32" and stream.isatty():
        import ctypes  # noqa: PLC0415
        import msvcrt  # noqa: PLC0415

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()


def sync_to_disk(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where `fsync` stops at the drive's cache
        import fcntl  # noqa: PLC0415

        with suppress(OSError):  # a network drive may not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def allow_open_files(count: int) -> None:
    """Raise the limit on open files to `count`, or as near as is allowed. macOS starts at 256."""
    if sys.platform != "win32":
        import resource  # noqa: PLC0415

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        new_limit = count if hard_limit == resource.RLIM_INFINITY else min(count, hard_limit)
        if soft_limit != resource.RLIM_INFINITY and soft_limit < new_limit:
            resource.setrlimit(resource.RLIMIT_NOFILE, (new_limit, hard_limit))
