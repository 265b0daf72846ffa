"""Where the cards come from: a shuffle that is the same in every language and Python release.

A `Round` asks its `Deck` for the order of the cards at each deal and reshuffle. Rounds and
reshuffles are numbered from 1, and reshuffle 0 means the deal. Every list starts with the top card.
"""

import sys
from array import array
from collections.abc import Iterable
from hashlib import shake_128
from typing import TypeVar

from trashgolf.core.cards import UNKNOWN

T = TypeVar("T")
Stack = tuple[tuple[str, ...], ...]  # for each round, the cards to put on top of the pack
Restack = tuple[Stack, ...]  # for each round and reshuffle, the cards to put on top of the stock


class Deck:
    """A game's source of cards: its seed, and any cards that were put on top."""

    __slots__ = ("restack", "seed", "stack")

    def __init__(self, seed: str, stack: Stack = (), restack: Restack = ()) -> None:
        self.seed, self.stack, self.restack = seed, stack, restack

    def shows_real_cards_to(self, seat: int) -> bool:
        """Whether the cards that this seat sees are those that were really dealt."""
        return True

    def order_for_deal(self, cards: Iterable[str], round_number: int) -> list[str]:
        """Return the cards in the order that they are dealt."""
        shuffled_cards = shuffled(cards, self.seed, round_number, 0)
        if round_number > len(self.stack):
            return shuffled_cards
        return _move_to_top(self.stack[round_number - 1], shuffled_cards)

    def order_for_reshuffle(
        self, cards: Iterable[str], round_number: int, reshuffle_number: int
    ) -> list[str]:
        """Return the cards in the order that they are drawn."""
        top_cards = self.stacked_cards(round_number, reshuffle_number) or ()
        return _move_to_top(top_cards, shuffled(cards, self.seed, round_number, reshuffle_number))

    def stacked_cards(self, round_number: int, reshuffle_number: int) -> tuple[str, ...] | None:
        """Return the cards that `stack` or `restack` lists for this shuffle, or None if no list."""
        if reshuffle_number == 0:
            return self.stack[round_number - 1] if round_number <= len(self.stack) else None
        restacks = self.restack[round_number - 1] if round_number <= len(self.restack) else ()
        return restacks[reshuffle_number - 1] if reshuffle_number <= len(restacks) else None


class SeatLogDeck(Deck):
    """A deck rebuilt from the seat log of `seat`. Cards that only other seats saw are made up."""

    __slots__ = ("seat",)
    seat: int | None

    def shows_real_cards_to(self, seat: int) -> bool:
        return seat == self.seat


class RecordedDeck(Deck):
    """The deck of a recording. Nothing is shuffled: a card that is not stacked is unknown."""

    __slots__ = ()

    def order_for_deal(self, cards: Iterable[str], round_number: int) -> list[str]:
        return self.order_for_reshuffle(cards, round_number, 0)

    def order_for_reshuffle(
        self, cards: Iterable[str], round_number: int, reshuffle_number: int
    ) -> list[str]:
        card_count = len(list(cards))
        named_cards = self.stacked_cards(round_number, reshuffle_number) or ()
        return [*named_cards, *[UNKNOWN] * card_count][:card_count]


def _move_to_top(top_cards: Iterable[str], cards: list[str]) -> list[str]:
    """Return `cards` with `top_cards` first, skipping any that `cards` does not have."""
    moved_cards = []
    for card in top_cards:
        if card in cards:
            cards.remove(card)
            moved_cards.append(card)
    return moved_cards + cards


def shuffled(items: Iterable[T], seed: str, round_number: int, reshuffle_number: int) -> list[T]:
    """Return the items after a Fisher-Yates shuffle, with random numbers from SHAKE-128."""
    order = list(items)
    remaining_count = len(order)
    hasher = shake_128(f"trashgolf/1/{round_number}/{reshuffle_number}/{seed}".encode())
    random_numbers = array("I", hasher.digest(4 * remaining_count))  # 32 bits for each item
    if sys.byteorder == "big":
        random_numbers.byteswap()
    for random_number in random_numbers:
        swap_index = random_number % remaining_count
        remaining_count -= 1
        order[swap_index], order[remaining_count] = order[remaining_count], order[swap_index]
    return order
