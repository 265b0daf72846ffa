"""Reading a view from JSON, and checking that it is a possible position."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from random import Random
from typing import Any, TypeVar

from attrs import evolve, fields_dict

from trashgolf._util.dicts import FrozenDict
from trashgolf._util.strict_json import strict_converter, structure_record
from trashgolf._util.wording import pluralize, quote
from trashgolf.core.cards import (
    RANK_OF,
    RANKS,
    RECORDED_CARDS,
    UNKNOWN,
    cards_in_packs,
    find_excess_card,
)
from trashgolf.core.seats import checked_seat
from trashgolf.engine.sample import sample_round
from trashgolf.engine.view_data import ViewData
from trashgolf.errors import InvalidArgument, InvalidRules
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules
from trashgolf.rules.resolve import make_rules

ViewT = TypeVar("ViewT", bound=ViewData)


def view_from_json(cls: type[ViewT], data: Mapping[str, Any]) -> ViewT:
    """Read and check a view. Unknown fields are ignored, as a later release may add some."""
    if not isinstance(data, Mapping):
        raise InvalidArgument(f"a view is read from a mapping, not {quote(data)}")
    values = {name: data[name] for name in fields_dict(cls) if name in data}
    try:
        view = structure_record(_converter(), cls, "the view", values)
    except TypeError as error:
        raise InvalidArgument(str(error)) from None
    winners = view.outcome.winners if view.outcome else ()
    for seat in (view.seat, view.dealer, view.player, view.out, *view.finished, *winners):
        if seat is not None:
            checked_seat(seat, len(view.layouts))
    try:
        view = evolve(view, rules=make_rules(view.game, values["rules"], players=len(view.layouts)))
    except InvalidRules as error:
        raise InvalidArgument(error.message) from None
    problems = chain(_shape_problems(view), _card_problems(view), _turn_problems(view))
    if problem := next(problems, None):
        raise InvalidArgument(f"this view is impossible: {problem}")
    return evolve(
        view,
        unseen=_in_rank_order(view.unseen),
        stock_ranks=view.stock_ranks and _in_rank_order(view.stock_ranks),
    )


@cache
def _converter() -> Any:
    converter = strict_converter()
    # The rules are left as they are, since reading them needs the game's name.
    converter.register_structure_hook(AnyRules, lambda rules, _: rules)
    return converter


def _shape_problems(view: ViewData) -> Iterator[str]:
    """Yield size and range errors. Only the first is used, so a check may rely on earlier ones."""
    rule_traits, sizes = traits(view.rules), [*map(len, view.layouts)]
    if len(view.totals) != len(sizes) or len(view.missing) != len(sizes):
        yield "totals and missing must have one value for each layout"
    full_size = rule_traits.layout_size
    if not all(
        size == full_size or (rule_traits.counts_down and 0 < size < full_size) for size in sizes
    ):
        yield f"a layout does not have the {full_size} slots of these rules"
    if [*map(len, view.known)] != sizes or [*map(len, view.seen_by)] != sizes:
        yield "known and seen_by must have the shape of layouts"
    if not 1 <= view.round <= view.rules.rounds or min(view.turns, view.stock) < 0:
        yield "round, turns or stock is out of range"
    if not all(0 <= (count or 0) <= size for count, size in zip(view.missing, sizes, strict=True)):
        yield "missing is out of range"
    if len(set(view.finished)) < len(view.finished):
        yield "finished has a seat twice"


def _card_problems(view: ViewData) -> Iterator[str]:
    shown_cards, all_cards = _cards_shown(view), cards_in_packs(view.rules.decks, view.rules.jokers)
    yield from (f"{quote(card)} is no card" for card in shown_cards if card not in RECORDED_CARDS)
    if excess := find_excess_card(shown_cards, view.rules.decks, view.rules.jokers):
        card_or_rank, count, pack_count = excess
        yield f"it has {card_or_rank} {pluralize(count, 'time')}, but the packs hold {pack_count}"
    unseen_counts = Counter(map(RANK_OF.get, all_cards))
    unseen_counts.subtract(map(RANK_OF.get, shown_cards))
    if _in_rank_order(view.unseen) != {rank: unseen_counts[rank] for rank in RANKS}:
        yield "unseen does not count the cards that it does not show"
    held_count = 0 if view.held_seen_by is None else 1
    if sum(map(len, view.layouts)) + len(view.discard) + view.stock + held_count != len(all_cards):
        yield "its layouts, piles and held card do not add up to the packs"
    if view.stock_ranks is not None:
        stock_counts = _in_rank_order(view.stock_ranks)
        is_within_unseen = all(0 <= stock_counts[rank] <= unseen_counts[rank] for rank in RANKS)
        # A held card that this seat cannot see is counted with the stock.
        expected_total = view.stock if view.held else view.stock + held_count
        if not is_within_unseen or sum(stock_counts.values()) != expected_total:
            yield "stock_ranks does not agree with stock and unseen"


def _turn_problems(view: ViewData) -> Iterator[str]:
    has_held_card, has_mover = view.held_seen_by is not None, view.player is not None
    is_trash_family = traits(view.rules).has_ranked_slots
    # "chain" is the phase of Trash in which each placed card uncovers the next.
    impossible_phases = ("opening", "drawn", "flip") if is_trash_family else ("chain",)
    if view.phase in impossible_phases or (view.phase == "opening" and view.out is not None):
        yield f"the phase cannot be {view.phase} here"
    if (view.phase == "over") == has_mover or (view.outcome and has_mover):
        yield 'player is null just when phase is "over", which it is if there is an outcome'
    if has_mover and has_held_card != (view.phase in {"drawn", "taken", "chain"}):
        yield f"held_seen_by does not agree with the phase {view.phase}"
    if view.held and not has_held_card:
        yield "a card is held, but held_seen_by is null"
    is_movers_view = has_mover and view.seat == view.player
    if bool(view.legal) != is_movers_view or (is_movers_view and has_held_card and not view.held):
        yield "only the seat to act has legal actions, and it sees the card in its hand"
    can_check_legal = is_movers_view and UNKNOWN not in _cards_shown(view)
    if can_check_legal and view.legal != sample_round(view, Random(0)).legal:
        yield "legal does not follow from the rest of it"


def _cards_shown(view: ViewData) -> list[str]:
    cards = chain(*view.layouts, *view.known, view.discard, [view.held])
    return [card for card in cards if card is not None]


def _in_rank_order(counts: Mapping[str, int]) -> FrozenDict[str, int]:
    """Return the counts in rank order, since a JSON tool may have sorted the keys."""
    return FrozenDict({rank: counts.get(rank, 0) for rank in RANKS})
