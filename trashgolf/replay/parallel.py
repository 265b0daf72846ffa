"""Validation on several processes. Files are cut at headers, where reading starts afresh."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from trashgolf._util.streams import Source, StreamError, read_blocks
from trashgolf._util.workers import in_processes
from trashgolf.replay.reader import is_header, read_games
from trashgolf.replay.report import Report, report_on
from trashgolf.replay.terms import Terms
from trashgolf.rules.house.registry import WithUsersRules

_BATCH_BYTES = 512 * 1024
_MAX_BUFFERED_BYTES = 16 * 1024 * 1024


class _Piece(NamedTuple):
    """Whole games of one source. With no header to cut at, `blocks` is its unread rest."""

    source: int
    lines_before: int
    blocks: Iterable[bytes]
    fault: StreamError | None = None


def validate_in_parallel(
    sources: Iterable[Source], jobs: int, terms: Terms
) -> Iterator[tuple[int, Report]]:
    pieces = (piece for index, source in enumerate(sources) for piece in _cut(index, source))
    for is_buffered, run in groupby(pieces, key=lambda piece: isinstance(piece.blocks, list)):
        if is_buffered:
            work = WithUsersRules(partial(_check, terms))
            with closing(in_processes(work, _batches(run), jobs)) as results:
                yield from chain.from_iterable(results)
        else:
            for piece in run:
                yield from _reports(piece, terms)


def _check(terms: Terms, batch: list[_Piece]) -> list[tuple[int, Report]]:
    return [report for piece in batch for report in _reports(piece, terms)]


def _reports(piece: _Piece, terms: Terms) -> Iterator[tuple[int, Report]]:
    def blocks() -> Iterator[bytes]:
        yield from piece.blocks
        if piece.fault:
            raise piece.fault

    for reading in read_games(blocks(), piece.lines_before):
        yield piece.source, report_on(reading, terms)


def _batches(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    batch: list[_Piece] = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        size += sum(map(len, piece.blocks))
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cut(index: int, source: Source) -> Iterator[_Piece]:
    blocks = read_blocks(source)
    buffered: list[bytes] = []
    size = lines_before = 0
    try:
        for block in blocks:
            start = _header_start(block) if size >= _BATCH_BYTES else None
            # Blank lines alone would be taken for an empty file.
            if start is not None and any(part.strip(b"\xef\xbb\xbf \t\r\n") for part in buffered):
                buffered.append(block[:start])
                yield _Piece(index, lines_before, buffered)
                lines_before += sum(part.count(b"\n") for part in buffered)
                buffered, size = [block[start:]], len(block) - start
            else:
                buffered.append(block)
                size += len(block)
            if size > _MAX_BUFFERED_BYTES:
                yield _Piece(index, lines_before, chain(buffered, blocks))
                return
    except StreamError as fault:
        yield _Piece(index, lines_before, buffered, fault)
    else:
        yield _Piece(index, lines_before, buffered)


def _header_start(block: bytes) -> int | None:
    end = 0
    while (found := block.find(b'"header"', end)) >= 0:
        start = block.rfind(b"\n", 0, found) + 1
        end = block.find(b"\n", found) + 1 or len(block)
        if is_header(block[start:end]):
            return start
    return None
