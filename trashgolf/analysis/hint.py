"""The expert's move and why, in words and points."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from trashgolf.actions import DRAW, TAKE, Action
from trashgolf.analysis.values import judge
from trashgolf.bots.builtin import expert
from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF, Outlook, count_cards
from trashgolf.cards import RANKS
from trashgolf.game.view import View
from trashgolf.rules.options import GolfRules
from trashgolf.text import counted

_RIVALS_SHOWN = 3


def hint(view: View) -> list[str]:
    """Sentences: the move, its reasons, and what the next best moves would lose."""
    move = expert(view, Random(0))
    values = judge(view).values
    if isinstance(view.rules, GolfRules):
        reasons = list(_golf_reasons(view, view.rules, move))
    else:
        reasons = [_trash_reason(view, move)]
    rivals = sorted((action for action in values if action != move), key=lambda a: -values[a])
    gaps = (f"{a} {_gap(values[a] - values[move])}" for a in rivals[:_RIVALS_SHOWN])
    return [
        f"The expert would {move}. {' '.join(reasons)}",
        f"Expected lead this round: {values[move]:+.2f} points. Next best: {', '.join(gaps)}.",
    ]


def _gap(points: float) -> str:
    if abs(points) < 0.005:
        return "(no clear difference)"
    return f"({abs(points):.2f} {'worse' if points < 0 else 'better, by a closer look'})"


def _golf_reasons(view: View, rules: GolfRules, move: Action) -> Iterator[str]:
    count = count_cards(view, rules)
    odds = count.odds
    mine = Outlook(odds, view.layouts[view.seat])
    if move == DRAW:
        saved = -mine.change_by_draw(count)
        yield f"A card from the stock saves you {saved:.1f} points on average."
    elif move == TAKE:
        saved = -mine.best_changes(False)[INDEX_OF[view.discard[-1]]]
        yield f"It takes your expected score from {mine.score:.1f} to {mine.score - saved:.1f}."
    elif move.kind == "place" and move.slot:
        held = INDEX_OF[view.held]
        after = mine.score + mine.changes(move.slot - 1, False)[held]
        if odds.matching(mine.rest_of_column(move.slot - 1))[held] == 1:
            yield "That cancels the column."
        yield f"It takes your expected score from {mine.score:.1f} to {after:.1f}."
    elif move.kind == "flip":
        yield f"A face-down card averages {odds.mean:.1f}; once seen, it can be matched or swapped."
    else:
        yield f"Your expected score stays {mine.score:.1f}."
    if view.out is None and mine.cards.count(HIDDEN) == 1 and move.slot:
        goes_out = mine.cards[move.slot - 1] == HIDDEN
        yield "You go out." if goes_out else "You stay in, as going out now is worth less."


def _trash_reason(view: View, move: Action) -> str:
    if move.slot is None:
        return "The discard is sure to fit, and a drawn card may not."
    rank = RANKS[move.slot - 1]
    left = f"{counted(view.unseen[rank], 'card')} of that rank unseen"
    in_stock = (
        "" if view.stock_ranks is None else f", {view.stock_ranks[rank]} of them in the stock"
    )
    return f"A wild is best where the rank is hard to get: {left}{in_stock}."
