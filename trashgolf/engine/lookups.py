"""Small results that the engine needs at every turn or deal, each worked out once.

A set of slots is a bit mask, in which slot 1 is bit 0.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, pairwise, starmap
from operator import itemgetter
from typing import Any

from trashgolf.actions import MAX_SLOTS

# A mask for each slot. They are kept positive, as & is slower on negative numbers.
ALL_BUT = [(1 << MAX_SLOTS) - 1 - (1 << slot >> 1) for slot in range(MAX_SLOTS + 1)]


@cache
def slots_in(mask: int) -> tuple[int, ...]:
    return tuple(index + 1 for index in range(mask.bit_length()) if mask >> index & 1)


@cache
def clockwise_after(seat: int, seats: int) -> tuple[int, ...]:
    return (*range(seat + 1, seats), *range(seat + 1))


@lru_cache(maxsize=1024)
def cuts(sizes: tuple[int, ...]) -> tuple[Callable[[Any], Any], slice, tuple[int, ...]]:
    """How to cut a pack: into layouts of these sizes, and a stock. Then the face-down masks."""
    ends = [0, *accumulate(sizes)]
    layouts = itemgetter(*starmap(slice, pairwise(ends)))
    return layouts, slice(None, ends[-1] - 1, -1), tuple((1 << size) - 1 for size in sizes)
