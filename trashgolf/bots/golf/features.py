"""The input features of the expert's network, for each way that the mover could end the turn.

Each such way is an "ending". Arrays hold a batch of positions, each rotated so that the mover is
seat 0, and a comment such as "(position, rank)" names an array's axes. A gain is a fall in score.

No feature names a rank or a slot, and points are divided by `point_unit`, about one card's worth,
so one network serves all rules. The bare constants are thresholds, or bring a feature near to 1.
The weights were trained on these exact features, so their order and constants are fixed.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.arrays import Array, amount_above, concat, counts_to_chances, stack_on_last_axis
from trashgolf.bots.golf.column_gains import column_gains_for
from trashgolf.bots.golf.expectation import SCORE, UNFINISHED_BONUSES, ExpectedScores
from trashgolf.bots.golf.odds import HIDDEN, RANK_COUNT, full_pack_odds, point_unit
from trashgolf.bots.golf.position import (
    MOVER,
    NEXT_SEAT,
    OPPONENTS,
    PREVIOUS_SEAT,
    TOP_DISCARD_COUNT,
    Positions,
)
from trashgolf.engine.golf.score import going_out_items, out_score_depends_on_others, scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.scoring import total_points
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

DISCARD_FEATURE_COUNT = 12

_FACE_DOWN_ONE_HOT = np.eye(7)[np.minimum(np.arange(16), 6)]  # a row for each count, capped at 6
_FEATURE_LIMIT = 8  # so that unusual card points keep the inputs near the range of training
_IMPOSSIBLE_MOVE_GAIN = -9.0
_MAX_PENALTY_UNITS_BEFORE_OUT = 3  # until someone is out, a player can still wait
_MIN_USEFUL_GAIN = 0.5 - 1e-9  # the 1e-9 keeps a gain of exactly 0.5 from depending on rounding
_PASS_AND_KNOCK = slice(-2, None)  # the last two endings
_KNOCK = -1


class TurnEndFeatures:
    """The features of a turn's endings, for `expert` and the training scripts in tools/.

    The endings are, in order: each rank placed in each slot, each flip, a pass, and a knock.

    With the axes (position, ending):
        margins_if_scored: the mover's expected margin if the round were scored after that ending.
        ending_features: the features of the mover's layout after that ending.
        going_out_penalties: the points added to a player who goes out and is beaten. Until someone
            goes out, it is scaled down to stay below `_MAX_PENALTY_UNITS_BEFORE_OUT`.
        advances_round: whether the ending turns a card up or goes out.
        needs_estimate: whether the network's estimate is added to `margins_if_scored`.
        mover_hidden_counts: how many of the mover's cards are still hidden. A card that is being
            flipped counts, as its rank is not known yet.
        round_goes_on: whether the round continues with nobody out.
        last_turns_follow: whether someone is then out, and others have their last turns to come.
    For each position:
        shared_features: the features that are the same for all endings.
        discard_features: for each rank left on the pile, or none, how it helps the opponents.
        has_turn_to_come: for each opponent, whether they play again in this round.
    """

    def __init__(self, rules: GolfRules, positions: Positions, dtype: Any = float) -> None:
        self._dtype = dtype  # of the large arrays; single precision is enough for training
        self.rules, self.positions, self.point_unit = rules, positions, point_unit(rules)
        _, self.seat_count, self.slot_count = positions.ranks.shape
        self.expected_scores = ExpectedScores(rules, positions.ranks, positions.hidden_rank_counts)
        self.draw_chances = counts_to_chances(positions.stock_rank_counts)
        # (position, the mover or the next seat, slot, rank placed, SCORE or UNFINISHED_BONUSES)
        self._changes_by_placing = self.expected_scores.changes_by_placing(seats=slice(2))
        first_seat_with_no_turn = np.where(
            positions.is_anyone_out, positions.out_seat, self.seat_count
        )
        self.has_turn_to_come = np.arange(1, self.seat_count) < first_seat_with_no_turn[:, None]
        # (position, 1): whether any opponent has seen one of their own face-down cards.
        self._opponents_know_cards = positions.owner_seen_counts[:, OPPONENTS].any(1, keepdims=True)
        self._build_layout_features()
        self._build_ending_features()
        self._build_discard_features()
        self.shared_features = concat(self._opponent_features(), self._table_features()).clip(
            -_FEATURE_LIMIT, _FEATURE_LIMIT
        )

    def _values_after_each_ending(self, current_values: Array, changes_by_placing: Array) -> Array:
        """(position, ending, value), from the values now and their change by slot and rank."""
        position_count, value_count = current_values.shape
        dtype = changes_by_placing.dtype
        is_hidden = self.positions.ranks[:, MOVER, :, None] == HIDDEN
        rank_chances = self.expected_scores.hidden_rank_chances[:, None, None].astype(dtype)
        flip_changes = (rank_chances @ changes_by_placing)[:, :, 0] * is_hidden
        pass_and_knock_changes = np.zeros((position_count, 2, value_count), dtype)
        place_changes = changes_by_placing.reshape(position_count, -1, value_count)
        values = np.concatenate([place_changes, flip_changes, pass_and_knock_changes], axis=1)
        values += current_values[:, None]
        return values

    def _build_layout_features(self) -> None:
        """A layout's features are the sum of its columns' features, and its unfinished bonuses."""
        column_gains, ranks = column_gains_for(self.rules), self.positions.ranks
        current_ids = column_gains.column_ids(ranks)  # (position, seat, column)
        ids_after_placing = column_gains.column_ids_after(ranks[:, MOVER])  # (position, slot, rank)
        # (position, seat, rank): the most that a card of that rank would gain in any column.
        self._best_column_gains = column_gains.best_gains[current_ids].max(2)
        # Look up both sets of columns in one call, and then split them again.
        position_count, current_column_count = len(ranks), current_ids[0].size
        all_ids = concat(
            current_ids.reshape(position_count, -1), ids_after_placing.reshape(position_count, -1)
        )
        features = column_gains.features(
            all_ids, self.draw_chances, self._previous_seat_discard_chances(), self._dtype
        )
        current_features = features[:, :current_column_count].reshape(*current_ids.shape, -1)
        column_changes = features[:, current_column_count:].reshape(*ids_after_placing.shape, -1)
        column_of_slot = np.arange(self.slot_count) % self.rules.columns
        column_changes -= current_features[:, MOVER, column_of_slot, None]
        unfinished_bonuses = (
            self.expected_scores.score_features[..., UNFINISHED_BONUSES] / self.point_unit
        )
        bonus_changes = (
            self._changes_by_placing[:, MOVER, ..., UNFINISHED_BONUSES] / self.point_unit
        )
        self._layout_features = concat(current_features.sum(2), unfinished_bonuses)
        self._mover_layout_features_by_ending = self._values_after_each_ending(
            self._layout_features[:, MOVER],
            concat(column_changes, bonus_changes, dtype=self._dtype),
        )

    def _previous_seat_discard_chances(self) -> Array:
        """(position, 2, rank): how likely the previous player is to discard each rank.

        The two cases are a drawn card that is no use to them, and a high card from their layout.
        """
        is_useless = self._best_column_gains[:, PREVIOUS_SEAT] < _MIN_USEFUL_GAIN
        copy_counts = (
            self.positions.ranks[:, PREVIOUS_SEAT, :, None] == np.arange(RANK_COUNT)
        ).sum(1)
        has_unpaired_card = copy_counts == 1
        points_above_mean = amount_above(
            self.expected_scores.points_by_rank, self.expected_scores.mean_hidden_points
        ).clip(0, self.point_unit)
        high_card_chances = has_unpaired_card * points_above_mean / self.point_unit / 8
        return stack_on_last_axis(self.draw_chances * is_useless, high_card_chances).swapaxes(1, 2)

    def _build_ending_features(self) -> None:
        turns_card_up, is_flip, face_down_count, hidden_count = self._effects_on_movers_cards()
        goes_out = (face_down_count == 0) & ~self.positions.is_anyone_out[:, None]
        self.mover_hidden_counts, self.advances_round = hidden_count, turns_card_up | goes_out
        self._set_round_end_flags(goes_out)
        out_lead_z_score = self._set_margins_and_penalties(goes_out)
        progress_features = stack_on_last_axis(
            face_down_count / 6, turns_card_up, is_flip, hidden_count / 6, 1
        )
        centred_chance_not_beaten = _centred_cdf(out_lead_z_score)
        going_out_features = stack_on_last_axis(
            goes_out,
            self.last_turns_follow,
            out_lead_z_score / 4,
            centred_chance_not_beaten,
            centred_chance_not_beaten * goes_out,
        )
        self.ending_features = concat(
            self._mover_layout_features_by_ending,
            _FACE_DOWN_ONE_HOT[face_down_count, 1:],
            progress_features,
            going_out_features,
            dtype=self._dtype,
        )
        # If the mover has no more turns, only the features of going out matter.
        self.ending_features[~self.round_goes_on, : -going_out_features.shape[-1]] = 0
        self.ending_features.clip(-_FEATURE_LIMIT, _FEATURE_LIMIT, out=self.ending_features)

    def _effects_on_movers_cards(self) -> tuple[Array, Array, Array, Array]:
        """For each ending: whether it turns a card up, whether it is a flip, how many of the
        mover's cards it leaves face down, and its `mover_hidden_counts`.
        """
        is_face_down = self.positions.is_face_down[:, MOVER]
        is_hidden = self.positions.ranks[:, MOVER] == HIDDEN
        false_for_pass_and_knock = np.zeros((len(is_face_down), 2), bool)
        turns_card_up = concat(
            is_face_down.repeat(RANK_COUNT, 1) & (not self.rules.place_face_down),
            is_face_down,
            false_for_pass_and_knock,
        )
        uses_hidden_slot = concat(
            is_hidden.repeat(RANK_COUNT, 1), is_hidden, false_for_pass_and_knock
        )
        is_flip = np.arange(turns_card_up.shape[1]) >= self.slot_count * RANK_COUNT
        is_flip[_PASS_AND_KNOCK] = False
        face_down_count = is_face_down.sum(1)[:, None] - turns_card_up
        face_down_count[:, _KNOCK] = 0  # a knock goes out, as if no card were left face down
        hidden_count = is_hidden.sum(1)[:, None] - (uses_hidden_slot & ~is_flip)
        return turns_card_up, is_flip, face_down_count, hidden_count

    def _set_round_end_flags(self, goes_out: Array) -> None:
        """Set `round_goes_on`, `last_turns_follow` and `needs_estimate`."""
        rules, positions = self.rules, self.positions
        is_opponent_out = positions.is_anyone_out[:, None]
        is_past_opening = positions.opening_flips_left == 0
        reaches_turn_limit = (positions.turn_count + 1 >= rules.max_turns) & is_past_opening
        self.round_goes_on = ~(goes_out | is_opponent_out | reaches_turn_limit[:, None])
        next_seat_has_last_turn = self.has_turn_to_come[:, :1] & is_opponent_out
        self.last_turns_follow = np.where(goes_out, rules.last_turn, next_seat_has_last_turn)
        self.needs_estimate = (
            self.round_goes_on | self.last_turns_follow | self._opponents_know_cards
        )

    def _set_margins_and_penalties(self, goes_out: Array) -> Array:
        """Set `margins_if_scored` and `going_out_penalties`.

        Return how far the player who goes out is below the best other score, in standard
        deviations, or zeros if the rules have no penalty for being beaten.
        """
        rules, scores = self.rules, self.expected_scores.scores
        mover_score = self._values_after_each_ending(
            scores[:, MOVER, None], self._changes_by_placing[:, MOVER, ..., SCORE, None]
        ).squeeze(-1)
        # How much the mover's margin changes for each point that is added to whoever is out.
        is_opponent_out = self.positions.is_anyone_out[:, None]
        margin_per_out_point = is_opponent_out / (self.seat_count - 1) - goes_out
        mean_opponent_score = scores[:, OPPONENTS].mean(1)[:, None]
        self.margins_if_scored = (
            mean_opponent_score - mover_score + margin_per_out_point * rules.out_points
        )
        if not out_score_depends_on_others(rules):
            self.going_out_penalties = np.zeros_like(mover_score)
            return np.zeros_like(mover_score)
        out_score, out_lead_z_score = self._out_score_and_lead(mover_score)
        penalty = _penalty_if_beaten(rules, out_score)
        chance_beaten = 0.5 - _centred_cdf(out_lead_z_score)
        self.margins_if_scored += margin_per_out_point * penalty * chance_beaten
        is_anyone_out_after = margin_per_out_point != 0
        reduced_penalty = penalty / (
            1 + penalty / (_MAX_PENALTY_UNITS_BEFORE_OUT * self.point_unit)
        )
        self.going_out_penalties = np.where(is_anyone_out_after, penalty, reduced_penalty)
        self.needs_estimate |= is_anyone_out_after
        return out_lead_z_score

    def _out_score_and_lead(self, mover_score: Array) -> tuple[Array, Array]:
        """Return the score of whoever is out, or else the mover's, and how far it is below the
        best other score, in standard deviations.
        """
        positions, scores = self.positions, self.expected_scores.scores
        is_opponent_out = positions.is_anyone_out[:, None]
        out_opponent_score = scores[np.arange(len(scores)), positions.out_seat][:, None]
        out_score = np.where(is_opponent_out, out_opponent_score, mover_score)
        is_still_in = np.arange(1, self.seat_count) != positions.out_seat[:, None]  # by opponent
        best_score_still_in = np.where(is_still_in, scores[:, OPPONENTS], np.inf).min(1)[:, None]
        best_other_score = np.where(
            is_opponent_out, np.minimum(mover_score, best_score_still_in), best_score_still_in
        )
        lead = best_other_score - out_score + 0.5  # a tie is not beaten
        mean_opponent_hidden_count = (positions.ranks[:, OPPONENTS] == HIDDEN).sum(2).mean(1)
        hidden_count = mean_opponent_hidden_count[:, None] + self.mover_hidden_counts
        std_dev = self.point_unit * np.sqrt(1.5 * hidden_count + 0.5)
        return out_score, lead / std_dev

    def _build_discard_features(self) -> None:
        # (position, rank): what the next player gains by placing that rank in their best slot.
        gains_by_slot = -self._changes_by_placing[:, NEXT_SEAT, ..., SCORE] / self.point_unit
        is_face_down = self.positions.is_face_down[:, NEXT_SEAT, :, None]
        face_down_gain = np.where(is_face_down, gains_by_slot, _IMPOSSIBLE_MOVE_GAIN).max(1)
        face_up_gain = np.where(is_face_down, _IMPOSSIBLE_MOVE_GAIN, gains_by_slot).max(1)
        best_gain = np.maximum(face_down_gain, face_up_gain)
        positive_gains = stack_on_last_axis(
            *(amount_above(gain, 0) for gain in (best_gain, face_down_gain, face_up_gain))
        )
        # The same three gains, averaged over a draw from the stock.
        self._next_seat_draw_gains = (self.draw_chances[:, None] @ positive_gains)[:, 0]
        draw_gain = self._next_seat_draw_gains[:, :1]  # in their best slot
        points_below_mean = self._scaled_points_below_mean()
        seat_after_next = 2 % self.seat_count
        seat_after_next_has_turn = self.has_turn_to_come[:, 1:2].any(1, keepdims=True)
        self.discard_features = np.zeros((len(best_gain), RANK_COUNT + 1, DISCARD_FEATURE_COUNT))
        self.discard_features[:, :RANK_COUNT] = stack_on_last_axis(
            # How much more the next player gains by taking the card than by drawing.
            *(amount_above(best_gain, draw_gain + threshold) for threshold in (-0.5, 0, 0.5, 1.5)),
            amount_above(face_down_gain, draw_gain),
            amount_above(face_up_gain, draw_gain),
            # Whether they would take it, and whether they would put it in a face-down slot.
            best_gain > draw_gain + 0.001,
            face_down_gain > np.maximum(face_up_gain, draw_gain) + 0.001,
            # How low the card is, and how much it would help the player after them.
            *(amount_above(points_below_mean, threshold) for threshold in (-0.5, 0.3, 1)),
            amount_above(self._best_column_gains[:, seat_after_next], 1) * seat_after_next_has_turn,
        )
        self.discard_features *= self.has_turn_to_come[:, :1, None] / (self.seat_count - 1)

    def _scaled_points_below_mean(self) -> Array:
        """(position, rank): how much less the rank scores than an average hidden card."""
        mean_points = self.expected_scores.mean_hidden_points / self.point_unit
        points_below_mean: Array = (
            mean_points - self.expected_scores.points_by_rank / self.point_unit
        )
        return points_below_mean

    def _opponent_features(self) -> Array:
        positions, has_turn_to_come = self.positions, self.has_turn_to_come
        opponent_count = self.seat_count - 1
        # (position, opponent): face-down cards, those that only the owner saw, and that nobody saw.
        face_down_count = positions.is_face_down[:, OPPONENTS].sum(2)
        known_to_owner_count = positions.owner_seen_counts[:, OPPONENTS]
        unseen_count = (positions.ranks[:, OPPONENTS] == HIDDEN).sum(2) - known_to_owner_count
        layout_features = concat(
            self._layout_features[:, OPPONENTS], _FACE_DOWN_ONE_HOT[face_down_count]
        )
        features_by_opponent = concat(
            layout_features * has_turn_to_come[..., None],
            stack_on_last_axis(known_to_owner_count / 2, unseen_count / 4, has_turn_to_come),
        )
        next_draw_gains = self._next_seat_draw_gains * has_turn_to_come[:, :1]
        next_player_features = concat(features_by_opponent[:, 0], next_draw_gains) / opponent_count
        later_player_features = features_by_opponent[:, 1:].sum(1) / opponent_count
        fewest_face_down_one_hot = _FACE_DOWN_ONE_HOT[
            np.where(has_turn_to_come, face_down_count, 0).min(1)
        ]
        known_to_out_player_count = np.where(
            positions.is_anyone_out,
            positions.owner_seen_counts[np.arange(len(positions.out_seat)), positions.out_seat],
            0,
        )
        knowledge_features = stack_on_last_axis(
            known_to_owner_count[:, PREVIOUS_SEAT] / 2,
            unseen_count[:, PREVIOUS_SEAT] / 4,
            known_to_out_player_count / 2,
        )
        return concat(
            next_player_features,
            later_player_features,
            fewest_face_down_one_hot,
            knowledge_features,
        )

    def _table_features(self) -> Array:
        """The features of the piles, the stage of the round and the rules."""
        rules, positions = self.rules, self.positions
        mean_hidden_points = self.expected_scores.mean_hidden_points[:, 0] / self.point_unit
        points_below_mean = self._scaled_points_below_mean()
        turns_per_player = positions.turn_count / self.seat_count
        turns_left = (rules.max_turns - positions.turn_count - 1) / self.seat_count
        is_opening = positions.opening_flips_left > 0
        stock_size = positions.stock_rank_counts.sum(1)

        def draw_points_below_mean(threshold: int) -> Any:
            return (self.draw_chances * amount_above(points_below_mean, threshold)).sum(1)

        features = stack_on_last_axis(
            # How a hidden card compares with the whole pack, and a drawn card with a hidden one.
            mean_hidden_points - full_pack_odds(rules).mean_points / self.point_unit,
            draw_points_below_mean(-9) - 9,  # the plain mean, with outliers clipped
            draw_points_below_mean(0),
            draw_points_below_mean(1),
            # How long the round has run, and how near it is to its end.
            turns_per_player / (turns_per_player + 4),
            amount_above(1 - turns_per_player, 0),
            *(amount_above(1 - turns_left / horizon_turns, 0) for horizon_turns in (1, 2, 4, 12)),
            positions.is_anyone_out,
            # The opening flips.
            is_opening,
            positions.opening_flips_left / 3,
            is_opening * (positions.dealer == MOVER),
            is_opening * positions.dealer / self.seat_count,
            is_opening * (self.slot_count - rules.flips) / 6,
            # How near the stock is to running out.
            amount_above(1 - stock_size / (3 * self.seat_count), 0),
            *_rule_features(rules, self.seat_count),
        )
        return concat(features, self._recent_discard_features())

    def _recent_discard_features(self) -> Array:
        """Where players keep cards face down, what they discard hints at what they kept."""
        positions = self.positions
        was_discarded_by_player = np.arange(TOP_DISCARD_COUNT) < positions.turn_count[:, None]
        is_informative = was_discarded_by_player & self._opponents_know_cards
        points = self.expected_scores.points_by_rank_or_hidden / self.point_unit
        discard_points = points[np.arange(len(points))[:, None], positions.top_discards]
        points_above_mean = (
            discard_points - self.expected_scores.mean_hidden_points / self.point_unit
        )
        top_two_below_mean = amount_above(-points_above_mean[:, :2], 0)
        return concat(
            points_above_mean * is_informative, top_two_below_mean * is_informative[:, :2]
        )


def _penalty_if_beaten(rules: GolfRules, out_score: Array) -> Array:
    """What being beaten adds to that score. It grows with the score if the rules double it."""
    added_at_score_0, added_at_score_1 = (
        total_points(going_out_items(rules, score, lowest_score=-1)) for score in (0, 1)
    )
    added_per_point = added_at_score_1 - added_at_score_0
    penalty_at_score_0 = added_at_score_0 - rules.out_points
    penalty: Array = penalty_at_score_0 + added_per_point * amount_above(out_score, 0)
    return penalty


@lru_cache(maxsize=64)
def _rule_features(rules: GolfRules, seat_count: int) -> tuple[float, ...]:
    scaled_penalty = rules.out_penalty / point_unit(rules)
    return (
        1 / (seat_count - 1),
        seat_count == 2,
        rules.last_turn,
        *(flip_after_discard(rules, face_down_count) == "must" for face_down_count in (1, 2)),
        flip_after_discard(rules, face_down_count=1) == "never",
        rules.flip_without_draw,
        rules.knock,
        rules.place_face_down,
        rules.rows - 2,
        traits(rules).layout_size / 6 - 1,
        not scorer_for(rules).line_masks,  # no column, row or diagonal can match
        scorer_for(rules).pairs_anywhere,
        scaled_penalty / (scaled_penalty + 3),
        rules.out_doubles,
        rules.out_points / (abs(rules.out_points) + 3 * point_unit(rules)),
    )


def _centred_cdf(z_score: Array) -> Array:
    """Roughly the normal CDF minus 0.5, using only operations that all machines round alike."""
    chance_minus_half: Array = z_score / np.sqrt(z_score * z_score + 1.2) / 2
    return chance_minus_half
