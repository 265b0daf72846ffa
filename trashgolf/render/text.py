"""The table as plain text, for `print`."""

from trashgolf._util.wording import printable
from trashgolf.core.cards import UNKNOWN
from trashgolf.render.scene import Scene, Seat, Slot


def plain_table(scene: Scene) -> str:
    lines = [f"{scene.game}, round {scene.round}: {_piles_text(scene)}"]
    for index, seat in enumerate(scene.seats):
        lines.append(f"{printable(seat.name)}: {seat_status(seat, index == scene.mover)}")
        lines += ("  " + " ".join(map(_slot_text, row)) for row in seat.rows)
    return "\n".join(lines)


def _slot_text(slot: Slot) -> str:
    """Return a slot's text. A face-down card that the viewer knows is put in brackets."""
    if slot.card is None:
        return "??"
    card_text = " ?" if slot.card == UNKNOWN else slot.card
    return card_text if slot.face_up else f"({card_text.strip()})"


def _piles_text(scene: Scene) -> str:
    text = f"stock {scene.stock_size}, discard {scene.top_discard or 'empty'}"
    if scene.holder is None:
        return text
    return f"{text}, {printable(scene.seats[scene.holder].name)} holds {scene.held or 'a card'}"


def seat_status(seat: Seat, is_mover: bool) -> str:
    return seat.status + (", out" if seat.is_out else "") + (", to play" if is_mover else "")
