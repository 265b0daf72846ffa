"""The `score` command, which scores replays, score sheets, or cards from a real table."""

import os
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer
from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, printable, quote, shell_quote
from trashgolf_cli import failures, options, output
from trashgolf_cli.failures import EXIT_BAD_CONTENT, Failure
from trashgolf_cli.paths import check_stdin_used_once, input_source, replay_paths
from trashgolf_cli.plugins import command_prefix
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.terminal.scorecard import (
    game_scorecard_lines,
    scorecard_lines,
    standings_lines,
    working_lines,
)
from trashgolf_cli.terminal.screen import Screen

_SHEET_EXTENSIONS = (".csv", ".tsv", ".txt", ".md", ".xlsx")


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH...]", help="Replays, folders of them, or -."),
    ] = None,
    *,
    game_name: options.GameOption = None,
    layouts: Annotated[
        list[str] | None,
        typer.Option("--layout", metavar="CARDS", help="One player's cards; Ann*= went out."),
    ] = None,
    sheets: Annotated[
        list[str] | None,
        typer.Option("--sheet", metavar="FILE", help="An evening's score sheet: text or .xlsx."),
    ] = None,
    running: Annotated[
        bool, typer.Option("--running", help="The sheet's numbers are running totals.")
    ] = False,
    cells: Annotated[
        Literal["scores", "cards"] | None,
        typer.Option(
            "--cells", metavar="scores|cards", help="What a sheet's row like Ann,8,5,9,8,5,4 holds."
        ),
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option("--players", metavar="A,B", help="Only these are the sheet's players."),
    ] = None,
    ignored: Annotated[
        list[str] | None,
        typer.Option("--ignore", metavar="A,B", help="Leave out these rows or columns of a sheet."),
    ] = None,
    worksheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The worksheet of an .xlsx to read.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet's encoding, such as cp1250.")
    ] = None,
    only_standings: Annotated[
        bool, typer.Option("--standings", help="Print only the standings of the games or sheets.")
    ] = False,
    seat: options.SeatOption = None,
    reveal: options.RevealOption = False,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Print the scorecard of replays, or score cards from a real table.

    \b
    Examples:
      trashgolf score game.jsonl
      trashgolf score games.jsonl.gz --standings
      trashgolf score --game golf --layout "Ann=K 5 7 / K 3 9"
      trashgolf score --game garbage --layout "A 2 ? 4 K 6 ? 8 9"
      trashgolf score --game golf --preset classic --sheet evening.txt
    """
    rule_flags = RuleFlags(preset, rules_file, rule, house)
    if paths and (layouts or sheets) and paths[0].lower() in tg.GAMES:
        raise tg.InvalidArgument(f"the game of these cards is an option: write --game {paths[0]}")
    if len([given for given in (paths, layouts, sheets) if given]) != 1:
        raise tg.InvalidArgument("give one of these to score: replays, --layout or --sheet")
    sheet_options: dict[str, Any] = {"running": running, "cells": cells, "worksheet": worksheet}
    sheet_options |= {
        "encoding": encoding,
        "players": ",".join(players or ()),
        "ignore": ",".join(ignored or ()),
    }
    sheet_options_used = [f"--{name}" for name, value in sheet_options.items() if value]
    if sheet_options_used and not sheets:
        raise tg.InvalidArgument(f"{join_words(sheet_options_used)} can be given only with --sheet")
    if paths and (sheet_path := next(filter(_is_sheet, paths), None)):
        arguments = f"--game {shell_quote(game_name or 'GAME')} --sheet {shell_quote(sheet_path)}"
        suggestion = f"{command_prefix()} score {arguments}"
        raise Failure(
            tg.InvalidInput(printable(f"this is no replay; for a score sheet, run: {suggestion}")),
            path=sheet_path,
        )
    if only_standings and layouts:
        raise tg.InvalidArgument("--standings adds up replays or sheets, and --layout is one round")
    options.check_one_viewpoint(seat, reveal)
    if (seat is not None or reveal) and not paths:
        raise tg.InvalidArgument("--seat and --reveal are for replays; leave them out")
    if paths:
        if game_name is not None or rule_flags.are_given:
            raise tg.InvalidArgument(
                "a replay has its own rules; leave out --game and rule options"
            )
        _score_replays(replay_paths(paths), seat, reveal, only_standings, as_json)
    elif game_name is None:
        raise tg.InvalidArgument("cards need their game: add --game golf, trash or garbage")
    elif sheets:
        check_stdin_used_once([*sheets, *(rules_file or ())])
        game_name = options.parse_game_name(game_name)
        scorecards, layers = [], rule_flags.layers(game_name)
        for path in sheets:
            with failures.errors_located_in(path):
                scorecards.append(
                    tg.score_sheet(game_name, input_source(path), rules=layers, **sheet_options)
                )
        _show_sheets(game_name, sheets, scorecards, only_standings, as_json)
    else:
        _score_layouts(options.parse_game_name(game_name), layouts or [], rule_flags, as_json)


def _is_sheet(path: str) -> bool:
    """Whether the file has a score sheet's extension and does not start like a replay."""
    if not path.lower().endswith(_SHEET_EXTENSIONS) or not os.path.isfile(path):
        return False
    error = next(tg.read_games(path)).report.error
    return error is not None and error.code == "syntax" and error.line == 1


