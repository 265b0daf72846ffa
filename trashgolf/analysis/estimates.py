"""The margin and the chance of winning after each action, by the best method for the position.

`values.evaluate` calls it.
"""

from random import Random

import numpy as np

from trashgolf.analysis import trash_chances
from trashgolf.analysis.results import Margins, point_scale
from trashgolf.analysis.rollouts import playout_values
from trashgolf.bots import golf_last_turn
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
from trashgolf.core.cards import RANKS
from trashgolf.engine.sample import sample_round
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

# tests/benchmarks/calibration.py and winning.py measure the errors behind these two.
_GOLF_NOISE = 0.15  # in units of `point_scale`
_GOLF_WIN_NOISE = 0.015
_MOST_ASSIGNMENTS, _SAMPLES = len(RANKS) ** 4, 10_000  # of a last turn's hidden cards


def estimates(view: View) -> tuple[Margins, Chances]:
    rules, exact_margins, may_end = view.rules, exact_values(view), can_end_game(view)
    chances = None
    if isinstance(rules, GolfRules) and not traits(rules).house_rules_affect_play:
        margins = Margins(exact_margins, 0) if exact_margins else _model_margins(view, rules)
        if may_end:
            chances = golf_last_turn.last_turn_chances(view, rules, _MOST_ASSIGNMENTS, _SAMPLES)
        if not chances and is_likely_last(view, rules):
            ending_chances = golf_last_turn.chances_of_ending_moves(
                view, rules, _MOST_ASSIGNMENTS, _SAMPLES
            )
            chances = Chances(
                expert.win_chances(view, rules) | ending_chances, _GOLF_WIN_NOISE, True
            )
    elif exact_margins and not isinstance(rules, GolfRules):
        margins = Margins(exact_margins, 0)
        if may_end:
            chances = trash_chances.last_turn_chances(view, rules) or playout_values(view)[1]
    else:
        margins, chances = playout_values(view)
    return margins, chances if chances and chances.decisive else _rough_chances(view, margins)


def _model_margins(view: View, rules: GolfRules) -> Margins:
    """The expert's values, with small gaps shrunk: the top estimate is the likeliest to be high."""
    values = expert.action_values(view, rules)
    noise, best_value = _GOLF_NOISE * point_scale(rules), max(values.values())
    sample = sample_round(view, Random(0))
    for action, value in values.items():
        gap = best_value - value
        if sample.after(action).legal:  # a move that ends the round is computed, not estimated
            values[action] = best_value - gap**3 / (gap**2 + noise**2)
    return Margins(values, noise)


def _rough_chances(view: View, margins: Margins) -> Chances:
    """As if the round's margin were won now, and half a round more were then to play."""
    totals = np.tile(np.array(view.totals, float), (len(view.legal), 1))
    totals[:, view.seat] -= [*margins.values.values()]
    rounds = rounds_left(view.rules, view.round, np.array(view.totals)) + 0.5
    chances = rough_chances(view.rules, totals, rounds)[:, view.seat].tolist()
    return Chances(dict(zip(margins.values, chances, strict=True)), LATER_ROUNDS_NOISE, False)
