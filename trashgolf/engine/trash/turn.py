"""`TrashRound`: the legal moves of Trash and Garbage and what each does. A `Match` plays it.

A turn begins in the phase "start". It is in "chain" while the mover holds a card, as each placed
card uncovers the next, but in "taken" if the mover took a discard that fits nowhere.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Self

from attrs import frozen

from trashgolf.core.actions import DISCARD, DRAW, PLACE, TAKE, Action
from trashgolf.core.cards import RANK_OF, UNKNOWN
from trashgolf.core.events import SEEN_BY_ALL, SEEN_BY_OWNER, Outcome
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import Item
from trashgolf.engine.slots import MASK_WITHOUT_SLOT, action_table_by_mask, mask_of
from trashgolf.engine.trash.score import (
    belongs_in_slot,
    leaves_slot_fillable,
    missing_slots,
    score,
    score_items,
)
from trashgolf.rules.families import traits
from trashgolf.rules.options import TrashRules

_SLOTS = range(1, 11)
_ALL_SLOTS_MASK = mask_of(_SLOTS)
_DRAW_ONLY, _DRAW_OR_TAKE = (DRAW,), (DRAW, TAKE)


@frozen
class _Lookups:
    """Precomputed tables for one set of rules. An unknown card belongs nowhere and skips nobody."""

    slot_mask_by_card: dict[str, int]  # the mask of the slots where the card belongs
    leaves_fillable: dict[str, bool]  # whether a slot that shows the card still takes its own rank
    skips_next_player: dict[str, bool]  # whether discarding the card skips the next player
    score_by_missing_count: list[int]  # by the number of missing slots
    legal_by_fitting_mask: list[tuple[Action, ...]]  # by the mask of where the held card fits
    counts_down: bool  # whether a seat's total is the size of its next layout
    late_reveal: bool = False  # `Round` reads this option, which only Golf has


@cache
def _build_legal_table() -> list[tuple[Action, ...]]:
    places_by_mask = action_table_by_mask(PLACE[: len(_SLOTS)])
    return [(DISCARD,), *places_by_mask[1:]]  # a card that fits nowhere must be discarded


class TrashRound(Round):
    __slots__ = ("fillable_masks",)
    rules: TrashRules
    lookups: _Lookups
    fillable_masks: list[int]  # each seat's slots that still accept their own rank

    @staticmethod
    @lru_cache(maxsize=64)
    def lookups_for(rules: TrashRules) -> _Lookups:
        slot_mask_by_card = {
            card: mask_of(slot for slot in _SLOTS if belongs_in_slot(rules, slot, card))
            for card in RANK_OF
        }
        return _Lookups(
            slot_mask_by_card | {UNKNOWN: 0},
            {card: leaves_slot_fillable(rules, card) for card in RANK_OF} | {UNKNOWN: False},
            {card: rank in rules.skip for card, rank in RANK_OF.items()} | {UNKNOWN: False},
            [score(rules, missing_count) for missing_count in range(len(_SLOTS) + 1)],
            _build_legal_table(),
            traits(rules).counts_down,
        )

    @staticmethod
    def starting_total(rules: TrashRules) -> int:
        return rules.size if traits(rules).counts_down else 0

    @staticmethod
    def score_bounds(rules: TrashRules) -> tuple[int, int]:
        return score(rules, 0), score(rules, rules.size)

    @staticmethod
    def early_outcome(
        rules: TrashRules, totals: Sequence[int], finished: Sequence[int]
    ) -> Outcome | None:
        if traits(rules).counts_down:
            for seat in finished:
                if totals[seat] == rules.win_at:
                    return Outcome("won", (seat,))
        return None

    def copy(self) -> Self:
        clone = super().copy()
        clone.fillable_masks = self.fillable_masks[:]
        return clone

    def fitting_slots_mask(self, seat: int, card: str) -> int:
        """The mask of the seat's slots where the card fits."""
        mask = self.lookups.slot_mask_by_card[card]
        # A wild card belongs in every slot, but only a face-down one takes it.
        return (
            self.down_masks[seat] if mask == _ALL_SLOTS_MASK else self.fillable_masks[seat] & mask
        )

    def step(self, action: Action) -> None:
        self.round_action_count += 1
        seat = self.mover
        slot = action.slot
        if slot is not None:
            layout = self.layouts[seat]
            placed_card, card = self.held, layout[slot - 1]  # the uncovered card is held next
            layout[slot - 1] = placed_card
            self.held_seen_by = SEEN_BY_ALL
            self.entries.append(("place", seat, slot, placed_card, card))
            if not self.lookups.leaves_fillable[placed_card]:
                self.fillable_masks[seat] &= MASK_WITHOUT_SLOT[slot]
            self.down_masks[seat] = down_mask = self.down_masks[seat] & MASK_WITHOUT_SLOT[slot]
            if not down_mask:
                self.discard.append(card)
                self._end_turn()
                return
        elif action.kind == "discard":
            card = self.held
            self.discard.append(card)
            self.entries.append(("discard", seat, card))
            skips_next = self.lookups.skips_next_player[card] and self.phase != "taken"
            self._end_turn(skips_next)
            return
        elif action.kind == "draw":
            card, self.held_seen_by, self.phase = self.stock.pop(), SEEN_BY_OWNER, "chain"
            self.entries.append(("draw", seat, card))
        else:  # take
            card, self.held_seen_by = self.discard.pop(), SEEN_BY_ALL
            is_unplayable = self.rules.take_any and not self.fitting_slots_mask(seat, card)
            self.phase = "taken" if is_unplayable else "chain"
            self.entries.append(("take", seat, card))
        self.held = card
        self.legal = self.lookups.legal_by_fitting_mask[self.fitting_slots_mask(seat, card)]

    def recompute_state(self) -> None:
        """Work out `fillable_masks` and `legal` after the cards were set directly."""
        self.fillable_masks = [
            down_mask
            | mask_of(
                slot for slot, card in enumerate(layout, 1) if self.lookups.leaves_fillable[card]
            )
            for layout, down_mask in zip(self.layouts, self.down_masks, strict=True)
        ]
        if self.phase == "start":
            self._begin_turn()
        elif self.phase != "over":
            fitting_mask = self.fitting_slots_mask(self.mover, self.held)
            self.legal = self.lookups.legal_by_fitting_mask[fitting_mask]

    def score_items(self, seat: int) -> list[Item]:
        reveals = (entry for entry in self.entries if entry[:2] == ("reveal", seat))
        revealed_slots = next((slots for _, _, slots, _ in reveals), ())
        return score_items(self.rules, self._missing_slots(seat, revealed_slots))

    def _begin_round(self) -> None:
        self.fillable_masks = self.down_masks[:]
        self._begin_turn()

    def _begin_turn(self) -> None:
        self.phase = "start"
        pile = self.discard
        may_take = pile and (self.fitting_slots_mask(self.mover, pile[-1]) or self.rules.take_any)
        self.legal = _DRAW_OR_TAKE if may_take else _DRAW_ONLY

    def _is_blocked(self) -> bool:
        """Whether no discard fits anyone, so that a reshuffle would be useless."""
        for card in self.discard:
            for seat in range(self.seat_count):
                if self.fitting_slots_mask(seat, card):
                    return False
        return True

    def _layout_sizes(self) -> tuple[int, ...]:
        return self.totals if self.lookups.counts_down else (self.rules.size,) * self.seat_count

    def _update_finished_and_missing(self, seat: int, revealed_slots: tuple[int, ...]) -> None:
        self.missing_counts[seat] = missing_count = len(self._missing_slots(seat, revealed_slots))
        if not missing_count and seat not in self.finished_seats:
            self.finished_seats += (seat,)

    def _missing_slots(self, seat: int, revealed_slots: Sequence[int]) -> list[int]:
        return missing_slots(self.rules, self.layouts[seat], revealed_slots)

    def _compute_scores(self) -> tuple[int, ...]:
        return tuple(
            [
                self.lookups.score_by_missing_count[missing_count or 0]
                for missing_count in self.missing_counts
            ]
        )

    def _refusal_reason(self, action: Action) -> str:
        if action.kind in {"flip", "pass", "knock"}:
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
