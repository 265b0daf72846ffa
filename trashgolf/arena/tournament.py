"""`simulate`: many games between bots, here or on workers, with the same results either way."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from statistics import fmean
from typing import IO

from trashgolf._util import interrupts
from trashgolf._util.archive import archive
from trashgolf._util.files import PathLike
from trashgolf._util.values import plain
from trashgolf._util.wording import typed
from trashgolf.arena.deals import Plan, Run, play_batch, play_deal
from trashgolf.arena.ledger import Ledger
from trashgolf.arena.provenance import Inspector, this_process
from trashgolf.arena.results import BotFailure, Simulation
from trashgolf.arena.tally import Tally
from trashgolf.bots.agents import Bot, agent_word, bot_list, is_process, label, opened
from trashgolf.bots.process import BOT_TIMEOUT
from trashgolf.errors import InvalidArgument
from trashgolf.replay.header import MAX_SEED, check_names, check_text, seed_text
from trashgolf.replay.validation import checked_jobs
from trashgolf.rules.resolve import RulesLike, make_rules
from trashgolf.table.table import one_name_each

Part = tuple[Callable[[Tally], None], bytes]

_BATCH_GAMES = 128
_BATCH_SECONDS = 0.25  # the batches under way are what an interrupt loses
_WORK_PER_START = 10  # a batch lasts this many times as long as starting its bots
_BATCHES_PER_JOB = 32  # at least, so that no worker idles long at the end
_BATCHES_PER_JOB_WITH_EXEC = 2  # as each batch starts the program again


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
    names: Iterable[str | None] | None = None,
    fresh_deals: bool | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    out: PathLike | IO[bytes] | None = None,
    bot_timeout: float = BOT_TIMEOUT,
    progress: Callable[[int, int], object] | None = None,
    on_failure: Callable[[BotFailure], object] | None = None,
    overwrite: bool = True,
) -> Simulation:
    """Play bots against each other, and return each one's results with 95% intervals.

    A bot that fails forfeits that game. Ctrl-C raises `SimulationInterrupted`. That, like any
    other error that ends a run, has the finished games' results as `partial`, and `out` has them.

    Args:
        game, bots, seed, rules, names, bot_timeout: as for `play`. None names a bot after itself.
        games: how many, rounded up so that every entrant plays each deal from every seat.
        fresh_deals: give each game its own deal. It is the default when an `exec:` bot plays.
        jobs: local processes to use; with `executor`, how many workers that has.
        executor: any `concurrent.futures.Executor`, such as Dask's `get_executor(pure=False)`.
        out: a path or binary file for all the replays, in order; gzip for a `.gz` name.
        progress: called with the games finished and the games in all.
        on_failure: called with each of the result's `failures` as soon as it is known.
        overwrite: if false, a file that is at `out` by the end stays, and `FileExistsError`
            says where the replays are.
    """
    entrants, jobs, games = bot_list(bots), checked_jobs(jobs), plain(games)
    if type(games) is not int or not 1 <= games <= 10**12:
        raise InvalidArgument(f"games must be a whole number of 1 or more, not {typed(games)}")
    if fresh_deals is None:
        fresh_deals = any(map(is_process, entrants))
    plan = Plan(
        game,
        make_rules(game, rules, players=len(entrants)),
        seed_text(seed),
        entrants,
        _entrant_names(entrants, names),
        tuple(map(agent_word, entrants)),
        1 if fresh_deals else len(entrants),
        bot_timeout,
        out is not None,
    )
    deals = -(-games // plan.games_per_deal)
    check_names(plan.names)
    check_text("the seed", plan.seed, 1, MAX_SEED - len(f"/{deals - 1}"))
    ledger = Ledger(len(entrants))
    with interrupts.watched():
        try:
            with interrupts.held(), ExitStack() as resources:
                if out is not None:
                    ledger.write = resources.enter_context(archive(out, overwrite))
                    resources.callback(ledger.save)
                parts = resources.enter_context(closing(_parts(plan, deals, jobs, executor)))
                _take_in(ledger, parts, deals * plan.games_per_deal, progress, on_failure)
        except KeyboardInterrupt:
            raise SimulationInterrupted(ledger.tally.result(plan.names, plan.seed)) from None
        except BaseException as error:
            vars(error)["partial"] = ledger.tally.result(plan.names, plan.seed)
            raise
    return ledger.tally.result(plan.names, plan.seed)


def _entrant_names(bots: Sequence[Bot], names: Iterable[str | None] | None) -> tuple[str, ...]:
    """The given names, and for the rest the bot's own, numbered if it plays more than once."""
    given = [None] * len(bots) if names is None else one_name_each(names, len(bots))
    labels = [name or label(bot)[:36] or "bot" for bot, name in zip(bots, given, strict=True)]
    return tuple(
        name
        if name is not None
        else (own if labels.count(own) == 1 else f"{own}-{labels[: index + 1].count(own)}")
        for index, (own, name) in enumerate(zip(labels, given, strict=True))
    )


def _take_in(
    ledger: Ledger,
    parts: Iterable[Part],
    games: int,
    progress: Callable[[int, int], object] | None,
    on_failure: Callable[[BotFailure], object] | None,
) -> None:
    with interrupts.held(False):
        for part in parts:
            with interrupts.held():
                known = len(ledger.tally.failures)
                ledger.add(*part)
                for failure in ledger.tally.failures[known:]:
                    if on_failure:
                        on_failure(failure)
            if progress:
                progress(ledger.tally.games, games)


def _parts(
    plan: Plan, deals: int, jobs: int, executor: Executor | None
) -> Generator[Part, None, None]:
    """The work as it is finished, in order: what to add to the tally, and its replays."""
    if executor is None and jobs == 1:
        with opened(plan.bots, plan.bot_timeout) as players:
            for deal in range(deals):
                outcomes, replays = play_deal(plan, players, deal)
                yield partial(Tally.add_deal, games=outcomes), replays
        return
    shares = _BATCHES_PER_JOB_WITH_EXEC if any(map(is_process, plan.bots)) else _BATCHES_PER_JOB
    most = max(1, min(_BATCH_GAMES // plan.games_per_deal, deals // (jobs * shares)))
    size = min(2, most)

    def batches() -> Iterator[range]:
        given = range(0)
        while given := range(deals)[given.stop : given.stop + size]:
            yield given

    from trashgolf._util import workers  # noqa: PLC0415 - slow

    work = partial(
        play_batch, Run(plan, None if executor is None else this_process(), os.urandom(8).hex())
    )
    spread = workers.in_processes if executor is None else partial(workers.on_executor, executor)
    inspector = Inspector(plan.bots)
    with closing(spread(work, batches(), jobs)) as results:
        for tally, replays, stamp, (first, *later) in results:
            inspector.check(stamp)
            each = max(fmean(later or [first]), 1e-6)
            seconds = max(_BATCH_SECONDS, _WORK_PER_START * (first - each))
            size = min(max(int(seconds / each), 2), most)
            yield partial(Tally.merge, later=tally), replays
