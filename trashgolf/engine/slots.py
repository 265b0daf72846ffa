"""Sets of slots, for the engine and the bots. For speed each is a mask, with slot 1 as bit 0."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from trashgolf._util.dicts import LazyDict
from trashgolf.core.actions import MAX_SLOTS, Action

# `mask & MASK_WITHOUT_SLOT[slot]` removes a slot. `& ~bit` is slower, as `~bit` is negative.
MASK_WITHOUT_SLOT = [(1 << MAX_SLOTS) - 1 - (1 << slot >> 1) for slot in range(MAX_SLOTS + 1)]


@cache
def slots_in(mask: int) -> tuple[int, ...]:
    return tuple(index + 1 for index in range(mask.bit_length()) if mask >> index & 1)


def mask_of(slots: Iterable[int]) -> int:
    return sum(1 << slot - 1 for slot in slots)


def table_by_mask(slot_count: int, compute: Callable[[int], Any]) -> Any:
    """Return a table in which `table[mask]` is `compute(mask)`, for any mask of these slots."""
    # A list is quicker to look into, but a large layout has too many masks to list.
    return list(map(compute, range(1 << slot_count))) if slot_count <= 10 else LazyDict(compute)


def action_table_by_mask(slot_actions: Sequence[Action], *leading_actions: Action) -> Any:
    """Return a table from each mask to `leading_actions` plus the `slot_actions` of its slots."""

    def actions(mask: int) -> tuple[Action, ...]:
        return (*leading_actions, *(slot_actions[slot - 1] for slot in slots_in(mask)))

    return table_by_mask(len(slot_actions), actions)
