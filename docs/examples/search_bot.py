"""A bot that searches: it tries each move on several deals of the cards that it cannot see.

trashgolf simulate golf -p py:docs/examples/search_bot.py:choose -p random --games 10
"""

from random import Random

import trashgolf as tg

SAMPLES = 12  # more are stronger, and slower
greedy = tg.builtin_bot("greedy")


def choose(view: tg.View, rng: Random) -> tg.Action:
    # Every move meets the same deals, so that luck cancels when they are compared.
    deals = [view.sample(rng, one_round=True) for _ in range(SAMPLES)]
    return max(
        view.legal, key=lambda move: sum(lead_after(move, it, view.seat, rng) for it in deals)
    )


def lead_after(move: tg.Action, deal: tg.Game, seat: int, rng: Random) -> float:
    """Make the move, let `greedy` finish the round for everyone, and return the seat's margin."""
    game = deal.copy()
    game.apply(move)
    while game.player is not None:
        game.apply(greedy(game.view(game.player), rng))
    (scores,) = game.scores
    return (sum(scores) - scores[seat]) / (len(scores) - 1) - scores[seat]
