"""Golf's `expert`: the action whose end of turn has the best expected margin.

The current margin is computed. A network estimates what the rest of the round will add.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.golf.features import Endings
from trashgolf.bots.golf.network import Network, learned_network
from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF
from trashgolf.bots.golf.position import (
    Array,
    Positions,
    concat,
    excess_over,
    stack_last,
    turn_start,
)
from trashgolf.core.actions import DISCARD, DRAW, FLIP, KNOCK, PASS, PLACE, TAKE, Action
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

# Two experts could each wait for the other to go out. So after this many turns for each slot,
# turning a card is worth a little more with every turn.
_STALL_TURNS_PER_SLOT = 3
_STALL_PENALTY = 0.05


def action_values(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, the seat's expected margin for the round."""
    turn = _turn_from(turn_start(view, rules), rules)
    top, held = INDEX_OF[view.discard[-1] if view.discard else None], INDEX_OF[view.held]
    values = turn.values(np.array([top]), np.array([held]))[0].tolist()
    by_action = dict(zip(actions_for(traits(rules).layout_size), values, strict=True))
    return {action: by_action[action] for action in view.legal}


@lru_cache(maxsize=64)
def _turn_from(start: tuple[Any, ...], rules: GolfRules) -> "Turn":
    """All the choices of a turn share this work."""
    endings = Endings(rules, Positions(*(np.array([field]) for field in start)))
    return Turn(endings, estimates(endings, learned_network()))


def actions_for(slots: int) -> tuple[Action, ...]:
    """The order of `Turn.values`."""
    return (DRAW, TAKE, DISCARD, PASS, KNOCK, *PLACE[:slots], *FLIP[:slots])


def estimates(endings: Endings, network: Network) -> Array:
    """The expected margin, by position, ending and the rank left on the pile (HIDDEN for none)."""
    outputs = (
        network.layers(endings.own, endings.shared[:, None])[-1] * endings.needs_estimate[..., None]
    )
    flat = endings.margins + outputs[..., 0] * endings.unit + outputs[..., 1] * endings.out_costs
    estimated: Array = outputs[..., 2:] @ (endings.discard_features * endings.unit).swapaxes(1, 2)
    estimated += flat[..., None]
    return estimated


class Turn:
    """The expected margin of each action in a turn, from the `estimates` of its endings."""

    def __init__(self, endings: Endings, estimated: Array) -> None:
        at, slots = endings.at, endings.slots
        self._draw_chances, self._rows = endings.draw_chances, np.arange(len(estimated))
        overdue = excess_over(at.turns / endings.seats, _STALL_TURNS_PER_SLOT * slots) * (
            at.out == 0
        )
        if overdue.any():
            delay = _STALL_PENALTY * endings.unit * overdue[:, None] * ~endings.nears_end
            estimated = estimated - delay[..., None]
        # Laying a card discards the one that it replaces. If that is unknown, average over ranks.
        covered = np.eye(HIDDEN + 1)[at.cards[:, 0]]
        covered[..., :HIDDEN] += covered[..., HIDDEN:] * endings.expected.chances[:, None]
        covered[..., HIDDEN] = 0
        layings = estimated[:, : slots * HIDDEN].reshape(len(estimated), slots, HIDDEN, -1)
        self._laying = (layings @ covered[..., None])[..., 0]  # by position, slot and rank
        self._flipping = np.where(
            at.down[:, 0, :, None], estimated[:, slots * HIDDEN : -2], -np.inf
        )
        self._passing, self._knocking = estimated[:, -2], estimated[:, -1]
        by_count = np.array([flip_after_discard(endings.rules, n) for n in range(slots + 1)])
        rule = by_count[at.down[:, 0].sum(1)]
        self._discarding = np.maximum(
            np.where((rule == "never")[:, None], -np.inf, self._flipping.max(1)),
            np.where((rule == "must")[:, None], -np.inf, self._passing),
        )
        self.by_draw = np.maximum(self._laying.max(1), self._discarding[:, :HIDDEN])

    def values(self, top: Array, held: Array) -> Array:
        """By position and action, legal or not. `top` and `held` are HIDDEN if there is none."""
        rows = self._rows
        simple = stack_last(
            (self.by_draw * self._draw_chances).sum(1),
            self._laying[rows, :, top % HIDDEN].max(1),
            self._discarding[rows, held],
            self._passing[rows, top],
            self._knocking[rows, top],
        )
        placing, flipping = self._laying[rows, :, held % HIDDEN], self._flipping[rows, :, top]
        return concat(simple, placing, flipping)
