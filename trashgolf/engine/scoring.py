"""The scoring helpers that both families share: score items, the lowest totals and the margin."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Item(NamedTuple):
    """One line of a score: what it is for, the slots that it concerns, and its points."""

    label: str
    slot_mask: int
    points: int


def total_points(items: Iterable[Item]) -> int:
    return sum(item.points for item in items)


def lowest_seats(totals: Sequence[int], seats: Sequence[int]) -> tuple[int, ...]:
    """Those of the seats that share the lowest total."""
    lowest_total = min(map(totals.__getitem__, seats))
    return tuple([seat for seat in seats if totals[seat] == lowest_total])


def margin(scores: Sequence[float], seat: int) -> float:
    """The others' mean score less this seat's own, so that more is better."""
    return (sum(scores) - scores[seat]) / (len(scores) - 1) - scores[seat]
