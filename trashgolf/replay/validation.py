"""The public ways to validate a replay."""

import os
from collections.abc import Iterable, Iterator, Sequence

from trashgolf._util.conversion import to_builtin
from trashgolf._util.streams import Source, read_line_blocks
from trashgolf._util.wording import printable, quote_with_type
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.replay.cross_checks import check_digest, check_seat_log, parse_digest
from trashgolf.replay.reader import InvalidGame, ReadResult, read_games
from trashgolf.replay.report import Report, Reports, build_report
from trashgolf.replay.seat_log_reader import SeatLogSource
from trashgolf.replay.terms import AgreedTerms, checked_terms
from trashgolf.rules.resolve import RulesLike


def validate(
    source: Source,
    *,
    digest: str | Sequence[str] | None = None,
    jobs: int = 1,
    seat_logs: Iterable[SeatLogSource] = (),
    game: str | None = None,
    seed: str | int | None = None,
    commit: str | None = None,
    rules: RulesLike = None,
    no_stack: bool = False,
    played_out: bool = False,
) -> Reports:
    """Verify every game in a path, bytes or a binary file, by playing it again.

    With `digest` (or a list of them) or `seat_logs`, the source must hold one game, which must
    match them all. A seat log is a source too, or the list from `Game.seat_log`. `jobs` is the
    number of processes.

    The other options are the agreed terms. A legal game on other terms is invalid, with the code
    `terms`. `rules` means exactly those rules, so `{}` is the defaults. `seed` implies `no_stack`.
    `played_out` allows no stop or forfeit.

    >>> game = tg.play("golf", ["greedy", "random"], seed=1)
    >>> tg.validate(game.dumps(), seed=2)[0].error.message
    'the seed is "1", not "2"'
    """
    terms = checked_terms(game, seed, commit, rules, no_stack, played_out)
    return Reports(_reports(source, terms, jobs, digest, seat_logs))


def iter_validate(
    source: Source,
    *,
    digest: str | Sequence[str] | None = None,
    jobs: int = 1,
    seat_logs: Iterable[SeatLogSource] = (),
    game: str | None = None,
    seed: str | int | None = None,
    commit: str | None = None,
    rules: RulesLike = None,
    no_stack: bool = False,
    played_out: bool = False,
) -> Iterator[Report]:
    """Yield the reports of `validate` one by one, holding one game in memory at a time."""
    terms = checked_terms(game, seed, commit, rules, no_stack, played_out)
    return _reports(source, terms, jobs, digest, seat_logs)


def validate_each(
    sources: Iterable[Source],
    *,
    jobs: int = 1,
    game: str | None = None,
    seed: str | int | None = None,
    commit: str | None = None,
    rules: RulesLike = None,
    no_stack: bool = False,
    played_out: bool = False,
) -> Iterator[tuple[int, Report]]:
    """Yield every report of every source in order, each with its source's index.

    >>> [(i, r.status) for i, r in tg.validate_each([b"", tg.new_game("golf").dumps()])]
    [(0, 'invalid'), (1, 'unfinished')]
    """
    return _indexed_reports(
        sources, checked_terms(game, seed, commit, rules, no_stack, played_out), jobs
    )


def _reports(
    source: Source,
    terms: AgreedTerms,
    jobs: int,
    digest: str | Sequence[str] | None,
    seat_logs: Iterable[SeatLogSource],
) -> Iterator[Report]:
    is_single_log = isinstance(seat_logs, str | bytes | os.PathLike) or hasattr(seat_logs, "read")
    logs = [] if is_single_log else [*seat_logs]
    if is_single_log or any(isinstance(log, dict) for log in logs):
        raise InvalidArgument("seat_logs is a list of seat logs; put a single one in brackets")
    digest = to_builtin(digest)
    if digest is None and not logs:
        return (report for _, report in _indexed_reports([source], terms, jobs))
    is_list = isinstance(digest, list | tuple) and len(digest) > 0
    digests = [] if digest is None else list(map(parse_digest, digest if is_list else [digest]))
    results = _check_digests_and_logs(read_games(read_line_blocks(source)), digests, logs)
    return (build_report(result, terms) for result in results)


def _indexed_reports(
    sources: Iterable[Source], terms: AgreedTerms, jobs: int
) -> Iterator[tuple[int, Report]]:
    jobs = checked_jobs(jobs)
    if jobs > 1:
        from trashgolf.replay.parallel import validate_in_parallel  # noqa: PLC0415 - slow

        return validate_in_parallel(sources, jobs, terms)
    return (
        (index, build_report(result, terms))
        for index, source in enumerate(sources)
        for result in read_games(read_line_blocks(source))
    )


def checked_jobs(jobs: int) -> int:
    jobs = to_builtin(jobs)
    if type(jobs) is not int or not 1 <= jobs <= 1024:
        raise InvalidArgument(
            f"jobs must be a whole number from 1 to 1024, not {quote_with_type(jobs)}"
        )
    return jobs


def _check_digests_and_logs(
    results: Iterable[ReadResult], digests: Sequence[str], logs: Sequence[SeatLogSource]
) -> Iterator[ReadResult]:
    """Yield the results, making a game invalid if it does not match the digests and seat logs."""
    for index, result in enumerate(results):
        try:
            if not isinstance(result, InvalidGame):
                if index > 0:
                    message = "a digest or a seat log stands for one game, but another starts here"
                    raise ReplayError(message, code="mismatch", line=result.start_line_number)
                for number, log in enumerate(logs, 1):
                    name = os.fspath(log) if isinstance(log, str | os.PathLike) else f"log {number}"
                    check_seat_log(result, log, f"{printable(name)}: " if len(logs) > 1 else "")
                for digest in digests:
                    check_digest(result, digest)
        except ReplayError as error:
            yield InvalidGame(result.start_line_number, error)
        else:
            yield result
