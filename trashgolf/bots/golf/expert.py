"""Golf's `expert`: the action whose end of turn has the best margin, or the best chance to win.

The current margin is computed. A network estimates what the rest of the round will add, and from
that the chance of winning a game that ends with this round.

`playing_to_win` and `analysis` use its values, and the training scripts in tools/ use `Turn`.
"""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.golf import wins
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
_STALL_PENALTY = 0.25

# In a close game of six-card Golf, this many `card_unit`s of margin add up to a whole win.
_CARDS_PER_WIN = 9
# The margin decides where the chances hardly differ, so that a decided game is played sensibly.
MARGIN_WEIGHT = 0.3


def action_values(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, the seat's expected margin for the round."""
    return _by_action(view, _model(view, rules).by_margin)


def win_chances(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, the seat's chance of winning a game that ends with this round."""
    return _by_action(view, _model(view, rules).by_chance)


def last_round_values(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, its `playing_values`."""
    return _by_action(view, _model(view, rules).by_playing_value)


class _Model:
    """The network's judgement of one turn, which all of that turn's choices share."""

    def __init__(self, start: tuple[Any, ...], rules: GolfRules, totals: tuple[int, ...]) -> None:
        self._endings = Endings(rules, Positions(*(np.array([field]) for field in start)))
        self._margins, self._totals = estimates(self._endings, learned_network()), totals

    @cached_property
    def by_margin(self) -> "Turn":
        return Turn(self._endings, self._margins)

    @cached_property
    def by_chance(self) -> "Turn":
        return Turn(self._endings, self._chances, point=0)

    @cached_property
    def by_playing_value(self) -> "Turn":
        return Turn(self._endings, playing_values(self._endings, self._margins, self._chances))

    @cached_property
    def _chances(self) -> Array:
        inputs = wins.WinInputs(self._endings, self._margins, np.array([self._totals]))
        return inputs.chances(learned_network(wins.WEIGHTS))


_cached_model = lru_cache(maxsize=64)(_Model)


def _model(view: View, rules: GolfRules) -> _Model:
    totals = view.totals[view.seat :] + view.totals[: view.seat]
    return _cached_model(turn_start(view, rules), rules, totals)


def _by_action(view: View, turn: "Turn") -> dict[Action, float]:
    top, held = INDEX_OF[view.discard[-1] if view.discard else None], INDEX_OF[view.held]
    values = turn.values(np.array([top]), np.array([held]))[0].tolist()
    by_action = dict(zip(actions_for(traits(view.rules).layout_size), values, strict=True))
    return {action: by_action[action] for action in view.legal}


def actions_for(slots: int) -> tuple[Action, ...]:
    """The order of `Turn.values`."""
    return (DRAW, TAKE, DISCARD, PASS, KNOCK, *PLACE[:slots], *FLIP[:slots])


def estimates(endings: Endings, network: Network) -> Array:
    """The expected margin, by position, ending and the rank left on the pile (HIDDEN for none)."""
    outputs = (
        network.layers(endings.own, endings.shared[:, None])[-1] * endings.needs_estimate[..., None]
    )
    base_margins = (
        endings.margins + outputs[..., 0] * endings.unit + outputs[..., 1] * endings.out_costs
    )
    ending_values: Array = outputs[..., 2:] @ (endings.discard_features * endings.unit).swapaxes(
        1, 2
    )
    ending_values += base_margins[..., None]
    return ending_values


def playing_values(endings: Endings, margins: Array, chances: Array) -> Array:
    """What the expert plays for in a last round, in points: the win, and a little the margin."""
    values: Array = chances * endings.unit * _CARDS_PER_WIN + margins * MARGIN_WEIGHT
    return values


class Turn:
    """The value of each action in a turn, from the values of its endings.

    `point` is about what one point is worth in those values.
    """

    def __init__(self, endings: Endings, ending_values: Array, point: float = 1) -> None:
        positions, slots = endings.positions, endings.slots
        self._draw_chances, self._rows = endings.draw_chances, np.arange(len(ending_values))
        overdue_turns = excess_over(
            positions.turns / endings.seats, _STALL_TURNS_PER_SLOT * slots
        ) * (positions.out == 0)
        if overdue_turns.any():
            stall_penalty = (
                _STALL_PENALTY * endings.unit * point * overdue_turns[:, None] * ~endings.nears_end
            )
            ending_values = ending_values - stall_penalty[..., None]
        # Laying a card discards the one that it replaces. If that is unknown, average over ranks.
        replaced_chances = np.eye(HIDDEN + 1)[positions.cards[:, 0]]
        replaced_chances[..., :HIDDEN] += (
            replaced_chances[..., HIDDEN:] * endings.expected.chances[:, None]
        )
        replaced_chances[..., HIDDEN] = 0
        place_endings = ending_values[:, : slots * HIDDEN].reshape(
            len(ending_values), slots, HIDDEN, -1
        )
        # By position, slot and rank.
        self._place_values = (place_endings @ replaced_chances[..., None])[..., 0]
        self._flip_values = np.where(
            positions.down[:, 0, :, None], ending_values[:, slots * HIDDEN : -2], -np.inf
        )
        self._pass_values, self._knock_values = ending_values[:, -2], ending_values[:, -1]
        flip_rules = np.array([flip_after_discard(endings.rules, n) for n in range(slots + 1)])
        flip_rule = flip_rules[positions.down[:, 0].sum(1)]
        self._discard_values = np.maximum(
            np.where((flip_rule == "never")[:, None], -np.inf, self._flip_values.max(1)),
            np.where((flip_rule == "must")[:, None], -np.inf, self._pass_values),
        )
        self.by_draw = np.maximum(self._place_values.max(1), self._discard_values[:, :HIDDEN])

    def values(self, top: Array, held: Array) -> Array:
        """By position and action, legal or not. `top` and `held` are HIDDEN if there is none."""
        rows = self._rows
        slotless_values = stack_last(
            (self.by_draw * self._draw_chances).sum(1),
            self._place_values[rows, :, top % HIDDEN].max(1),
            self._discard_values[rows, held],
            self._pass_values[rows, top],
            self._knock_values[rows, top],
        )
        place_values, flip_values = (
            self._place_values[rows, :, held % HIDDEN],
            self._flip_values[rows, :, top],
        )
        return concat(slotless_values, place_values, flip_values)
