"""The shuffle of the replay format: the same in every language and Python release."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from hashlib import shake_128
from typing import TypeVar

T = TypeVar("T")


def shuffled(items: Iterable[T], seed: str, round_number: int, reshuffle: int) -> list[T]:
    """Fisher-Yates driven by SHAKE-128. `reshuffle` is 0 for the deal. Index 0 is the top."""
    cards = list(items)
    left = len(cards)
    stream = shake_128(f"trashgolf/1/{round_number}/{reshuffle}/{seed}".encode())
    words = array("I", stream.digest(4 * left))  # the last swaps card 0 with itself
    if sys.byteorder == "big":
        words.byteswap()
    for word in words:
        other = word % left
        left -= 1
        cards[left], cards[other] = cards[other], cards[left]
    return cards
