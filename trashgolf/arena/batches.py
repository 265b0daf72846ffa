"""Playing deals one by one or in batches, here or on workers, and yielding them in order."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from statistics import fmean

from trashgolf.arena.deals import BatchRequest, Plan, PlayedDeal, play_batch, play_deal
from trashgolf.arena.fingerprints import FingerprintTracker, module_digests, process_name
from trashgolf.bots.agents import open_players
from trashgolf.bots.loading import LoadedBot, file_or_module_of, load_bot

_MAX_BATCH_GAMES = 128
_BATCH_SECONDS = 0.25  # short, because an interrupt loses the batches in progress
_BATCH_TO_STARTUP_RATIO = 10  # a batch lasts this many times as long as starting its bots
_MIN_BATCHES_PER_JOB = 32  # so that no worker is idle for long at the end
# With an `exec:` bot, batches are larger, because each one has to start its program.
_MAX_BATCH_DEALS_WITH_EXEC = 128
_MIN_BATCHES_PER_JOB_WITH_EXEC = 2


def play_deals(
    plan: Plan,
    fingerprints: FingerprintTracker,
    jobs: int,
    executor: Executor | None,
    deal_numbers: Sequence[int],
) -> Generator[PlayedDeal, None, None]:
    """Play and yield these deals. Before each yield, `fingerprints` gets the modules it used."""
    needs_restarts = plan.has_exec_bot and plan.games_per_deal > 1  # see `play_batch`
    is_in_process = executor is None and jobs == 1
    if is_in_process and not needs_restarts:
        yield from _play_one_by_one(plan, fingerprints, deal_numbers)
        return
    max_batch_size = _max_batch_size(plan, len(deal_numbers) // jobs)
    batch_size = min(2, max_batch_size)  # adjusted below, as batches are timed

    def batches() -> Iterator[Sequence[int]]:
        start = 0
        while batch := deal_numbers[start : start + batch_size]:
            start += len(batch)
            yield batch

    caller = None if executor is None else process_name()
    work = partial(play_batch, BatchRequest(plan, caller, run_id=os.urandom(8).hex()))
    if is_in_process:
        results = (work(batch) for batch in batches())
    else:
        from trashgolf._util import workers  # noqa: PLC0415 - slow to import

        results = workers.map_on_workers(work, batches(), jobs, executor)
    with closing(results):
        for deals, worker_info, (first_deal_seconds, *later_deal_seconds) in results:
            fingerprints.check_worker(worker_info)
            seconds_per_deal = max(fmean(later_deal_seconds or [first_deal_seconds]), 1e-6)
            startup_seconds = first_deal_seconds - seconds_per_deal
            target_seconds = max(_BATCH_SECONDS, _BATCH_TO_STARTUP_RATIO * startup_seconds)
            batch_size = min(max(int(target_seconds / seconds_per_deal), 2), max_batch_size)
            yield from deals


def _max_batch_size(plan: Plan, deals_per_job: int) -> int:
    """The most deals that one batch may have."""
    if plan.has_exec_bot:
        size = min(_MAX_BATCH_DEALS_WITH_EXEC, deals_per_job // _MIN_BATCHES_PER_JOB_WITH_EXEC)
    else:
        size = min(_MAX_BATCH_GAMES // plan.games_per_deal, deals_per_job // _MIN_BATCHES_PER_JOB)
    return max(1, size)


def _play_one_by_one(
    plan: Plan, fingerprints: FingerprintTracker, deal_numbers: Sequence[int]
) -> Iterator[PlayedDeal]:
    bots = [load_bot(str(bot)) if file_or_module_of(bot) else bot for bot in plan.bots]
    environments = [bot.environment for bot in bots if isinstance(bot, LoadedBot)]
    previous_module_counts = None
    with open_players(bots, plan.bot_timeout) as players:
        for deal_number in deal_numbers:
            deal = play_deal(plan, players, deal_number)
            if plan.keeps_replays:
                module_counts = [
                    len(sys.modules),
                    *(len(environment.modules()) for environment in environments),
                ]
                if module_counts != previous_module_counts:  # digests take longer than a deal
                    previous_module_counts = module_counts
                    fingerprints.add_modules(list(map(module_digests, bots)))
            yield deal
