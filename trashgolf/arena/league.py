"""`league`, which ranks several bots by playing them in pairs on the same deals."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import combinations
from typing import IO

from trashgolf._util.files import PathLike
from trashgolf.arena.deals import Plan, checked_game_count
from trashgolf.arena.league_stats import LeagueStats
from trashgolf.arena.names import entrant_names, names_with_opponent, requested_names_for
from trashgolf.arena.results import BotFailure, League
from trashgolf.arena.resuming import resume_path, seed_of_run, with_stored_names
from trashgolf.arena.run import RunOptions, run
from trashgolf.bots.agents import BotLike, checked_bots
from trashgolf.bots.process import BOT_TIMEOUT
from trashgolf.errors import InvalidArgument
from trashgolf.replay.header import MAX_NAME_LENGTH, check_names, check_text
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
    entrants = checked_bots(bots)
    ranked_count = len(entrants)
    if ranked_count + (against is not None) < 2:
        raise InvalidArgument("a league needs at least two bots")
    requested_names = requested_names_for(entrants, names)
    if against is None:
        all_names = entrant_names(entrants, requested_names)
        matchups = tuple(combinations(range(ranked_count), 2))
    else:
        all_names = names_with_opponent(entrants, requested_names, against, against_name)
        requested_names = [*requested_names, against_name]
        entrants = (*entrants, against)
        opponent_index = ranked_count
        matchups = tuple((index, opponent_index) for index in range(ranked_count))
    for name in all_names:
        check_text("an entrant's name", name, 1, MAX_NAME_LENGTH)
    for pair in combinations(all_names, 2):
        check_names(pair)
    plan = Plan(
        game_name=game,
        rules=make_rules(game, rules, players=2),
        seed=seed_of_run(seed, out, resume),
        bots=entrants,
        entrant_names=all_names,
        matchups=matchups,
        rotation_count=2,
        games_per_matchup=checked_game_count(games),
        bot_timeout=bot_timeout,
        keeps_replays=out is not None,
    )
    if resume:
        plan = with_stored_names(plan, requested_names, resume_path(out))
    options = RunOptions(jobs, executor, out, overwrite, resume, progress, on_failure)
    return run(plan, LeagueStats(plan, ranked_count), options)
