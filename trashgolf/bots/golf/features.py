"""The input features of the expert's network, for each ending: each way to end the mover's turn.

A position is one game, with the mover in seat 0, and "(position, rank)" names an array's axes.
No feature names a rank or a slot, and points are divided by `point_scale`, so one network serves
all rules. The weights were trained on these exact features, so their order and constants are fixed.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.golf.column_gains import column_gains_for
from trashgolf.bots.golf.expectation import ExpectedScores
from trashgolf.bots.golf.odds import HIDDEN, RANK_COUNT, pack_odds, point_scale
from trashgolf.bots.golf.position import (
    PILE_DEPTH,
    Array,
    Positions,
    as_fractions,
    concat,
    excess_over,
    stack_last,
)
from trashgolf.engine.golf.score import depends_on_the_others, going_out_items, scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.scoring import total_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

DISCARD_FEATURE_COUNT = 12

_FACE_DOWN_ONE_HOT = np.eye(7)[np.minimum(np.arange(16), 6)]  # a row for each count, capped at 6
_FEATURE_LIMIT = 8  # so that unusual card points keep the inputs near the range of training
_IMPOSSIBLE_MOVE_GAIN = -9.0
_MAX_OUT_COST = 3  # times `point_scale`, while nobody is out and a player can still wait


class TurnEndings:
    """The features of a turn's endings, for `expert` and the training scripts in tools/.

    The endings are, in order: each rank placed in each slot, each flip, no change, and a knock.

    With the axes (position, ending):
        margins: the expected margin if the round were scored then.
        ending_features: the features of the mover's side.
        out_costs: the penalty for going out and being beaten, damped while nobody is out.
        advances_round: whether it turns a card up or goes out.
        needs_estimate: whether the network's estimate is added to `margins`.
        hidden_counts: how many of the mover's cards are still hidden, counting one that it flips.
        round_goes_on: whether the round continues with nobody out.
        last_turns_follow: whether someone is then out, and others have their last turns to come.
    For each position:
        shared_features: the features that are the same for all endings.
        discard_features: for each rank left on the pile, or none, how it helps the others.
    """

    def __init__(self, rules: GolfRules, positions: Positions, dtype: Any = float) -> None:
        self._dtype = dtype  # of the large arrays; single precision is enough for training
        self.rules, self.positions, self.scale = rules, positions, point_scale(rules)
        _, self.seat_count, self.slot_count = positions.ranks.shape
        self.expectation = ExpectedScores(rules, positions.ranks, positions.slot_rank_counts)
        self.draw_chances = as_fractions(positions.stock_rank_counts)
        self._score_changes = self.expectation.changes(seat_count=2)  # the mover and the next seat
        # (position, opponent): whether that opponent has a turn to come.
        turns_stop_at = np.where(positions.out_seat > 0, positions.out_seat, self.seat_count)
        self.yet_to_move = np.arange(1, self.seat_count) < turns_stop_at[:, None]
        self._build_column_features()
        self._build_ending_features()
        self._build_discard_features()
        self.shared_features = concat(self._opponent_features(), self._global_features()).clip(
            -_FEATURE_LIMIT, _FEATURE_LIMIT
        )

    def _by_ending(self, current_values: Array, changes: Array) -> Array:
        """Values after each ending, from the current ones and the change by slot and rank."""
        is_hidden = self.positions.ranks[:, 0, :, None] == HIDDEN
        hidden_chances = self.expectation.hidden_chances[:, None, None].astype(changes.dtype)
        flip_changes = (hidden_chances @ changes)[:, :, 0] * is_hidden
        no_change = np.zeros((len(current_values), 2, current_values.shape[-1]), changes.dtype)
        place_changes = changes.reshape(len(current_values), -1, current_values.shape[-1])
        values = np.concatenate([place_changes, flip_changes, no_change], axis=1)
        values += current_values[:, None]
        return values

    def _build_column_features(self) -> None:
        gain_tables = column_gains_for(self.rules)
        ranks, points = self.positions.ranks, self.expectation.points
        current_columns = gain_tables.column_ids(ranks)
        new_columns = gain_tables.column_ids_after(ranks[:, 0])
        # (position, seat, rank): the most that a card of that rank would save.
        self._column_gains = gain_tables.best_gains[current_columns].max(2)
        # The seat before is likely to discard what it has no use for, and its own high cards.
        has_one_copy = (ranks[:, -1, :, None] == np.arange(RANK_COUNT)).sum(1) == 1
        is_useless = self._column_gains[:, -1] < 0.5 - 1e-9  # some rules give exactly a half
        high_points = excess_over(points[:, :RANK_COUNT], points[:, HIDDEN:]).clip(0, self.scale)
        high_chances = has_one_copy * high_points / self.scale / 8
        discard_chances = stack_last(self.draw_chances * is_useless, high_chances).swapaxes(1, 2)
        columns = concat(
            current_columns.reshape(len(current_columns), -1),
            new_columns.reshape(len(current_columns), -1),
        )
        features = gain_tables.features(columns, self.draw_chances, discard_chances, self._dtype)
        current_features = features[:, : current_columns[0].size].reshape(
            *current_columns.shape, -1
        )
        feature_changes = features[:, current_columns[0].size :].reshape(*new_columns.shape, -1)
        column_of_slot = np.arange(self.slot_count) % self.rules.columns
        feature_changes -= current_features[:, 0, column_of_slot, None]
        self._layout_features = concat(
            current_features.sum(2), self.expectation.scores[..., 1:] / self.scale
        )
        feature_changes = concat(
            feature_changes, self._score_changes[:, 0, ..., 1:] / self.scale, dtype=self._dtype
        )
        self._own_layout_features = self._by_ending(self._layout_features[:, 0], feature_changes)

    def _build_ending_features(self) -> None:
        rules, positions = self.rules, self.positions
        is_face_down, is_hidden = positions.is_face_down[:, 0], positions.ranks[:, 0] == HIDDEN
        pass_and_knock = np.zeros((len(is_face_down), 2), bool)
        turns_card_up = concat(
            is_face_down.repeat(RANK_COUNT, 1) & (not rules.place_face_down),
            is_face_down,
            pass_and_knock,
        )
        uses_hidden_slot = concat(is_hidden.repeat(RANK_COUNT, 1), is_hidden, pass_and_knock)
        is_flip = np.arange(turns_card_up.shape[1]) >= self.slot_count * RANK_COUNT
        is_flip[-2:] = False
        face_down_count = is_face_down.sum(1)[:, None] - turns_card_up
        face_down_count[:, -1] = 0  # a knock goes out, as if no card were left face down
        hidden_count = is_hidden.sum(1)[:, None] - (uses_hidden_slot & ~is_flip)
        nobody_out = (positions.out_seat == 0)[:, None]
        goes_out = (face_down_count == 0) & nobody_out
        is_past_opening = positions.opening_flips_left == 0
        is_last_turn = (positions.turn_count + 1 >= rules.max_turns) & is_past_opening
        round_goes_on = (face_down_count > 0) & nobody_out & ~is_last_turn[:, None]
        next_has_last_turn = self.yet_to_move[:, :1] & ~nobody_out
        last_turns_follow = np.where(goes_out, rules.last_turn, next_has_last_turn)
        self.hidden_counts, self.round_goes_on = hidden_count, round_goes_on
        self.last_turns_follow = last_turns_follow
        self.advances_round = turns_card_up | goes_out
        others_know_cards = positions.owner_seen_counts[:, 1:].any(1, keepdims=True)
        self.needs_estimate = round_goes_on | last_turns_follow | others_know_cards
        out_lead = self._compute_margins(goes_out, hidden_count)
        progress_features = stack_last(
            face_down_count / 6, turns_card_up, is_flip, hidden_count / 6, 1
        )
        safety = _centred_cdf(out_lead)  # the chance of not being beaten, minus 0.5
        out_features = stack_last(
            goes_out, last_turns_follow, out_lead / 4, safety, safety * goes_out
        )
        self.ending_features = own_features = concat(
            self._own_layout_features,
            _FACE_DOWN_ONE_HOT[face_down_count, 1:],
            progress_features,
            out_features,
            dtype=self._dtype,
        )
        own_features[~round_goes_on, : -out_features.shape[-1]] = 0
        own_features.clip(-_FEATURE_LIMIT, _FEATURE_LIMIT, out=own_features)

    def _compute_margins(self, goes_out: Array, hidden_count: Array) -> Array:
        """Set `margins` and `out_costs`. Return the lead of whoever goes out over the best other
        score, in standard deviations, or zeros if the rules have no penalty for being beaten.
        """
        rules, positions, scores = self.rules, self.positions, self.expectation.scores[..., 0]
        own_score = self._by_ending(scores[:, :1], self._score_changes[:, 0, ..., :1])[..., 0]
        # How much the margin changes for each point that is added to whoever is out.
        out_weight = (positions.out_seat > 0)[:, None] / (self.seat_count - 1) - goes_out
        self.margins = scores[:, 1:].mean(1)[:, None] - own_score + out_weight * rules.out_points
        self.out_costs = out_lead = np.zeros_like(own_score)
        if depends_on_the_others(rules):
            is_rival = np.arange(1, self.seat_count) != positions.out_seat[:, None]
            rival_score = np.where(is_rival, scores[:, 1:], np.inf).min(1)[:, None]
            out_score = scores[np.arange(len(own_score)), positions.out_seat][:, None]
            is_other_out = (positions.out_seat > 0)[:, None]
            score_at_risk = np.where(is_other_out, out_score, own_score)
            mean_others_hidden = (positions.ranks[:, 1:] == HIDDEN).sum(2).mean(1)
            total_hidden = mean_others_hidden[:, None] + hidden_count
            lowest_other_score = np.where(
                is_other_out, np.minimum(own_score, rival_score), rival_score
            )
            gap = lowest_other_score - score_at_risk + 0.5  # a tie is safe
            out_lead = gap / (self.scale * np.sqrt(1.5 * total_hidden + 0.5))
            cost_at_score_0, cost_at_score_1 = (
                total_of(going_out_items(rules, score, -1)) for score in (0, 1)
            )
            cost_per_point = cost_at_score_1 - cost_at_score_0
            cost = cost_at_score_0 - rules.out_points + cost_per_point * excess_over(score_at_risk)
            self.margins += out_weight * cost * (0.5 - _centred_cdf(out_lead))
            damped_cost = cost / (1 + cost / (_MAX_OUT_COST * self.scale))
            self.out_costs = np.where(out_weight != 0, cost, damped_cost)
            self.needs_estimate |= out_weight != 0
        return out_lead

    def _build_discard_features(self) -> None:
        points = self.expectation.points / self.scale
        gains = -self._score_changes[:, 1, ..., 0] / self.scale
        is_face_down = self.positions.is_face_down[:, 1, :, None]
        face_down_gain = np.where(is_face_down, gains, _IMPOSSIBLE_MOVE_GAIN).max(1)
        face_up_gain = np.where(is_face_down, _IMPOSSIBLE_MOVE_GAIN, gains).max(1)
        best_gain = np.maximum(face_down_gain, face_up_gain)
        positive_gains = stack_last(
            excess_over(best_gain), excess_over(face_down_gain), excess_over(face_up_gain)
        )
        self._draw_gains = (self.draw_chances[:, None] @ positive_gains)[:, 0]
        draw_gain = self._draw_gains[:, :1]
        points_below_mean = points[:, HIDDEN:] - points[:, :RANK_COUNT]
        self.discard_features = np.zeros((len(best_gain), RANK_COUNT + 1, DISCARD_FEATURE_COUNT))
        self.discard_features[:, :RANK_COUNT] = stack_last(
            *(excess_over(best_gain, draw_gain + level) for level in (-0.5, 0, 0.5, 1.5)),
            excess_over(face_down_gain, draw_gain),
            excess_over(face_up_gain, draw_gain),
            best_gain > draw_gain + 0.001,
            face_down_gain > np.maximum(face_up_gain, draw_gain) + 0.001,
            *(excess_over(points_below_mean, level) for level in (-0.5, 0.3, 1)),
            excess_over(self._column_gains[:, 2 % self.seat_count], 1)
            * self.yet_to_move[:, 1:2].any(1, keepdims=True),
        )
        self.discard_features *= self.yet_to_move[:, :1, None] / (self.seat_count - 1)

    def _opponent_features(self) -> Array:
        positions, yet_to_move = self.positions, self.yet_to_move
        face_down_count = positions.is_face_down[:, 1:].sum(2)
        owner_seen = positions.owner_seen_counts
        unseen_count = (positions.ranks[:, 1:] == HIDDEN).sum(2) - owner_seen[:, 1:]  # by anyone
        by_opponent = (
            concat(self._layout_features[:, 1:], _FACE_DOWN_ONE_HOT[face_down_count])
            * yet_to_move[..., None]
        )
        knowledge = stack_last(owner_seen[:, 1:] / 2, unseen_count / 4, yet_to_move)
        by_opponent = concat(by_opponent, knowledge)
        fewest_face_down = _FACE_DOWN_ONE_HOT[np.where(yet_to_move, face_down_count, 0).min(1)]
        next_player = concat(by_opponent[:, 0], self._draw_gains * yet_to_move[:, :1]) / (
            self.seat_count - 1
        )
        out_seen = owner_seen[np.arange(len(owner_seen)), positions.out_seat]
        out_seen = np.where(positions.out_seat > 0, out_seen, 0)
        seen_features = stack_last(owner_seen[:, -1] / 2, unseen_count[:, -1] / 4, out_seen / 2)
        later_players = by_opponent[:, 1:].sum(1) / (self.seat_count - 1)
        return concat(next_player, later_players, fewest_face_down, seen_features)

    def _global_features(self) -> Array:
        rules, positions, points = self.rules, self.positions, self.expectation.points / self.scale
        points_below_mean = points[:, HIDDEN:] - points[:, :RANK_COUNT]
        turns_per_player = positions.turn_count / self.seat_count
        is_opening = positions.opening_flips_left > 0
        turns_left = (rules.max_turns - positions.turn_count - 1) / self.seat_count
        # Where cards are kept face down, recent discards are evidence of their ranks.
        others_know_cards = positions.owner_seen_counts[:, 1:].any(1, keepdims=True)
        is_evidence = (np.arange(PILE_DEPTH) < positions.turn_count[:, None]) & others_know_cards
        discard_points = (
            points[np.arange(len(points))[:, None], positions.top_discards] - points[:, HIDDEN:]
        )
        features = stack_last(
            points[:, HIDDEN] - pack_odds(rules).mean / self.scale,
            # The mean, with outliers clipped.
            (self.draw_chances * excess_over(points_below_mean, -9)).sum(1) - 9,
            *(
                (self.draw_chances * excess_over(points_below_mean, level)).sum(1)
                for level in (0, 1)
            ),
            turns_per_player / (turns_per_player + 4),
            excess_over(1 - turns_per_player),
            *(excess_over(1 - turns_left / level) for level in (1, 2, 4, 12)),
            positions.out_seat > 0,
            is_opening,
            positions.opening_flips_left / 3,
            is_opening * (positions.dealer == 0),
            is_opening * positions.dealer / self.seat_count,
            is_opening * (self.slot_count - rules.flips) / 6,
            excess_over(1 - positions.stock_rank_counts.sum(1) / (3 * self.seat_count)),
            *_rule_features(rules, self.seat_count),
        )
        return concat(
            features,
            discard_points * is_evidence,
            excess_over(-discard_points[:, :2]) * is_evidence[:, :2],
        )


@lru_cache(maxsize=64)
def _rule_features(rules: GolfRules, seat_count: int) -> tuple[float, ...]:
    penalty, scale = rules.out_penalty / point_scale(rules), point_scale(rules)
    return (
        1 / (seat_count - 1),
        seat_count == 2,
        rules.last_turn,
        *(flip_after_discard(rules, down_count) == "must" for down_count in (1, 2)),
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
        rules.out_points / (abs(rules.out_points) + 3 * scale),
    )


def _centred_cdf(z_score: Array) -> Array:
    """Roughly the normal CDF minus 0.5, using only operations that all machines round alike."""
    chance: Array = z_score / np.sqrt(z_score * z_score + 1.2) / 2
    return chance
