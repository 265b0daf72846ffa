"""Helpers that the environments share: dealing, checking arguments, rewards and rendering."""

import sys
from collections.abc import Mapping
from typing import Any
from warnings import warn

from trashgolf._util.values import to_builtin
from trashgolf._util.wording import join_words, quote
from trashgolf.core.seats import DEFAULT_NAMES
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import margin
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.replay.header import Header, StackLike, read_stack, seed_text
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules

RENDER_MODES = ["ansi", "human"]
MAX_ILLEGAL_ACTIONS = 100  # in a row; a policy that ignores the mask must not loop for ever


class _UnknownRenderMode(InvalidArgument, TypeError):
    """Also a `TypeError`, which makes Stable-Baselines3 try again without "rgb_array"."""


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise _UnknownRenderMode(f'render_mode is None, "ansi" or "human", not {quote(mode)}')
    return mode


def deal(game: str, seats: int, rules: AnyRules, seed: int | str | None, stack: StackLike) -> Game:
    """Deal a game as `new_game` does, but without checking the rules again."""
    return Game(
        Header(game, seed_text(seed), DEFAULT_NAMES[:seats], rules, read_stack(to_builtin(stack)))
    )


def check_reset_options(
    options: Mapping[str, Any] | None, *known_options: str
) -> Mapping[str, Any]:
    """Warn about unknown options. They are not errors, since the libraries' own tests pass some."""
    if unknown := [quote(name) for name in options or () if name not in known_options]:
        accepted = join_words(known_options) or "none"
        warn(f"reset ignores the option {join_words(unknown)}; it takes {accepted}", stacklevel=3)
    return options or {}


def require_game(game: Game | None) -> Game:
    if game is None:
        raise InvalidArgument("there is no game until reset() has been called")
    return game


def reward(game: Game, seat: int, rounds_rewarded: int) -> float:
    """Return the seat's margin in the rounds scored since the first `rounds_rewarded`."""
    return float(sum(margin(scores, seat) for scores in game.scores[rounds_rewarded:]))


def stalling_penalty(rules: AnyRules, rounds_scored: int) -> float:
    """Return a margin for the rest of the game that is worse than any that play could give."""
    if traits(rules).counts_down:
        return -1.0 - traits(rules).layout_size
    lowest, highest = round_class(rules).score_bounds(rules)
    return -1.0 - (highest - lowest) * (rules.rounds - rounds_scored)


def render_game(game: Game | None, mode: str | None) -> str | None:
    if mode == "human":
        sys.stdout.write(f"{require_game(game)}\n\n")
    return str(require_game(game)) if mode == "ansi" else None
