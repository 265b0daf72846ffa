"""The expected margin of each action, and a scale for judging the gaps between them.

A margin is a player's lead in points for the round. Whether a gap of one point is large depends on
the rules, so the analysis states its thresholds as multiples of `typical_card_points`.
"""

from typing import NamedTuple

from trashgolf.bots.golf.odds import mean_point_deviation
from trashgolf.core.actions import Action
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules


class MarginEstimates(NamedTuple):
    """Each legal action's expected margin. `noise` bounds the error of a gap between two."""

    by_action: dict[Action, float]
    noise: float


def typical_card_points(rules: AnyRules) -> float:
    """What one ordinary card is worth under these rules, in points."""
    if isinstance(rules, GolfRules):
        return max(mean_point_deviation(rules), 0.1)  # never 0, even if all cards score alike
    # A slot costs one penalty. When counting down, only finishing scores, so a slot is worth less.
    return 0.25 if traits(rules).counts_down else rules.penalty
