"""Inputs for the network: how many points each possible column can expect to save by later draws.

`features` uses these tables, which are computed once for a set of rules. A rank is its index in
`RANKS`, or HIDDEN. A column is its sorted ranks, and its id is its index among all possible
columns. A comment such as "(column, rank)" names an array's axes, and the position axis runs over
the game states that are evaluated together.
"""

from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from trashgolf.bots.arrays import Array, amount_above, concat, stack_on_last_axis
from trashgolf.bots.golf.odds import HIDDEN, RANK_COUNT, HiddenCardOdds, full_pack_odds, point_unit
from trashgolf.engine.golf.score import scorer_for
from trashgolf.rules.options import GolfRules

_IMPOSSIBLE_MOVE_GAIN = -99.0


class ColumnGains:
    """Tables of the points that each column can save, in units of `point_unit` (about a card)."""

    def __init__(self, rules: GolfRules) -> None:
        self._rules, odds = rules, full_pack_odds(rules)
        columns, self._id_by_ranks, self._id_after_placing = _column_tables(rules.rows)
        is_hidden = columns == HIDDEN
        hidden_count, draw_chances = is_hidden.sum(1), np.array(odds.rank_chances)
        scores = _expected_scores(odds, columns) / point_unit(rules)
        gains = scores[:, None, None] - scores[self._id_after_placing]  # (column, row, rank)
        gain_on_face_down = np.where(is_hidden[..., None], gains, _IMPOSSIBLE_MOVE_GAIN).max(1)
        gain_on_face_up = np.where(is_hidden[..., None], _IMPOSSIBLE_MOVE_GAIN, gains).max(1)
        # (column, rank): the gain from placing that rank in the best row.
        self.best_gains = best_gains = np.maximum(gain_on_face_down, gain_on_face_up)

        def gain_after(draw_count: int, ids_after_placing: Array) -> Array:
            """Each column's expected gain from that many draws. The ids are (column, row, rank)."""
            score_after = scores
            for _ in range(draw_count):
                best_score_if_placed = score_after[ids_after_placing].min(1)
                score_after = np.minimum(best_score_if_placed, score_after[:, None]) @ draw_chances
            gain: Array = scores - score_after
            return gain

        # Placing on a face-down slot is ruled out here, by leaving the column as it is.
        ids_after_face_up_only = np.where(
            is_hidden[..., None], np.arange(len(columns))[:, None, None], self._id_after_placing
        )
        gains_by_draw_count = [gain_after(count, self._id_after_placing) for count in (1, 2, 4)]
        self._constant_features = stack_on_last_axis(
            # The gain from 1, 2 and 4 draws, kept apart by the number of hidden cards.
            *(
                gain * applies
                for gain in gains_by_draw_count
                for applies in (hidden_count == 0, hidden_count == 1, hidden_count > 1)
            ),
            # The gain that is possible without turning a card up.
            *(gain_after(count, ids_after_face_up_only) * (hidden_count > 0) for count in (1, 3)),
            hidden_count == 0,
            hidden_count == 1,
            (hidden_count == 0) & (columns[:, 0] == columns[:, -1]),  # finished, and of one rank
        )
        # How far each drawn rank's gain is above several thresholds.
        self._features_by_drawn_rank = stack_on_last_axis(
            *(amount_above(best_gains.T, threshold) for threshold in (0, 1, 2)),
            *(
                amount_above(gain.T, threshold)
                for gain in (gain_on_face_down, gain_on_face_up)
                for threshold in (0, 1)
            ),
            gain_on_face_up.T > 0.01,  # whether it improves on a face-up card
        ).reshape(RANK_COUNT, -1)
        self._features_by_discard_rank = amount_above(best_gains.T, 0.5)

    def column_ids(self, layouts: Array) -> Array:
        """The id of each column of each layout. The last axis of `layouts` is the slot."""
        grids = layouts.reshape(*layouts.shape[:-1], self._rules.rows, -1)
        column_ids: Array = self._id_by_ranks[
            tuple(grids[..., row, :] for row in range(self._rules.rows))
        ]
        return column_ids

    def column_ids_after(self, layouts: Array) -> Array:
        """(position, slot, rank): the id of the slot's column after that rank is placed there."""
        grids = layouts.reshape(len(layouts), self._rules.rows, -1)
        current_ids = np.tile(self.column_ids(layouts), self._rules.rows)
        row_in_sorted_column = (grids[:, :, None] > grids[:, None]).sum(2).reshape(layouts.shape)
        column_ids: Array = self._id_after_placing[current_ids, row_in_sorted_column]
        return column_ids

    def features(
        self, column_ids: Array, draw_chances: Array, discard_chances: Array, dtype: Any
    ) -> Array:
        """The features of each position's columns.

        The last two features are the gains expected from the previous player's discard.
        `discard_chances` is (position, 2, rank): two estimates of which rank that will be.
        """
        position_indexes = np.arange(len(column_ids))[:, None]
        draw_features = (draw_chances @ self._features_by_drawn_rank).reshape(
            len(column_ids), len(self._constant_features), -1
        )
        discard_features = discard_chances @ self._features_by_discard_rank
        constant_features = self._constant_features.take(column_ids, 0)
        return concat(
            constant_features,
            draw_features[position_indexes, column_ids],
            discard_features[position_indexes, :, column_ids],
            dtype=dtype,
        )


column_gains_for = lru_cache(maxsize=32)(ColumnGains)


@lru_cache
def _column_tables(row_count: int) -> tuple[Array, Array, Array]:
    """Return every column, a table from ranks to ids, and each id after a card is placed."""
    columns = np.array([*combinations_with_replacement(range(RANK_COUNT + 1), row_count)])
    id_by_sorted_ranks = np.zeros((RANK_COUNT + 1,) * row_count, np.intp)
    id_by_sorted_ranks[tuple(columns.T)] = np.arange(len(columns))
    id_by_ranks = id_by_sorted_ranks[tuple(np.sort(np.indices(id_by_sorted_ranks.shape), axis=0))]
    is_placed = np.eye(row_count, dtype=bool)[:, None]
    new_columns = np.where(is_placed, np.arange(RANK_COUNT)[:, None], columns[:, None, None])
    return columns, id_by_ranks, id_by_ranks[tuple(np.moveaxis(new_columns, -1, 0))]


def _expected_scores(odds: HiddenCardOdds, columns: Array) -> Array:
    """The expected score of each column, apart from the rest of the layout."""
    bonus = np.array(odds.bonuses.bonus_points(scorer_for(odds.rules).column_masks[0]))
    same_rank_chances = np.array(
        [odds.same_rank_chances(count) for count in range(columns.shape[1] + 1)]
    )
    is_hidden = columns == HIDDEN
    can_match = ((columns[..., None] == np.arange(RANK_COUNT)) | is_hidden[..., None]).all(1)
    score_without_matches = np.array([*odds.points_by_rank, odds.mean_points])[columns].sum(1)
    scores: Array = (
        score_without_matches + (can_match * same_rank_chances[is_hidden.sum(1)]) @ bonus
    )
    return scores
