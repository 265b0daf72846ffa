"""Each player's chance of winning as a game went on."""

from collections.abc import Iterable

import numpy as np

from trashgolf.analysis.results import Decision
from trashgolf.bots.chances import rough_chances, rounds_left
from trashgolf.core.actions import KINDS
from trashgolf.game.game import Game


def chances_over_time(game: Game, decisions: Iterable[Decision]) -> list[list[tuple[float, float]]]:
    """For each seat, pairs of a time in rounds and a chance.

    There is a pair for each deal, for each of the seat's decisions, and for the result.
    """
    seats, totals, actions = range(len(game.players)), game.at(0).totals, 0
    points: list[list[tuple[float, float]]] = [[] for _ in seats]
    starts: list[int] = []  # how many actions came before each round
    for event in game.events:
        actions += event.type in KINDS
        if event.type == "round_end":
            totals = event.totals
        elif event.type == "deal":
            rounds = max(rounds_left(game.rules, len(starts), np.array(totals)), 0.5)
            for seat, chance in enumerate(
                rough_chances(game.rules, np.array(totals), rounds).tolist()
            ):
                points[seat].append((len(starts), chance))
            starts.append(actions)
    starts.append(actions)
    for decision in decisions:
        start, end = starts[decision.round - 1 : decision.round + 1]
        time = decision.round - 1 + (decision.at + 1 - start) / (end + 1 - start)
        points[decision.player].append((time, decision.win_chances[decision.played]))
    for seat in seats if game.winners else ():
        points[seat].append((game.round, (seat in game.winners) / len(game.winners)))
    return [[(round(time, 3), round(chance, 3)) for time, chance in sorted(it)] for it in points]
