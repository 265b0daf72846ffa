"""Which spot of the deal or of a reshuffle each card on the table came from."""

from itertools import count
from typing import Any

from trashgolf.core.actions import KINDS
from trashgolf.engine.round import Round
from trashgolf.table.arranging import Spot


class Whereabouts:
    """`seen` has the spots whose cards have come to light, and `revealed` those of each reveal."""

    def __init__(self, table: Round) -> None:
        positions = count()
        self.layouts = [[(0, next(positions)) for _ in layout] for layout in table.layouts]
        self.discard: list[Spot] = [(0, next(positions))] if table.rules.upcard else []
        self.next: Spot = (0, next(positions))
        self.held: Spot | None = None
        self.touched: Spot | None = None  # drawn, taken, discarded, flipped or uncovered last
        self.pools: list[list[Spot]] = []
        self.upcard = self.discard[:]
        self.seen = set(self.discard)
        self.peeked: dict[int, list[Spot]] = {}
        self.revealed: dict[int, list[Spot]] = {}
        for entry in table.log:
            self._follow(*entry)
        if not table.held:
            self._put_down()

    def _follow(self, kind: str, seat: int = 0, *more: Any) -> None:
        if kind in KINDS:
            self.touched = self.held if kind == "discard" else None
        if kind != "place":
            self._put_down()  # a replaced card is held only if the chain goes on
        if kind == "draw":
            self.held, self.next = self.next, (self.next[0], self.next[1] + 1)
        elif kind == "take":
            self.held = self.discard.pop()
        elif kind == "reshuffle":
            self.pools.append(self.discard[:-1])
            self.discard, self.next = self.discard[-1:], (len(self.pools), 0)
        elif kind in {"place", "flip", "peek", "reveal"}:
            slots = more[0] if isinstance(more[0], tuple) else (more[0],)
            spots = [self.layouts[seat][slot - 1] for slot in slots]
            self.seen.update(spots)
            if kind == "place" and self.held:
                self.layouts[seat][slots[0] - 1], self.held = self.held, spots[0]
            elif kind == "flip":
                self.touched = spots[0]
            else:
                (self.peeked if kind == "peek" else self.revealed)[seat] = spots
        if self.held:
            self.seen.add(self.held)
            self.touched = self.held

    def _put_down(self) -> None:
        if self.held:
            self.discard.append(self.held)
            self.held = None
