"""What the expert adds where cards are placed face down and a knock ends the round.

There the layouts show neither how good a hand is nor how near the end is. So the expert guesses
at the cards that the others have kept, and plays on while it stands to gain more than they do.

These figures are not from tools/train_expert.py, whose regression drowns in the hidden cards.
They come from a stochastic search (SPSA) for the best margin over `greedy`, in a fast model of
`four-card` for two players and for four.
"""

from math import exp

from trashgolf.bots.golf.odds import INDEX_OF, ByRank, Odds, Outlook, dot, shares
from trashgolf.bots.golf.potential import POTENTIALS, potential_for
from trashgolf.core.events import OWNER
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

# How steeply kept cards lean to the low ranks: by turns played, and by unseen cards replaced.
_LEAN_BY_TURN, _LEAN_BY_SEEN = 0.21, 1.4
_LONGEST_LEAN = 20  # turns
# How much less likely a card is to be kept if it is above each of the seat's latest discards.
_ABOVE_DISCARD = (0.03, 0.45, 0.45)

# The worth of playing on: the four own potentials, a constant, the others' gain from a draw,
# and the top discard. By whether there are two players, and whether there is a last turn.
_PLAYING_ON = {
    (True, True): (0.97, 0.0, 0.9, 0.08, 0.1, -2.57, -1.88),
    (False, True): (0.93, -0.04, 0.7, 0.08, 0.12, -2.14, -1.69),
    (True, False): (0.62, 0.11, 1.01, -0.05, 0.02, -1.74, -2.2),
    (False, False): (0.84, -0.12, 0.44, 0.03, 0.21, -1.61, -2.35),
}
_ENDING = (0.0, 0.0, 0.0, 0.0, 0.0, -1.0, -1.0)


def is_blind(rules: GolfRules) -> bool:
    return rules.knock and rules.place_face_down


def blind_weights(rules: GolfRules, others: int, plays_on: bool) -> list[float]:
    """Weights for `Position.features`. A knock costs the others' last turn."""
    *own, constant, gain, handout = (
        _PLAYING_ON[others == 1, rules.last_turn] if plays_on else _ENDING
    )
    return [*own, *[0.0] * POTENTIALS, constant, 0.0, gain, handout]


def kept_chances(view: View, odds: Odds, seat: int) -> ByRank:
    """For each rank, the chance that a card which only that seat has seen is of it."""
    rules, seats = odds.rules, len(view.layouts)
    slots = list(zip(view.layouts[seat], view.seen_by[seat], strict=True))
    unseen = sum(not card and not seen_by for card, seen_by in slots)
    at_first = max(len(slots) - rules.peeks, unseen, 1)
    lean = _LEAN_BY_TURN * min(view.turns / seats, _LONGEST_LEAN)
    lean += _LEAN_BY_SEEN * (1 - unseen / at_first)
    lean /= max(potential_for(rules).scale, 1)
    low = min(odds.points)
    likely = [p * exp(lean * (low - x)) for p, x in zip(odds.chances, odds.points, strict=True)]
    # The pile as this turn found it. A view does not say whose each card was, so go by its depth.
    pile = [*view.discard, view.held] if view.phase == "taken" else view.discard
    latest = pile[::-1][view.phase == "flip" :][: view.turns]
    theirs = latest[(view.seat - seat - 1) % seats :: seats]
    for card, factor in zip(theirs, _ABOVE_DISCARD, strict=False):
        limit = odds.points[INDEX_OF[card]]
        likely = [p * factor if x > limit else p for p, x in zip(likely, odds.points, strict=True)]
    return shares(likely)


def odds_without(view: View, rules: GolfRules, kept: dict[int, ByRank]) -> Odds:
    """The odds of a card that nobody has seen. The others hold more than their share of the low."""
    held = [view.seen_by[seat].count(OWNER) for seat in kept]
    by_rank = zip(view.unseen.values(), *kept.values(), strict=True)
    return Odds(rules, [max(count - dot(held, chances), 0) for count, *chances in by_rank])


def blind_gains(view: View, seat: int, outlook: Outlook, kept: ByRank) -> ByRank:
    """For each rank, what that seat would gain by it, as it knows which kept card is its worst."""
    points, seen_by = outlook.odds.points, view.seen_by[seat]
    worst, so_far = [0.0] * len(points), 0.0
    count = seen_by.count(OWNER)
    for rank in sorted(range(len(points)), key=points.__getitem__):
        worst[rank] = (so_far + kept[rank]) ** count - so_far**count
        so_far += kept[rank]
    changes = [outlook.changes(slot, False) for slot, by in enumerate(seen_by) if by != OWNER]
    gains = []
    for rank, laid in enumerate(points):
        elsewhere = -min([0.0, *(change[rank] for change in changes)])
        gains.append(elsewhere + dot(worst, (max(x - laid - elsewhere, 0) for x in points)))
    return gains
