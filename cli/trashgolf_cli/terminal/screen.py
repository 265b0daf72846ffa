"""`Screen`, which writes text and tables to a stream within its width, colour and encoding."""

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO, cast

from rich.console import Console
from rich.text import Text

import trashgolf as tg
from trashgolf import render
from trashgolf._util import is_terminal
from trashgolf_cli.output import supports_unicode
from trashgolf_cli.terminal.columns import wrap
from trashgolf_cli.terminal.scorecard import scorecard_lines, working_lines
from trashgolf_cli.terminal.table import draw_table

_PIPE_WIDTH, _MIN_WIDTH, _MAX_WIDTH = 80, 30, 120
_RED_CARD = re.compile(r"(?:10|[2-9AJQK])[♥♦]")
_BOLD_RECORD_TYPES = {"deal", "out", "skip", "round_end", "stop", "forfeit"}


class _Console(Console):
    """A console that raises on a closed pipe instead of exiting, and uses ASCII in the C locale."""

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError

    @property
    def encoding(self) -> str:
        return "utf-8" if supports_unicode(cast("TextIO", self.file)) else "ascii"


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.use_symbols = supports_unicode(stream)  # for suits and card borders
        self.is_terminal = is_terminal(stream)
        # Under NO_COLOR, Rich would still send bold and dim.
        is_plain = not self.is_terminal or os.environ.get("NO_COLOR")
        self.console = _Console(file=stream, color_system=None if is_plain else "auto")

    @property
    def width(self) -> int:
        if not self.is_terminal:
            return _PIPE_WIDTH
        return max(_MIN_WIDTH, min(self.console.width, _MAX_WIDTH))

    def print_lines(self, lines: Iterable[str]) -> None:
        self._stream.write("".join(f"{line}\n" for line in lines))

    def print_blank_line(self) -> None:
        self._stream.write("\n")

    def print_wrapped(self, text: str, hanging_indent: int = 0, style: str = "") -> None:
        """Print the text in a Rich `style`, wrapped to the screen's width."""
        for line in wrap(text, self.width, hanging_indent):
            styled = Text(line, style=style)
            styled.highlight_regex(_RED_CARD, "red")
            self._print_styled(styled)

    def print_card_table(self, scene: render.Scene, own_seat: int | None = None) -> None:
        for line in draw_table(scene, own_seat, self.width, self.use_symbols):
            self._print_styled(line)
        self.print_blank_line()

    def print_narration(self, records: Iterable[Mapping[str, Any]], names: Sequence[str]) -> None:
        """Print a line for each record. The result of the game is left to the scorecard."""
        for record in records:
            if record["type"] != "game_end":
                style = "bold" if record["type"] in _BOLD_RECORD_TYPES else ""
                self.print_wrapped(
                    tg.narrate(record, names, symbols=self.use_symbols),
                    hanging_indent=2,
                    style=style,
                )

    def print_scores(self, game: tg.Game) -> None:
        self.print_lines(scorecard_lines(game.players, game.scores, game.totals, self.width))

    def print_refusal(self, error_message: str, advice: str = "") -> None:
        """Print why an answer was refused. The legal moves are left out, as a prompt lists them."""
        cause = error_message.partition("; legal now")[0]
        self.print_wrapped(f"{cause[0].upper()}{cause[1:]}{advice}.", style="yellow")

    def print_working(self, names: Sequence[str], working: Sequence[str]) -> None:
        if working:
            self.print_lines([*working_lines(names, working, self.width), ""])

    def _print_styled(self, line: Text) -> None:
        line.rstrip()
        if self.console.color_system:
            self.console.print(line, soft_wrap=True)
        else:
            self._stream.write(line.plain + "\n")


class PrivateScreen:
    """The terminal's alternate screen, for one player's hidden cards. `seat` is that player."""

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
            print("\n" * self._console.height, file=sys.stderr)  # scroll the cards out of sight
