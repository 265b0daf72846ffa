"""A sequential test of whether the first entrant gains nothing, or a given margin, on the second.

Each deal updates two test martingales: one grows if the first entrant leads, and one if it leads by
less than the margin. Under its null hypothesis each does not grow on average, so it reaches 19
with a chance of at most 1 in 19, however the leads are distributed (Ville's inequality).

With leads that are roughly normal, a martingale's logarithm is Wald's log-likelihood ratio. The
difference is that each step is capped, so that it stays positive on the worst deal. The cap also
stops a series of tied deals, which has no variance, from ruling out a rare large lead too soon.
"""

from collections.abc import Sequence
from math import inf, log, log1p

from trashgolf._util.values import to_builtin
from trashgolf._util.wording import printable, quote_with_type
from trashgolf.arena.accumulator import lead_and_rounds
from trashgolf.arena.deals import GameResult
from trashgolf.arena.estimators import Ratio
from trashgolf.arena.results import Sprt
from trashgolf.errors import InvalidArgument

_BOUND = log(0.95 / 0.05)
_MAX_LOSS = 0.8  # the share that a martingale may lose on the worst deal of the scores so far
_HARD_MAX_LOSS = 0.95  # the most that it may lose on a deal that is worse than any before
_MAX_SKIPPED_DEALS = 100


class SequentialTest:
    def __init__(self, margin: float) -> None:
        margin = to_builtin(margin)
        if type(margin) not in {int, float} or not 1e-6 <= margin <= 1e6:
            raise InvalidArgument(
                "a sequential test's margin is a positive number of points a round, from 0.000001 "
                f"to 1000000, not {quote_with_type(margin)}"
            )
        self._margin = float(margin)
        self._leads = Ratio()
        self._min_score, self._max_score = inf, -inf  # in any one round
        self._max_lead = 0.0  # the range of scores times the rounds of the longest deal
        self._max_rounds = 1
        self._skipped_deals = 0
        self._log_for = self._log_against = 0.0  # the logarithm of each martingale

    @property
    def llr(self) -> float:
        """The log-likelihood ratio. It passes a bound only if that side's martingale has."""
        return max(self._log_for, 0.0) - max(self._log_against, 0.0)

    @property
    def decision(self) -> str:
        llr = self.llr
        return "better" if llr >= _BOUND else "not-better" if llr <= -_BOUND else "undecided"

    @property
    def has_ended(self) -> bool:
        """Whether the test is decided, or abandoned as the second entrant mostly forfeits."""
        too_many_skipped = self._skipped_deals >= max(_MAX_SKIPPED_DEALS, self._leads.samples)
        return too_many_skipped or self.decision != "undecided"

    def add_deal(self, games: Sequence[GameResult]) -> None:
        """Update the test so that no forfeit helps the first entrant.

        Its own forfeit counts as the worst possible deal. A deal that the other forfeits is
        skipped.
        """
        forfeiters = [game.seating[game.forfeit[0]] for game in games if game.forfeit]
        if 0 in forfeiters:
            self._update(-self._max_lead, self._max_rounds)
        elif forfeiters:
            self._skipped_deals += 1
        else:
            lead, rounds = lead_and_rounds(0, games)
            if self._leads.samples:
                self._update(lead, rounds)
            self._leads.add(lead, rounds)
            self._update_extremes(games, rounds)

    def result(self) -> Sprt:
        return Sprt(self.decision, self.llr, -_BOUND, _BOUND, self._margin)

    def verdict(self, names: Sequence[str]) -> str:
        first, second = map(printable, names)
        margin = f"{self._margin:g} point{'s' * (self._margin != 1)} a round"
        return {
            "better": f"{first} is better: it gains points on {second}.",
            "not-better": f"{first} is not better: it does not gain {margin} on {second}.",
            "undecided": f"It is undecided whether {first} gains {margin} on {second}.",
        }[self.decision]

    def _update_extremes(self, games: Sequence[GameResult], rounds: int) -> None:
        scores = [score for game in games for row in game.scores for score in row]
        self._min_score = min(self._min_score, *scores)
        self._max_score = max(self._max_score, *scores)
        self._max_rounds = max(self._max_rounds, rounds)
        self._max_lead = (self._max_score - self._min_score) * self._max_rounds

    def _update(self, lead: float, rounds: int) -> None:
        """Update both martingales. The step size comes from earlier deals, to keep them valid."""
        shortfall = self._margin * rounds - lead
        step_size = _MAX_LOSS / (self._max_lead + self._margin * self._max_rounds)
        if variance := self._leads.variance():
            mean_rounds = self._leads.y / self._leads.samples
            step_size = min(step_size, self._margin * mean_rounds / variance)  # the Kelly criterion
        step_size = min(step_size, _HARD_MAX_LOSS / max(abs(lead), abs(shortfall)))
        self._log_for += log1p(step_size * lead)
        self._log_against += log1p(step_size * shortfall)
