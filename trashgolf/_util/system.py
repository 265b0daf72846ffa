"""What differs between Windows and other systems: command lines, folders, terminals and limits."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

_SYSTEM = os.name


def is_windows() -> bool:
    return _SYSTEM == "nt"


def data_folder() -> Path:
    from platformdirs import user_data_path  # noqa: PLC0415 - most programs never need it

    return Path(os.environ.get("TRASHGOLF_DATA") or user_data_path("trashgolf", appauthor=False))


def tables_folder() -> Path:
    return data_folder() / "tables"


def split_command(text: str) -> list[str]:
    """A command's words, by this system's quoting. Raises `ValueError` for an open quote."""
    if not is_windows():
        return shlex.split(text)
    import mslex  # noqa: PLC0415 - installed only on Windows

    return mslex.split(text, like_cmd=False)


def shell_word(text: str) -> str:
    """The text as one word of a command that a person will paste."""
    if not is_windows():
        return shlex.quote(text)
    import mslex  # noqa: PLC0415 - installed only on Windows

    return mslex.quote(text)


def kill_descendants(pid: int) -> None:
    import psutil  # noqa: PLC0415 - slow, and seldom needed

    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def kill_orphans(pid: int, started_at: float) -> None:
    """On Windows a process keeps its dead parent's id. An older one had another parent."""
    import psutil  # noqa: PLC0415 - slow, and seldom needed

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.ppid() == pid and process.create_time() >= started_at:
                kill_descendants(process.pid)
                process.kill()


def is_terminal(stream: IO[Any]) -> bool:
    """As `isatty`, which on Windows is true of NUL too."""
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
    """Raise this process's limit to that many, as far as it may. macOS starts at 256."""
    if sys.platform != "win32":
        import resource  # noqa: PLC0415

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
