"""What one seat may know. It is built from what the seat has seen, never by deleting secrets."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from attrs import frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANK_OF, RANKS, packs
from trashgolf.core.events import Outcome, sees
from trashgolf.engine.round import Round
from trashgolf.engine.slots import slots_in
from trashgolf.rules.options import AnyRules

PHASES = ("opening", "start", "drawn", "taken", "flip", "chain", "over")
Layouts = tuple[tuple[str | None, ...], ...]


@frozen(slots=False)  # a frozen class is far quicker to build without slots
class Sight(Value):
    """The fields of a `View`, which says what they mean. The layers below `game` use this."""

    seat: Any  # an int, or None for an onlooker; so typed that bots can index with it
    game: str
    rules: AnyRules
    round: int
    dealer: int
    player: int | None
    turns: int
    totals: tuple[int, ...]
    phase: str
    layouts: Layouts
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


S = TypeVar("S", bound=Sight)


def sight_of(cls: type[S], game: str, table: Round, seat: int | None, outcome: Outcome | None) -> S:
    rules, mover, discard = table.rules, table.player, tuple(table.discard)
    held_seen_by = table.held_seen_by if table.held else None
    held = table.held if sees(seat, held_seen_by, mover) else None
    layouts = tuple(map(_face_up, table.layouts, table.down))
    unseen = _in_packs(rules.decks, rules.jokers).copy()
    for card in sum(layouts, (held, *discard)):
        if card:
            unseen[RANK_OF[card]] -= 1
    stock_ranks = None
    if table.reshuffles:
        hidden_in_hand = [table.held] if table.held and not held else []
        stock_ranks = FrozenDict(_rank_counts(table.stock + hidden_in_hand))
    return cls(
        seat, game, rules, table.number, table.dealer, mover if table.legal else None,
        table.turns, table.totals, table.phase, layouts, held, discard, len(table.stock),
        FrozenDict(unseen), stock_ranks, table.out, table.finished, tuple(table.missing),
        table.legal if seat == mover else (), held_seen_by, outcome,
    )  # fmt: skip


def _face_up(layout: list[str], down: int) -> tuple[str | None, ...]:
    shown: list[str | None] = [*layout]
    for slot in slots_in(down):
        shown[slot - 1] = None
    return tuple(shown)


def _rank_counts(cards: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(RANKS, 0)
    for card in cards:
        counts[RANK_OF[card]] += 1
    return counts


@cache
def _in_packs(decks: int, jokers: int) -> dict[str, int]:
    return _rank_counts(packs(decks, jokers))
