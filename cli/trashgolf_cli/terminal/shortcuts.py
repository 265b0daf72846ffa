"""Interpreting what is typed at a prompt: shortcut keys, and typos."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

import trashgolf as tg

_WORD_BY_SHORTCUT = {"d": "draw", "t": "take", "x": "discard", "p": "pass", "k": "knock"}
_WORD_BY_SHORTCUT |= {"q": "quit", "?": "help", "h": "help", "exit": "quit"}
_SLOT_SHORTCUT = re.compile(r"([pf]?) ?([0-9]{1,9})")  # as in 3, p3 (place) or f 3 (flip)


def expand_shortcut(text: str, view: tg.View | None) -> str:
    """Expand a short key to its command or move. A bare number is the legal move for that slot."""
    if slot_match := _SLOT_SHORTCUT.fullmatch(text):
        legal_kinds = [action.kind for action in view.legal if action.slot] if view else []
        letter, slot = slot_match.groups()
        default_kind = legal_kinds[0] if legal_kinds else "place"
        kind = {"p": "place", "f": "flip"}.get(letter, default_kind)
        return f"{kind} {slot}"
    return _WORD_BY_SHORTCUT.get(text, text)


def typo_suggestion(text: str, words: Sequence[str]) -> str:
    """A question that names the word which a typo is close to, or nothing."""
    matches = get_close_matches(text, words, 1)
    return f" Did you mean {matches[0]}?" if matches else ""
