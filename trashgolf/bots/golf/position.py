"""Positions as the mover sees them, stored in arrays, and small helpers for arrays.

`features` builds the inputs of the expert's network from them.
"""

from operator import sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF
from trashgolf.core.events import OWNER
from trashgolf.engine.view_data import cards_known
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

Array = NDArray[Any]

PILE_DEPTH = 5


class Positions(NamedTuple):
    """Each array has a row for each position. Seats count clockwise from the mover, who is 0."""

    cards: Array  # by seat and slot: a rank's index, or HIDDEN if the mover does not know it
    down: Array  # by seat and slot
    owner_seen: Array  # by seat: how many face-down cards only their owner has seen
    in_slots: Array  # by rank: the count of the cards that may lie in an unknown slot
    in_stock: Array  # the same for a draw
    pile: Array  # the top discards at the start of the turn, top first, padded with HIDDEN
    turns: Array
    out: Array  # a seat, or 0 if nobody is
    dealer: Array
    flips_due: Array  # how many of the mover's opening flips are still to come


def turn_start(view: View, rules: GolfRules) -> tuple[Any, ...]:
    """One row of `Positions`, as tuples: the start of this turn, before a card was picked up."""
    seats = len(view.layouts)
    seat_order = [*range(view.seat, seats), *range(view.seat)]
    pile = [*view.discard, view.held] if view.held else [*view.discard]
    unseen = [*view.unseen.values()]
    in_stock = unseen if view.stock_ranks is None else [*view.stock_ranks.values()]
    in_slots = unseen if view.stock_ranks is None else [*map(sub, unseen, in_stock)]
    if view.phase in {"drawn", "flip"}:
        # A last turn's value is computed, not estimated, so its drawn card must stay seen.
        is_last_turn = view.out is not None or view.turns + 1 >= rules.max_turns
        in_stock[INDEX_OF[pile.pop()]] += not is_last_turn
    top_discards = tuple(INDEX_OF[card] for card in pile[::-1][:PILE_DEPTH])
    face_up_count = sum(map(bool, view.layouts[view.seat]))
    return (
        tuple(tuple(INDEX_OF[card] for card in cards_known(view, seat)) for seat in seat_order),
        tuple(tuple(card is None for card in view.layouts[seat]) for seat in seat_order),
        tuple(view.seen_by[seat].count(OWNER) for seat in seat_order),
        tuple(in_slots),
        tuple(in_stock),
        top_discards + (HIDDEN,) * (PILE_DEPTH - len(top_discards)),
        view.turns,
        0 if view.out is None else seat_order.index(view.out),
        seat_order.index(view.dealer),
        rules.flips - face_up_count if view.phase == "opening" else 0,
    )


def concat(*parts: Array, dtype: Any = None) -> Array:
    return np.concatenate(parts, axis=-1, dtype=dtype)


def stack_last(*parts: Any) -> Array:
    """Stack arrays along a new last axis, broadcasting each to the shape of the first."""
    result = np.empty((*parts[0].shape, len(parts)))
    for index, part in enumerate(parts):
        result[..., index] = part
    return result


def excess_over(values: Array, level: Any = 0) -> Array:
    excess: Array = np.maximum(values - level, 0)
    return excess


def as_shares(counts: Array) -> Array:
    shares: Array = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    return shares
