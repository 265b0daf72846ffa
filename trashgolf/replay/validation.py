"""The public ways to validate a replay."""

import os
from collections.abc import Iterable, Iterator, Sequence

from trashgolf._util.streams import Source, read_blocks
from trashgolf._util.values import plain
from trashgolf._util.wording import printable, typed
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.replay.reader import Faulty, Reading, read_games
from trashgolf.replay.report import Report, Reports, report_on
from trashgolf.replay.seat_logs import SeatLog, check_digest, check_seat_log, read_digest


def validate(
    source: Source,
    *,
    digest: str | Sequence[str] | None = None,
    seat_log: SeatLog | None = None,
    jobs: int = 1,
    seat_logs: Iterable[SeatLog] = (),
) -> Reports:
    """Verify every game in a path, bytes or a binary file, by playing it again.

    With `digest` (or a list of them), `seat_log` (a source too, or the list from `Game.seat_log`)
    or several `seat_logs`, the source must hold one game, which must match them all. `jobs` is
    the number of processes.
    """
    return Reports(
        iter_validate(source, digest=digest, seat_log=seat_log, jobs=jobs, seat_logs=seat_logs)
    )


def iter_validate(
    source: Source,
    *,
    digest: str | Sequence[str] | None = None,
    seat_log: SeatLog | None = None,
    jobs: int = 1,
    seat_logs: Iterable[SeatLog] = (),
) -> Iterator[Report]:
    """Yield the reports of `validate` one by one, holding one game in memory at a time."""
    if isinstance(seat_logs, str | bytes):
        raise InvalidArgument("seat_logs is a list of seat logs; give one alone as seat_log")
    logs = [*seat_logs] if seat_log is None else [seat_log, *seat_logs]
    digest = plain(digest)
    if digest is None and not logs:
        return (report for _, report in validate_each([source], jobs=jobs))
    given = (
        []
        if digest is None
        else digest
        if isinstance(digest, list | tuple) and digest
        else [digest]
    )
    digests = list(map(read_digest, given))
    return map(report_on, _witnessed(read_games(read_blocks(source)), digests, logs))


def validate_each(sources: Iterable[Source], *, jobs: int = 1) -> Iterator[tuple[int, Report]]:
    """Yield every report of every source in order, each with its source's index.

    >>> [(i, r.status) for i, r in tg.validate_each([b"", tg.new_game("golf").dumps()])]
    [(0, 'invalid'), (1, 'unfinished')]
    """
    jobs = checked_jobs(jobs)
    if jobs > 1:
        from trashgolf.replay.parallel import validate_in_parallel  # noqa: PLC0415 - slow

        return validate_in_parallel(sources, jobs)
    return (
        (index, report_on(reading))
        for index, source in enumerate(sources)
        for reading in read_games(read_blocks(source))
    )


def checked_jobs(jobs: int) -> int:
    jobs = plain(jobs)
    if type(jobs) is not int or not 1 <= jobs <= 1024:
        raise InvalidArgument(f"jobs must be a whole number from 1 to 1024, not {typed(jobs)}")
    return jobs


def _witnessed(
    readings: Iterable[Reading], digests: Sequence[str], logs: Sequence[SeatLog]
) -> Iterator[Reading]:
    for index, reading in enumerate(readings):
        try:
            if not isinstance(reading, Faulty):
                if index:
                    message = "a digest or a seat log stands for one game, but another starts here"
                    raise ReplayError(message, code="mismatch", line=reading.line)
                for number, log in enumerate(logs, 1):
                    name = os.fspath(log) if isinstance(log, str | os.PathLike) else f"log {number}"
                    check_seat_log(reading, log, f"{printable(name)}: " if len(logs) > 1 else "")
                for digest in digests:
                    check_digest(reading, digest)
        except ReplayError as error:
            yield Faulty(reading.line, error)
        else:
            yield reading
