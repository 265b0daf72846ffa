"""The shuffle of the replay format: the same in every language and Python release."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import shake_128
from struct import unpack
from typing import TypeVar

T = TypeVar("T")


def shuffled(items: Iterable[T], seed: str, round_number: int, reshuffle: int) -> list[T]:
    """Fisher-Yates driven by SHAKE-128. `reshuffle` is 0 for the deal. Index 0 is the top."""
    cards = list(items)
    last = len(cards) - 1
    if last < 1:
        return cards
    stream = shake_128(f"trashgolf/1/{round_number}/{reshuffle}/{seed}".encode())
    for word in unpack(f"<{last}I", stream.digest(4 * last)):
        other = word % (last + 1)
        cards[last], cards[other] = cards[other], cards[last]
        last -= 1
    return cards
