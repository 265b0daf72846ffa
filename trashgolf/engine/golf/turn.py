"""`GolfRound`: the legal moves of Golf and what each does. A `Match` plays it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from trashgolf.core.actions import DISCARD, DRAW, FLIP, KNOCK, PASS, PLACE, TAKE, Action
from trashgolf.core.events import SEEN_BY_ALL, SEEN_BY_OWNER, FaceDown, Outcome
from trashgolf.engine.golf.score import (
    add_going_out_points,
    going_out_items,
    out_score_depends_on_others,
    round_score_bounds,
    scorer_for,
)
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import Item, lowest_seats
from trashgolf.engine.slots import MASK_WITHOUT_SLOT, action_table_by_mask, table_by_mask
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules


class _Lookups:
    """Precomputed values for one set of rules, mostly the legal actions at each point of a turn.

    Each `_by_mask` table gives the legal actions for the mover's mask of face-down slots.
    """

    def __init__(self, rules: GolfRules) -> None:
        self.rules = rules
        self.scorer = scorer_for(rules)
        self.has_going_out_points = out_score_depends_on_others(rules) or rules.out_points != 0
        self.late_reveal, self.place_face_down = rules.late_reveal, rules.place_face_down
        self.slot_count = traits(rules).layout_size
        self.place_actions = PLACE[: self.slot_count]
        self.actions_after_draw = (DISCARD, *self.place_actions)
        self.flips_by_mask = action_table_by_mask(FLIP[: self.slot_count])
        # These two are empty where no flip is due.
        self.opening_flips_by_mask = table_by_mask(self.slot_count, self._opening_flips)
        self.after_discard_by_mask = table_by_mask(self.slot_count, self._actions_after_discard)
        knock_if_allowed = [KNOCK] if rules.knock else []
        self.start_by_mask = self._build_start_table(DRAW, TAKE, *knock_if_allowed)
        self.last_turn_start_by_mask = self._build_start_table(DRAW, TAKE)
        # The same two, for when the discard pile is empty.
        self.no_take_start_by_mask = self._build_start_table(DRAW, *knock_if_allowed)
        self.no_take_last_turn_start_by_mask = self._build_start_table(DRAW)

    def _opening_flips(self, down_mask: int) -> Any:
        return (
            self.flips_by_mask[down_mask]
            if self.slot_count - down_mask.bit_count() < self.rules.flips
            else ()
        )

    def _actions_after_discard(self, down_mask: int) -> Any:
        rule = flip_after_discard(self.rules, down_mask.bit_count())
        return {
            "must": self.flips_by_mask[down_mask],
            "may": (PASS, *self.flips_by_mask[down_mask]),
            "never": (),
        }[rule]

    def _build_start_table(self, *leading_actions: Action) -> Any:
        if self.rules.flip_without_draw:
            return action_table_by_mask(FLIP[: self.slot_count], *leading_actions)
        return [leading_actions] * (1 << self.slot_count)

    def __reduce__(self) -> tuple[Any, ...]:
        return GolfRound.lookups_for, (self.rules,)


def flip_after_discard(rules: GolfRules, face_down_count: int) -> str:
    """`must`, `may` or `never`, for a player with this many face-down cards."""
    if rules.flip_after_discard == "unless_last":
        return "may" if face_down_count == 1 else "must"
    return rules.flip_after_discard


class GolfRound(Round):
    __slots__ = ()
    rules: GolfRules
    lookups: _Lookups

    @staticmethod
    @lru_cache(maxsize=64)
    def lookups_for(rules: GolfRules) -> _Lookups:
        return _Lookups(rules)

    @staticmethod
    def starting_total(rules: GolfRules) -> int:
        return 0

    @staticmethod
    def score_bounds(rules: GolfRules) -> tuple[int, int]:
        return round_score_bounds(rules)

    @staticmethod
    def early_outcome(
        rules: GolfRules, totals: Sequence[int], finished: Sequence[int]
    ) -> Outcome | None:
        """The outcome if a total has reached the target, which ends the game early."""
        if 0 < rules.target <= max(totals):
            return Outcome("target", lowest_seats(totals, range(len(totals))))
        return None

    def step(self, action: Action) -> None:
        self.round_action_count += 1
        seat = self.mover
        slot = action.slot
        if slot is None:
            kind = action.kind
            if kind == "draw":
                self.held = card = self.stock.pop()
                self.held_seen_by = SEEN_BY_OWNER
                self.entries.append(("draw", seat, card))
                self.phase = "drawn"
                self.legal = self.lookups.actions_after_draw
            elif kind == "take":
                self.held = card = self.discard.pop()
                self.held_seen_by = SEEN_BY_ALL
                self.entries.append(("take", seat, card))
                self.phase = "taken"
                self.legal = self.lookups.place_actions
            elif kind == "discard":
                self.entries.append(("discard", seat, self.held))
                self.discard.append(self.held)
                self._offer_flip_or_end_turn()
            else:  # pass or knock
                self.entries.append((kind, seat))
                self._end_turn(knocks=kind == "knock")
            return
        layout = self.layouts[seat]
        card_in_slot = layout[slot - 1]
        if card := self.held:  # the action is a place; with no card held, it is a flip
            layout[slot - 1] = card
            # The shift tests whether the slot is face down.
            if self.lookups.place_face_down and self.down_masks[seat] >> slot - 1 & 1:
                self.seen_by[seat, slot], card = self.held_seen_by, FaceDown(card)
            else:
                self.down_masks[seat] &= MASK_WITHOUT_SLOT[slot]
            self.discard.append(card_in_slot)
            self.entries.append(("place", seat, slot, card, card_in_slot))
            self._end_turn()
            return
        self.down_masks[seat] = down_mask = self.down_masks[seat] & MASK_WITHOUT_SLOT[slot]
        self.entries.append(("flip", seat, slot, card_in_slot))
        if self.phase != "opening":
            self._end_turn()
        elif flip_actions := self.lookups.opening_flips_by_mask[down_mask]:
            self.legal = flip_actions
        else:
            self.mover = next_seat = self.next_seat_of[seat]
            if seat == self.dealer:  # the dealer makes the last opening flips
                self._begin_turn()
            else:
                self.legal = self.lookups.flips_by_mask[self.down_masks[next_seat]]

    def recompute_state(self) -> None:
        """Work out `legal` after the cards were set directly."""
        if self.phase == "opening":
            self.legal = self.lookups.flips_by_mask[self.down_masks[self.mover]]
        elif self.phase == "start":
            self._begin_turn()
        elif self.phase == "flip":
            self._offer_flip_or_end_turn()
        elif self.phase == "drawn":
            self.legal = self.lookups.actions_after_draw
        elif self.phase == "taken":
            self.legal = self.lookups.place_actions

    def score_items(self, seat: int) -> list[Item]:
        scorer = self.lookups.scorer
        scores = scorer.scores(self.layouts)
        out_items = (
            going_out_items(self.rules, scores[seat], min(scores)) if seat == self.out_seat else []
        )
        return scorer.score_items(self.layouts[seat]) + out_items

    def _begin_round(self) -> None:
        if self.rules.peeks:
            slots = tuple(range(1, self.lookups.slot_count + 1)[-self.rules.peeks :])
            for seat, layout in enumerate(self.layouts):
                self.seen_by |= {(seat, slot): SEEN_BY_OWNER for slot in slots}
                self.entries.append(("peek", seat, slots, tuple(layout[-len(slots) :])))
        self.phase = "opening" if self.rules.flips else "start"
        # A subclass's version may ask house rules about the moves, which is too early here.
        GolfRound.recompute_state(self)

    def _begin_turn(self) -> None:
        self.phase = "start"
        lookups = self.lookups
        if self.out_seat is None:
            table = lookups.start_by_mask if self.discard else lookups.no_take_start_by_mask
        elif self.discard:
            table = lookups.last_turn_start_by_mask
        else:
            table = lookups.no_take_last_turn_start_by_mask
        self.legal = table[self.down_masks[self.mover]]

    def _offer_flip_or_end_turn(self) -> None:
        if actions := self.lookups.after_discard_by_mask[self.down_masks[self.mover]]:
            self.held = ""
            self.phase = "flip"
            self.legal = actions
        else:
            self._end_turn()

    def _layout_sizes(self) -> tuple[int, ...]:
        return (self.lookups.slot_count,) * self.seat_count

    def _update_finished_and_missing(self, seat: int, revealed_slots: tuple[int, ...]) -> None:
        if seat not in self.finished_seats:
            self.finished_seats += (seat,)

    def _compute_scores(self) -> tuple[int, ...]:
        scores = self.lookups.scorer.scores(self.layouts)
        if self.lookups.has_going_out_points:
            return add_going_out_points(self.rules, scores, self.out_seat)
        return tuple(scores)

    def _refusal_reason(self, action: Action) -> str:
        if action.kind == "flip" and any(other.kind == "flip" for other in self.legal):
            return f"slot {action.slot} is already face up"
        if self.phase == "start":
            return {
                "take": "the discard pile is empty",
                "flip": "a turn starts with a card from a pile, as flip_without_draw is off",
                "pass": "a turn cannot be passed",
                "knock": "nobody knocks in a last turn" if self.rules.knock else "knock is off",
            }.get(action.kind, "no card is held")
        return {
            "opening": "the opening flips come first",
            "drawn": "the drawn card must be placed or discarded",
            "taken": "a taken card must be placed",
            "flip": "a flip follows the discard",
        }[self.phase]
