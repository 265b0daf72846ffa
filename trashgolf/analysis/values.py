"""The value of each legal action in a view, by the best method that the position allows."""

from __future__ import annotations

from trashgolf.actions import Action
from trashgolf.analysis.results import Judgement
from trashgolf.analysis.rollouts import rollout_values
from trashgolf.bots.exact import exact_values
from trashgolf.bots.golf import expert
from trashgolf.bots.golf.potential import potential_for
from trashgolf.errors import InvalidArgument
from trashgolf.game.view import View
from trashgolf.rules.options import AnyRules, GolfRules

# In units of `point_scale`. tests/benchmarks/calibration.py measures the error behind it.
_GOLF_NOISE = 0.3
_PLACES = 4


def action_values(view: View) -> dict[Action, float]:
    """Return each legal action's expected margin for the round, as `analyze` judges it.

    The margin is the others' mean score less the seat's own, so higher is better.
    """
    return judge(view).values


def judge(view: View) -> Judgement:
    if not view.legal:
        raise InvalidArgument(f"it is not seat {view.seat}'s turn, so there is nothing to judge")
    if exact := exact_values(view):
        # Rounding only removes float dust, so that equal actions stay equal.
        return Judgement({action: round(v, 12) + 0.0 for action, v in exact.items()}, 0.0)
    if isinstance(view.rules, GolfRules):
        values, noise = _model_values(view, view.rules)
    else:
        values, noise = rollout_values(view, view.rules)
    rounded = {action: round(value, _PLACES) + 0.0 for action, value in values.items()}
    return Judgement(rounded, round(noise, _PLACES))


def _model_values(view: View, rules: GolfRules) -> Judgement:
    """The expert's values, with small gaps shrunk: the top estimate is the likeliest to be high."""
    values = expert.action_values(view, rules)
    noise, best = _GOLF_NOISE * point_scale(rules), max(values.values())
    down = [slot for slot, card in enumerate(view.layouts[view.seat], 1) if card is None]
    for action, value in values.items():
        is_counted = not rules.last_turn and down == [action.slot]  # it ends the round at once
        gap = best - value
        if not is_counted:
            values[action] = best - gap**3 / (gap**2 + noise**2)
    return Judgement(values, noise)


def point_scale(rules: AnyRules) -> float:
    """What one ordinary card is worth under these rules, in points."""
    if isinstance(rules, GolfRules):
        return max(potential_for(rules).scale, 0.1)
    # A slot is a whole penalty, but only a part of the chance to finish a hand.
    return rules.penalty if rules.scoring == "penalty" else 0.25
