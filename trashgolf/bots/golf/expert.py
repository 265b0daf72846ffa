"""Golf's `expert`: the action whose end of turn has the best expected margin."""

from math import erf, prod, sqrt

from trashgolf.bots.golf.greedy import TOLERANCE
from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF, ByRank, dot
from trashgolf.bots.golf.position import Position, Weights, learned_weights
from trashgolf.bots.golf.potential import POTENTIALS
from trashgolf.core.actions import DISCARD, DRAW, FLIP, PASS, PLACE, TAKE, Action
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

# Two experts could each wait for the other to go out. So after this many turns for each slot,
# turning a card is worth a little more with every turn.
_PATIENCE = 3
_IMPATIENCE = 0.05


def best_of(values: dict[Action, float]) -> Action:
    highest = max(values.values())
    return next(action for action, value in values.items() if value >= highest - TOLERANCE)


def action_values(
    view: View, rules: GolfRules, weights: Weights | None = None
) -> dict[Action, float]:
    """For each legal action, the seat's expected margin for the round."""
    return _Turn(Position(view, rules, weights or learned_weights())).values()


class _Ending:
    """The worth of ending the turn with `down` cards face down."""

    def __init__(self, position: Position, down: int) -> None:
        self._position = position
        weights = position.weights(down)
        self._own_weights = weights[:POTENTIALS]
        self._risks_penalty = not down and position.view.out is None and position.rules.out_penalty
        self.unchanged = position.margin + dot(weights, position.features())
        self.handouts = [weights[-1] * handout for handout in position.handouts] + [
            0.0
        ]  # no discard pile

    def laying(self, slot: int, still_unseen: bool) -> ByRank:
        """For each rank, the worth of laying it at this slot's index, with what that discards."""
        position = self._position
        old = position.mine.cards[slot]
        handout = dot(position.odds.chances, self.handouts) if old == HIDDEN else self.handouts[old]
        changes = position.mine.changes(slot, still_unseen)
        if self._risks_penalty:
            changes = [change + self._penalty(change) for change in changes]
        base, potentials = self._with_new_column(slot)
        base += handout
        return [base + new - change for new, change in zip(potentials, changes, strict=True)]

    def flipping(self, slot: int) -> float:
        """The worth of turning up this slot, apart from the top discard."""
        base, potentials = self._with_new_column(slot)
        penalty = self._penalty(0) if self._risks_penalty else 0
        return base + dot(self._position.odds.chances, potentials) - penalty

    def _with_new_column(self, slot: int) -> tuple[float, ByRank]:
        mine, potential = self._position.mine, self._position.potential
        old = dot(self._own_weights, potential.of(mine.columns[slot % len(mine.columns)]))
        new = potential.weighed_by_rank(tuple(mine.rest_of_column(slot)), self._own_weights)
        return self.unchanged - old, new

    def _penalty(self, change: float) -> float:
        """The expected `out_penalty`, taking each other's final score as roughly normal."""
        position = self._position
        own = position.mine.score + change
        catching_up = position.next_draw_gain * position.rules.last_turn
        spared = prod(
            (1 + erf((other.score - catching_up - own) / self._spread(other.cards))) / 2
            for other in position.others
        )
        return position.rules.out_penalty * (1 - spared)

    def _spread(self, cards: list[int]) -> float:
        return 1.8 * self._position.potential.scale * sqrt(cards.count(HIDDEN) + 0.5) + TOLERANCE


class _Turn:
    def __init__(self, position: Position) -> None:
        self._position = position
        view, cards = position.view, position.mine.cards
        self._hidden_slots = [slot for slot, card in enumerate(cards) if card == HIDDEN]
        down = len(self._hidden_slots)
        if view.phase == "opening":
            down = len(cards) - position.rules.flips + 1
        self._staying = _Ending(position, down)
        self._turning = _Ending(position, down - 1)
        overdue = view.turns / len(view.layouts) - _PATIENCE * len(cards)
        if overdue > 0 and view.out is None:
            self._staying.unchanged -= _IMPATIENCE * overdue * max(position.potential.scale, 1)

    def values(self) -> dict[Action, float]:
        position = self._position
        view = position.view
        top = INDEX_OF[view.discard[-1] if view.discard else None]
        flips = {slot: self._turning.flipping(slot) for slot in self._hidden_slots}
        values = {FLIP[slot]: flip + self._turning.handouts[top] for slot, flip in flips.items()}
        values[PASS] = self._staying.unchanged + self._staying.handouts[top]
        if view.phase == "start":
            outcomes = self._layings(position.is_one_pool)
            outcomes.append(self._discards(max(flips.values())))
            values[DRAW] = dot(position.draw_chances, map(max, *outcomes))
            if view.discard:
                values[TAKE] = max(by_rank[top] for by_rank in self._layings(False))
        elif view.held:
            held = INDEX_OF[view.held]
            values[DISCARD] = self._discards(max(flips.values()))[held]
            for slot, by_rank in enumerate(self._layings(False)):
                values[PLACE[slot]] = by_rank[held]
        return {action: values[action] for action in view.legal}

    def _layings(self, still_unseen: bool) -> list[ByRank]:
        return [
            (self._turning if card == HIDDEN else self._staying).laying(slot, still_unseen)
            for slot, card in enumerate(self._position.mine.cards)
        ]

    def _discards(self, best_flip: float) -> ByRank:
        """For each rank, the worth of discarding it and doing the best that may follow."""
        flipping = [best_flip + handout for handout in self._turning.handouts]
        passing = [self._staying.unchanged + handout for handout in self._staying.handouts]
        rule = self._position.rules.flip_after_discard
        if rule == "may":
            return list(map(max, flipping, passing))
        return flipping if rule == "must" else passing
