"""The `record` command, which turns notes on a game with real cards into a replay."""

from contextlib import ExitStack
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import atomic_write, deferring_interrupts, printable, shell_quote, write_lock
from trashgolf_cli import options, output
from trashgolf_cli.failures import Failure, errors_located_in
from trashgolf_cli.paths import (
    STANDARD_STREAM,
    check_not_an_input,
    check_output_path,
    check_stdin_used_once,
    input_source,
    is_same_file,
    is_stream,
)
from trashgolf_cli.plugins import command_prefix
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.scripts import read_script
from trashgolf_cli.terminal.note_taking import take_notes
from trashgolf_cli.terminal.scorecard import game_scorecard_lines
from trashgolf_cli.terminal.screen import Screen


def command(
    *,
    game_name: Annotated[str | None, options.game_argument()] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player", "-p", metavar="NAME", help="Once for each player, in the order of play."
        ),
    ] = None,
    tags: options.TagsOption = None,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    move_files: options.MoveFilesOption = None,
    moves: options.MovesOption = None,
    out_paths: options.OutOption = None,
    force: options.ForceOption = False,
    resume_paths: options.ResumeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Turn a game played with real cards into a replay.

    A note is a move and the card that it brought to light. With no notes given, a prompt asks
    for each move and card.

    \b
    Examples:
      trashgolf record golf -p Ann -p Bob -o friday.jsonl
      trashgolf record golf -p Ann -p Bob -o g.jsonl -m "upcard 4, flip 1 K"
      trashgolf record --resume g.jsonl --moves notes.txt
    """
    out_path = options.single_path("--out", out_paths)
    resume_path = options.single_path("--resume", resume_paths)
    rule_flags = RuleFlags(preset, rules_file, rule, house)
    input_paths = [*(rules_file or ()), *(move_files or ())]
    check_stdin_used_once([*input_paths, resume_path])
    is_in_place = resume_path is not None and (
        out_path is None or is_same_file(resume_path, out_path)
    )
    out_path = resume_path if is_in_place else out_path
    if out_path is None or (is_in_place and resume_path == STANDARD_STREAM):
        raise tg.InvalidArgument("name the replay to write, with -o FILE")
    if out_path.lower().endswith(".gz"):
        raise tg.InvalidArgument(
            "a recording is written as it goes; give -o a name that ends in .jsonl"
        )
    output.protect_stdout(out_path)
    check_not_an_input(out_path, [*input_paths, STANDARD_STREAM])
    script = read_script(move_files or (), moves, STANDARD_STREAM in {*input_paths, resume_path})
    with ExitStack() as resources:
        check_output_path(out_path, force or is_in_place)
        if out_path != STANDARD_STREAM:
            resources.enter_context(write_lock(out_path))
        if resume_path is not None:
            if players or tags or rule_flags.are_given:
                raise tg.InvalidArgument(
                    "a resumed recording keeps its players, tags and rules; leave them out"
                )
            with errors_located_in(resume_path):
                recorder = tg.Recorder.resume(input_source(resume_path))
            if game_name is not None and options.parse_game_name(game_name) != recorder.game.game:
                raise tg.InvalidArgument(
                    f"{printable(resume_path)} is a game of {recorder.game.game}"
                )
        elif game_name is None:
            raise tg.InvalidArgument(
                "name a game (golf, trash or garbage), or --resume a recording"
            )
        else:
            game_name = options.parse_game_name(game_name)
            names = [name.strip().removesuffix("=human") for name in players or ()]
            rules, meta = rule_flags.layers(game_name), options.parse_tags(tags)
            recorder = tg.Recorder(game_name, players=names or 2, rules=rules, meta=meta)
        _take_and_save_notes(recorder, script, out_path, force or is_in_place, is_in_place)
    _print_summary(recorder, out_path, as_json)


def _take_and_save_notes(
    recorder: tg.Recorder,
    script: tg.Script | None,
    out_path: str,
    overwrite: bool,
    is_in_place: bool,
) -> None:
    """Take the notes, and save them after each one at the prompt, or when a script stops."""
    writes_to_stream = is_stream(out_path)
    initial_replay = recorder.dumps()
    saved_replay = initial_replay if is_in_place else None

    def save() -> None:
        nonlocal overwrite, saved_replay
        replay = recorder.dumps()
        if out_path == STANDARD_STREAM:
            output.claim_stdout().write(replay)
        elif replay != saved_replay:  # a file in an older format stays until a note is added
            with deferring_interrupts(), atomic_write(out_path, overwrite) as file:
                file.write(replay)
            overwrite, saved_replay = True, replay

    try:
        if script is None:
            take_notes(recorder, (lambda: None) if writes_to_stream else save)
        else:
            _add_script_notes(recorder, script)
    except BaseException:
        if recorder.dumps() != initial_replay:  # keep an older file if no note was added
            save()
        raise
    save()


def _add_script_notes(recorder: tg.Recorder, script: tg.Script) -> None:
    try:
        recorder.add(script)
    except (tg.IllegalAction, tg.InvalidInput) as error:
        path, line = script.place
        advice = "The notes before it are kept; give record --resume only the rest."
        raise Failure(error, path=path, line=line, advice=advice) from None


def _print_summary(recorder: tg.Recorder, out_path: str, as_json: bool) -> None:
    game = recorder.game
    if game.made_up:  # an old recording, in which cards that nobody named were invented
        output.warn(render.MADE_UP_WARNING)
    if as_json:
        output.print_json(game.summary(game.player))
        return
    screen = Screen(output.result_stream())
    screen.print_lines(game_scorecard_lines(game, screen.width))
    if game.needed:  # by seat, the slots whose cards must be named before scoring
        output.print_note(f"Name them in the order of their slots, as in: {_example_reveal(game)}")
    if not is_stream(out_path):
        next_step = (
            f"To go on: {command_prefix()} record --resume"
            if recorder.awaited  # more notes are expected
            else f"To review it: {command_prefix()} analyze"
        )
        output.print_note(printable(f"{next_step} {shell_quote(out_path)}"))


def _example_reveal(game: tg.Game) -> str:
    """An example of the next reveal. It lists all slots if a shorter list would be ambiguous."""
    seat, needed_slots = next(iter(game.needed.items()))
    reveals = [event for event in game.events if event.type == "reveal" and event.player == seat]
    is_unambiguous = not reveals or set(needed_slots) <= set(reveals[-1].slots)
    all_slots = range(1, len(game.view(None).layouts[seat]) + 1)
    listed_slots = needed_slots if is_unambiguous else all_slots
    placeholders = ("CARD" if slot in needed_slots else "?" for slot in listed_slots)
    return f"{printable(game.players[seat])}: reveal {' '.join(placeholders)}"
