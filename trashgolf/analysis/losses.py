"""The public `analyze_player`: where one player's losses come from, over any number of games."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from io import BytesIO
from random import Random
from typing import NamedTuple

from trashgolf._util.files import is_device
from trashgolf._util.streams import Source, StreamError, read_blocks
from trashgolf._util.values import to_builtin
from trashgolf._util.wording import printable, quote, quote_with_type, suggest
from trashgolf.analysis.results import CostlyChoice, KindOfLoss, Losses
from trashgolf.analysis.review import Progress, judged_decisions, unjudged_choices
from trashgolf.core.actions import DISCARD, KNOCK, Action
from trashgolf.engine.sample import sample_round
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.game.game import Game, View
from trashgolf.game.loading import read_game, read_games
from trashgolf.replay.reader import is_header
from trashgolf.replay.validation import checked_jobs
from trashgolf.rules.families import traits
from trashgolf.rules.house.registry import TaskWithHouseRules

OnInvalid = Callable[[int, ReplayError], object]

KINDS = ("draw-or-take", "keep-or-discard", "which-slot", "when-to-go-out")
_BATCH_ACTIONS = 200
_MAX_SUGGESTED_NAMES = 20


class _GameTask(NamedTuple):
    """One of the player's games, as a worker gets it. `games_read` includes this one."""

    source: int
    number: int
    games_read: int
    seat: int
    replay: bytes
    lines: Sequence[int]


class _GameResult(NamedTuple):
    """`costs` has the kind, the loss and whether it is marked, for each choice that cost points."""

    games_read: int
    rounds: int
    choices: int
    costs: list[tuple[str, float, bool]]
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
    total = 0
    if progress:
        sources = list(sources)
        total = _count_games(sources)
    accumulator = _LossAccumulator(top)
    task_batches = _batches(sources, player, on_invalid, include)
    with closing(_judge_batches(task_batches, jobs, executor)) as batches:
        for batch in batches:
            for game in batch:
                accumulator.add(game)
            if progress:
                progress(batch[-1].games_read, total and max(total, batch[-1].games_read))
    if progress and total:
        progress(total, total)  # the last games may be other players'
    return accumulator.result(player)


class _LossAccumulator:
    def __init__(self, top: int) -> None:
        self._top = top
        self._games = self._rounds = self._choices = self._unjudged_count = 0
        self._loss_by_kind = dict.fromkeys(KINDS, 0.0)
        self._costly_counts: Counter[str] = Counter()
        self._marked_counts: Counter[str] = Counter()
        self._worst_choices: list[CostlyChoice] = []

    def add(self, game: _GameResult) -> None:
        self._games += 1
        self._rounds += game.rounds
        self._choices += game.choices
        self._unjudged_count += game.unjudged_count
        for kind, loss, is_marked in game.costs:
            self._loss_by_kind[kind] += loss
            self._costly_counts[kind] += 1
            self._marked_counts[kind] += is_marked
        if game.marked_choices:
            worst_first = sorted(
                self._worst_choices + game.marked_choices,
                key=lambda choice: choice.decision.severity,
                reverse=True,
            )
            distinct_choices: dict[object, CostlyChoice] = {}
            for choice in worst_first:  # in a league, much the same position comes up in each pair
                view = choice.view
                position = view.layouts[choice.decision.player], view.held, view.discard[-1:]
                distinct_choices.setdefault((position, choice.decision.played), choice)
            self._worst_choices = list(distinct_choices.values())[: self._top]

    def result(self, player: str) -> Losses:
        total_loss, rounds = sum(self._loss_by_kind.values()), self._rounds
        kinds = []
        for kind, loss in sorted(self._loss_by_kind.items(), key=lambda item: -item[1]):
            share = loss / total_loss if total_loss else 0.0
            costly_count, marked_count = self._costly_counts[kind], self._marked_counts[kind]
            kinds.append(KindOfLoss(kind, costly_count, marked_count, loss, loss / rounds, share))
        counts = self._games, rounds, self._choices
        return Losses(
            player,
            *counts,
            total_loss,
            total_loss / rounds,
            tuple(kinds),
            tuple(self._worst_choices),
            self._unjudged_count,
        )


