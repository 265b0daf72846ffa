"""Each record told as a sentence."""

from __future__ import annotations

from collections.abc import Sequence

from trashgolf.display.scene import card_label
from trashgolf.events import Entry, record_of
from trashgolf.text import counted, listed, printable

_SENTENCES = {
    "deal": "Round {round}: {dealer} deals{turned_up}.",
    "draw": "{player} draws {card}.",
    "take": "{player} takes {card} from the discard pile.",
    "discard": "{player} discards {card}.",
    "pass": "{player} passes.",
    "place": "{player} puts {card} in slot {slot}, replacing {replaced}.",
    "flip": "{player} flips slot {slot}: {card}.",
    "out": "{player} is out.",
    "skip": "{player} is skipped.",
    "reveal": "{player} reveals {cards}.",
    "reshuffle": "The discard pile is shuffled into a new stock of {stock}.",
    "round_end": "Round {round} is over{reason}.",
    "stop": "The table agrees to stop.",
    "forfeit": "{player} {reason}.",
    "game_end": "{winners}",
}
_REASONS = {
    "out": "",
    "limit": ": it reached the limit on turns",
    "blocked": ": no card left in play fits any layout",
    "resign": "resigns",
    "timeout": "forfeits by taking too long",
    "crash": "forfeits by crashing",
    "illegal": "forfeits by an illegal move",
}


def tell(entry: Entry, names: Sequence[str], symbols: bool) -> str:
    """`symbols` writes cards with suit symbols. A hidden card is `a card`."""
    words = record_of(entry)
    for key, value in list(words.items()):
        if key in {"player", "dealer"}:
            words[key] = printable(names[value])
        elif key in {"card", "replaced"}:
            words[key] = card_label(value, symbols) if value else "a card"
        elif key == "cards":
            words[key] = listed(card_label(card, symbols) for card in value)
        elif key == "upcard":
            words["turned_up"] = f" and turns up {card_label(value, symbols)}" if value else ""
        elif key == "stock":
            words[key] = counted(value, "card")
        elif key == "reason":
            words[key] = _REASONS.get(value)
        elif key == "winners":
            words[key] = tell_winners(names, value)
    return _SENTENCES[entry[0]].format_map(words)


def tell_winners(names: Sequence[str], winners: Sequence[int]) -> str:
    who = listed(printable(names[seat]) for seat in winners)
    return f"{who} wins." if len(winners) == 1 else f"{who} share the win."
