"""The table, and the flow that all games share: the deal and the ends of turn, round and game.

A state trusts its caller to pass `step` one of `legal`. It is kept small for speed: face-down
slots are bit masks (slot 1 is bit 0), and `legal` is a ready-made tuple.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from operator import add
from typing import Self

from attrs import evolve

from trashgolf.actions import Action, describe_legal
from trashgolf.cards import packs
from trashgolf.engine.lookups import clockwise_after, cuts, slots_in
from trashgolf.engine.scoring import lowest, starting_total
from trashgolf.engine.shuffle import shuffled
from trashgolf.errors import IllegalAction
from trashgolf.events import FORFEIT_REASONS, Entry, Outcome
from trashgolf.header import Stack
from trashgolf.rules.options import AnyRules
from trashgolf.text import listed, quote, typed


class State(ABC):
    __slots__: tuple[str, ...] = (
        *("rules", "seats", "seed", "stack"),
        *("round", "dealer", "scores", "totals", "outcome", "action_count"),
        *("layouts", "down", "stock", "discard", "held", "held_is_secret", "reshuffles"),
        *("player", "phase", "legal", "turns", "out", "finished", "missing"),
        *("log", "earlier_logs", "earlier_length"),
    )

    def __init__(self, rules: AnyRules, seats: int, seed: str, stack: Stack) -> None:
        self.rules = rules
        self.seats = seats
        self.seed = seed
        self.stack = stack
        self.round = 0
        self.dealer = seats - 1
        self.scores: tuple[tuple[int, ...], ...] = ()
        self.totals = (starting_total(rules),) * seats
        self.outcome: Outcome | None = None
        self.action_count = 0
        self.layouts: list[list[str]] = []
        self.down: list[int] = []
        self.stock: list[str] = []  # the top is last, as in the discard pile
        self.discard: list[str] = []
        self.held = ""
        self.held_is_secret = False
        self.player = 0
        self.phase = "start"
        self.legal: tuple[Action, ...] = ()  # empty once the game is over
        # Finished rounds' logs never change, so copies share them.
        self.log: list[Entry] = []
        self.earlier_logs: tuple[list[Entry], ...] = ()
        self.earlier_length = 0
        self._clear_round()

    @abstractmethod
    def step(self, action: Action) -> None:
        """Carry out a legal action, and all that follows from it."""

    @abstractmethod
    def resume(self) -> None:
        """Work out `legal`, and whatever else is derived, for a table that was set by hand."""

    @abstractmethod
    def _begin_round(self) -> None: ...

    @abstractmethod
    def _begin_turn(self) -> None: ...

    @abstractmethod
    def _layout_sizes(self) -> tuple[int, ...]: ...

    @abstractmethod
    def _settle(self, seat: int, revealed: tuple[int, ...]) -> None:
        """Note what a reveal of these slots means for the seat."""

    @abstractmethod
    def _round_scores(self) -> tuple[int, ...]: ...

    @abstractmethod
    def _early_result(self) -> tuple[str, tuple[int, ...]] | None:
        """The reason and the winners, if the totals end the game before its last round."""

    @abstractmethod
    def _objection(self, action: Action) -> str:
        """Why the action is not legal, from what the mover can see."""

    def _is_blocked(self) -> bool:
        return False

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name in State.__slots__ + self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.layouts = [layout[:] for layout in self.layouts]
        twin.down = self.down[:]
        twin.missing = self.missing[:]
        twin.stock = self.stock[:]
        twin.discard = self.discard[:]
        twin.log = self.log[:]
        return twin

    def played_as_last_round(self, action: Action) -> Self:
        """A copy after the action, which keeps the table as it lies if the round ends."""
        twin = self.copy()
        if self.round < self.rules.rounds:
            twin.rules = evolve(self.rules, rounds=self.round)
        twin.step(action)
        return twin

    @property
    def winners(self) -> tuple[int, ...]:
        return self.outcome.winners if self.outcome else ()

    def leaders(self) -> tuple[int, ...]:
        """Who wins if the game ends now, other than by a forfeit."""
        result = self._early_result()
        return result[1] if result else lowest(self.totals, range(self.seats))

    def face_up(self, seat: int) -> tuple[str | None, ...]:
        """The seat's layout as everyone sees it."""
        shown: list[str | None] = [*self.layouts[seat]]
        for slot in slots_in(self.down[seat]):
            shown[slot - 1] = None
        return tuple(shown)

    def held_as_seen(self, seat: int | None) -> str | None:
        return None if self.held_is_secret and seat != self.player else self.held or None

    def entries(self, since: int = 0) -> list[Entry]:
        """The log without its first `since` entries."""
        start = self.earlier_length
        if since >= start:
            return self.log[since - start :]
        logs = [self.log]
        for log in reversed(self.earlier_logs):
            logs.append(log)
            start -= len(log)
            if start <= since:
                break
        return [entry for log in reversed(logs) for entry in log][since - start :]

    def log_length(self) -> int:
        return self.earlier_length + len(self.log)

    def refusal(self, action: Action) -> IllegalAction:
        """The error for an action that is not legal."""
        if not self.legal:
            return IllegalAction(f"cannot {action}: the game is over")
        slots = len(self.layouts[self.player])
        if action.slot is not None and not 1 <= action.slot <= slots:
            cause = f"the slots are 1 to {slots}"
        else:
            cause = self._objection(action)
        return IllegalAction(f"cannot {action}: {cause}; {describe_legal(self.legal)}")

    def deal(self) -> None:
        self.round += 1
        rules = self.rules
        cards = shuffled(packs(rules.decks, rules.jokers), self.seed, self.round, 0)
        if self.round <= len(self.stack):
            stacked = self.stack[self.round - 1]
            for card in stacked:
                cards.remove(card)
            cards[:0] = stacked
        take_layouts, take_stock, all_down = cuts(self._layout_sizes())
        self.layouts, self.down = [*take_layouts(cards)], [*all_down]
        self.stock = cards[take_stock]
        upcard = self.stock.pop() if rules.upcard else None
        self.discard = [upcard] if upcard else []
        self._clear_round()
        self.log.append(("deal", self.round, self.dealer, take_layouts(tuple(cards)), upcard))
        self.player = (self.dealer + 1) % self.seats
        self._begin_round()

    def stop(self) -> None:
        if not self.legal:
            raise IllegalAction("cannot stop: the game is over")
        if self.round == 1:
            raise IllegalAction("cannot stop before the first round has been scored")
        self.log.append(("stop",))
        self._end_game("stopped", self.leaders())

    def forfeit(self, seat: int, reason: str) -> None:
        if not self.legal:
            raise IllegalAction("cannot forfeit: the game is over")
        if type(seat) is not int or not 0 <= seat < self.seats:
            who = f"seat {quote(seat)}" if type(seat) is int else typed(seat)
            raise IllegalAction(f"cannot forfeit for {who}: the seats are 0 to {self.seats - 1}")
        if reason not in FORFEIT_REASONS:
            raise IllegalAction(
                f"cannot forfeit for {quote(reason)}: a reason is {listed(FORFEIT_REASONS, 'or')}"
            )
        self.log.append(("forfeit", seat, reason))
        others = [other for other in range(self.seats) if other != seat]
        self._end_game("forfeit", lowest(self.totals, others))

    def _clear_round(self) -> None:
        self.reshuffles = 0
        self.turns = 0
        self.out: int | None = None
        self.finished: tuple[int, ...] = ()
        self.missing: list[int | None] = [None] * self.seats

    def _end_turn(self, skips: bool = False) -> None:
        self.held = ""
        self.turns = turns = self.turns + 1
        mover, out = self.player, self.out
        if out is not None:
            self._reveal(mover)
        elif not self.down[mover]:
            self.out = out = mover
            self.finished = (mover,)
            self.log.append(("out", mover))
            if not self.rules.last_turn:
                return self._end_round("out")
        seat = (mover + 1) % self.seats
        if skips and seat != out:
            self.log.append(("skip", seat))
            if out is not None:
                self._reveal(seat)
            seat = (seat + 1) % self.seats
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
        self.stock = shuffled(self.discard[:-1], self.seed, self.round, self.reshuffles)[::-1]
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
            if self.down[seat] or seat == self.out:  # any other has been revealed already
                self._reveal(seat)
        scores = self._round_scores()
        self.scores += (scores,)
        self.totals = tuple(map(add, self.totals, scores))
        layouts = tuple(map(tuple, self.layouts))
        self.log.append(("round_end", self.round, reason, layouts, scores, self.totals))
        if result := self._early_result():
            self._end_game(*result)
        elif self.round >= self.rules.rounds:
            self._end_game("rounds", self.leaders())
        else:
            self._next_round()

    def _next_round(self) -> None:
        if self.rules.out_leads and self.out is not None:
            self.dealer = (self.out - 1) % self.seats
        else:
            self.dealer = (self.dealer + 1) % self.seats
        self.earlier_logs += (self.log,)
        self.earlier_length += len(self.log)
        self.log = []
        self.deal()

    def _end_game(self, reason: str, winners: tuple[int, ...]) -> None:
        self.outcome = Outcome(reason, winners)
        self.phase = "over"
        self.legal = ()
        self.log.append(("game_end", reason, self.totals, winners))
