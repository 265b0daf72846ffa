"""`trashgolf validate`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from trashgolf.errors import InvalidArgument
from trashgolf.replay.report import Report, caveat
from trashgolf.replay.validation import iter_validate, validate_each
from trashgolf.text import counted, printable
from trashgolf_cli import options, output
from trashgolf_cli.failures import WRONG_CONTENT, Failure, no_replay_found
from trashgolf_cli.paths import STANDARD_STREAM, replay_paths, source_of

_CAVEATS_SHOWN = 5


def command(
    paths: options.ReplayPaths,
    *,
    allow_unfinished: Annotated[
        bool, typer.Option("--allow-unfinished", help="Pass games that are right so far.")
    ] = False,
    digest: Annotated[
        str | None, typer.Option(metavar="HEX", help="The SHA-256 that the one game must have.")
    ] = None,
    seat_log: Annotated[
        str | None, typer.Option(metavar="FILE", help="A seat log that the one game must match.")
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
    for index, report in _reports(files, digest, seat_log, jobs):
        statuses[report.status] += 1
        path = printable(files[index])
        if as_json:
            output.say_json({"path": path, **report.to_dict()})
        elif report.error:
            output.say(str(Failure(report.error, path=path)))
        elif report.status == "unfinished":
            output.say(f"{path}:{report.line}: unfinished: right so far, but it has no game_end")
        if not as_json and (words := caveat(report)):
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
    files: list[str], digest: str | None, seat_log: str | None, jobs: int
) -> Iterator[tuple[int, Report]]:
    if digest is None and seat_log is None:
        return validate_each(map(source_of, files), jobs)
    if len(files) != 1:
        raise InvalidArgument(f"--digest and --seat-log check one file, not {len(files)}")
    if files[0] == seat_log == STANDARD_STREAM:
        raise InvalidArgument("the replay and the seat log cannot both be standard input")
    log = None
    if seat_log is not None:
        replay_paths([seat_log])
        log = source_of(seat_log)
    return (
        (0, report) for report in iter_validate(source_of(files[0]), digest=digest, seat_log=log)
    )


def _count(statuses: Counter[str]) -> str:
    kinds = [f"{statuses[s]:,} {s}" for s in ("valid", "unfinished", "invalid") if statuses[s]]
    found = ", ".join(kinds) or "no file ends in .jsonl or .jsonl.gz"
    return f"{counted(statuses.total(), 'game')}: {found}"
