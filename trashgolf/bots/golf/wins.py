"""The chance of winning after each way to end a turn, in the last round of a game.

A first guess treats the final lead as normally distributed around the expected margin. The
network's second stage corrects that guess, as a lead is far from normal near the end.
`expert` uses it, and tools/train_wins.py trains it.
"""

import numpy as np

from trashgolf.bots.golf.features import Endings
from trashgolf.bots.golf.network import Network
from trashgolf.bots.golf.odds import HIDDEN
from trashgolf.bots.golf.position import Array, concat, excess_over, stack_last

WEIGHTS = "win_weights.npz"

_MAX_LOG_ODDS = 12
_LOG_ODDS_PER_DEVIATION = 1.7  # with which the logistic curve is closest to the normal one
_UNKNOWN_ONE_HOT = np.eye(4)[np.minimum(np.arange(16), 3)]


class WinInputs:
    """The inputs of the second stage. Leads are in `card_unit`s.

    `margins` are the first stage's estimates, and `totals` the seats' totals before this round,
    clockwise from the mover. Like `margins`, `guess` is by position, ending and the top discard.
    It is in log odds, and `slope` is how much it grows with the lead.
    """

    def __init__(self, endings: Endings, margins: Array, totals: Array) -> None:
        self.endings, unit, expectation = endings, endings.unit, endings.expected
        scores = expectation.scores[:, 1:, 0]
        # The lead over one rival is the margin plus that rival's offset.
        offsets = (scores - scores.mean(1, keepdims=True) + totals[:, 1:] - totals[:, :1]) / unit
        deviations = (expectation.points[:, :HIDDEN] - expectation.points[:, HIDDEN:]) / unit
        variance = (expectation.chances * deviations**2).sum(1)
        rows, rival = np.arange(len(offsets)), offsets.argmin(1)
        rival_unknown = (endings.positions.cards[rows, rival + 1] == HIDDEN).sum(1)
        unknown_count = endings.unknown + rival_unknown[:, None]
        future_variance = 2 * endings.plays_on + endings.others_play + 0.01
        self.slope = _LOG_ODDS_PER_DEVIATION / np.sqrt(
            0.8 * variance[:, None] * unknown_count + future_variance
        )
        rivals_log_odds = -np.logaddexp.reduce(-self.slope[..., None] * offsets[:, None], axis=2)
        guess = self.slope[..., None] * margins / unit + rivals_log_odds[..., None]
        self.guess = guess.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        log_odds, rival_offset = self.guess[..., HIDDEN].clip(-6, 6), offsets[rows, rival, None]
        own_features = stack_last(
            log_odds.clip(-3, 3) / 2,
            *(excess_over(side * log_odds, level) / 2 for side in (1, -1) for level in (0.5, 2)),
            ((margins[..., HIDDEN] / unit + rival_offset) / 3).clip(-3, 3),
            ((endings.margins / unit + rival_offset) / 2).clip(-3, 3),
            self.slope.clip(0, 3),
            endings.plays_on,
        )
        self.own = concat(
            endings.own, own_features, _UNKNOWN_ONE_HOT[endings.unknown], dtype=endings.own.dtype
        )
        shared_features = stack_last(
            variance.clip(0, 6) / 2,
            (expectation.chances * (deviations < -2.5)).sum(1) * 10,
            (endings.draw_chances * excess_over(-deviations, 1.5)).sum(1).clip(0, 1) * 4,
            rival == 0,
            endings.yet_to_move[rows, rival],
            endings.yet_to_move.sum(1) / endings.seats,
            np.exp(rival_offset - offsets).sum(1) / 2,  # roughly how many rivals are close
        )
        self.shared = concat(endings.shared, shared_features, _UNKNOWN_ONE_HOT[rival_unknown])

    def chances(self, network: Network) -> Array:
        """By position, ending and the rank left on the pile."""
        outputs = network.layers(self.own, self.shared[:, None])[-1]
        by_discard = outputs[..., 2:] @ self.endings.discard_features.swapaxes(1, 2)
        log_odds = self.guess * (1 + outputs[..., 1:2]) + outputs[..., :1]
        return logistic(log_odds + by_discard * self.slope[..., None])


def logistic(log_odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chances
