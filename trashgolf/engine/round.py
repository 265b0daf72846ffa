"""One round, from its deal to its scores, and the end of a turn, which all games share.

`GolfRound` and `TrashRound` extend `Round`, and a `Match` plays one after another.
A round trusts its caller to pass `step` one of `legal`, which is empty once it has ended.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from operator import add, itemgetter
from typing import Any, Literal, Self

from trashgolf.core.actions import Action, describe_legal_actions
from trashgolf.core.cards import cards_in_packs
from trashgolf.core.events import SEEN_BY_ALL, Entry, Outcome, SeenBy
from trashgolf.core.seats import NEXT_SEAT_OF, clockwise_after
from trashgolf.engine.deck import Deck
from trashgolf.engine.scoring import Item
from trashgolf.engine.slots import slots_in
from trashgolf.errors import IllegalAction
from trashgolf.rules.options import AnyRules

# How far a turn has got. Golf has "opening" for the first flips, and "flip" after a discard. Trash
# has "chain" while cards are played one after another, and "taken" if a taken card fits nowhere.
Phase = Literal["opening", "start", "drawn", "taken", "flip", "chain", "over"]


class Round(ABC):
    """The state of one round. Each family's subclass adds its moves and its scoring."""

    __slots__: tuple[str, ...] = (
        *(
            "game_name",
            "rules",
            "lookups",
            "deck",
            "seat_count",
            "next_seat_of",
            "number",
            "dealer",
        ),
        *("totals", "scores"),
        *(
            "layouts",
            "down_masks",
            "seen_by",
            "stock",
            "discard",
            "held",
            "held_seen_by",
            "reshuffle_count",
        ),
        *("mover", "phase", "legal", "turn_count", "out_seat", "finished_seats", "missing_counts"),
        *("entries", "earlier_entry_count", "earlier_action_count", "round_action_count"),
    )
    layouts: list[list[str]]
    down_masks: list[int]  # each seat's face-down slots
    stock: list[str]  # the top is last, as in the discard pile
    discard: list[str]
    phase: Phase
    game_name: str
    lookups_for: Any  # a function from rules to `lookups`, the family's precomputed tables

    def __init__(
        self,
        game_name: str,
        rules: AnyRules,
        deck: Deck,
        number: int,
        dealer: int,
        totals: tuple[int, ...],
        lookups: Any = None,
    ) -> None:
        """Start with no cards. Then call `deal`, or set the cards and call `recompute_state`."""
        self.game_name, self.rules = game_name, rules
        self.lookups: Any = lookups or self.lookups_for(rules)
        self.deck = deck
        self.seat_count = seat_count = len(totals)
        self.next_seat_of = NEXT_SEAT_OF[seat_count]
        self.number = number
        self.dealer = dealer
        self.totals = totals  # running totals; this round's `scores` are added when it ends
        self.scores: tuple[int, ...] = ()
        # Who has seen each face-down card, by (seat, slot).
        self.seen_by: dict[tuple[int, int], SeenBy] = {}
        self.held = ""  # the card in the mover's hand, if any
        self.held_seen_by: SeenBy = SEEN_BY_ALL
        self.mover = self.next_seat_of[dealer]
        self.legal: tuple[Action, ...] = ()
        self.reshuffle_count = self.turn_count = 0  # in this round
        self.out_seat: int | None = None
        self.finished_seats: tuple[int, ...] = ()  # those that completed their layouts, in order
        self.missing_counts: list[int | None] = [None] * seat_count  # set once revealed
        self.entries: list[Entry] = []  # only ever added to
        self.earlier_entry_count = self.earlier_action_count = 0
        self.round_action_count = 0  # quicker than a game total, as small ints are cached

    @property
    def action_count(self) -> int:
        return self.earlier_action_count + self.round_action_count

    @staticmethod
    @abstractmethod
    def starting_total(rules: Any) -> int: ...

    @staticmethod
    @abstractmethod
    def score_bounds(rules: Any) -> tuple[int, int]:
        """No round's score is below the first or above the second, apart from house rules."""

    @staticmethod
    @abstractmethod
    def early_outcome(rules: Any, totals: Sequence[int], finished: Sequence[int]) -> Outcome | None:
        """How these totals end the game before its last round, if they do."""

    @abstractmethod
    def step(self, action: Action) -> None:
        """Carry out a legal action, and all that follows from it in this round."""

    @abstractmethod
    def recompute_state(self) -> None:
        """Work out `legal`, and whatever else is derived, after the cards were set directly."""

    @abstractmethod
    def score_items(self, seat: int) -> list[Item]:
        """How the seat's score came about, once the round is scored."""

    @abstractmethod
    def _layout_sizes(self) -> tuple[int, ...]: ...

    @abstractmethod
    def _begin_round(self) -> None: ...

    @abstractmethod
    def _begin_turn(self) -> None: ...

    @abstractmethod
    def _update_finished_and_missing(self, seat: int, revealed_slots: tuple[int, ...]) -> None:
        """Update `finished_seats` and `missing_counts` after the seat reveals these slots."""

    @abstractmethod
    def _compute_scores(self) -> tuple[int, ...]: ...

    @abstractmethod
    def _refusal_reason(self, action: Action) -> str:
        """Why the action is not legal, from what the mover can see."""

    def slots_needed_to_score(self, seat: int) -> tuple[int, ...]:
        """In a recording, the seat's slots whose cards must be named before its score is known."""
        return ()

    def stock_contents(self) -> list[str]:
        """The stock's cards or their ranks, in no order."""
        return self.stock

    def _is_blocked(self) -> bool:
        """Whether a reshuffle would be useless, because nobody can play any of the discards."""
        return False

    def deal(self) -> None:
        rules = self.rules
        cards = self.deck.order_for_deal(cards_in_packs(rules.decks, rules.jokers), self.number)
        slice_layouts, stock_slice, down_masks = _deal_plan(self._layout_sizes())
        self.layouts, self.down_masks = [*slice_layouts(cards)], [*down_masks]
        self.stock = cards[stock_slice]
        upcard = self.stock.pop() if rules.upcard else None
        self.discard = [upcard] if upcard else []
        self.entries.append(("deal", self.number, self.dealer, slice_layouts(tuple(cards)), upcard))
        self._begin_round()

    @property
    def step_in_playout(self) -> Callable[[Action], None]:
        """A `step` for throwaway rounds, which skips the rollback if a house rule raises."""
        return self.step

    def next_round(self) -> Self:
        """Deal the round after this one, which has been scored."""
        starter = self._next_starter()
        dealer = (self.dealer + 1 if starter is None else starter - 1) % self.seat_count
        new_round = type(self)(
            self.game_name,
            self.rules,
            self.deck,
            self.number + 1,
            dealer,
            self.totals,
            self.lookups,
        )
        new_round.earlier_entry_count = self.earlier_entry_count + len(self.entries)
        new_round.earlier_action_count = self.earlier_action_count + self.round_action_count
        new_round.deal()
        return new_round

    def _next_starter(self) -> int | None:
        """Return the seat that starts the next round, or None if the deal just moves on a seat."""
        return self.out_seat if self.rules.out_leads else None

    def copy(self) -> Self:
        clone = object.__new__(type(self))
        for name in Round.__slots__ + self.__slots__:
            setattr(clone, name, getattr(self, name))
        clone.layouts = [layout[:] for layout in self.layouts]
        clone.down_masks, clone.missing_counts = self.down_masks[:], self.missing_counts[:]
        clone.seen_by = self.seen_by.copy()
        clone.stock, clone.discard, clone.entries = self.stock[:], self.discard[:], self.entries[:]
        return clone

    def copy_after(self, action: Action) -> Self:
        clone = self.copy()
        clone.step(action)
        return clone

    def is_last_turn(self) -> bool:
        """Whether the round ends after this turn, even if the mover does not go out."""
        clone = self.copy()
        clone._end_turn()
        return self.phase != "opening" and not clone.legal

    def scores_if_ended(self) -> tuple[int, ...]:
        """The scores if the round ended now."""
        if self.scores:
            return self.scores
        clone = self.copy()
        clone._end_round("limit")  # the reason is only logged, and does not affect the scores
        return clone.scores

    def end_play(self) -> None:
        """End play, whether or not the round has been scored."""
        self.phase, self.legal = "over", ()

    def illegal_action_error(self, action: Action) -> IllegalAction:
        """The error for an action that is not legal."""
        if not self.legal:
            return IllegalAction(f"cannot {action}: the game is over", reason="over")
        slot_count = len(self.layouts[self.mover])
        if action.slot is not None and not 1 <= action.slot <= slot_count:
            cause = f"the slots are 1 to {slot_count}"
        else:
            cause = self._refusal_reason(action)
        return IllegalAction(f"cannot {action}: {cause}; {describe_legal_actions(self.legal)}")

    def _end_turn(self, skips_next: bool = False, knocks: bool = False) -> None:
        self.held = ""
        self.turn_count = turn_count = self.turn_count + 1
        mover, out_seat = self.mover, self.out_seat
        if out_seat is not None:
            if not self.lookups.late_reveal:  # that option waits for the round's end
                self._reveal(mover)
        elif knocks or not self.down_masks[mover]:
            self.out_seat = out_seat = mover
            self.finished_seats = () if knocks else (mover,)
            self.entries.append(("out", mover))
            if not self.rules.last_turn:
                return self._end_round("out")
        next_seat = self.next_seat_of[mover]
        if skips_next and next_seat != out_seat:
            self.entries.append(("skip", next_seat))
            if out_seat is not None:
                self._reveal(next_seat)
            next_seat = self.next_seat_of[next_seat]
        if out_seat is None:
            if turn_count >= self.rules.max_turns:
                return self._end_round("limit")
        elif next_seat == out_seat:
            return self._end_round("out")
        if not self.stock:
            if out_seat is None and self._is_blocked():
                return self._end_round("blocked")
            self._reshuffle()
        self.mover = next_seat
        return self._begin_turn()

    def _reshuffle(self) -> None:
        self.reshuffle_count += 1
        self.stock = self.deck.order_for_reshuffle(
            self.discard[:-1], self.number, self.reshuffle_count
        )[::-1]
        del self.discard[:-1]
        self.entries.append(("reshuffle", len(self.stock)))

    def _reveal(self, seat: int) -> None:
        """Turn up all of the seat's face-down cards."""
        slots: tuple[int, ...] = ()
        if down_mask := self.down_masks[seat]:
            layout, slots = self.layouts[seat], slots_in(down_mask)
            cards: tuple[str, ...] = ()
            for slot in slots:
                cards += (layout[slot - 1],)
            self.entries.append(("reveal", seat, slots, cards))
            self.down_masks[seat] = 0
        self._update_finished_and_missing(seat, slots)

    def _end_round(self, reason: str) -> None:
        for seat in clockwise_after(self.mover, self.seat_count):
            # Any other seat was already revealed after its last turn.
            if self.down_masks[seat] or seat == self.out_seat or self.lookups.late_reveal:
                self._reveal(seat)
        self._score_round(reason)

    def _score_round(self, reason: str) -> None:
        self.scores = scores = self._compute_scores()
        self.totals = totals = (*map(add, self.totals, scores),)
        layouts = (*map(tuple, self.layouts),)
        self.entries.append(("round_end", self.number, reason, layouts, scores, totals))
        self.end_play()


@lru_cache(maxsize=1024)
def _deal_plan(sizes: tuple[int, ...]) -> tuple[Callable[[Any], Any], slice, tuple[int, ...]]:
    """Return a function that cuts a pack into layouts, the stock's slice, and face-down masks."""
    boundaries = [0, *accumulate(sizes)]
    slice_layouts = itemgetter(*starmap(slice, pairwise(boundaries)))
    stock_slice = slice(None, boundaries[-1] - 1, -1)  # the rest, reversed so that the top is last
    return slice_layouts, stock_slice, tuple((1 << size) - 1 for size in sizes)
