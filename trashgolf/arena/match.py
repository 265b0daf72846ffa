"""Playing one game out with bots."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from trashgolf.bots.agents import Bot, bot_list, opened
from trashgolf.bots.process import ANSWER_SECONDS
from trashgolf.bots.seats import Player
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game, internals, new_game
from trashgolf.header import StackLike
from trashgolf.interrupts import watched
from trashgolf.rules.resolve import RulesLike
from trashgolf.values import plain


def play(
    game: str,
    bots: Iterable[Bot],
    *,
    seed: str | int | None = None,
    rules: RulesLike = None,
    names: Iterable[str] | None = None,
    stack: StackLike = None,
    meta: Mapping[str, str] | None = None,
    bot_timeout: float = ANSWER_SECONDS,
) -> Game:
    """Return a game played to its end, or raise `BotError` if a bot fails.

    `bots` has one for each seat: a built-in bot's name, `py:...`, `exec:...`, a function
    `bot(view, rng)` or a class of such. `bot_timeout` is the seconds that an `exec:` bot has
    to answer. `names` are the players'; the other options are those of `new_game`.
    """
    with watched(), opened(bot_list(bots), bot_timeout) as players:
        played = new_game(
            game,
            players=len(players) if names is None else one_name_each(names, len(players)),
            seed=seed,
            rules=rules,
            stack=stack,
            agents=[player.agent for player in players],
            meta=meta,
        )
        play_out(played, players)
    return played


def one_name_each(names: Iterable[str], bots: int) -> tuple[str, ...]:
    if isinstance(names, str) or len(given := tuple(plain(names))) != bots:
        raise InvalidArgument(f"names must be a list with one name for each of the {bots} bots")
    return given


def play_out(game: Game, players: Sequence[Player]) -> None:
    for seat, player in enumerate(players):
        player.sit(game, seat)
    _, state = internals(game)
    while legal := state.legal:
        game.apply(legal[0] if len(legal) == 1 else players[state.player].choose())
    for player in players:
        player.leave()
