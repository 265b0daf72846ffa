"""Drawing charts of a `Simulation`'s win rates and scores, and of a `League`'s ranking."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trashgolf._util.files import PathLike, replacing
from trashgolf._util.wording import printable, quote
from trashgolf.errors import InvalidArgument, missing_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
_MAX_BINS = 40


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
        raise missing_extra("a plot", "plot") from None
    return suffix


def plot(result: Any, path: PathLike, overwrite: bool) -> None:
    with _figure(path, overwrite, 10, 4.2) as figure:
        wins_axes, scores_axes = figure.subplots(1, 2)
        names = [_escape_label(entrant.name) for entrant in result.entrants]
        _draw_wins(wins_axes, result, names)
        _draw_scores(scores_axes, result, names)


def plot_league(result: Any, path: PathLike, overwrite: bool) -> None:
    rows = result.ranking
    with _figure(path, overwrite, 8, 1.4 + 0.5 * len(rows)) as figure:
        axes = figure.subplots()
        for row, rating in enumerate(entrant.rating for entrant in rows):
            if rating.low is not None:
                axes.plot([rating.low, rating.high], [row, row], "k|-", markersize=10)
            if rating.mean is not None:
                axes.plot(rating.mean, row, "o", color=f"C{row}", markersize=8)
                axes.text(rating.mean, row - 0.2, f"{rating.mean:+.2f}", ha="center")
        axes.axvline(0, color="grey", linestyle=":")
        axes.set_yticks(range(len(rows)), [_escape_label(entrant.name) for entrant in rows])
        axes.set_ylim(len(rows) - 0.5, -0.7)
        opponents = "the others" if result.against is None else _escape_label(result.against)
        axes.set_title(f"Ranking after {result.games:,} games")
        axes.set_xlabel(f"points a round gained on {opponents}, with 95% interval")


@contextmanager
def _figure(path: PathLike, overwrite: bool, width: float, height: float) -> Iterator[Figure]:
    suffix = plot_format(path)
    from matplotlib.figure import Figure  # noqa: PLC0415 - an extra

    figure = Figure(figsize=(width, height), layout="constrained")
    yield figure
    with replacing(path, overwrite) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(file, format=suffix, dpi=120)


def _escape_label(name: str) -> str:
    """Escape dollar signs, between which Matplotlib would read text as mathematics."""
    return printable(name).replace("$", r"\$")


def _draw_wins(axes: Axes, result: Any, names: list[str]) -> None:
    for row, entrant in enumerate(result.entrants):
        rate = entrant.win_rate
        axes.barh(row, 100 * (rate.mean or 0), color=f"C{row}", height=0.6)
        if rate.low is not None and rate.high is not None:
            axes.plot([100 * rate.low, 100 * rate.high], [row, row], "k|-", markersize=10)
    axes.axvline(100 / len(names), color="grey", linestyle=":")
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.set(title=f"Wins in {result.games:,} games", xlabel="% of games, with 95% interval")
    axes.set_xlim(0, 100)


def _draw_scores(axes: Axes, result: Any, names: list[str]) -> None:
    scores = [score for entrant in result.entrants for score, _ in entrant.round_scores]
    axes.set(title="Scores", xlabel="points in a round (lower is better)", ylabel="% of rounds")
    if not scores:
        return
    low, high = min(scores), max(scores)
    width = (high - low) // _MAX_BINS + 1
    edges = [edge - 0.5 for edge in range(low, high + width + 1, width)]
    curves = []
    for index, entrant in enumerate(result.entrants):
        shares = [0.0] * (len(edges) - 1)
        rounds = sum(count for _, count in entrant.round_scores)
        for score, count in entrant.round_scores:
            shares[(score - low) // width] += 100 * count / rounds
        curves.append(axes.stairs(shares, edges, color=f"C{index}", linewidth=2))
    axes.locator_params(axis="x", integer=True)
    axes.legend(curves, names)
