"""Drawing charts of a `Simulation`'s win rates and scores, and of a `League`'s ranking."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trashgolf._util.files import PathLike, atomic_write
from trashgolf._util.wording import printable, quote
from trashgolf.errors import InvalidArgument, missing_extra_error

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
_MAX_BINS = 40
_ERROR_BAR = "k|-"  # Matplotlib's code for a black line with a bar at each end


def plot_format(path: PathLike) -> str:
    """The image format for the path's suffix. Raises an error if Matplotlib is missing."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in _FORMATS:
        raise InvalidArgument(
            f"a plot's name ends in .png, .svg, .pdf or .jpg, not {quote(suffix)}"
        )
    try:
        import matplotlib  # noqa: F401, PLC0415 - an extra
    except ImportError:
        raise missing_extra_error("a plot", "plot") from None
    return suffix


def plot_simulation(simulation: Any, path: PathLike, overwrite: bool) -> None:
    with _figure_saved_on_exit(path, overwrite, width=10, height=4.2) as figure:
        wins_axes, scores_axes = figure.subplots(1, 2)
        labels = [_escape_label(entrant.name) for entrant in simulation.entrants]
        _draw_wins(wins_axes, simulation, labels)
        _draw_scores(scores_axes, simulation, labels)


def plot_league(league: Any, path: PathLike, overwrite: bool) -> None:
    ranking = league.ranking
    with _figure_saved_on_exit(path, overwrite, width=8, height=1.4 + 0.5 * len(ranking)) as figure:
        axes = figure.subplots()
        for row, entrant in enumerate(ranking):
            rating = entrant.rating
            if rating.low is not None:
                axes.plot([rating.low, rating.high], [row, row], _ERROR_BAR, markersize=10)
            if rating.mean is not None:
                axes.plot(rating.mean, row, "o", color=f"C{row}", markersize=8)
                axes.text(rating.mean, row - 0.2, f"{rating.mean:+.2f}", ha="center")
        axes.axvline(0, color="grey", linestyle=":")
        labels = [
            _escape_label(entrant.name)
            + ("\n(forfeited)" if any(entrant.forfeits.values()) else "")
            for entrant in ranking
        ]
        axes.set_yticks(range(len(ranking)), labels)
        axes.set_ylim(len(ranking) - 0.5, -0.7)
        opponents_text = "the others" if league.against is None else _escape_label(league.against)
        axes.set_title(f"Ranking after {league.games:,} games")
        axes.set_xlabel(f"points a round gained on {opponents_text}, with 95% interval")


@contextmanager
def _figure_saved_on_exit(
    path: PathLike, overwrite: bool, width: float, height: float
) -> Iterator[Figure]:
    image_format = plot_format(path)
    from matplotlib.figure import Figure  # noqa: PLC0415 - an extra

    figure = Figure(figsize=(width, height), layout="constrained")
    yield figure
    with atomic_write(path, overwrite) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(file, format=image_format, dpi=120)


def _escape_label(name: str) -> str:
    """Escape dollar signs, between which Matplotlib would read text as mathematics."""
    return printable(name).replace("$", r"\$")


def _draw_wins(axes: Axes, simulation: Any, labels: list[str]) -> None:
    for row, entrant in enumerate(simulation.entrants):
        rate = entrant.win_rate
        axes.barh(row, 100 * (rate.mean or 0), color=f"C{row}", height=0.6)
        if rate.low is not None and rate.high is not None:
            axes.plot([100 * rate.low, 100 * rate.high], [row, row], _ERROR_BAR, markersize=10)
    axes.axvline(100 / len(labels), color="grey", linestyle=":")
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.set(title=f"Wins in {simulation.games:,} games", xlabel="% of games, with 95% interval")
    axes.set_xlim(0, 100)


def _draw_scores(axes: Axes, simulation: Any, labels: list[str]) -> None:
    scores = [score for entrant in simulation.entrants for score, _ in entrant.round_scores]
    axes.set(title="Scores", xlabel="points in a round (lower is better)", ylabel="% of rounds")
    if not scores:
        return
    low, high = min(scores), max(scores)
    bin_width = (high - low) // _MAX_BINS + 1
    edges = [edge - 0.5 for edge in range(low, high + bin_width + 1, bin_width)]
    curves = []
    for index, entrant in enumerate(simulation.entrants):
        percentages = [0.0] * (len(edges) - 1)
        round_count = sum(count for _, count in entrant.round_scores)
        for score, count in entrant.round_scores:
            percentages[(score - low) // bin_width] += 100 * count / round_count
        curves.append(axes.stairs(percentages, edges, color=f"C{index}", linewidth=2))
    axes.locator_params(axis="x", integer=True)
    axes.legend(curves, labels)
