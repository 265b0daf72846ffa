"""Exact values for the last turn of a round, by playing out every card that could come."""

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
_BUDGET = 12000
_MOST_DOWN_IN_A_CHAIN = 4

Place = tuple[list[str], int]
Hidden = list[tuple[int, int]]  # seats and slot indexes
# From an ended round, the cards that the mover did not know, and the ranks that they could have.
Payoff = Callable[[Round, Hidden, Counter[str]], float]


class _SearchAborted(Exception):
    pass


def exact_values(view: View, payoff: Payoff | None = None) -> dict[Action, float] | None:
    """The margins, if the round must end with this turn and that is small enough to enumerate.

    With a `payoff`, they are the expectations of that instead.
    """
    if traits(view.rules).changes_round or not unseen_cards_are_uniform(view):
        return None
    # Which sample it is does not matter: each hidden card is tried as every rank it could be.
    round = sample_round(view, Random(0))
    is_long_chain = (
        isinstance(round, TrashRound)
        and round.down[round.player].bit_count() > _MOST_DOWN_IN_A_CHAIN
    )
    if is_long_chain or not round.is_last_turn():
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
    first_stock = len(packs(view.rules.decks, view.rules.jokers)) - sum(map(len, view.layouts)) - 1
    cannot_have_reshuffled = view.turns < first_stock
    return cannot_have_reshuffled or not traits(view.rules).hides_draws


class _Search:
    def __init__(self, seat: int, payoff: Payoff | None) -> None:
        self._seat, self._payoff = seat, payoff or self._expected_margin
        self._left = _BUDGET

    def value(self, round: Round, action: Action) -> float:
        round = round.copy()
        hidden = [
            (seat, slot - 1)
            for seat, down in enumerate(round.down)
            for slot in slots_in(down)
            if not sees(self._seat, round.seen_by.get((seat, slot)), seat)
        ]
        slots: list[Place] = [(round.layouts[seat], index) for seat, index in hidden]
        stock: list[Place] = [(round.stock, index) for index in range(len(round.stock))]
        # After a reshuffle, everyone knows which of the unseen cards are in the stock.
        for_slots, for_stock = (slots, stock) if round.reshuffles else (slots + stock,) * 2
        if action == DRAW:
            shown, pool = stock[-1], for_stock
        elif action.slot and (self._seat, action.slot - 1) in hidden:
            shown, pool = (round.layouts[self._seat], action.slot - 1), for_slots
            hidden.remove((self._seat, action.slot - 1))
        else:
            return self._after(round, action, hidden, for_slots)
        rest = [place for place in for_slots if place[0] is not shown[0] or place[1] != shown[1]]
        return sum(p * self._after(round, action, hidden, rest) for p in _each_rank(shown, pool))

    def _after(self, before: Round, action: Action, hidden: Hidden, pool: list[Place]) -> float:
        self._spend(1)
        round = before.after(action)
        if not round.legal:
            return self._payoff(round, hidden, Counter(RANK_OF[at[i]] for at, i in pool))
        if round.turns > before.turns:
            raise _SearchAborted  # going out at the limit gives the others their last turns
        return max(self.value(round, following) for following in round.legal)

    def _spend(self, positions: int) -> None:
        self._left -= positions
        if self._left < 0:
            raise _SearchAborted

    def _expected_margin(self, end: Round, hidden: Hidden, pool: Counter[str]) -> float:
        """The margin of an ended round, over all that its reveals could have shown."""
        rules = end.rules
        indexes = [[i for owner, i in hidden if owner == seat] for seat in range(end.seats)]
        if isinstance(rules, TrashRules):
            scores = [
                _expected_trash_score(rules, turned, pool) if turned else end.scores[seat]
                for seat, turned in enumerate(indexes)
            ]
        elif (depends_on_the_others(rules) and end.out is not None) or not bonuses_for(
            rules
        ).is_exact:
            ranks = [[RANK_OF[card] for card in layout] for layout in end.layouts]
            return self._by_every_reveal(rules, ranks, end.out, hidden, pool)
        else:
            odds = Odds(rules, [pool[rank] for rank in RANKS])
            scores = [
                LayoutEstimate(
                    odds, [None if i in turned else c for i, c in enumerate(layout)]
                ).score
                + rules.out_points * (seat == end.out)
                if turned
                else end.scores[seat]
                for seat, (layout, turned) in enumerate(zip(end.layouts, indexes, strict=True))
            ]
        return margin(scores, self._seat)

    def _by_every_reveal(
        self,
        rules: GolfRules,
        ranks: list[list[str]],
        out: int | None,
        hidden: Hidden,
        pool: Counter[str],
    ) -> float:
        """The expected margin by enumerating the hidden ranks, where `Odds` would be inexact."""
        if not hidden:
            self._spend(1)
            scores = scorer_for(rules).scores(ranks)
            return margin(with_going_out(rules, scores, out), self._seat)
        (seat, index), *rest = hidden
        total, cards = 0.0, pool.total()
        for rank, count in sorted((+pool).items()):
            ranks[seat][index] = rank
            pool[rank] -= 1
            total += count / cards * self._by_every_reveal(rules, ranks, out, rest, pool)
            pool[rank] += 1
        return total


def _each_rank(shown: Place, pool: Sequence[Place]) -> Iterator[float]:
    """Swap each rank of the pool in turn into the place that is shown, and yield its chance."""
    counts = Counter(RANK_OF[cards[index]] for cards, index in pool)
    for rank in sorted(counts):
        cards, index = next(place for place in pool if RANK_OF[place[0][place[1]]] == rank)
        shown[0][shown[1]], cards[index] = cards[index], shown[0][shown[1]]
        yield counts[rank] / len(pool)


def _expected_trash_score(rules: TrashRules, turned: list[int], pool: Counter[str]) -> float:
    if not rules.lucky_flip:
        return trash.score(rules, len(turned))
    if not traits(rules).counts_down:
        return sum(trash.score(rules, 1) * (1 - _all_lucky(rules, [i], pool)) for i in turned)
    return trash.score(rules, 0) * _all_lucky(rules, turned, pool)


def _all_lucky(rules: TrashRules, indexes: list[int], pool: Counter[str]) -> float:
    """The chance that each of these face-down slots holds a card that belongs there."""
    if not indexes:
        return 1.0
    chance, cards = 0.0, pool.total()
    for rank in RANKS:
        if (count := pool[rank]) and trash.belongs(rules, indexes[0] + 1, rank):
            pool[rank] -= 1
            chance += count / cards * _all_lucky(rules, indexes[1:], pool)
            pool[rank] += 1
    return chance
