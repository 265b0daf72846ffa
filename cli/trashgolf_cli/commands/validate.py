"""`trashgolf validate`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import (
    counted,
    printable,
)
from trashgolf_cli import options, output
from trashgolf_cli.failures import WRONG_CONTENT, Failure, no_replay_found
from trashgolf_cli.paths import check_one_reader, replay_paths, source_of

_CAVEATS_SHOWN = 5


def command(
    paths: options.ReplayPaths,
    *,
    allow_unfinished: Annotated[
        bool, typer.Option("--allow-unfinished", help="Pass games that are right so far.")
    ] = False,
    digests: Annotated[
        list[str] | None,
        typer.Option("--digest", metavar="HEX", help="The SHA-256 that the one game must have."),
    ] = None,
    seat_logs: Annotated[
        list[str] | None,
        typer.Option("--seat-log", metavar="FILE", help="A seat log that the one game must match."),
    ] = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Verify replays by playing them again.

    This proves that a record is a legal game from its seed, with true cards and scores. It
    cannot prove who made the moves, or that the deal was fair.

    \b
    Examples:
      trashgolf validate game.jsonl
      trashgolf validate -j 2 replays/
      trashgolf validate game.jsonl --seat-log mine.log
    """
    files = replay_paths(paths)
    statuses: Counter[str] = Counter()
    caveats = 0
    for index, report in _reports(files, digests, seat_logs or [], jobs):
        statuses[report.status] += 1
        path = printable(files[index])
        if as_json:
            output.say_json({"path": path, **report.to_dict()})
        elif report.error:
            output.say(str(Failure(report.error, path=path)))
        elif report.status == "unfinished":
            output.say(f"{path}:{report.line}: unfinished: right so far, but it has no game_end")
        if not as_json and (words := render.caveat(report)):
            caveats += 1
            if caveats <= _CAVEATS_SHOWN:
                output.say(f"{path}:{report.line}: note: {words}")
    if not as_json:
        if caveats > _CAVEATS_SHOWN:
            output.say(f"note: {caveats - _CAVEATS_SHOWN:,} more with house rules or a stack")
        output.say(_count(statuses))
    elif not statuses:
        raise no_replay_found()
    if not statuses or statuses["invalid"] or (statuses["unfinished"] and not allow_unfinished):
        raise typer.Exit(WRONG_CONTENT)


def _reports(
    files: list[str], digests: list[str] | None, logs: list[str], jobs: int
) -> Iterator[tuple[int, tg.Report]]:
    if not digests and not logs:
        return tg.validate_each(map(source_of, files), jobs=jobs)
    if len(files) != 1:
        raise tg.InvalidArgument(f"--digest and --seat-log check one file, not {len(files)}")
    check_one_reader([*files, *logs])
    replay_paths(logs)
    reports = tg.iter_validate(source_of(files[0]), digest=digests, seat_logs=map(source_of, logs))
    return ((0, report) for report in reports)


def _count(statuses: Counter[str]) -> str:
    kinds = [f"{statuses[s]:,} {s}" for s in ("valid", "unfinished", "invalid") if statuses[s]]
    found = ", ".join(kinds) or "no file ends in .jsonl or .jsonl.gz"
    return f"{counted(statuses.total(), 'game')}: {found}"
