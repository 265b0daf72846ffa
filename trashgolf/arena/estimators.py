"""Means and 95% intervals from running sums, with one deal as one sample.

The sums are integers, so no rounding error builds up in a long run.
"""

from fractions import Fraction
from math import sqrt

from attrs import define

from trashgolf.arena.results import Estimate

_Z_95 = 1.959963984540054
# Student's t at 97.5%, for 1 to 8 degrees of freedom.
_T_TABLE = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060)


def t_quantile(degrees_of_freedom: int) -> float:
    """The 97.5% quantile of Student's t, from a table or else the Cornish-Fisher expansion."""
    if degrees_of_freedom <= len(_T_TABLE):
        return _T_TABLE[degrees_of_freedom - 1]
    terms = (
        (_Z_95**3 + _Z_95) / 4,
        (5 * _Z_95**5 + 16 * _Z_95**3 + 3 * _Z_95) / 96,
        (3 * _Z_95**7 + 19 * _Z_95**5 + 17 * _Z_95**3 - 15 * _Z_95) / 384,
    )
    return float(
        _Z_95 + sum(term / degrees_of_freedom**power for power, term in enumerate(terms, 1))
    )


@define
class RatioEstimator:
    """An estimator of a ratio such as points (`x`) per round (`y`), with one pair for each deal."""

    sample_count: int = 0
    sum_x: int = 0
    sum_y: int = 0
    sum_xx: int = 0
    sum_xy: int = 0
    sum_yy: int = 0

    def add(self, x: int, y: int) -> None:
        self.sample_count += 1
        self.sum_x += x
        self.sum_y += y
        self.sum_xx += x * x
        self.sum_xy += x * y
        self.sum_yy += y * y

    def estimate(self) -> Estimate:
        """The ratio, with the delta method's interval."""
        if self.sample_count < 2 or not self.sum_y:
            return Estimate(self.sum_x / self.sum_y if self.sum_y else None, None, None)
        return _interval(self.sum_x / self.sum_y, self._ratio_variance(), self.sample_count)

    def sample_variance(self) -> float:
        """The variance of a sample's `x - ratio * y`, or 0 with fewer than two samples."""
        if self.sample_count < 2:
            return 0.0
        return self._ratio_variance() * self.sum_y**2 / (self.sample_count - 1)

    def proportion(self) -> Estimate:
        """The ratio as a proportion, with Wilson's interval at the effective sample size.

        One extra deal of maximum variance is assumed, so that the interval has some width even if
        every deal had the same result.
        """
        if self.sample_count < 2:
            return self.estimate()
        mean, deal_count = self.sum_x / self.sum_y, self.sample_count
        max_variance = mean * (1 - mean)
        padded_variance = self._ratio_variance() + 0.25 / deal_count**2
        effective_size = max(deal_count, max_variance / padded_variance)
        t_squared = t_quantile(deal_count - 1) ** 2
        divisor = effective_size + t_squared
        centre = (mean * effective_size + t_squared / 2) / divisor
        half_width = sqrt(t_squared * (max_variance * effective_size + t_squared / 4)) / divisor
        low, high = max(centre - half_width, 0.0), min(centre + half_width, 1.0)
        return Estimate(mean, min(low, mean), max(high, mean))

    def _ratio_variance(self) -> float:
        """The sum of `(x - ratio * y) ** 2` over the samples, divided by `sum_y ** 2`."""
        x, y = self.sum_x, self.sum_y
        return (self.sum_xx * y * y - 2 * self.sum_xy * x * y + self.sum_yy * x * x) / y**4


@define
class RatioDifferenceEstimator:
    """An estimator of the gap between two ratios, from the products of their `x` and `y`."""

    sample_count: int = 0
    sum_x_other_x: int = 0
    sum_x_other_y: int = 0
    sum_y_other_x: int = 0
    sum_y_other_y: int = 0

    def add(self, x: int, y: int, other_x: int, other_y: int) -> None:
        if y or other_y:
            self.sample_count += 1
        self.sum_x_other_x += x * other_x
        self.sum_x_other_y += x * other_y
        self.sum_y_other_x += y * other_x
        self.sum_y_other_y += y * other_y

    def estimate(self, first: RatioEstimator, second: RatioEstimator) -> Estimate:
        """The first ratio less the second, with the delta method's interval."""
        if not first.sum_y or not second.sum_y:
            return Estimate(None, None, None)
        first_ratio = Fraction(first.sum_x, first.sum_y)
        second_ratio = Fraction(second.sum_x, second.sum_y)
        difference = float(first_ratio - second_ratio)
        if min(first.sample_count, second.sample_count) < 2:
            return Estimate(difference, None, None)
        residual_products = (
            self.sum_x_other_x
            - second_ratio * self.sum_x_other_y
            - first_ratio * self.sum_y_other_x
            + first_ratio * second_ratio * self.sum_y_other_y
        )
        covariance = residual_products / (first.sum_y * second.sum_y)
        variance = first._ratio_variance() + second._ratio_variance() - 2 * float(covariance)
        return _interval(difference, max(variance, 0.0), self.sample_count)


def _interval(mean: float, variance: float, sample_count: int) -> Estimate:
    half_width = t_quantile(sample_count - 1) * sqrt(variance * sample_count / (sample_count - 1))
    return Estimate(mean, mean - half_width, mean + half_width)
