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


def greedy(view: View) -> Action:
    """Take a discard that fits, and put a wild where the rank is least likely to come."""
    if view.phase == "start":
        return TAKE if TAKE in view.legal and _discard_fits(view) else view.legal[0]
    return min(view.legal, key=lambda action: copies_to_come(view, _rank_for(action)))


def expert(view: View, rules: TrashRules) -> Action:
    """As `greedy`, but weighing where each rank can come from, and whom it would help."""
    if view.phase == "start" or len(view.legal) == 1:
        return greedy(view)
    seats = len(view.layouts)
    previous_layout, next_layout = (
        view.layouts[view.seat - 1],
        view.layouts[(view.seat + 1) % seats],
    )

    def worth_leaving_open(action: Action) -> float:
        index = (action.slot or 1) - 1
        copies = copies_to_come(view, RANKS[index])
        is_passed_on = not _wants(rules, previous_layout, index)
        kept_from_next = _wants(rules, next_layout, index) / (seats - 1)
        return copies * (1 + PASSED_ON_WEIGHT * is_passed_on + NEXT_PLAYER_WEIGHT * kept_from_next)

    return min(view.legal, key=worth_leaving_open)


# The seat before passes on the ranks it cannot use, which nearly doubles their chance to come.
PASSED_ON_WEIGHT = 0.8
# A rank that a wild has covered is discarded, to the gain of a next player who wants it.
NEXT_PLAYER_WEIGHT = 0.8


def _discard_fits(view: View) -> bool:
    if not traits(view.rules).takes_any:
        return TAKE in view.legal
    return sample_round(view, Random(0)).after(TAKE).phase != "taken"


def copies_to_come(view: View, rank: str) -> float:
    if view.stock_ranks is None:
        return view.unseen[rank]
    # What lies face down comes only when uncovered, so it counts for less than the stock.
    return (view.unseen[rank] + 3 * view.stock_ranks[rank]) / 4


def _rank_for(action: Action) -> str:
    return RANKS[(action.slot or 1) - 1]


def _wants(rules: TrashRules, layout: tuple[str | None, ...], index: int) -> bool:
    return index < len(layout) and is_open(rules, layout[index])
