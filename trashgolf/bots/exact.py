"""Exact values for the last turn of a round, by playing out every card that could come.

Golf's `expert` and the `analysis` package use them in place of estimates.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.odds import LayoutEstimate, Odds
from trashgolf.core.actions import DRAW, Action
from trashgolf.core.cards import RANK_OF, RANKS, packs
from trashgolf.core.events import OWNER, sees
from trashgolf.engine.golf.score import depends_on_the_others, scorer_for, with_going_out
from trashgolf.engine.round import Round
from trashgolf.engine.sample import sample_round
from trashgolf.engine.scoring import margin
from trashgolf.engine.slots import slots_in
from trashgolf.engine.trash import score as trash
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules, TrashRules

# Counted in positions, not seconds, so that the same view always gets the same values.
_MAX_POSITIONS = 12000
_MAX_TRASH_FACE_DOWN = 4

Location = tuple[list[str], int]  # a layout or the stock, and an index in it
HiddenSlots = list[tuple[int, int]]  # seats and slot indexes
# The value of an ended round, given the slots hidden from the mover and the ranks they may hold.
Payoff = Callable[[Round, HiddenSlots, Counter[str]], float]


class _SearchAborted(Exception):
    """The search is too large, or the round does not end with this turn."""


def exact_values(view: View, payoff: Payoff | None = None) -> dict[Action, float] | None:
    """The margins, if the round must end with this turn and that is small enough to enumerate.

    With a `payoff`, they are the expectations of that instead.
    """
    if traits(view.rules).house_rules_affect_play or not unseen_cards_are_uniform(view):
        return None
    # Which sample it is does not matter: each hidden card is tried as every rank it could be.
    round = sample_round(view, Random(0))
    has_too_many_face_down = (
        isinstance(round, TrashRound)
        and round.down[round.player].bit_count() > _MAX_TRASH_FACE_DOWN
    )
    if has_too_many_face_down or not round.is_last_turn():
        return None
    search = _Search(round.player, payoff)
    try:
        return {action: search.value(round, action) for action in view.legal}
    except _SearchAborted:
        return None


def unseen_cards_are_uniform(view: View) -> bool:
    """False if an opponent alone knows a slot, or hidden draws may have been reshuffled."""
    if any(OWNER in row for seat, row in enumerate(view.seen_by) if seat != view.seat):
        return False
    initial_stock_size = (
        len(packs(view.rules.decks, view.rules.jokers)) - sum(map(len, view.layouts)) - 1
    )
    cannot_have_reshuffled = view.turns < initial_stock_size
    return cannot_have_reshuffled or not traits(view.rules).hides_draws


class _Search:
    """Tries every way to finish the turn. A `pool` is the cards that a hidden one could be."""

    def __init__(self, seat: int, payoff: Payoff | None) -> None:
        self._seat, self._payoff = seat, payoff or self._expected_margin
        self._positions_left = _MAX_POSITIONS

    def value(self, round: Round, action: Action) -> float:
        round = round.copy()
        hidden = [
            (seat, slot - 1)
            for seat, down in enumerate(round.down)
            for slot in slots_in(down)
            if not sees(self._seat, round.seen_by.get((seat, slot)), seat)
        ]
        slots: list[Location] = [(round.layouts[seat], index) for seat, index in hidden]
        stock: list[Location] = [(round.stock, index) for index in range(len(round.stock))]
        # After a reshuffle, everyone knows which of the unseen cards are in the stock.
        slot_pool, stock_pool = (slots, stock) if round.reshuffles else (slots + stock,) * 2
        if action == DRAW:
            uncovered, pool = stock[-1], stock_pool
        elif action.slot and (self._seat, action.slot - 1) in hidden:
            uncovered, pool = (round.layouts[self._seat], action.slot - 1), slot_pool
            hidden.remove((self._seat, action.slot - 1))
        else:
            return self._value_after(round, action, hidden, slot_pool)
        remaining_pool = [
            location
            for location in slot_pool
            if location[0] is not uncovered[0] or location[1] != uncovered[1]
        ]
        return sum(
            chance * self._value_after(round, action, hidden, remaining_pool)
            for chance in _swap_in_each_rank(uncovered, pool)
        )

    def _value_after(
        self, before: Round, action: Action, hidden: HiddenSlots, pool: list[Location]
    ) -> float:
        self._count_positions(1)
        round = before.after(action)
        if not round.legal:
            return self._payoff(round, hidden, Counter(RANK_OF[cards[i]] for cards, i in pool))
        if round.turns > before.turns:
            raise _SearchAborted  # going out at the limit gives the others their last turns
        return max(self.value(round, next_action) for next_action in round.legal)

    def _count_positions(self, positions: int) -> None:
        self._positions_left -= positions
        if self._positions_left < 0:
            raise _SearchAborted

    def _expected_margin(
        self, ended_round: Round, hidden: HiddenSlots, pool: Counter[str]
    ) -> float:
        """The margin of an ended round, over all that its reveals could have shown."""
        rules = ended_round.rules
        indexes_by_seat = [
            [i for owner, i in hidden if owner == seat] for seat in range(ended_round.seats)
        ]
        if isinstance(rules, TrashRules):
            scores = [
                _expected_trash_score(rules, hidden_indexes, pool)
                if hidden_indexes
                else ended_round.scores[seat]
                for seat, hidden_indexes in enumerate(indexes_by_seat)
            ]
        elif (depends_on_the_others(rules) and ended_round.out is not None) or not bonuses_for(
            rules
        ).is_exact:
            ranks = [[RANK_OF[card] for card in layout] for layout in ended_round.layouts]
            return self._margin_over_reveals(rules, ranks, ended_round.out, hidden, pool)
        else:
            odds = Odds(rules, [pool[rank] for rank in RANKS])
            scores = [
                LayoutEstimate(
                    odds, [None if i in hidden_indexes else c for i, c in enumerate(layout)]
                ).score
                + rules.out_points * (seat == ended_round.out)
                if hidden_indexes
                else ended_round.scores[seat]
                for seat, (layout, hidden_indexes) in enumerate(
                    zip(ended_round.layouts, indexes_by_seat, strict=True)
                )
            ]
        return margin(scores, self._seat)

    def _margin_over_reveals(
        self,
        rules: GolfRules,
        ranks: list[list[str]],
        out: int | None,
        hidden: HiddenSlots,
        pool: Counter[str],
    ) -> float:
        """The expected margin by enumerating the hidden ranks, where `Odds` would be inexact."""
        if not hidden:
            self._count_positions(1)
            scores = scorer_for(rules).scores(ranks)
            return margin(with_going_out(rules, scores, out), self._seat)
        (seat, index), *rest = hidden
        total, pool_size = 0.0, pool.total()
        for rank, count in sorted((+pool).items()):
            ranks[seat][index] = rank
            pool[rank] -= 1
            total += count / pool_size * self._margin_over_reveals(rules, ranks, out, rest, pool)
            pool[rank] += 1
        return total


def _swap_in_each_rank(target: Location, pool: Sequence[Location]) -> Iterator[float]:
    """Swap each rank of the pool in turn into the `target` location, and yield its chance."""
    counts = Counter(RANK_OF[cards[index]] for cards, index in pool)
    for rank in sorted(counts):
        cards, index = next(
            location for location in pool if RANK_OF[location[0][location[1]]] == rank
        )
        target[0][target[1]], cards[index] = cards[index], target[0][target[1]]
        yield counts[rank] / len(pool)


def _expected_trash_score(
    rules: TrashRules, hidden_indexes: list[int], pool: Counter[str]
) -> float:
    if not rules.lucky_flip:
        return trash.score(rules, len(hidden_indexes))
    if not traits(rules).counts_down:
        return sum(
            trash.score(rules, 1) * (1 - _chance_all_belong(rules, [i], pool))
            for i in hidden_indexes
        )
    return trash.score(rules, 0) * _chance_all_belong(rules, hidden_indexes, pool)


def _chance_all_belong(rules: TrashRules, indexes: list[int], pool: Counter[str]) -> float:
    """The chance that each of these face-down slots holds a card that belongs there."""
    if not indexes:
        return 1.0
    chance, pool_size = 0.0, pool.total()
    for rank in RANKS:
        if (count := pool[rank]) and trash.belongs_in_slot(rules, indexes[0] + 1, rank):
            pool[rank] -= 1
            chance += count / pool_size * _chance_all_belong(rules, indexes[1:], pool)
            pool[rank] += 1
    return chance
