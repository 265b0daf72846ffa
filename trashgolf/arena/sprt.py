"""A sequential probability ratio test (SPRT) of two entrants.

It decides between two hypotheses: the first entrant is no better than the second, or it is better
by the target margin, in points per round. A deal's lead is the first entrant's margin, added up
over all of the deal's rounds.

Each deal updates two test martingales: one grows if the first entrant leads, and one if it leads by
less than the target. Under its null hypothesis each does not grow on average, so it reaches the
threshold, 0.95 / 0.05 = 19, with a chance of at most 1 in 19, however the leads are distributed
(Ville's inequality).

With leads that are roughly normal, a martingale's logarithm is Wald's log-likelihood ratio. The
difference is that each step is capped, so that it stays positive on the worst deal. The cap also
stops a series of tied deals, which has no variance, from ruling out a rare large lead too soon.
"""

from collections.abc import Sequence
from math import inf, log, log1p

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import printable, quote_with_type
from trashgolf.arena.accumulator import forfeiting_entrants, total_margin_and_round_count
from trashgolf.arena.deals import GameResult
from trashgolf.arena.estimators import RatioEstimator
from trashgolf.arena.results import Sprt
from trashgolf.errors import InvalidArgument

_LLR_BOUND = log(0.95 / 0.05)  # a log-likelihood ratio beyond this decides the test
_MAX_LOSS_FRACTION = 0.8  # what a martingale may lose on the worst deal that past scores allow
_MAX_OUTLIER_LOSS_FRACTION = 0.95  # what it may lose on a deal that is worse than any before
_MAX_SKIPPED_DEALS = 100


class SequentialTest:
    def __init__(self, margin: float) -> None:
        margin = to_builtin(margin)
        if type(margin) not in {int, float} or not 1e-6 <= margin <= 1e6:
            raise InvalidArgument(
                "a sequential test's margin is a positive number of points a round, from 0.000001 "
                f"to 1000000, not {quote_with_type(margin)}"
            )
        self._target_margin = float(margin)
        self._lead_per_round = RatioEstimator()
        self._min_score, self._max_score = inf, -inf  # in any one round
        self._max_lead = 0.0  # the range of scores times the rounds of the longest deal
        self._max_round_count = 1
        self._skipped_deal_count = 0
        self._log_evidence_better = self._log_evidence_not_better = 0.0  # ln of each martingale

    @property
    def llr(self) -> float:
        """The log-likelihood ratio. It passes a bound only if that side's martingale has."""
        return max(self._log_evidence_better, 0.0) - max(self._log_evidence_not_better, 0.0)

    @property
    def decision(self) -> str:
        if self.llr >= _LLR_BOUND:
            return "better"
        return "not-better" if self.llr <= -_LLR_BOUND else "undecided"

    @property
    def has_ended(self) -> bool:
        """Whether the test is decided, or abandoned as the second entrant mostly forfeits."""
        skip_limit = max(_MAX_SKIPPED_DEALS, self._lead_per_round.sample_count)
        return self._skipped_deal_count >= skip_limit or self.decision != "undecided"

    def add_deal(self, game_results: Sequence[GameResult]) -> None:
        """Update the test so that no forfeit helps the first entrant.

        Its own forfeit counts as the worst possible deal. A deal that the other forfeits is
        skipped.
        """
        forfeiters = forfeiting_entrants(game_results)
        if 0 in forfeiters:
            self._update_martingales(-self._max_lead, self._max_round_count)
        elif forfeiters:
            self._skipped_deal_count += 1
        else:
            lead, round_count = total_margin_and_round_count(0, game_results)
            if self._lead_per_round.sample_count:
                self._update_martingales(lead, round_count)
            self._lead_per_round.add(lead, round_count)
            self._update_extremes(game_results, round_count)

    def result(self) -> Sprt:
        return Sprt(self.decision, self.llr, -_LLR_BOUND, _LLR_BOUND, self._target_margin)

    def verdict_sentence(self, names: Sequence[str]) -> str:
        first, second = map(printable, names)
        unit = "point" if self._target_margin == 1 else "points"
        margin_text = f"{self._target_margin:g} {unit} a round"
        return {
            "better": f"{first} is better: it gains points on {second}.",
            "not-better": f"{first} is not better: it does not gain {margin_text} on {second}.",
            "undecided": f"It is undecided whether {first} gains {margin_text} on {second}.",
        }[self.decision]

    def _update_extremes(self, game_results: Sequence[GameResult], round_count: int) -> None:
        scores = [
            score
            for game_result in game_results
            for round_scores in game_result.scores
            for score in round_scores
        ]
        self._min_score = min(self._min_score, *scores)
        self._max_score = max(self._max_score, *scores)
        self._max_round_count = max(self._max_round_count, round_count)
        self._max_lead = (self._max_score - self._min_score) * self._max_round_count

    def _update_martingales(self, lead: float, round_count: int) -> None:
        """The step size comes from earlier deals, which keeps the martingales valid."""
        shortfall = self._target_margin * round_count - lead
        step_size = _MAX_LOSS_FRACTION / (
            self._max_lead + self._target_margin * self._max_round_count
        )
        if variance := self._lead_per_round.sample_variance():
            total_round_count = self._lead_per_round.sum_y  # the ratio's denominator
            mean_round_count = total_round_count / self._lead_per_round.sample_count
            # Kelly criterion: the step size at which the martingale grows fastest.
            kelly_step_size = self._target_margin * mean_round_count / variance
            step_size = min(step_size, kelly_step_size)
        step_size = min(step_size, _MAX_OUTLIER_LOSS_FRACTION / max(abs(lead), abs(shortfall)))
        self._log_evidence_better += log1p(step_size * lead)
        self._log_evidence_not_better += log1p(step_size * shortfall)
