"""Where each card on the table came from, followed through one round's records.

It looks at no card, so it works on records whose cards are hidden or were never named.
The reader of seat logs and the recording of real games use it.
"""

from copy import copy
from itertools import count
from typing import Any, Self

from trashgolf.core.events import Entry

# A pile and a position from its top. Pile 0 is the pack, and pile k the stock of reshuffle k.
Origin = tuple[int, int]


class Origins:
    """A model of the table that holds each card's `Origin` in place of the card."""

    def __init__(self) -> None:
        self.layouts: list[list[Origin]] = []
        self.discard: list[Origin] = []
        self.held: Origin | None = None
        self.stock_top: Origin = (0, 0)
        # The cards that went into each reshuffle.
        self.reshuffled_piles: tuple[list[Origin], ...] = ()

    def copy(self) -> Self:
        clone = copy(self)
        clone.layouts, clone.discard = [layout[:] for layout in self.layouts], self.discard[:]
        return clone

    def apply_entry(self, entry: Entry) -> list[tuple[Origin, Any]]:
        """Make the move, and return (origin, card) for its cards. A bad slot is an `IndexError`."""
        match entry:
            case ("place", seat, slot, card, replaced) if self.held:
                placed_origin, self.held = self.held, self.layouts[seat][slot - 1]
                self.layouts[seat][slot - 1] = placed_origin
                return [(placed_origin, card), (self.held, replaced)]
            case ("discard", _, card) if self.held:
                self.clear_held()
                return [(self.discard[-1], card)]
        self.clear_held()  # a replaced card stays in the hand only if the next record plays it
        match entry:
            case ("deal", _, _, layouts, upcard):
                positions = count()
                self.layouts = [[(0, next(positions)) for _ in layout] for layout in layouts]
                self.discard = [(0, next(positions))] if upcard else []
                self.stock_top = (0, next(positions))
                upcard_pairs = [(origin, upcard) for origin in self.discard]
                return [*self._pair_with_origins(layouts), *upcard_pairs]
            case ("draw", _, card):
                self.held = self.stock_top
                pile, position = self.stock_top
                self.stock_top = (pile, position + 1)
                return [(self.held, card)]
            case ("take", _, card):
                self.held = self.discard.pop()
                return [(self.held, card)]
            case ("flip", seat, slot, card):
                return [(self.layouts[seat][slot - 1], card)]
            case ("peek" | "reveal", seat, slots, cards):
                layout = self.layouts[seat]
                return [(layout[slot - 1], card) for slot, card in zip(slots, cards, strict=False)]
            case ("reshuffle", _):
                self.reshuffled_piles += (self.discard[:-1],)
                self.discard, self.stock_top = self.discard[-1:], (len(self.reshuffled_piles), 0)
        return []

    def _pair_with_origins(self, layouts: Any) -> list[tuple[Origin, Any]]:
        layout_pairs = zip(self.layouts, layouts, strict=True)
        return [
            pair for origins, cards in layout_pairs for pair in zip(origins, cards, strict=True)
        ]

    def clear_held(self) -> None:
        """Move the held card, if any, to the discard pile."""
        if self.held:
            self.discard.append(self.held)
            self.held = None
