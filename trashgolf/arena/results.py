"""What a simulation found."""

from collections.abc import Mapping

from attrs import frozen

from trashgolf._util.files import PathLike, check_writable
from trashgolf._util.values import Value
from trashgolf.arena.plot import plot, plot_format


@frozen
class Estimate(Value):
    """A mean and its 95% interval. The bounds are None below two deals, and all three with none."""

    mean: float | None
    low: float | None
    high: float | None


@frozen
class Standing(Value):
    """How a seat or an entrant did.

    `win_rate` is for a game, with a shared win split. `mean_score` is points a round, and
    `margin` the others' mean score less its own, so a better player has a higher margin.
    """

    win_rate: Estimate
    mean_score: Estimate
    margin: Estimate


@frozen
class Entrant(Standing):
    """A bot's standing, with its `name`, its `forfeits` by reason and its `round_scores`.

    `round_scores` has pairs of a score and the number of rounds that had it, ascending.
    """

    name: str
    forfeits: Mapping[str, int]
    round_scores: tuple[tuple[int, int], ...]


@frozen
class BotFailure(Value):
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
class Simulation(Value):
    """The results of `simulate`.

    `games`, `rounds` and `actions` count all that was played, and `deals` the independent
    samples. `game_rounds` and `game_actions` are the length of a game, in the deals with no
    forfeit. `verdict` says in words who forfeited and who is better. `failures` has the first few.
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

    def plot(self, path: PathLike, *, overwrite: bool = True) -> None:
        """Draw the win rates and score distributions to a file. Needs the `plot` extra.

        `overwrite` is as for `simulate`.
        """
        plot(self, path, overwrite)

    @staticmethod
    def check_plot(path: PathLike) -> None:
        """Raise what `plot` would raise for this path, so that it is known before a long run."""
        plot_format(path)
        check_writable(path)
