"""The exact chance of winning the game in the last turn of a round of Trash or Garbage.

When the round ends, face-down slots are revealed. Each counts as missing,
unless the `lucky_flip` option is on and its card happens to belong there.
"""

from collections import Counter
from functools import lru_cache

from trashgolf.bots.chances import LATER_ROUNDS_NOISE, ChanceEstimates, chances_after_round
from trashgolf.bots.exact import HiddenSlots, exact_values
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of
from trashgolf.engine.trash.score import score
from trashgolf.game.game import View
from trashgolf.rules.options import TrashRules

# The result of a reveal: the seat of each slot that is still missing.
MissingSlotOwners = tuple[int, ...]
# The unseen cards, as pairs: a mask of slots, and how many of the cards belong in just those slots.
CardCountsByMask = tuple[tuple[int, int], ...]

_MAX_FACE_DOWN = 8  # with `lucky_flip`, more would take too long


def last_turn_chances(view: View, rules: TrashRules) -> ChanceEstimates | None:
    """Return each action's chance of winning, or None if too slow or not a deciding round."""
    if rules.lucky_flip and sum(layout.count(None) for layout in view.layouts) > _MAX_FACE_DOWN:
        return None
    game_may_end = game_may_go_on = False

    def win_chance(
        ended_round: Round, hidden_slots: HiddenSlots, unseen_rank_counts: Counter[str]
    ) -> float:
        nonlocal game_may_end, game_may_go_on
        lucky_flip_mask = (
            mask_of({index + 1 for _, index in hidden_slots}) if rules.lucky_flip else 0
        )
        counts_by_mask: Counter[int] = Counter()
        for rank, count in unseen_rank_counts.items():
            counts_by_mask[ended_round.lookups.slot_mask_by_card[rank] & lucky_flip_mask] += count
        card_counts = tuple(sorted(counts_by_mask.items()))
        mean_win_chance = 0.0
        probabilities = _reveal_probabilities(tuple(hidden_slots), card_counts)
        for owners, probability in probabilities.items():
            scores = [*ended_round.scores]
            for seat, _ in hidden_slots:
                scores[seat] = score(rules, missing_count=owners.count(seat))
            chance_by_seat, is_over = chances_after_round(ended_round, view.totals, tuple(scores))
            mean_win_chance += probability * chance_by_seat[view.seat]
            game_may_end |= is_over
            game_may_go_on |= not is_over
        return mean_win_chance

    chance_by_action = exact_values(view, win_chance)  # averaged over every way the turn can go
    if not chance_by_action or not game_may_end:
        return None
    return ChanceEstimates(
        chance_by_action, LATER_ROUNDS_NOISE if game_may_go_on else 0.0, round_may_end_game=True
    )


@lru_cache(maxsize=1 << 14)
def _reveal_probabilities(
    hidden_slots: tuple[tuple[int, int], ...], card_counts: CardCountsByMask
) -> dict[MissingSlotOwners, float]:
    """Return the probability of each result of revealing these (seat, slot index) pairs."""
    if not hidden_slots:
        return {(): 1.0}
    (seat, slot_index), later_slots = hidden_slots[0], hidden_slots[1:]
    total_count = sum(count for _, count in card_counts)
    probabilities: dict[MissingSlotOwners, float] = {}
    for mask, count in card_counts:  # suppose that the first slot holds one of these cards
        if not count:
            continue
        counts_left = tuple(
            (other_mask, other_count - 1 if other_mask == mask else other_count)
            for other_mask, other_count in card_counts
        )
        card_belongs = mask >> slot_index & 1
        for later_owners, probability in _reveal_probabilities(later_slots, counts_left).items():
            owners = later_owners if card_belongs else (seat, *later_owners)
            probabilities[owners] = probabilities.get(owners, 0) + probability * count / total_count
    return probabilities
