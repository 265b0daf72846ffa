"""What one seat may know. It is built from what the seat has seen, never by deleting secrets.

The public `View` extends `ViewData`. Samples and the hooks of house rules start from one too.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import TypeVar, get_args

from attrs import frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf._util.dicts import FrozenDict
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANK_OF, RANKS, UNKNOWN, cards_in_packs
from trashgolf.core.events import Outcome, SeenBy, sees
from trashgolf.engine.round import Phase, Round
from trashgolf.engine.slots import slots_in
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules

PHASES: tuple[Phase, ...] = get_args(Phase)
SeenByLayouts = tuple[tuple[SeenBy | None, ...], ...]  # who has seen each face-down card
Layouts = tuple[tuple[str | None, ...], ...]


@frozen(slots=False)  # a frozen class is far quicker to build without slots
class ViewData(JsonMixin):
    """The fields of the public `View`, for the packages below `game`."""

    seat: int | None  # whose view it is; None for an onlooker
    game: str
    rules: AnyRules
    round: int
    dealer: int
    player: int | None  # the mover
    turns: int  # how many are finished in this round
    totals: tuple[int, ...]
    phase: Phase
    layouts: Layouts  # None where a card is face down
    held: str | None
    discard: tuple[str, ...]
    stock: int  # its number of cards
    unseen: Mapping[str, int]  # a count for each rank
    stock_ranks: Mapping[str, int] | None  # the same for the stock, once a reshuffle shows it
    out: int | None
    finished: tuple[int, ...]  # the seats that completed their layouts, in order
    missing: tuple[int | None, ...]  # each seat's count of missing slots, once revealed
    legal: tuple[Action, ...]
    held_seen_by: SeenBy | None
    outcome: Outcome | None
    known: Layouts  # only the face-down cards that this seat has seen
    seen_by: SeenByLayouts


ViewT = TypeVar("ViewT", bound=ViewData)


def build_view(
    cls: type[ViewT], round: Round, seat: int | None, outcome: Outcome | None = None
) -> ViewT:
    rules, mover, discard = round.rules, round.mover, tuple(round.discard)
    held_seen_by = round.held_seen_by if round.held else None
    visible_held_card = round.held if sees(seat, held_seen_by, mover) else None
    layouts = tuple(map(_face_up_cards, round.layouts, round.down_masks))
    unseen_counts = _pack_rank_counts(rules.decks, rules.jokers).copy()
    known: Layouts
    seen_by: SeenByLayouts
    known = seen_by = _all_none_layouts(tuple(map(len, layouts)))
    seen_cards = sum(layouts, (visible_held_card, *discard))  # `sum` joins the tuples
    if round.seen_by:
        known, seen_by = _known_and_seen_by(round, seat)
        seen_cards = sum(known, seen_cards)
    for card in seen_cards:
        if card in RANK_OF:
            unseen_counts[RANK_OF[card]] -= 1
    stock_ranks = None
    if round.reshuffle_count and not traits(rules).hides_draws:  # counts would leak hidden draws
        hidden_in_hand = [round.held] if round.held and not visible_held_card else []
        stock_cards = round.stock_contents() + hidden_in_hand
        stock_ranks = None if UNKNOWN in stock_cards else FrozenDict(_rank_counts(stock_cards))
    return cls(
        seat, round.game_name, rules, round.number, round.dealer, mover if round.legal else None,
        round.turn_count, round.totals, round.phase, layouts, visible_held_card, discard,
        len(round.stock), FrozenDict(unseen_counts), stock_ranks, round.out_seat,
        round.finished_seats, tuple(round.missing_counts), round.legal if seat == mover else (),
        held_seen_by, outcome, known, seen_by,
    )  # fmt: skip


def known_layout(view: ViewData, seat: int) -> tuple[str | None, ...]:
    """That seat's layout, with the face-down cards that the view knows."""
    pairs = zip(view.layouts[seat], view.known[seat], strict=True)
    return tuple([face_up_card or known_card for face_up_card, known_card in pairs])


def _known_and_seen_by(round: Round, seat: int | None) -> tuple[Layouts, SeenByLayouts]:
    known, seen_by = [], []
    for owner, (layout, down_mask) in enumerate(zip(round.layouts, round.down_masks, strict=True)):
        layout_seen_by = [
            round.seen_by.get((owner, index + 1)) if down_mask >> index & 1 else None
            for index in range(len(layout))
        ]
        seen_by.append(tuple(layout_seen_by))
        known_cards = [
            card if sees(seat, card_seen_by, owner) else None
            for card, card_seen_by in zip(layout, layout_seen_by, strict=True)
        ]
        known.append(tuple(known_cards))
    return tuple(known), tuple(seen_by)


@lru_cache(maxsize=1024)
def _all_none_layouts(sizes: tuple[int, ...]) -> tuple[tuple[None, ...], ...]:
    return tuple((None,) * size for size in sizes)


def _face_up_cards(layout: list[str], down_mask: int) -> tuple[str | None, ...]:
    cards: list[str | None] = [*layout]
    for slot in slots_in(down_mask):
        cards[slot - 1] = None
    return tuple(cards)


def _rank_counts(cards: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(RANKS, 0)
    for card in cards:
        counts[RANK_OF[card]] += 1
    return counts


@cache
def _pack_rank_counts(pack_count: int, jokers_per_pack: int) -> dict[str, int]:
    return _rank_counts(cards_in_packs(pack_count, jokers_per_pack))
