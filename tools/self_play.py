"""Rounds of Golf on the compiled engine, turned into lessons for the expert's network.

A lesson is one end of a turn, with what the same seat expected at the start of its next. That is
TD(0), averaged over the draw. Luck that is known to average zero is taken out, to lessen noise.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from trashgolf import GolfRules, rl
from trashgolf.bots.golf.expert import Turn, actions_for, estimates
from trashgolf.bots.golf.features import Endings
from trashgolf.bots.golf.greedy import go_out_threshold
from trashgolf.bots.golf.network import Network
from trashgolf.bots.golf.odds import HIDDEN
from trashgolf.bots.golf.position import PILE_DEPTH, Array, Positions, as_shares, concat
from trashgolf.rl.compiled.games import Games
from trashgolf.rl.compiled.records import NONE, OPENING, OVER, START
from trashgolf.rules.families import traits

DRAW, TAKE, DISCARD, PASS, KNOCK, PLACE = range(6)  # as in `actions_for`
EXPLORING = 0.08  # the share of turns that are played with noise

# By table, way and top discard: the values that the movers go by, given the learner's.
Policy = Callable[[Endings, Array, "Room"], Array]


class Lessons(NamedTuple):
    """The network's outputs, times `weighed`, should sum to `target`."""

    own: Array
    shared: Array
    weighed: Array
    target: Array


