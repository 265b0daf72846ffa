"""Means and 95% intervals from running sums, with one deal as one sample.

The sums are integers, so no rounding error builds up in a long run.
"""

from fractions import Fraction
from math import sqrt

from attrs import define

from trashgolf.arena.results import Estimate

_Z_95 = 1.959963984540054
_T_TABLE = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060)


def t_quantile(degrees: int) -> float:
    """The 97.5% quantile of Student's t, from a table or else the Cornish-Fisher expansion."""
    if degrees <= len(_T_TABLE):
        return _T_TABLE[degrees - 1]
    terms = (
        (_Z_95**3 + _Z_95) / 4,
        (5 * _Z_95**5 + 16 * _Z_95**3 + 3 * _Z_95) / 96,
        (3 * _Z_95**7 + 19 * _Z_95**5 + 17 * _Z_95**3 - 15 * _Z_95) / 384,
    )
    return float(_Z_95 + sum(term / degrees**power for power, term in enumerate(terms, 1)))


@define
class Ratio:
    """Estimates the total of `x` over the total of `y`, from sums of them and their products."""

    samples: int = 0
    x: int = 0
    y: int = 0
    xx: int = 0
    xy: int = 0
    yy: int = 0

    def add(self, x: int, y: int) -> None:
        self.samples += 1
        self.x += x
        self.y += y
        self.xx += x * x
        self.xy += x * y
        self.yy += y * y

    def estimate(self) -> Estimate:
        """The ratio, with the delta method's interval."""
        if self.samples < 2 or not self.y:
            return Estimate(self.x / self.y if self.y else None, None, None)
        return _interval(self.x / self.y, self._ratio_variance(), self.samples)

    def variance(self) -> float:
        """The variance of a sample's `x - ratio * y`, or 0 with fewer than two samples."""
        return self._ratio_variance() * self.y**2 / (self.samples - 1) if self.samples > 1 else 0.0

    def proportion(self) -> Estimate:
        """The ratio as a proportion, with Wilson's interval at the effective sample size.

        One extra deal of maximum variance is assumed, so that the interval has some width even if
        every deal had the same result.
        """
        if self.samples < 2:
            return self.estimate()
        mean, deals = self.x / self.y, self.samples
        max_variance = mean * (1 - mean)
        effective_size = max(deals, max_variance / (self._ratio_variance() + 0.25 / deals**2))
        t_squared = t_quantile(deals - 1) ** 2
        divisor = effective_size + t_squared
        centre = (mean * effective_size + t_squared / 2) / divisor
        half_width = sqrt(t_squared * (max_variance * effective_size + t_squared / 4)) / divisor
        low, high = max(centre - half_width, 0.0), min(centre + half_width, 1.0)
        return Estimate(mean, min(low, mean), max(high, mean))

    def _ratio_variance(self) -> float:
        """The estimate's variance: the sum of (x - ratio * y) squared, over the total y squared."""
        x, y = self.x, self.y
        return (self.xx * y * y - 2 * self.xy * x * y + self.yy * x * x) / y**4


@define
class RatioDifference:
    """Cross-product sums of two `Ratio`s on the same deals, for their paired difference."""

    samples: int = 0
    xx: int = 0
    xy: int = 0
    yx: int = 0
    yy: int = 0

    def add(self, x: int, y: int, other_x: int, other_y: int) -> None:
        self.samples += bool(y or other_y)
        self.xx += x * other_x
        self.xy += x * other_y
        self.yx += y * other_x
        self.yy += y * other_y

    def estimate(self, first: Ratio, second: Ratio) -> Estimate:
        """The first ratio less the second, with the delta method's interval."""
        if not first.y or not second.y:
            return Estimate(None, None, None)
        a, b = Fraction(first.x, first.y), Fraction(second.x, second.y)
        if min(first.samples, second.samples) < 2:
            return Estimate(float(a - b), None, None)
        covariance = (self.xx - b * self.xy - a * self.yx + a * b * self.yy) / (first.y * second.y)
        variance = first._ratio_variance() + second._ratio_variance() - 2 * float(covariance)
        return _interval(float(a - b), max(variance, 0.0), self.samples)


def _interval(mean: float, variance: float, samples: int) -> Estimate:
    half_width = t_quantile(samples - 1) * sqrt(variance * samples / (samples - 1))
    return Estimate(mean, mean - half_width, mean + half_width)
