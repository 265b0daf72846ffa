"""`league`: several bots ranked by their games in pairs, all on the same deals."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import combinations
from typing import IO

from trashgolf._util.files import PathLike
from trashgolf.arena.deals import Plan, checked_games
from trashgolf.arena.league_stats import LeagueStats
from trashgolf.arena.names import entrant_names, given_names, with_opponent
from trashgolf.arena.results import BotFailure, League
from trashgolf.arena.resuming import resumable, seed_for, with_stored_names
from trashgolf.arena.run import RunOptions, run
from trashgolf.bots.agents import BotLike, bot_list
from trashgolf.bots.process import BOT_TIMEOUT
from trashgolf.errors import InvalidArgument
from trashgolf.replay.header import MAX_NAME, check_names, check_text
from trashgolf.rules.resolve import RulesLike, make_rules


def league(
    game: str,
    bots: Iterable[BotLike],
    *,
    against: BotLike | None = None,
    games: int = 1000,
    seed: str | int | None = None,
    rules: RulesLike = None,
    names: Iterable[str | None] | None = None,
    against_name: str | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    out: PathLike | IO[bytes] | None = None,
    resume: bool = False,
    bot_timeout: float = BOT_TIMEOUT,
    progress: Callable[[int, int], object] | None = None,
    on_failure: Callable[[BotFailure], object] | None = None,
    overwrite: bool = True,
) -> League:
    """Play every pair of bots on the same duplicate deals, and rank them in points a round.

    With `against`, each plays only that bot, which is not ranked. `games` is for each pair. Bots
    whose functions share a name are called after their files. All else is as for `simulate`.

    >>> result = tg.league("golf", ["random", "greedy"], against="greedy", games=10, seed=1)
    >>> [row.name for row in result.ranking], result.against
    (['greedy', 'random'], 'greedy-2')
    """
    entrants = bot_list(bots)
    ranked = len(entrants)
    if ranked + (against is not None) < 2:
        raise InvalidArgument("a league needs at least two bots")
    given = given_names(entrants, names)
    if against is None:
        called = entrant_names(entrants, given)
        tables = tuple(combinations(range(ranked), 2))
    else:
        called = with_opponent(entrants, given, against, against_name)
        given = [*given, against_name]
        entrants, tables = (*entrants, against), tuple((i, ranked) for i in range(ranked))
    for name in called:
        check_text("an entrant's name", name, 1, MAX_NAME)
    for pair in combinations(called, 2):
        check_names(pair)
    plan = Plan(
        game=game,
        rules=make_rules(game, rules, players=2),
        seed=seed_for(seed, out, resume),
        bots=entrants,
        names=called,
        tables=tables,
        rotations=2,
        games=checked_games(games),
        bot_timeout=bot_timeout,
        keeps_replays=out is not None,
    )
    if resume:
        plan = with_stored_names(plan, given, resumable(out))
    options = RunOptions(jobs, executor, out, overwrite, resume, progress, on_failure)
    return run(plan, LeagueStats(plan, ranked), options)
