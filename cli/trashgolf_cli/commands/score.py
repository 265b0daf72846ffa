"""`trashgolf score`: replays, or cards from a real table."""

import os
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer
from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util import (
    listed,
    printable,
    quote,
    shell_word,
)
from trashgolf_cli import failures, options, output
from trashgolf_cli.failures import WRONG_CONTENT, Failure
from trashgolf_cli.paths import check_one_reader, replay_paths, source_of
from trashgolf_cli.terminal.scorecard import (
    game_scorecard,
    scorecard,
    standings_lines,
    working_lines,
)
from trashgolf_cli.terminal.screen import Screen

_SHEET_ENDINGS = (".csv", ".tsv", ".txt", ".md", ".xlsx")


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH...]", help="Replays, folders of them, or -."),
    ] = None,
    *,
    game: options.GameOption = None,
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
    seat: options.SeatShown = None,
    reveal: options.Reveal = False,
    preset: options.Preset = None,
    rules_file: options.RulesFile = None,
    rule: options.Rule = None,
    as_json: options.Json = False,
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
    rule_options = options.RuleOptions(preset, rules_file, rule)
    if paths and (layouts or sheets) and paths[0].lower() in tg.GAMES:
        raise tg.InvalidArgument(f"the game of these cards is an option: write --game {paths[0]}")
    if [bool(paths), bool(layouts), bool(sheets)].count(True) != 1:
        raise tg.InvalidArgument("give one of these to score: replays, --layout or --sheet")
    how: dict[str, Any] = {"running": running, "cells": cells, "worksheet": worksheet}
    how |= {
        "encoding": encoding,
        "players": ",".join(players or ()),
        "ignore": ",".join(ignored or ()),
    }
    if not sheets and (given := [f"--{name}" for name, value in how.items() if value]):
        raise tg.InvalidArgument(f"{listed(given)} can be given only with --sheet")
    if paths and (sheet := next((p for p in paths if _is_a_sheet(p)), None)):
        command = f"trashgolf score --game {shell_word(game or 'GAME')} --sheet {shell_word(sheet)}"
        raise Failure(
            tg.InvalidInput(printable(f"this is no replay; for a score sheet, run: {command}")),
            path=sheet,
        )
    if only_standings and layouts:
        raise tg.InvalidArgument("--standings adds up replays or sheets, and --layout is one round")
    options.check_one_viewpoint(seat, reveal)
    if (seat is not None or reveal) and not paths:
        raise tg.InvalidArgument("--seat and --reveal are for replays; leave them out")
    if paths:
        if game is not None or rule_options.are_given:
            raise tg.InvalidArgument(
                "a replay has its own rules; leave out --game and rule options"
            )
        _score_replays(replay_paths(paths), seat, reveal, only_standings, as_json)
    elif game is None:
        raise tg.InvalidArgument("cards need their game: add --game golf, trash or garbage")
    elif sheets:
        check_one_reader([*sheets, *(rules_file or ())])
        game = options.game_name(game)
        cards, layers = [], rule_options.layers(game)
        for path in sheets:
            with failures.reading(path):
                cards.append(tg.score_sheet(game, source_of(path), rules=layers, **how))
        _show_sheets(game, sheets, cards, only_standings, as_json)
    else:
        _score_layouts(options.game_name(game), layouts or [], rule_options, as_json)


def _is_a_sheet(path: str) -> bool:
    """By its name, unless it does start as a replay."""
    if not path.lower().endswith(_SHEET_ENDINGS) or not os.path.isfile(path):
        return False
    error = next(tg.read_games(path)).report.error
    return error is not None and error.code == "syntax" and error.line == 1


def _score_replays(
    files: Sequence[str], seat: str | None, reveal: bool, only_standings: bool, as_json: bool
) -> None:
    if not files:
        raise failures.no_replay_found()
    screen, standings = Screen(output.results()), tg.Standings()
    shown = faults = 0
    for path in files:
        for saved in tg.read_games(source_of(path)):
            if saved.report.error:
                faults += 1
                failures.print_error(Failure(saved.report.error, path=path))
            elif only_standings:
                standings.add(saved)
                if saved.report.stacked:
                    words = render.caveat(evolve(saved.report, rules=""))
                    output.note(f"{printable(path)}:{saved.report.line}: note: {words}")
            else:
                try:
                    seen = tg.viewpoint(saved, seat, reveal=reveal)
                except tg.InvalidArgument as error:
                    raise Failure(error, path=path, line=saved.report.line) from None
                _show_game(screen, path, saved, seen, as_json, is_first=not shown)
                shown += 1
                if saved.report and not as_json:
                    standings.add(saved)
    if only_standings:
        _show_standings(screen, standings, as_json)
    elif shown > 1 and not as_json:
        screen.lines(standings_lines(standings, screen.width))
    if faults:
        raise typer.Exit(WRONG_CONTENT)


