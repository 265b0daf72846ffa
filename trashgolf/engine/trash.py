"""A turn of Trash or Garbage."""

from __future__ import annotations

from functools import cache
from typing import Self

from trashgolf.actions import DISCARD, DRAW, PLACE, TAKE, Action, by_slots
from trashgolf.cards import RANK_OF, RANKS
from trashgolf.engine.lookups import ALL_BUT
from trashgolf.engine.scoring import missing_slots, trash_score
from trashgolf.engine.state import State
from trashgolf.header import Stack
from trashgolf.rules.options import TrashRules

_WILD = -1
_DRAW_ONLY, _DRAW_OR_TAKE = (DRAW,), (DRAW, TAKE)
_FOR_FITTING_SLOTS = [places or (DISCARD,) for places in by_slots(PLACE[:10])]


@cache
def _slot_bits(wild: tuple[str, ...]) -> dict[str, int]:
    """For each card, the bit of its own slot: 0 if it has none, and `_WILD` for a wild."""
    own = {rank: 1 << index for index, rank in enumerate(RANKS[:10])}
    return {card: _WILD if rank in wild else own.get(rank, 0) for card, rank in RANK_OF.items()}


class TrashState(State):
    __slots__ = ("open", "slot_bits")
    rules: TrashRules

    def __init__(self, rules: TrashRules, seats: int, seed: str, stack: Stack) -> None:
        super().__init__(rules, seats, seed, stack)
        self.slot_bits = _slot_bits(rules.wild)
        self.open: list[int] = []  # each seat's slots that still accept their own rank

    def copy(self) -> Self:
        twin = super().copy()
        twin.open = self.open[:]
        return twin

    def fits(self, seat: int, card: str) -> int:
        """The mask of the seat's slots where the card fits."""
        bit = self.slot_bits[card]
        return self.down[seat] if bit == _WILD else self.open[seat] & bit

    def step(self, action: Action) -> None:
        self.action_count += 1
        seat = self.player
        slot = action.slot
        if slot is not None:
            layout = self.layouts[seat]
            laid, card = self.held, layout[slot - 1]
            layout[slot - 1] = laid
            self.held_is_secret = False
            self.log.append(("place", seat, slot, laid, card))
            if self.slot_bits[laid] != _WILD or not self.rules.move_wilds:
                self.open[seat] &= ALL_BUT[slot]
            self.down[seat] = down = self.down[seat] & ALL_BUT[slot]
            if not down:
                self.discard.append(card)
                self._end_turn()
                return
        elif action.kind == "discard":
            card = self.held
            self.discard.append(card)
            self.log.append(("discard", seat, card))
            self._end_turn(RANK_OF[card] in self.rules.skip)
            return
        else:
            self.held_is_secret = drawn = action.kind == "draw"
            card = self.stock.pop() if drawn else self.discard.pop()
            self.log.append((action.kind, seat, card))
            self.phase = "chain"
        self.held = card
        bit = self.slot_bits[card]  # as in `fits`, whose call would be a tenth of the step
        self.legal = _FOR_FITTING_SLOTS[self.down[seat] if bit == _WILD else self.open[seat] & bit]

    def resume(self) -> None:
        self.open = self.down[:]
        if self.rules.move_wilds:
            for seat, layout in enumerate(self.layouts):
                for index, card in enumerate(layout):
                    self.open[seat] |= (self.slot_bits[card] == _WILD) << index
        if self.phase == "start":
            self._begin_turn()
        elif self.phase == "chain":
            self.legal = _FOR_FITTING_SLOTS[self.fits(self.player, self.held)]

    def _begin_round(self) -> None:
        self.open = self.down[:]
        self._begin_turn()

    def _begin_turn(self) -> None:
        self.phase = "start"
        pile = self.discard
        self.legal = _DRAW_OR_TAKE if pile and self.fits(self.player, pile[-1]) else _DRAW_ONLY

    def _is_blocked(self) -> bool:
        return not any(self.fits(seat, card) for seat in range(self.seats) for card in self.discard)

    def _layout_sizes(self) -> tuple[int, ...]:
        return self.totals if self.rules.scoring == "countdown" else (self.rules.size,) * self.seats

    def _settle(self, seat: int, revealed: tuple[int, ...]) -> None:
        self.missing[seat] = missing = len(missing_slots(self.rules, self.layouts[seat], revealed))
        if not missing and seat not in self.finished:
            self.finished += (seat,)

    def _round_scores(self) -> tuple[int, ...]:
        return tuple([trash_score(self.rules, missing or 0) for missing in self.missing])

    def _early_result(self) -> tuple[str, tuple[int, ...]] | None:
        if self.rules.scoring == "countdown":
            for seat in self.finished:
                if self.totals[seat] == 0:
                    return "won", (seat,)
        return None

    def _objection(self, action: Action) -> str:
        if action.kind in {"flip", "pass"}:
            return f"only Golf has {action.kind}"
        if self.phase == "start":
            if action.kind != "take":
                return "no card is held"
            if not self.discard:
                return "the discard pile is empty"
            return f"only a discard that fits may be taken, and {self.discard[-1]} fits no slot"
        # The held card is not named, as others may read this before they have seen it.
        if action.kind == "discard":
            return "the held card fits, so it must be placed"
        if action.kind == "place":
            return f"the held card does not fit slot {action.slot}"
        return "the held card must be played first"