def _score_replays(
    file_paths: Sequence[str],
    seat_argument: str | None,
    reveal: bool,
    only_standings: bool,
    as_json: bool,
) -> None:
    if not file_paths:
        raise failures.no_replay_error()
    screen, standings = Screen(output.result_stream()), tg.Standings()
    shown_count = error_count = 0
    for path in file_paths:
        for saved_game in tg.read_games(input_source(path)):
            if saved_game.report.error:
                error_count += 1
                failures.print_error(Failure(saved_game.report.error, path=path))
            elif only_standings:
                standings.add(saved_game)
                if saved_game.report.stacked:
                    note = render.caveat(evolve(saved_game.report, rules=""))  # not about the rules
                    output.print_note(f"{printable(path)}:{saved_game.report.line}: note: {note}")
            else:
                try:
                    viewpoint = tg.viewpoint(saved_game, seat_argument, reveal=reveal)
                except tg.InvalidArgument as error:
                    raise Failure(error, path=path, line=saved_game.report.line) from None
                _show_game(screen, path, saved_game, viewpoint, as_json, is_first=not shown_count)
                shown_count += 1
                if saved_game.report.status == "valid" and not as_json:
                    standings.add(saved_game)
    if only_standings:
        _show_standings(screen, standings, as_json)
    elif shown_count > 1 and not as_json:
        screen.print_lines(standings_lines(standings, screen.width))
    if error_count:
        raise typer.Exit(EXIT_BAD_CONTENT)


def _show_game(
    screen: Screen,
    path: str,
    saved_game: tg.SavedGame,
    viewpoint: tg.Viewpoint,
    as_json: bool,
    is_first: bool,
) -> None:
    game, location = saved_game.game, f"{printable(path)}:{saved_game.report.line}"
    notes = [render.caveat(saved_game.report)]
    if saved_game.report.status != "valid":
        detail = ": its last records are missing" if game.is_over else ""
        notes.append(f"the game is unfinished{detail}")
    if as_json:
        summary = game.summary(game.player if viewpoint.sees_every_move else viewpoint.seat)
        output.print_json(summary | {"seed": game.seed} if viewpoint.sees_face_down else summary)
        for note in filter(None, notes):
            output.print_note(f"{location}: note: {note}")
    else:
        heading = f"{location}: {game.game}"
        screen.print_lines([heading] if is_first else ["", heading])
        for note in filter(None, notes):
            screen.print_wrapped(f"note: {note}")
        screen.print_lines(game_scorecard_lines(game, screen.width))


def _show_sheets(
    game_name: str,
    paths: list[str],
    scorecards: list[tg.Scorecard],
    only_standings: bool,
    as_json: bool,
) -> None:
    screen, standings = Screen(output.result_stream()), tg.Standings()
    for index, (path, scorecard) in enumerate(zip(paths, scorecards, strict=True)):
        if len(scorecards) > 1 and not as_json and not only_standings:
            heading = f"{printable(path)}: {game_name}"
            screen.print_lines([heading] if index == 0 else ["", heading])
        _print_warnings(scorecard, f"{printable(path)}: " if len(scorecards) > 1 else "")
        if not only_standings:
            _show_scorecard(scorecard, as_json)
        standings.add_scorecard(game_name, scorecard)
    if only_standings:
        _show_standings(screen, standings, as_json)
    elif len(scorecards) > 1 and not as_json:
        screen.print_lines(standings_lines(standings, screen.width))


def _show_standings(screen: Screen, standings: tg.Standings, as_json: bool) -> None:
    if as_json:
        output.print_json(standings.to_dict())
    else:
        lines = standings_lines(standings, screen.width)  # with any games, the first is blank
        screen.print_lines(
            lines[1:] if standings.games else ["No game counts for the standings.", *lines]
        )


def _show_scorecard(scorecard: tg.Scorecard, as_json: bool) -> None:
    if as_json:
        fields = scorecard.to_dict()
        keys = ("players", "scores", "totals", "winners", "over")
        output.print_json({key: fields[key] for key in keys})
        return
    screen, names = Screen(output.result_stream()), [printable(name) for name in scorecard.players]
    screen.print_lines([f"Read as {scorecard.reading}. The players are {join_words(names)}."])
    for round_number, working in enumerate(scorecard.working, 1):
        if any(working):
            screen.print_lines(
                [f"Round {round_number}", *working_lines(scorecard.players, working, screen.width)]
            )
    screen.print_lines(
        ["", *scorecard_lines(scorecard.players, scorecard.scores, scorecard.totals, screen.width)]
    )
    if not scorecard.leaders:
        screen.print_wrapped("Nobody played every round, so nobody wins.")
    elif scorecard.over:
        screen.print_wrapped(render.winners_sentence(scorecard.players, scorecard.winners))
    else:
        leaders_text = join_words(names[seat] for seat in scorecard.leaders)
        verb = "leads" if len(scorecard.leaders) == 1 else "lead"
        screen.print_wrapped(
            f"{leaders_text} {verb} after {len(scorecard.scores)} "
            f"of {scorecard.rules.rounds} rounds."
        )


def _score_layouts(
    game_name: str, layouts: list[str], rule_flags: RuleFlags, as_json: bool
) -> None:
    layers = rule_flags.layers(game_name)
    try:
        scorecard = tg.score_round(game_name, layouts, rules=layers)
    except tg.InvalidInput as error:
        location = f"--layout {quote(layouts[(error.line or 1) - 1])}"
        raise Failure(tg.InvalidInput(error.message), path=location) from None
    _print_warnings(scorecard)
    if as_json:
        players, scores, winners = scorecard.players, scorecard.scores[0], scorecard.winners
        output.print_json({"players": players, "scores": scores, "winners": winners})
        return
    screen = Screen(output.result_stream())
    screen.print_lines(working_lines(scorecard.players, scorecard.working[0], screen.width))
    if len(scorecard.players) > 1:
        screen.print_wrapped(render.winners_sentence(scorecard.players, scorecard.winners))


def _print_warnings(scorecard: tg.Scorecard, prefix: str = "") -> None:
    for warning in scorecard.warnings:
        output.warn(prefix + warning)
