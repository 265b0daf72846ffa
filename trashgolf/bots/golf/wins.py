"""The chance of winning after each ending, or way to end a turn, in the last round of a game.

A first guess treats the lead, a rival's final total minus the mover's, as normally distributed. The
network's second stage corrects that guess, as a lead is far from normal near the end.
`expert` uses it, and tools/train_wins.py trains it. A position is one game, seen by its mover.
"""

import numpy as np

from trashgolf.bots.golf.features import TurnEndings
from trashgolf.bots.golf.network import Network
from trashgolf.bots.golf.odds import HIDDEN, NO_CARD, RANK_COUNT
from trashgolf.bots.golf.position import Array, concat, excess_over, stack_last

WEIGHTS_FILE = "win_weights.npz"

_MAX_LOG_ODDS = 12
_LOG_ODDS_PER_DEVIATION = 1.7  # with which the logistic curve is closest to the normal one
_HIDDEN_COUNT_ONE_HOT = np.eye(4)[np.minimum(np.arange(16), 3)]  # a row for each count, capped at 3


class WinInputs:
    """The inputs of the second stage. Points are divided by `point_scale`.

    `margins` are the first stage's estimates, and `totals` the seats' totals before this round,
    clockwise from the mover. `margins` and `guessed_log_odds` have the axes (position, ending, rank
    left on the pile or NO_CARD). `slope` is how much the guess grows with the lead.
    """

    def __init__(self, endings: TurnEndings, margins: Array, totals: Array) -> None:
        self.endings, scale, expectation = endings, endings.scale, endings.expectation
        scores = expectation.scores[:, 1:, 0]
        # The lead over one rival is the margin plus that rival's offset.
        offsets = (scores - scores.mean(1, keepdims=True) + totals[:, 1:] - totals[:, :1]) / scale
        deviations = (expectation.points[:, :RANK_COUNT] - expectation.points[:, HIDDEN:]) / scale
        variance = (expectation.hidden_chances * deviations**2).sum(1)
        rows, best_rival = np.arange(len(offsets)), offsets.argmin(1)
        rival_hidden_count = (endings.positions.ranks[rows, best_rival + 1] == HIDDEN).sum(1)
        hidden_count = endings.hidden_counts + rival_hidden_count[:, None]
        future_variance = 2 * endings.round_goes_on + endings.last_turns_follow + 0.01
        self.slope = _LOG_ODDS_PER_DEVIATION / np.sqrt(
            0.8 * variance[:, None] * hidden_count + future_variance
        )
        rivals_log_odds = -np.logaddexp.reduce(-self.slope[..., None] * offsets[:, None], axis=2)
        guess = self.slope[..., None] * margins / scale + rivals_log_odds[..., None]
        self.guessed_log_odds = guess.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        log_odds = self.guessed_log_odds[..., NO_CARD].clip(-6, 6)
        rival_offset = offsets[rows, best_rival, None]
        extra_per_ending = stack_last(
            log_odds.clip(-3, 3) / 2,
            *(excess_over(side * log_odds, level) / 2 for side in (1, -1) for level in (0.5, 2)),
            ((margins[..., NO_CARD] / scale + rival_offset) / 3).clip(-3, 3),
            ((endings.margins / scale + rival_offset) / 2).clip(-3, 3),
            self.slope.clip(0, 3),
            endings.round_goes_on,
        )
        base, hidden_one_hot = endings.ending_features, _HIDDEN_COUNT_ONE_HOT[endings.hidden_counts]
        self.ending_features = concat(base, extra_per_ending, hidden_one_hot, dtype=base.dtype)
        extra_shared = stack_last(
            variance.clip(0, 6) / 2,
            (expectation.hidden_chances * (deviations < -2.5)).sum(1) * 10,
            (endings.draw_chances * excess_over(-deviations, 1.5)).sum(1).clip(0, 1) * 4,
            best_rival == 0,
            endings.yet_to_move[rows, best_rival],
            endings.yet_to_move.sum(1) / endings.seat_count,
            np.exp(rival_offset - offsets).sum(1) / 2,  # roughly how many rivals are close
        )
        rival_one_hot = _HIDDEN_COUNT_ONE_HOT[rival_hidden_count]
        self.shared_features = concat(endings.shared_features, extra_shared, rival_one_hot)

    def chances(self, network: Network) -> Array:
        """The chance of winning, for each position, ending and rank left on the pile."""
        _, _, outputs = network.layers(self.ending_features, self.shared_features[:, None])
        by_discard = outputs[..., 2:] @ self.endings.discard_features.swapaxes(1, 2)
        log_odds = self.guessed_log_odds * (1 + outputs[..., 1:2]) + outputs[..., :1]
        return logistic(log_odds + by_discard * self.slope[..., None])


def logistic(log_odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chances
