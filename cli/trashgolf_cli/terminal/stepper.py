"""The viewer of `replay --step`, which goes forward and back one frame for each key press."""

import sys
from collections.abc import Sequence

import trashgolf as tg
from trashgolf import render
from trashgolf._util import is_terminal
from trashgolf_cli.terminal.keyboard import read_keys
from trashgolf_cli.terminal.screen import Screen

# These are prompt_toolkit's names: "c-m" and "c-j" are Enter, "c-h" Backspace, and "c-d" Ctrl-D.
_KEYS_BY_COMMAND = {
    "next": ("n", "l", "j", " ", "c-m", "c-j", "right"),
    "back": ("p", "h", "k", "b", "c-h", "left"),
    "next round": ("]", "down", "pagedown"),
    "previous round": ("[", "up", "pageup"),
    "start": ("g", "home"),
    "end": ("G", "end"),
    "quit": ("q", "Q", "escape", "c-d"),
}
_HELP = "n/p or arrows: step   [ ]: round   g/G: start, end   q: quit"


def step_through(
    screen: Screen, frames: Sequence[render.Frame], own_seat: int | None, start_action_count: int
) -> None:
    """Show the frames until the user quits."""
    if not screen.is_terminal or not is_terminal(sys.stdin):
        raise tg.InvalidArgument(
            "--step needs a terminal to read keys from; --at N shows one table"
        )
    frame_index = next(
        (i for i, frame in enumerate(frames) if frame.action_count >= start_action_count), 0
    )

    def on_key(key: str) -> bool:
        """Move as the key says, and return False to quit."""
        nonlocal frame_index
        frame_index = _index_after_key(frames, frame_index, key)
        return key not in _KEYS_BY_COMMAND["quit"]

    with screen.console.screen(hide_cursor=False):
        read_keys(on_key, redraw=lambda: _draw(screen, frames, frame_index, own_seat))


def _draw(
    screen: Screen, frames: Sequence[render.Frame], frame_index: int, own_seat: int | None
) -> None:
    frame = frames[frame_index]
    names = [seat.name for seat in frame.scene.seats]
    screen.console.clear()
    progress_text = f"action {frame.action_count} of {frames[-1].action_count}"
    screen.print_lines([f"Round {frame.scene.round_number}, {progress_text}", ""])
    screen.print_card_table(frame.scene, own_seat)
    screen.print_wrapped(
        " ".join(tg.narrate(record, names, symbols=screen.use_symbols) for record in frame.records)
    )
    screen.print_working(names, frame.working_by_seat)
    screen.print_wrapped(_HELP, style="dim")
    sys.stdout.flush()


def _index_after_key(frames: Sequence[render.Frame], frame_index: int, key: str) -> int:
    deal_indexes = [index for index, frame in enumerate(frames) if frame.record_type == "deal"]
    last_index = len(frames) - 1
    index_by_command = {
        "next": min(frame_index + 1, last_index),
        "back": max(frame_index - 1, 0),
        "next round": next((i for i in deal_indexes if i > frame_index), last_index),
        "previous round": next((i for i in reversed(deal_indexes) if i < frame_index), 0),
        "start": 0,
        "end": last_index,
    }
    for command, index in index_by_command.items():
        if key in _KEYS_BY_COMMAND[command]:
            return index
    return frame_index
