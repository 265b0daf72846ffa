"""Golf's `greedy`: the lowest expected score of its own layout, one step ahead."""

from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF, Outlook, count_cards
from trashgolf.core.actions import DISCARD, DRAW, PLACE, TAKE, Action
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

# Sums of floats differ in the last place between Python releases; choices must not.
TOLERANCE = 1e-9


def choose(view: View, rules: GolfRules) -> Action:
    if view.phase in {"opening", "flip"}:
        return next(action for action in view.legal if action.kind == "flip")
    count = count_cards(view, rules)
    mine = Outlook(count.odds, view.layouts[view.seat])
    if view.phase == "start":
        if TAKE not in view.legal:
            return DRAW
        by_draw = mine.change_by_draw(count)
        by_take = mine.best_changes(False)[INDEX_OF[view.discard[-1]]]
        return TAKE if by_take < by_draw - TOLERANCE else DRAW
    held = INDEX_OF[view.held]
    # Of equal choices, covering a face-down card comes first, as it moves the round on.
    slots = sorted(range(len(mine.cards)), key=lambda slot: mine.cards[slot] != HIDDEN)
    changes = {PLACE[slot]: mine.changes(slot, False)[held] for slot in slots}
    lowest = min(changes.values())
    best = next(action for action, change in changes.items() if change <= lowest + TOLERANCE)
    covers = mine.cards[PLACE.index(best)] == HIDDEN
    if DISCARD in view.legal and lowest > (TOLERANCE if covers else -TOLERANCE):
        return DISCARD
    return best
