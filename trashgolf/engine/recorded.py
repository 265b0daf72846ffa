"""Rounds played with real cards, some of which nobody named.

An unknown card may do whatever some card could. A round whose score depends on one ends without
a score. A `Match` uses these classes when its deck is a `RecordedDeck`.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Self

from trashgolf.core.actions import DISCARD, DRAW, PLACE, TAKE, Action
from trashgolf.core.cards import RANK_OF, UNKNOWN, cards_in_packs, find_excess_card
from trashgolf.engine.deck import RecordedDeck
from trashgolf.engine.golf.turn import GolfRound
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of, slots_in
from trashgolf.engine.trash.score import score
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.errors import IllegalAction


class RecordedRound(Round):
    """A mixin that lets a family's round class, listed after it, play with unknown cards.

    Copies share its attributes, so never mutate them.
    `revealed_slots_by_seat` maps each seat to the slots that were still face down when its layout
    was turned over, with the seats in the order that this happened.
    """

    deck: RecordedDeck
    revealed_slots_by_seat: dict[int, tuple[int, ...]]
    _next_stock_index: int  # where the stock's top card is in the deck's list
    _ranks_left_in_stock: list[str]  # after a reshuffle

    def deal(self) -> None:
        super().deal()
        self.revealed_slots_by_seat, self._ranks_left_in_stock = {}, []
        self._next_stock_index = len(cards_in_packs(self.rules.decks, self.rules.jokers)) - len(
            self.stock
        )

    def copy(self) -> Self:
        clone = super().copy()
        vars(clone).update(vars(self))
        return clone

    def step(self, action: Action) -> None:
        if action == DRAW:  # the stock's top card is not known until it is drawn
            self.stock[-1] = self._draw_recorded_card()
        super().step(action)  # type: ignore[safe-super]

    def unknown_slots(self, seat: int) -> tuple[int, ...]:
        """Return the seat's slots whose cards are unknown."""
        return tuple(slot for slot, card in enumerate(self.layouts[seat], 1) if card == UNKNOWN)

    def slots_needed_to_score(self, seat: int) -> tuple[int, ...]:
        return self.unknown_slots(seat)

    def stock_contents(self) -> list[str]:
        is_stock_tracked = len(self._ranks_left_in_stock) == len(self.stock)
        return self._ranks_left_in_stock if is_stock_tracked else [UNKNOWN]

    def illegal_action_error(self, action: Action) -> IllegalAction:
        if not self.legal and not self.scores:
            return IllegalAction(f"cannot {action}: the round is over", reason="over")
        return super().illegal_action_error(action)

    def _draw_recorded_card(self) -> str:
        """Take the next recorded card. It is unknown if a reshuffled stock cannot hold it."""
        recorded_stock = self.deck.stacked_cards(self.number, self.reshuffle_count) or ()
        index = self._next_stock_index
        self._next_stock_index += 1
        card = recorded_stock[index] if index < len(recorded_stock) else UNKNOWN
        if not self.reshuffle_count or card == UNKNOWN:
            return card
        rank = RANK_OF[card] if RANK_OF[card] in self._ranks_left_in_stock else UNKNOWN
        cards_on_table = chain(*self.layouts, self.discard, [card])
        excess_card = find_excess_card(cards_on_table, self.rules.decks, self.rules.jokers)
        if excess_card or rank not in self._ranks_left_in_stock:
            return UNKNOWN
        self._ranks_left_in_stock = self._ranks_left_in_stock[:]
        self._ranks_left_in_stock.remove(rank)
        return card

    def _reshuffle(self) -> None:
        self._ranks_left_in_stock = [RANK_OF.get(card, UNKNOWN) for card in self.discard[:-1]]
        self._next_stock_index = 0
        super()._reshuffle()

    def _reveal(self, seat: int) -> None:
        if self.down_masks[seat]:
            self.revealed_slots_by_seat = {
                **self.revealed_slots_by_seat,
                seat: slots_in(self.down_masks[seat]),
            }
        super()._reveal(seat)

    def _score_round(self, reason: str) -> None:
        if any(map(self.slots_needed_to_score, range(self.seat_count))):
            self.end_play()  # with no score
        else:
            super()._score_round(reason)


