"""Playing a plan's deals, adding their results in deal order, and saving the replays."""

import functools
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from typing import IO, Any, NamedTuple

from trashgolf._util import interrupts
from trashgolf._util.files import PathLike, write_lock
from trashgolf.arena.accumulator import Accumulator, Result
from trashgolf.arena.archive import open_archive
from trashgolf.arena.batches import play_deals
from trashgolf.arena.deal_collector import DealCollector
from trashgolf.arena.deals import Plan, PlayedDeal
from trashgolf.arena.fingerprints import FingerprintTracker
from trashgolf.arena.results import BotFailure
from trashgolf.arena.resuming import find_earlier_run, resume_path
from trashgolf.arena.run_info import RunInfoWriter
from trashgolf.bots.code_digest import freezing_digest
from trashgolf.replay.header import MAX_SEED_LENGTH, check_text
from trashgolf.replay.validation import checked_jobs


class SimulationInterrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate` or `league`. `partial` is its result for the finished deals."""

    def __init__(self, partial: Any) -> None:
        super().__init__(partial)
        self.partial = partial

    def __str__(self) -> str:
        return f"interrupted after {self.partial.games} games"


class RunOptions(NamedTuple):
    """The workers, output file and callbacks of a run. None of them changes a game."""

    worker_count: int
    executor: Executor | None
    destination: PathLike | IO[bytes] | None
    overwrite: bool
    resume: bool
    progress: Callable[[int, int], object] | None
    on_failure: Callable[[BotFailure], object] | None


def run(plan: Plan, stats: Accumulator[Result], options: RunOptions) -> Result:
    """Play the deals, after those of an earlier run if it is resumed, and return the result."""
    fingerprint_tracker = FingerprintTracker(plan.bots)
    play_numbered_deals = functools.partial(
        play_deals, plan, fingerprint_tracker, checked_jobs(options.worker_count), options.executor
    )
    longest_suffix = f"/{plan.deal_count - 1}"  # a deal's seed is the run's seed and its number
    check_text("the seed", plan.seed, 1, MAX_SEED_LENGTH - len(longest_suffix))
    collector, destination = DealCollector(stats), options.destination
    with interrupts.handling_signals():
        try:
            with interrupts.deferring_interrupts(), ExitStack() as resources:
                info_writer = resume_state = None
                if isinstance(destination, str | os.PathLike):
                    resources.enter_context(write_lock(destination))
                    info_writer = RunInfoWriter(fingerprint_tracker)
                    for bot in filter(callable, plan.bots):
                        resources.enter_context(freezing_digest(bot))
                if options.resume and (path := resume_path(destination)):
                    with interrupts.allowing_interrupts():
                        earlier_run = find_earlier_run(
                            path,
                            plan,
                            stats,
                            fingerprint_tracker,
                            play_numbered_deals,
                            options.progress,
                        )
                    if earlier_run and info_writer:
                        stats = earlier_run.stats
                        resume_state = earlier_run.resume_state(info_writer)
                if destination is not None:
                    append_to_archive = resources.enter_context(
                        open_archive(destination, options.overwrite, resume_state)
                    )
                    collector = DealCollector(stats, append_to_archive, info_writer)
                    resources.callback(collector.save)
                deals_left = () if stats.is_decided else range(stats.deal_count, plan.deal_count)
                deals = resources.enter_context(closing(play_numbered_deals(deals_left)))
                _add_deals(collector, deals, plan, options)
        except KeyboardInterrupt:
            raise SimulationInterrupted(collector.stats.result()) from None
        except BaseException as error:
            # Any error carries the results so far.
            vars(error)["partial"] = collector.stats.result()
            raise
    return collector.stats.result()


def _add_deals(
    collector: DealCollector[Result], deals: Iterable[PlayedDeal], plan: Plan, options: RunOptions
) -> None:
    stats, total_game_count = collector.stats, plan.deal_count * plan.games_per_deal

    def report_failures_from(start_index: int) -> None:
        for failure in stats.failures[start_index:]:
            if options.on_failure:
                options.on_failure(failure)

    report_failures_from(0)  # those of a resumed run
    with interrupts.allowing_interrupts():
        for deal in deals:
            with interrupts.deferring_interrupts():
                reported_count = len(stats.failures)
                collector.add(deal)
                report_failures_from(reported_count)
            if options.progress:
                options.progress(stats.game_count, total_game_count)
            if stats.is_decided:
                break
