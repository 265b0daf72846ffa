"""Choosing the `Player` for each of an entrant's games, so that none plays a deal twice.

An `exec:` bot's player is a running program, which could remember the cards of a deal. Starting it
afresh for each game would be slow, so an entrant has a few copies of it running.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from trashgolf.bots.agents import BotLike, open_players
from trashgolf.bots.loading import LoadedBot
from trashgolf.bots.players import Player

_POOL_SIZE = 4  # enough for a league of three; more would take too much memory in a large one


class PlayerPool:
    """One entrant's players. A player's program is started only when it is first needed."""

    def __init__(self, players: Sequence[Player]) -> None:
        self._players = players
        self._deal_number: int | None = None
        self._unused_players: list[Player] = []  # those that have not played that deal

    def player_for(self, deal_number: int) -> Player:
        """Return a player that has not seen this deal. A deal's games must come together."""
        if deal_number != self._deal_number:
            self._deal_number, self._unused_players = deal_number, [*self._players]
        if self._unused_players:
            return self._unused_players.pop()
        self._players[0].close()  # its program will start again, and know nothing
        return self._players[0]


@contextmanager
def open_player_pools(
    bots: Sequence[BotLike | LoadedBot], bot_timeout: float
) -> Iterator[list[PlayerPool]]:
    """A pool for each bot. All their programs are ended when the context exits."""
    repeated_bots = [bot for bot in bots for _ in range(_POOL_SIZE)]
    with open_players(repeated_bots, bot_timeout) as players:
        pool_starts = range(0, len(players), _POOL_SIZE)
        yield [PlayerPool(players[start : start + _POOL_SIZE]) for start in pool_starts]
