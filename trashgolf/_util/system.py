"""What differs between Windows and other systems: command lines, folders and processes."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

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
