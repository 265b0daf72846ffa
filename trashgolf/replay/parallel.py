"""Validation on several processes. Files are split at headers into groups of whole games.

Files are read in blocks of whole lines. Small groups go to a worker together, as one batch.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from trashgolf._util.streams import Source, StreamError, read_line_blocks
from trashgolf._util.workers import map_on_workers
from trashgolf.replay.reader import is_header, read_games
from trashgolf.replay.report import Report, build_report
from trashgolf.replay.terms import AgreedTerms
from trashgolf.rules.house.registry import FunctionWithHouseRules

_MIN_GROUP_BYTES = _MIN_BATCH_BYTES = 512 * 1024
_MAX_BUFFERED_BYTES = 16 * 1024 * 1024
_BOM_AND_WHITESPACE = b"\xef\xbb\xbf \t\r\n"


class _GameGroup(NamedTuple):
    """Some whole games from one source.

    `blocks` is a list, unless the buffer filled before the next header. Then it is an iterator over
    the rest of the source, which is validated in this process.
    """

    source_index: int
    earlier_line_count: int
    blocks: Iterable[bytes]
    error: StreamError | None = None


def validate_in_parallel(
    sources: Iterable[Source], worker_count: int, terms: AgreedTerms
) -> Iterator[tuple[int, Report]]:
    """Yield (source index, report) for each game, in order."""
    groups = (
        group for index, source in enumerate(sources) for group in _game_groups_in(index, source)
    )
    for is_buffered, consecutive_groups in groupby(groups, key=_is_buffered):
        if is_buffered:
            validate_batch = FunctionWithHouseRules(partial(_validate_batch, terms))
            with closing(
                map_on_workers(validate_batch, _batches(consecutive_groups), worker_count)
            ) as results:
                yield from chain.from_iterable(results)
        else:
            for group in consecutive_groups:
                yield from _validate_group(group, terms)


def _is_buffered(group: _GameGroup) -> bool:
    return isinstance(group.blocks, list)


def _validate_batch(terms: AgreedTerms, batch: list[_GameGroup]) -> list[tuple[int, Report]]:
    return list(chain.from_iterable(_validate_group(group, terms) for group in batch))


def _validate_group(group: _GameGroup, terms: AgreedTerms) -> Iterator[tuple[int, Report]]:
    def blocks_then_error() -> Iterator[bytes]:
        yield from group.blocks
        if group.error:
            raise group.error

    for result in read_games(blocks_then_error(), group.earlier_line_count):
        yield group.source_index, build_report(result, terms)


def _batches(groups: Iterable[_GameGroup]) -> Iterator[list[_GameGroup]]:
    batch: list[_GameGroup] = []
    batch_bytes = 0
    for group in groups:
        batch.append(group)
        batch_bytes += sum(map(len, group.blocks))
        if batch_bytes >= _MIN_BATCH_BYTES:
            yield batch
            batch, batch_bytes = [], 0
    if batch:
        yield batch


def _game_groups_in(source_index: int, source: Source) -> Iterator[_GameGroup]:
    blocks = read_line_blocks(source)
    buffered_blocks: list[bytes] = []
    buffered_bytes = earlier_line_count = 0
    try:
        for block in blocks:
            header_offset = _header_offset(block) if buffered_bytes >= _MIN_GROUP_BYTES else None
            # Do not split after only blank lines: that group would be reported as an empty file.
            if header_offset is not None and any(
                part.strip(_BOM_AND_WHITESPACE) for part in buffered_blocks
            ):
                buffered_blocks.append(block[:header_offset])
                yield _GameGroup(source_index, earlier_line_count, buffered_blocks)
                earlier_line_count += sum(part.count(b"\n") for part in buffered_blocks)
                buffered_blocks, buffered_bytes = (
                    [block[header_offset:]],
                    len(block) - header_offset,
                )
            else:
                buffered_blocks.append(block)
                buffered_bytes += len(block)
            if buffered_bytes > _MAX_BUFFERED_BYTES:
                yield _GameGroup(source_index, earlier_line_count, chain(buffered_blocks, blocks))
                return
    except StreamError as error:
        yield _GameGroup(source_index, earlier_line_count, buffered_blocks, error)
    else:
        yield _GameGroup(source_index, earlier_line_count, buffered_blocks)


def _header_offset(block: bytes) -> int | None:
    """Return the offset of the block's first header line, or None."""
    end = 0
    while (position := block.find(b'"header"', end)) >= 0:
        start = block.rfind(b"\n", 0, position) + 1
        end = block.find(b"\n", position) + 1 or len(block)
        if is_header(block[start:end]):
            return start
    return None
