"""The score in Trash and Garbage, and which card belongs where.

A card may be given as just its rank, such as `K`.
`TrashRound` scores with it, and the bots use it to look ahead.
"""

from collections.abc import Iterable, Sequence

from trashgolf.core.cards import RANK_OF, RANKS
from trashgolf.engine.scoring import Item
from trashgolf.engine.slots import mask_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import TrashRules


def belongs_in_slot(rules: TrashRules, slot: int, card: str) -> bool:
    return (rank := RANK_OF[card]) == RANKS[slot - 1] or rank in rules.wild


def leaves_slot_fillable(rules: TrashRules, card: str | None) -> bool:
    """Whether a slot is open to be filled: it is face down (None), or has a wild that may move."""
    return card is None or (rules.move_wilds and RANK_OF[card] in rules.wild)


def missing_slots(
    rules: TrashRules, cards: Sequence[str], revealed_slots: Iterable[int]
) -> list[int]:
    """Return the slots, of those turned up at the end of the round, that count as missing.

    With `lucky_flip`, a card that happens to be in its right slot is not missing.
    """
    if not rules.lucky_flip:
        return [*revealed_slots]
    return [slot for slot in revealed_slots if not belongs_in_slot(rules, slot, cards[slot - 1])]


def score(rules: TrashRules, missing_count: int) -> int:
    if traits(rules).counts_down:
        # A player's total is the size of their next layout, and finishing takes one off it.
        return 0 if missing_count else -1
    return rules.penalty * missing_count


def score_items(rules: TrashRules, slots: Sequence[int]) -> list[Item]:
    """Return the items of a score: just one, for these missing slots."""
    return [Item("missing", mask_of(slots), score(rules, len(slots)))]
