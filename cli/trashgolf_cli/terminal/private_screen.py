"""A screen of its own for what only one person may see, which leaves no trace when it closes."""

import sys

from trashgolf_cli.terminal.screen import Screen


class PrivateScreen:
    """`seat` is whose private screen is open, or None."""

    def __init__(self, screen: Screen) -> None:
        self.seat: int | None = None
        self._console = screen.console

    def open(self, seat: int) -> None:
        self.seat = seat
        self._console.set_alt_screen(True)
        self._console.clear()

    def close(self) -> None:
        if self.seat is None:
            return
        self.seat = None
        self._console.clear()
        if not self._console.set_alt_screen(False) or self._console.is_dumb_terminal:
            print("\n" * self._console.height, file=sys.stderr)  # all that such a terminal can do
