"""Encodes views as arrays and actions as numbers. Trained policies depend on the exact layout."""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import index, itemgetter
from struct import Struct, pack
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from trashgolf._util.values import to_builtin
from trashgolf._util.wording import quote_with_type
from trashgolf.core.actions import DISCARD, DRAW, FLIP, KNOCK, PASS, PLACE, TAKE, Action
from trashgolf.core.cards import CARDS, RANK_OF, RANKS
from trashgolf.core.events import ALL, OWNER
from trashgolf.engine.view_data import PHASES
from trashgolf.errors import InvalidArgument, UnreadableAction
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import ALL_OPTIONS, AnyRules
from trashgolf.rules.resolve import RulesLike, make_rules

ACTIONS = (DRAW, TAKE, DISCARD, PASS, *PLACE, *FLIP)
"""The action that each number stands for in encoding 1. `actions` gives them for any encoding."""

# Encoding 1 is only for games that keep these options at their defaults. This list never changes.
_ENCODING_1_DEFAULTS = {
    name: ALL_OPTIONS[name].default
    for name in (
        *("peeks", "place_face_down", "knock", "late_reveal", "matches", "match_points"),
        *("sets", "block", "out_doubles", "out_points", "take_any", "win_at"),
    )
}
_ACTIONS = {1: ACTIONS, 2: (*ACTIONS, KNOCK)}

Observation = dict[str, NDArray[Any]]

_NUMBER_BY_ACTION = {action: number for number, action in enumerate(_ACTIONS[2])}
_FLOAT32 = np.dtype(np.float32)
_TOTAL_SCALE = 50  # totals are scaled to between -1 and 1, and this one becomes 0.5


def _pack_floats(values: Sequence[float]) -> bytes:
    return pack(f"{len(values)}f", *values)


_RANK_BYTES = {
    card: _pack_floats([RANK_OF.get(card or "") == rank for rank in RANKS])
    for card in (*CARDS, None)
}
_SLOT_BYTES = {card: ranks + _pack_floats([card is None]) for card, ranks in _RANK_BYTES.items()}
_NO_SLOT = ""
_SLOT_BYTES[_NO_SLOT] = bytes(len(_SLOT_BYTES[None]))
_PHASE_BYTES = {phase: _pack_floats([phase == other for other in PHASES]) for phase in PHASES}
_SEEN_BY_BYTES = {who: _pack_floats([who == OWNER, who == ALL]) for who in (OWNER, ALL, None)}
_SCALAR_FIELDS = Struct("4f")


def actions(encoding: int) -> tuple[Action, ...]:
    """Return the action that each number stands for in that encoding."""
    if type(encoding := to_builtin(encoding)) is not int or encoding not in _ACTIONS:
        raise InvalidArgument(f"an encoding is 1 or 2, not {quote_with_type(encoding)}")
    return _ACTIONS[encoding]


@lru_cache(maxsize=256, typed=True)
def choose_encoding(rules: AnyRules, requested: int | None) -> int:
    """Return the requested encoding, or else the lowest one that can represent these rules."""
    changed = (
        getattr(rules, name, default) != default for name, default in _ENCODING_1_DEFAULTS.items()
    )
    minimum = 2 if any(changed) or getattr(rules, "flip_after_discard", "") == "unless_last" else 1
    if requested is not None and actions(requested) and requested < minimum:
        raise InvalidArgument(f"encoding {requested} cannot hold these rules; they need {minimum}")
    return minimum if requested is None else int(requested)


def observation_fields(
    game: str, players: int = 2, rules: RulesLike = None, *, encoding: int | None = None
) -> dict[str, slice]:
    """Return where each named field lies in the `observation` array, in order."""
    checked_rules = make_rules(game, rules, players=players)
    return dict(
        _field_slices(
            to_builtin(players),
            traits(checked_rules).layout_size,
            choose_encoding(checked_rules, encoding),
        )
    )


def observe(view: View, *, encoding: int | None = None) -> Observation:
    """Return the `observation` and `action_mask` of a view, as the environments give them.

    With it, a trained policy can play as a bot: `actions(2)[policy(observe(view))]`.
    """
    return encode_view(view, choose_encoding(view.rules, encoding))


