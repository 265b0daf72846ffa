"""Playing deals in this process, or in batches on workers, and yielding them in deal order."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from statistics import fmean

from trashgolf.arena.deals import BatchRequest, Plan, PlayedDeal, play_batch, play_deal
from trashgolf.arena.fingerprints import FingerprintTracker, module_digests, process_name
from trashgolf.arena.player_pools import open_player_pools
from trashgolf.bots.agents import is_exec_bot
from trashgolf.bots.loading import LoadedBot, load_bot, py_bot_target

_MAX_BATCH_GAMES = 128
_BATCH_SECONDS = 0.25  # short, because an interrupt loses the batches in progress
_BATCH_TO_STARTUP_RATIO = 10  # a batch lasts this many times as long as starting its bots
_MIN_BATCHES_PER_WORKER = 32  # so that no worker is idle for long at the end
_MIN_BATCHES_PER_WORKER_WITH_EXEC = 2  # fewer, because each batch starts an `exec:` bot again


def play_deals(
    plan: Plan,
    tracker: FingerprintTracker,
    worker_count: int,
    executor: Executor | None,
    deal_numbers: Sequence[int],
) -> Generator[PlayedDeal, None, None]:
    """Play and yield these deals. Before each yield, `tracker` is told the modules used."""
    if executor is None and worker_count == 1:
        yield from _play_in_process(plan, tracker, deal_numbers)
        return
    min_batches_per_worker = (
        _MIN_BATCHES_PER_WORKER_WITH_EXEC
        if any(map(is_exec_bot, plan.bots))
        else _MIN_BATCHES_PER_WORKER
    )
    size_for_enough_batches = len(deal_numbers) // (worker_count * min_batches_per_worker)
    max_batch_size = max(1, min(_MAX_BATCH_GAMES // plan.games_per_deal, size_for_enough_batches))
    batch_size = min(2, max_batch_size)  # adjusted below, as batches are timed

    def batches() -> Iterator[Sequence[int]]:
        start = 0
        while batch := deal_numbers[start : start + batch_size]:
            start += len(batch)
            yield batch

    from trashgolf._util import workers  # noqa: PLC0415 - slow to import

    caller_name = None if executor is None else process_name()
    play_requested_batch = partial(
        play_batch, BatchRequest(plan, caller_name, run_id=os.urandom(8).hex())
    )
    with closing(
        workers.map_on_workers(play_requested_batch, batches(), worker_count, executor)
    ) as played_batches:
        for deals, worker_info, (first_deal_seconds, *later_deal_seconds) in played_batches:
            tracker.check_worker(worker_info)
            seconds_per_deal = max(fmean(later_deal_seconds or [first_deal_seconds]), 1e-6)
            startup_seconds = first_deal_seconds - seconds_per_deal
            target_seconds = max(_BATCH_SECONDS, _BATCH_TO_STARTUP_RATIO * startup_seconds)
            batch_size = min(max(int(target_seconds / seconds_per_deal), 2), max_batch_size)
            yield from deals


def _play_in_process(
    plan: Plan, tracker: FingerprintTracker, deal_numbers: Sequence[int]
) -> Iterator[PlayedDeal]:
    bots = [load_bot(str(bot)) if py_bot_target(bot) else bot for bot in plan.bots]
    environments = [bot.environment for bot in bots if isinstance(bot, LoadedBot)]
    previous_module_counts = None
    with open_player_pools(bots, plan.bot_timeout) as pools:
        for deal_number in deal_numbers:
            deal = play_deal(plan, pools, deal_number)
            if plan.keeps_replays:
                module_counts = [
                    len(sys.modules),
                    *(len(environment.modules()) for environment in environments),
                ]
                if module_counts != previous_module_counts:  # digests take longer than a deal
                    previous_module_counts = module_counts
                    tracker.add_module_digests(list(map(module_digests, bots)))
            yield deal
