"""The expert's judgement of a table once its own turn is over, in points of margin.

The margin as the cards lie is counted. What the rest of the round will add to it is a weighed
sum of a few features. The weights depend on how near the end is, and are learned by
tools/train_expert.py, except for those in `knock`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import orjson

from trashgolf.bots.golf.knock import (
    blind_gains,
    blind_weights,
    is_blind,
    kept_chances,
    odds_without,
)
from trashgolf.bots.golf.odds import HIDDEN, ByRank, Outlook, count_cards, dot
from trashgolf.bots.golf.potential import POTENTIALS, lines_for, potential_for, potentials_of
from trashgolf.core.events import OWNER
from trashgolf.core.seats import clockwise_after
from trashgolf.engine.sight import cards_known
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

# For each kind of table, by the two numbers of `Position.stage`.
Weights = Mapping[str, Sequence[Sequence[Sequence[float]]]]

MOST_DOWN = 5  # more face-down cards count as this many
FEATURES = 2 * POTENTIALS + 4  # the last is the worth of the top discard to the next player
_KEPT_CARD = 0.6  # how far below the mean, in cards, is one that its owner has seen and kept
_FULL_RUN = 6  # turns; when `max_turns` leaves fewer, less can still change


@cache
def learned_weights() -> Weights:
    weights: Weights = orjson.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def table_kind(rules: GolfRules, players: int) -> str:
    table = "two" if players == 2 else "more"
    end = "last-turn" if rules.last_turn else "sudden"
    flip = "must-flip" if rules.flip_after_discard == "must" else "free"
    return f"{table} {end} {flip}"


class Position:
    """The table as one seat sees it."""

    def __init__(self, view: View, rules: GolfRules, weights: Weights) -> None:
        self.view = view
        self.rules = rules
        seats = len(view.layouts)
        self._weights = weights[table_kind(rules, seats)]
        self.potential, self.lines = potential_for(rules), lines_for(rules)
        self.odds, self.draw_chances, self.is_one_pool = count_cards(view, rules)
        self._seats = clockwise_after(view.seat, seats)[:-1]
        self._kept = {s: kept_chances(view, self.odds, s) for s in self._seats if is_blind(rules)}
        if self._kept:
            self.odds = odds_without(view, rules, self._kept)
            self.draw_chances = self.odds.chances
        self.mine = Outlook(self.odds, cards_known(view, view.seat))
        self.others = [Outlook(self.odds, cards_known(view, seat)) for seat in self._seats]
        for seat, other in zip(self._seats, self.others, strict=True):
            below_mean = _KEPT_CARD * self.potential.scale
            if self._kept:
                below_mean = self.odds.mean - dot(self._kept[seat], self.odds.points)
            other.score -= below_mean * view.seen_by[seat].count(OWNER)
            other.score += rules.out_points * (seat == view.out)
        self.margin = sum(other.score for other in self.others) / (seats - 1) - self.mine.score
        self._own_potentials = potentials_of(self.lines, self.mine.cards)
        self._weigh_the_others()

    def _weigh_the_others(self) -> None:
        view, count = self.view, len(self.others)
        movers = self._seats.index(view.out) if view.out in self._seats else count
        self._others_may_move = movers > 0
        downs = [view.layouts[s].count(None) * (i < movers) for i, s in enumerate(self._seats)]
        if view.phase == "opening":
            downs = [len(self.mine.cards) - self.rules.flips] * count
        self._their_stage = min(*downs, MOST_DOWN)
        self._spread = min(sum(downs) / count - min(downs), MOST_DOWN)
        sums = potentials_of(self.lines, *(other.cards for other in self.others[:movers]))
        self._their_potentials = [part / count for part in sums]
        self.next_draw_gain = 0.0
        self.handouts: ByRank = [0.0] * HIDDEN  # what each rank, discarded, is worth to the next
        if downs[0] and self.view.phase != "opening":
            gains = self._gains(0)
            self.next_draw_gain = by_draw = dot(self.draw_chances, gains)
            self.handouts = [max(gain - by_draw, 0) / count for gain in gains]
        self._draw_gains = self.next_draw_gain
        if self._kept:  # a knock gives each of them a turn, and no potentials stand for that
            self._draw_gains += sum(
                dot(self.draw_chances, self._gains(i)) for i in range(1, movers)
            )

    def _gains(self, index: int) -> ByRank:
        """For each rank, what one of the others would gain by it."""
        seat, other = self._seats[index], self.others[index]
        if self._kept:
            return blind_gains(self.view, seat, other, self._kept[seat])
        return [max(-change, 0) for change in other.best_changes(False)]

    def stage(self, down: int) -> tuple[int, int]:
        """How near the end is, for this seat and for the others; 0 is out or in a last turn.

        The seat's turn leaves it `down` cards face down. Going out by a knock is `down` 0.
        """
        return min(down, MOST_DOWN) if self.view.out is None else 0, self._their_stage

    def weights(self, stage: tuple[int, int]) -> tuple[float, ...]:
        """The weights for that stage, with zero for whatever can no longer happen."""
        own, theirs = stage
        weights = self._weights[own][theirs]
        if is_blind(self.rules):
            weights = blind_weights(self.rules, len(self.others), plays_on=own > 0)
        if not own:
            goes_on = self._others_may_move and self.rules.last_turn
            return (0,) * POTENTIALS + tuple(weight * goes_on for weight in weights[POTENTIALS:])
        turns_left = (self.rules.max_turns - self.view.turns - 1) / len(self.view.layouts)
        if turns_left >= _FULL_RUN:
            return tuple(weights)
        return tuple(weight * turns_left / _FULL_RUN for weight in weights)

    def features(self) -> list[float]:
        """All but the last feature, which is one of `handouts`."""
        scale = self.potential.scale
        return [
            *self._own_potentials,
            *self._their_potentials,
            scale,
            scale * self._spread,
            self._draw_gains / len(self.others),
        ]
