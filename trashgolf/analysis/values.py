"""The value of each legal action in a view, by the best method that the position allows."""

from __future__ import annotations

from trashgolf.actions import Action
from trashgolf.analysis.exact import exact_values
from trashgolf.analysis.results import Judgement
from trashgolf.analysis.rollouts import rollout_values
from trashgolf.bots.golf import expert
from trashgolf.bots.golf.potential import potential_for
from trashgolf.errors import InvalidArgument
from trashgolf.game.view import View
from trashgolf.rules.options import AnyRules, GolfRules

# In units of `point_scale`. tests/benchmarks/calibration.py measures the error behind it.
_GOLF_NOISE = 0.25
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
        return Judgement({action: round(v, 12) + 0.0 for action, v in exact.values.items()}, 0.0)
    if isinstance(view.rules, GolfRules):
        values, noise = (
            expert.action_values(view, view.rules),
            _GOLF_NOISE * point_scale(view.rules),
        )
    else:
        values, noise = rollout_values(view, view.rules)
    rounded = {action: round(value, _PLACES) + 0.0 for action, value in values.items()}
    return Judgement(rounded, round(noise, _PLACES))


def point_scale(rules: AnyRules) -> float:
    """What one ordinary card is worth under these rules, in points."""
    if isinstance(rules, GolfRules):
        return max(potential_for(rules).scale, 0.1)
    # A slot is a whole penalty, but only a part of the chance to finish a hand.
    return rules.penalty if rules.scoring == "penalty" else 0.25
