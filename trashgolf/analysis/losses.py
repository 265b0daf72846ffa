"""The public `analyze_player`: where one player's losses come from, over any number of games.

A loss is the expected points that a choice gave away. A mark, such as `mistake`, flags a large one.
"""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from io import BytesIO
from operator import itemgetter
from random import Random
from typing import NamedTuple

from trashgolf._util.conversion import to_builtin
from trashgolf._util.files import is_pipe_or_device
from trashgolf._util.streams import Source, StreamError, read_line_blocks
from trashgolf._util.wording import printable, quote, quote_with_type, suggest
from trashgolf.analysis.results import CostlyChoice, KindOfLoss, Losses
from trashgolf.analysis.review import Progress, count_unjudged_choices, judged_decisions
from trashgolf.core.actions import DISCARD, KNOCK, Action
from trashgolf.engine.sample import sample_round
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.game.game import Game, View
from trashgolf.game.loading import read_game, read_games
from trashgolf.replay.reader import is_header
from trashgolf.replay.validation import checked_jobs
from trashgolf.rules.families import traits
from trashgolf.rules.house.registry import FunctionWithHouseRules

OnInvalid = Callable[[int, ReplayError], object]

CHOICE_KINDS = ("draw-or-take", "keep-or-discard", "which-slot", "when-to-go-out")
_ACTIONS_PER_BATCH = 200  # a batch of games is full once it has this many actions
_MAX_SUGGESTED_NAMES = 20


class _GameTask(NamedTuple):
    """One of the player's games, as a worker gets it."""

    source_index: int
    game_number: int  # within its source, from 1
    games_read: int  # including this game
    seat: int
    replay: bytes
    line_numbers: Sequence[int]  # of its records in the source


class _ChoiceLoss(NamedTuple):
    """The loss of one choice. `kind` is one of `CHOICE_KINDS`."""

    kind: str
    loss: float
    is_marked: bool


class _JudgedGame(NamedTuple):
    """One judged game. `choice_losses` leaves out the choices that cost nothing."""

    games_read: int
    round_count: int
    choice_count: int
    choice_losses: list[_ChoiceLoss]
    marked_choices: list[CostlyChoice]
    unjudged_count: int


def analyze_player(
    sources: Iterable[Game | Source],
    player: str,
    *,
    top: int = 3,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
    on_invalid: OnInvalid | None = None,
    include: Callable[[Game], bool] | None = None,
) -> Losses:
    """Judge one player's choices in many games, and say which kinds of choice cost most.

    Games without that name are passed over. If no game has it, that is an `InvalidArgument`.

    Args:
        sources: a list of games, or of paths, bytes or binary files with any number of games.
        player: the name, as the replays spell it.
        top: how many of the worst choices to keep.
        jobs, executor: as for `simulate`. They change no result.
        progress: called with the games read and the games in all, or 0 if a source is a stream.
        on_invalid: called with the source's place in the list and the fault, for each invalid
            game. Without it, the first fault is raised.
        include: called with each game that has the player; those that it refuses are passed over.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> sorted(kind.kind for kind in tg.analyze_player([game], "Ann").kinds)
    ['draw-or-take', 'keep-or-discard', 'when-to-go-out', 'which-slot']
    """
    top, jobs = to_builtin(top), checked_jobs(jobs)
    if type(top) is not int or top < 0:
        raise InvalidArgument(f"top is a count, so it cannot be {quote_with_type(top)}")
    if isinstance(sources, Game | str | bytes | os.PathLike) or hasattr(sources, "read"):
        raise InvalidArgument("sources is a list; put a single one in brackets")
    total_game_count = 0
    if progress:
        sources = list(sources)
        total_game_count = _count_games(sources)
    accumulator = _LossAccumulator(max_worst_choices=top)
    task_batches = _task_batches(sources, player, on_invalid, include)
    with closing(_judge_batches(task_batches, jobs, executor)) as judged_batches:
        for batch in judged_batches:
            for judged_game in batch:
                accumulator.add(judged_game)
            if progress:
                games_read = batch[-1].games_read
                total = max(total_game_count, games_read) if total_game_count else 0
                progress(games_read, total)
    if progress and total_game_count:
        progress(total_game_count, total_game_count)  # the last games may be other players'
    return accumulator.result(player)


class _LossAccumulator:
    def __init__(self, max_worst_choices: int) -> None:
        self._max_worst_choices = max_worst_choices
        self._game_count = self._round_count = self._choice_count = self._unjudged_count = 0
        self._loss_by_kind = dict.fromkeys(CHOICE_KINDS, 0.0)
        self._costly_counts: Counter[str] = Counter()
        self._marked_counts: Counter[str] = Counter()
        self._worst_choices: list[CostlyChoice] = []

    def add(self, judged_game: _JudgedGame) -> None:
        self._game_count += 1
        self._round_count += judged_game.round_count
        self._choice_count += judged_game.choice_count
        self._unjudged_count += judged_game.unjudged_count
        for kind, loss, is_marked in judged_game.choice_losses:
            self._loss_by_kind[kind] += loss
            self._costly_counts[kind] += 1
            if is_marked:
                self._marked_counts[kind] += 1
        if judged_game.marked_choices:
            worst_first = sorted(
                self._worst_choices + judged_game.marked_choices,
                key=lambda choice: choice.decision.severity,
                reverse=True,
            )
            distinct_choices: dict[object, CostlyChoice] = {}
            for choice in worst_first:  # a league repeats its deals, so keep one of each position
                view = choice.view
                position = view.layouts[choice.decision.player], view.held, view.discard[-1:]
                distinct_choices.setdefault((position, choice.decision.played), choice)
            self._worst_choices = list(distinct_choices.values())[: self._max_worst_choices]

    def result(self, player_name: str) -> Losses:
        total_loss, round_count = sum(self._loss_by_kind.values()), self._round_count
        kinds = []
        for kind, loss in sorted(self._loss_by_kind.items(), key=itemgetter(1), reverse=True):
            share = loss / total_loss if total_loss else 0.0
            costly_count, marked_count = self._costly_counts[kind], self._marked_counts[kind]
            loss_per_round = loss / round_count
            kinds.append(KindOfLoss(kind, costly_count, marked_count, loss, loss_per_round, share))
        counts = self._game_count, round_count, self._choice_count
        return Losses(
            player_name,
            *counts,
            total_loss,
            total_loss / round_count,
            tuple(kinds),
            tuple(self._worst_choices),
            self._unjudged_count,
        )


