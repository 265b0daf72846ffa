"""A turn of Golf."""

from __future__ import annotations

from trashgolf.actions import DISCARD, DRAW, FLIP, PASS, PLACE, TAKE, Action, BySlots
from trashgolf.cards import RANK_OF
from trashgolf.engine.scoring import golf_score, lowest, with_out_penalty
from trashgolf.engine.state import State
from trashgolf.rules.options import GolfRules

_FLIPS = BySlots(FLIP)
_PASS_OR_FLIPS = BySlots(FLIP, PASS)
_DRAW_OR_FLIPS = BySlots(FLIP, DRAW)
_DRAW_TAKE_OR_FLIPS = BySlots(FLIP, DRAW, TAKE)
_PLACES = [PLACE[:slots] for slots in range(len(PLACE) + 1)]
_DISCARD_OR_PLACES = [(DISCARD, *places) for places in _PLACES]


class GolfState(State):
    __slots__ = ()
    rules: GolfRules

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
                self.legal = _DISCARD_OR_PLACES[len(self.layouts[seat])]
            elif kind == "take":
                self.held = card = self.discard.pop()
                self.held_is_secret = False
                self.log.append(("take", seat, card))
                self.phase = "taken"
                self.legal = _PLACES[len(self.layouts[seat])]
            elif kind == "discard":
                self.log.append(("discard", seat, self.held))
                self.discard.append(self.held)
                self._after_discard()
            else:
                self.log.append(("pass", seat))
                self._end_turn()
            return
        index = slot - 1
        layout = self.layouts[seat]
        self.down[seat] &= ~(1 << index)
        if action.kind == "place":
            replaced = layout[index]
            layout[index] = card = self.held
            self.discard.append(replaced)
            self.log.append(("place", seat, slot, card, replaced))
            self._end_turn()
        else:
            self.log.append(("flip", seat, slot, layout[index]))
            if self.phase == "opening":
                self._go_on_opening()
            else:
                self._end_turn()

    def resume(self) -> None:
        slots = len(self.layouts[self.player])
        if self.phase == "opening":
            self._go_on_opening()
        elif self.phase == "start":
            self._begin_turn()
        elif self.phase == "flip":
            self._after_discard()
        elif self.phase != "over":
            self.legal = (_DISCARD_OR_PLACES if self.phase == "drawn" else _PLACES)[slots]

    def _begin_round(self) -> None:
        if self.rules.flips:
            self.phase = "opening"
            self._go_on_opening()
        else:
            self._begin_turn()

    def _go_on_opening(self) -> None:
        """Ask the first seat that still owes a flip, or start the first turn."""
        left_down = len(self.layouts[0]) - self.rules.flips
        if self.down[self.player].bit_count() == left_down:
            self.player = (self.player + 1) % self.seats
            if self.down[self.player].bit_count() == left_down:
                self._begin_turn()
                return
        self.legal = _FLIPS[self.down[self.player]]

    def _begin_turn(self) -> None:
        self.phase = "start"
        flippable = self.down[self.player] if self.rules.flip_without_draw else 0
        self.legal = (_DRAW_TAKE_OR_FLIPS if self.discard else _DRAW_OR_FLIPS)[flippable]

    def _after_discard(self) -> None:
        rule = self.rules.flip_after_discard
        if rule == "never":
            self._end_turn()
        else:
            self.held = ""
            self.phase = "flip"
            self.legal = (_FLIPS if rule == "must" else _PASS_OR_FLIPS)[self.down[self.player]]

    def _slots_of(self, seat: int) -> int:
        return self.rules.rows * self.rules.columns

    def _settle(self, seat: int, revealed: tuple[int, ...]) -> None:
        if seat not in self.finished:
            self.finished += (seat,)

    def _round_scores(self) -> tuple[int, ...]:
        rules = self.rules
        scores = [golf_score(rules, [RANK_OF[card] for card in cards]) for cards in self.layouts]
        return with_out_penalty(rules, scores, self.out)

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
