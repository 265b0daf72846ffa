"""The value of each legal action in a view, by the best method that the position allows."""

from random import Random

from trashgolf.analysis.results import Judgement
from trashgolf.analysis.rollouts import playout_values
from trashgolf.bots import builtin
from trashgolf.bots.exact import exact_values
from trashgolf.bots.golf.odds import card_spread
from trashgolf.bots.unknown_cards import with_named_cards
from trashgolf.core.actions import Action
from trashgolf.engine.sample import sample_round
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules

# In units of `point_scale`. tests/benchmarks/calibration.py measures the error behind it.
_GOLF_NOISE = 0.15
_PLACES = 4


def action_values(view: View) -> dict[Action, float]:
    """Return each legal action's expected margin for the round, as `analyze` judges it.

    The margin is the others' mean score less the seat's own, so higher is better.
    """
    return judge(view).values


def judge(view: View) -> Judgement:
    if not isinstance(view, View):
        given = type(view).__name__
        raise InvalidArgument(f"give a seat's view, such as game.view(game.player), not a {given}")
    builtin.choices(view)
    view = with_named_cards(view)
    if exact := exact_values(view):
        # Rounding only removes floating-point error, so that equal actions stay equal.
        return Judgement({action: round(v, 12) + 0.0 for action, v in exact.items()}, 0.0)
    if isinstance(view.rules, GolfRules) and not traits(view.rules).changes_round:
        values, noise = _model_values(view, view.rules)
    else:
        values, noise = playout_values(view)
    rounded = {action: round(value, _PLACES) + 0.0 for action, value in values.items()}
    return Judgement(rounded, round(noise, _PLACES))


def best_action(view: View, values: dict[Action, float]) -> Action:
    """The action of highest value; among equals, the expert's."""
    highest = max(values.values())
    best = [action for action, value in values.items() if value == highest]
    if len(best) > 1 and (usual := builtin.expert(view, Random(0))) in best:
        return usual
    return best[0]


def _model_values(view: View, rules: GolfRules) -> Judgement:
    """The expert's values, with small gaps shrunk: the top estimate is the likeliest to be high."""
    values = builtin.golf_values(view, rules)
    noise, best = _GOLF_NOISE * point_scale(rules), max(values.values())
    sample = sample_round(view, Random(0))
    for action, value in values.items():
        gap = best - value
        if sample.after(action).legal:  # a move that ends the round is counted, not estimated
            values[action] = best - gap**3 / (gap**2 + noise**2)
    return Judgement(values, noise)


def point_scale(rules: AnyRules) -> float:
    """What one ordinary card is worth under these rules, in points."""
    if isinstance(rules, GolfRules):
        return max(card_spread(rules), 0.1)
    # A slot is a whole penalty, but only a part of the chance to finish a hand.
    return 0.25 if traits(rules).counts_down else rules.penalty