class RecordedGolf(RecordedRound, GolfRound):
    """Recorded Golf. It needs nothing more, as no card's rank decides which moves are legal."""


class RecordedTrash(RecordedRound, TrashRound):
    """Recorded Trash. It also allows the moves that an unknown card might make legal."""

    def step(self, action: Action) -> None:
        if action.slot:
            # "taken" means that the card fits nowhere, but placing it shows that it does fit.
            self.phase = "chain"
        super().step(action)
        if self.held:
            possible_slots = slots_in(self._may_fit_mask(self.mover, self.held))
            place_actions = [PLACE[slot - 1] for slot in possible_slots]
            may_discard = DISCARD in self.legal and (action != TAKE or self.rules.take_any)
            self.legal = (DISCARD, *place_actions) if may_discard else tuple(place_actions)

    def slots_needed_to_score(self, seat: int) -> tuple[int, ...]:
        revealed_slots = self.revealed_slots_by_seat.get(seat, ())
        uncertain_slots = tuple(slot for slot in self.unknown_slots(seat) if slot in revealed_slots)
        min_missing = len(self._missing_slots(seat, revealed_slots))
        max_missing = min_missing + (len(uncertain_slots) if self.rules.lucky_flip else 0)
        is_score_certain = score(self.rules, min_missing) == score(self.rules, max_missing)
        return () if is_score_certain else uncertain_slots

    def _may_fit_mask(self, seat: int, card: str) -> int:
        """The slots where the card might fit. An unknown face-up card might be a movable wild."""
        has_movable_wilds = self.rules.move_wilds and self.rules.wild
        maybe_wild_mask = (
            mask_of(self.unknown_slots(seat)) & ~self.down_masks[seat] if has_movable_wilds else 0
        )
        if card == UNKNOWN:
            return self.fillable_masks[seat] | maybe_wild_mask
        if RANK_OF[card] in self.rules.wild:
            return self.fitting_slots_mask(seat, card)
        may_replace_wild_mask = maybe_wild_mask & self.lookups.slot_mask_by_card[card]
        return self.fitting_slots_mask(seat, card) | may_replace_wild_mask

    def _begin_turn(self) -> None:
        super()._begin_turn()
        if self.discard and self._may_fit_mask(self.mover, self.discard[-1]):
            self.legal = (DRAW, TAKE)

    def _is_blocked(self) -> bool:
        """Whether nobody can place any of the discards.

        When unknown cards leave that in doubt, the recording says so with an empty `restack` list.
        """
        seats = range(self.seat_count)
        may_any_discard_fit = any(
            self._may_fit_mask(seat, card) for seat in seats for card in self.discard
        )
        is_recorded_as_blocked = (
            self.deck.stacked_cards(self.number, self.reshuffle_count + 1) == ()
        )
        return super()._is_blocked() and (is_recorded_as_blocked or not may_any_discard_fit)

    def _update_finished_and_missing(self, seat: int, revealed_slots: tuple[int, ...]) -> None:
        if not self.slots_needed_to_score(seat):
            super()._update_finished_and_missing(seat, revealed_slots)

    def _missing_slots(self, seat: int, revealed_slots: Sequence[int]) -> list[int]:
        """Return only the slots that are missing whatever the unknown cards are."""
        uncertain_slots = self.unknown_slots(seat) if self.rules.lucky_flip else ()
        certain_slots = [slot for slot in revealed_slots if slot not in uncertain_slots]
        return super()._missing_slots(seat, certain_slots)


RECORDED_CLASS_OF: dict[type[Round], type[Round]] = {
    GolfRound: RecordedGolf,
    TrashRound: RecordedTrash,
}
