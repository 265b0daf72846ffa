"""Single key presses from a terminal."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

_KEY = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]|[\x00\xe0].|.", re.DOTALL)
_WHOLE_BUFFER = 4096  # a smaller read could cut an arrow key's sequence in two


@contextmanager
def keyboard() -> Iterator[Callable[[], list[str]]]:
    """Gives a function that waits for keys, and returns all those pressed since its last call."""
    if sys.platform == "win32":
        yield lambda: _KEY.findall(typer.getchar())
    else:
        # Here getchar would throw away the keys that were pressed between two calls.
        import termios  # noqa: PLC0415 - not on Windows
        import tty  # noqa: PLC0415

        terminal = sys.stdin.fileno()
        before = termios.tcgetattr(terminal)

        def pressed() -> list[str]:
            tty.setcbreak(terminal, termios.TCSANOW)  # again, as Ctrl-Z lets the shell undo it
            return _KEY.findall(os.read(terminal, _WHOLE_BUFFER).decode("ascii", "replace"))

        try:
            tty.setcbreak(terminal, termios.TCSANOW)
            yield pressed
        finally:
            termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


def forget_early_keys() -> None:
    """Throw away what was typed before the question, which may have been meant for another."""
    if not sys.stdin.isatty():
        return
    if sys.platform == "win32":
        import msvcrt  # noqa: PLC0415 - only on Windows

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios  # noqa: PLC0415 - not on Windows

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
