"""Validation on several processes. Files are split at headers into groups of whole games.

Files are read in blocks of whole lines. Small groups go to a worker together, as one batch.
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

_MIN_GROUP_BYTES = _MIN_BATCH_BYTES = 512 * 1024
_MAX_BUFFERED_BYTES = 16 * 1024 * 1024
_BOM_AND_WHITESPACE = b"\xef\xbb\xbf \t\r\n"


class _GameGroup(NamedTuple):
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
    groups = (
        group for index, source in enumerate(sources) for group in _game_groups_in(index, source)
    )
    for is_buffered, consecutive_groups in groupby(groups, key=_is_buffered):
        if is_buffered:
            work = TaskWithHouseRules(partial(_validate_batch, terms))
            with closing(map_on_workers(work, _batches(consecutive_groups), jobs)) as results:
                yield from chain.from_iterable(results)
        else:
            for group in consecutive_groups:
                yield from _validate_group(group, terms)


def _is_buffered(group: _GameGroup) -> bool:
    return isinstance(group.blocks, list)


def _validate_batch(terms: Terms, batch: list[_GameGroup]) -> list[tuple[int, Report]]:
    return list(chain.from_iterable(_validate_group(group, terms) for group in batch))


def _validate_group(group: _GameGroup, terms: Terms) -> Iterator[tuple[int, Report]]:
    def blocks_then_error() -> Iterator[bytes]:
        yield from group.blocks
        if group.error:
            raise group.error

    for result in read_games(blocks_then_error(), group.lines_before):
        yield group.source_index, build_report(result, terms)


def _batches(groups: Iterable[_GameGroup]) -> Iterator[list[_GameGroup]]:
    batch: list[_GameGroup] = []
    size = 0
    for group in groups:
        batch.append(group)
        size += sum(map(len, group.blocks))
        if size >= _MIN_BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _game_groups_in(source_index: int, source: Source) -> Iterator[_GameGroup]:
    blocks = read_blocks(source)
    buffered: list[bytes] = []
    buffered_size = lines_before = 0
    try:
        for block in blocks:
            start = _header_start(block) if buffered_size >= _MIN_GROUP_BYTES else None
            # Do not split after only blank lines: that group would be reported as an empty file.
            if start is not None and any(part.strip(_BOM_AND_WHITESPACE) for part in buffered):
                buffered.append(block[:start])
                yield _GameGroup(source_index, lines_before, buffered)
                lines_before += sum(part.count(b"\n") for part in buffered)
                buffered, buffered_size = [block[start:]], len(block) - start
            else:
                buffered.append(block)
                buffered_size += len(block)
            if buffered_size > _MAX_BUFFERED_BYTES:
                yield _GameGroup(source_index, lines_before, chain(buffered, blocks))
                return
    except StreamError as error:
        yield _GameGroup(source_index, lines_before, buffered, error)
    else:
        yield _GameGroup(source_index, lines_before, buffered)


def _header_start(block: bytes) -> int | None:
    """Return the offset of the block's first header line, or None."""
    end = 0
    while (position := block.find(b'"header"', end)) >= 0:
        start = block.rfind(b"\n", 0, position) + 1
        end = block.find(b"\n", position) + 1 or len(block)
        if is_header(block[start:end]):
            return start
    return None
