"""`replay --step`: one frame at a time, forward and back by key."""

import sys
from collections.abc import Sequence

from trashgolf.display.frames import Frame
from trashgolf.display.story import tell
from trashgolf.errors import InvalidArgument
from trashgolf_cli.terminal.keyboard import keyboard
from trashgolf_cli.terminal.screen import Screen

# Letters, then the arrow, paging, Home and End keys of terminals and of Windows.
_KEYS = {
    "next": ("n", "l", "j", " ", "\r", "\n", "\x1b[C", "\x1bOC", "\xe0M"),
    "back": ("p", "h", "k", "b", "\x7f", "\x1b[D", "\x1bOD", "\xe0K"),
    "next round": ("]", "\x1b[B", "\x1bOB", "\x1b[6~", "\xe0P"),
    "previous round": ("[", "\x1b[A", "\x1bOA", "\x1b[5~", "\xe0H"),
    "start": ("g", "\x1b[H", "\x1b[1~", "\x1bOH", "\xe0G"),
    "end": ("G", "\x1b[F", "\x1b[4~", "\x1bOF", "\xe0O"),
    "quit": ("q", "Q", "\x1b", "\x04"),
}
_HELP = "n/p or arrows: step   [ ]: round   g/G: start, end   q: quit"


def step_through(screen: Screen, frames: Sequence[Frame], seat: int | None, start: int) -> None:
    """Begins at the table after `start` actions."""
    if not screen.is_terminal or not sys.stdin.isatty():
        raise InvalidArgument("--step needs a terminal to read keys from; --at N shows one table")
    place = next((i for i, frame in enumerate(frames) if frame.actions >= start), 0)
    with keyboard() as pressed, screen.console.screen(hide_cursor=False):
        while True:
            _draw(screen, frames, place, seat)
            try:
                keys = pressed()
            except EOFError:
                return
            if not keys or any(key in _KEYS["quit"] for key in keys):
                return
            for key in keys:
                place = _moved(frames, place, key)


def _draw(screen: Screen, frames: Sequence[Frame], place: int, seat: int | None) -> None:
    frame = frames[place]
    names = [seated.name for seated in frame.scene.seats]
    screen.console.clear()
    screen.lines([f"Round {frame.scene.round}, action {frame.actions} of {frames[-1].actions}", ""])
    screen.table(frame.scene, seat)
    screen.wrapped(" ".join(tell(entry, names, screen.symbols) for entry in frame.entries))
    screen.working(names, frame.working)
    screen.wrapped(_HELP, style="dim")
    sys.stdout.flush()


def _moved(frames: Sequence[Frame], place: int, key: str) -> int:
    deals = [index for index, frame in enumerate(frames) if frame.entries[0][0] == "deal"]
    last = len(frames) - 1
    places = {
        "next": min(place + 1, last),
        "back": max(place - 1, 0),
        "next round": next((deal for deal in deals if deal > place), last),
        "previous round": next((deal for deal in reversed(deals) if deal < place), 0),
        "start": 0,
        "end": last,
    }
    return next((there for move, there in places.items() if key in _KEYS[move]), place)
