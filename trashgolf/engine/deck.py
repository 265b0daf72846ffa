"""Where the cards come from: a shuffle that is the same in every language and Python release.

A `Round` asks its `Deck` for the order of the cards at each deal and reshuffle.
"""

import sys
from array import array
from collections.abc import Iterable
from hashlib import shake_128
from typing import TypeVar

from trashgolf.core.cards import UNKNOWN

T = TypeVar("T")
Stack = tuple[tuple[str, ...], ...]  # cards for each round
Restack = tuple[Stack, ...]  # for each round, cards for each reshuffle


class Deck:
    """A game's source of cards: its seed, and any cards that were put on top."""

    __slots__ = ("restack", "seed", "stack")

    def __init__(self, seed: str, stack: Stack = (), restack: Restack = ()) -> None:
        self.seed, self.stack, self.restack = seed, stack, restack

    def is_true_for(self, seat: int) -> bool:
        """Whether the cards that this seat sees are those that were really dealt."""
        return True

    def for_deal(self, cards: Iterable[str], round_number: int) -> list[str]:
        """The cards in the order that they are dealt."""
        order = shuffled(cards, self.seed, round_number, 0)
        return (
            _move_to_top(self.stack[round_number - 1], order)
            if round_number <= len(self.stack)
            else order
        )

    def for_reshuffle(self, cards: Iterable[str], round_number: int, reshuffle: int) -> list[str]:
        """The cards in the order that they are drawn."""
        order = shuffled(cards, self.seed, round_number, reshuffle)
        stacks = self.restack[round_number - 1] if round_number <= len(self.restack) else ()
        return _move_to_top(stacks[reshuffle - 1], order) if reshuffle <= len(stacks) else order


class SeatLogDeck(Deck):
    """The cards of one seat's log. Those that only other seats saw are made up."""

    __slots__ = ("seat",)
    seat: int | None

    def is_true_for(self, seat: int) -> bool:
        return seat == self.seat


class RecordedDeck(Deck):
    """Real cards, which no seed shuffled. A card that no stack lists is unknown."""

    __slots__ = ()

    def for_deal(self, cards: Iterable[str], round_number: int) -> list[str]:
        return self.for_reshuffle(cards, round_number, 0)

    def for_reshuffle(self, cards: Iterable[str], round_number: int, reshuffle: int) -> list[str]:
        size, named_cards = len([*cards]), self.pile(round_number, reshuffle) or ()
        return [*named_cards, *[UNKNOWN] * size][:size]

    def pile(self, round_number: int, reshuffle: int) -> tuple[str, ...] | None:
        """The cards listed for a deal, which is reshuffle 0, or None if there is no list."""
        lists, index = self.stack, round_number - 1
        if reshuffle:
            lists, index = self.restack[index] if index < len(self.restack) else (), reshuffle - 1
        return lists[index] if index < len(lists) else None


def _move_to_top(top_cards: Iterable[str], order: list[str]) -> list[str]:
    """Any of `top_cards` that is not in `order` is skipped."""
    moved_cards = []
    for card in top_cards:
        if card in order:
            order.remove(card)
            moved_cards.append(card)
    return moved_cards + order


def shuffled(items: Iterable[T], seed: str, round_number: int, reshuffle: int) -> list[T]:
    """Fisher-Yates driven by SHAKE-128. `reshuffle` is 0 for the deal. Index 0 is the top."""
    cards = list(items)
    remaining_count = len(cards)
    stream = shake_128(f"trashgolf/1/{round_number}/{reshuffle}/{seed}".encode())
    words = array("I", stream.digest(4 * remaining_count))  # the last swaps card 0 with itself
    if sys.byteorder == "big":
        words.byteswap()
    for word in words:
        swap_index = word % remaining_count
        remaining_count -= 1
        cards[swap_index], cards[remaining_count] = cards[remaining_count], cards[swap_index]
    return cards
