"""Each player's chance of winning as a game went on, for the replay viewer."""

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
    seats, totals, action_count = range(len(game.players)), game.at(0).totals, 0
    series: list[list[tuple[float, float]]] = [[] for _ in seats]
    round_starts: list[int] = []  # how many actions came before each round
    for event in game.events:
        action_count += event.type in KINDS
        if event.type == "round_end":
            totals = event.totals
        elif event.type == "deal":
            rounds = max(rounds_left(game.rules, len(round_starts), np.array(totals)), 0.5)
            for seat, chance in enumerate(
                rough_chances(game.rules, np.array(totals), rounds).tolist()
            ):
                series[seat].append((len(round_starts), chance))
            round_starts.append(action_count)
    round_starts.append(action_count)
    for decision in decisions:
        start, end = round_starts[decision.round - 1 : decision.round + 1]
        time = decision.round - 1 + (decision.at + 1 - start) / (end + 1 - start)
        series[decision.player].append((time, decision.win_chances[decision.played]))
    for seat in seats if game.winners else ():
        series[seat].append((game.round, (seat in game.winners) / len(game.winners)))
    return [
        [(round(time, 3), round(chance, 3)) for time, chance in sorted(pairs)] for pairs in series
    ]
