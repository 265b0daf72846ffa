"""Where the cards come from: a shuffle that is the same in every language and Python release."""

import sys
from array import array
from collections.abc import Iterable
from hashlib import shake_128
from typing import TypeVar

T = TypeVar("T")
Stack = tuple[tuple[str, ...], ...]


class Deck:
    """A game's source of cards: its seed, and any cards that were put on top."""

    __slots__ = ("seed", "stack")

    def __init__(self, seed: str, stack: Stack = ()) -> None:
        self.seed, self.stack = seed, stack

    def for_deal(self, cards: Iterable[str], round_number: int) -> list[str]:
        """The cards in the order that they are dealt."""
        order = shuffled(cards, self.seed, round_number, 0)
        if round_number <= len(self.stack):
            on_top = self.stack[round_number - 1]
            for card in on_top:
                order.remove(card)
            order[:0] = on_top
        return order

    def for_reshuffle(self, cards: Iterable[str], round_number: int, reshuffle: int) -> list[str]:
        """The cards in the order that they are drawn."""
        return shuffled(cards, self.seed, round_number, reshuffle)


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
        card = cards[other]
        cards[other] = cards[left]
        cards[left] = card
    return cards
