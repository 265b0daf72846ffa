"""Rounds of Golf on the compiled engine, turned into training examples for the expert's network.

An example is the end of one turn, and its target is what the same seat expects at the start of its
next. That is TD(0), averaged over the draw. Luck that is known to average zero is subtracted from
the target, to lower the noise.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from trashgolf import GolfRules, rl
from trashgolf.bots.arrays import Array, concat, counts_to_chances
from trashgolf.bots.golf.expert import TurnValues, all_actions, estimate_margins
from trashgolf.bots.golf.features import TurnEndFeatures
from trashgolf.bots.golf.greedy import go_out_threshold
from trashgolf.bots.golf.network import Network
from trashgolf.bots.golf.odds import HIDDEN, NO_CARD, RANK_COUNT
from trashgolf.bots.golf.position import TOP_DISCARD_COUNT, Positions
from trashgolf.rl.compiled.dtypes import NO_ACTION, NO_SEAT, PHASE_OPENING, PHASE_OVER, PHASE_START
from trashgolf.rl.compiled.games import CompiledGames
from trashgolf.rules.families import traits

DRAW, TAKE, DISCARD, PASS, KNOCK, PLACE = range(6)  # as in `all_actions`
EXPLORING = 0.08  # the share of turns that are played with noise

# By table, ending and top discard: the values that the movers go by, given the learner's.
Policy = Callable[[TurnEndFeatures, Array, "TableGroup"], Array]


class Examples(NamedTuple):
    """The network's outputs, times `coefficients`, should sum to `target`."""

    own: Array
    shared: Array
    coefficients: Array
    target: Array


