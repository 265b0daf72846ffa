"""The public `analyze`: it judges each real choice of a game, and separates skill from luck.

A real choice is a move with more than one legal action. Its loss is the value that it gave away.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from trashgolf._util.dicts import FrozenDict
from trashgolf._util.streams import Source
from trashgolf.analysis.evaluation import Evaluation, evaluate
from trashgolf.analysis.margins import typical_card_points
from trashgolf.analysis.reasons import explain_best_action
from trashgolf.analysis.results import Analysis, Decision, Mark, PlayerAnalysis
from trashgolf.bots.unknown_cards import has_unknown_card_in_play
from trashgolf.core.actions import Action
from trashgolf.engine.scoring import margin
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, SeatLog, iter_actions, read_game
from trashgolf.game.viewpoints import viewpoint

Progress = Callable[[int, int], object]  # called with the count so far and the total

# In units of `typical_card_points`.
_MIN_LOSS_BY_MARK: dict[Mark, float] = {"blunder": 1.5, "mistake": 0.75, "inaccuracy": 0.25}
# Measured as the drop in the chance of winning. In a close game of Golf, the scales roughly agree.
_MIN_CHANCE_LOST_BY_MARK: dict[Mark, float] = {"blunder": 0.12, "mistake": 0.06, "inaccuracy": 0.02}


def analyze(
    game: Game | SavedGame | Source,
    *,
    seat: int | None = None,
    progress: Progress | None = None,
    leave_out: Collection[int] = (),
) -> Analysis:
    """Judge each real choice of a game, or of the one game in a path, bytes or a binary file.

    A choice is judged from its player's view alone, so hidden cards never change a verdict. With
    `seat`, or for a `SeatLog`, the result covers only that seat, and shows no other's cards.
    In a recording, a choice is left out if a card in play was never named.
    `progress` is called with the number of actions processed and the total number. `leave_out`
    lists choices to skip, as when a bot stood in for a player. Each is given by its `Decision.at`,
    the number of actions before it.
    """
    saved_game = read_game(game)
    if seat is not None or isinstance(saved_game, SeatLog):
        seat = viewpoint(saved_game, seat).seat
        if seat is None:
            raise InvalidArgument("an onlooker has no choices to judge, and sees no player's cards")
    decisions = tuple(judged_decisions(saved_game, progress, seat, frozenset(leave_out)))
    unjudged_count = count_unjudged_choices(saved_game, seat)
    scores, names = saved_game.game.scores, saved_game.game.players
    seats = range(len(names))
    totals = [sum(round_scores[each_seat] for round_scores in scores) for each_seat in seats]
    if seat is not None:
        loss, own_margin = _rounded(_total_loss(decisions, seat)), _rounded(margin(totals, seat))
        summary = PlayerAnalysis(names[seat], loss, luck=None, skill=None, margin=own_margin)
        return Analysis(decisions, (summary,), unjudged_count)
    # Leave unfinished rounds out of skill, because they add nothing to the margin.
    scored_decisions = [decision for decision in decisions if decision.round <= len(scores)]
    losses = [_total_loss(scored_decisions, each_seat) for each_seat in seats]
    summaries = []
    for each_seat, name in enumerate(names):
        # Skill is how much less this player gave away than the others did.
        own_margin, skill = margin(totals, each_seat), margin(losses, each_seat)
        loss, luck = _total_loss(decisions, each_seat), own_margin - skill
        summaries.append(PlayerAnalysis(name, *map(_rounded, (loss, luck, skill, own_margin))))
    return Analysis(decisions, tuple(summaries), unjudged_count)


def judged_decisions(
    saved_game: SavedGame,
    progress: Progress | None = None,
    seat: int | None = None,
    leave_out: Collection[int] = (),
) -> Iterator[Decision]:
    """The real choices of every seat, or of one."""
    for event_index, game_before, event, played_action in iter_actions(saved_game.game):
        should_judge = len(game_before.legal_actions()) > 1 and seat in {None, event.player}
        should_judge &= game_before.action_count not in leave_out
        if should_judge and not has_unknown_card_in_play(view := game_before.view(event.player)):
            evaluation = evaluate(view)
            _, (margins, noise), (chances, win_noise, _), best_action = evaluation
            mark, chance_lost = _mark_and_chance_lost(evaluation, played_action)
            yield Decision(
                line=saved_game.lines[event_index],
                player=event.player,
                played=played_action,
                best=best_action,
                loss=round(max(margins.values()) - margins[played_action], 12),
                mark=mark,
                values=FrozenDict(margins),
                round=game_before.round,
                at=game_before.action_count,
                noise=noise,
                reason=explain_best_action(evaluation, played_action) if mark else None,
                win_chances=FrozenDict(chances),
                win_noise=win_noise,
                win_chance_lost=chance_lost,
            )
        if progress:
            progress(game_before.action_count + 1, saved_game.game.action_count)


def count_unjudged_choices(saved_game: SavedGame, seat: int | None) -> int:
    """Count the real choices of a recording that depend on an unknown card."""
    moves = iter_actions(saved_game.game) if saved_game.game.recorded else ()
    views = (
        game_before.view(event.player)
        for _, game_before, event, _ in moves
        if seat in {None, event.player}
    )
    return sum(len(view.legal) > 1 and has_unknown_card_in_play(view) for view in views)


def _mark_and_chance_lost(
    evaluation: Evaluation, played_action: Action
) -> tuple[Mark | None, float]:
    """The mark, and the chance of winning that was lost, or 0 if points decided the mark."""
    view, (margins, noise), (chances, win_noise, may_end_game), best_action = evaluation
    highest_chance, loss = max(chances.values()), margins[best_action] - margins[played_action]
    mark_by_points = (
        _mark_for_loss(loss / typical_card_points(view.rules), _MIN_LOSS_BY_MARK)
        if loss > noise
        else None
    )
    if (
        may_end_game
        and (chance_lost := round(highest_chance - chances[played_action], 10)) > win_noise
    ):
        # A small loss is still marked if it left no chance of winning, or also cost points.
        minimum_mark: Mark | None = (
            "inaccuracy" if mark_by_points or not chances[played_action] else None
        )
        return _mark_for_loss(chance_lost, _MIN_CHANCE_LOST_BY_MARK) or minimum_mark, chance_lost
    if may_end_game and chances[played_action] == highest_chance > min(chances.values()):
        return None, 0.0
    return mark_by_points, 0.0


def _mark_for_loss(loss: float, min_loss_by_mark: dict[Mark, float]) -> Mark | None:
    return next(
        (mark for mark, min_loss in min_loss_by_mark.items() if loss >= min_loss - 1e-9), None
    )


def _total_loss(decisions: Sequence[Decision], seat: int) -> float:
    return sum(decision.loss for decision in decisions if decision.player == seat)


def _rounded(points: float) -> float:
    return round(points, 9) + 0.0  # adding 0.0 turns -0.0 into 0.0
