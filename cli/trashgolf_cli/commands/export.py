"""The `export` command, which writes replays as one flat table."""

import csv
from codecs import getwriter
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf_cli import failures, options, output
from trashgolf_cli.paths import (
    STANDARD_STREAM,
    check_not_an_input,
    input_source,
    open_output,
    replay_paths,
)

_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


def _complete_table_name(incomplete: str) -> list[str]:
    return options.completions(incomplete, tg.EXPORT_COLUMNS)


def command(
    paths: options.ReplayPathsArgument,
    *,
    table: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="games, rounds or actions.", autocompletion=_complete_table_name
        ),
    ],
    out_paths: Annotated[
        list[str] | None,
        typer.Option("--out", "-o", metavar="FILE", help="Where to write the table; - by default."),
    ] = None,
    bom: Annotated[
        bool, typer.Option("--bom", help="Mark the CSV as UTF-8, which Excel needs for accents.")
    ] = False,
    seat: options.SeatOption = None,
    reveal: options.RevealOption = False,
    force: options.ForceOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Write replays as one flat table, in CSV or JSON Lines.

    An invalid game is reported and left out, and the exit status is then 1.

    \b
    Examples:
      trashgolf export replays/ --table rounds -o rounds.csv
      trashgolf export game.jsonl --table actions --json
    """
    table = table.strip().lower()
    tg.export(b"", table=table)  # raises if the table is unknown
    file_paths = replay_paths(paths)
    if not file_paths:
        raise failures.no_replay_error()
    if bom and as_json:
        raise tg.InvalidArgument("--bom is for CSV; JSON has no byte order mark")
    out_path = str(options.single_path("--out", out_paths or [STANDARD_STREAM]))
    check_not_an_input(out_path, file_paths)
    options.check_one_viewpoint(seat, reveal)
    error_count = row_count = 0

    def print_error(path: str, error: tg.TrashgolfError | OSError) -> None:
        nonlocal error_count
        error_count += 1
        failures.print_error(failures.as_failure(error, path))

    def read_rows() -> Iterator[dict[str, Any]]:
        nonlocal row_count
        for path in file_paths:
            file_rows = tg.export(
                input_source(path),
                table=table,
                seat=seat,
                reveal=reveal,
                on_invalid=partial(print_error, path),
                on_game=partial(_warn_if_made_up, path),
            )
            try:
                for row in file_rows:
                    row_count += 1
                    yield row | {"path": printable(path)}
            except (OSError, tg.InvalidArgument) as error:  # the seat may not be in this game
                print_error(path, error)

    with open_output(out_path, force) as file:
        if as_json:
            for row in read_rows():
                file.write(output.json_line(row).encode())
        else:
            writer = csv.writer(
                getwriter("utf-8-sig" if bom else "utf-8")(file), lineterminator="\n"
            )
            writer.writerow(tg.EXPORT_COLUMNS[table])
            writer.writerows(map(_csv_cell, row.values()) for row in read_rows())
        if error_count and not row_count:
            raise typer.Exit(failures.EXIT_BAD_CONTENT)  # so that an empty table replaces no file
    if error_count:
        raise typer.Exit(failures.EXIT_BAD_CONTENT)


def _warn_if_made_up(path: str, report: tg.Report) -> None:
    if report.made_up:  # an old recording, in which cards that nobody named were invented
        output.warn(f"{printable(path)}:{report.line}: {render.MADE_UP_WARNING}")


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_PREFIXES):
        return "'" + value  # or else a spreadsheet would run it as a formula
    return value
