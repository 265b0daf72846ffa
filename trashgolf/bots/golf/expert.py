"""Golf's `expert`: the action whose end of turn has the best expected margin."""

from math import erf, prod, sqrt

from trashgolf.bots.golf.greedy import TOLERANCE
from trashgolf.bots.golf.odds import HIDDEN, INDEX_OF, ByRank, dot
from trashgolf.bots.golf.position import Position, Weights, learned_weights
from trashgolf.bots.golf.potential import POTENTIALS
from trashgolf.core.actions import DISCARD, DRAW, FLIP, KNOCK, PASS, PLACE, TAKE, Action
from trashgolf.engine.golf.score import depends_on_the_others, going_out
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.scoring import total_of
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
    """The worth of ending the turn at one stage."""

    def __init__(self, position: Position, stage: tuple[int, int]) -> None:
        self._position = position
        rules, weights = position.rules, position.weights(stage)
        self._own_weights = weights[:POTENTIALS]
        goes_out = not stage[0] and position.view.out is None
        self._risks_penalty = goes_out and depends_on_the_others(rules)
        self.unchanged = position.margin + dot(weights, position.features())
        self.unchanged -= rules.out_points * goes_out
        # The last is for an empty discard pile.
        self.handouts = [*(weights[-1] * handout for handout in position.handouts), 0.0]

    def standing(self) -> float:
        """The worth of changing no card, apart from the top discard."""
        return self.unchanged - (self._penalty(0) if self._risks_penalty else 0)

    def laying(self, slot: int, still_unseen: bool) -> ByRank:
        """For each rank, the worth of laying it at this slot's index, with what that discards."""
        position = self._position
        old = position.mine.cards[slot]
        handout = dot(position.odds.chances, self.handouts) if old == HIDDEN else self.handouts[old]
        changes = position.mine.changes(slot, still_unseen)
        if self._risks_penalty:
            changes = [change + self._penalty(change) for change in changes]
        base, potentials = self._with_new_card(slot)
        base += handout
        return [base + new - change for new, change in zip(potentials, changes, strict=True)]

    def flipping(self, slot: int) -> float:
        """The worth of turning up this slot, apart from the top discard."""
        if self._position.mine.cards[slot] != HIDDEN:
            return self.standing()
        base, potentials = self._with_new_card(slot)
        penalty = self._penalty(0) if self._risks_penalty else 0
        return base + dot(self._position.odds.chances, potentials) - penalty

    def _with_new_card(self, slot: int) -> tuple[float, ByRank]:
        """The worth without the slot's lines, and for each rank their potentials with it there."""
        cards, base, by_rank = self._position.mine.cards, self.unchanged, []
        for slots, potential in self._position.lines:
            if slot in slots:
                base -= dot(self._own_weights, potential.of([cards[i] for i in slots]))
                rest = tuple([cards[i] for i in slots if i != slot])
                by_rank.append(potential.weighed_by_rank(rest, self._own_weights))
        return base, by_rank[0] if len(by_rank) == 1 else list(map(sum, zip(*by_rank, strict=True)))

    def _penalty(self, change: float) -> float:
        """The expected cost of being beaten, taking each other's final score as roughly normal."""
        position = self._position
        own = position.mine.score + change
        catching_up = position.next_draw_gain * position.rules.last_turn
        spared = prod(
            (1 + erf((other.score - catching_up - own) / self._spread(other.cards))) / 2
            for other in position.others
        )
        rules, points = position.rules, round(own)
        return (total_of(going_out(rules, points, points - 1)) - rules.out_points) * (1 - spared)

    def _spread(self, cards: list[int]) -> float:
        return 1.8 * self._position.potential.scale * sqrt(cards.count(HIDDEN) + 0.5) + TOLERANCE


class _Turn:
    def __init__(self, position: Position) -> None:
        self._position = position
        view, cards = position.view, position.mine.cards
        self._face_down = [slot for slot, card in enumerate(view.layouts[view.seat]) if not card]
        self._down = len(self._face_down)
        if view.phase == "opening":
            self._down = len(cards) - position.rules.flips + 1
        overdue = max(view.turns / len(view.layouts) - _PATIENCE * len(cards), 0) * (
            view.out is None
        )
        self._impatience = _IMPATIENCE * overdue * max(position.potential.scale, 1)
        self._endings: dict[int, _Ending] = {}

    def values(self) -> dict[Action, float]:
        position = self._position
        view = position.view
        top = INDEX_OF[view.discard[-1] if view.discard else None]
        flips = {slot: self._ending(1).flipping(slot) for slot in self._face_down}
        values = {FLIP[s]: flip + self._ending(1).handouts[top] for s, flip in flips.items()}
        for action, turned in ((PASS, 0), (KNOCK, self._down)):
            if action in view.legal:
                values[action] = (
                    self._ending(turned).standing() + self._ending(turned).handouts[top]
                )
        if view.phase == "start":
            outcomes = [*self._layings(position.is_one_pool), self._discards(flips)]
            values[DRAW] = dot(position.draw_chances, map(max, *outcomes))
            if view.discard:
                values[TAKE] = max(by_rank[top] for by_rank in self._layings(False))
        elif view.held:
            held = INDEX_OF[view.held]
            values[DISCARD] = self._discards(flips)[held]
            for slot, by_rank in enumerate(self._layings(False)):
                values[PLACE[slot]] = by_rank[held]
        return {action: values[action] for action in view.legal}

    def _ending(self, turned: int) -> _Ending:
        """For a turn that turns up this many cards."""
        if turned not in self._endings:
            stage = self._position.stage(self._down - turned)
            self._endings[turned] = ending = _Ending(self._position, stage)
            ending.unchanged -= 0 if turned else self._impatience
        return self._endings[turned]

    def _layings(self, still_unseen: bool) -> list[ByRank]:
        turned = () if self._position.rules.place_face_down else self._face_down
        slots = range(len(self._position.mine.cards))
        return [self._ending(slot in turned).laying(slot, still_unseen) for slot in slots]

    def _discards(self, flips: dict[int, float]) -> ByRank:
        """For each rank, the worth of discarding it and doing the best that may follow."""
        best, staying = max(flips, key=flips.__getitem__), self._ending(0)
        flipping = [flips[best] + handout for handout in self._ending(1).handouts]
        passing = [staying.unchanged + handout for handout in staying.handouts]
        rule = flip_after_discard(self._position.rules, len(self._face_down))
        if rule == "may":
            return list(map(max, flipping, passing))
        return flipping if rule == "must" else passing
