"""Encodes views as arrays of floats, and actions as numbers. Trained policies depend on both.

An encoding is a version of that format: 2 adds `knock` and what is known of face-down cards to 1.
For speed, an observation is joined from pieces that are already packed as float32 bytes.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import index, itemgetter
from struct import Struct, pack
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import quote_with_type
from trashgolf.core.actions import DISCARD, DRAW, FLIP, KNOCK, PASS, PLACE, TAKE, Action
from trashgolf.core.cards import RANK_OF, RANKS, UNKNOWN
from trashgolf.core.events import SEEN_BY_ALL, SEEN_BY_OWNER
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
_ACTIONS_BY_ENCODING = {1: ACTIONS, 2: (*ACTIONS, KNOCK)}

Observation = dict[str, NDArray[Any]]

_NUMBER_BY_ACTION = {action: number for number, action in enumerate(_ACTIONS_BY_ENCODING[2])}
_FLOAT32 = np.dtype(np.float32)
_TOTAL_SCALE = 50  # totals are scaled to between -1 and 1, and a total of 50 becomes 0.5


def _pack_floats(values: Sequence[float]) -> bytes:
    return pack(f"{len(values)}f", *values)


# A card is a 1 at its rank and 0 at the others. None is all zeros.
_RANK_BYTES = {
    card: _pack_floats([RANK_OF.get(card or "") == rank for rank in RANKS])
    for card in (*RANK_OF, None)
}
# A slot also has a flag for being face down. Garbage's shorter layouts are padded with zeros.
_SLOT_BYTES = {card: packed + _pack_floats([card is None]) for card, packed in _RANK_BYTES.items()}
_PADDING_SLOT = ""
_SLOT_BYTES[_PADDING_SLOT] = bytes(len(_SLOT_BYTES[None]))
_ZERO_FOR_EACH_RANK = _RANK_BYTES[None]
_PHASE_BYTES = {phase: _pack_floats([phase == other for other in PHASES]) for phase in PHASES}
# Who has seen a face-down or held card: only its owner, all players, or nobody.
_SEEN_BY_BYTES = {
    seen_by: _pack_floats([seen_by == SEEN_BY_OWNER, seen_by == SEEN_BY_ALL])
    for seen_by in (SEEN_BY_OWNER, SEEN_BY_ALL, None)
}
_SCALAR_FIELDS = Struct("4f")  # reshuffled, stock, turns and round


def actions(encoding: int) -> tuple[Action, ...]:
    """Return the action that each number stands for in that encoding."""
    if type(encoding := to_builtin(encoding)) is not int or encoding not in _ACTIONS_BY_ENCODING:
        raise InvalidArgument(f"an encoding is 1 or 2, not {quote_with_type(encoding)}")
    return _ACTIONS_BY_ENCODING[encoding]


@lru_cache(maxsize=256, typed=True)
def choose_encoding(rules: AnyRules, requested_encoding: int | None) -> int:
    """Return the requested encoding, or else the lowest one that can represent these rules."""
    needs_encoding_2 = getattr(rules, "flip_after_discard", "") == "unless_last" or any(
        getattr(rules, name, default) != default for name, default in _ENCODING_1_DEFAULTS.items()
    )
    min_encoding = 2 if needs_encoding_2 else 1
    if requested_encoding is None:
        return min_encoding
    actions(requested_encoding)  # raises if there is no such encoding
    if requested_encoding < min_encoding:
        raise InvalidArgument(
            f"encoding {requested_encoding} cannot hold these rules; they need {min_encoding}"
        )
    return int(requested_encoding)


def observation_fields(
    game: str, players: int = 2, rules: RulesLike = None, *, encoding: int | None = None
) -> dict[str, slice]:
    """Return where each named field lies in the `observation` array, in order."""
    checked_rules = make_rules(game, rules, players=players)
    seat_count, slot_count = to_builtin(players), traits(checked_rules).layout_size
    return dict(_field_slices(seat_count, slot_count, choose_encoding(checked_rules, encoding)))


def observe(view: View, *, encoding: int | None = None) -> Observation:
    """Return the `observation` and `action_mask` of a view, as the environments give them.

    With it, a trained policy can play as a bot: `actions(2)[policy(observe(view))]`.
    """
    try:
        return encode_view(view, choose_encoding(view.rules, encoding))
    except KeyError as error:  # searching for an unknown card first would slow every call
        if UNKNOWN not in error.args:
            raise
    raise InvalidArgument("an observation cannot show a card in play that nobody has named")


def encode_view(view: View, encoding: int) -> Observation:
    """As `observe`, for an encoding that has been checked already."""
    # The parts are in the order of `_field_slices`. Seats go clockwise from the view's own.
    rules, seat = view.rules, view.seat or 0
    slot_count = traits(rules).layout_size
    bytes_by_count = _fraction_bytes(4 * rules.decks)  # as a fraction of the copies of a rank
    cards: tuple[str | None, ...] = ()
    for layout in view.layouts[seat:] + view.layouts[:seat]:
        padding_count = slot_count - len(layout)
        cards += layout + (_PADDING_SLOT,) * padding_count if padding_count else layout
    parts: tuple[bytes, ...] = (
        *itemgetter(*cards)(_SLOT_BYTES),  # the fastest way to look up many keys
        _RANK_BYTES[view.held],
        _RANK_BYTES[view.discard[-1] if view.discard else None],
        _PHASE_BYTES[view.phase],
        _seat_field_bytes(
            seat, view.player, view.dealer, view.out, view.finished, view.missing, slot_count
        ),
        *map(_total_bytes, view.totals[seat:] + view.totals[:seat]),
        *itemgetter(*view.unseen.values())(bytes_by_count),
        b"".join(itemgetter(*view.stock_ranks.values())(bytes_by_count))
        if view.stock_ranks
        else _ZERO_FOR_EACH_RANK,
        _SCALAR_FIELDS.pack(
            view.stock_ranks is not None,
            view.stock / ((52 + rules.jokers) * rules.decks),
            view.turns / rules.max_turns if view.turns < rules.max_turns else 1,
            view.round / rules.rounds,
        ),
    )
    if encoding > 1:
        for field, bytes_by_value in ((view.known, _RANK_BYTES), (view.seen_by, _SEEN_BY_BYTES)):
            by_seat = field[seat:] + field[:seat]
            padded = (values + (None,) * (slot_count - len(values)) for values in by_seat)
            parts += tuple(bytes_by_value[value] for values in padded for value in values)
        parts += (_SEEN_BY_BYTES[view.held_seen_by],)
    vector = np.frombuffer(bytearray().join(parts), _FLOAT32)
    return {"observation": vector, "action_mask": action_mask(view.legal, encoding)}


def action_mask(legal: tuple[Action, ...], encoding: int) -> NDArray[np.int8]:
    return _cached_action_mask(legal, encoding).copy()


def action_from_number(number: Any, encoding: int) -> Action:
    """Return the action with this number, or raise `UnreadableAction`."""
    if isinstance(number, np.ndarray) and number.size == 1:  # as a policy gives for one state
        number = number.item()
    try:
        integer = None if type(number) is bool else index(number)
    except TypeError:
        integer = None
    all_actions = _ACTIONS_BY_ENCODING[encoding]
    if integer is None or not 0 <= integer < len(all_actions):
        is_array = isinstance(number, np.ndarray)
        description = (
            f"an array of shape {number.shape}" if is_array else quote_with_type(to_builtin(number))
        )
        raise UnreadableAction(
            f"an action is a number from 0 to {len(all_actions) - 1}, not {description}"
        )
    return all_actions[integer]


def checked_action_numbers(values: ArrayLike, game_count: int) -> NDArray[np.int64]:
    """Return an array with one integer for each game, or raise `UnreadableAction`."""
    try:
        numbers = np.asarray(values)
    except ValueError:  # rows of different lengths
        numbers = np.asarray(values, object)
    if numbers.shape != (game_count,) or numbers.dtype.kind not in "iu":
        expected = f"a whole number for each game, in the shape ({game_count},)"
        raise UnreadableAction(f"actions are {expected}, not {numbers.dtype} in {numbers.shape}")
    # A copy, so that no other thread can change an action once it has been checked.
    return numbers.astype(np.int64)


def observation_size(seat_count: int, rules: AnyRules, encoding: int) -> int:
    *_, last_field = _field_slices(seat_count, traits(rules).layout_size, encoding).values()
    return int(last_field.stop)


def observation_space(seat_count: int, rules: AnyRules, encoding: int) -> spaces.Space[Any]:
    size = observation_size(seat_count, rules, encoding)
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (size,), np.float32),
        action_mask=spaces.Box(0, 1, (len(_ACTIONS_BY_ENCODING[encoding]),), np.int8),
    )


@cache
def _cached_action_mask(legal: tuple[Action, ...], encoding: int) -> NDArray[np.int8]:
    mask = np.zeros(len(_ACTIONS_BY_ENCODING[encoding]), np.int8)
    mask[[_NUMBER_BY_ACTION[action] for action in legal]] = 1
    return mask


@cache
def _field_slices(seat_count: int, slot_count: int, encoding: int) -> dict[str, slice]:
    sizes = {
        "layouts": seat_count * slot_count * (len(RANKS) + 1),
        **dict.fromkeys(("held", "top_discard"), len(RANKS)),
        "phase": len(PHASES),
        **dict.fromkeys(("player", "dealer", "out", "finished", "missing", "totals"), seat_count),
        **dict.fromkeys(("unseen", "stock_ranks"), len(RANKS)),
        **dict.fromkeys(("reshuffled", "stock", "turns", "round"), 1),
    }
    if encoding > 1:
        sizes |= {
            "known": seat_count * slot_count * len(RANKS),
            "seen_by": seat_count * slot_count * 2,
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
    mover: int | None,
    dealer: int,
    out_seat: int | None,
    finished_seats: tuple[int, ...],
    missing_counts: tuple[int | None, ...],
    slot_count: int,
) -> bytes:
    """Encode the fields from `player` to `missing`. They seldom change, so they are cached."""
    seats = [*range(observer, len(missing_counts)), *range(observer)]
    return _pack_floats(
        [
            *(seat == marked_seat for marked_seat in (mover, dealer, out_seat) for seat in seats),
            *(
                1 / (finished_seats.index(seat) + 1) if seat in finished_seats else 0
                for seat in seats
            ),
            *(
                -1 if (count := missing_counts[seat]) is None else count / slot_count
                for seat in seats
            ),
        ]
    )


@lru_cache(maxsize=4096)
def _total_bytes(total: int) -> bytes:
    return _pack_floats([total / (abs(total) + _TOTAL_SCALE)])
