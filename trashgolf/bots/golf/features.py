"""The input features of the expert's network, for each way to end a turn.

No feature names a rank or a slot, and points are in `card_unit`s, so one network serves all rules.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from trashgolf.bots.golf.column_gains import column_gains_for
from trashgolf.bots.golf.expectation import Expectation
from trashgolf.bots.golf.odds import HIDDEN, card_unit, pack_odds
from trashgolf.bots.golf.position import (
    PILE_DEPTH,
    Array,
    Positions,
    as_shares,
    concat,
    excess_over,
    stack_last,
)
from trashgolf.engine.golf.score import depends_on_the_others, going_out, scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.scoring import total_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

DISCARD_FEATURES = 12

_DOWN_ONE_HOT = np.eye(7)[np.minimum(np.arange(16), 6)]  # by the number of face-down cards, up to 6
_FEATURE_LIMIT = 8  # so that unusual card points keep the inputs near the range of training
_NO_GAIN = -9.0
_MAX_OUT_COST = 3  # in `card_unit`s, while nobody is out and a player can still wait


class Endings:
    """Features of a turn's endings: each rank laid in each slot, each flip, no change, a knock.

    By position and ending:
        margins: the expected margin if the round were scored then.
        own: the features of the mover's side.
        out_costs: the penalty for going out and being beaten, damped while nobody is out.
        nears_end: whether it brings the end of the round nearer.
        needs_estimate: whether the network's estimate is added to `margins`.
        unknown: how many of the mover's cards are still unknown, counting one that it flips.
        plays_on, others_play: whether nobody is out after it; whether last turns follow it.
    By position:
        shared: the features that are the same for all endings.
        discard_features: for each rank left on the pile, or none, how it helps the others.
    """

    def __init__(self, rules: GolfRules, at: Positions, dtype: Any = float) -> None:
        self._dtype = dtype  # of the large arrays; training does with single precision
        self.rules, self.at, self.unit = rules, at, card_unit(rules)
        _, self.seats, self.slots = at.cards.shape
        self.expected = Expectation(rules, at.cards, at.in_slots)
        self.draw_chances = as_shares(at.in_stock)
        self._changes = self.expected.changes(2)
        # Which of the others have a turn to come.
        self.yet_to_move = np.arange(1, self.seats) < np.where(at.out, at.out, self.seats)[:, None]
        self._describe_columns()
        self._describe_endings()
        self._describe_discards()
        self.shared = concat(self._opponent_features(), self._global_features()).clip(
            -_FEATURE_LIMIT, _FEATURE_LIMIT
        )

    def _by_ending(self, now: Array, changes: Array) -> Array:
        """Values after each ending, from the current ones and the change by slot and rank."""
        is_unknown = self.at.cards[:, 0, :, None] == HIDDEN
        flips = (self.expected.chances[:, None, None].astype(changes.dtype) @ changes)[
            :, :, 0
        ] * is_unknown
        none = np.zeros((len(now), 2, now.shape[-1]), changes.dtype)
        values = np.concatenate([changes.reshape(len(now), -1, now.shape[-1]), flips, none], axis=1)
        values += now[:, None]
        return values

    def _describe_columns(self) -> None:
        gain_tables, cards, points = (
            column_gains_for(self.rules),
            self.at.cards,
            self.expected.points,
        )
        now, after = gain_tables.indexes(cards), gain_tables.indexes_after(cards[:, 0])
        self._column_gains = gain_tables.best_gains[now].max(2)  # by position, seat and rank
        # The seat before is likely to discard what it has no use for, and its own high cards.
        shown = (cards[:, -1, :, None] == np.arange(HIDDEN)).sum(1) == 1
        is_useless = self._column_gains[:, -1] < 0.5 - 1e-9  # some rules give exactly a half
        discard_chances = stack_last(
            self.draw_chances * is_useless,
            shown
            * excess_over(points[:, :HIDDEN], points[:, HIDDEN:]).clip(0, self.unit)
            / self.unit
            / 8,
        ).swapaxes(1, 2)
        columns = concat(now.reshape(len(now), -1), after.reshape(len(now), -1))
        described = gain_tables.features(columns, self.draw_chances, discard_chances, self._dtype)
        current = described[:, : now[0].size].reshape(*now.shape, -1)
        laid = described[:, now[0].size :].reshape(*after.shape, -1)
        laid -= current[:, 0, np.arange(self.slots) % self.rules.columns, None]
        self._layouts = concat(current.sum(2), self.expected.scores[..., 1:] / self.unit)
        laid = concat(laid, self._changes[:, 0, ..., 1:] / self.unit, dtype=self._dtype)
        self._own_layouts = self._by_ending(self._layouts[:, 0], laid)

    def _describe_endings(self) -> None:
        rules, at = self.rules, self.at
        down, is_unknown = at.down[:, 0], at.cards[:, 0] == HIDDEN
        none = np.zeros((len(down), 2), bool)
        turned = concat(down.repeat(HIDDEN, 1) & (not rules.place_face_down), down, none)
        learned = concat(is_unknown.repeat(HIDDEN, 1), is_unknown, none)
        is_flip = np.arange(turned.shape[1]) >= self.slots * HIDDEN
        is_flip[-2:] = False
        left = down.sum(1)[:, None] - turned
        left[:, -1] = 0
        unknown = is_unknown.sum(1)[:, None] - (learned & ~is_flip)
        nobody_out = (at.out == 0)[:, None]
        goes_out = (left == 0) & nobody_out
        is_last = (at.turns + 1 >= rules.max_turns) & (at.flips_due == 0)
        plays_on = (left > 0) & nobody_out & ~is_last[:, None]
        others_play = np.where(goes_out, rules.last_turn, self.yet_to_move[:, :1] & ~nobody_out)
        self.unknown, self.plays_on, self.others_play = unknown, plays_on, others_play
        self.nears_end = turned | goes_out
        self.needs_estimate = plays_on | others_play | at.owner_seen[:, 1:].any(1, keepdims=True)
        lead = self._compute_margins(goes_out, unknown)
        stage = stack_last(left / 6, turned, is_flip, unknown / 6, 1)
        ending = stack_last(
            goes_out, others_play, lead / 4, _centred_cdf(lead), _centred_cdf(lead) * goes_out
        )
        self.own = own = concat(
            self._own_layouts, _DOWN_ONE_HOT[left, 1:], stage, ending, dtype=self._dtype
        )
        own[~plays_on, : -ending.shape[-1]] = 0
        own.clip(-_FEATURE_LIMIT, _FEATURE_LIMIT, out=own)

    def _compute_margins(self, goes_out: Array, unknown: Array) -> Array:
        """Work out `margins` and `out_costs`, and return the lead that going out depends on."""
        rules, at, scores = self.rules, self.at, self.expected.scores[..., 0]
        own = self._by_ending(scores[:, :1], self._changes[:, 0, ..., :1])[..., 0]
        # The share of the margin that the points of whoever is out make up.
        share = (at.out > 0)[:, None] / (self.seats - 1) - goes_out
        self.margins = scores[:, 1:].mean(1)[:, None] - own + share * rules.out_points
        self.out_costs = lead = np.zeros_like(own)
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
            cost = flat - rules.out_points + (at_one - flat) * excess_over(at_risk)
            self.margins += share * cost * (0.5 - _centred_cdf(lead))
            damped = cost / (1 + cost / (_MAX_OUT_COST * self.unit))
            self.out_costs = np.where(share != 0, cost, damped)
            self.needs_estimate |= share != 0
        return lead

    def _describe_discards(self) -> None:
        points = self.expected.points / self.unit
        gains = -self._changes[:, 1, ..., 0] / self.unit
        is_down = self.at.down[:, 1, :, None]
        covering = np.where(is_down, gains, _NO_GAIN).max(1)
        replacing = np.where(is_down, _NO_GAIN, gains).max(1)
        best = np.maximum(covering, replacing)
        useful = stack_last(excess_over(best), excess_over(covering), excess_over(replacing))
        self._draw_gains = (self.draw_chances[:, None] @ useful)[:, 0]
        by_draw, low = self._draw_gains[:, :1], points[:, HIDDEN:] - points[:, :HIDDEN]
        self.discard_features = np.zeros((len(best), HIDDEN + 1, DISCARD_FEATURES))
        self.discard_features[:, :HIDDEN] = stack_last(
            *(excess_over(best, by_draw + level) for level in (-0.5, 0, 0.5, 1.5)),
            excess_over(covering, by_draw),
            excess_over(replacing, by_draw),
            best > by_draw + 0.001,
            covering > np.maximum(replacing, by_draw) + 0.001,
            *(excess_over(low, level) for level in (-0.5, 0.3, 1)),
            excess_over(self._column_gains[:, 2 % self.seats], 1)
            * self.yet_to_move[:, 1:2].any(1, keepdims=True),
        )
        self.discard_features *= self.yet_to_move[:, :1, None] / (self.seats - 1)

    def _opponent_features(self) -> Array:
        at, yet_to_move = self.at, self.yet_to_move
        down = at.down[:, 1:].sum(2)
        unknown = (at.cards[:, 1:] == HIDDEN).sum(2) - at.owner_seen[:, 1:]
        each = concat(self._layouts[:, 1:], _DOWN_ONE_HOT[down]) * yet_to_move[..., None]
        each = concat(each, stack_last(at.owner_seen[:, 1:] / 2, unknown / 4, yet_to_move))
        nearest = _DOWN_ONE_HOT[np.where(yet_to_move, down, 0).min(1)]
        theirs = concat(each[:, 0], self._draw_gains * yet_to_move[:, :1]) / (self.seats - 1)
        before = stack_last(
            at.owner_seen[:, -1] / 2,
            unknown[:, -1] / 4,
            at.owner_seen[np.arange(len(down)), at.out] * (at.out > 0) / 2,
        )
        return concat(theirs, each[:, 1:].sum(1) / (self.seats - 1), nearest, before)

    def _global_features(self) -> Array:
        rules, at, points = self.rules, self.at, self.expected.points / self.unit
        lows = points[:, HIDDEN:] - points[:, :HIDDEN]
        turns, is_opening = at.turns / self.seats, at.flips_due > 0
        turns_left = (rules.max_turns - at.turns - 1) / self.seats
        # Where cards are kept face down, recent discards are evidence of their ranks.
        is_evidence = (np.arange(PILE_DEPTH) < at.turns[:, None]) * at.owner_seen[:, 1:].any(
            1, keepdims=True
        )
        discarded = points[np.arange(len(points))[:, None], at.pile] - points[:, HIDDEN:]
        figures = stack_last(
            points[:, HIDDEN] - pack_odds(rules).mean / self.unit,
            (self.draw_chances * excess_over(lows, -9)).sum(1)
            - 9,  # the mean, with outliers clipped
            *((self.draw_chances * excess_over(lows, level)).sum(1) for level in (0, 1)),
            turns / (turns + 4),
            excess_over(1 - turns),
            *(excess_over(1 - turns_left / level) for level in (1, 2, 4, 12)),
            at.out > 0,
            is_opening,
            at.flips_due / 3,
            is_opening * (at.dealer == 0),
            is_opening * at.dealer / self.seats,
            is_opening * (self.slots - rules.flips) / 6,
            excess_over(1 - at.in_stock.sum(1) / (3 * self.seats)),
            *_rule_figures(rules, self.seats),
        )
        return concat(
            figures, discarded * is_evidence, excess_over(-discarded[:, :2]) * is_evidence[:, :2]
        )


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


def _centred_cdf(lead: Array) -> Array:
    """Roughly the normal CDF minus 0.5, using only operations that all machines round alike."""
    chance: Array = lead / np.sqrt(lead * lead + 1.2) / 2
    return chance
