"""The expert's judgement of a table once its own turn is over, in points of margin.

The margin as the cards lie is counted. What the rest of the round will add to it is a weighed
sum of a few features. The weights depend on how near the end is, and are learned by
tools/train_expert.py.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import orjson

from trashgolf.bots.golf.odds import HIDDEN, ByRank, Outlook, count_cards, dot
from trashgolf.bots.golf.potential import POTENTIALS, potential_for
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

# For each kind of table, by the seat's own face-down count, then by the others' fewest.
Weights = Mapping[str, Sequence[Sequence[Sequence[float]]]]

MOST_DOWN = 5  # more face-down cards count as this many
FEATURES = 2 * POTENTIALS + 4  # the last is the worth of the top discard to the next player
_FULL_RUN = 6  # turns; when `max_turns` leaves fewer, less can still change


@cache
def learned_weights() -> Weights:
    weights: Weights = orjson.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def table_kind(rules: GolfRules, players: int) -> str:
    table = "two" if players == 2 else "more"
    end = "last-turn" if rules.last_turn else "sudden"
    flip = "must-flip" if rules.flip_after_discard == "must" else "free"
    return f"{table} {end} {flip}"


class Position:
    """The table as one seat sees it."""

    def __init__(self, view: View, rules: GolfRules, weights: Weights) -> None:
        self.view = view
        self.rules = rules
        seats = len(view.layouts)
        self._weights = weights[table_kind(rules, seats)]
        self.potential = potential_for(rules)
        self.odds, self.draw_chances, self.is_one_pool = count_cards(view, rules)
        self.mine = Outlook(self.odds, view.layouts[view.seat])
        self.others = [
            Outlook(self.odds, view.layouts[(view.seat + step) % seats]) for step in range(1, seats)
        ]
        self.margin = sum(other.score for other in self.others) / (seats - 1) - self.mine.score
        self._own_potentials = self.potential.of_all(self.mine.columns)
        self._weigh_the_others()

    def _weigh_the_others(self) -> None:
        count = len(self.others)
        downs = [other.cards.count(HIDDEN) for other in self.others]
        self._others_may_move = any(downs)
        if self.view.phase == "opening":
            downs = [len(self.mine.cards) - self.rules.flips] * count
        self._fewest_down = min(downs)
        self._down_spread = min(sum(downs) / count - self._fewest_down, MOST_DOWN)
        moving = [c for o in self.others if HIDDEN in o.cards for c in o.columns]
        sums = self.potential.of_all(moving) or [0.0] * POTENTIALS
        self._their_potentials = [part / count for part in sums]
        self.next_draw_gain = 0.0
        self.handouts: ByRank = [0.0] * HIDDEN  # what each rank, discarded, is worth to the next
        if downs[0] and self.view.phase != "opening":
            gains = [max(-change, 0) for change in self.others[0].best_changes(False)]
            self.next_draw_gain = by_draw = dot(self.draw_chances, gains)
            self.handouts = [max(gain - by_draw, 0) / count for gain in gains]

    def stage(self, down: int) -> tuple[int, int]:
        """How near the end is when this seat's turn leaves it `down` cards face down."""
        own = 0 if self.view.out is not None else min(down, MOST_DOWN)
        return own, min(self._fewest_down, MOST_DOWN)

    def weights(self, down: int) -> tuple[float, ...]:
        """The weights for that stage, with zero for whatever can no longer happen."""
        own, theirs = self.stage(down)
        weights = self._weights[own][theirs]
        if not own:
            goes_on = self._others_may_move and self.rules.last_turn
            return (0,) * POTENTIALS + tuple(weight * goes_on for weight in weights[POTENTIALS:])
        turns_left = (self.rules.max_turns - self.view.turns - 1) / len(self.view.layouts)
        if turns_left >= _FULL_RUN:
            return tuple(weights)
        return tuple(weight * turns_left / _FULL_RUN for weight in weights)

    def features(self) -> list[float]:
        """All but the last feature, which is one of `handouts`."""
        scale = self.potential.scale
        return [
            *self._own_potentials,
            *self._their_potentials,
            scale,
            scale * self._down_spread,
            self.next_draw_gain / len(self.others),
        ]
