"""`simulate`: many games between bots, here or on workers, with the same results either way."""

from __future__ import annotations

import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import IO

from trashgolf.arena.deals import Batch, Plan, play_batch, play_deal
from trashgolf.arena.match import one_name_each
from trashgolf.arena.results import BotFailure, Simulation
from trashgolf.arena.tally import Tally
from trashgolf.bots.agents import Bot, bot_list, is_process, label, opened
from trashgolf.bots.process import ANSWER_SECONDS
from trashgolf.errors import InvalidArgument
from trashgolf.files import PathLike, saving
from trashgolf.header import MAX_SEED, check_names, check_text, seed_text
from trashgolf.replay.validation import check_jobs
from trashgolf.rules.resolve import RulesLike, make_rules
from trashgolf.text import quote
from trashgolf.workers import in_order, local_pool

_BATCH_GAMES = 128
_BATCHES_PER_JOB = 32  # at least, so that no worker idles long at the end
_BATCHES_PER_JOB_WITH_EXEC = 2  # as each batch starts the program again
_LEAST_WINDOW = 8


class SimulationInterrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate`. `partial` has the results of the deals that were finished."""

    def __init__(self, partial: Simulation) -> None:
        super().__init__(partial)
        self.partial = partial

    def __str__(self) -> str:
        return f"interrupted after {self.partial.games} games"


def simulate(
    game: str,
    bots: Iterable[Bot],
    *,
    games: int = 1000,
    seed: str | int | None = None,
    rules: RulesLike = None,
    names: Iterable[str] | None = None,
    fresh_deals: bool | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    out: PathLike | IO[bytes] | None = None,
    bot_timeout: float = ANSWER_SECONDS,
    progress: Callable[[int, int], object] | None = None,
    on_failure: Callable[[BotFailure], object] | None = None,
) -> Simulation:
    """Play bots against each other, and return each one's results with 95% intervals.

    A bot that fails forfeits that game. Ctrl-C raises `SimulationInterrupted`.

    Args:
        game, bots, seed, rules, names, bot_timeout: as for `play`.
        games: how many, rounded up so that every entrant plays each deal from every seat.
        fresh_deals: give each game its own deal. It is the default when an `exec:` bot plays.
        jobs: local processes to use; with `executor`, how many workers that has.
        executor: any `concurrent.futures.Executor`, such as Dask's `get_executor(pure=False)`.
        out: a path or binary file for all the replays, in order; gzip for a `.gz` name.
        progress: called with the games finished and the games in all.
        on_failure: called with each of the result's `failures` as soon as it is known.
    """
    entrants = bot_list(bots)
    check_jobs(jobs)
    if type(games) is not int or not 1 <= games <= 10**12:
        raise InvalidArgument(f"games must be a whole number of 1 or more, not {quote(games)}")
    if fresh_deals is None:
        fresh_deals = any(map(is_process, entrants))
    plan = Plan(
        game,
        make_rules(game, rules, players=len(entrants)),
        seed_text(seed),
        entrants,
        entrant_names(entrants) if names is None else one_name_each(names, len(entrants)),
        1 if fresh_deals else len(entrants),
        bot_timeout,
        out is not None,
    )
    deals = -(-games // plan.games_per_deal)
    check_names(plan.names)
    check_text("the seed", plan.seed, 1, MAX_SEED - len(f"/{deals - 1}"))
    tally = Tally(len(entrants))
    interrupted = False
    with ExitStack() as resources:
        file = resources.enter_context(saving(out)) if isinstance(out, str | os.PathLike) else out
        try:
            with closing(_parts(plan, deals, jobs, executor)) as parts:
                for add_to, replays in parts:
                    _take_in(tally, add_to, file, replays, on_failure)
                    if progress:
                        progress(tally.games, deals * plan.games_per_deal)
        except KeyboardInterrupt:
            if not tally.games:
                # Leave by the exception, so that a file with nothing in it replaces none.
                raise SimulationInterrupted(tally.result(plan.names, plan.seed)) from None
            interrupted = True
    result = tally.result(plan.names, plan.seed)
    if interrupted:
        raise SimulationInterrupted(result)
    return result


def entrant_names(bots: Sequence[Bot], given: Sequence[str | None] = ()) -> tuple[str, ...]:
    """The given names, and for the rest the bot's own, numbered if it plays more than once."""
    given = given or [None] * len(bots)
    labels = [name or label(bot)[:36] or "bot" for bot, name in zip(bots, given, strict=True)]
    return tuple(
        name or (own if labels.count(own) == 1 else f"{own}-{labels[: index + 1].count(own)}")
        for index, (own, name) in enumerate(zip(labels, given, strict=True))
    )


def _take_in(
    tally: Tally,
    add_to: Callable[[Tally], None],
    file: IO[bytes] | None,
    replays: bytes,
    on_failure: Callable[[BotFailure], object] | None,
) -> None:
    with _uninterrupted():
        known = len(tally.failures)
        if file:
            file.write(replays)
        add_to(tally)
        if on_failure:
            for failure in tally.failures[known:]:
                on_failure(failure)


def _parts(
    plan: Plan, deals: int, jobs: int, executor: Executor | None
) -> Generator[tuple[Callable[[Tally], None], bytes], None, None]:
    """The work as it is finished, in order: what to add to the tally, and its replays."""
    if executor is None and jobs == 1:
        with opened(plan.bots, plan.bot_timeout) as players:
            for deal in range(deals):
                outcomes, replays = play_deal(plan, players, deal)
                yield partial(Tally.add_deal, games=outcomes), replays
        return
    shares = _BATCHES_PER_JOB_WITH_EXEC if any(map(is_process, plan.bots)) else _BATCHES_PER_JOB
    size = max(1, min(_BATCH_GAMES // plan.games_per_deal, deals // (jobs * shares)))
    batches = (Batch(plan, range(deals)[first : first + size]) for first in range(0, deals, size))
    with ExitStack() as resources:
        if executor is None:
            _check_sendable(plan)
            executor = resources.enter_context(local_pool(jobs))
        results = in_order(executor, play_batch, batches, max(3 * jobs, _LEAST_WINDOW))
        for tally, replays in resources.enter_context(closing(results)):
            yield partial(Tally.merge, later=tally), replays


def _check_sendable(plan: Plan) -> None:
    for bot, name in zip(plan.bots, plan.names, strict=True):
        try:
            pickle.dumps(bot)
        except (pickle.PicklingError, AttributeError, TypeError):
            raise InvalidArgument(
                f"the bot {quote(name)} cannot be sent to another process; define it at the "
                "top level of a module, or use jobs=1"
            ) from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, so that the tally and the replays always cover the same games."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    caught: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        handler(signal.SIGINT, None)
