"""Converting the table and the rules to JSON, for both the viewer and the live table.

A spot is a place on the table: `stock`, `discard`, `held`, or `SEAT:SLOT`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, printable

Json = dict[str, Any]

_PILE_BY_MOVE_KIND = {"draw": "stock", "take": "discard", "discard": "discard"}


def rules_picture(rules: tg.GolfRules | tg.TrashRules) -> Json:
    return render.rulebook_for(rules)._asdict()


def table_picture(scene: render.Scene, records: Sequence[Mapping[str, Any]]) -> Json:
    """Return the scene as JSON. `records` are those of the last move.

    `last_mover` is the seat to act if no move has been made.
    """
    is_move = bool(records) and records[0]["type"] != "deal"
    return {
        "round": scene.round_number,
        "seats": [_seat_picture(seat) for seat in scene.seats],
        "stock_size": scene.stock_size,
        "top_discard": scene.top_discard,
        "holder_seat": scene.holder_seat,
        "held_card": scene.held_card,
        "seat_to_act": scene.mover_seat,
        "last_mover": records[0].get("player") if is_move else scene.mover_seat,
        "card_movements": _card_movements(records[0], scene) if is_move else [],
    }


def spot_of(seat_index: int, move: tg.Action) -> str | None:
    """The spot that a player clicks to make the move."""
    return f"{seat_index}:{move.slot}" if move.slot else _PILE_BY_MOVE_KIND.get(move.kind)


def result_text(game: tg.Game) -> str:
    """Who won, and why the game ended early if it did."""
    events = [event for event in game.events[-2:] if event.type in {"stop", "forfeit", "game_end"}]
    return " ".join(tg.narrate(event, game.players) for event in events)


def working_lines(frame: render.Frame, rules: tg.GolfRules | tg.TrashRules) -> list[str]:
    """The working of each seat's score. If layouts count down, the bracketed score is cut off."""
    is_countdown = render.traits(rules).counts_down
    return [line.rpartition(" (")[0] if is_countdown else line for line in frame.working_by_seat]


def finishers_sentence(frame: render.Frame, rules: tg.GolfRules | tg.TrashRules) -> str:
    """Say who finished, if the frame ends a round of Trash or Garbage. Otherwise it is empty."""
    if not frame.working_by_seat or not render.traits(rules).has_ranked_slots:
        return ""
    seats = frame.scene.seats
    finisher_names = [
        seat.name for seat in seats if not any(slot.is_missing for row in seat.rows for slot in row)
    ]
    return f"{join_words(map(printable, finisher_names)) or 'Nobody'} finished."


def _seat_picture(seat: render.Seat) -> Json:
    def slot_picture(slot: render.Slot) -> list[object]:
        flags = {"up": slot.is_face_up, "matched": slot.is_matched, "new": slot.is_changed}
        flags["missing"] = slot.is_missing
        css_classes = " ".join([name for name, is_on in flags.items() if is_on])
        return [slot.number, slot.card, css_classes, slot.seen_by]

    return {
        "rows": [[slot_picture(slot) for slot in row] for row in seat.rows],
        "status": seat.status,
        "badge": "out" if seat.is_out else "skipped" if seat.is_skipped else None,
    }


def _card_movements(record: Mapping[str, Any], scene: render.Scene) -> list[tuple[str, str]]:
    """The (from, to) spots of each card that this record's move moved."""
    if record["type"] == "place":
        slot_spot = f"{record['player']}:{record['slot']}"
        return [
            ("held", slot_spot),
            (slot_spot, "discard" if scene.holder_seat is None else "held"),
        ]
    if pile := _PILE_BY_MOVE_KIND.get(record["type"]):
        return [("held", pile) if scene.holder_seat is None else (pile, "held")]
    return []
