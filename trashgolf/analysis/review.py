"""`analyze`: every real choice of a game judged, and each player's skill parted from luck."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random

from trashgolf.actions import Action, action_of
from trashgolf.analysis.results import Analysis, Decision, Judgement, PlayerAnalysis
from trashgolf.analysis.values import judge, point_scale
from trashgolf.bots.builtin import expert
from trashgolf.engine.scoring import margin
from trashgolf.game.game import Game
from trashgolf.game.loading import transcript_of
from trashgolf.game.view import View, view_of
from trashgolf.replay.transcript import Transcript, decisions
from trashgolf.stream import Source
from trashgolf.values import FrozenDict

Progress = Callable[[int, int], object]

# The least loss for each mark, in units of `point_scale`.
MARKS = {"blunder": 1.5, "mistake": 0.75, "inaccuracy": 0.25}


def analyze(game: Game | Source, *, progress: Progress | None = None) -> Analysis:
    """Judge each real choice of a game, or of the one game in a path, bytes or a binary file.

    A choice is judged from its player's view alone, so hidden cards never change a verdict.
    `progress` is called with the actions looked at and the actions in all.
    """
    return review(transcript_of(game), progress)


def review(game: Transcript, progress: Progress | None = None) -> Analysis:
    judged = tuple(judged_decisions(game, progress))
    scores = game.state.scores
    seats = range(game.state.seats)
    points = [sum(row[seat] for row in scores) for seat in seats]
    # A round that was never scored has no margin for its losses to explain.
    scored = [decision for decision in judged if decision.round <= len(scores)]
    losses = [_total_loss(scored, seat) for seat in seats]
    players = []
    for seat, name in enumerate(game.header.players):
        result, skill = margin(points, seat), margin(losses, seat)
        figures = (_total_loss(judged, seat), result - skill, skill, result)
        players.append(PlayerAnalysis(name, *(round(figure, 9) + 0.0 for figure in figures)))
    return Analysis(judged, tuple(players))


def judged_decisions(
    game: Transcript, progress: Progress | None = None, seat: int | None = None
) -> Iterator[Decision]:
    """The real choices of every seat, or of one."""
    for line, state, entry in decisions(game):
        played = action_of(entry)
        if played and len(state.legal) > 1 and seat in {None, state.player}:
            view = view_of(game.header.game, state, state.player)
            judgement = judge(view)
            values = judgement.values
            loss = round(max(values.values()) - values[played], 12)
            yield Decision(
                line=line,
                player=state.player,
                played=played,
                best=best_action(view, values),
                loss=loss,
                mark=_mark(view, judgement, loss),
                values=FrozenDict(values),
                round=state.round,
                at=state.action_count,
                noise=judgement.noise,
            )
        if progress:
            progress(state.action_count + 1, game.state.action_count)


def best_action(view: View, values: dict[Action, float]) -> Action:
    """The action of highest value; among equals, the expert's."""
    highest = max(values.values())
    best = [action for action, value in values.items() if value == highest]
    if len(best) > 1 and (usual := expert(view, Random(0))) in best:
        return usual
    return best[0]


def _mark(view: View, judgement: Judgement, loss: float) -> str | None:
    if loss <= judgement.noise:
        return None
    scale = point_scale(view.rules)
    return next((mark for mark, least in MARKS.items() if loss >= least * scale), None)


def _total_loss(judged: Sequence[Decision], seat: int) -> float:
    return sum(decision.loss for decision in judged if decision.player == seat)
