"""Writes a score's working: how it adds up, item by item."""

from collections import Counter
from collections.abc import Iterator, Sequence

from trashgolf._util.wording import join_words, pluralize
from trashgolf.core.cards import RANK_OF, rank_label
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.scoring import Item, total_points
from trashgolf.engine.slots import slots_in
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules


def working_text(
    rules: AnyRules, cards: Sequence[str | None], items: Sequence[Item], total: int
) -> str:
    """Return the score as a sum, such as `K K cancel, 5+3, 7+9 = 24`.

    `total` is used only for Trash's countdown scoring, where it is the size of the next hand.
    """
    if isinstance(rules, GolfRules):
        return f"{', '.join(_golf_parts(rules, cards, items))} = {total_points(items)}"
    missing_item, *other_items = items  # in Trash, the first item is for the missing slots
    missing_slots = slots_in(missing_item.slot_mask)
    noun = "slots" if len(missing_slots) > 1 else "slot"
    summary = f"{noun} {join_words(missing_slots)} missing" if missing_slots else "complete"
    if traits(rules).counts_down:
        hand_text = f"{'stays at' if missing_slots else 'down to'} {pluralize(total, 'card')}"
        return f"{summary}: {hand_text} ({total_points(items)})"
    if extra_parts := list(_slotless_parts(other_items)):
        summary = ", ".join([f"{summary} {missing_item.points:+}", *extra_parts])
    return f"{summary} = {total_points(items)}"


def _golf_parts(
    rules: GolfRules, cards: Sequence[str | None], items: Sequence[Item]
) -> Iterator[str]:
    """Yield the sum's parts column by column, as people count, and then those with no slot."""
    for column_mask in scorer_for(rules).column_masks:
        # An item belongs to the column of its lowest slot.
        column_items = [item for item in items if _lowest_bit(item.slot_mask) & column_mask]
        for label, slot_mask, points in column_items:
            if label != "card":
                item_cards = (cards[slot - 1] or "" for slot in slots_in(slot_mask))
                ranks_text = " ".join(rank_label(RANK_OF[card]) for card in item_cards)
                is_plain_cancel = points == 0 and "cancel" in label
                yield (
                    f"{ranks_text} {label}"
                    if is_plain_cancel
                    else f"{ranks_text} {label} {points:+}"
                )
        if card_items := sorted(item for item in column_items if item.label == "card"):
            yield "".join(f"{item.points:+}" for item in card_items).lstrip("+")
    yield from _slotless_parts(items)


def _lowest_bit(mask: int) -> int:
    return mask & -mask


def _slotless_parts(items: Sequence[Item]) -> Iterator[str]:
    points_by_label: Counter[str] = Counter()
    for label, slot_mask, points in items:
        if not slot_mask:
            points_by_label[label] += points
    yield from (f"{label} {points:+}" for label, points in points_by_label.items())
