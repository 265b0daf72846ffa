"""Gives each legal action a value, for Golf's `expert` bot in `bots/builtin.py`.

The values are chances of winning where the round can end the game, and otherwise margins.
"""

from trashgolf.bots.chances import can_end_game, is_likely_last_round
from trashgolf.bots.exact import exact_values
from trashgolf.bots.golf.expert import MARGIN_WEIGHT, action_values, last_round_values
from trashgolf.bots.golf.odds import point_unit
from trashgolf.bots.golf_last_turn import last_turn_chances
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import out_score_depends_on_others
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_TIE_BREAK_WEIGHT = 1e-6

# In a last turn the expert tries every rank for up to three hidden cards, and samples beyond that.
_MAX_RANK_COMBINATIONS = len(RANKS) ** 3
_SAMPLE_COUNT = 400


def expert_action_values(view: View, rules: GolfRules) -> dict[Action, float]:
    """Return a value for each legal action. The expert plays the highest."""
    if not traits(rules).house_rules_affect_play and can_end_game(view):
        if chances := last_turn_chances(view, rules, _MAX_RANK_COMBINATIONS, _SAMPLE_COUNT):
            # The margin only breaks ties between exact chances. It weighs more if they are noisy.
            margin_weight = (_TIE_BREAK_WEIGHT + chances.noise * MARGIN_WEIGHT) / point_unit(rules)
            margins = action_values(view, rules)
            return {
                action: chances.by_action[action] + margin_weight * margin
                for action, margin in margins.items()
            }
        if is_likely_last_round(view, rules):
            return last_round_values(view, rules)
    # The network's margins are exact in a last turn, unless one score depends on another.
    if out_score_depends_on_others(rules) and (exact_margins := exact_values(view)):
        return exact_margins
    return action_values(view, rules)
