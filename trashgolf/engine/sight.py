"""What one seat may know. It is built from what the seat has seen, never by deleting secrets."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, TypeVar

from attrs import field, frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANK_OF, RANKS, UNKNOWN, packs
from trashgolf.core.events import Outcome, sees
from trashgolf.engine.round import Round
from trashgolf.engine.slots import slots_in
from trashgolf.rules.options import AnyRules, GolfRules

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
    known: Layouts = field()
    seen_by: Layouts = field()

    @known.default
    @seen_by.default
    def _nothing_seen(self) -> Layouts:
        return _blank(tuple(map(len, self.layouts)))


S = TypeVar("S", bound=Sight)


def sight_of(cls: type[S], game: str, table: Round, seat: int | None, outcome: Outcome | None) -> S:
    rules, mover, discard = table.rules, table.player, tuple(table.discard)
    held_seen_by = table.held_seen_by if table.held else None
    held = table.held if sees(seat, held_seen_by, mover) else None
    layouts = tuple(map(_face_up, table.layouts, table.down))
    unseen = _in_packs(rules.decks, rules.jokers).copy()
    known = seen_by = _blank(tuple(map(len, layouts)))
    seen = sum(layouts, (held, *discard))
    if table.seen_by:
        known, seen_by = _remembered(table, seat)
        seen = sum(known, seen)
    for card in seen:
        if card in RANK_OF:
            unseen[RANK_OF[card]] -= 1
    stock_ranks = None
    if table.reshuffles and not hides_draws(rules):  # the true count would betray them
        hidden_in_hand = [table.held] if table.held and not held else []
        cards = table.stock_contents() + hidden_in_hand
        stock_ranks = None if UNKNOWN in cards else FrozenDict(_rank_counts(cards))
    return cls(
        seat, game, rules, table.number, table.dealer, mover if table.legal else None,
        table.turns, table.totals, table.phase, layouts, held, discard, len(table.stock),
        FrozenDict(unseen), stock_ranks, table.out, table.finished, tuple(table.missing),
        table.legal if seat == mover else (), held_seen_by, outcome, known, seen_by,
    )  # fmt: skip


def hides_draws(rules: AnyRules) -> bool:
    return isinstance(rules, GolfRules) and rules.place_face_down


def cards_known(view: Sight, seat: int) -> tuple[str | None, ...]:
    """That seat's layout, with the face-down cards that the view knows."""
    return tuple(
        [up or known for up, known in zip(view.layouts[seat], view.known[seat], strict=True)]
    )


def _remembered(table: Round, seat: int | None) -> tuple[Layouts, Layouts]:
    known, seen_by = [], []
    for owner, (layout, down) in enumerate(zip(table.layouts, table.down, strict=True)):
        by = [
            table.seen_by.get((owner, i + 1)) if down >> i & 1 else None for i in range(len(layout))
        ]
        seen_by.append(tuple(by))
        known.append(
            tuple(
                [c if sees(seat, who, owner) else None for c, who in zip(layout, by, strict=True)]
            )
        )
    return tuple(known), tuple(seen_by)


@lru_cache(maxsize=1024)
def _blank(sizes: tuple[int, ...]) -> Layouts:
    return tuple((None,) * size for size in sizes)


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
