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

from trashgolf.core.actions import Action, legal_in_words
from trashgolf.core.cards import packs
from trashgolf.core.events import ALL, Entry, Outcome, SeenBy
from trashgolf.core.seats import LEFT_OF, clockwise_after
from trashgolf.engine.deck import Deck
from trashgolf.engine.scoring import Item
from trashgolf.engine.slots import slots_in
from trashgolf.errors import IllegalAction
from trashgolf.rules.options import AnyRules

Phase = Literal["opening", "start", "drawn", "taken", "flip", "chain", "over"]


class Round(ABC):
    """A family of games is a subclass. Its static methods also score cards from a real table."""

    __slots__: tuple[str, ...] = (
        *("game", "rules", "lookups", "deck", "seats", "left_of", "number", "dealer"),
        *("totals", "scores"),
        *("layouts", "down", "seen_by", "stock", "discard", "held", "held_seen_by", "reshuffles"),
        *("player", "phase", "legal", "turns", "out", "finished", "missing"),
        *("log", "entries_before", "actions_before", "steps"),
    )
    layouts: list[list[str]]
    down: list[int]  # each seat's face-down slots
    stock: list[str]  # the top is last, as in the discard pile
    discard: list[str]
    phase: Phase
    lookups_for: Any  # gives what the family works out once for a set of rules

    def __init__(
        self,
        game: str,
        rules: AnyRules,
        deck: Deck,
        number: int,
        dealer: int,
        totals: tuple[int, ...],
        lookups: Any = None,
    ) -> None:
        """An empty table. Then `deal`, or lay the cards by hand and `resume`."""
        self.game, self.rules = game, rules
        self.lookups: Any = lookups or self.lookups_for(rules)
        self.deck = deck
        self.seats = seats = len(totals)
        self.left_of = LEFT_OF[seats]
        self.number = number
        self.dealer = dealer
        self.totals = totals  # they gain `scores` when the round is scored
        self.scores: tuple[int, ...] = ()
        self.seen_by: dict[tuple[int, int], SeenBy] = {}  # of face-down cards, by seat and slot
        self.held = ""
        self.held_seen_by: SeenBy = ALL
        self.player = self.left_of[dealer]
        self.legal: tuple[Action, ...] = ()
        self.reshuffles = self.turns = 0
        self.out: int | None = None
        self.finished: tuple[int, ...] = ()
        self.missing: list[int | None] = [None] * seats
        self.log: list[Entry] = []  # only ever added to
        self.entries_before = self.actions_before = 0  # in the game's earlier rounds
        self.steps = 0  # counted per round, as CPython caches small ints

    @property
    def action_count(self) -> int:
        return self.actions_before + self.steps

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
    def resume(self) -> None:
        """Work out `legal`, and whatever else is derived, for cards that were laid by hand."""

    @abstractmethod
    def items(self, seat: int) -> list[Item]:
        """How the seat's score came about, once the round is scored."""

    @abstractmethod
    def _layout_sizes(self) -> tuple[int, ...]: ...

    @abstractmethod
    def _begin_round(self) -> None: ...

    @abstractmethod
    def _begin_turn(self) -> None: ...

    @abstractmethod
    def _settle(self, seat: int, revealed: tuple[int, ...]) -> None:
        """Update the seat's `finished` and `missing` after these slots are revealed."""

    @abstractmethod
    def _scores(self) -> tuple[int, ...]: ...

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
        return False

    def deal(self) -> None:
        rules = self.rules
        cards = self.deck.for_deal(packs(rules.decks, rules.jokers), self.number)
        take_layouts, stock_slice, all_down = _deal_plan(self._layout_sizes())
        self.layouts, self.down = [*take_layouts(cards)], [*all_down]
        self.stock = cards[stock_slice]
        upcard = self.stock.pop() if rules.upcard else None
        self.discard = [upcard] if upcard else []
        self.log.append(("deal", self.number, self.dealer, take_layouts(tuple(cards)), upcard))
        self._begin_round()

    @property
    def step_in_playout(self) -> Callable[[Action], None]:
        """`step`, or a quicker one for a round that is thrown away if a house rule raises."""
        return self.step

    def next_round(self) -> Self:
        """Deal the round after this one, which has been scored."""
        starter = self._next_starter()
        dealer = (self.dealer + 1 if starter is None else starter - 1) % self.seats
        new_round = type(self)(
            self.game, self.rules, self.deck, self.number + 1, dealer, self.totals, self.lookups
        )
        new_round.entries_before = self.entries_before + len(self.log)
        new_round.actions_before = self.actions_before + self.steps
        new_round.deal()
        return new_round

    def _next_starter(self) -> int | None:
        """None if the deal simply moves on."""
        return self.out if self.rules.out_leads else None

    def copy(self) -> Self:
        clone = object.__new__(type(self))
        for name in Round.__slots__ + self.__slots__:
            setattr(clone, name, getattr(self, name))
        clone.layouts = [layout[:] for layout in self.layouts]
        clone.down, clone.missing, clone.seen_by = (
            self.down[:],
            self.missing[:],
            self.seen_by.copy(),
        )
        clone.stock, clone.discard, clone.log = self.stock[:], self.discard[:], self.log[:]
        return clone

    def after(self, action: Action) -> Self:
        clone = self.copy()
        clone.step(action)
        return clone

    def is_last_turn(self) -> bool:
        """Whether the round would end with this turn, were it to change nothing."""
        clone = self.copy()
        clone._end_turn()
        return self.phase != "opening" and not clone.legal

    def scores_if_ended(self) -> tuple[int, ...]:
        """The scores, were the round to end now."""
        if self.scores:
            return self.scores
        clone = self.copy()
        clone._end_round("limit")
        return clone.scores

    def close(self) -> None:
        self.phase, self.legal = "over", ()

    def refusal(self, action: Action) -> IllegalAction:
        """The error for an action that is not legal."""
        if not self.legal:
            return IllegalAction(f"cannot {action}: the game is over", reason="over")
        slots = len(self.layouts[self.player])
        if action.slot is not None and not 1 <= action.slot <= slots:
            cause = f"the slots are 1 to {slots}"
        else:
            cause = self._refusal_reason(action)
        return IllegalAction(f"cannot {action}: {cause}; {legal_in_words(self.legal)}")

    def _end_turn(self, skips: bool = False, knocks: bool = False) -> None:
        self.held = ""
        self.turns = turns = self.turns + 1
        mover, out = self.player, self.out
        if out is not None:
            if not self.lookups.late_reveal:
                self._reveal(mover)
        elif knocks or not self.down[mover]:
            self.out = out = mover
            self.finished = () if knocks else (mover,)
            self.log.append(("out", mover))
            if not self.rules.last_turn:
                return self._end_round("out")
        seat = self.left_of[mover]
        if skips and seat != out:
            self.log.append(("skip", seat))
            if out is not None:
                self._reveal(seat)
            seat = self.left_of[seat]
        if out is None:
            if turns >= self.rules.max_turns:
                return self._end_round("limit")
        elif seat == out:
            return self._end_round("out")
        if not self.stock:
            if out is None and self._is_blocked():
                return self._end_round("blocked")
            self._reshuffle()
        self.player = seat
        return self._begin_turn()

    def _reshuffle(self) -> None:
        self.reshuffles += 1
        self.stock = self.deck.for_reshuffle(self.discard[:-1], self.number, self.reshuffles)[::-1]
        del self.discard[:-1]
        self.log.append(("reshuffle", len(self.stock)))

    def _reveal(self, seat: int) -> None:
        slots: tuple[int, ...] = ()
        if down := self.down[seat]:
            layout, slots = self.layouts[seat], slots_in(down)
            cards: tuple[str, ...] = ()
            for slot in slots:
                cards += (layout[slot - 1],)
            self.log.append(("reveal", seat, slots, cards))
            self.down[seat] = 0
        self._settle(seat, slots)

    def _end_round(self, reason: str) -> None:
        for seat in clockwise_after(self.player, self.seats):
            # Every other seat was revealed after its last turn.
            if self.down[seat] or seat == self.out or self.lookups.late_reveal:
                self._reveal(seat)
        self._score_round(reason)

    def _score_round(self, reason: str) -> None:
        self.scores = scores = self._scores()
        self.totals = totals = (*map(add, self.totals, scores),)
        layouts = (*map(tuple, self.layouts),)
        self.log.append(("round_end", self.number, reason, layouts, scores, totals))
        self.close()


@lru_cache(maxsize=1024)
def _deal_plan(sizes: tuple[int, ...]) -> tuple[Callable[[Any], Any], slice, tuple[int, ...]]:
    """A function that takes layouts of these sizes from a pack, the stock's slice, and the masks
    of the face-down slots."""
    ends = [0, *accumulate(sizes)]
    take_layouts = itemgetter(*starmap(slice, pairwise(ends)))
    return take_layouts, slice(None, ends[-1] - 1, -1), tuple((1 << size) - 1 for size in sizes)
