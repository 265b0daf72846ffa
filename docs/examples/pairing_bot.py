"""The starter bot with one change: in Golf with two rows, it makes pairs and keeps them.

trashgolf simulate golf -p py:docs/examples/pairing_bot.py:choose -p greedy
"""

from random import Random

import starter_bot

import trashgolf as tg


def choose(view: tg.View, rng: Random) -> str:
    usual = starter_bot.choose(view, rng)
    card = view.held or (view.discard[-1] if view.phase == "start" and view.discard else None)
    if not card or not isinstance(view.rules, tg.GolfRules) or view.rules.rows != 2:
        return usual
    ranks = [shown[:-1] if shown and shown != "Jk" else None for shown in view.layouts[view.seat]]
    for slot, rank in enumerate(ranks):
        partner = ranks[slot - view.rules.columns]  # the other card of that column
        if card != "Jk" and partner == card[:-1] != rank:
            return f"place {slot + 1}" if view.held else "take"
        if rank and rank == partner and usual == f"place {slot + 1}":
            others = [move for move in view.legal if move.slot and not ranks[move.slot - 1]]
            usual = others[0] if others else usual
    return usual