def encode_view(view: View, encoding: int) -> Observation:
    """As `observe`, for an encoding that has been checked already."""
    # Joining ready-made bytes is several times as fast as filling an array field by field.
    rules, seat = view.rules, view.seat or 0
    slots, fractions = traits(rules).layout_size, _fraction_bytes(4 * rules.decks)
    cards: tuple[str | None, ...] = ()
    for layout in view.layouts[seat:] + view.layouts[:seat]:
        cards += layout if len(layout) == slots else layout + (_NO_SLOT,) * (slots - len(layout))
    parts: tuple[bytes, ...] = (
        *itemgetter(*cards)(_SLOT_BYTES),
        _RANK_BYTES[view.held],
        _RANK_BYTES[view.discard[-1] if view.discard else None],
        _PHASE_BYTES[view.phase],
        _seat_field_bytes(
            seat, view.player, view.dealer, view.out, view.finished, view.missing, slots
        ),
        *map(_total_bytes, view.totals[seat:] + view.totals[:seat]),
        *itemgetter(*view.unseen.values())(fractions),
        b"".join(itemgetter(*view.stock_ranks.values())(fractions))
        if view.stock_ranks
        else _RANK_BYTES[None],
        _SCALAR_FIELDS.pack(
            view.stock_ranks is not None,
            view.stock / ((52 + rules.jokers) * rules.decks),
            view.turns / rules.max_turns if view.turns < rules.max_turns else 1,
            view.round / rules.rounds,
        ),
    )
    if encoding > 1:
        for layouts, bytes_by_value in ((view.known, _RANK_BYTES), (view.seen_by, _SEEN_BY_BYTES)):
            rows = (row + (None,) * (slots - len(row)) for row in layouts[seat:] + layouts[:seat])
            parts += tuple(bytes_by_value[item] for row in rows for item in row)
        parts += (_SEEN_BY_BYTES[view.held_seen_by],)
    vector = np.frombuffer(bytearray().join(parts), _FLOAT32)
    return {"observation": vector, "action_mask": action_mask(view.legal, encoding)}


def action_mask(legal: tuple[Action, ...], encoding: int) -> NDArray[np.int8]:
    return _shared_mask(legal, encoding).copy()


def action_from_number(number: Any, encoding: int) -> Action:
    """Return the action with this number, or raise `UnreadableAction`."""
    if isinstance(number, np.ndarray) and number.size == 1:  # as a policy gives for one state
        number = number.item()
    try:
        integer = None if type(number) is bool else index(number)
    except TypeError:
        integer = None
    all_actions = _ACTIONS[encoding]
    if integer is None or not 0 <= integer < len(all_actions):
        is_array = isinstance(number, np.ndarray)
        description = (
            f"an array of shape {number.shape}" if is_array else quote_with_type(to_builtin(number))
        )
        raise UnreadableAction(
            f"an action is a number from 0 to {len(all_actions) - 1}, not {description}"
        )
    return all_actions[integer]


def action_numbers(values: ArrayLike, games: int) -> NDArray[np.int64]:
    """Return an array with one integer for each game, or raise `UnreadableAction`."""
    try:
        numbers = np.asarray(values)
    except ValueError:  # rows of different lengths
        numbers = np.asarray(values, object)
    if numbers.shape != (games,) or numbers.dtype.kind not in "iu":
        expected = f"a whole number for each game, in the shape ({games},)"
        raise UnreadableAction(f"actions are {expected}, not {numbers.dtype} in {numbers.shape}")
    # A copy, so that no other thread can change an action once it has been checked.
    return numbers.astype(np.int64)


def observation_size(players: int, rules: AnyRules, encoding: int) -> int:
    return int([*_field_slices(players, traits(rules).layout_size, encoding).values()][-1].stop)


def observation_space(players: int, rules: AnyRules, encoding: int) -> spaces.Space[Any]:
    size = observation_size(players, rules, encoding)
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (size,), np.float32),
        action_mask=spaces.Box(0, 1, (len(_ACTIONS[encoding]),), np.int8),
    )


@cache
def _shared_mask(legal: tuple[Action, ...], encoding: int) -> NDArray[np.int8]:
    mask = np.zeros(len(_ACTIONS[encoding]), np.int8)
    mask[[_NUMBER_BY_ACTION[action] for action in legal]] = 1
    return mask


@cache
def _field_slices(seats: int, slots: int, encoding: int) -> dict[str, slice]:
    sizes = {
        "layouts": seats * slots * (len(RANKS) + 1),
        **dict.fromkeys(("held", "top_discard"), len(RANKS)),
        "phase": len(PHASES),
        **dict.fromkeys(("player", "dealer", "out", "finished", "missing", "totals"), seats),
        **dict.fromkeys(("unseen", "stock_ranks"), len(RANKS)),
        **dict.fromkeys(("reshuffled", "stock", "turns", "round"), 1),
    }
    if encoding > 1:
        sizes |= {
            "known": seats * slots * len(RANKS),
            "seen_by": seats * slots * 2,
            "held_seen_by": 2,
        }
    fields, start = {}, 0
    for name, size in sizes.items():
        fields[name] = slice(start, start + size)
        start += size
    return fields


@cache
def _fraction_bytes(denominator: int) -> list[bytes]:
    return [_pack_floats([count / denominator]) for count in range(denominator + 1)]


@lru_cache(maxsize=4096)
def _seat_field_bytes(
    observer: int,
    player: int | None,
    dealer: int,
    out: int | None,
    finished: tuple[int, ...],
    missing: tuple[int | None, ...],
    slots: int,
) -> bytes:
    """Encode the fields from `player` to `missing`. They seldom change, so they are cached."""
    order = [*range(observer, len(missing)), *range(observer)]
    return _pack_floats(
        [
            *(seat == marked for marked in (player, dealer, out) for seat in order),
            *(1 / (finished.index(seat) + 1) if seat in finished else 0 for seat in order),
            *(-1 if (count := missing[seat]) is None else count / slots for seat in order),
        ]
    )


@lru_cache(maxsize=4096)
def _total_bytes(total: int) -> bytes:
    return _pack_floats([total / (abs(total) + _TOTAL_SCALE)])
