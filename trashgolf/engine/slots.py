"""Sets of slots. For speed each is a bit mask, in which slot 1 is bit 0."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise, starmap
from operator import itemgetter
from typing import Any

from trashgolf._util.values import LazyDict
from trashgolf.core.actions import MAX_SLOTS, Action

# A mask for each slot. They are kept positive, as & is slower on negative numbers.
ALL_BUT = [(1 << MAX_SLOTS) - 1 - (1 << slot >> 1) for slot in range(MAX_SLOTS + 1)]


@cache
def slots_in(mask: int) -> tuple[int, ...]:
    return tuple(index + 1 for index in range(mask.bit_length()) if mask >> index & 1)


def mask_of(slots: Iterable[int]) -> int:
    return sum(1 << slot - 1 for slot in slots)


def by_slots(slots: int, compute: Callable[[int], Any]) -> Any:
    """A table with an entry for each set of a layout's slots."""
    # A list is quicker to look into, but a large layout has too many sets to list.
    return list(map(compute, range(1 << slots))) if slots <= 10 else LazyDict(compute)


def action_lookup(on_slot: Sequence[Action], *first: Action) -> Any:
    """For each set of slots, a ready-made tuple of `first` and then the actions on them."""
    return by_slots(len(on_slot), lambda mask: (*first, *(on_slot[s - 1] for s in slots_in(mask))))


@lru_cache(maxsize=1024)
def deal_slices(sizes: tuple[int, ...]) -> tuple[Callable[[Any], Any], slice, tuple[int, ...]]:
    """How to cut a pack: into layouts of these sizes, and a stock. Then the face-down masks."""
    ends = [0, *accumulate(sizes)]
    layouts = itemgetter(*starmap(slice, pairwise(ends)))
    return layouts, slice(None, ends[-1] - 1, -1), tuple((1 << size) - 1 for size in sizes)
