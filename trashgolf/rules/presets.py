"""Named sets of options, each a function of the number of players.

`options.py` describes each key. An option that a preset leaves out keeps its default.
"""

from collections.abc import Callable
from math import ceil

from trashgolf.rules.options import Settings

PRESETS: dict[str, dict[str, Callable[[int], Settings]]] = {
    "golf": {
        # Six cards, with no jokers, twos at -2, and no last turn after someone goes out.
        "classic": lambda _: {
            "jokers": 0,
            "points": {"2": -2},
            "flip_after_discard": "never",
            "flip_without_draw": False,
            "last_turn": False,
            "rounds": 9,
        },
        # Eight cards with the default turn, and a bonus for two matched columns of one rank.
        "2x4": lambda seat_count: {
            "columns": 4,
            "decks": ceil(seat_count / 4) + 1,
            "points": {"Jk": -5},
            "never_cancel": ("Jk",),
            "twin_columns": -10,
            "rounds": 9,
        },
        # Nine cards with the default turn, in which only columns match.
        "3x3": lambda seat_count: {
            "rows": 3,
            "flips": 3,
            "decks": ceil(seat_count / 4) + 1,
            "points": {"Jk": -2},
            "rounds": 9,
        },
        # Cards stay face down, nothing matches, and a player goes out by knocking.
        "four-card": lambda seat_count: {
            "columns": 2,
            "flips": 0,
            "jokers": 0,
            "points": {"Jk": -2},
            "decks": ceil(seat_count / 8),
            "flip_after_discard": "never",
            "flip_without_draw": False,
            "peeks": 2,
            "place_face_down": True,
            "knock": True,
            "late_reveal": True,
            "matches": (),
            "rounds": 9,
        },
        # Unlike 2x4, the bonus grows with each matched column, and jacks and queens cost more.
        "eight-card": lambda seat_count: {
            "columns": 4,
            "decks": ceil(seat_count / 6) + 1,
            "points": {"J": 11, "Q": 12, "Jk": -5},
            "never_cancel": ("Jk",),
            "sets": (-10, -15, -20),
            "flip_after_discard": "unless_last",
            "flip_without_draw": False,
            "rounds": 9,
        },
        # Unlike 3x3, rows and diagonals match too, and no card is ever flipped in a turn.
        "nine-card": lambda seat_count: {
            "rows": 3,
            "flips": 3,
            "jokers": 0,
            "decks": ceil(seat_count / 4) + 1,
            "points": {"2": -2, "Jk": -2},
            "flip_after_discard": "never",
            "flip_without_draw": False,
            "matches": ("columns", "rows", "diagonals"),
            "rounds": 9,
        },
    },
    "trash": {
        "classic": lambda seat_count: {
            "jokers": 0,
            "wild": ("J",),
            "upcard": False,
            "last_turn": False,
            "lucky_flip": False,
            "out_leads": True,
            "decks": ceil(seat_count / 2),
        },
    },
    "garbage": {},
}
