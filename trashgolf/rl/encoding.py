"""Views as arrays, and actions as numbers. A trained policy depends on these: keep them as is."""

from __future__ import annotations

from functools import cache
from operator import index
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from trashgolf.actions import ALL_ACTIONS, Action
from trashgolf.cards import RANK_OF, RANKS
from trashgolf.errors import IllegalAction
from trashgolf.game.view import PHASES, View
from trashgolf.rules.options import AnyRules, layout_size
from trashgolf.rules.resolve import RulesLike, make_rules
from trashgolf.text import quote

VERSION = 1
"""The version of the action numbers and the observation's fields."""

ACTIONS = ALL_ACTIONS
"""The action that each number stands for, the same in every game."""

Observation = dict[str, NDArray[Any]]

_NUMBER_OF = {action: number for number, action in enumerate(ACTIONS)}
_FACE_DOWN = len(RANKS)
_CODE_OF: dict[str | None, int] = {card: RANKS.index(rank) for card, rank in RANK_OF.items()}
_CODE_OF[None] = _FACE_DOWN
_SLOT_WIDTH = _FACE_DOWN + 1
_HALF_TOTAL = 50  # the total that is written as 0.5


def observation_fields(game: str, players: int = 2, rules: RulesLike = None) -> dict[str, slice]:
    """Return where each named field lies in the `observation` array, in order."""
    return dict(_fields(players, layout_size(make_rules(game, rules, players=players))))


def observe(view: View) -> Observation:
    """Return the `observation` and `action_mask` of a view, as the environments give them.

    With it, a trained policy can play as a bot: `ACTIONS[policy(observe(view))]`.
    """
    seats, slots = len(view.layouts), layout_size(view.rules)
    at = _fields(seats, slots)
    order = [*range(view.seat, seats), *range(view.seat)]  # the observer comes first
    ones = [
        (place * slots + slot) * _SLOT_WIDTH + _CODE_OF[card]
        for place, seat in enumerate(order)
        for slot, card in enumerate(view.layouts[seat])
    ]
    ones.append(at["phase"].start + PHASES.index(view.phase))
    if view.held:
        ones.append(at["held"].start + _CODE_OF[view.held])
    if view.discard:
        ones.append(at["top_discard"].start + _CODE_OF[view.discard[-1]])
    for name, seat in (("player", view.player), ("dealer", view.dealer), ("out", view.out)):
        if seat is not None:
            ones.append(at[name].start + (seat - view.seat) % seats)
    vector = np.zeros(at["round"].stop, np.float32)
    vector[ones] = 1
    vector[at["finished"].start :] = _amounts(view, order, slots)
    return {"observation": vector, "action_mask": mask_of(view.legal)}


def mask_of(legal: tuple[Action, ...]) -> NDArray[np.int8]:
    return _shared_mask(legal).copy()


def action_numbered(number: Any) -> Action:
    try:
        whole = None if isinstance(number, bool) else index(number)
    except TypeError:
        whole = None
    if whole is None or not 0 <= whole < len(ACTIONS):
        shown = quote(number if whole is None else whole)
        raise IllegalAction(f"an action is a number from 0 to {len(ACTIONS) - 1}, not {shown}")
    return ACTIONS[whole]


def observation_space(players: int, rules: AnyRules) -> spaces.Space[Any]:
    size = _fields(players, layout_size(rules))["round"].stop
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (size,), np.float32),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


@cache
def _shared_mask(legal: tuple[Action, ...]) -> NDArray[np.int8]:
    mask = np.zeros(len(ACTIONS), np.int8)
    mask[[_NUMBER_OF[action] for action in legal]] = 1
    return mask


@cache
def _fields(seats: int, slots: int) -> dict[str, slice]:
    sizes = {
        "layouts": seats * slots * _SLOT_WIDTH,
        **dict.fromkeys(("held", "top_discard"), len(RANKS)),
        "phase": len(PHASES),
        **dict.fromkeys(("player", "dealer", "out", "finished", "missing", "totals"), seats),
        **dict.fromkeys(("discard", "unseen", "stock_ranks"), len(RANKS)),
        **dict.fromkeys(("reshuffled", "stock", "turns", "round"), 1),
    }
    fields, start = {}, 0
    for name, size in sizes.items():
        fields[name] = slice(start, start + size)
        start += size
    return fields


def _amounts(view: View, order: list[int], slots: int) -> list[float]:
    """The fields from `finished` on."""
    rules = view.rules
    per_card = 1 / (4 * rules.decks)
    discarded = [0.0] * len(RANKS)
    for card in view.discard:
        discarded[_CODE_OF[card]] += per_card
    in_stock = view.stock_ranks.values() if view.stock_ranks else [0] * len(RANKS)
    return [
        *[1 / (view.finished.index(seat) + 1) if seat in view.finished else 0 for seat in order],
        *[-1 if (missing := view.missing[seat]) is None else missing / slots for seat in order],
        *[view.totals[seat] / (abs(view.totals[seat]) + _HALF_TOTAL) for seat in order],
        *discarded,
        *[count * per_card for count in view.unseen.values()],
        *[count * per_card for count in in_stock],
        view.stock_ranks is not None,
        view.stock / ((52 + rules.jokers) * rules.decks),
        min(view.turns / rules.max_turns, 1),
        view.round / rules.rounds,
    ]
