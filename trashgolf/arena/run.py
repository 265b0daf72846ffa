"""The one arena: it plays a plan's deals, and counts and keeps them in order."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from typing import IO, Any, NamedTuple

from trashgolf._util import interrupts
from trashgolf._util.files import PathLike, locked
from trashgolf.arena.archive import archive
from trashgolf.arena.batches import played
from trashgolf.arena.count import Count, Result
from trashgolf.arena.deals import Deal, Plan
from trashgolf.arena.fingerprints import Fingerprints
from trashgolf.arena.ledger import Ledger
from trashgolf.arena.results import BotFailure
from trashgolf.arena.resuming import earlier_run, resumable
from trashgolf.arena.run_info import RunInfoWriter
from trashgolf.bots.code_digest import playing
from trashgolf.replay.header import MAX_SEED, check_text
from trashgolf.replay.validation import checked_jobs


class SimulationInterrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate` or `league`. `partial` is its result for the finished deals."""

    def __init__(self, partial: Any) -> None:
        super().__init__(partial)
        self.partial = partial

    def __str__(self) -> str:
        return f"interrupted after {self.partial.games} games"


class Venue(NamedTuple):
    """Where the games are played and kept, and who hears of them. None of it changes a game."""

    jobs: int
    executor: Executor | None
    out: PathLike | IO[bytes] | None
    overwrite: bool
    resume: bool
    progress: Callable[[int, int], object] | None
    on_failure: Callable[[BotFailure], object] | None


def run(plan: Plan, count: Count[Result], venue: Venue) -> Result:
    fingerprints = Fingerprints(plan.bots)
    play = partial(played, plan, fingerprints, checked_jobs(venue.jobs), venue.executor)
    check_text("the seed", plan.seed, 1, MAX_SEED - len(f"/{plan.deals - 1}"))
    ledger, out = Ledger(count), venue.out
    with interrupts.watched():
        try:
            with interrupts.held(), ExitStack() as resources:
                info = start = None
                if isinstance(out, str | os.PathLike):
                    resources.enter_context(locked(out))
                    info = RunInfoWriter(fingerprints)
                    for bot in filter(callable, plan.bots):
                        resources.enter_context(playing(bot))
                if venue.resume and (path := resumable(out)):
                    with interrupts.held(False):
                        earlier = earlier_run(path, plan, count, fingerprints, play, venue.progress)
                    if earlier and info:
                        count, start = earlier.count, earlier.start(info)
                if out is not None:
                    write = resources.enter_context(archive(out, venue.overwrite, start))
                    ledger = Ledger(count, write, info)
                    resources.callback(ledger.save)
                left = range(count.deals, 0 if count.is_decided else plan.deals)
                _take_in(ledger, resources.enter_context(closing(play(left))), plan, venue)
        except KeyboardInterrupt:
            raise SimulationInterrupted(ledger.count.result()) from None
        except BaseException as error:
            vars(error)["partial"] = ledger.count.result()
            raise
    return ledger.count.result()


def _take_in(ledger: Ledger[Result], deals: Iterable[Deal], plan: Plan, venue: Venue) -> None:
    count, games = ledger.count, plan.deals * plan.games_per_deal

    def tell_failures(known: int) -> None:
        for failure in count.failures[known:]:
            if venue.on_failure:
                venue.on_failure(failure)

    tell_failures(0)
    with interrupts.held(False):
        for deal in deals:
            with interrupts.held():
                known = len(count.failures)
                ledger.add(deal)
                tell_failures(known)
            if venue.progress:
                venue.progress(count.games, games)
            if count.is_decided:
                break
