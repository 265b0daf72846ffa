"""Writes out how a score adds up, item by item. That text is called the score's working."""

from collections import Counter
from collections.abc import Iterator, Sequence

from trashgolf._util.wording import join_words, pluralize
from trashgolf.core.cards import RANK_OF, rank_label
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.scoring import Item, total_of
from trashgolf.engine.slots import slots_in
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules


def working(rules: AnyRules, cards: Sequence[str | None], items: Sequence[Item], total: int) -> str:
    """Return the score as a sum, such as `K K cancel, 5+3, 7+9 = 24`.

    `total` is used only under countdown, where it is the size of the next hand.
    """
    if isinstance(rules, GolfRules):
        return f"{', '.join(_golf_parts(rules, cards, items))} = {total_of(items)}"
    missing = slots_in(items[0].slots)
    summary = (
        f"slot{'s' * (len(missing) > 1)} {join_words(missing)} missing" if missing else "complete"
    )
    if traits(rules).counts_down:
        hand_text = f"{'stays at' if missing else 'down to'} {pluralize(total, 'card')}"
        return f"{summary}: {hand_text} ({total_of(items)})"
    if extras := list(_slotless_parts(items[1:])):
        summary = ", ".join([f"{summary} {items[0].points:+}", *extras])
    return f"{summary} = {total_of(items)}"


def _golf_parts(
    rules: GolfRules, cards: Sequence[str | None], items: Sequence[Item]
) -> Iterator[str]:
    """Yield the sum's parts column by column, as people count, and then those with no slot."""
    for column in scorer_for(rules).columns:
        # An item belongs to the column of its lowest slot, and `x & -x` is the lowest bit of x.
        column_items = [item for item in items if item.slots & -item.slots & column]
        for kind, slots, points in column_items:
            if kind != "card":
                ranks = " ".join(rank_label(RANK_OF[cards[s - 1] or ""]) for s in slots_in(slots))
                yield f"{ranks} {kind}" + f" {points:+}" * bool(points or "cancel" not in kind)
        if card_items := sorted(item for item in column_items if item.kind == "card"):
            yield "".join(f"{item.points:+}" for item in card_items).lstrip("+")
    yield from _slotless_parts(items)


def _slotless_parts(items: Sequence[Item]) -> Iterator[str]:
    points_by_kind: Counter[str] = Counter()
    for kind, slots, points in items:
        if not slots:
            points_by_kind[kind] += points
    yield from (f"{kind} {points:+}" for kind, points in points_by_kind.items())