class Room:
    """Tables that share their rules, each playing one round after another."""

    def __init__(self, rules: GolfRules, seats: int, tables: int, seed: str) -> None:
        self.rules, self.seats, self.slots = rules, seats, traits(rules).layout_size
        self.games = Games(rules, seats, tables, seed)
        self.tables = np.arange(tables)
        self._numbers = np.array([*map(rl.actions(2).index, actions_for(self.slots))])
        self._points = np.array([*rules.points.values()])
        self.learners = np.ones((tables, seats), bool)  # the seats that explore and give lessons
        self.exploring = EXPLORING
        self._open: Lessons | None = None  # by table and seat; its target is the margin counted
        self._is_open = np.zeros((tables, seats), bool)
        self._luck = np.zeros((tables, seats))  # since that seat's last turn began
        self.lots = np.ones((tables, seats))  # drawn at each deal, for a policy to pick styles by

    def play_turn(
        self, network: Network, rng: np.random.Generator, policy: Policy | None = None
    ) -> Lessons:
        """Play a turn or an opening flip at each table, and return the lessons now complete."""
        tables, movers = self.tables, self.games.movers()
        endings = Endings(self.rules, self.positions(), np.float32)
        worths = estimates(endings, network)
        turn, unit = Turn(endings, worths), endings.unit
        noise = rng.normal(size=worths.shape[:2]) / 2 + rng.normal(size=(len(tables), 1)) * (
            endings.nears_end
        )
        noise *= unit * (rng.random((len(tables), 1)) < self.exploring)
        noise *= self.learners[tables, movers, None]
        played = policy(endings, worths, self) if policy else worths
        # The true stock makes this the mean of what the seat will expect once it has drawn.
        mean_draw = (turn.by_draw * as_shares(self._stock())).sum(1)
        values = self._legal_values(turn)
        expected = np.where(values.argmax(1) == DRAW, mean_draw, values.max(1))
        is_mover = np.arange(self.seats) == movers[:, None]
        finished = [self._close(is_mover, expected[:, None], unit)]
        self._luck[is_mover] = 0
        way, left = self._act(Turn(endings, played + noise[..., None]), turn, mean_draw, worths)
        discard_row = (left[:, None] @ endings.discard_features)[:, 0]
        stake = endings.out_costs[tables, way, None] / unit
        weighed = concat(np.ones_like(stake), stake, discard_row)
        weighed *= endings.needs_estimate[tables, way, None]
        lesson = (endings.own[tables, way], endings.shared, weighed, endings.margins[tables, way])
        self._open = self._open or Lessons(
            *(np.zeros((len(tables), self.seats, *part.shape[1:]), np.float32) for part in lesson)
        )
        for kept, part in zip(self._open, lesson, strict=True):
            kept[is_mover] = part
        self._is_open |= is_mover & self.learners
        finished.append(self._close(self.done[:, None], self.margins, unit))
        self.games.deal_again(self.done)
        self.lots[self.done] = rng.random((self.done.sum(), self.seats))
        return Lessons(*map(np.concatenate, zip(*filter(None, finished), strict=True)))

    def _close(self, which: Array, outcomes: Array, unit: float) -> Lessons | None:
        if self._open is None:
            return None
        closing = self._is_open & which
        self._is_open &= ~closing
        own, shared, weighed, counted = (part[closing] for part in self._open)
        return Lessons(own, shared, weighed, ((outcomes - self._luck)[closing] - counted) / unit)

    def _act(
        self, acting: Turn, turn: Turn, mean_draw: Array, worths: Array
    ) -> tuple[Array, Array]:
        """Return the way that each turn ended, and the chances of the card left on the pile."""
        records, tables, movers = self.games.records, self.tables, self.games.movers()
        self.margins, self.done = self.games.zero_results()
        way, left = np.full(len(tables), -2), np.zeros((len(tables), HIDDEN + 1))
        active = np.ones(len(tables), bool)
        share = np.where(np.arange(self.seats) == movers[:, None], 1, -1 / (self.seats - 1))
        while active.any():
            action, held = self._legal_values(acting).argmax(1), records["held"].copy()
            slot, is_flip = (action - PLACE) % self.slots, action >= PLACE + self.slots
            places = active & (action >= PLACE) & ~is_flip
            way[places] = (slot * HIDDEN + held)[places]
            way[active & is_flip] = (self.slots * HIDDEN + slot)[active & is_flip]
            way[active & (action == KNOCK)] = -1
            unseen, cards = self._never_seen(), records["layouts"][:, : self.seats, : self.slots]
            counts = _counts(cards, unseen) + self._stock() * (records["reshuffles"] == 0)[:, None]
            chances = concat(as_shares(counts), np.zeros((len(tables), 1)))
            surprises = self._points[cards] - (chances[:, :HIDDEN] @ self._points)[:, None, None]
            is_blind = places & unseen[tables, movers, slot]
            unseen[tables, movers, slot] &= ~places
            self.games.play(np.where(active, self._numbers[action], NONE), self.margins, self.done)
            scores = (surprises * (unseen & ~self._slots_of("face_down_mask"))).sum(2)
            self._luck += (scores.sum(1)[:, None] - scores) / (self.seats - 1) - scores
            on_top = np.eye(HIDDEN + 1)[self._pile()[:, 0]]
            left[active] = np.where(is_blind[:, None], chances, on_top)[active]
            uncovered = (worths[tables, way] * (on_top - chances)).sum(1) * is_blind
            drawn = (turn.by_draw[tables, records["held"]] - mean_draw) * (
                active & (action == DRAW)
            )
            self._luck += share * (uncovered + drawn)[:, None]
            self._luck[tables, movers] -= drawn  # the mover's lesson begins after the draw
            active = ~np.isin(records["phase"], (OPENING, START, OVER))
        return way, left

    def _legal_values(self, turn: Turn) -> Array:
        values = turn.values(self._pile()[:, 0], self.games.records["held"] % (HIDDEN + 1))
        is_legal = self.games.records["legal_mask"][:, None] >> self._numbers & 1
        return np.where(is_legal, values, -np.inf)

    def positions(self) -> Positions:
        records, movers = self.games.records, self.games.movers()
        cards = records["layouts"][:, : self.seats, : self.slots]
        down = self._slots_of("face_down_mask")
        kept = down & self._slots_of("seen_by_owner")
        is_mover = (np.arange(self.seats) == movers[:, None])[..., None]
        unknown = self._never_seen() | (kept & ~is_mover)
        in_slots, in_stock = _counts(cards, unknown), self._stock()
        are_apart = (records["reshuffles"] > 0)[:, None] & (not self.rules.place_face_down)
        order = self.tables[:, None], (movers[:, None] + np.arange(self.seats)) % self.seats
        face_up = self.slots - down[self.tables, movers].sum(1)
        return Positions(
            np.where(unknown, HIDDEN, cards).astype(np.intp)[order],
            down[order],
            kept.sum(2)[order],
            in_slots + in_stock * ~are_apart,
            in_stock + in_slots * ~are_apart,
            self._pile(),
            records["turns"].astype(int),
            np.where(records["out"] == NONE, 0, (records["out"] - movers) % self.seats),
            (records["dealer"] - movers) % self.seats,
            (self.rules.flips - face_up) * (records["phase"] == OPENING),
        )

    def _slots_of(self, field: str) -> Array:
        masks = self.games.records[field][:, : self.seats, None]
        slots: Array = (masks >> np.arange(self.slots) & 1).astype(bool)
        return slots

    def _never_seen(self) -> Array:
        seen = self._slots_of("seen_by_owner") | self._slots_of("seen_by_all")
        never: Array = self._slots_of("face_down_mask") & ~seen
        return never

    def _stock(self) -> Array:
        sizes = self.games.records["stock_size"]
        in_use = np.arange(sizes.max()) < sizes[:, None]
        return _counts(self.games.records["stock"][:, : sizes.max()], in_use)

    def _pile(self) -> Array:
        depths = self.games.records["discard_size"][:, None] - 1 - np.arange(PILE_DEPTH)
        cards = self.games.records["discard"][self.tables[:, None], depths]
        return np.where(depths < 0, HIDDEN, cards).astype(np.intp)


def as_greedy(endings: Endings) -> Array:
    """Worths that make a seat play much as `greedy` does where a knock ends the round."""
    worths = np.repeat(endings.margins[..., None], HIDDEN + 1, axis=2)
    worths[:, -1] += go_out_threshold(endings.rules, endings.at.turns / endings.seats)[:, None]
    return worths


def _counts(cards: Array, which: Array) -> Array:
    """By table and rank."""
    tables = np.arange(len(cards)).reshape(-1, *[1] * (cards.ndim - 1))
    places = (tables * HIDDEN + cards)[which]
    return np.bincount(places, minlength=len(cards) * HIDDEN).reshape(-1, HIDDEN)
