"""`trashgolf analyze`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import (
    counted,
    printable,
)
from trashgolf_cli import options, output
from trashgolf_cli.paths import pick_game
from trashgolf_cli.terminal.columns import aligned
from trashgolf_cli.terminal.progress import progress_bar
from trashgolf_cli.terminal.screen import Screen

_VALUES_SHOWN = 4
_MARKS = ("inaccuracy", "mistake", "blunder")


def command(
    path: options.ReplayFile,
    *,
    index: options.Index = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many costly choices to show.")] = 3,
    as_json: options.Json = False,
) -> None:
    """Show what each choice cost, and how much of the result was luck.

    A choice is judged only by what its player could see.

    \b
    Examples:
      trashgolf analyze game.jsonl
      trashgolf analyze game.jsonl --json | jq .players
      trashgolf replay game.jsonl --html game.html --analyze
    """
    if top < 0:
        raise tg.InvalidArgument(f"--top is a count, so it cannot be {top}")
    saved = pick_game(path, index)
    with progress_bar("Analysing") as progress:
        analysis = tg.analyze(saved, progress=progress)
    if as_json:
        output.say_json(analysis.to_dict())
        return
    screen = Screen(output.results())
    marked = [decision for decision in analysis.decisions if decision.mark]
    _show_costliest(screen, saved.game, sorted(marked, key=lambda decision: -decision.loss)[:top])
    if not marked:
        judged = counted(len(analysis.decisions), "choice")
        screen.lines([f"{judged} judged, and nothing was clearly wrong.", ""])
    _show_players(screen, analysis)


def _show_costliest(screen: Screen, game: tg.Game, costliest: Sequence[tg.Decision]) -> None:
    for place, decision in enumerate(costliest, 1):
        name, view = (
            printable(game.players[decision.player]),
            game.at(decision.at).view(decision.player),
        )
        screen.wrapped(
            f"{place}. {str(decision.mark).capitalize()} in round {decision.round} "
            f"(line {decision.line}, replay --at {decision.at}): {name} chose to "
            f"{render.move_in_words(view, decision.played)}. This was {decision.loss:.2f} points "
            f"better: {decision.reason}",
            hanging=3,
        )
        screen.table(render.scene_of(view, game.players), decision.player)
        ranked = sorted(decision.values, key=lambda action: -decision.values[action])
        shown = dict.fromkeys([*ranked[: _VALUES_SHOWN - 1], decision.played])
        values = ", ".join(f"{action} {decision.values[action]:+.2f}" for action in shown)
        screen.wrapped(f"Expected lead{'' if decision.noise else ' (exact)'}: {values}")
        screen.lines([""])


def _show_players(screen: Screen, analysis: tg.Analysis) -> None:
    marks = Counter((decision.player, decision.mark) for decision in analysis.decisions)
    rows = [["", *_MARKS, "loss", "skill", "luck", "margin"]]
    for seat, player in enumerate(analysis.players):
        counts = [str(marks[seat, mark]) for mark in _MARKS]
        split = [f"{figure:+.1f}" for figure in (player.skill, player.luck, player.margin)]
        rows.append([player.name, *counts, f"{player.loss:.1f}", *split])
    screen.lines(aligned(rows, screen.width))
    screen.wrapped(
        "In points. Margin is the others' mean score less the player's own. Skill is the others' "
        "mean loss less the player's own, and luck is the rest."
    )
