"""The built-in players of Trash and Garbage, whose only choices are the pile and a wild's slot.

`builtin` calls them for `greedy` and `expert`.
"""

from random import Random

from trashgolf.core.actions import TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.sample import sample_round
from trashgolf.engine.trash.score import is_open
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import TrashRules

# The seat before passes on the ranks it cannot use, which nearly doubles their chance to come.
_PASSED_ON_WEIGHT = 0.8
# A rank that a wild has covered is discarded, to the gain of a next player who wants it.
_NEXT_PLAYER_WEIGHT = 0.8


def greedy(view: View) -> Action:
    """Take a discard that fits, and put a wild where the rank is least likely to come."""
    if view.phase == "start":
        return TAKE if TAKE in view.legal and _discard_fits(view) else view.legal[0]
    return min(view.legal, key=lambda action: copies_to_come(view, _rank_of_slot(action)))


def expert(view: View, rules: TrashRules) -> Action:
    """As `greedy`, but weighing where each rank can come from, and whom it would help."""
    if view.phase == "start" or len(view.legal) == 1:
        return greedy(view)
    seat_count = len(view.layouts)
    previous_layout = view.layouts[view.seat - 1]
    next_layout = view.layouts[(view.seat + 1) % seat_count]

    def worth_leaving_open(action: Action) -> float:
        slot_index = (action.slot or 1) - 1
        copy_count = copies_to_come(view, RANKS[slot_index])
        weight = 1.0
        if not _has_open_slot(rules, previous_layout, slot_index):
            weight += _PASSED_ON_WEIGHT
        if _has_open_slot(rules, next_layout, slot_index):
            weight += _NEXT_PLAYER_WEIGHT * (1 / (seat_count - 1))
        return copy_count * weight

    return min(view.legal, key=worth_leaving_open)


def _discard_fits(view: View) -> bool:
    if not traits(view.rules).takes_any:
        return TAKE in view.legal
    # Taking a card that does not fit leads to the "taken" phase.
    return sample_round(view, Random(0)).after(TAKE).phase != "taken"


def copies_to_come(view: View, rank: str) -> float:
    """About how many cards of this rank may still be drawn or uncovered."""
    if view.stock_ranks is None:
        return view.unseen[rank]
    # What lies face down comes only when uncovered, so it counts for less than the stock.
    return (view.unseen[rank] + 3 * view.stock_ranks[rank]) / 4


def _rank_of_slot(action: Action) -> str:
    return RANKS[(action.slot or 1) - 1]


def _has_open_slot(rules: TrashRules, layout: tuple[str | None, ...], slot_index: int) -> bool:
    return slot_index < len(layout) and is_open(rules, layout[slot_index])
