"""The public ways to validate a replay."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.replay.reader import Faulty, Reading, read_games
from trashgolf.replay.report import Report, Reports, report_on
from trashgolf.replay.witness import SeatLog, check_digest, check_seat_log, read_digest
from trashgolf.stream import Source, read_blocks
from trashgolf.text import quote


def validate(
    source: Source, *, digest: str | None = None, seat_log: SeatLog | None = None, jobs: int = 1
) -> Reports:
    """Verify every game in a path, bytes or a binary file, by playing it again.

    With `digest` or `seat_log` (a source too, or the list from `Game.seat_log`), the source
    must hold one game, which must match. `jobs` is the number of processes.
    """
    return Reports(iter_validate(source, digest=digest, seat_log=seat_log, jobs=jobs))


def iter_validate(
    source: Source, *, digest: str | None = None, seat_log: SeatLog | None = None, jobs: int = 1
) -> Iterator[Report]:
    """Yield the reports of `validate` one by one, holding one game in memory at a time."""
    if digest is None and seat_log is None:
        return (report for _, report in validate_each([source], jobs))
    wanted = None if digest is None else read_digest(digest)
    return map(report_on, _witnessed(read_games(read_blocks(source)), wanted, seat_log))


def validate_each(sources: Iterable[Source], jobs: int) -> Iterator[tuple[int, Report]]:
    """Every report of every source in order, each with its source's index."""
    check_jobs(jobs)
    if jobs > 1:
        from trashgolf.replay.parallel import validate_in_parallel  # noqa: PLC0415 - slow

        return validate_in_parallel(sources, jobs)
    return (
        (index, report_on(reading))
        for index, source in enumerate(sources)
        for reading in read_games(read_blocks(source))
    )


def check_jobs(jobs: int) -> None:
    if type(jobs) is not int or not 1 <= jobs <= 1024:
        raise InvalidArgument(f"jobs must be a whole number from 1 to 1024, not {quote(jobs)}")


def _witnessed(
    readings: Iterable[Reading], digest: str | None, seat_log: SeatLog | None
) -> Iterator[Reading]:
    for index, reading in enumerate(readings):
        try:
            if not isinstance(reading, Faulty):
                if index:
                    message = "a digest or a seat log stands for one game, but another starts here"
                    raise ReplayError(message, code="mismatch", line=reading.line)
                if seat_log is not None:
                    check_seat_log(reading, seat_log)
                if digest is not None:
                    check_digest(reading, digest)
        except ReplayError as error:
            yield Faulty(reading.line, error)
        else:
            yield reading
