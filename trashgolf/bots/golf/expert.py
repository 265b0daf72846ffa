"""Golf's `expert`: each action's expected margin, or chance to win, at the end of the turn.

The current margin is computed. A network estimates what the rest of the round will add, and from
that the chance of winning a game that ends with this round.

An ending is one way to end the turn, and a position is a game state as its mover sees it. A comment
such as "(position, rank)" names an array's axes. A rank is its index in `RANKS`.

`expert_values` and `analysis` use its values, and the training scripts in tools/ use `TurnValues`.
"""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.arrays import Array, amount_above, concat, stack_on_last_axis
from trashgolf.bots.golf import wins
from trashgolf.bots.golf.features import TurnEndFeatures
from trashgolf.bots.golf.network import Network, load_network, split_outputs
from trashgolf.bots.golf.odds import HIDDEN, RANK_COUNT, RANK_INDEX_BY_CARD
from trashgolf.bots.golf.position import MOVER, Positions, position_at_turn_start
from trashgolf.core.actions import DISCARD, DRAW, FLIP, KNOCK, PASS, PLACE, TAKE, Action
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

# Two experts could each wait for the other to go out. So after this many turns for each slot,
# turning a card is worth a little more with every turn.
_STALL_TURNS_PER_SLOT = 3
_STALL_PENALTY = 0.25

# In a close game of six-card Golf, a margin of this many times `point_unit` is worth a win.
_SCALED_MARGIN_PER_WIN = 9
# The margin decides where the chances hardly differ, so that a decided game is played sensibly.
MARGIN_WEIGHT = 0.3


