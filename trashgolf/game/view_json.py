"""Reading a view back from its JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from random import Random
from typing import Any

from attrs import evolve, fields_dict

from trashgolf._util.strict import strict_converter, structured
from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import counted, quote
from trashgolf.core.cards import RANK_OF, RANKS, RECORDED_CARDS, UNKNOWN, packs, surplus
from trashgolf.core.seats import checked_seat
from trashgolf.engine.sample import sample_round
from trashgolf.engine.view_data import S, ViewData
from trashgolf.errors import InvalidArgument
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules
from trashgolf.rules.resolve import make_rules


def view_from(cls: type[S], data: Mapping[str, Any]) -> S:
    """Fields that a later release has added are passed over."""
    if not isinstance(data, Mapping):
        raise InvalidArgument(f"a view is read from a mapping, not {quote(data)}")
    known = {name: data[name] for name in fields_dict(cls) if name in data}
    try:
        view = structured(_converter(), cls, "the view", known)
    except TypeError as error:
        raise InvalidArgument(str(error)) from None
    for seat in (view.seat, view.dealer, view.player, view.out, *view.finished):
        if seat is not None:
            checked_seat(seat, len(view.layouts))
    view = evolve(view, rules=make_rules(view.game, known["rules"], players=len(view.layouts)))
    if fault := next(_faults(view), None):
        raise InvalidArgument(f"this view is impossible: {fault}")
    return evolve(
        view,
        unseen=_in_rank_order(view.unseen),
        stock_ranks=view.stock_ranks and _in_rank_order(view.stock_ranks),
    )


@cache
def _converter() -> Any:
    converter = strict_converter()
    converter.register_structure_hook(AnyRules, lambda rules, _: rules)  # they need the game's name
    return converter


def _faults(view: ViewData) -> Iterator[str]:
    """Each check may rely on those before it."""
    rules, sizes = view.rules, [*map(len, view.layouts)]
    if {len(view.totals), len(view.missing)} != {len(sizes)}:
        yield "totals and missing must have one value for each layout"
    full = traits(rules).layout_size
    if not all(size == full or (traits(rules).counts_down and 0 < size < full) for size in sizes):
        yield f"a layout does not have the {full} slots of these rules"
    if [*map(len, view.known)] != sizes or [*map(len, view.seen_by)] != sizes:
        yield "known and seen_by must have the shape of layouts"
    if min(view.round - 1, view.turns, view.stock) < 0:
        yield "round starts at 1, and turns and stock at 0"
    every = chain(*view.layouts, *view.known, view.discard, [view.held])
    cards = [card for card in every if card is not None]
    yield from (f"{quote(card)} is no card" for card in cards if card not in RECORDED_CARDS)
    if found := surplus(cards, rules.decks, rules.jokers):
        yield f"it has {found[0]} {counted(found[1], 'time')}, but the packs hold {found[2]}"
    left = Counter(map(RANK_OF.get, packs(rules.decks, rules.jokers)))
    left.subtract(map(RANK_OF.get, cards))
    if _in_rank_order(view.unseen) != {rank: left[rank] for rank in RANKS}:
        yield "unseen does not count the cards that it does not show"
    yield from _turn_faults(view, has_unknown=UNKNOWN in cards)


def _turn_faults(view: ViewData, has_unknown: bool) -> Iterator[str]:
    rules, sizes = view.rules, map(len, view.layouts)
    in_hand = view.held_seen_by is not None
    if sum(sizes) + len(view.discard) + view.stock + in_hand != len(
        packs(rules.decks, rules.jokers)
    ):
        yield "its layouts, piles and held card do not add up to the packs"
    if (view.phase == "over") != (view.player is None):
        yield 'player is null just when phase is "over"'
    if view.player is not None and in_hand != (view.phase in {"drawn", "taken", "chain"}):
        yield f"held_seen_by does not agree with the phase {view.phase}"
    if view.held and not in_hand:
        yield "a card is held, but held_seen_by is null"
    if view.legal and (view.seat != view.player or (in_hand and not view.held)):
        yield "only the seat to act has legal actions, and it sees the card in its hand"
    if view.legal and not has_unknown and view.legal != sample_round(view, Random(0)).legal:
        yield "legal does not follow from the rest of it"


def _in_rank_order(counts: Mapping[str, int]) -> FrozenDict[str, int]:
    """JSON may have had its keys sorted on the way."""
    return FrozenDict({rank: counts.get(rank, 0) for rank in RANKS})
