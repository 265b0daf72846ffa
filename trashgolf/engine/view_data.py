"""What one seat may know. It is built from what the seat has seen, never by deleting secrets.

The public `View` extends `ViewData`. Samples and the hooks of house rules start from one too.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import TypeVar, get_args

from attrs import frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANK_OF, RANKS, UNKNOWN, packs
from trashgolf.core.events import Outcome, SeenBy, sees
from trashgolf.engine.round import Phase, Round
from trashgolf.engine.slots import slots_in
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules

PHASES: tuple[Phase, ...] = get_args(Phase)
SeenByLayouts = tuple[tuple[SeenBy | None, ...], ...]
Layouts = tuple[tuple[str | None, ...], ...]


@frozen(slots=False)  # a frozen class is far quicker to build without slots
class ViewData(Value):
    """The fields of a `View`, which says what they mean. The layers below `game` use this."""

    seat: int | None
    game: str
    rules: AnyRules
    round: int
    dealer: int
    player: int | None
    turns: int
    totals: tuple[int, ...]
    phase: Phase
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
    held_seen_by: SeenBy | None
    outcome: Outcome | None
    known: Layouts
    seen_by: SeenByLayouts


S = TypeVar("S", bound=ViewData)


def build_view(cls: type[S], round: Round, seat: int | None, outcome: Outcome | None = None) -> S:
    rules, mover, discard = round.rules, round.player, tuple(round.discard)
    held_seen_by = round.held_seen_by if round.held else None
    held = round.held if sees(seat, held_seen_by, mover) else None
    layouts = tuple(map(_face_up, round.layouts, round.down))
    unseen_counts = _pack_rank_counts(rules.decks, rules.jokers).copy()
    known: Layouts
    seen_by: SeenByLayouts
    known = seen_by = _empty_layouts(tuple(map(len, layouts)))
    seen_cards = sum(layouts, (held, *discard))
    if round.seen_by:
        known, seen_by = _face_down_knowledge(round, seat)
        seen_cards = sum(known, seen_cards)
    for card in seen_cards:
        if card in RANK_OF:
            unseen_counts[RANK_OF[card]] -= 1
    stock_ranks = None
    if round.reshuffles and not traits(rules).hides_draws:  # counts would leak hidden draws
        hidden_in_hand = [round.held] if round.held and not held else []
        cards = round.stock_contents() + hidden_in_hand
        stock_ranks = None if UNKNOWN in cards else FrozenDict(_rank_counts(cards))
    return cls(
        seat, round.game, rules, round.number, round.dealer, mover if round.legal else None,
        round.turns, round.totals, round.phase, layouts, held, discard, len(round.stock),
        FrozenDict(unseen_counts), stock_ranks, round.out, round.finished, tuple(round.missing),
        round.legal if seat == mover else (), held_seen_by, outcome, known, seen_by,
    )  # fmt: skip


def cards_known(view: ViewData, seat: int) -> tuple[str | None, ...]:
    """That seat's layout, with the face-down cards that the view knows."""
    return tuple(
        [
            face_up_card or known_card
            for face_up_card, known_card in zip(view.layouts[seat], view.known[seat], strict=True)
        ]
    )


def _face_down_knowledge(round: Round, seat: int | None) -> tuple[Layouts, SeenByLayouts]:
    known, seen_by = [], []
    for owner, (layout, down) in enumerate(zip(round.layouts, round.down, strict=True)):
        viewers_by_slot = [
            round.seen_by.get((owner, i + 1)) if down >> i & 1 else None for i in range(len(layout))
        ]
        seen_by.append(tuple(viewers_by_slot))
        known.append(
            tuple(
                [
                    card if sees(seat, viewers, owner) else None
                    for card, viewers in zip(layout, viewers_by_slot, strict=True)
                ]
            )
        )
    return tuple(known), tuple(seen_by)


@lru_cache(maxsize=1024)
def _empty_layouts(sizes: tuple[int, ...]) -> tuple[tuple[None, ...], ...]:
    return tuple((None,) * size for size in sizes)


def _face_up(layout: list[str], down: int) -> tuple[str | None, ...]:
    cards: list[str | None] = [*layout]
    for slot in slots_in(down):
        cards[slot - 1] = None
    return tuple(cards)


def _rank_counts(cards: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(RANKS, 0)
    for card in cards:
        counts[RANK_OF[card]] += 1
    return counts


@cache
def _pack_rank_counts(decks: int, jokers: int) -> dict[str, int]:
    return _rank_counts(packs(decks, jokers))
