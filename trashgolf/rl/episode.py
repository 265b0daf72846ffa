"""What both environments share: the game under way, its rewards and its picture."""

from __future__ import annotations

import sys
from operator import index

from trashgolf.engine import start
from trashgolf.engine.scoring import margin
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.header import Header, default_name, seed_text
from trashgolf.rules.options import AnyRules
from trashgolf.text import quote

RENDER_MODES = ["ansi", "human"]


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InvalidArgument(f'render_mode is None, "ansi" or "human", not {quote(mode)}')
    return mode


def deal(game: str, seats: int, rules: AnyRules, seed: int | str | None) -> Game:
    """As `new_game` does, without checking the rules all over again."""
    header = Header(game, seed_text(seed), tuple(map(default_name, range(seats))), rules)
    return Game(header, start(header))


def under_way(game: Game | None) -> Game:
    if game is None:
        raise InvalidArgument("there is no game until reset() has been called")
    return game


def plain_seed(seed: int | str) -> int | str:
    """NumPy's integers as Python's, which `new_game` takes."""
    return seed if isinstance(seed, str) else index(seed)


def reward(game: Game, seat: int, rounds_paid: int) -> float:
    """The seat's margin in the rounds scored since the first `rounds_paid`."""
    return float(sum(margin(scores, seat) for scores in game.scores[rounds_paid:]))


def rendered(game: Game | None, mode: str | None) -> str | None:
    if mode == "human":
        sys.stdout.write(f"{under_way(game)}\n\n")
    return str(under_way(game)) if mode == "ansi" else None