def action_values(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, the seat's expected margin for the round."""
    return _legal_action_values(view, _evaluate_turn(view, rules).margin_values)


def win_chances(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, the seat's chance of winning a game that ends with this round."""
    return _legal_action_values(view, _evaluate_turn(view, rules).chance_values)


def last_round_values(view: View, rules: GolfRules) -> dict[Action, float]:
    """For each legal action, a blend of its chance of winning and its margin."""
    return _legal_action_values(view, _evaluate_turn(view, rules).blended_values)


class _TurnEvaluation:
    """The network's judgement of one turn, which all of that turn's choices share."""

    def __init__(
        self, position: tuple[Any, ...], rules: GolfRules, totals: tuple[int, ...]
    ) -> None:
        batch_of_one = Positions(*(np.array([field]) for field in position))
        self._features = TurnEndFeatures(rules, batch_of_one)
        self._margins, self._totals = estimate_margins(self._features, load_network()), totals

    @cached_property
    def margin_values(self) -> "TurnValues":
        return TurnValues(self._features, self._margins)

    @cached_property
    def chance_values(self) -> "TurnValues":
        # Nothing is taken off for stalling, so that these stay true chances.
        return TurnValues(self._features, self._win_chances, value_per_point=0)

    @cached_property
    def blended_values(self) -> "TurnValues":
        values = blend_chances_and_margins(self._features, self._margins, self._win_chances)
        return TurnValues(self._features, values)

    @cached_property
    def _win_chances(self) -> Array:
        estimator = wins.WinChanceEstimator(self._features, self._margins, np.array([self._totals]))
        return estimator.chances(load_network(wins.WEIGHTS_FILE))


_cached_evaluation = lru_cache(maxsize=64)(_TurnEvaluation)


def _evaluate_turn(view: View, rules: GolfRules) -> _TurnEvaluation:
    totals = view.totals[view.seat :] + view.totals[: view.seat]
    return _cached_evaluation(position_at_turn_start(view, rules), rules, totals)


def _legal_action_values(view: View, turn_values: "TurnValues") -> dict[Action, float]:
    top_rank = RANK_INDEX_BY_CARD[view.discard[-1] if view.discard else None]
    held_rank = RANK_INDEX_BY_CARD[view.held]
    values = turn_values.action_values(np.array([top_rank]), np.array([held_rank]))[0].tolist()
    by_action = dict(zip(all_actions(traits(view.rules).layout_size), values, strict=True))
    return {action: by_action[action] for action in view.legal}


def all_actions(slot_count: int) -> tuple[Action, ...]:
    """Every action, in the order of `TurnValues.action_values`."""
    return (DRAW, TAKE, DISCARD, PASS, KNOCK, *PLACE[:slot_count], *FLIP[:slot_count])


def estimate_margins(features: TurnEndFeatures, network: Network) -> Array:
    """The expected margins: (position, ending, rank left on the pile or NO_CARD)."""
    _, _, outputs = network.activations(features.ending_features, features.shared_features[:, None])
    scaled_gain, penalty_share, discard_weights = split_outputs(
        outputs * features.needs_estimate[..., None]
    )
    base_margins = (
        features.margins_if_scored
        + scaled_gain * features.point_unit
        + penalty_share * features.going_out_penalties
    )
    discard_features = (features.discard_features * features.point_unit).swapaxes(1, 2)
    margins: Array = discard_weights @ discard_features
    margins += base_margins[..., None]
    return margins


def blend_chances_and_margins(features: TurnEndFeatures, margins: Array, chances: Array) -> Array:
    """A last round's values, in points: mostly the chance of winning, plus some of the margin."""
    values: Array = chances * features.point_unit * _SCALED_MARGIN_PER_WIN + margins * MARGIN_WEIGHT
    return values


class TurnValues:
    """The value of each action in a turn, from the values of its endings.

    `value_per_point` is roughly what one point is worth in those values.
    """

    def __init__(
        self, features: TurnEndFeatures, ending_values: Array, value_per_point: float = 1
    ) -> None:
        positions, slot_count = features.positions, features.slot_count
        self._draw_chances = features.draw_chances
        self._rows = np.arange(len(ending_values))
        turns_per_player = positions.turn_count / features.seat_count
        overdue_turns = amount_above(turns_per_player, _STALL_TURNS_PER_SLOT * slot_count)
        overdue_turns[positions.is_anyone_out] = 0
        if overdue_turns.any():
            penalty_per_turn = _STALL_PENALTY * features.point_unit * value_per_point
            # An ending stalls if it neither turns a card up nor goes out.
            stall_penalty = penalty_per_turn * overdue_turns[:, None] * ~features.advances_round
            ending_values = ending_values - stall_penalty[..., None]
        # Placing a card discards the one that it replaces. If that is hidden, average over ranks.
        replaced_rank_chances = np.eye(RANK_COUNT + 1)[positions.ranks[:, MOVER]]
        replaced_rank_chances[..., :RANK_COUNT] += (
            replaced_rank_chances[..., HIDDEN:]
            * features.expected_scores.hidden_rank_chances[:, None]
        )
        replaced_rank_chances[..., HIDDEN] = 0
        place_ending_values = ending_values[:, : slot_count * RANK_COUNT].reshape(
            len(ending_values), slot_count, RANK_COUNT, -1
        )
        # (position, slot, rank placed)
        self._place_values = (place_ending_values @ replaced_rank_chances[..., None])[..., 0]
        # The endings are each rank in each slot, then each flip, then a pass, then a knock.
        flip_ending_values = ending_values[:, slot_count * RANK_COUNT : -2]
        self._flip_values = np.where(
            positions.is_face_down[:, MOVER, :, None], flip_ending_values, -np.inf
        )
        self._pass_values, self._knock_values = ending_values[:, -2], ending_values[:, -1]
        flip_rule_by_face_down_count = np.array(
            [flip_after_discard(features.rules, count) for count in range(slot_count + 1)]
        )
        flip_rule = flip_rule_by_face_down_count[positions.is_face_down[:, MOVER].sum(1)]
        self._discard_values = np.maximum(
            np.where((flip_rule == "never")[:, None], -np.inf, self._flip_values.max(1)),
            np.where((flip_rule == "must")[:, None], -np.inf, self._pass_values),
        )
        best_place_values = self._place_values.max(1)
        self.value_by_drawn_rank = np.maximum(
            best_place_values, self._discard_values[:, :RANK_COUNT]
        )

    def action_values(self, top_rank: Array, held_rank: Array) -> Array:
        """(position, action), legal or not. Either rank may be NO_CARD."""
        # `% RANK_COUNT` turns NO_CARD into a valid index. Such an action is illegal anyway.
        rows = self._rows
        slotless_values = stack_on_last_axis(
            (self.value_by_drawn_rank * self._draw_chances).sum(1),
            self._place_values[rows, :, top_rank % RANK_COUNT].max(1),
            self._discard_values[rows, held_rank],
            self._pass_values[rows, top_rank],
            self._knock_values[rows, top_rank],
        )
        place_values = self._place_values[rows, :, held_rank % RANK_COUNT]
        flip_values = self._flip_values[rows, :, top_rank]
        return concat(slotless_values, place_values, flip_values)
