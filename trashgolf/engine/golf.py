"""A turn of Golf."""

from __future__ import annotations

from functools import cache
from typing import Any

from trashgolf.actions import DISCARD, DRAW, FLIP, PASS, PLACE, TAKE, Action, by_slots
from trashgolf.engine.lookups import ALL_BUT
from trashgolf.engine.scoring import golf_scores, lowest, with_out_penalty
from trashgolf.engine.state import State
from trashgolf.header import Stack
from trashgolf.rules.options import GolfRules


class _Offers:
    """Every tuple of legal actions for one size of layout; the lists are by face-down mask."""

    __slots__ = ("drawn", "flips", "pass_or_flips", "start", "start_without_pile", "taken")

    def __init__(self, slots: int, flip_without_draw: bool) -> None:
        flips = FLIP[:slots]
        self.taken = PLACE[:slots]
        self.drawn = (DISCARD, *self.taken)
        self.flips = by_slots(flips)
        self.pass_or_flips = by_slots(flips, PASS)
        self.start, self.start_without_pile = (
            by_slots(flips, *piles) if flip_without_draw else [piles] * len(self.flips)
            for piles in ((DRAW, TAKE), (DRAW,))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _offers, (len(self.taken), len(self.start_without_pile[-1]) > 1)


@cache
def _offers(slots: int, flip_without_draw: bool) -> _Offers:
    return _Offers(slots, flip_without_draw)


class GolfState(State):
    __slots__ = ("down_after_opening", "offers")
    rules: GolfRules

    def __init__(self, rules: GolfRules, seats: int, seed: str, stack: Stack) -> None:
        super().__init__(rules, seats, seed, stack)
        slots = rules.rows * rules.columns
        self.offers = _offers(slots, rules.flip_without_draw)
        self.down_after_opening = slots - rules.flips

    def step(self, action: Action) -> None:
        self.action_count += 1
        seat = self.player
        slot = action.slot
        if slot is None:
            kind = action.kind
            if kind == "draw":
                self.held = card = self.stock.pop()
                self.held_is_secret = True
                self.log.append(("draw", seat, card))
                self.phase = "drawn"
                self.legal = self.offers.drawn
            elif kind == "take":
                self.held = card = self.discard.pop()
                self.held_is_secret = False
                self.log.append(("take", seat, card))
                self.phase = "taken"
                self.legal = self.offers.taken
            elif kind == "discard":
                self.log.append(("discard", seat, self.held))
                self.discard.append(self.held)
                self._after_discard()
            else:
                self.log.append(("pass", seat))
                self._end_turn()
            return
        layout = self.layouts[seat]
        self.down[seat] = down = self.down[seat] & ALL_BUT[slot]
        old = layout[slot - 1]
        if self.held:
            layout[slot - 1] = self.held
            self.discard.append(old)
            self.log.append(("place", seat, slot, self.held, old))
            self._end_turn()
            return
        self.log.append(("flip", seat, slot, old))
        if self.phase != "opening":
            self._end_turn()
        elif down.bit_count() > self.down_after_opening:
            self.legal = self.offers.flips[down]
        else:
            self.player = following = (seat + 1) % self.seats
            if seat == self.dealer:
                self._begin_turn()
            else:
                self.legal = self.offers.flips[self.down[following]]

    def resume(self) -> None:
        if self.phase == "opening":
            self._begin_round()
        elif self.phase == "start":
            self._begin_turn()
        elif self.phase == "flip":
            self._after_discard()
        elif self.phase != "over":
            self.legal = self.offers.drawn if self.phase == "drawn" else self.offers.taken

    def _begin_round(self) -> None:
        if self.rules.flips:
            self.phase = "opening"
            self.legal = self.offers.flips[self.down[self.player]]
        else:
            self._begin_turn()

    def _begin_turn(self) -> None:
        self.phase = "start"
        starts = self.offers.start if self.discard else self.offers.start_without_pile
        self.legal = starts[self.down[self.player]]

    def _after_discard(self) -> None:
        rule = self.rules.flip_after_discard
        if rule == "never":
            self._end_turn()
        else:
            self.held = ""
            self.phase = "flip"
            flips = self.offers.flips if rule == "must" else self.offers.pass_or_flips
            self.legal = flips[self.down[self.player]]

    def _layout_sizes(self) -> tuple[int, ...]:
        return (self.rules.rows * self.rules.columns,) * self.seats

    def _settle(self, seat: int, revealed: tuple[int, ...]) -> None:
        if seat not in self.finished:
            self.finished += (seat,)

    def _round_scores(self) -> tuple[int, ...]:
        return with_out_penalty(self.rules, golf_scores(self.rules, self.layouts), self.out)

    def _early_result(self) -> tuple[str, tuple[int, ...]] | None:
        if 0 < self.rules.target <= max(self.totals):
            return "target", lowest(self.totals, range(self.seats))
        return None

    def _objection(self, action: Action) -> str:
        if action.kind == "flip" and any(legal.kind == "flip" for legal in self.legal):
            return f"slot {action.slot} is already face up"
        if self.phase == "start":
            return {
                "take": "the discard pile is empty",
                "flip": "a turn starts with a card from a pile, as flip_without_draw is off",
                "pass": "a turn cannot be passed",
            }.get(action.kind, "no card is held")
        return {
            "opening": "the opening flips come first",
            "drawn": "the drawn card must be placed or discarded",
            "taken": "a taken card must be placed",
            "flip": "a flip follows the discard",
        }[self.phase]