class TableGroup:
    """Tables that share their rules, each playing one round after another."""

    def __init__(self, rules: GolfRules, seats: int, tables: int, seed: str) -> None:
        self.rules, self.seats, self.slots = rules, seats, traits(rules).layout_size
        self.games = CompiledGames(rules, seats, tables, seed)
        self.tables = np.arange(tables)
        self._numbers = np.array([*map(rl.actions(2).index, all_actions(self.slots))])
        self._points = np.array([*rules.points.values()])
        self.learners = np.ones((tables, seats), bool)  # the seats that explore and give examples
        self.exploring = EXPLORING
        self._pending: Examples | None = None  # by table and seat; its target is the current margin
        self._is_pending = np.zeros((tables, seats), bool)
        self._noise_so_far = np.zeros((tables, seats))  # since that seat's last turn began
        # Drawn at each deal, for a policy to pick styles by.
        self.style_draws = np.ones((tables, seats))

    def play_turn(
        self, network: Network, rng: np.random.Generator, policy: Policy | None = None
    ) -> Examples:
        """Play a turn or an opening flip at each table, and return the examples now complete."""
        tables, movers = self.tables, self.games.movers()
        endings = TurnEndFeatures(self.rules, self.positions(), np.float32)
        ending_values = estimate_margins(endings, network)
        turn, unit = TurnValues(endings, ending_values), endings.point_unit
        noise = self._exploring_noise(endings, rng)
        policy_values = policy(endings, ending_values, self) if policy else ending_values
        # The true stock makes this the mean of what the seat will expect once it has drawn.
        mean_draw = (turn.value_by_drawn_rank * counts_to_chances(self._stock())).sum(1)
        values = self._legal_values(turn)
        expected = np.where(values.argmax(1) == DRAW, mean_draw, values.max(1))
        is_mover = np.arange(self.seats) == movers[:, None]
        finished = [self._complete(is_mover, expected[:, None], unit)]
        self._noise_so_far[is_mover] = 0
        ending, top_chances = self._act(
            TurnValues(endings, policy_values + noise[..., None]), turn, mean_draw, ending_values
        )
        discard_row = (top_chances[:, None] @ endings.discard_features)[:, 0]
        out_cost = endings.going_out_penalties[tables, ending, None] / unit
        coefficients = concat(np.ones_like(out_cost), out_cost, discard_row)
        coefficients *= endings.needs_estimate[tables, ending, None]
        example = (
            endings.ending_features[tables, ending],
            endings.shared_features,
            coefficients,
            endings.margins_if_scored[tables, ending],
        )
        self._store(is_mover, example)
        finished.append(self._complete(self.done[:, None], self.margins, unit))
        self.games.start_new_games(self.done)
        self.style_draws[self.done] = rng.random((self.done.sum(), self.seats))
        return Examples(*map(np.concatenate, zip(*filter(None, finished), strict=True)))

    def _exploring_noise(self, endings: TurnEndFeatures, rng: np.random.Generator) -> Array:
        """By table and ending, in points."""
        tables = len(self.tables)
        noise: Array = rng.normal(size=endings.margins_if_scored.shape) / 2
        noise += rng.normal(size=(tables, 1)) * endings.advances_round
        noise *= endings.point_unit * (rng.random((tables, 1)) < self.exploring)
        noise *= self.learners[self.tables, self.games.movers(), None]
        return noise

    def _store(self, is_mover: Array, example: tuple[Array, ...]) -> None:
        """Keep each mover's example until its target is known."""
        self._pending = self._pending or Examples(
            *(np.zeros((*is_mover.shape, *part.shape[1:]), np.float32) for part in example)
        )
        for stored, part in zip(self._pending, example, strict=True):
            stored[is_mover] = part
        self._is_pending |= is_mover & self.learners

    def _complete(self, which: Array, outcomes: Array, unit: float) -> Examples | None:
        if self._pending is None:
            return None
        completed = self._is_pending & which
        self._is_pending &= ~completed
        own, shared, coefficients, margins_if_scored = (part[completed] for part in self._pending)
        return Examples(
            own,
            shared,
            coefficients,
            ((outcomes - self._noise_so_far)[completed] - margins_if_scored) / unit,
        )

    def _act(
        self,
        acting_turn: TurnValues,
        turn: TurnValues,
        mean_draw: Array,
        ending_values: Array,
        value_per_point: Array | float = 1,
    ) -> tuple[Array, Array]:
        """Return each turn's ending, and the chances of the card left on the pile.

        `value_per_point` is what a point of margin is worth in `ending_values`, at each table.
        """
        states, tables, movers = self.games.states, self.tables, self.games.movers()
        self.margins, self.done = self.games.zeroed_rewards_and_done()
        ending, top_chances = np.full(len(tables), -2), np.zeros((len(tables), RANK_COUNT + 1))
        active = np.ones(len(tables), bool)
        share = np.where(np.arange(self.seats) == movers[:, None], 1, -1 / (self.seats - 1))
        while active.any():
            action, held = self._legal_values(acting_turn).argmax(1), states["held_rank"].copy()
            slot, is_flip = (action - PLACE) % self.slots, action >= PLACE + self.slots
            places = active & (action >= PLACE) & ~is_flip
            ending[places] = (slot * RANK_COUNT + held)[places]
            ending[active & is_flip] = (self.slots * RANK_COUNT + slot)[active & is_flip]
            ending[active & (action == KNOCK)] = -1
            unseen, cards = self._unseen_slots(), states["layouts"][:, : self.seats, : self.slots]
            counts = (
                _counts(cards, unseen) + self._stock() * (states["reshuffle_count"] == 0)[:, None]
            )
            chances = concat(counts_to_chances(counts), np.zeros((len(tables), 1)))
            surprises = (
                self._points[cards] - (chances[:, :RANK_COUNT] @ self._points)[:, None, None]
            )
            is_blind = places & unseen[tables, movers, slot]
            unseen[tables, movers, slot] &= ~places
            self.games.apply_actions(
                np.where(active, self._numbers[action], NO_ACTION), self.margins, self.done
            )
            is_newly_seen = unseen & ~self._slots_of("face_down_masks")
            scores = (surprises * is_newly_seen).sum(2) * value_per_point
            self._noise_so_far += (scores.sum(1)[:, None] - scores) / (self.seats - 1) - scores
            on_top = np.eye(RANK_COUNT + 1)[self._pile()[:, 0]]
            top_chances[active] = np.where(is_blind[:, None], chances, on_top)[active]
            uncovered = (ending_values[tables, ending] * (on_top - chances)).sum(1) * is_blind
            drawn = (turn.value_by_drawn_rank[tables, states["held_rank"]] - mean_draw) * (
                active & (action == DRAW)
            )
            self._noise_so_far += share * (uncovered + drawn)[:, None]
            self._noise_so_far[tables, movers] -= drawn  # the mover's example begins after the draw
            active = ~np.isin(states["phase"], (PHASE_OPENING, PHASE_START, PHASE_OVER))
        return ending, top_chances

    def _legal_values(self, turn: TurnValues) -> Array:
        values = turn.action_values(
            self._pile()[:, 0], self.games.states["held_rank"] % (RANK_COUNT + 1)
        )
        is_legal = self.games.states["legal_mask"][:, None] >> self._numbers & 1
        return np.where(is_legal, values, -np.inf)

    def input_sizes(self) -> tuple[int, int]:
        endings = TurnEndFeatures(self.rules, self.positions())
        return endings.ending_features.shape[-1], endings.shared_features.shape[-1]

    def positions(self) -> Positions:
        states, movers = self.games.states, self.games.movers()
        cards = states["layouts"][:, : self.seats, : self.slots]
        down = self._slots_of("face_down_masks")
        owner_seen = down & self._slots_of("seen_by_owner_masks")
        is_mover = (np.arange(self.seats) == movers[:, None])[..., None]
        unknown = self._unseen_slots() | (owner_seen & ~is_mover)
        in_slots, in_stock = _counts(cards, unknown), self._stock()
        is_stock_known = (states["reshuffle_count"] > 0)[:, None] & (not self.rules.place_face_down)
        order = self.tables[:, None], (movers[:, None] + np.arange(self.seats)) % self.seats
        face_up = self.slots - down[self.tables, movers].sum(1)
        return Positions(
            np.where(unknown, HIDDEN, cards).astype(np.intp)[order],
            down[order],
            owner_seen.sum(2)[order],
            in_slots + in_stock * ~is_stock_known,
            in_stock + in_slots * ~is_stock_known,
            self._pile(),
            states["turn_count"].astype(int),
            np.where(states["out_seat"] == NO_SEAT, 0, (states["out_seat"] - movers) % self.seats),
            (states["dealer"] - movers) % self.seats,
            (self.rules.flips - face_up) * (states["phase"] == PHASE_OPENING),
        )

    def _slots_of(self, field: str) -> Array:
        masks = self.games.states[field][:, : self.seats, None]
        slots: Array = (masks >> np.arange(self.slots) & 1).astype(bool)
        return slots

    def _unseen_slots(self) -> Array:
        seen = self._slots_of("seen_by_owner_masks") | self._slots_of("seen_by_all_masks")
        unseen: Array = self._slots_of("face_down_masks") & ~seen
        return unseen

    def _stock(self) -> Array:
        sizes = self.games.states["stock_size"]
        in_use = np.arange(sizes.max()) < sizes[:, None]
        return _counts(self.games.states["stock"][:, : sizes.max()], in_use)

    def _pile(self) -> Array:
        depths = self.games.states["discard_size"][:, None] - 1 - np.arange(TOP_DISCARD_COUNT)
        cards = self.games.states["discard"][self.tables[:, None], depths]
        return np.where(depths < 0, NO_CARD, cards).astype(np.intp)


def as_greedy(endings: TurnEndFeatures) -> Array:
    """Values that make a seat play much as `greedy` does where a knock ends the round."""
    ending_values = np.repeat(endings.margins_if_scored[..., None], RANK_COUNT + 1, axis=2)
    ending_values[:, -1] += go_out_threshold(
        endings.rules, endings.positions.turn_count / endings.seat_count
    )[:, None]
    return ending_values


def _counts(cards: Array, which: Array) -> Array:
    """By table and rank."""
    tables = np.arange(len(cards)).reshape(-1, *[1] * (cards.ndim - 1))
    places = (tables * RANK_COUNT + cards)[which]
    return np.bincount(places, minlength=len(cards) * RANK_COUNT).reshape(-1, RANK_COUNT)
