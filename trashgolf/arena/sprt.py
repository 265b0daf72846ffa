"""The sequential test of "the first gains nothing" against "it gains a margin".

Two gamblers bet on each deal: one that the first entrant will lead, and one that it will lead by
less than the margin. A gambler who is wrong is playing a fair game at best, and so multiplies his
money by 19 at most once in 19 tests, however the leads are distributed (Ville's inequality).

With leads that are roughly normal, the logarithm of his money is Wald's log-likelihood ratio. The
difference is that he keeps enough back to survive the worst deal that could come. So a run of
level deals, which has no variance, proves only as much as it can against a rare large swing.
"""

from collections.abc import Sequence
from math import inf, log, log1p

from trashgolf._util.values import plain
from trashgolf._util.wording import printable, typed
from trashgolf.arena.accumulator import lead_of
from trashgolf.arena.deals import GameResult
from trashgolf.arena.estimators import Ratio
from trashgolf.arena.results import Sprt
from trashgolf.errors import InvalidArgument

_BOUND = log(0.95 / 0.05)
_AT_RISK = 0.8  # of a gambler's money, on the worst deal that the scores so far allow
_MOST_LOST = 0.95  # on a deal that is worse still
_MOST_LEFT_OUT = 100


class SequentialTest:
    def __init__(self, margin: float) -> None:
        margin = plain(margin)
        if type(margin) not in {int, float} or not 1e-6 <= margin <= 1e6:
            raise InvalidArgument(
                "a sequential test's margin is a positive number of points a round, from 0.000001 "
                f"to 1000000, not {typed(margin)}"
            )
        self._margin = float(margin)
        self._leads = Ratio()
        self._lowest, self._highest = inf, -inf  # of the scores in a round
        self._widest_lead = 0.0  # as if those two met in every round of the longest deal
        self._most_rounds = 1
        self._left_out = 0
        self._for = self._against = 0.0  # the logarithm of each gambler's money

    @property
    def llr(self) -> float:
        """It passes a bound only if that side's gambler has, whatever the other has lost."""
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
            self._bet(-self._widest_lead, self._most_rounds)
        elif forfeiters:
            self._left_out += 1
        else:
            lead, rounds = lead_of(0, games)
            if self._leads.samples:
                self._bet(lead, rounds)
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

    def _bet(self, lead: float, rounds: int) -> None:
        """The stake comes from earlier deals, as a bet is fair only if it is made beforehand."""
        shortfall = self._margin * rounds - lead
        stake = _AT_RISK / (self._widest_lead + self._margin * self._most_rounds)
        if variance := self._leads.variance():
            usual_rounds = self._leads.y / self._leads.samples
            stake = min(stake, self._margin * usual_rounds / variance)  # Kelly's stake
        stake = min(stake, _MOST_LOST / max(abs(lead), abs(shortfall)))
        self._for += log1p(stake * lead)
        self._against += log1p(stake * shortfall)
