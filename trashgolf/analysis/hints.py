"""The best move and why, in words and points."""

from collections.abc import Iterator, Mapping

from attrs import frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf._util.wording import counted
from trashgolf.analysis.values import best_action, judge
from trashgolf.bots.golf.odds import INDEX_OF, Outlook, count_cards
from trashgolf.core.actions import DRAW, TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import scorer_for
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules


@frozen
class Hint(Value):
    """The best `action`, each legal action's expected margin in `values`, and the `reason`."""

    action: Action
    values: Mapping[Action, float]
    reason: str


def hint(view: View) -> Hint:
    """Return the best move of the seat to act, judged from its view alone.

    >>> deal = "9c 9d 8c 7c 6c 5c  Ac 2c 3c 4c 5d 6d  Jk"
    >>> game = tg.new_game("golf", rules={"flips": 0}, stack=deal)
    >>> tg.hint(game.view(0)).action
    Action('take')
    """
    values = judge(view).values
    move = best_action(view, values)
    return Hint(move, FrozenDict(values), reason_for(view, move))


def reason_for(view: View, move: Action) -> str:
    if len(view.legal) == 1:
        return "It is the only move."
    if isinstance(view.rules, GolfRules):
        return " ".join(_golf_reasons(view, view.rules, move))
    return _trash_reason(view, move)


def _golf_reasons(view: View, rules: GolfRules, move: Action) -> Iterator[str]:
    count, layout = count_cards(view, rules), view.layouts[view.seat]
    mine = Outlook(count.odds, layout)
    if move == DRAW:
        saved = abs(mine.change_by_draw(count))
        yield f"A card from the stock saves you {saved:.1f} points on average."
    elif move == TAKE:
        after = mine.score + mine.best_changes(False)[INDEX_OF[view.discard[-1]]]
        yield f"It takes your expected score from {mine.score:.1f} to {after:.1f}."
    elif move.kind == "place" and move.slot:
        after = mine.score + mine.changes(move.slot - 1, False)[INDEX_OF[view.held]]
        laid = [view.held if slot == move.slot else card for slot, card in enumerate(layout, 1)]
        if any(
            i.kind == "cancel" and i.slots >> move.slot - 1 & 1
            for i in scorer_for(rules).items(laid)
        ):
            yield "That cancels the column."
        yield f"It takes your expected score from {mine.score:.1f} to {after:.1f}."
    elif move.kind == "flip":
        mean = count.odds.mean
        yield f"A face-down card averages {mean:.1f}; once seen, it can be matched or swapped."
    else:
        yield f"Your expected score stays {mine.score:.1f}."
    if view.out is None and layout.count(None) == 1 and move.slot:
        goes_out = layout[move.slot - 1] is None
        yield "You go out." if goes_out else "You stay in, as going out now is worth less."


def _trash_reason(view: View, move: Action) -> str:
    if move == TAKE:
        return "The discard is sure to fit, and a drawn card may not."
    if move.slot is None:
        return "A drawn card may do more for you than the discard."
    rank = RANKS[move.slot - 1]
    left = f"{counted(view.unseen[rank], 'card')} of that rank unseen"
    in_stock = (
        "" if view.stock_ranks is None else f", {view.stock_ranks[rank]} of them in the stock"
    )
    return f"A wild is best where the rank is hard to get: {left}{in_stock}."