def _show_game(
    screen: Screen,
    path: str,
    saved: tg.SavedGame,
    seen: tg.Viewpoint,
    as_json: bool,
    is_first: bool,
) -> None:
    game, place = saved.game, f"{printable(path)}:{saved.report.line}"
    notes = [render.caveat(saved.report)]
    if not saved.report:
        notes.append("the game is unfinished" + ": its last records are missing" * game.is_over)
    if as_json:
        summary = game.summary(game.player if seen.sees_every_move else seen.seat)
        output.say_json(summary | {"seed": game.seed} if seen.sees_face_down else summary)
        for words in filter(None, notes):
            output.note(f"{place}: note: {words}")
    else:
        screen.lines([""] * (not is_first) + [f"{place}: {game.game}"])
        for words in filter(None, notes):
            screen.wrapped(f"note: {words}")
        screen.lines(game_scorecard(game, screen.width))


def _show_sheets(
    game: str, paths: list[str], cards: list[tg.Scorecard], only_standings: bool, as_json: bool
) -> None:
    screen, standings = Screen(output.results()), tg.Standings()
    for index, (path, card) in enumerate(zip(paths, cards, strict=True)):
        if len(cards) > 1 and not as_json and not only_standings:
            screen.lines([""] * bool(index) + [f"{printable(path)}: {game}"])
        _warn(card, f"{printable(path)}: " if len(cards) > 1 else "")
        if not only_standings:
            _show_sheet(card, as_json)
        standings.add_scorecard(game, card)
    if only_standings:
        _show_standings(screen, standings, as_json)
    elif len(cards) > 1 and not as_json:
        screen.lines(standings_lines(standings, screen.width))


def _show_standings(screen: Screen, standings: tg.Standings, as_json: bool) -> None:
    if as_json:
        output.say_json(standings.to_dict())
    else:
        lines = standings_lines(standings, screen.width)
        screen.lines(
            lines[1:] if standings.games else ["No game counts for the standings.", *lines]
        )


def _show_sheet(card: tg.Scorecard, as_json: bool) -> None:
    if as_json:
        fields = card.to_dict()
        keys = ("players", "scores", "totals", "winners", "over")
        output.say_json({key: fields[key] for key in keys})
        return
    screen, names = Screen(output.results()), [printable(name) for name in card.players]
    screen.lines([f"Read as {card.reading}. The players are {listed(names)}."])
    for number, working in enumerate(card.working, 1):
        if any(working):
            screen.lines([f"Round {number}", *working_lines(card.players, working, screen.width)])
    screen.lines(["", *scorecard(card.players, card.scores, card.totals, screen.width)])
    if not card.leaders:
        screen.wrapped("Nobody played every round, so nobody wins.")
    elif card.over:
        screen.wrapped(render.winners_sentence(card.players, card.winners))
    else:
        leaders = listed(names[seat] for seat in card.leaders)
        verb = "leads" if len(card.leaders) == 1 else "lead"
        screen.wrapped(f"{leaders} {verb} after {len(card.scores)} of {card.rules.rounds} rounds.")


def _score_layouts(
    game: str, layouts: list[str], rules: options.RuleOptions, as_json: bool
) -> None:
    layers = rules.layers(game)
    try:
        card = tg.score_round(game, layouts, rules=layers)
    except tg.InvalidInput as error:
        place = f"--layout {quote(layouts[(error.line or 1) - 1])}"
        raise Failure(tg.InvalidInput(error.message), path=place) from None
    _warn(card)
    if as_json:
        output.say_json(
            {"players": card.players, "scores": card.scores[0], "winners": card.winners}
        )
        return
    screen = Screen(output.results())
    screen.lines(working_lines(card.players, card.working[0], screen.width))
    if len(card.players) > 1:
        screen.wrapped(render.winners_sentence(card.players, card.winners))


def _warn(card: tg.Scorecard, place: str = "") -> None:
    for warning in card.warnings:
        output.warn(place + warning)
