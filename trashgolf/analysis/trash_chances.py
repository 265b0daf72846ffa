"""The exact chance of winning the game in the last turn of a round of Trash or Garbage.

`estimates` calls it.
"""

from collections import Counter
from functools import lru_cache

from trashgolf.bots.chances import LATER_ROUNDS_NOISE, Chances, chances_after_round
from trashgolf.bots.exact import HiddenSlots, exact_values
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of
from trashgolf.engine.trash.score import score
from trashgolf.game.game import View
from trashgolf.rules.options import TrashRules

MissingSeats = tuple[int, ...]  # the seat of each slot that is missing
# A mask of the slots where some cards belong, and their count.
CardGroups = tuple[tuple[int, int], ...]

_MOST_HIDDEN = 8


def last_turn_chances(view: View, rules: TrashRules) -> Chances | None:
    """None unless the values are exact, and the game may end with this turn."""
    if rules.lucky_flip and sum(layout.count(None) for layout in view.layouts) > _MOST_HIDDEN:
        return None
    game_over_results: set[bool] = set()

    def chance(ended_round: Round, hidden: HiddenSlots, pool: Counter[str]) -> float:
        card_groups: Counter[int] = Counter()
        slots = mask_of({index + 1 for _, index in hidden}) * rules.lucky_flip
        for rank, count in pool.items():
            card_groups[ended_round.lookups.slots_for_card[rank] & slots] += count
        total = 0.0
        for missing, weight in _missing_chances(
            tuple(hidden), tuple(sorted(card_groups.items()))
        ).items():
            scores = [*ended_round.scores]
            for seat, _ in hidden:
                scores[seat] = score(rules, missing.count(seat))
            chances, is_over = chances_after_round(ended_round, view.totals, tuple(scores))
            total += weight * chances[view.seat]
            game_over_results.add(is_over)
        return total

    chances = exact_values(view, chance)
    return (
        Chances(chances, LATER_ROUNDS_NOISE * (False in game_over_results), True)
        if chances and True in game_over_results
        else None
    )


@lru_cache(maxsize=1 << 14)
def _missing_chances(
    hidden: tuple[tuple[int, int], ...], card_groups: CardGroups
) -> dict[MissingSeats, float]:
    """The chance of each way that a reveal of these slots can leave some missing."""
    if not hidden:
        return {(): 1.0}
    (seat, index), card_count = hidden[0], sum(count for _, count in card_groups)
    chances: dict[MissingSeats, float] = {}
    for fitting_slots, count in card_groups:
        remaining_groups = tuple((other, n - (other == fitting_slots)) for other, n in card_groups)
        for missing, chance in (
            _missing_chances(hidden[1:], remaining_groups).items() if count else ()
        ):
            outcome = missing if fitting_slots >> index & 1 else (seat, *missing)
            chances[outcome] = chances.get(outcome, 0) + chance * count / card_count
    return chances
