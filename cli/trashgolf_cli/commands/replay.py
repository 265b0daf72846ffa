"""The `replay` command, which shows a saved game as text, JSON, notes or a web page."""

from collections import deque
from itertools import accumulate, takewhile
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, json_line
from trashgolf_cli import options, output
from trashgolf_cli.paths import (
    STANDARD_STREAM,
    check_not_an_input,
    check_output_path,
    open_output,
    read_chosen_game,
)
from trashgolf_cli.terminal.progress import progress_bar
from trashgolf_cli.terminal.scorecard import game_scorecard_lines
from trashgolf_cli.terminal.screen import Screen
from trashgolf_cli.terminal.stepper import step_through

_CONFLICTING_OPTIONS = (
    ("--seat", "--reveal"),
    ("--round", "--at"),
    ("--json", "--step"),
    *(("--html", other) for other in ("--json", "--step", "--round", "--at")),
    *(("--notes", other) for other in ("--json", "--step", "--round", "--at", "--html")),
)


def command(
    path: options.ReplayFileArgument,
    *,
    step_by_key: Annotated[
        bool, typer.Option("--step", help="Go forward and back by key.")
    ] = False,
    round_number: Annotated[
        int | None, typer.Option("--round", metavar="N", help="Show one round.")
    ] = None,
    action_count: Annotated[
        int | None, typer.Option("--at", metavar="N", help="Show the table after N actions.")
    ] = None,
    seat: options.SeatOption = None,
    index: options.IndexOption = None,
    reveal: options.RevealOption = False,
    html_paths: Annotated[
        list[str] | None,
        typer.Option("--html", metavar="OUT", help="Write a viewer that works offline."),
    ] = None,
    analyze: Annotated[
        bool, typer.Option("--analyze", help="Put marks and better moves in the viewer.")
    ] = False,
    as_notes: Annotated[
        bool, typer.Option("--notes", help="Print the game as notes for record.")
    ] = False,
    force: options.ForceOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Tell a replay or a seat log turn by turn, or write it as a web page.

    An unfinished game keeps its secrets unless you give --seat or --reveal. But --json alone is a
    copy of the file.

    \b
    Examples:
      trashgolf replay game.jsonl --step
      trashgolf replay game.jsonl --html game.html --analyze
      trashgolf replay game.jsonl --seat 1 --json > seat-1.log
      trashgolf replay game.jsonl --at 12 --json > branch.jsonl
    """
    html_path = options.single_path("--html", html_paths)
    values = {"--seat": seat, "--round": round_number, "--at": action_count, "--html": html_path}
    flags = {"--reveal": reveal, "--json": as_json, "--step": step_by_key, "--notes": as_notes}
    options_used = {name for name, value in values.items() if value is not None}
    options_used |= {name for name, is_on in flags.items() if is_on}
    for pair in _CONFLICTING_OPTIONS:
        if options_used.issuperset(pair):
            raise tg.InvalidArgument(f"{join_words(pair)} cannot be used together")
    if analyze and html_path is None:
        raise tg.InvalidArgument("--analyze goes with --html; for text, use 'trashgolf analyze'")
    if html_path is not None:
        check_not_an_input(html_path, [path])
        check_output_path(html_path, force)
    saved_game = read_chosen_game(path, index)
    game = saved_game.game
    _check_range("--round", round_number, 1, game.round)
    _check_range("--at", action_count, 0, game.action_count)
    # With --at, `--seat next` means the seat to act at that point.
    if action_count is not None and seat is not None and not isinstance(saved_game, tg.SeatLog):
        viewpoint = tg.viewpoint(game.at(action_count), seat, reveal=reveal)
    else:
        viewpoint = tg.viewpoint(saved_game, seat, reveal=reveal)
    if html_path is not None:
        if analyze and viewpoint == tg.Viewpoint():  # an onlooker's
            raise options.seat_required_error(path, saved_game)
        with progress_bar("Analysing") as progress:
            page = tg.to_html(
                saved_game, seat=seat, analyze=analyze, reveal=reveal, progress=progress
            )
        with open_output(html_path, force) as file:
            file.write(page.encode())
    elif as_notes:
        with open_output(STANDARD_STREAM, force=False) as file:
            file.write(tg.to_notes(saved_game, seat=seat, reveal=reveal).encode())
    elif as_json:
        if game.made_up:  # it has invented cards, and a seat log has no tag to say so
            output.warn(render.MADE_UP_WARNING)
        _print_records(saved_game, None if seat is None else viewpoint, round_number, action_count)
    else:
        _narrate(
            saved_game,
            viewpoint,
            round_number,
            action_count,
            mention_stack=seat is None,
            step_by_key=step_by_key,
        )


def _check_range(option: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise tg.InvalidArgument(f"{option} is from {low} to {high} in this game, not {value}")


def _print_records(
    saved_game: tg.SavedGame,
    viewpoint: tg.Viewpoint | None,
    round_number: int | None,
    action_count: int | None,
) -> None:
    """Print the seat log of `viewpoint`, or a copy of the file if `viewpoint` is None."""
    game = saved_game.game if action_count is None else saved_game.game.at(action_count)
    if isinstance(saved_game, tg.SeatLog):
        jsonl = b"".join(map(json_line, saved_game.records[: len(game.events) + 1]))
    elif viewpoint:
        jsonl = b"".join(map(json_line, game.seat_log(viewpoint.seat)))
    else:
        jsonl = game.dumps()
    header, *lines = (line + b"\n" for line in jsonl.split(b"\n")[:-1])
    round_by_line = accumulate(event.type == "deal" for event in game.events)
    if round_number is not None and round_number > 1:
        output.print_note(
            f"note: the records start at round {round_number}, so this is an excerpt, "
            "which cannot be verified or resumed"
        )
    with open_output(STANDARD_STREAM, force=False) as file:
        file.write(header)
        file.writelines(
            line
            for line, line_round in zip(lines, round_by_line, strict=True)
            if round_number in {None, line_round}
        )


def _narrate(
    saved_game: tg.SavedGame,
    viewpoint: tg.Viewpoint,
    round_number: int | None,
    action_count: int | None,
    *,
    mention_stack: bool,
    step_by_key: bool,
) -> None:
    """Tell the game in text, or only the table after `action_count` actions."""
    screen, game, own_seat = Screen(output.result_stream()), saved_game.game, viewpoint.seat
    events = (game if step_by_key or action_count is None else game.at(action_count)).events
    frames = render.FrameBuilder(game, viewpoint).frames(events)
    if round_number is not None:
        frames = takewhile(lambda frame: frame.scene.round_number <= round_number, frames)
        frames = (frame for frame in frames if frame.scene.round_number == round_number)
    if step_by_key:
        step_through(screen, list(frames), own_seat, start_action_count=action_count or 0)
        return
    screen.print_wrapped(render.game_heading(game.game, game.rules))
    if caveat := render.caveat(saved_game.report, with_stack=mention_stack):
        screen.print_wrapped(f"note: {caveat}")
    shown_frames = frames if action_count is None else deque(frames, maxlen=1)  # only the last one
    for frame in shown_frames:
        screen.print_narration(frame.records, game.players)
        if (
            action_count is not None
            or frame.phase in {"start", "over"}
            or frame.record_type == "deal"
        ):
            screen.print_card_table(frame.scene, own_seat)
        screen.print_working(game.players, frame.working_by_seat)
    if action_count is None and round_number is None:
        screen.print_lines(game_scorecard_lines(game, screen.width))
