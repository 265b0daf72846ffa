"""Validation on several processes. Files are split at headers, so each chunk has whole games.

A block is the bytes of some whole lines, and a batch is the chunks that go to a worker together.
`Terms` are what the players agreed before the game, such as the seed, which each game must meet.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from trashgolf._util.streams import Source, StreamError, read_blocks
from trashgolf._util.workers import map_on_workers
from trashgolf.replay.reader import is_header, read_games
from trashgolf.replay.report import Report, build_report
from trashgolf.replay.terms import Terms
from trashgolf.rules.house.registry import TaskWithHouseRules

_BATCH_BYTES = 512 * 1024
_MAX_BUFFERED_BYTES = 16 * 1024 * 1024
_BOM_AND_WHITESPACE = b"\xef\xbb\xbf \t\r\n"


class _Chunk(NamedTuple):
    """Some whole games from one source.

    `blocks` is a list, unless the buffer filled before the next header. Then it is an iterator over
    the rest of the source, which is validated in this process.
    """

    source_index: int
    lines_before: int
    blocks: Iterable[bytes]
    error: StreamError | None = None


def validate_in_parallel(
    sources: Iterable[Source], jobs: int, terms: Terms
) -> Iterator[tuple[int, Report]]:
    """Yield (source index, report) for each game, in order."""
    chunks = (chunk for index, source in enumerate(sources) for chunk in _chunks_of(index, source))
    for is_buffered, group in groupby(chunks, key=lambda chunk: isinstance(chunk.blocks, list)):
        if is_buffered:
            work = TaskWithHouseRules(partial(_validate_batch, terms))
            with closing(map_on_workers(work, _batches(group), jobs)) as results:
                yield from chain.from_iterable(results)
        else:
            for chunk in group:
                yield from _validate_chunk(chunk, terms)


def _validate_batch(terms: Terms, batch: list[_Chunk]) -> list[tuple[int, Report]]:
    return list(chain.from_iterable(_validate_chunk(chunk, terms) for chunk in batch))


def _validate_chunk(chunk: _Chunk, terms: Terms) -> Iterator[tuple[int, Report]]:
    def blocks() -> Iterator[bytes]:
        yield from chunk.blocks
        if chunk.error:
            raise chunk.error

    for result in read_games(blocks(), chunk.lines_before):
        yield chunk.source_index, build_report(result, terms)


def _batches(chunks: Iterable[_Chunk]) -> Iterator[list[_Chunk]]:
    batch: list[_Chunk] = []
    size = 0
    for chunk in chunks:
        batch.append(chunk)
        size += sum(map(len, chunk.blocks))
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _chunks_of(source_index: int, source: Source) -> Iterator[_Chunk]:
    blocks = read_blocks(source)
    buffered: list[bytes] = []
    buffered_size = lines_before = 0
    try:
        for block in blocks:
            start = _header_start(block) if buffered_size >= _BATCH_BYTES else None
            # Do not split after only blank lines: that chunk would be reported as an empty file.
            if start is not None and any(part.strip(_BOM_AND_WHITESPACE) for part in buffered):
                buffered.append(block[:start])
                yield _Chunk(source_index, lines_before, buffered)
                lines_before += sum(part.count(b"\n") for part in buffered)
                buffered, buffered_size = [block[start:]], len(block) - start
            else:
                buffered.append(block)
                buffered_size += len(block)
            if buffered_size > _MAX_BUFFERED_BYTES:
                yield _Chunk(source_index, lines_before, chain(buffered, blocks))
                return
    except StreamError as error:
        yield _Chunk(source_index, lines_before, buffered, error)
    else:
        yield _Chunk(source_index, lines_before, buffered)


def _header_start(block: bytes) -> int | None:
    """Return the offset of the block's first header line, or None."""
    end = 0
    while (position := block.find(b'"header"', end)) >= 0:
        start = block.rfind(b"\n", 0, position) + 1
        end = block.find(b"\n", position) + 1 or len(block)
        if is_header(block[start:end]):
            return start
    return None
