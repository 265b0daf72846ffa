"""The exact chance of winning the game in the last turn of a round of Trash or Garbage."""

from collections import Counter
from functools import lru_cache

from trashgolf.bots.chances import LATER_ROUNDS_NOISE, Chances, chances_after_round
from trashgolf.bots.exact import Hidden, exact_values
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of
from trashgolf.engine.trash.score import score
from trashgolf.game.game import View
from trashgolf.rules.options import TrashRules

Missing = tuple[int, ...]  # the seat of each slot that is missing
Kinds = tuple[tuple[int, int], ...]  # a mask of the slots where some cards belong, and their count

_MOST_HIDDEN = 8


def last_turn_chances(view: View, rules: TrashRules) -> Chances | None:
    """None unless the values are exact, and the game may end with this turn."""
    if rules.lucky_flip and sum(layout.count(None) for layout in view.layouts) > _MOST_HIDDEN:
        return None
    endings: set[bool] = set()

    def chance(end: Round, hidden: Hidden, pool: Counter[str]) -> float:
        kinds: Counter[int] = Counter()
        slots = mask_of({index + 1 for _, index in hidden}) * rules.lucky_flip
        for rank, count in pool.items():
            kinds[end.lookups.slots_for_card[rank] & slots] += count
        total = 0.0
        for missing, weight in _missing(tuple(hidden), tuple(sorted(kinds.items()))).items():
            scores = [*end.scores]
            for seat, _ in hidden:
                scores[seat] = score(rules, missing.count(seat))
            chances, is_over = chances_after_round(end, view.totals, tuple(scores))
            total += weight * chances[view.seat]
            endings.add(is_over)
        return total

    chances = exact_values(view, chance)
    return (
        Chances(chances, LATER_ROUNDS_NOISE * (False in endings), True)
        if chances and True in endings
        else None
    )


@lru_cache(maxsize=1 << 14)
def _missing(hidden: tuple[tuple[int, int], ...], kinds: Kinds) -> dict[Missing, float]:
    """The chance of each way that a reveal of these slots can leave some missing."""
    if not hidden:
        return {(): 1.0}
    (seat, index), cards = hidden[0], sum(count for _, count in kinds)
    chances: dict[Missing, float] = {}
    for fitting_slots, count in kinds:
        rest = tuple((other, n - (other == fitting_slots)) for other, n in kinds)
        for missing, chance in _missing(hidden[1:], rest).items() if count else ():
            outcome = missing if fitting_slots >> index & 1 else (seat, *missing)
            chances[outcome] = chances.get(outcome, 0) + chance * count / cards
    return chances
