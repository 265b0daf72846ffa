"""The score in Trash and Garbage, and which card belongs where. A card may be a bare rank."""

from collections.abc import Iterable, Sequence

from trashgolf.core.cards import RANK_OF, RANKS
from trashgolf.engine.scoring import Item
from trashgolf.engine.slots import mask_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import TrashRules


def belongs(rules: TrashRules, slot: int, card: str) -> bool:
    return (rank := RANK_OF[card]) == RANKS[slot - 1] or rank in rules.wild


def is_open(rules: TrashRules, lying: str | None) -> bool:
    """Whether a slot that shows this card, or with None is face down, accepts its own rank."""
    return lying is None or (rules.move_wilds and RANK_OF[lying] in rules.wild)


def missing_slots(rules: TrashRules, cards: Sequence[str], revealed: Iterable[int]) -> list[int]:
    """Those of the slots turned up by a reveal that do not count as placed."""
    return (
        [s for s in revealed if not belongs(rules, s, cards[s - 1])]
        if rules.lucky_flip
        else [*revealed]
    )


def score(rules: TrashRules, missing: int) -> int:
    if traits(rules).counts_down:
        return 0 if missing else -1
    return rules.penalty * missing


def items(rules: TrashRules, missing: Sequence[int]) -> list[Item]:
    return [Item("missing", mask_of(missing), score(rules, len(missing)))]
