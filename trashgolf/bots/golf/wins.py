"""The mover's chance of winning the game, for each way to end a turn in the game's last round.

Each such way is an "ending". The mover's lead over an opponent is the opponent's final total minus
the mover's, as lower is better. A first guess treats the lead as normally distributed. The
network's second stage corrects that guess, as a lead is far from normal near the end.

`expert` uses it, and tools/train_wins.py trains it, so the features' order and constants are fixed.
Arrays hold a batch of positions, and a comment such as "(position, rank)" names an array's axes.
"""

import numpy as np

from trashgolf.bots.arrays import Array, amount_above, concat, stack_on_last_axis
from trashgolf.bots.golf.features import TurnEndFeatures
from trashgolf.bots.golf.network import Network, split_outputs
from trashgolf.bots.golf.odds import HIDDEN, NO_CARD
from trashgolf.bots.golf.position import MOVER, OPPONENTS

WEIGHTS_FILE = "win_weights.npz"

_MAX_LOG_ODDS = 12
_LOG_ODDS_PER_STD_DEV = 1.7  # this factor makes the logistic curve best match the normal CDF
_HIDDEN_COUNT_ONE_HOT = np.eye(4)[np.minimum(np.arange(16), 3)]  # a row for each count, capped at 3


class WinChanceEstimator:
    """The first guess at the chance of winning, and the features by which the network corrects it.

    `final_margins` are the first stage's estimates for the whole round, and `totals` the seats'
    totals before it, clockwise from the mover. The leader is the opponent whose expected final
    total is lowest. Leads and variances are in units of `point_unit`, about one card's worth.

    Attributes:
        guessed_log_odds: (position, ending, rank left on the pile or NO_CARD), as `final_margins`.
        log_odds_per_lead: (position, ending): how fast the guess grows with the lead.
        ending_features: the network's inputs for each ending.
        shared_features: its inputs that are the same for all endings of a position.
    """

    def __init__(self, turn_features: TurnEndFeatures, final_margins: Array, totals: Array) -> None:
        self.turn_features, expected_scores, point_unit = (
            turn_features,
            turn_features.expected_scores,
            turn_features.point_unit,
        )
        opponent_scores = expected_scores.scores[:, OPPONENTS]
        scores_above_mean = opponent_scores - opponent_scores.mean(1, keepdims=True)
        # (position, opponent): add the mover's margin to this to get the lead over that opponent.
        self._leads_at_zero_margin = (
            scores_above_mean + totals[:, OPPONENTS] - totals[:, MOVER, None]
        ) / point_unit
        self._leader_index = self._leads_at_zero_margin.argmin(1)  # among the opponents
        hidden_count_by_opponent = (turn_features.positions.ranks[:, OPPONENTS] == HIDDEN).sum(2)
        self._leader_hidden_count = self._for_leader(hidden_count_by_opponent)
        # (position, rank): how much more the rank scores than an average hidden card.
        self._points_above_mean = (
            expected_scores.points_by_rank - expected_scores.mean_hidden_points
        ) / point_unit
        self._hidden_card_variance = (
            expected_scores.hidden_rank_chances * self._points_above_mean**2
        ).sum(1)
        self.log_odds_per_lead = _LOG_ODDS_PER_STD_DEV / np.sqrt(self._lead_variance())
        self.guessed_log_odds = self._guess_log_odds(final_margins)
        self.ending_features = self._build_ending_features(final_margins)
        self.shared_features = self._build_shared_features()

    def chances(self, network: Network) -> Array:
        """The chance of winning, for each position, ending and rank left on the pile."""
        _, _, outputs = network.activations(self.ending_features, self.shared_features[:, None])
        log_odds_shift, log_odds_stretch, discard_weights = split_outputs(outputs)
        log_odds = (
            self.guessed_log_odds * (1 + log_odds_stretch[..., None]) + log_odds_shift[..., None]
        )
        lead_change_by_discard = discard_weights @ self.turn_features.discard_features.swapaxes(
            1, 2
        )
        return logistic(log_odds + lead_change_by_discard * self.log_odds_per_lead[..., None])

    def _for_leader(self, by_opponent: Array) -> Array:
        """Pick the leader's value from an array with the axes (position, opponent)."""
        values: Array = by_opponent[np.arange(len(by_opponent)), self._leader_index]
        return values

    def _lead_variance(self) -> Array:
        """(position, ending): the variance of the lead over the leader. It is never 0."""
        turn_features = self.turn_features
        combined_hidden_count = (
            turn_features.mover_hidden_counts + self._leader_hidden_count[:, None]
        )
        from_hidden_cards = 0.8 * self._hidden_card_variance[:, None] * combined_hidden_count
        from_turns_to_come = (
            2 * turn_features.round_goes_on + turn_features.last_turns_follow + 0.01
        )
        variance: Array = from_hidden_cards + from_turns_to_come
        return variance

    def _guess_log_odds(self, final_margins: Array) -> Array:
        log_odds_per_lead = self.log_odds_per_lead[..., None]
        # The odds of losing are taken to be the sum of the odds of losing to each opponent.
        losing_log_odds_by_opponent = -log_odds_per_lead * self._leads_at_zero_margin[:, None]
        log_odds_at_zero_margin = -np.logaddexp.reduce(losing_log_odds_by_opponent, axis=2)
        log_odds_from_margin = log_odds_per_lead * final_margins / self.turn_features.point_unit
        log_odds: Array = log_odds_from_margin + log_odds_at_zero_margin[..., None]
        return log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)

    def _build_ending_features(self, final_margins: Array) -> Array:
        """The first stage's features for each ending, and more. The constants bring them near 1."""
        turn_features = self.turn_features
        log_odds = self.guessed_log_odds[..., NO_CARD].clip(-6, 6)
        lead_at_zero_margin = self._for_leader(self._leads_at_zero_margin)[:, None]
        final_lead = final_margins[..., NO_CARD] / turn_features.point_unit + lead_at_zero_margin
        current_lead = (
            turn_features.margins_if_scored / turn_features.point_unit + lead_at_zero_margin
        )
        lead_features = stack_on_last_axis(
            log_odds.clip(-3, 3) / 2,
            # How clearly the guess says that the mover wins, and then that the mover loses.
            *(amount_above(log_odds, threshold) / 2 for threshold in (0.5, 2)),
            *(amount_above(-log_odds, threshold) / 2 for threshold in (0.5, 2)),
            (final_lead / 3).clip(-3, 3),
            (current_lead / 2).clip(-3, 3),
            self.log_odds_per_lead.clip(0, 3),
            turn_features.round_goes_on,
        )
        return concat(
            turn_features.ending_features,
            lead_features,
            _HIDDEN_COUNT_ONE_HOT[turn_features.mover_hidden_counts],
            dtype=turn_features.ending_features.dtype,
        )

    def _build_shared_features(self) -> Array:
        """The first stage's shared features, and more about lucky cards and the leader."""
        turn_features, leads = self.turn_features, self._leads_at_zero_margin
        is_very_low_rank = self._points_above_mean < -2.5
        chance_of_very_low_card = (
            turn_features.expected_scores.hidden_rank_chances * is_very_low_rank
        ).sum(1)
        gain_by_low_rank = amount_above(-self._points_above_mean, 1.5)
        expected_gain_from_low_draw = (turn_features.draw_chances * gain_by_low_rank).sum(1)
        leader_moves_next = self._leader_index == 0
        rough_count_of_close_opponents = np.exp(self._for_leader(leads)[:, None] - leads).sum(1)
        luck_and_leader_features = stack_on_last_axis(
            self._hidden_card_variance.clip(0, 6) / 2,
            chance_of_very_low_card * 10,
            expected_gain_from_low_draw.clip(0, 1) * 4,
            leader_moves_next,
            self._for_leader(turn_features.has_turn_to_come),
            turn_features.has_turn_to_come.sum(1) / turn_features.seat_count,
            rough_count_of_close_opponents / 2,
        )
        return concat(
            turn_features.shared_features,
            luck_and_leader_features,
            _HIDDEN_COUNT_ONE_HOT[self._leader_hidden_count],
        )


def logistic(log_odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chances
