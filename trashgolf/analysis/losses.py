"""`analyze_player`: where one player's losses come from, over any number of games."""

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
from trashgolf.rules.house.registry import WithUsersRules

OnInvalid = Callable[[int, ReplayError], object]

KINDS = ("draw-or-take", "keep-or-discard", "which-slot", "when-to-go-out")
_BATCH_ACTIONS = 200
_NAMES_OFFERED = 20


class _GameTask(NamedTuple):
    """One of the player's games, as a worker gets it. `read` counts the games up to it."""

    source: int
    number: int
    read: int
    seat: int
    replay: bytes
    lines: Sequence[int]


class _Judged(NamedTuple):
    """`costs` has the kind, the loss and whether it is marked, for each choice that cost points."""

    read: int
    rounds: int
    choices: int
    costs: list[tuple[str, float, bool]]
    marked: list[CostlyChoice]
    unjudged: int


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
        total = _games_in(sources)
    sums = _LossAccumulator(top)
    found = _batches(sources, player, on_invalid, include)
    with closing(_judged(found, jobs, executor)) as batches:
        for batch in batches:
            for game in batch:
                sums.add(game)
            if progress:
                progress(batch[-1].read, total and max(total, batch[-1].read))
    if progress and total:
        progress(total, total)  # the last games may be other players'
    return sums.result(player)


class _LossAccumulator:
    def __init__(self, top: int) -> None:
        self._top = top
        self._games = self._rounds = self._choices = self._unjudged = 0
        self._loss = dict.fromkeys(KINDS, 0.0)
        self._costly: Counter[str] = Counter()
        self._marked: Counter[str] = Counter()
        self._worst: list[CostlyChoice] = []

    def add(self, game: _Judged) -> None:
        self._games += 1
        self._rounds += game.rounds
        self._choices += game.choices
        self._unjudged += game.unjudged
        for kind, loss, is_marked in game.costs:
            self._loss[kind] += loss
            self._costly[kind] += 1
            self._marked[kind] += is_marked
        if game.marked:
            ranked = sorted(
                self._worst + game.marked, key=lambda choice: choice.decision.severity, reverse=True
            )
            different: dict[object, CostlyChoice] = {}
            for choice in ranked:  # in a league, much the same position comes up in each pair
                view = choice.view
                position = view.layouts[choice.decision.player], view.held, view.discard[-1:]
                different.setdefault((position, choice.decision.played), choice)
            self._worst = list(different.values())[: self._top]

    def result(self, player: str) -> Losses:
        whole, rounds = sum(self._loss.values()), self._rounds
        kinds = []
        for kind, loss in sorted(self._loss.items(), key=lambda item: -item[1]):
            share = loss / whole if whole else 0.0
            costly, marked = self._costly[kind], self._marked[kind]
            kinds.append(KindOfLoss(kind, costly, marked, loss, loss / rounds, share))
        counts = self._games, rounds, self._choices
        return Losses(
            player, *counts, whole, whole / rounds, tuple(kinds), tuple(self._worst), self._unjudged
        )


def _games_in(sources: Iterable[Game | Source]) -> int:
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
    others: dict[str, None] = {}
    read, actions, is_found = 0, 0, False
    for place, source in enumerate(sources):
        games = read_games(source.dumps() if isinstance(source, Game) else source)
        for number, saved in enumerate(games, 1):
            read += 1
            if saved.report.error and on_invalid:
                on_invalid(place, saved.report.error)
            elif player in (game := saved.game).players and (not include or include(game)):
                seat, is_found = game.players.index(player), True
                batch.append(_GameTask(place, number, read, seat, game.dumps(), saved.lines))
                actions += game.action_count + 1
                if actions >= _BATCH_ACTIONS:
                    yield batch
                    batch, actions = [], 0
            elif len(others) < _NAMES_OFFERED:
                others |= dict.fromkeys(map(printable, game.players))
    if batch:
        yield batch
    if not is_found:
        advice = suggest(player, others) if others else "there is no valid game"
        raise InvalidArgument(f"no game has a player named {quote(player)}; {advice}")


def _judged(
    batches: Iterable[list[_GameTask]], jobs: int, executor: Executor | None
) -> Generator[list[_Judged], None, None]:
    if executor is None and jobs == 1:
        return (_judge_all(batch) for batch in batches)
    from trashgolf._util import workers  # noqa: PLC0415 - slow

    work = WithUsersRules(_judge_all)
    if executor is None:
        return workers.in_processes(work, batches, jobs)
    return workers.on_executor(executor, work, batches, jobs)


def _judge_all(batch: list[_GameTask]) -> list[_Judged]:
    return [_judge(found) for found in batch]


def _judge(found: _GameTask) -> _Judged:
    saved = read_game(found.replay)
    saved.lines, game = found.lines, saved.game
    choices, costs, marked = 0, [], []
    for decision in judged_decisions(saved, seat=found.seat):
        choices += 1
        if decision.loss > 0 or decision.mark:
            view = game.at(decision.at).view(found.seat)
            # An unmarked move may be the best for the win, and lose points to another.
            values = decision.values
            kind = _kind_of(
                view,
                decision.played,
                decision.best if decision.mark else max(values, key=values.__getitem__),
            )
            costs.append((kind, decision.loss, decision.mark is not None))
            if decision.mark:
                where = found.source, found.number
                marked.append(CostlyChoice(*where, kind, game.players, decision, view))
    return _Judged(
        found.read, game.round, choices, costs, marked, unjudged_choices(saved, found.seat)
    )


def _kind_of(view: View, played: Action, better: Action) -> str:
    """By what sets the two moves apart."""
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
