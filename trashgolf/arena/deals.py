"""Playing a simulation's deals. The same code runs in this process, a worker or a cluster."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from time import monotonic
from typing import NamedTuple

from trashgolf.arena.provenance import Stamp, stamp_of, this_process
from trashgolf.arena.results import BotFailure
from trashgolf.arena.tally import GameResult, Tally
from trashgolf.bots.agents import Bot, opened
from trashgolf.bots.loading import LoadedBot, load_bot, place_of
from trashgolf.bots.players import BotError, Player
from trashgolf.engine.deck import shuffled
from trashgolf.game.game import Game
from trashgolf.replay.header import Header
from trashgolf.rules.options import AnyRules
from trashgolf.table import loop


class Plan(NamedTuple):
    """All that decides a simulation's games."""

    game: str
    rules: AnyRules
    seed: str
    bots: tuple[Bot, ...]
    names: tuple[str, ...]
    agents: tuple[str, ...]
    games_per_deal: int
    bot_timeout: float
    keeps_replays: bool


class Run(NamedTuple):
    """A plan as workers get it: with a name of its own, and who asks unless they are our own."""

    plan: Plan
    caller: str | None
    name: str


class Batch(NamedTuple):
    """`seconds` has how long each deal took. The first includes starting the bots."""

    tally: Tally
    replays: bytes
    stamp: Stamp
    seconds: list[float]


def play_batch(run: Run, deals: range) -> Batch:
    plan, times = run.plan, [monotonic()]
    tally, replays = Tally(len(plan.bots)), []
    is_elsewhere = run.caller not in {None, this_process()}
    bots = [
        _loaded(str(bot), is_elsewhere, run.name) if place_of(bot) else bot for bot in plan.bots
    ]
    with opened(bots, plan.bot_timeout) as players:
        for deal in deals:
            outcomes, replay = play_deal(plan, players, deal)
            tally.add_deal(outcomes)
            replays.append(replay)
            times.append(monotonic())
    return Batch(tally, b"".join(replays), stamp_of(bots), [b - a for a, b in pairwise(times)])


@lru_cache(maxsize=32)
def _loaded(bot: str, on_worker: bool, _run: str) -> LoadedBot:
    """Once for each run, so that an edit made meanwhile changes none of its games."""
    return load_bot(bot, on_worker)


def play_deal(plan: Plan, players: Sequence[Player], deal: int) -> tuple[list[GameResult], bytes]:
    seed = f"{plan.seed}/{deal}"
    # Rotation alone would keep who follows whom. Round 0 is a shuffle that no deal uses.
    order = shuffled(range(len(players)), seed, 0, 0)
    outcomes, replays = [], []
    for turn in range(plan.games_per_deal):
        seating = (*order[turn:], *order[:turn])
        seated = [players[entrant] for entrant in seating]
        names = tuple(plan.names[entrant] for entrant in seating)
        agents = tuple(plan.agents[entrant] for entrant in seating)
        game = Game(Header(plan.game, seed, names, plan.rules, agents=agents))
        forfeit, failure = None, None
        if error := _play_to_an_end(game, seated):
            failure = BotFailure(error.message, seed, seating, error.trace, names)
            if not game.is_over and error.seat is not None:
                forfeit = error.seat, error.reason
                _forfeit(game, seated, *forfeit)
        outcomes.append(
            GameResult(seating, game.scores, game.winners, game.action_count, forfeit, failure)
        )
        if plan.keeps_replays:
            replays.append(game.dumps())
    return outcomes, b"".join(replays)


def _play_to_an_end(game: Game, seated: Sequence[Player]) -> BotError | None:
    try:
        loop.sit(game, seated)
        loop.play_on(game, seated)
    except BotError as error:
        return error
    return None


def _forfeit(game: Game, seated: Sequence[Player], seat: int, reason: str) -> None:
    game.forfeit(seat, reason)
    for player in seated:
        if player.seat != seat:
            with suppress(BotError):  # a game has one forfeit, and this one has had it
                player.leave()
