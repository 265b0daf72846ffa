"""Deals played here or in batches on workers. Either way they come back one by one, in order."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from statistics import fmean

from trashgolf.arena.deals import BatchRequest, Deal, Plan, play_batch, play_deal
from trashgolf.arena.fingerprints import Fingerprints, modules_of, this_process
from trashgolf.bots.agents import is_process, open_players
from trashgolf.bots.loading import LoadedBot, load_bot, place_of

_BATCH_GAMES = 128
_BATCH_SECONDS = 0.25  # the batches under way are what an interrupt loses
_WORK_PER_START = 10  # a batch lasts this many times as long as starting its bots
_BATCHES_PER_JOB = 32  # at least, so that no worker idles long at the end
_BATCHES_PER_JOB_WITH_EXEC = 2  # as each batch starts the program again


def played(
    plan: Plan,
    fingerprints: Fingerprints,
    jobs: int,
    executor: Executor | None,
    numbers: Sequence[int],
) -> Generator[Deal, None, None]:
    """The modules that a deal's bots used are in `fingerprints` before it is yielded."""
    if executor is None and jobs == 1:
        yield from _played_here(plan, fingerprints, numbers)
        return
    shares = _BATCHES_PER_JOB_WITH_EXEC if any(map(is_process, plan.bots)) else _BATCHES_PER_JOB
    most = max(1, min(_BATCH_GAMES // plan.games_per_deal, len(numbers) // (jobs * shares)))
    size = min(2, most)

    def batches() -> Iterator[Sequence[int]]:
        given = 0
        while batch := numbers[given : given + size]:
            given += len(batch)
            yield batch

    from trashgolf._util import workers  # noqa: PLC0415 - slow

    work = partial(
        play_batch,
        BatchRequest(plan, None if executor is None else this_process(), os.urandom(8).hex()),
    )
    spread = workers.in_processes if executor is None else partial(workers.on_executor, executor)
    with closing(spread(work, batches(), jobs)) as results:
        for deals, worker_info, (first, *later) in results:
            fingerprints.check_worker(worker_info)
            each = max(fmean(later or [first]), 1e-6)
            seconds = max(_BATCH_SECONDS, _WORK_PER_START * (first - each))
            size = min(max(int(seconds / each), 2), most)
            yield from deals


def _played_here(plan: Plan, fingerprints: Fingerprints, numbers: Sequence[int]) -> Iterator[Deal]:
    bots = [load_bot(str(bot)) if place_of(bot) else bot for bot in plan.bots]
    environments, known = [bot.environment for bot in bots if isinstance(bot, LoadedBot)], None
    with open_players(bots, plan.bot_timeout) as players:
        for number in numbers:
            deal = play_deal(plan, players, number)
            if plan.keeps_replays:
                counts = [
                    len(sys.modules),
                    *(len(environment.modules()) for environment in environments),
                ]
                if counts != known:  # listing the modules takes longer than a deal
                    known = counts
                    fingerprints.add_modules(list(map(modules_of, bots)))
            yield deal
