"""The built-in players of Trash and Garbage, which `bots/builtin.py` calls.

They choose only which pile to take a card from, and where to put a wild card.
"""

from random import Random

from trashgolf.core.actions import TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.sample import sample_round
from trashgolf.engine.trash.score import leaves_slot_fillable
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import TrashRules

# The previous player discards the ranks they cannot use, so those are nearly twice as easy to get.
_PREVIOUS_PLAYER_WEIGHT = 0.8
# Once a wild fills a slot, we discard that slot's rank, which may help the next player.
_NEXT_PLAYER_WEIGHT = 0.8


def greedy(view: View) -> Action:
    """Take a discard that fits, and put a wild where the rank is least likely to come."""
    if view.phase == "start":
        return TAKE if TAKE in view.legal and _discard_fits(view) else view.legal[0]
    return min(view.legal, key=lambda action: expected_copies_left(view, _rank_of_slot(action)))


def expert(view: View, rules: TrashRules) -> Action:
    """As `greedy`, but weighing where each rank can come from, and whom it would help."""
    if view.phase == "start" or len(view.legal) == 1:
        return greedy(view)
    seat_count = len(view.layouts)
    previous_layout = view.layouts[view.seat - 1]
    next_layout = view.layouts[(view.seat + 1) % seat_count]

    def value_of_leaving_open(action: Action) -> float:
        slot_index = (action.slot or 1) - 1
        copy_count = expected_copies_left(view, RANKS[slot_index])
        weight = 1.0
        if not _has_open_slot(rules, previous_layout, slot_index):
            weight += _PREVIOUS_PLAYER_WEIGHT
        if _has_open_slot(rules, next_layout, slot_index):
            weight += _NEXT_PLAYER_WEIGHT * (1 / (seat_count - 1))
        return copy_count * weight

    return min(view.legal, key=value_of_leaving_open)


def _discard_fits(view: View) -> bool:
    if not traits(view.rules).may_take_any_discard:
        return TAKE in view.legal
    # Taking a card that does not fit leads to the "taken" phase.
    return sample_round(view, Random(0)).copy_after(TAKE).phase != "taken"


def expected_copies_left(view: View, rank: str) -> float:
    """About how many cards of this rank may still be drawn or uncovered."""
    if view.stock_ranks is None:  # the stock's ranks are known only after a reshuffle
        return view.unseen[rank]
    # A card in the stock counts as 1, and a face-down one as 1/4, as it may never be uncovered.
    return (view.unseen[rank] + 3 * view.stock_ranks[rank]) / 4


def _rank_of_slot(action: Action) -> str:
    return RANKS[(action.slot or 1) - 1]


def _has_open_slot(rules: TrashRules, layout: tuple[str | None, ...], slot_index: int) -> bool:
    return slot_index < len(layout) and leaves_slot_fillable(rules, layout[slot_index])
