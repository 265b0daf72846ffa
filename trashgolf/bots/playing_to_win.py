"""The values by which Golf's `expert`, in `builtin`, chooses its move.

They are chances of winning where the round can end the game, and otherwise margins.
"""

from trashgolf.bots.chances import can_end_game, is_likely_last
from trashgolf.bots.exact import exact_values
from trashgolf.bots.golf.expert import MARGIN_WEIGHT, action_values, last_round_values
from trashgolf.bots.golf.odds import point_scale
from trashgolf.bots.golf_last_turn import last_turn_chances
from trashgolf.core.actions import Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import depends_on_the_others
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_TIE_BREAK_WEIGHT = 1e-6

# In a last turn it tries every rank for up to three hidden cards, and samples beyond that.
_MAX_ASSIGNMENTS = len(RANKS) ** 3
_SAMPLE_COUNT = 400


def values_to_play_by(view: View, rules: GolfRules) -> dict[Action, float]:
    """The expert plays the action with the highest of these."""
    if not traits(rules).house_rules_affect_play and can_end_game(view):
        if chances := last_turn_chances(view, rules, _MAX_ASSIGNMENTS, _SAMPLE_COUNT):
            # The margin only breaks ties between exact chances. It weighs more if they are noisy.
            margin_weight = (_TIE_BREAK_WEIGHT + chances.noise * MARGIN_WEIGHT) / point_scale(rules)
            margins = action_values(view, rules)
            return {
                action: chances.by_action[action] + margin_weight * margin
                for action, margin in margins.items()
            }
        if is_likely_last(view, rules):
            return last_round_values(view, rules)
    # The network's margins are exact in a last turn, unless one score depends on another.
    if depends_on_the_others(rules) and (exact_margins := exact_values(view)):
        return exact_margins
    return action_values(view, rules)
