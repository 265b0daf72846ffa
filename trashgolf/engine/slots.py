"""Sets of slots, for the engine and the bots. For speed each is a mask, with slot 1 as bit 0."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from trashgolf._util.values import LazyDict
from trashgolf.core.actions import MAX_SLOTS, Action

# Item n has every slot except n. It is not ~bit, as & is slower on negative numbers.
MASK_WITHOUT_SLOT = [(1 << MAX_SLOTS) - 1 - (1 << slot >> 1) for slot in range(MAX_SLOTS + 1)]


@cache
def slots_in(mask: int) -> tuple[int, ...]:
    return tuple(index + 1 for index in range(mask.bit_length()) if mask >> index & 1)


def mask_of(slots: Iterable[int]) -> int:
    return sum(1 << slot - 1 for slot in slots)


def table_by_mask(slot_count: int, compute: Callable[[int], Any]) -> Any:
    """A table with an entry for each set of a layout's slots."""
    # A list is quicker to look into, but a large layout has too many sets to list.
    return list(map(compute, range(1 << slot_count))) if slot_count <= 10 else LazyDict(compute)


def action_lookup(slot_actions: Sequence[Action], *leading_actions: Action) -> Any:
    """For each set of slots, a ready-made tuple: the leading actions, then those on the slots."""

    def actions(mask: int) -> tuple[Action, ...]:
        return (*leading_actions, *(slot_actions[slot - 1] for slot in slots_in(mask)))

    return table_by_mask(len(slot_actions), actions)
