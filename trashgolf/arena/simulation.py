"""`simulate`, which plays many games between bots, in this process or on workers."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import IO

from trashgolf._util.files import PathLike
from trashgolf.arena.deals import Plan, checked_game_count
from trashgolf.arena.names import entrant_names, requested_names_for
from trashgolf.arena.results import BotFailure, Simulation
from trashgolf.arena.resuming import resume_path, seed_of_run, with_stored_names
from trashgolf.arena.run import RunOptions, run
from trashgolf.arena.simulation_stats import SimulationStats
from trashgolf.arena.sprt import SequentialTest
from trashgolf.bots.agents import BotLike, checked_bots, is_exec_bot
from trashgolf.bots.process import BOT_TIMEOUT
from trashgolf.errors import InvalidArgument
from trashgolf.replay.header import check_names
from trashgolf.rules.resolve import RulesLike, make_rules


def simulate(
    game: str,
    bots: Iterable[BotLike],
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
    sprt: float | None = None,
    resume: bool = False,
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
        sprt: for two bots, test "the first gains nothing" against "it gains this many points a
            round", and stop once that is decided. `games` is then a cap.
        resume: go on with the run in the path `out`, if there is one, and with its seed and names
            unless they are given. Another run's file, or a bot that has been changed, raises
            `InvalidArgument`, and the file stays as it is.
    """
    entrants = checked_bots(bots)
    if sprt is not None and len(entrants) != 2:
        raise InvalidArgument(
            f"a sequential test compares two bots, not {len(entrants)}; a league ranks more"
        )
    if fresh_deals is None:
        fresh_deals = any(map(is_exec_bot, entrants))
    requested_names = requested_names_for(entrants, names)
    plan = Plan(
        game_name=game,
        rules=make_rules(game, rules, players=len(entrants)),
        seed=seed_of_run(seed, out, resume),
        bots=entrants,
        entrant_names=entrant_names(entrants, requested_names),
        matchups=(tuple(range(len(entrants))),),  # just one, with every entrant
        rotation_count=1 if fresh_deals else len(entrants),
        games_per_matchup=checked_game_count(games),
        bot_timeout=bot_timeout,
        keeps_replays=out is not None,
    )
    check_names(plan.entrant_names)
    if resume:
        plan = with_stored_names(plan, requested_names, resume_path(out))
    stats = SimulationStats(plan, None if sprt is None else SequentialTest(sprt))
    return run(
        plan, stats, RunOptions(jobs, executor, out, overwrite, resume, progress, on_failure)
    )
