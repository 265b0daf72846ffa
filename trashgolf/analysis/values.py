"""The margin and the chance of winning after each action, by the best method for the position."""

from random import Random
from typing import NamedTuple

import numpy as np

from trashgolf.analysis import trash_chances
from trashgolf.analysis.results import Margins
from trashgolf.analysis.rollouts import playout_values
from trashgolf.bots import builtin, golf_last_turn
from trashgolf.bots.chances import (
    LATER_ROUNDS_NOISE,
    Chances,
    can_end_game,
    is_likely_last,
    rough_chances,
    rounds_left,
)
from trashgolf.bots.exact import exact_values
from trashgolf.bots.golf import expert
from trashgolf.bots.golf.odds import INDEX_OF, LayoutEstimate, card_spread, count_cards
from trashgolf.bots.unknown_cards import with_named_cards
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.sample import sample_round
from trashgolf.engine.view_data import cards_known
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules

# tests/benchmarks/calibration.py measures the errors behind these two.
_GOLF_NOISE = 0.15  # in units of `point_scale`
_GOLF_WIN_NOISE = 0.015
_PLAINLY_BETTER = 0.25  # in units of `point_scale`
_MOST_ASSIGNMENTS, _SAMPLES = len(RANKS) ** 4, 10_000  # of a last turn's hidden cards


class Evaluation(NamedTuple):
    """`view` is the one that was judged, in which a recording's buried cards count as unseen."""

    view: View
    margins: Margins
    chances: Chances
    best: Action


def action_values(view: View) -> dict[Action, float]:
    """Return each legal action's expected margin for the round, as `analyze` judges it.

    The margin is the others' mean score less the seat's own, so higher is better.
    """
    return evaluate(view).margins.values


def evaluate(view: View) -> Evaluation:
    if not isinstance(view, View):
        given = type(view).__name__
        raise InvalidArgument(f"give a seat's view, such as game.view(game.player), not a {given}")
    builtin.choices(view)
    view = with_named_cards(view)
    (values, noise), (chances, win_noise, decisive) = _estimates(view)
    margins = Margins(_rounded(values, noise), round(noise, 4))
    chances = {action: min(max(chance, 0.0), 1.0) for action, chance in chances.items()}
    wins = Chances(_rounded(chances, win_noise), round(win_noise, 4), decisive)
    plain = _plainly_better(view, margins, _good_for_the_win(wins))
    return Evaluation(view, margins, wins, plain or _best(view, margins, _good_for_the_win(wins)))


def point_scale(rules: AnyRules) -> float:
    """What one ordinary card is worth under these rules, in points."""
    if isinstance(rules, GolfRules):
        return max(card_spread(rules), 0.1)
    # A slot is a whole penalty, but only a part of the chance to finish a hand.
    return 0.25 if traits(rules).counts_down else rules.penalty


def scores_after_placing(view: View, rules: GolfRules) -> dict[Action, float]:
    """The expected score of the mover's layout after each way to play the card in hand."""
    mine = LayoutEstimate(count_cards(view, rules).odds, cards_known(view, view.seat))
    return {
        move: mine.score
        + (mine.changes(move.slot - 1, False)[INDEX_OF[view.held]] if move.slot else 0)
        for move in view.legal
    }


def _estimates(view: View) -> tuple[Margins, Chances]:
    rules, exact, may_end = view.rules, exact_values(view), can_end_game(view)
    chances = None
    if isinstance(rules, GolfRules) and not traits(rules).changes_round:
        margins = Margins(exact, 0) if exact else _model_margins(view, rules)
        if may_end:
            chances = golf_last_turn.last_turn_chances(view, rules, _MOST_ASSIGNMENTS, _SAMPLES)
        if not chances and is_likely_last(view, rules):
            chances = Chances(expert.win_chances(view, rules), _GOLF_WIN_NOISE, True)
    elif exact and not isinstance(rules, GolfRules):
        margins = Margins(exact, 0)
        if may_end:
            chances = trash_chances.last_turn_chances(view, rules) or playout_values(view)[1]
    else:
        margins, chances = playout_values(view)
    return margins, chances if chances and chances.decisive else _rough_chances(view, margins)


def _model_margins(view: View, rules: GolfRules) -> Margins:
    """The expert's values, with small gaps shrunk: the top estimate is the likeliest to be high."""
    values = expert.action_values(view, rules)
    noise, best = _GOLF_NOISE * point_scale(rules), max(values.values())
    sample = sample_round(view, Random(0))
    for action, value in values.items():
        gap = best - value
        if sample.after(action).legal:  # a move that ends the round is counted, not estimated
            values[action] = best - gap**3 / (gap**2 + noise**2)
    return Margins(values, noise)


def _rough_chances(view: View, margins: Margins) -> Chances:
    """As if the round's margin were won now, and half a round more were then to play."""
    totals = np.tile(np.array(view.totals, float), (len(view.legal), 1))
    totals[:, view.seat] -= [*margins.values.values()]
    rounds = rounds_left(view.rules, view.round, np.array(view.totals)) + 0.5
    chances = rough_chances(view.rules, totals, rounds)[:, view.seat].tolist()
    return Chances(dict(zip(margins.values, chances, strict=True)), LATER_ROUNDS_NOISE, False)


def _rounded(values: dict[Action, float], noise: float) -> dict[Action, float]:
    """Exact values lose only their floating-point error, so that equal actions stay equal."""
    return {action: round(value, 4 if noise else 12) + 0.0 for action, value in values.items()}


def _good_for_the_win(chances: Chances) -> list[Action]:
    """The actions among which the points decide."""
    enough = max(chances.by_action.values()) - chances.noise - 1e-11
    return [
        it for it, chance in chances.by_action.items() if chance >= enough or not chances.decisive
    ]


def _best(view: View, margins: Margins, candidates: list[Action]) -> Action:
    """The candidate of highest value; among equals, the expert's."""
    highest = max(margins.values[action] for action in candidates)
    best = [action for action in candidates if margins.values[action] == highest]
    if len(best) > 1 and (usual := builtin.expert(view, Random(0))) in best:
        return usual
    return best[0]


def _plainly_better(view: View, margins: Margins, candidates: list[Action]) -> Action | None:
    """Within the noise of the best, a move that lowers the score much more. It gets that value."""
    rules, (values, noise) = view.rules, margins
    if not (noise and view.held and isinstance(rules, GolfRules)) or traits(rules).rescores:
        return None
    scores, best = scores_after_placing(view, rules), _best(view, margins, candidates)
    close = [action for action in candidates if values[action] >= values[best] - noise]
    plain = min(close, key=scores.__getitem__)
    if scores[plain] > scores[best] - _PLAINLY_BETTER * point_scale(rules):
        return None
    values[plain] = values[best]
    return plain
