"""A run's `Plan`, and the code that plays its deals in this process or on a worker."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from time import monotonic
from typing import NamedTuple

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import quote_with_type
from trashgolf.arena.fingerprints import WorkerInfo, process_name, worker_info
from trashgolf.arena.player_pools import PlayerPool, open_player_pools
from trashgolf.arena.results import BotFailure
from trashgolf.bots.agents import BotLike, agent_kind
from trashgolf.bots.loading import LoadedBot, load_bot, py_bot_target
from trashgolf.bots.players import BotError, Player
from trashgolf.core.events import BotFailureReason
from trashgolf.engine.deck import shuffled
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.replay.header import Header
from trashgolf.rules.options import AnyRules
from trashgolf.table import loop

_MAX_GAMES = 10**12

Seating = tuple[int, ...]  # the index of the entrant in each seat


class Plan(NamedTuple):
    """Everything that determines a run's games.

    `matchups` lists the groups of entrants that play together. Each one plays each deal
    `rotation_count` times, moving one seat along in between.
    """

    game_name: str
    rules: AnyRules
    seed: str
    bots: tuple[BotLike, ...]
    entrant_names: tuple[str, ...]
    matchups: tuple[Seating, ...]
    rotation_count: int
    games_per_matchup: int
    bot_timeout: float  # in seconds
    keeps_replays: bool

    @property
    def deal_count(self) -> int:
        return -(-self.games_per_matchup // self.rotation_count)  # rounded up

    @property
    def games_per_deal(self) -> int:
        return len(self.matchups) * self.rotation_count


class GameResult(NamedTuple):
    """The result of one game. `forfeit` is the seat that forfeited, and the reason."""

    seating: Seating
    scores: tuple[tuple[int, ...], ...]  # by round, then by seat
    winners: tuple[int, ...]
    action_count: int
    forfeit: tuple[int, str] | None
    failure: BotFailure | None
    # Each seat's thinking time, and how many choices it made. Empty for a game read from a file.
    timings: tuple[tuple[float, int], ...] = ()


class PlayedDeal(NamedTuple):
    game_results: list[GameResult]
    replays: bytes


class BatchRequest(NamedTuple):
    """What a worker is sent. `caller_name` is a `process_name`, or None for local workers."""

    plan: Plan
    caller_name: str | None
    run_id: str


class PlayedBatch(NamedTuple):
    """A worker's results. The first deal's time includes starting the bots."""

    deals: list[PlayedDeal]
    worker_info: WorkerInfo
    deal_seconds: list[float]


def checked_game_count(game_count: int) -> int:
    game_count = to_builtin(game_count)
    if type(game_count) is not int or game_count < 1:
        raise InvalidArgument(
            f"games must be a whole number of 1 or more, not {quote_with_type(game_count)}"
        )
    if game_count > _MAX_GAMES:
        raise InvalidArgument(f"games must be at most {_MAX_GAMES:,}")
    return game_count


def seatings_and_headers(plan: Plan, deal_number: int) -> Iterator[tuple[Seating, Header]]:
    """Yield the seating and header of each game of a deal, in playing order."""
    seed = f"{plan.seed}/{deal_number}"
    # The seats are shuffled too, because rotation alone never changes who follows whom. No game has
    # a round 0, so this shuffle is independent of the cards.
    seat_order = shuffled(range(len(plan.matchups[0])), seed, round_number=0, reshuffle_number=0)
    agents = [agent_kind(bot) for bot in plan.bots]
    for matchup in plan.matchups:
        first_seating = [matchup[index] for index in seat_order]
        for rotation in range(plan.rotation_count):
            seating = (*first_seating[rotation:], *first_seating[:rotation])
            names = tuple(plan.entrant_names[entrant] for entrant in seating)
            seat_agents = tuple(agents[entrant] for entrant in seating)
            yield seating, Header(plan.game_name, seed, names, plan.rules, agents=seat_agents)


def play_batch(request: BatchRequest, deal_numbers: Sequence[int]) -> PlayedBatch:
    plan, deals, timestamps = request.plan, [], [monotonic()]
    is_remote = request.caller_name not in {None, process_name()}
    bots = [
        _load_bot_once(str(bot), is_remote, request.run_id) if py_bot_target(bot) else bot
        for bot in plan.bots
    ]
    with open_player_pools(bots, plan.bot_timeout) as pools:
        for deal_number in deal_numbers:
            deals.append(play_deal(plan, pools, deal_number))
            timestamps.append(monotonic())
    deal_seconds = [end - start for start, end in pairwise(timestamps)]
    return PlayedBatch(deals, worker_info(bots), deal_seconds)


@lru_cache(maxsize=128)
def _load_bot_once(bot: str, is_remote: bool, _run_id: str) -> LoadedBot:
    """Cached for each `_run_id`, so that editing a bot's file during a run changes no game."""
    return load_bot(bot, is_remote)


def play_deal(plan: Plan, pools: Sequence[PlayerPool], deal_number: int) -> PlayedDeal:
    game_results, replays = [], []
    for seating, header in seatings_and_headers(plan, deal_number):
        game = Game(header)
        seated_players = [pools[entrant].player_for(deal_number) for entrant in seating]
        forfeit, failure = None, None
        if error := _play_game(game, seated_players):
            failure = BotFailure(error.message, header.seed, seating, error.trace, header.players)
            if not game.is_over and error.seat is not None:
                forfeit = error.seat, error.reason
                _forfeit(game, seated_players, *forfeit)
        timings = tuple(
            [(player.thinking_seconds, player.choice_count) for player in seated_players]
        )
        game_results.append(
            GameResult(
                seating, game.scores, game.winners, game.action_count, forfeit, failure, timings
            )
        )
        if plan.keeps_replays:
            replays.append(game.dumps())
    return PlayedDeal(game_results, b"".join(replays))


def _play_game(game: Game, seated_players: Sequence[Player]) -> BotError | None:
    try:
        loop.tell_bots_their_seats(game, seated_players)
        loop.play_on(game, seated_players)
    except BotError as error:
        return error
    return None


def _forfeit(
    game: Game, seated_players: Sequence[Player], seat: int, reason: BotFailureReason
) -> None:
    game.forfeit(seat, reason)
    for player in seated_players:
        if player.seat != seat:
            with suppress(BotError):  # a game records only its first forfeit
                player.finish_game()
