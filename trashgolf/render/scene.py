"""A scene: what is drawn of the table, holding only what its viewer may see."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from attrs import frozen

from trashgolf.core.actions import SLOT_KINDS
from trashgolf.core.cards import UNKNOWN
from trashgolf.core.seats import DEFAULT_NAMES
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.scoring import total_points
from trashgolf.engine.slots import slots_in
from trashgolf.engine.view_data import ViewData, known_layout
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules


@frozen
class Slot:
    """One slot of a layout, as it is drawn. `card` is None unless the viewer may see it.

    `is_matched` marks a card in a group that scores together, and `is_changed` a slot just played
    on. `seen_by` is `owner` or `all` for a face-down card that was seen. `is_missing` marks a slot
    in Trash that was not filled in time.
    """

    number: int
    card: str | None
    is_face_up: bool
    is_matched: bool = False
    is_changed: bool = False
    seen_by: str | None = None
    is_missing: bool = False


@frozen
class Seat:
    """One player's part of a scene.

    `status` is the score so far in words, such as `shows 12, total 30` or `3 of 9 to go`.
    """

    name: str
    rows: tuple[tuple[Slot, ...], ...]
    status: str
    is_out: bool
    is_skipped: bool


@frozen
class Scene:
    """The table as one viewer sees it. `held_card` is None if the viewer cannot see it."""

    game_name: str
    round_number: int
    seats: tuple[Seat, ...]
    mover_seat: int | None
    stock_size: int
    top_discard: str | None
    holder_seat: int | None
    held_card: str | None


def _split_into_rows(
    game_name: str, rules: AnyRules, slots: Sequence[Slot]
) -> tuple[tuple[Slot, ...], ...]:
    is_square = game_name == "garbage" and traits(rules).layout_size <= 9
    width = traits(rules).column_count or (3 if is_square else 5)
    return tuple(tuple(slots[start : start + width]) for start in range(0, len(slots), width))


def scene_of(
    view: ViewData,
    names: Sequence[str] | None = None,
    recent_records: Sequence[Mapping[str, Any]] = (),
    true_layouts: Sequence[Sequence[str]] | None = None,
    show_known: bool = True,
    missing_slots: Container[tuple[int, int]] = (),
) -> Scene:
    """Return the scene for a view, marking the slots that `recent_records` changed.

    With `true_layouts` it shows all face-down cards, and with `show_known` those the view knows.
    `missing_slots` has each (seat, slot) that was unfilled when its player's cards were turned up.
    """
    changed_slots = {
        (record["player"], slot)
        for record in recent_records
        if record["type"] in {*SLOT_KINDS, "reveal"}
        for slot in record.get("slots") or [record["slot"]]
    }
    skipped_seats = {record["player"] for record in recent_records if record["type"] == "skip"}
    seats = []
    for seat_index, layout in enumerate(view.layouts):
        status, matched_slots = _status_and_matched_slots(view, seat_index)
        visible_cards: Sequence[str | None]
        if true_layouts:
            visible_cards = true_layouts[seat_index]
        else:
            visible_cards = known_layout(view, seat_index) if show_known else layout
        slots = [
            Slot(
                number=number,
                card=visible_cards[number - 1],
                is_face_up=bool(card),
                is_matched=number in matched_slots,
                is_changed=(seat_index, number) in changed_slots,
                seen_by=seen_by,
                is_missing=(seat_index, number) in missing_slots,
            )
            for number, (card, seen_by) in enumerate(
                zip(layout, view.seen_by[seat_index], strict=True), 1
            )
        ]
        you_suffix = " (you)" if seat_index == view.seat else ""
        name = names[seat_index] if names else DEFAULT_NAMES[seat_index] + you_suffix
        rows = _split_into_rows(view.game, view.rules, slots)
        seats.append(Seat(name, rows, status, seat_index == view.out, seat_index in skipped_seats))
    is_card_held = bool(view.held_seen_by)
    holder = view.player if is_card_held else None
    top_discard = view.discard[-1] if view.discard else None
    return Scene(
        view.game, view.round, tuple(seats), view.player, view.stock, top_discard, holder, view.held
    )


def _status_and_matched_slots(view: ViewData, seat_index: int) -> tuple[str, set[int]]:
    """Return the score so far in words, and the slots whose cards score as a group."""
    layout, missing_count = view.layouts[seat_index], view.missing[seat_index]
    total_text = f", total {view.totals[seat_index]}"
    has_only_peeked = any(view.seen_by[seat_index]) and not any(layout)
    # A house rule can score only a finished layout, and "shows 0" would mislead after a peek.
    if traits(view.rules).has_score_hook or has_only_peeked:
        return total_text.removeprefix(", "), set()
    if isinstance(view.rules, GolfRules):
        items = scorer_for(view.rules).score_items(
            [None if card == UNKNOWN else card for card in layout]
        )
        unknown_text = " + ?" if UNKNOWN in layout else ""
        matched = {
            slot for item in items if item.label != "card" for slot in slots_in(item.slot_mask)
        }
        return f"shows {total_points(items)}{unknown_text}{total_text}", matched
    unfilled_count, suffix = (
        (layout.count(None), "to go") if missing_count is None else (missing_count, "missing")
    )
    if not unfilled_count and UNKNOWN in layout and seat_index not in view.finished:
        return "cards unknown" + ("" if traits(view.rules).counts_down else total_text), set()
    if traits(view.rules).counts_down:  # the total is just the layout's size, so it is not shown
        status = f"{unfilled_count} of {len(layout)} {suffix}" if unfilled_count else "complete"
        return status, set()
    return (f"{unfilled_count} {suffix}" if unfilled_count else "complete") + total_text, set()
