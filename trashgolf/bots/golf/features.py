"""What the expert's network is told about each way to end a turn.

No feature names a rank or a slot, and points are in `card_unit`s, so one network serves all rules.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.golf.expectation import Expectation
from trashgolf.bots.golf.odds import HIDDEN, card_unit, pack_odds
from trashgolf.bots.golf.position import (
    PILE_DEPTH,
    Array,
    Positions,
    above,
    as_shares,
    side_by_side,
    stacked,
)
from trashgolf.bots.golf.potential import potentials_for
from trashgolf.engine.golf.score import depends_on_the_others, going_out, scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.scoring import total_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_STAGES = np.eye(7)[np.minimum(np.arange(16), 6)]  # by face-down cards
_LARGEST = 8  # odd tables of points must not take the network far from what it has seen
_NO_GAIN = -9.0
_MOST_AT_STAKE = 3  # in cards, while nobody is out: a player can wait, and need not risk more


class Endings:
    """The ways to end a turn: each slot with each rank laid, each flip, no change, and a knock.

    By table and way:
        margins: the expected margin if the round were scored then.
        own: the features of the mover's side.
        stakes: what being beaten would cost a player who went out, damped until somebody does.
        turns_up: whether it brings the end of the round nearer.
        is_open: whether `margins` leaves anything to be estimated.
    By table:
        shared: the features that are the same for all ways.
        handouts: for each rank left on the pile, and for none, features of its use to the others.
    """

    def __init__(self, rules: GolfRules, at: Positions, dtype: Any = float) -> None:
        self._dtype = dtype  # of the large arrays; training does with single precision
        self.rules, self.at, self.unit = rules, at, card_unit(rules)
        _, self.seats, self.slots = at.cards.shape
        self.expected = Expectation(rules, at.cards, at.in_slots)
        self.draw_chances = as_shares(at.in_stock)
        self._changes = self.expected.changes(2)
        # Which of the others have a turn to come.
        self._movers = np.arange(1, self.seats) < np.where(at.out, at.out, self.seats)[:, None]
        self._describe_columns()
        self._describe_ways()
        self._describe_handouts()
        self.shared = side_by_side(self._others(), self._table()).clip(-_LARGEST, _LARGEST)

    def _by_way(self, now: Array, changes: Array) -> Array:
        """Figures for each way, from the present ones and what each slot and rank would add."""
        is_unknown = self.at.cards[:, 0, :, None] == HIDDEN
        flips = (self.expected.chances[:, None, None].astype(changes.dtype) @ changes)[
            :, :, 0
        ] * is_unknown
        none = np.zeros((len(now), 2, now.shape[-1]), changes.dtype)
        ways = np.concatenate([changes.reshape(len(now), -1, now.shape[-1]), flips, none], axis=1)
        ways += now[:, None]
        return ways

    def _describe_columns(self) -> None:
        potentials, cards, points = potentials_for(self.rules), self.at.cards, self.expected.points
        now, after = potentials.numbers(cards), potentials.numbers_after(cards[:, 0])
        self._column_gains = potentials.best_gains[now].max(2)  # by table, seat and rank
        # The seat before is likely to discard what it has no use for, and its own high cards.
        shown = (cards[:, -1, :, None] == np.arange(HIDDEN)).sum(1) == 1
        is_useless = self._column_gains[:, -1] < 0.5 - 1e-9  # some rules give exactly a half
        discard_chances = stacked(
            self.draw_chances * is_useless,
            shown
            * above(points[:, :HIDDEN], points[:, HIDDEN:]).clip(0, self.unit)
            / self.unit
            / 8,
        ).swapaxes(1, 2)
        columns = side_by_side(now.reshape(len(now), -1), after.reshape(len(now), -1))
        described = potentials.describe(columns, self.draw_chances, discard_chances, self._dtype)
        lying = described[:, : now[0].size].reshape(*now.shape, -1)
        laid = described[:, now[0].size :].reshape(*after.shape, -1)
        laid -= lying[:, 0, np.arange(self.slots) % self.rules.columns, None]
        self._layouts = side_by_side(lying.sum(2), self.expected.scores[..., 1:] / self.unit)
        laid = side_by_side(laid, self._changes[:, 0, ..., 1:] / self.unit, dtype=self._dtype)
        self._own_layouts = self._by_way(self._layouts[:, 0], laid)

    def _describe_ways(self) -> None:
        rules, at = self.rules, self.at
        down, is_unknown = at.down[:, 0], at.cards[:, 0] == HIDDEN
        none = np.zeros((len(down), 2), bool)
        turned = side_by_side(down.repeat(HIDDEN, 1) & (not rules.place_face_down), down, none)
        learned = side_by_side(is_unknown.repeat(HIDDEN, 1), is_unknown, none)
        is_flip = np.arange(turned.shape[1]) >= self.slots * HIDDEN
        is_flip[-2:] = False
        left = down.sum(1)[:, None] - turned
        left[:, -1] = 0
        unknown = is_unknown.sum(1)[:, None] - (learned & ~is_flip)
        nobody_out = (at.out == 0)[:, None]
        goes_out = (left == 0) & nobody_out
        is_last = (at.turns + 1 >= rules.max_turns) & (at.flips_due == 0)
        plays_on = (left > 0) & nobody_out & ~is_last[:, None]
        others_play = np.where(goes_out, rules.last_turn, self._movers[:, :1] & ~nobody_out)
        self.turns_up = turned | goes_out
        self.is_open = plays_on | others_play | at.kept[:, 1:].any(1, keepdims=True)
        lead = self._compute_margins(goes_out, unknown)
        stage = stacked(left / 6, turned, is_flip, unknown / 6, 1)
        ending = stacked(goes_out, others_play, lead / 4, _chance(lead), _chance(lead) * goes_out)
        self.own = own = side_by_side(
            self._own_layouts, _STAGES[left, 1:], stage, ending, dtype=self._dtype
        )
        own[~plays_on, : -ending.shape[-1]] = 0
        own.clip(-_LARGEST, _LARGEST, out=own)

    def _compute_margins(self, goes_out: Array, unknown: Array) -> Array:
        """Work out `margins` and `stakes`, and return the lead that going out depends on."""
        rules, at, scores = self.rules, self.at, self.expected.scores[..., 0]
        own = self._by_way(scores[:, :1], self._changes[:, 0, ..., :1])[..., 0]
        # The share of the margin that the points of whoever is out make up.
        share = (at.out > 0)[:, None] / (self.seats - 1) - goes_out
        self.margins = scores[:, 1:].mean(1)[:, None] - own + share * rules.out_points
        self.stakes = lead = np.zeros_like(own)
        if depends_on_the_others(rules):
            is_rival = np.arange(1, self.seats) != at.out[:, None]
            rival = np.where(is_rival, scores[:, 1:], np.inf).min(1)[:, None]
            theirs = scores[np.arange(len(own)), at.out][:, None]
            is_theirs = (at.out > 0)[:, None]
            at_risk = np.where(is_theirs, theirs, own)
            hidden = (at.cards[:, 1:] == HIDDEN).sum(2).mean(1)[:, None] + unknown
            best = np.where(is_theirs, np.minimum(own, rival), rival)
            gap = best - at_risk + 0.5  # a tie is safe
            lead = gap / (self.unit * np.sqrt(1.5 * hidden + 0.5))
            flat, at_one = (total_of(going_out(rules, score, -1)) for score in (0, 1))
            cost = flat - rules.out_points + (at_one - flat) * above(at_risk)
            self.margins += share * cost * (0.5 - _chance(lead))
            damped = cost / (1 + cost / (_MOST_AT_STAKE * self.unit))
            self.stakes = np.where(share != 0, cost, damped)
            self.is_open |= share != 0
        return lead

    def _describe_handouts(self) -> None:
        points = self.expected.points / self.unit
        gains = -self._changes[:, 1, ..., 0] / self.unit
        is_down = self.at.down[:, 1, :, None]
        covering = np.where(is_down, gains, _NO_GAIN).max(1)
        replacing = np.where(is_down, _NO_GAIN, gains).max(1)
        best = np.maximum(covering, replacing)
        useful = stacked(above(best), above(covering), above(replacing))
        self._draw_gains = (self.draw_chances[:, None] @ useful)[:, 0]
        by_draw, low = self._draw_gains[:, :1], points[:, HIDDEN:] - points[:, :HIDDEN]
        self.handouts = np.zeros((len(best), HIDDEN + 1, 12))
        self.handouts[:, :HIDDEN] = stacked(
            *(above(best, by_draw + level) for level in (-0.5, 0, 0.5, 1.5)),
            above(covering, by_draw),
            above(replacing, by_draw),
            best > by_draw + 0.001,
            covering > np.maximum(replacing, by_draw) + 0.001,
            *(above(low, level) for level in (-0.5, 0.3, 1)),
            above(self._column_gains[:, 2 % self.seats], 1)
            * self._movers[:, 1:2].any(1, keepdims=True),
        )
        self.handouts *= self._movers[:, :1, None] / (self.seats - 1)

    def _others(self) -> Array:
        at, movers = self.at, self._movers
        down = at.down[:, 1:].sum(2)
        unknown = (at.cards[:, 1:] == HIDDEN).sum(2) - at.kept[:, 1:]
        each = side_by_side(self._layouts[:, 1:], _STAGES[down]) * movers[..., None]
        each = side_by_side(each, stacked(at.kept[:, 1:] / 2, unknown / 4, movers))
        nearest = _STAGES[np.where(movers, down, 0).min(1)]
        theirs = side_by_side(each[:, 0], self._draw_gains * movers[:, :1]) / (self.seats - 1)
        before = stacked(
            at.kept[:, -1] / 2,
            unknown[:, -1] / 4,
            at.kept[np.arange(len(down)), at.out] * (at.out > 0) / 2,
        )
        return side_by_side(theirs, each[:, 1:].sum(1) / (self.seats - 1), nearest, before)

    def _table(self) -> Array:
        rules, at, points = self.rules, self.at, self.expected.points / self.unit
        lows = points[:, HIDDEN:] - points[:, :HIDDEN]
        turns, is_opening = at.turns / self.seats, at.flips_due > 0
        turns_left = (rules.max_turns - at.turns - 1) / self.seats
        # Where cards are kept face down, what was thrown away hints at what they are.
        telling = (np.arange(PILE_DEPTH) < at.turns[:, None]) * at.kept[:, 1:].any(1, keepdims=True)
        thrown = points[np.arange(len(points))[:, None], at.pile] - points[:, HIDDEN:]
        figures = stacked(
            points[:, HIDDEN] - pack_odds(rules).mean / self.unit,
            (self.draw_chances * above(lows, -9)).sum(1) - 9,  # the mean, less any wild outlier
            *((self.draw_chances * above(lows, level)).sum(1) for level in (0, 1)),
            turns / (turns + 4),
            above(1 - turns),
            *(above(1 - turns_left / level) for level in (1, 2, 4, 12)),
            at.out > 0,
            is_opening,
            at.flips_due / 3,
            is_opening * (at.dealer == 0),
            is_opening * at.dealer / self.seats,
            is_opening * (self.slots - rules.flips) / 6,
            above(1 - at.in_stock.sum(1) / (3 * self.seats)),
            *_rule_figures(rules, self.seats),
        )
        return side_by_side(figures, thrown * telling, above(-thrown[:, :2]) * telling[:, :2])


@lru_cache(maxsize=64)
def _rule_figures(rules: GolfRules, seats: int) -> tuple[float, ...]:
    penalty, unit = rules.out_penalty / card_unit(rules), card_unit(rules)
    return (
        1 / (seats - 1),
        seats == 2,
        rules.last_turn,
        *(flip_after_discard(rules, down) == "must" for down in (1, 2)),
        flip_after_discard(rules, 1) == "never",
        rules.flip_without_draw,
        rules.knock,
        rules.place_face_down,
        rules.rows - 2,
        traits(rules).layout_size / 6 - 1,
        not scorer_for(rules).lines,
        scorer_for(rules).pairs_anywhere,
        penalty / (penalty + 3),
        rules.out_doubles,
        rules.out_points / (abs(rules.out_points) + 3 * unit),
    )


def _chance(lead: Array) -> Array:
    """Roughly the normal curve, less a half. It uses only what every machine rounds alike."""
    chance: Array = lead / np.sqrt(lead * lead + 1.2) / 2
    return chance
