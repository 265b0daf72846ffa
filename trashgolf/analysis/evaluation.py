"""Evaluates a position for `hints` and `review`: its margins, its chances and the best action."""

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from trashgolf.analysis.margins import MarginEstimates, typical_card_points
from trashgolf.bots import builtin
from trashgolf.bots.golf.odds import RANK_INDEX_BY_CARD, LayoutEstimate, odds_from_view
from trashgolf.bots.unknown_cards import without_unknown_discards
from trashgolf.core.actions import Action
from trashgolf.engine.view_data import known_layout
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

if TYPE_CHECKING:
    from trashgolf.bots.chances import ChanceEstimates

_MIN_SCORE_REDUCTION = 0.25  # in units of `typical_card_points`
_SIGNIFICANT_CHANCE_GAP = 2.5  # in units of the chances' noise


class Evaluation(NamedTuple):
    """A judged position. In its `view`, a recording's unknown discards count as unseen."""

    view: View
    margins: MarginEstimates
    chances: "ChanceEstimates"
    best_action: Action


def action_values(view: View) -> dict[Action, float]:
    """Return each legal action's expected margin for the round, as `analyze` judges it.

    The margin is the others' mean score less the seat's own, so higher is better.
    """
    return evaluate(view).margins.by_action


def evaluate(view: View) -> Evaluation:
    from trashgolf.analysis.estimates import (  # noqa: PLC0415 - loads NumPy
        estimate_margins_and_chances,
    )

    if not isinstance(view, View):
        type_name = type(view).__name__
        raise InvalidArgument(
            f"give a seat's view, such as game.view(game.player), not a {type_name}"
        )
    builtin.check_can_move(view)
    view = without_unknown_discards(view)
    (margin_by_action, noise), chances = estimate_margins_and_chances(view)
    margins = MarginEstimates(_rounded(margin_by_action, noise), round(noise, 4))
    clamped = {action: min(max(chance, 0.0), 1.0) for action, chance in chances.by_action.items()}
    chances = chances._replace(
        by_action=_rounded(clamped, chances.noise), noise=round(chances.noise, 4)
    )
    best_action = _best_action(view, margins, _actions_near_best_chance(chances, chances.noise))
    if replacement := _lower_scoring_action(view, margins, chances, best_action):
        # Raise the replacement's margin and chance to match, so that it shows as the best move.
        for by_action in (margins.by_action, chances.by_action):
            by_action[replacement] = max(by_action[replacement], by_action[best_action])
    return Evaluation(view, margins, chances, replacement or best_action)


def scores_after_playing_held_card(view: View, rules: GolfRules) -> dict[Action, float]:
    """The expected score of the mover's layout after each way to play the card in hand."""
    estimate = LayoutEstimate(
        odds_from_view(view, rules).hidden_card_odds, known_layout(view, view.seat)
    )
    return {
        action: estimate.expected_score
        + (
            estimate.score_changes(action.slot - 1)[RANK_INDEX_BY_CARD[view.held]]
            if action.slot
            else 0
        )
        for action in view.legal
    }


def _rounded(values: dict[Action, float], noise: float) -> dict[Action, float]:
    """Round estimates to 4 places, and exact values to 12. Adding 0.0 turns -0.0 into 0.0."""
    return {action: round(value, 4 if noise else 12) + 0.0 for action, value in values.items()}


def _actions_near_best_chance(chances: "ChanceEstimates", max_gap: float) -> list[Action]:
    """The actions within `max_gap` of the top chance, or all if the game cannot end yet."""
    threshold = max(chances.by_action.values()) - max_gap - 1e-11
    return [
        action
        for action, chance in chances.by_action.items()
        if chance >= threshold or not chances.round_may_end_game
    ]


def _best_action(view: View, margins: MarginEstimates, candidates: list[Action]) -> Action:
    """The candidate of highest value; among equals, the expert's."""
    highest_margin = max(margins.by_action[action] for action in candidates)
    best_actions = [action for action in candidates if margins.by_action[action] == highest_margin]
    if len(best_actions) > 1 and (expert_action := builtin.expert(view, Random(0))) in best_actions:
        return expert_action
    return best_actions[0]


def _lower_scoring_action(
    view: View, margins: MarginEstimates, chances: "ChanceEstimates", best_action: Action
) -> Action | None:
    """An action with a clearly lower score than `best_action`, but about the same margin."""
    rules, (margin_by_action, noise) = view.rules, margins
    if not (noise and view.held and isinstance(rules, GolfRules)) or traits(rules).has_score_hook:
        return None
    candidates = _actions_near_best_chance(chances, chances.noise)
    known_cards = known_layout(view, view.seat)
    # Actions that uncover no hidden card are equally safe, so keep them unless their chance of
    # winning is much lower.
    safe_actions = {
        action for action in view.legal if not action.slot or known_cards[action.slot - 1]
    }
    if best_action in safe_actions:
        max_gap = _SIGNIFICANT_CHANCE_GAP * chances.noise
        near_best_chance = _actions_near_best_chance(chances, max_gap)
        candidates += [action for action in near_best_chance if action in safe_actions]
    scores = scores_after_playing_held_card(view, rules)
    near_best_margin = [
        action
        for action in candidates
        if margin_by_action[action] >= margin_by_action[best_action] - noise
    ]
    lowest_scoring = min(near_best_margin, key=scores.__getitem__)
    min_reduction = _MIN_SCORE_REDUCTION * typical_card_points(rules)
    return lowest_scoring if scores[lowest_scoring] <= scores[best_action] - min_reduction else None
