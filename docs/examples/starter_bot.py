"""A starter bot for all three games.

trashgolf simulate golf -p py:docs/examples/starter_bot.py:choose -p random
"""

from random import Random

import trashgolf as tg

GOOD_CARD = 4  # points
PATIENCE = 5  # turns


def choose(view: tg.View, rng: Random) -> str:
    """Called for each real choice. Return one of `view.legal`."""
    if not isinstance(view.rules, tg.GolfRules):
        return "take" if "take" in view.legal else rng.choice(view.legal)
    rank_points = view.rules.points

    def points(card: str | None) -> float:
        if card is None:
            return 5  # about what a face-down card is worth
        return rank_points[card if card == "Jk" else card[0]]

    if "knock" in view.legal and view.turns >= PATIENCE * len(view.layouts):
        return "knock"
    if view.phase == "start":
        return "take" if view.discard and points(view.discard[-1]) <= GOOD_CARD else "draw"
    if view.held:
        pairs = zip(view.layouts[view.seat], view.known[view.seat], strict=True)
        layout = [face_up or remembered for face_up, remembered in pairs]
        worst = max(range(len(layout)), key=lambda index: points(layout[index]))
        if view.phase == "taken" or points(view.held) < points(layout[worst]):
            return f"place {worst + 1}"
        return "discard"
    return view.legal[-1]  # a flip
