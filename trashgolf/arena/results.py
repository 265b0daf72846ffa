"""The result classes of `simulate` and `league`."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf._util.files import PathLike, check_writable
from trashgolf.arena.plot import plot_format, plot_league, plot_simulation


@frozen
class Estimate(JsonMixin):
    """A mean and its 95% interval.

    The bounds are None with fewer than two deals, and the mean is also None with no deals.
    """

    mean: float | None
    low: float | None
    high: float | None


@frozen
class Standing(JsonMixin):
    """How a seat or an entrant did.

    `win_rate` is the fraction of games won, where joint winners share the win. `mean_score` is
    points per round. `margin` is the others' mean score minus its own, so higher is better.
    """

    win_rate: Estimate
    mean_score: Estimate
    margin: Estimate


@frozen
class Entrant(Standing):
    """A bot's standing, with its `name`, its `forfeits` by reason and its `round_scores`.

    `round_scores` has pairs of a score and the number of rounds that had it, ascending.
    `seconds_per_choice` is its mean thinking time, or None if it made no choice in this call. That
    differs from run to run, so it is left out of comparisons and of the JSON.
    """

    name: str
    forfeits: Mapping[str, int]
    round_scores: tuple[tuple[int, int], ...]
    seconds_per_choice: float | None = field(eq=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the standing as JSON, which is the same in every run."""
        return {
            key: value for key, value in super().to_dict().items() if key != "seconds_per_choice"
        }


@frozen
class BotFailure(JsonMixin):
    """A bot's failure. That game's `seed` and `seating` (entrants, by index) play it again.

    `message` says what happened, and `trace` is a Python bot's traceback. `players` has the
    seats' names.
    """

    message: str
    seed: str
    seating: tuple[int, ...]
    trace: str
    players: tuple[str, ...] = ()


@frozen
class Sprt(JsonMixin):
    """The state of a sequential probability ratio test.

    `decision` is `better`, `not-better` or `undecided`. `llr` is the log-likelihood ratio: the
    evidence that the first entrant gains `margin` points per round rather than none. The test ends
    when that reaches `lower` or `upper`.

    >>> tg.simulate("golf", ["greedy", "random"], sprt=5, seed=1).sprt.decision
    'better'
    """

    decision: str
    llr: float
    lower: float
    upper: float
    margin: float


@frozen
class Simulation(JsonMixin):
    """The results of `simulate`.

    `games`, `rounds` and `actions` count all that was played, and `deals` the independent
    samples. `game_rounds` and `game_actions` are the length of a game, in the deals with no
    forfeit. `verdict` says in words who forfeited and who is better. `failures` describes each time
    that a bot failed. `better` is the name of the entrant that the verdict calls better, or None.
    `sprt` is the sequential test, if there was one.
    """

    games: int
    rounds: int
    actions: int
    seed: str
    entrants: tuple[Entrant, ...]
    seats: tuple[Standing, ...]
    deals: int
    game_rounds: Estimate
    game_actions: Estimate
    verdict: str
    failures: tuple[BotFailure, ...]
    better: str | None
    sprt: Sprt | None

    def to_dict(self) -> dict[str, Any]:
        """Return the results as JSON. `sprt` is there only if there was a test."""
        fields = super().to_dict()
        if self.sprt is None:
            del fields["sprt"]
        return fields

    def plot(self, path: PathLike, *, overwrite: bool = True) -> None:
        """Draw the win rates and score distributions to a file. Needs the `plot` extra.

        `overwrite` is as for `simulate`.
        """
        plot_simulation(self, path, overwrite)

    @staticmethod
    def check_plot(path: PathLike) -> None:
        """Raise what `plot` would raise for this path, so that it is known before a long run."""
        plot_format(path)
        check_writable(path)


@frozen
class Rating(JsonMixin):
    """A row of a league's ranking, with its `forfeits` by reason.

    `rating` is the entrant's margin over its opponents, in points a round.

    >>> best = tg.league("golf", ["random", "greedy"], games=4, seed=1).ranking[0]
    >>> best.name, best.rating.mean > 0
    ('greedy', True)
    """

    name: str
    rating: Estimate
    forfeits: Mapping[str, int]


@frozen
class Comparison(JsonMixin):
    """How far `first` is ahead of `second` in a league, in points a round.

    >>> (pair,) = tg.league("golf", ["greedy", "greedy"], games=4).pairs
    >>> pair.first, pair.second, pair.margin.mean
    ('greedy-1', 'greedy-2', 0.0)
    """

    first: str
    second: str
    margin: Estimate


@frozen
class League(JsonMixin):
    """The results of `league`. `games` counts those of all the pairs.

    `ranking` has the best first, and any entrant that forfeited after all the others. `pairs` is
    the cross table: the margin in each pair's own games. `differences` has each rating less each
    one below it, compared deal by deal. `too_close` names the neighbours in the ranking whose
    difference could be chance, if neither forfeited. `against` is the name of the common opponent,
    or None. The rest is as in `Simulation`.

    >>> tg.league("golf", ["greedy", "greedy", "random"], games=10, seed=1).too_close
    (('greedy-1', 'greedy-2'),)
    """

    games: int
    deals: int
    seed: str
    against: str | None
    ranking: tuple[Rating, ...]
    pairs: tuple[Comparison, ...]
    differences: tuple[Comparison, ...]
    too_close: tuple[tuple[str, str], ...]
    verdict: str
    failures: tuple[BotFailure, ...]

    def plot(self, path: PathLike, *, overwrite: bool = True) -> None:
        """Draw the ranking to a file, as `Simulation.plot` does. Needs the `plot` extra."""
        plot_league(self, path, overwrite)
