"""Playing deals in this process, or in batches on workers, and yielding them in deal order."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from statistics import fmean

from trashgolf.arena.deals import BatchRequest, Deal, Plan, play_batch, play_deal
from trashgolf.arena.fingerprints import Fingerprints, modules_of, process_name
from trashgolf.bots.agents import is_process, open_players
from trashgolf.bots.loading import LoadedBot, file_or_module_of, load_bot

_MAX_BATCH_GAMES = 128
_BATCH_SECONDS = 0.25  # short, because an interrupt loses the batches in progress
_BATCH_TO_STARTUP_RATIO = 10  # a batch lasts this many times as long as starting its bots
_MIN_BATCHES_PER_JOB = 32  # so that no worker is idle for long at the end
_MIN_BATCHES_PER_JOB_WITH_EXEC = 2  # fewer, because each batch starts an `exec:` bot again


def play_deals(
    plan: Plan,
    fingerprints: Fingerprints,
    jobs: int,
    executor: Executor | None,
    deal_numbers: Sequence[int],
) -> Generator[Deal, None, None]:
    """Yield the numbered deals. The modules that a deal used are added to `fingerprints` first."""
    if executor is None and jobs == 1:
        yield from _play_in_process(plan, fingerprints, deal_numbers)
        return
    batches_per_job = (
        _MIN_BATCHES_PER_JOB_WITH_EXEC if any(map(is_process, plan.bots)) else _MIN_BATCHES_PER_JOB
    )
    max_batch_size = max(
        1,
        min(_MAX_BATCH_GAMES // plan.games_per_deal, len(deal_numbers) // (jobs * batches_per_job)),
    )
    batch_size = min(2, max_batch_size)

    def batches() -> Iterator[Sequence[int]]:
        start = 0
        while batch := deal_numbers[start : start + batch_size]:
            start += len(batch)
            yield batch

    from trashgolf._util import workers  # noqa: PLC0415 - slow to import

    work = partial(
        play_batch,
        BatchRequest(plan, None if executor is None else process_name(), os.urandom(8).hex()),
    )
    map_on_workers = (
        workers.map_in_processes if executor is None else partial(workers.map_on_executor, executor)
    )
    with closing(map_on_workers(work, batches(), jobs)) as results:
        for deals, worker_info, (first_seconds, *later_seconds) in results:
            fingerprints.check_worker(worker_info)
            seconds_per_deal = max(fmean(later_seconds or [first_seconds]), 1e-6)
            target_seconds = max(
                _BATCH_SECONDS, _BATCH_TO_STARTUP_RATIO * (first_seconds - seconds_per_deal)
            )
            batch_size = min(max(int(target_seconds / seconds_per_deal), 2), max_batch_size)
            yield from deals


def _play_in_process(
    plan: Plan, fingerprints: Fingerprints, deal_numbers: Sequence[int]
) -> Iterator[Deal]:
    bots = [load_bot(str(bot)) if file_or_module_of(bot) else bot for bot in plan.bots]
    environments = [bot.environment for bot in bots if isinstance(bot, LoadedBot)]
    previous_counts = None
    with open_players(bots, plan.bot_timeout) as players:
        for number in deal_numbers:
            deal = play_deal(plan, players, number)
            if plan.keeps_replays:
                module_counts = [
                    len(sys.modules),
                    *(len(environment.modules()) for environment in environments),
                ]
                if module_counts != previous_counts:  # listing the modules takes longer than a deal
                    previous_counts = module_counts
                    fingerprints.add_modules(list(map(modules_of, bots)))
            yield deal
