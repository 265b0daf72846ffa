"""The margin and the chance of winning after each action, by the best method for the position.

`evaluation.evaluate` calls it. If the round may end the game, the best move is then picked by its
chance of winning, not by its margin.
"""

from random import Random

import numpy as np

from trashgolf.analysis import trash_chances
from trashgolf.analysis.margins import MarginEstimates, typical_card_points
from trashgolf.analysis.playouts import playout_margins_and_chances
from trashgolf.bots import golf_last_turn
from trashgolf.bots.chances import (
    LATER_ROUNDS_NOISE,
    ChanceEstimates,
    can_end_game,
    estimated_win_chances,
    is_likely_last_round,
    rounds_left,
)
from trashgolf.bots.exact import exact_values
from trashgolf.bots.golf import expert
from trashgolf.core.cards import RANKS
from trashgolf.engine.sample import sample_round
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

# The network's typical errors, as measured by tests/benchmarks/calibration.py and winning.py.
_GOLF_MARGIN_NOISE = 0.15  # in units of `typical_card_points`
_GOLF_WIN_NOISE = 0.025
# A last turn tries every assignment of ranks to the hidden cards, or a sample if they are too many.
_MAX_ASSIGNMENTS, _SAMPLE_COUNT = len(RANKS) ** 4, 10_000


def estimate_margins_and_chances(view: View) -> tuple[MarginEstimates, ChanceEstimates]:
    """Use exact values where there are any, else the expert's network, or else playouts.

    The network plays only Golf, and knows nothing of house rules.
    """
    rules, exact_margins, may_end_game = view.rules, exact_values(view), can_end_game(view)
    chances = None
    if isinstance(rules, GolfRules) and not traits(rules).house_rules_affect_play:
        margins = (
            MarginEstimates(exact_margins, noise=0)
            if exact_margins
            else _expert_margins(view, rules)
        )
        if may_end_game:
            chances = golf_last_turn.last_turn_chances(view, rules, _MAX_ASSIGNMENTS, _SAMPLE_COUNT)
        if not chances and is_likely_last_round(view, rules):
            ending_chances = golf_last_turn.chances_after_round_ending_actions(
                view, rules, _MAX_ASSIGNMENTS, _SAMPLE_COUNT
            )
            chances = ChanceEstimates(
                expert.win_chances(view, rules) | ending_chances,
                _GOLF_WIN_NOISE,
                round_may_end_game=True,
            )
    elif exact_margins and not isinstance(rules, GolfRules):
        margins = MarginEstimates(exact_margins, noise=0)
        if may_end_game:
            chances = trash_chances.last_turn_chances(view, rules)
            if not chances:
                _, chances = playout_margins_and_chances(view)
    else:
        margins, chances = playout_margins_and_chances(view)
    if chances and chances.round_may_end_game:
        return margins, chances
    return margins, _chances_from_margins(view, margins)


def _expert_margins(view: View, rules: GolfRules) -> MarginEstimates:
    """The expert's values. Small gaps to the best are shrunk, as the best is often overrated."""
    margins = expert.action_values(view, rules)
    noise, best_margin = _GOLF_MARGIN_NOISE * typical_card_points(rules), max(margins.values())
    sample = sample_round(view, Random(0))
    for action, margin in margins.items():
        gap = best_margin - margin
        if sample.copy_after(action).legal:  # a move that ends the round is computed, not estimated
            shrunk_gap = gap**3 / (gap**2 + noise**2)
            margins[action] = best_margin - shrunk_gap
    return MarginEstimates(margins, noise)


def _chances_from_margins(view: View, margins: MarginEstimates) -> ChanceEstimates:
    """Rough chances, from the seat's total less each margin.

    The rest of this round counts as half a round of random variation.
    """
    totals = np.tile(np.array(view.totals, float), (len(view.legal), 1))
    totals[:, view.seat] -= [*margins.by_action.values()]
    rounds_to_go = rounds_left(view.rules, view.round, np.array(view.totals)) + 0.5
    chances = estimated_win_chances(view.rules, totals, rounds_to_go)[:, view.seat].tolist()
    by_action = dict(zip(margins.by_action, chances, strict=True))
    return ChanceEstimates(by_action, LATER_ROUNDS_NOISE, round_may_end_game=False)
