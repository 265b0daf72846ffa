"""Inputs for the network: how many points each possible column can expect to save by later draws.

`features` uses these tables, which are computed once for a set of rules.
"""

from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from trashgolf.bots.golf.odds import HIDDEN, Odds, card_unit, pack_odds
from trashgolf.bots.golf.position import Array, concat, excess_over, stack_last
from trashgolf.engine.golf.score import scorer_for
from trashgolf.rules.options import GolfRules

_NO_SUCH_MOVE = -99.0


class ColumnGains:
    """Expected gains, in `card_unit`s, for every possible column, indexed by its sorted cards."""

    def __init__(self, rules: GolfRules) -> None:
        self._rules, odds = rules, pack_odds(rules)
        cards, self._indexes, self._index_after_placing = _column_tables(rules.rows)
        is_hidden = cards == HIDDEN
        hidden_count, chances = is_hidden.sum(1), np.array(odds.chances)
        scores = _expected_scores(odds, cards) / card_unit(rules)
        gains = scores[:, None, None] - scores[self._index_after_placing]
        gain_on_face_down = np.where(is_hidden[..., None], gains, _NO_SUCH_MOVE).max(1)
        gain_on_face_up = np.where(is_hidden[..., None], _NO_SUCH_MOVE, gains).max(1)
        # By column and rank.
        self.best_gains = best_gains = np.maximum(gain_on_face_down, gain_on_face_up)

        def gain_after(draws: int, transitions: Array) -> Array:
            score_after = scores
            for _ in range(draws):
                score_after = (
                    np.minimum(score_after[transitions].min(1), score_after[:, None]) @ chances
                )
            gain: Array = scores - score_after
            return gain

        face_up_transitions = np.where(
            is_hidden[..., None], np.arange(len(cards))[:, None, None], self._index_after_placing
        )
        gains_by_draw_count = [gain_after(draws, self._index_after_placing) for draws in (1, 2, 4)]
        self._fixed_features = stack_last(
            *(
                gain * mask
                for gain in gains_by_draw_count
                for mask in (hidden_count == 0, hidden_count == 1, hidden_count > 1)
            ),
            *(gain_after(draws, face_up_transitions) * (hidden_count > 0) for draws in (1, 3)),
            hidden_count == 0,
            hidden_count == 1,
            (hidden_count == 0) & (cards[:, 0] == cards[:, -1]),
        )
        self._features_by_drawn_rank = stack_last(
            *(excess_over(best_gains.T, threshold) for threshold in (0, 1, 2)),
            *(
                excess_over(gain.T, threshold)
                for gain in (gain_on_face_down, gain_on_face_up)
                for threshold in (0, 1)
            ),
            gain_on_face_up.T > 0.01,
        ).reshape(HIDDEN, -1)
        self._features_by_discard_rank = excess_over(best_gains.T, 0.5)

    def indexes(self, cards: Array) -> Array:
        """The index of each column of each layout. The last axis of `cards` is the slot."""
        rows = cards.reshape(*cards.shape[:-1], self._rules.rows, -1)
        indexes: Array = self._indexes[tuple(rows[..., row, :] for row in range(self._rules.rows))]
        return indexes

    def indexes_after(self, cards: Array) -> Array:
        """By position, slot and rank: the column's index after that rank is placed there."""
        rows = cards.reshape(len(cards), self._rules.rows, -1)
        columns = np.tile(self.indexes(cards), self._rules.rows)
        sorted_positions = (rows[:, :, None] > rows[:, None]).sum(2).reshape(cards.shape)
        indexes: Array = self._index_after_placing[columns, sorted_positions]
        return indexes

    def features(
        self, columns: Array, draw_chances: Array, discard_chances: Array, dtype: Any
    ) -> Array:
        """The features of each position's columns. The last two use `discard_chances`."""
        positions = np.arange(len(columns))[:, None]
        by_draw = (draw_chances @ self._features_by_drawn_rank).reshape(
            len(columns), len(self._fixed_features), -1
        )
        by_discard = (discard_chances @ self._features_by_discard_rank)[positions, :, columns]
        return concat(
            self._fixed_features.take(columns, 0),
            by_draw[positions, columns],
            by_discard,
            dtype=dtype,
        )


column_gains_for = lru_cache(maxsize=32)(ColumnGains)


@lru_cache
def _column_tables(rows: int) -> tuple[Array, Array, Array]:
    """Every sorted column; its index by its cards; and its index after a card is placed."""
    cards = np.array([*combinations_with_replacement(range(HIDDEN + 1), rows)])
    indexes = np.zeros((HIDDEN + 1,) * rows, np.intp)
    indexes[tuple(cards.T)] = np.arange(len(cards))
    indexes = indexes[tuple(np.sort(np.indices(indexes.shape), axis=0))]
    is_placed = np.eye(rows, dtype=bool)[:, None]
    new_columns = np.where(is_placed, np.arange(HIDDEN)[:, None], cards[:, None, None])
    return cards, indexes, indexes[tuple(np.moveaxis(new_columns, -1, 0))]


def _expected_scores(odds: Odds, cards: Array) -> Array:
    """The expected score of each column, apart from the rest of the layout."""
    bonus = np.array(odds.bonuses.bonus_points(scorer_for(odds.rules).columns[0]))
    match_chances = np.array([odds.match_chances(hidden) for hidden in range(cards.shape[1] + 1)])
    is_hidden = cards == HIDDEN
    can_match = ((cards[..., None] == np.arange(HIDDEN)) | is_hidden[..., None]).all(1)
    without_matches = np.array([*odds.points, odds.mean])[cards].sum(1)
    scores: Array = without_matches + (can_match * match_chances[is_hidden.sum(1)]) @ bonus
    return scores