def _count_games(sources: Iterable[Game | Source]) -> int:
    """A quick count, or 0 if a source can be read only once."""
    game_count = 0
    for source in sources:
        if isinstance(source, Game):
            game_count += 1
        elif hasattr(source, "read") or (
            isinstance(source, str | os.PathLike) and is_pipe_or_device(source)
        ):
            return 0
        else:
            with suppress(StreamError):
                for block in read_line_blocks(source):
                    game_count += sum(map(is_header, BytesIO(block)))
    return game_count


def _task_batches(
    sources: Iterable[Game | Source],
    player_name: str,
    on_invalid: OnInvalid | None,
    include: Callable[[Game], bool] | None,
) -> Iterator[list[_GameTask]]:
    batch: list[_GameTask] = []
    other_names: dict[str, None] = {}
    games_read = action_count = 0
    has_found_player = was_game_refused = False
    for source_index, source in enumerate(sources):
        saved_games = read_games(source.dumps() if isinstance(source, Game) else source)
        for game_number, saved_game in enumerate(saved_games, 1):
            games_read += 1
            if saved_game.report.error and on_invalid:
                on_invalid(source_index, saved_game.report.error)
            elif player_name in (game := saved_game.game).players and (
                not include or include(game)
            ):
                seat, has_found_player = game.players.index(player_name), True
                location = source_index, game_number
                batch.append(_GameTask(*location, games_read, seat, game.dumps(), saved_game.lines))
                action_count += game.action_count + 1
                if action_count >= _ACTIONS_PER_BATCH:
                    yield batch
                    batch, action_count = [], 0
            elif player_name in game.players:
                was_game_refused = True
            elif len(other_names) < _MAX_SUGGESTED_NAMES:
                other_names |= dict.fromkeys(map(printable, game.players))
    if batch:
        yield batch
    if not has_found_player and was_game_refused:
        raise InvalidArgument(f"include refused every game of {quote(player_name)}")
    if not has_found_player:
        advice = suggest(player_name, other_names) if other_names else "there is no valid game"
        raise InvalidArgument(f"no game has a player named {quote(player_name)}; {advice}")


def _judge_batches(
    batches: Iterable[list[_GameTask]], worker_count: int, executor: Executor | None
) -> Generator[list[_JudgedGame], None, None]:
    if executor is None and worker_count == 1:
        return (_judge_batch(batch) for batch in batches)
    from trashgolf._util import workers  # noqa: PLC0415 - slow

    return workers.map_on_workers(
        FunctionWithHouseRules(_judge_batch), batches, worker_count, executor
    )


def _judge_batch(batch: list[_GameTask]) -> list[_JudgedGame]:
    return [_judge_game(task) for task in batch]


def _judge_game(task: _GameTask) -> _JudgedGame:
    saved_game = read_game(task.replay)
    saved_game.lines = task.line_numbers
    game = saved_game.game
    choice_count, losses, marked_choices = 0, [], []
    for decision in judged_decisions(saved_game, seat=task.seat):
        choice_count += 1
        if decision.loss > 0 or decision.mark:
            view = game.at(decision.at).view(task.seat)
            # An unmarked move may be the best for the win, so compare it with the best for points.
            best_for_points = max(decision.values, key=decision.values.__getitem__)
            better_action = decision.best if decision.mark else best_for_points
            kind = _kind_of_loss(view, decision.played, better_action)
            losses.append(_ChoiceLoss(kind, decision.loss, is_marked=decision.mark is not None))
            if decision.mark:
                location = task.source_index, task.game_number
                marked_choices.append(CostlyChoice(*location, kind, game.players, decision, view))
    unjudged_count = count_unjudged_choices(saved_game, task.seat)
    return _JudgedGame(
        task.games_read, game.round, choice_count, losses, marked_choices, unjudged_count
    )


def _kind_of_loss(view: View, played_action: Action, better_action: Action) -> str:
    """The one of `CHOICE_KINDS` that describes how the two moves differ."""
    if _goes_out(view, played_action) != _goes_out(view, better_action):
        return "when-to-go-out"
    if view.phase == "start" and not (played_action.slot and better_action.slot):
        return "draw-or-take"
    return "keep-or-discard" if DISCARD in {played_action, better_action} else "which-slot"


def _goes_out(view: View, action: Action) -> bool:
    """Whether the action goes out by choice, which only Golf allows. Any sample will do."""
    if traits(view.rules).has_ranked_slots or view.out is not None:
        return False
    return action == KNOCK or sample_round(view, Random(0)).copy_after(action).out_seat is not None
