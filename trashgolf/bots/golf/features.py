"""The input features of the expert's network, for each way to end a turn.

No feature names a rank or a slot, and points are in `card_unit`s, so one network serves all rules.
`expert` and the training scripts in tools/ use them.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.golf.column_gains import column_gains_for
from trashgolf.bots.golf.expectation import Expectation
from trashgolf.bots.golf.odds import HIDDEN, card_unit, pack_odds
from trashgolf.bots.golf.position import (
    PILE_DEPTH,
    Array,
    Positions,
    as_shares,
    concat,
    excess_over,
    stack_last,
)
from trashgolf.engine.golf.score import depends_on_the_others, going_out_items, scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.scoring import total_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

DISCARD_FEATURES = 12

_DOWN_ONE_HOT = np.eye(7)[np.minimum(np.arange(16), 6)]  # by the number of face-down cards, up to 6
_FEATURE_LIMIT = 8  # so that unusual card points keep the inputs near the range of training
_NO_GAIN = -9.0
_MAX_OUT_COST = 3  # in `card_unit`s, while nobody is out and a player can still wait


class Endings:
    """Features of a turn's endings: each rank laid in each slot, each flip, no change, a knock.

    By position and ending:
        margins: the expected margin if the round were scored then.
        own: the features of the mover's side.
        out_costs: the penalty for going out and being beaten, damped while nobody is out.
        nears_end: whether it brings the end of the round nearer.
        needs_estimate: whether the network's estimate is added to `margins`.
        unknown: how many of the mover's cards are still unknown, counting one that it flips.
        plays_on, others_play: whether nobody is out after it; whether last turns follow it.
    By position:
        shared: the features that are the same for all endings.
        discard_features: for each rank left on the pile, or none, how it helps the others.
    """

    def __init__(self, rules: GolfRules, positions: Positions, dtype: Any = float) -> None:
        self._dtype = dtype  # of the large arrays; single precision is enough for training
        self.rules, self.positions, self.unit = rules, positions, card_unit(rules)
        _, self.seats, self.slots = positions.cards.shape
        self.expected = Expectation(rules, positions.cards, positions.in_slots)
        self.draw_chances = as_shares(positions.in_stock)
        self._score_changes = self.expected.changes(2)
        # Which of the others have a turn to come.
        self.yet_to_move = (
            np.arange(1, self.seats) < np.where(positions.out, positions.out, self.seats)[:, None]
        )
        self._build_column_features()
        self._build_ending_features()
        self._build_discard_features()
        self.shared = concat(self._opponent_features(), self._global_features()).clip(
            -_FEATURE_LIMIT, _FEATURE_LIMIT
        )

    def _by_ending(self, current_values: Array, changes: Array) -> Array:
        """Values after each ending, from the current ones and the change by slot and rank."""
        is_unknown = self.positions.cards[:, 0, :, None] == HIDDEN
        flip_changes = (self.expected.chances[:, None, None].astype(changes.dtype) @ changes)[
            :, :, 0
        ] * is_unknown
        no_change = np.zeros((len(current_values), 2, current_values.shape[-1]), changes.dtype)
        values = np.concatenate(
            [
                changes.reshape(len(current_values), -1, current_values.shape[-1]),
                flip_changes,
                no_change,
            ],
            axis=1,
        )
        values += current_values[:, None]
        return values

    def _build_column_features(self) -> None:
        gain_tables, cards, points = (
            column_gains_for(self.rules),
            self.positions.cards,
            self.expected.points,
        )
        current_columns, new_columns = (
            gain_tables.indexes(cards),
            gain_tables.indexes_after(cards[:, 0]),
        )
        # By position, seat and rank.
        self._column_gains = gain_tables.best_gains[current_columns].max(2)
        # The seat before is likely to discard what it has no use for, and its own high cards.
        has_one_copy = (cards[:, -1, :, None] == np.arange(HIDDEN)).sum(1) == 1
        is_useless = self._column_gains[:, -1] < 0.5 - 1e-9  # some rules give exactly a half
        discard_chances = stack_last(
            self.draw_chances * is_useless,
            has_one_copy
            * excess_over(points[:, :HIDDEN], points[:, HIDDEN:]).clip(0, self.unit)
            / self.unit
            / 8,
        ).swapaxes(1, 2)
        columns = concat(
            current_columns.reshape(len(current_columns), -1),
            new_columns.reshape(len(current_columns), -1),
        )
        features = gain_tables.features(columns, self.draw_chances, discard_chances, self._dtype)
        current_features = features[:, : current_columns[0].size].reshape(
            *current_columns.shape, -1
        )
        feature_changes = features[:, current_columns[0].size :].reshape(*new_columns.shape, -1)
        feature_changes -= current_features[:, 0, np.arange(self.slots) % self.rules.columns, None]
        self._layout_features = concat(
            current_features.sum(2), self.expected.scores[..., 1:] / self.unit
        )
        feature_changes = concat(
            feature_changes, self._score_changes[:, 0, ..., 1:] / self.unit, dtype=self._dtype
        )
        self._own_layout_features = self._by_ending(self._layout_features[:, 0], feature_changes)

    def _build_ending_features(self) -> None:
        rules, positions = self.rules, self.positions
        down, is_unknown = positions.down[:, 0], positions.cards[:, 0] == HIDDEN
        pass_and_knock = np.zeros((len(down), 2), bool)
        turns_card_up = concat(
            down.repeat(HIDDEN, 1) & (not rules.place_face_down), down, pass_and_knock
        )
        uses_unknown_slot = concat(is_unknown.repeat(HIDDEN, 1), is_unknown, pass_and_knock)
        is_flip = np.arange(turns_card_up.shape[1]) >= self.slots * HIDDEN
        is_flip[-2:] = False
        face_down_count = down.sum(1)[:, None] - turns_card_up
        face_down_count[:, -1] = 0
        unknown_count = is_unknown.sum(1)[:, None] - (uses_unknown_slot & ~is_flip)
        nobody_out = (positions.out == 0)[:, None]
        goes_out = (face_down_count == 0) & nobody_out
        is_last_turn = (positions.turns + 1 >= rules.max_turns) & (positions.flips_due == 0)
        plays_on = (face_down_count > 0) & nobody_out & ~is_last_turn[:, None]
        others_play = np.where(goes_out, rules.last_turn, self.yet_to_move[:, :1] & ~nobody_out)
        self.unknown, self.plays_on, self.others_play = unknown_count, plays_on, others_play
        self.nears_end = turns_card_up | goes_out
        self.needs_estimate = (
            plays_on | others_play | positions.owner_seen[:, 1:].any(1, keepdims=True)
        )
        lead = self._compute_margins(goes_out, unknown_count)
        progress_features = stack_last(
            face_down_count / 6, turns_card_up, is_flip, unknown_count / 6, 1
        )
        out_features = stack_last(
            goes_out, others_play, lead / 4, _centred_cdf(lead), _centred_cdf(lead) * goes_out
        )
        self.own = own_features = concat(
            self._own_layout_features,
            _DOWN_ONE_HOT[face_down_count, 1:],
            progress_features,
            out_features,
            dtype=self._dtype,
        )
        own_features[~plays_on, : -out_features.shape[-1]] = 0
        own_features.clip(-_FEATURE_LIMIT, _FEATURE_LIMIT, out=own_features)

    def _compute_margins(self, goes_out: Array, unknown_count: Array) -> Array:
        """Work out `margins` and `out_costs`, and return the lead that going out depends on."""
        rules, positions, scores = self.rules, self.positions, self.expected.scores[..., 0]
        own_score = self._by_ending(scores[:, :1], self._score_changes[:, 0, ..., :1])[..., 0]
        # How much the margin changes for each point that is added to whoever is out.
        out_weight = (positions.out > 0)[:, None] / (self.seats - 1) - goes_out
        self.margins = scores[:, 1:].mean(1)[:, None] - own_score + out_weight * rules.out_points
        self.out_costs = lead = np.zeros_like(own_score)
        if depends_on_the_others(rules):
            is_rival = np.arange(1, self.seats) != positions.out[:, None]
            rival_score = np.where(is_rival, scores[:, 1:], np.inf).min(1)[:, None]
            out_score = scores[np.arange(len(own_score)), positions.out][:, None]
            is_other_out = (positions.out > 0)[:, None]
            score_at_risk = np.where(is_other_out, out_score, own_score)
            hidden_count = (positions.cards[:, 1:] == HIDDEN).sum(2).mean(1)[
                :, None
            ] + unknown_count
            lowest_other_score = np.where(
                is_other_out, np.minimum(own_score, rival_score), rival_score
            )
            gap = lowest_other_score - score_at_risk + 0.5  # a tie is safe
            lead = gap / (self.unit * np.sqrt(1.5 * hidden_count + 0.5))
            cost_at_zero, cost_at_one = (
                total_of(going_out_items(rules, score, -1)) for score in (0, 1)
            )
            cost = (
                cost_at_zero
                - rules.out_points
                + (cost_at_one - cost_at_zero) * excess_over(score_at_risk)
            )
            self.margins += out_weight * cost * (0.5 - _centred_cdf(lead))
            damped_cost = cost / (1 + cost / (_MAX_OUT_COST * self.unit))
            self.out_costs = np.where(out_weight != 0, cost, damped_cost)
            self.needs_estimate |= out_weight != 0
        return lead

    def _build_discard_features(self) -> None:
        points = self.expected.points / self.unit
        gains = -self._score_changes[:, 1, ..., 0] / self.unit
        is_down = self.positions.down[:, 1, :, None]
        face_down_gain = np.where(is_down, gains, _NO_GAIN).max(1)
        face_up_gain = np.where(is_down, _NO_GAIN, gains).max(1)
        best_gain = np.maximum(face_down_gain, face_up_gain)
        positive_gains = stack_last(
            excess_over(best_gain), excess_over(face_down_gain), excess_over(face_up_gain)
        )
        self._draw_gains = (self.draw_chances[:, None] @ positive_gains)[:, 0]
        draw_gain, points_below_mean = (
            self._draw_gains[:, :1],
            points[:, HIDDEN:] - points[:, :HIDDEN],
        )
        self.discard_features = np.zeros((len(best_gain), HIDDEN + 1, DISCARD_FEATURES))
        self.discard_features[:, :HIDDEN] = stack_last(
            *(excess_over(best_gain, draw_gain + level) for level in (-0.5, 0, 0.5, 1.5)),
            excess_over(face_down_gain, draw_gain),
            excess_over(face_up_gain, draw_gain),
            best_gain > draw_gain + 0.001,
            face_down_gain > np.maximum(face_up_gain, draw_gain) + 0.001,
            *(excess_over(points_below_mean, level) for level in (-0.5, 0.3, 1)),
            excess_over(self._column_gains[:, 2 % self.seats], 1)
            * self.yet_to_move[:, 1:2].any(1, keepdims=True),
        )
        self.discard_features *= self.yet_to_move[:, :1, None] / (self.seats - 1)

    def _opponent_features(self) -> Array:
        positions, yet_to_move = self.positions, self.yet_to_move
        face_down_count = positions.down[:, 1:].sum(2)
        unknown_count = (positions.cards[:, 1:] == HIDDEN).sum(2) - positions.owner_seen[:, 1:]
        by_opponent = (
            concat(self._layout_features[:, 1:], _DOWN_ONE_HOT[face_down_count])
            * yet_to_move[..., None]
        )
        by_opponent = concat(
            by_opponent, stack_last(positions.owner_seen[:, 1:] / 2, unknown_count / 4, yet_to_move)
        )
        fewest_face_down = _DOWN_ONE_HOT[np.where(yet_to_move, face_down_count, 0).min(1)]
        next_player = concat(by_opponent[:, 0], self._draw_gains * yet_to_move[:, :1]) / (
            self.seats - 1
        )
        knowledge_features = stack_last(
            positions.owner_seen[:, -1] / 2,
            unknown_count[:, -1] / 4,
            positions.owner_seen[np.arange(len(face_down_count)), positions.out]
            * (positions.out > 0)
            / 2,
        )
        return concat(
            next_player,
            by_opponent[:, 1:].sum(1) / (self.seats - 1),
            fewest_face_down,
            knowledge_features,
        )

    def _global_features(self) -> Array:
        rules, positions, points = self.rules, self.positions, self.expected.points / self.unit
        points_below_mean = points[:, HIDDEN:] - points[:, :HIDDEN]
        turns, is_opening = positions.turns / self.seats, positions.flips_due > 0
        turns_left = (rules.max_turns - positions.turns - 1) / self.seats
        # Where cards are kept face down, recent discards are evidence of their ranks.
        is_evidence = (np.arange(PILE_DEPTH) < positions.turns[:, None]) * positions.owner_seen[
            :, 1:
        ].any(1, keepdims=True)
        discard_points = (
            points[np.arange(len(points))[:, None], positions.pile] - points[:, HIDDEN:]
        )
        features = stack_last(
            points[:, HIDDEN] - pack_odds(rules).mean / self.unit,
            (self.draw_chances * excess_over(points_below_mean, -9)).sum(1)
            - 9,  # the mean, with outliers clipped
            *(
                (self.draw_chances * excess_over(points_below_mean, level)).sum(1)
                for level in (0, 1)
            ),
            turns / (turns + 4),
            excess_over(1 - turns),
            *(excess_over(1 - turns_left / level) for level in (1, 2, 4, 12)),
            positions.out > 0,
            is_opening,
            positions.flips_due / 3,
            is_opening * (positions.dealer == 0),
            is_opening * positions.dealer / self.seats,
            is_opening * (self.slots - rules.flips) / 6,
            excess_over(1 - positions.in_stock.sum(1) / (3 * self.seats)),
            *_rule_features(rules, self.seats),
        )
        return concat(
            features,
            discard_points * is_evidence,
            excess_over(-discard_points[:, :2]) * is_evidence[:, :2],
        )


@lru_cache(maxsize=64)
def _rule_features(rules: GolfRules, seats: int) -> tuple[float, ...]:
    penalty, unit = rules.out_penalty / card_unit(rules), card_unit(rules)
    return (
        1 / (seats - 1),
        seats == 2,
        rules.last_turn,
        *(flip_after_discard(rules, down) == "must" for down in (1, 2)),
        flip_after_discard(rules, 1) == "never",
        rules.flip_without_draw,
        rules.knock,
        rules.place_face_down,
        rules.rows - 2,
        traits(rules).layout_size / 6 - 1,
        not scorer_for(rules).lines,
        scorer_for(rules).pairs_anywhere,
        penalty / (penalty + 3),
        rules.out_doubles,
        rules.out_points / (abs(rules.out_points) + 3 * unit),
    )


def _centred_cdf(lead: Array) -> Array:
    """Roughly the normal CDF minus 0.5, using only operations that all machines round alike."""
    chance: Array = lead / np.sqrt(lead * lead + 1.2) / 2
    return chance
