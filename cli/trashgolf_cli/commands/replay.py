"""`trashgolf replay`."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Annotated

import typer

from trashgolf.actions import KINDS
from trashgolf.display.frames import Camera, Eyes, Frame
from trashgolf.display.rulebook import opening_line
from trashgolf.errors import InvalidArgument
from trashgolf.events import Entry
from trashgolf.game.loading import game_of
from trashgolf.replay.canonical import as_seen, entry_lines, header_line, record_line, seat_header
from trashgolf.replay.report import caveat, report_on
from trashgolf.replay.transcript import Transcript, excerpt_note
from trashgolf.text import listed
from trashgolf_cli import options, output
from trashgolf_cli.paths import STANDARD_STREAM, check_new, check_not_read, pick_game, writing
from trashgolf_cli.terminal.progress import progress_bar
from trashgolf_cli.terminal.scorecard import game_scorecard
from trashgolf_cli.terminal.screen import Screen
from trashgolf_cli.terminal.stepper import step_through

_CLASHES = (
    ("--seat", "--reveal"),
    ("--round", "--at"),
    ("--json", "--step"),
    *(("--html", other) for other in ("--json", "--step", "--round", "--at")),
)


def command(
    path: options.ReplayFile,
    *,
    step: Annotated[bool, typer.Option("--step", help="Go forward and back by key.")] = False,
    round_number: Annotated[
        int | None, typer.Option("--round", metavar="N", help="Show one round.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="N", help="Show the table after N actions.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what that seat saw; from 0.")
    ] = None,
    index: options.Index = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="Show face-down cards too.")] = False,
    pages: Annotated[
        list[str] | None,
        typer.Option("--html", metavar="OUT", help="Write a viewer that works offline."),
    ] = None,
    analyze: Annotated[
        bool, typer.Option("--analyze", help="Put marks and better moves in the viewer.")
    ] = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Tell a recorded game turn by turn, or write it as a web page.

    \b
    Examples:
      trashgolf replay game.jsonl --step
      trashgolf replay game.jsonl --html game.html --analyze
      trashgolf replay game.jsonl --seat 1 --json > seat-1.log
      trashgolf replay game.jsonl --at 12 --json > branch.jsonl
    """
    html = options.one_file("--html", pages)
    values = {"--seat": seat, "--round": round_number, "--at": at, "--html": html}
    flags = {"--reveal": reveal, "--json": as_json, "--step": step}
    given = {name for name, value in values.items() if value is not None}
    for pair in _CLASHES:
        if given.union(name for name, is_on in flags.items() if is_on).issuperset(pair):
            raise InvalidArgument(f"{listed(pair)} cannot be used together")
    if analyze and html is None:
        raise InvalidArgument("--analyze goes with --html; for text, use 'trashgolf analyze'")
    if html is not None:
        check_not_read(html, [path])
        check_new(html, force)
    game = pick_game(path, index)
    _check_range("--seat", seat, 0, game.state.seats - 1)
    _check_range("--round", round_number, 1, game.state.round)
    _check_range("--at", at, 0, game.state.action_count)
    eyes = Eyes(seat, draws=seat is None, under=reveal)
    if html is not None:
        _write_viewer(game, html, force, eyes, analyze)
    elif as_json:
        if round_number is not None and round_number > 1:
            output.note(f"note: {excerpt_note(round_number)}")
        _print_records(game, seat, _chosen(game.state.entries(), round_number, at))
    else:
        _tell(game, eyes, step, round_number, at)


def _check_range(option: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise InvalidArgument(f"{option} is from {low} to {high} in this game, not {value}")


def _chosen(entries: Iterable[Entry], round_number: int | None, at: int | None) -> Iterator[Entry]:
    current = actions = 0
    for entry in entries:
        if actions == at and entry[0] in {*KINDS, "stop", "forfeit"}:
            return
        current += entry[0] == "deal"
        actions += entry[0] in KINDS
        if round_number in {None, current}:
            yield entry


def _print_records(game: Transcript, seat: int | None, entries: Iterable[Entry]) -> None:
    with writing(STANDARD_STREAM, force=False) as file:
        if seat is None:
            file.write(header_line(game.header) + entry_lines(entries))
        else:
            file.write(record_line(seat_header(game.header, seat)))
            file.write(entry_lines(as_seen(entry, seat) for entry in entries))


def _write_viewer(game: Transcript, path: str, force: bool, eyes: Eyes, analyze: bool) -> None:
    from trashgolf.viewer.page import page_of  # noqa: PLC0415 - it loads the bots

    with progress_bar("Analysing") as progress:
        page = page_of(game, eyes.seat, analyze, reveal=eyes.under, progress=progress)
    with writing(path, force) as file:
        file.write(page.encode())


def _tell(
    game: Transcript, eyes: Eyes, step: bool, round_number: int | None, at: int | None
) -> None:
    screen, names = Screen(output.results()), game.header.players
    entries = game.state.entries()
    frames: Iterable[Frame] = Camera(game.header, eyes).film(
        entries if step else _chosen(entries, None, at)
    )
    if round_number is not None:
        frames = takewhile(lambda frame: frame.scene.round <= round_number, frames)
        frames = (frame for frame in frames if frame.scene.round == round_number)
    if step:
        step_through(screen, list(frames), eyes.seat, start=at or 0)
        return
    screen.wrapped(opening_line(game.header.game, game.header.rules))
    if words := caveat(report_on(game), eyes.seat):
        screen.wrapped(f"note: {words}")
    for frame in frames if at is None else deque(frames, maxlen=1):
        screen.story(frame.entries, names)
        if at is not None or frame.phase in {"start", "over"} or frame.entries[0][0] == "deal":
            screen.table(frame.scene, eyes.seat)
        screen.working(names, frame.working)
    if at is None and round_number is None:
        screen.lines(game_scorecard(game_of(game), screen.width))