def _count_games(sources: Iterable[Game | Source]) -> int:
    """A quick count, or 0 if a source can be read only once."""
    games = 0
    for source in sources:
        if isinstance(source, Game):
            games += 1
        elif hasattr(source, "read") or (
            isinstance(source, str | os.PathLike) and is_device(source)
        ):
            return 0
        else:
            with suppress(StreamError):
                for block in read_blocks(source):
                    games += sum(map(is_header, BytesIO(block)))
    return games


def _batches(
    sources: Iterable[Game | Source],
    player: str,
    on_invalid: OnInvalid | None,
    include: Callable[[Game], bool] | None,
) -> Iterator[list[_GameTask]]:
    batch: list[_GameTask] = []
    other_names: dict[str, None] = {}
    games_read, action_count, is_found = 0, 0, False
    for source_index, source in enumerate(sources):
        games = read_games(source.dumps() if isinstance(source, Game) else source)
        for number, saved in enumerate(games, 1):
            games_read += 1
            if saved.report.error and on_invalid:
                on_invalid(source_index, saved.report.error)
            elif player in (game := saved.game).players and (not include or include(game)):
                seat, is_found = game.players.index(player), True
                batch.append(
                    _GameTask(source_index, number, games_read, seat, game.dumps(), saved.lines)
                )
                action_count += game.action_count + 1
                if action_count >= _BATCH_ACTIONS:
                    yield batch
                    batch, action_count = [], 0
            elif len(other_names) < _MAX_SUGGESTED_NAMES:
                other_names |= dict.fromkeys(map(printable, game.players))
    if batch:
        yield batch
    if not is_found:
        advice = suggest(player, other_names) if other_names else "there is no valid game"
        raise InvalidArgument(f"no game has a player named {quote(player)}; {advice}")


def _judge_batches(
    batches: Iterable[list[_GameTask]], jobs: int, executor: Executor | None
) -> Generator[list[_GameResult], None, None]:
    if executor is None and jobs == 1:
        return (_judge_batch(batch) for batch in batches)
    from trashgolf._util import workers  # noqa: PLC0415 - slow

    work = TaskWithHouseRules(_judge_batch)
    if executor is None:
        return workers.map_in_processes(work, batches, jobs)
    return workers.map_on_executor(executor, work, batches, jobs)


def _judge_batch(batch: list[_GameTask]) -> list[_GameResult]:
    return [_judge_game(task) for task in batch]


def _judge_game(task: _GameTask) -> _GameResult:
    saved = read_game(task.replay)
    saved.lines, game = task.lines, saved.game
    choices, costs, marked_choices = 0, [], []
    for decision in judged_decisions(saved, seat=task.seat):
        choices += 1
        if decision.loss > 0 or decision.mark:
            view = game.at(decision.at).view(task.seat)
            # An unmarked move may be the best for the win, and lose points to another.
            values = decision.values
            kind = _kind_of(
                view,
                decision.played,
                decision.best if decision.mark else max(values, key=values.__getitem__),
            )
            costs.append((kind, decision.loss, decision.mark is not None))
            if decision.mark:
                location = task.source, task.number
                marked_choices.append(CostlyChoice(*location, kind, game.players, decision, view))
    return _GameResult(
        task.games_read,
        game.round,
        choices,
        costs,
        marked_choices,
        unjudged_choices(saved, task.seat),
    )


def _kind_of(view: View, played: Action, better: Action) -> str:
    """The one of `KINDS` that describes how the two moves differ."""
    if _goes_out(view, played) != _goes_out(view, better):
        return "when-to-go-out"
    if view.phase == "start" and not (played.slot and better.slot):
        return "draw-or-take"
    return "keep-or-discard" if DISCARD in {played, better} else "which-slot"


def _goes_out(view: View, move: Action) -> bool:
    """Only in Golf is that a choice, and there it depends on no hidden card."""
    if traits(view.rules).ranked_slots or view.out is not None:
        return False
    return move == KNOCK or sample_round(view, Random(0)).after(move).out is not None
