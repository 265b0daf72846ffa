"""Actions: the moves that a player can choose."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, Literal, NoReturn, get_args

from trashgolf._util.wording import join_words, quote
from trashgolf.errors import UnreadableAction

MAX_SLOTS = 15
ActionKind = Literal["draw", "take", "discard", "pass", "knock", "place", "flip"]
ACTION_KINDS: tuple[ActionKind, ...] = get_args(ActionKind)
SLOT_KINDS = ("place", "flip")  # the kinds of action that name a slot

_ACTION_PATTERN = re.compile(r"(draw|take|discard|pass|knock)|(place|flip)\s*([0-9]{1,9})")


class Action(str):
    """One move, such as `Action("place 3")`. It is its own text, so it equals `"place 3"`.

    `kind` is the verb, and `slot` the number after it or None. Letter case and extra
    spaces are ignored; other text raises `UnreadableAction`.
    """

    __slots__ = ("kind", "slot")
    kind: ActionKind
    slot: int | None

    def __new__(cls, text: str) -> Action:
        match = _ACTION_PATTERN.fullmatch(text.strip().lower()) if isinstance(text, str) else None
        if match is None:
            raise UnreadableAction(
                f"{quote(text)} is not a move: a move is draw, take, discard, pass, knock, "
                "place N or flip N"
            )
        plain_verb, slot_verb, slot_digits = match.groups()
        # Use the string object that is in ACTION_KINDS, since identical strings compare fastest.
        kind = ACTION_KINDS[ACTION_KINDS.index(plain_verb or slot_verb)]
        slot = int(slot_digits) if slot_digits else None
        action = super().__new__(cls, kind if slot is None else f"{kind} {slot}")
        object.__setattr__(action, "kind", kind)
        object.__setattr__(action, "slot", slot)
        return action

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("an action cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("an action cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return Action, (str(self),)

    def __repr__(self) -> str:
        return f"Action({str(self)!r})"


DRAW, TAKE, DISCARD, PASS, KNOCK = (Action(kind) for kind in ACTION_KINDS[:5])
PLACE = tuple(Action(f"place {index + 1}") for index in range(MAX_SLOTS))  # PLACE[0] is "place 1"
FLIP = tuple(Action(f"flip {index + 1}") for index in range(MAX_SLOTS))
ALL_ACTIONS = (DRAW, TAKE, DISCARD, PASS, KNOCK, *PLACE, *FLIP)
_BY_KIND_AND_SLOT = {(action.kind, action.slot): action for action in ALL_ACTIONS}


def action_of(entry: tuple[Any, ...]) -> Action | None:
    """Return the action that a log entry records, or None. Entries start (kind, player, slot)."""
    return _BY_KIND_AND_SLOT.get((entry[0], entry[2] if entry[0] in SLOT_KINDS else None))


def describe_legal_actions(legal: Iterable[Action]) -> str:
    return f"legal now: {join_words(legal, 'or')}"
