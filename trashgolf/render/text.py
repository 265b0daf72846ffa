"""The table as plain text, for `print`."""

from trashgolf._util.wording import printable
from trashgolf.core.cards import UNKNOWN
from trashgolf.render.scene import Scene, Seat, Slot


def scene_to_text(scene: Scene) -> str:
    lines = [f"{scene.game_name}, round {scene.round_number}: {_piles_text(scene)}"]
    for index, seat in enumerate(scene.seats):
        lines.append(f"{printable(seat.name)}: {seat_status(seat, index == scene.mover_seat)}")
        lines += ("  " + " ".join(map(_slot_text, row)) for row in seat.rows)
    return "\n".join(lines)


def _slot_text(slot: Slot) -> str:
    """Return a slot's text. A face-down card that the viewer knows is put in brackets."""
    if slot.card is None:
        return "??"
    card_text = " ?" if slot.card == UNKNOWN else slot.card
    return card_text if slot.is_face_up else f"({card_text.strip()})"


def _piles_text(scene: Scene) -> str:
    text = f"stock {scene.stock_size}, discard {scene.top_discard or 'empty'}"
    if scene.holder_seat is None:
        return text
    holder_name = printable(scene.seats[scene.holder_seat].name)
    return f"{text}, {holder_name} holds {scene.held_card or 'a card'}"


def seat_status(seat: Seat, is_mover: bool) -> str:
    return seat.status + (", out" if seat.is_out else "") + (", to play" if is_mover else "")
