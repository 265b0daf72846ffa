"""Each player's chance of winning as a game went on, for the replay viewer."""

from collections.abc import Iterable

import numpy as np

from trashgolf.analysis.results import Decision
from trashgolf.bots.chances import estimated_win_chances, rounds_left
from trashgolf.core.actions import ACTION_KINDS
from trashgolf.game.game import Game


def chances_over_time(game: Game, decisions: Iterable[Decision]) -> list[list[tuple[float, float]]]:
    """For each seat, pairs of a time in rounds and a chance.

    There is a pair for each deal, for each of the seat's decisions, and for the result.
    """
    seats, totals, action_count = range(len(game.players)), game.at(0).totals, 0
    chart_points_by_seat: list[list[tuple[float, float]]] = [[] for _ in seats]
    round_start_indexes: list[int] = []  # how many actions came before each round
    for event in game.events:
        if event.type in ACTION_KINDS:
            action_count += 1
        elif event.type == "round_end":
            totals = event.totals
        elif event.type == "deal":
            rounds_played = len(round_start_indexes)
            rounds_to_go = max(rounds_left(game.rules, rounds_played, np.array(totals)), 0.5)
            chances = estimated_win_chances(game.rules, np.array(totals), rounds_to_go).tolist()
            for seat, chance in enumerate(chances):
                chart_points_by_seat[seat].append((rounds_played, chance))
            round_start_indexes.append(action_count)
    round_start_indexes.append(action_count)
    for decision in decisions:
        start, end = round_start_indexes[decision.round - 1 : decision.round + 1]
        time = decision.round - 1 + (decision.at + 1 - start) / (end + 1 - start)
        chart_points_by_seat[decision.player].append((time, decision.win_chances[decision.played]))
    if game.winners:
        for seat in seats:
            win_share = 1 / len(game.winners) if seat in game.winners else 0.0
            chart_points_by_seat[seat].append((game.round, win_share))
    return [
        [(round(time, 3), round(chance, 3)) for time, chance in sorted(chart_points)]
        for chart_points in chart_points_by_seat
    ]
