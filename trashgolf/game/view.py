"""What one seat may know. A view is built from what is allowed, never by deleting secrets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from attrs import frozen

from trashgolf.actions import Action
from trashgolf.cards import RANK_OF, RANKS, packs
from trashgolf.engine.state import State
from trashgolf.events import Outcome
from trashgolf.game.shown import Shown
from trashgolf.header import default_name
from trashgolf.rules.options import AnyRules
from trashgolf.values import FrozenDict, Value

if TYPE_CHECKING:
    from random import Random

    from trashgolf.display.scene import Scene
    from trashgolf.game.game import Game

PHASES = ("opening", "start", "drawn", "taken", "flip", "chain", "over")


@frozen(slots=False)  # a frozen class is three times as quick to build without slots
class View(Value, Shown):
    """An immutable snapshot of what one seat may know. It has no path to the game or its seed.

    Attributes:
        seat: whose view this is.
        game, rules, round, dealer, totals: as in the game.
        player: the seat to act, or None once the game is over.
        turns: the turns finished in this round.
        phase: `opening`, `start`, `drawn`, `taken` or `flip` in Golf; `start` or `chain` in the
            Trash family; `over`.
        layouts: each seat's cards, with None where face down.
        held: the card in the mover's hand; None if there is none or it is hidden.
        discard: the discard pile, bottom first.
        stock: how many cards the stock has.
        unseen: for each rank, how many are face down, in the stock or hidden in another's hand.
        stock_ranks: None until a reshuffle; then the same count for the stock alone (with
            another's hidden card), which everyone can work out.
        out: the seat that is out, or None.
        finished: the seats that have completed their layouts, in order.
        missing: in the Trash family, each seat's missing slots once a reveal has fixed them.
        legal: this seat's actions; empty unless it is its turn.
        held_seen_by: `owner` while only the mover has seen the card in hand, `all` once
            everyone has, and None if no card is held.
        outcome: None, or how the game ended.
    """

    seat: int
    game: str
    rules: AnyRules
    round: int
    dealer: int
    player: int | None
    turns: int
    totals: tuple[int, ...]
    phase: str
    layouts: tuple[tuple[str | None, ...], ...]
    held: str | None
    discard: tuple[str, ...]
    stock: int
    unseen: Mapping[str, int]
    stock_ranks: Mapping[str, int] | None
    out: int | None
    finished: tuple[int, ...]
    missing: tuple[int | None, ...]
    legal: tuple[Action, ...]
    held_seen_by: str | None = None
    outcome: Outcome | None = None

    def sample(self, rng: Random) -> Game:
        """Return a playable game that agrees with this view, its hidden cards dealt by `rng`.

        It is made from the view alone, so it has no earlier events, scores or replay.
        """
        from trashgolf.game.sampling import sample_game  # noqa: PLC0415 - it imports this module

        return sample_game(self, rng)

    def _scene(self) -> Scene:
        from trashgolf.display.scene import Scene, picture_seat  # noqa: PLC0415 - seldom needed

        seats = tuple(
            picture_seat(
                self.game,
                self.rules,
                default_name(seat) + " (you)" * (seat == self.seat),
                layout,
                total=self.totals[seat],
                is_out=seat == self.out,
                missing=self.missing[seat],
            )
            for seat, layout in enumerate(self.layouts)
        )
        holder = self.player if self.phase in {"drawn", "taken", "chain"} else None
        top = self.discard[-1] if self.discard else None
        return Scene(self.game, self.round, seats, self.player, self.stock, top, holder, self.held)


def view_of(game: str, state: State, seat: int) -> View:
    rules = state.rules
    held = state.held_as_seen(seat)
    layouts = tuple([state.face_up(owner) for owner in range(state.seats)])
    discard = tuple(state.discard)
    unseen = _in_packs(rules.decks, rules.jokers).copy()
    for card in sum(layouts, (held, *discard)):
        if card:
            unseen[RANK_OF[card]] -= 1
    stock_ranks = None
    if state.reshuffles:
        hidden_in_hand = [state.held] if state.held and not held else []
        stock_ranks = FrozenDict(_rank_counts(state.stock + hidden_in_hand))
    return View(
        seat,
        game,
        rules,
        state.round,
        state.dealer,
        state.player if state.legal else None,
        state.turns,
        state.totals,
        state.phase,
        layouts,
        held,
        discard,
        len(state.stock),
        FrozenDict(unseen),
        stock_ranks,
        state.out,
        state.finished,
        tuple(state.missing),
        state.legal if seat == state.player else (),
        ("owner" if state.held_is_secret else "all") if state.held else None,
        state.outcome,
    )


def _rank_counts(cards: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(RANKS, 0)
    for card in cards:
        counts[RANK_OF[card]] += 1
    return counts


@cache
def _in_packs(decks: int, jokers: int) -> dict[str, int]:
    return _rank_counts(packs(decks, jokers))
