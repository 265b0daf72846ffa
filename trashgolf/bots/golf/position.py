"""Game states as the player to move sees them, batched as arrays.

`features` builds the inputs of the expert's network from them. A rank is its index in `RANKS`.
"""

from typing import Any, NamedTuple

from trashgolf.bots.arrays import Array
from trashgolf.bots.golf.odds import NO_CARD, RANK_INDEX_BY_CARD, hidden_and_stock_counts
from trashgolf.core.events import SEEN_BY_OWNER
from trashgolf.engine.view_data import known_layout
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

TOP_DISCARD_COUNT = 5

# Indexes on a seat axis, where seats count clockwise from the mover.
MOVER, NEXT_SEAT, PREVIOUS_SEAT = 0, 1, -1
OPPONENTS = slice(1, None)


class Positions(NamedTuple):
    """A batch of game states. Each array has one row per position; comments name further axes.

    Seats count clockwise from the mover, who is 0.
    """

    ranks: Array  # (seat, slot), with `odds.HIDDEN` where the mover does not know the card
    is_face_down: Array  # (seat, slot)
    owner_seen_counts: Array  # (seat,): how many face-down cards only their owner has seen
    hidden_rank_counts: Array  # (rank,): how many such cards could be in a hidden slot
    stock_rank_counts: Array  # (rank,): how many such cards could be drawn
    top_discards: Array  # (depth,): ranks at the start of the turn, top first, padded with NO_CARD
    turn_count: Array
    out_seat: Array  # 0 if nobody is out, since the mover cannot be
    dealer: Array
    opening_flips_left: Array  # the mover's

    @property
    def is_anyone_out(self) -> Array:
        is_out: Array = self.out_seat != MOVER
        return is_out


def position_at_turn_start(view: View, rules: GolfRules) -> tuple[Any, ...]:
    """One row of `Positions`, as tuples: the start of this turn, before a card was picked up."""
    seat_count = len(view.layouts)
    seat_order = [*range(view.seat, seat_count), *range(view.seat)]
    discards = [*view.discard, view.held] if view.held else [*view.discard]
    hidden_counts, stock_counts = hidden_and_stock_counts(view)
    if view.phase in {"drawn", "flip"}:
        # Undo the draw, except in a last turn, which is valued exactly from the cards seen.
        is_last_turn = view.out is not None or view.turns + 1 >= rules.max_turns
        drawn_card = discards.pop()
        if not is_last_turn:
            stock_counts[RANK_INDEX_BY_CARD[drawn_card]] += 1
            if view.stock_ranks is None:  # it could then have been in a hidden slot too
                hidden_counts = stock_counts
    top_discards = tuple(RANK_INDEX_BY_CARD[card] for card in discards[::-1][:TOP_DISCARD_COUNT])
    face_up_count = sum(card is not None for card in view.layouts[view.seat])
    return (
        tuple(
            tuple(RANK_INDEX_BY_CARD[card] for card in known_layout(view, seat))
            for seat in seat_order
        ),
        tuple(tuple(card is None for card in view.layouts[seat]) for seat in seat_order),
        tuple(view.seen_by[seat].count(SEEN_BY_OWNER) for seat in seat_order),
        tuple(hidden_counts),
        tuple(stock_counts),
        top_discards + (NO_CARD,) * (TOP_DISCARD_COUNT - len(top_discards)),
        view.turns,
        0 if view.out is None else seat_order.index(view.out),
        seat_order.index(view.dealer),
        rules.flips - face_up_count if view.phase == "opening" else 0,
    )
