"""Helpers that the environments share: dealing, checking arguments, rewards and rendering."""

import sys
from collections.abc import Mapping
from typing import Any
from warnings import warn

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import join_words, quote
from trashgolf.core.seats import DEFAULT_NAMES
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import margin
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.replay.header import Header, StackLike, parse_stack, seed_text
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


def start_game(
    game_name: str, seat_count: int, rules: AnyRules, seed: int | str | None, stack: StackLike
) -> Game:
    """Deal a game as `new_game` does, but without checking the rules again."""
    names = DEFAULT_NAMES[:seat_count]
    return Game(Header(game_name, seed_text(seed), names, rules, parse_stack(to_builtin(stack))))


def checked_reset_options(
    options: Mapping[str, Any] | None, *known_options: str
) -> Mapping[str, Any]:
    """Warn about unknown options. They are not errors, since the libraries' own tests pass some."""
    if ignored_names := [quote(name) for name in options or () if name not in known_options]:
        accepted_text = join_words(known_options) or "none"
        warn(
            f"reset ignores the option {join_words(ignored_names)}; it takes {accepted_text}",
            stacklevel=3,
        )
    return options or {}


def require_game(game: Game | None) -> Game:
    if game is None:
        raise InvalidArgument("there is no game until reset() has been called")
    return game


def reward(game: Game, seat: int, rewarded_round_count: int) -> float:
    """Return the seat's margin in the rounds scored since the first `rewarded_round_count`."""
    return float(sum(margin(scores, seat) for scores in game.scores[rewarded_round_count:]))


def forfeit_reward(rules: AnyRules, scored_round_count: int) -> float:
    """Return the reward for forfeiting by illegal actions: worse than any play could give."""
    if traits(rules).counts_down:
        return -1.0 - traits(rules).layout_size
    lowest_score, highest_score = round_class(rules).score_bounds(rules)
    return -1.0 - (highest_score - lowest_score) * (rules.rounds - scored_round_count)


def render_game(game: Game | None, mode: str | None) -> str | None:
    if mode == "human":
        sys.stdout.write(f"{require_game(game)}\n\n")
    return str(require_game(game)) if mode == "ansi" else None
