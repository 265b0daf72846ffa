"""The score in Trash and Garbage, and which card belongs where. A card may be a bare rank.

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


def is_open(rules: TrashRules, card: str | None) -> bool:
    """Whether a slot that shows this card (None if face down) can still take its own rank."""
    return card is None or (rules.move_wilds and RANK_OF[card] in rules.wild)


def missing_slots(rules: TrashRules, cards: Sequence[str], revealed: Iterable[int]) -> list[int]:
    """Those of the slots turned up by a reveal that do not count as placed."""
    if not rules.lucky_flip:
        return [*revealed]
    return [slot for slot in revealed if not belongs_in_slot(rules, slot, cards[slot - 1])]


def score(rules: TrashRules, missing_count: int) -> int:
    if traits(rules).counts_down:  # a total is the size of the next layout, which finishing shrinks
        return 0 if missing_count else -1
    return rules.penalty * missing_count


def items(rules: TrashRules, missing: Sequence[int]) -> list[Item]:
    return [Item("missing", mask_of(missing), score(rules, len(missing)))]
