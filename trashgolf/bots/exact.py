"""Exact values for the last turn of a round, by playing out every card that could come.

Golf's `expert` and the `analysis` package use them in place of estimates. A candidate is the
location of an unseen card, which a hidden slot or a draw could turn out to be.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from trashgolf.bots.golf.bonuses import bonuses_for
from trashgolf.bots.golf.odds import HiddenCardOdds, LayoutEstimate
from trashgolf.core.actions import DRAW, Action
from trashgolf.core.cards import RANK_OF, RANKS, cards_in_packs
from trashgolf.core.events import SEEN_BY_OWNER, sees
from trashgolf.engine.golf.score import (
    add_going_out_points,
    out_score_depends_on_others,
    scorer_for,
)
from trashgolf.engine.round import Round
from trashgolf.engine.sample import sample_round
from trashgolf.engine.scoring import margin
from trashgolf.engine.slots import slots_in
from trashgolf.engine.trash import score as trash_scoring
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules, TrashRules

# Counted in positions, not seconds, so that the same view always gets the same values.
_MAX_POSITIONS = 12000
_MAX_TRASH_FACE_DOWN = 4

Location = tuple[list[str], int]  # a layout or the stock, and an index in it
HiddenSlots = list[tuple[int, int]]  # seats and slot indexes
# An ended round's value, given the slots hidden from the mover and counts of their possible ranks.
Payoff = Callable[[Round, HiddenSlots, Counter[str]], float]


class _SearchAborted(Exception):
    """The search is too large, or the round does not end with this turn."""


def exact_values(view: View, payoff: Payoff | None = None) -> dict[Action, float] | None:
    """Return each action's expected margin, or with `payoff` its expected payoff.

    Return None if the round may outlast this turn, or if there is too much to enumerate.
    """
    if traits(view.rules).house_rules_affect_play or not unseen_cards_are_uniform(view):
        return None
    # Which sample it is does not matter: each hidden card is tried as every rank it could be.
    round = sample_round(view, Random(0))
    face_down_count = round.down_masks[round.mover].bit_count()
    is_too_large = isinstance(round, TrashRound) and face_down_count > _MAX_TRASH_FACE_DOWN
    if is_too_large or not round.is_last_turn():
        return None
    search = _ExactSearch(round.mover, payoff)
    try:
        return {action: search.action_value(round, action) for action in view.legal}
    except _SearchAborted:
        return None


def unseen_cards_are_uniform(view: View) -> bool:
    """Whether each unseen card is equally likely to lie in each hidden slot.

    It is not if an opponent alone knows a slot, or if hidden draws may have been reshuffled.
    """
    if any(SEEN_BY_OWNER in row for seat, row in enumerate(view.seen_by) if seat != view.seat):
        return False
    pack_size = len(cards_in_packs(view.rules.decks, view.rules.jokers))
    initial_stock_size = pack_size - sum(map(len, view.layouts)) - 1
    cannot_have_reshuffled = view.turns < initial_stock_size
    return cannot_have_reshuffled or not traits(view.rules).hides_draws


class _ExactSearch:
    """A search of every way to finish the turn."""

    def __init__(self, seat: int, payoff: Payoff | None) -> None:
        self._seat, self._payoff = seat, payoff or self._expected_margin
        self._position_budget = _MAX_POSITIONS

    def action_value(self, round: Round, action: Action) -> float:
        round = round.copy()
        hidden_slots = [
            (seat, slot - 1)
            for seat, face_down_mask in enumerate(round.down_masks)
            for slot in slots_in(face_down_mask)
            if not sees(self._seat, round.seen_by.get((seat, slot)), seat)
        ]
        slot_locations: list[Location] = [(round.layouts[seat], i) for seat, i in hidden_slots]
        stock_locations: list[Location] = [(round.stock, i) for i in range(len(round.stock))]
        # After a reshuffle, everyone knows which of the unseen cards are in the stock.
        slot_candidates = (
            slot_locations if round.reshuffle_count else slot_locations + stock_locations
        )
        stock_candidates = stock_locations if round.reshuffle_count else slot_candidates
        if action == DRAW:
            uncovered_location, candidates = stock_locations[-1], stock_candidates
        elif action.slot and (self._seat, action.slot - 1) in hidden_slots:
            uncovered_location, candidates = (
                (round.layouts[self._seat], action.slot - 1),
                slot_candidates,
            )
            hidden_slots.remove((self._seat, action.slot - 1))
        else:
            return self._value_after(round, action, hidden_slots, slot_candidates)
        uncovered_cards, uncovered_index = uncovered_location
        slot_candidates_left = [
            (cards, index)
            for cards, index in slot_candidates
            if cards is not uncovered_cards or index != uncovered_index
        ]
        return sum(
            chance * self._value_after(round, action, hidden_slots, slot_candidates_left)
            for chance in _swap_in_each_rank(uncovered_location, candidates)
        )

    def _value_after(
        self,
        round_before: Round,
        action: Action,
        hidden_slots: HiddenSlots,
        candidates: list[Location],
    ) -> float:
        self._spend_budget(1)
        round_after = round_before.copy_after(action)
        if not round_after.legal:
            unseen_counts = Counter(RANK_OF[cards[i]] for cards, i in candidates)
            return self._payoff(round_after, hidden_slots, unseen_counts)
        if round_after.turn_count > round_before.turn_count:
            raise _SearchAborted  # going out at the limit gives the others their last turns
        return max(self.action_value(round_after, next_action) for next_action in round_after.legal)

    def _spend_budget(self, position_count: int) -> None:
        self._position_budget -= position_count
        if self._position_budget < 0:
            raise _SearchAborted

    def _expected_margin(
        self, ended_round: Round, hidden_slots: HiddenSlots, unseen_counts: Counter[str]
    ) -> float:
        """The margin of an ended round, over all that its reveals could have shown."""
        rules = ended_round.rules
        hidden_indexes_by_seat = [
            [i for owner, i in hidden_slots if owner == seat]
            for seat in range(ended_round.seat_count)
        ]
        if isinstance(rules, TrashRules):
            scores = [
                _expected_trash_score(rules, hidden_indexes, unseen_counts)
                if hidden_indexes
                else ended_round.scores[seat]
                for seat, hidden_indexes in enumerate(hidden_indexes_by_seat)
            ]
        elif not bonuses_for(rules).are_exact or (
            out_score_depends_on_others(rules) and ended_round.out_seat is not None
        ):
            ranks = [[RANK_OF[card] for card in layout] for layout in ended_round.layouts]
            out_seat = ended_round.out_seat
            return self._margin_over_reveals(rules, ranks, out_seat, hidden_slots, unseen_counts)
        else:
            odds = HiddenCardOdds(rules, [unseen_counts[rank] for rank in RANKS])
            scores = [
                _expected_golf_score(odds, ended_round, seat, hidden_indexes)
                if hidden_indexes
                else ended_round.scores[seat]
                for seat, hidden_indexes in enumerate(hidden_indexes_by_seat)
            ]
        return margin(scores, self._seat)

    def _margin_over_reveals(
        self,
        rules: GolfRules,
        ranks: list[list[str]],
        out_seat: int | None,
        hidden_slots: HiddenSlots,
        unseen_counts: Counter[str],
    ) -> float:
        """The expected margin by enumerating the hidden ranks, where odds would be inexact."""
        if not hidden_slots:
            self._spend_budget(1)
            scores = scorer_for(rules).scores(ranks)
            return margin(add_going_out_points(rules, scores, out_seat), self._seat)
        (seat, index), *other_slots = hidden_slots
        total, card_count = 0.0, unseen_counts.total()
        for rank, count in sorted((+unseen_counts).items()):  # `+` drops the zero counts
            ranks[seat][index] = rank
            unseen_counts[rank] -= 1
            value = self._margin_over_reveals(rules, ranks, out_seat, other_slots, unseen_counts)
            total += count / card_count * value
            unseen_counts[rank] += 1
        return total


def _swap_in_each_rank(target: Location, candidates: Sequence[Location]) -> Iterator[float]:
    """Swap a candidate of each rank in turn into the `target` location, and yield its chance."""
    target_cards, target_index = target
    counts = Counter(RANK_OF[cards[index]] for cards, index in candidates)
    for rank in sorted(counts):
        cards, index = next((cards, i) for cards, i in candidates if RANK_OF[cards[i]] == rank)
        target_cards[target_index], cards[index] = cards[index], target_cards[target_index]
        yield counts[rank] / len(candidates)


def _expected_golf_score(
    odds: HiddenCardOdds, ended_round: Round, seat: int, hidden_indexes: list[int]
) -> float:
    layout = ended_round.layouts[seat]
    known_cards = [None if i in hidden_indexes else card for i, card in enumerate(layout)]
    out_points = odds.rules.out_points if seat == ended_round.out_seat else 0
    return LayoutEstimate(odds, known_cards).expected_score + out_points


def _expected_trash_score(
    rules: TrashRules, hidden_indexes: list[int], unseen_counts: Counter[str]
) -> float:
    if not rules.lucky_flip:
        return trash_scoring.score(rules, len(hidden_indexes))
    if not traits(rules).counts_down:
        return sum(
            trash_scoring.score(rules, 1) * (1 - _chance_all_belong(rules, [i], unseen_counts))
            for i in hidden_indexes
        )
    return trash_scoring.score(rules, 0) * _chance_all_belong(rules, hidden_indexes, unseen_counts)


def _chance_all_belong(rules: TrashRules, indexes: list[int], unseen_counts: Counter[str]) -> float:
    """The chance that each of these face-down slots holds a card that belongs there."""
    if not indexes:
        return 1.0
    chance, card_count = 0.0, unseen_counts.total()
    for rank in RANKS:
        count = unseen_counts[rank]
        if count and trash_scoring.belongs_in_slot(rules, indexes[0] + 1, rank):
            unseen_counts[rank] -= 1
            chance += count / card_count * _chance_all_belong(rules, indexes[1:], unseen_counts)
            unseen_counts[rank] += 1
    return chance
