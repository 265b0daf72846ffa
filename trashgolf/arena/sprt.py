"""The sequential test of "the first gains nothing" against "it gains a margin".

Each deal updates two test martingales: one grows if the first entrant leads, and one if it leads by
less than the margin. Under its null hypothesis each does not grow on average, so it reaches 19
with a chance of at most 1 in 19, however the leads are distributed (Ville's inequality).

With leads that are roughly normal, a martingale's logarithm is Wald's log-likelihood ratio. The
difference is that each step is capped, so that it stays positive on the worst deal. So a run of
level deals, which has no variance, proves only as much as it can against a rare large swing.
"""

from collections.abc import Sequence
from math import inf, log, log1p

from trashgolf._util.values import to_builtin
from trashgolf._util.wording import printable, quote_with_type
from trashgolf.arena.accumulator import lead_of
from trashgolf.arena.deals import GameResult
from trashgolf.arena.estimators import Ratio
from trashgolf.arena.results import Sprt
from trashgolf.errors import InvalidArgument

_BOUND = log(0.95 / 0.05)
_MAX_LOSS = 0.8  # the most that a martingale may lose on the worst deal that the scores allow
_HARD_MAX_LOSS = 0.95  # on a deal that is worse still
_MOST_LEFT_OUT = 100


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
        self._lowest, self._highest = inf, -inf  # of the scores in a round
        self._widest_lead = 0.0  # as if those two met in every round of the longest deal
        self._most_rounds = 1
        self._left_out = 0
        self._for = self._against = 0.0  # the logarithm of each martingale

    @property
    def llr(self) -> float:
        """It passes a bound only if that side's martingale has, however low the other is."""
        return max(self._for, 0.0) - max(self._against, 0.0)

    @property
    def decision(self) -> str:
        llr = self.llr
        return "better" if llr >= _BOUND else "not-better" if llr <= -_BOUND else "undecided"

    @property
    def has_ended(self) -> bool:
        """It gives up, undecided, on a second entrant that forfeits most deals."""
        is_hopeless = self._left_out >= max(_MOST_LEFT_OUT, self._leads.samples)
        return is_hopeless or self.decision != "undecided"

    def add_deal(self, games: Sequence[GameResult]) -> None:
        """No forfeit helps the first entrant: its own is the worst deal; the other's is skipped."""
        forfeiters = [game.seating[game.forfeit[0]] for game in games if game.forfeit]
        if 0 in forfeiters:
            self._update(-self._widest_lead, self._most_rounds)
        elif forfeiters:
            self._left_out += 1
        else:
            lead, rounds = lead_of(0, games)
            if self._leads.samples:
                self._update(lead, rounds)
            self._leads.add(lead, rounds)
            self._widen(games, rounds)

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

    def _widen(self, games: Sequence[GameResult], rounds: int) -> None:
        scores = [score for game in games for row in game.scores for score in row]
        self._lowest, self._highest = min(self._lowest, *scores), max(self._highest, *scores)
        self._most_rounds = max(self._most_rounds, rounds)
        self._widest_lead = (self._highest - self._lowest) * self._most_rounds

    def _update(self, lead: float, rounds: int) -> None:
        """Update both martingales. The step size comes from earlier deals, to keep them valid."""
        shortfall = self._margin * rounds - lead
        stake = _MAX_LOSS / (self._widest_lead + self._margin * self._most_rounds)
        if variance := self._leads.variance():
            usual_rounds = self._leads.y / self._leads.samples
            stake = min(stake, self._margin * usual_rounds / variance)  # Kelly's stake
        stake = min(stake, _HARD_MAX_LOSS / max(abs(lead), abs(shortfall)))
        self._for += log1p(stake * lead)
        self._against += log1p(stake * shortfall)
