"""The table as an SVG picture, for notebooks."""

from html import escape
from math import ceil

from trashgolf._util.wording import shorten
from trashgolf.core.cards import card_label
from trashgolf.render.scene import Scene, Slot
from trashgolf.render.text import scene_to_text, seat_status

_CARD_WIDTH, _CARD_HEIGHT, _GAP, _MARGIN, _LABEL_HEIGHT = 42, 58, 6, 16, 40
_STEP_X, _STEP_Y = _CARD_WIDTH + _GAP, _CARD_HEIGHT + _GAP
_SEATS_PER_ROW = 3


def scene_to_svg(scene: Scene) -> str:
    seat_width = max(4, *(len(seat.rows[0]) for seat in scene.seats)) * _STEP_X + _MARGIN
    seat_height = max(len(seat.rows) for seat in scene.seats) * _STEP_Y + _LABEL_HEIGHT + _MARGIN
    seats_top = _MARGIN + _LABEL_HEIGHT + _STEP_Y + _MARGIN
    parts = [
        _text_element(
            _MARGIN, _MARGIN + 12, f"{scene.game_name}, round {scene.round_number}", bold=True
        )
    ]
    # Each pile's label and top card. None is drawn as a card's back, and "" is not drawn.
    piles = [(f"stock {scene.stock_size}", None), ("discard", scene.top_discard or "")]
    if scene.holder_seat is not None:
        piles.append(("in hand", scene.held_card))
    for index, (label, card) in enumerate(piles):
        x = _MARGIN + index * (_STEP_X + 24)
        parts.append(_text_element(x, _MARGIN + _LABEL_HEIGHT - 6, label))
        if card != "":
            pile_top = Slot(number=0, card=card, is_face_up=card is not None)
            parts.append(_card_element(x, _MARGIN + _LABEL_HEIGHT, pile_top))
    for index, seat in enumerate(scene.seats):
        seat_row, seat_column = divmod(index, _SEATS_PER_ROW)
        x, y = _MARGIN + seat_column * seat_width, seats_top + seat_row * seat_height
        parts.append(_text_element(x, y + 14, shorten(seat.name, 20), bold=True))
        status = seat_status(seat, is_mover=index == scene.mover_seat)
        parts.append(_text_element(x, y + _LABEL_HEIGHT - 8, status))
        for slot_row, slots in enumerate(seat.rows):
            for slot_column, slot in enumerate(slots):
                card_x, card_y = x + slot_column * _STEP_X, y + _LABEL_HEIGHT + slot_row * _STEP_Y
                parts.append(_card_element(card_x, card_y, slot))
    width = _MARGIN + min(len(scene.seats), _SEATS_PER_ROW) * seat_width
    height = seats_top + ceil(len(scene.seats) / _SEATS_PER_ROW) * seat_height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'font-family="sans-serif" font-size="12">'
        f"<title>{_escape_xml(scene_to_text(scene))}</title>"
        f'<rect width="{width}" height="{height}" rx="12" fill="#14603d"/>{"".join(parts)}</svg>'
    )


def _escape_xml(text: str) -> str:
    # A name may hold the two noncharacters that XML has no way to write.
    return escape(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _text_element(x: int, y: int, text: str, bold: bool = False) -> str:
    bold_attributes = ' font-weight="bold" font-size="14"' if bold else ""
    return f'<text x="{x}" y="{y}" fill="#fff"{bold_attributes}>{_escape_xml(text)}</text>'


def _card_element(x: int, y: int, slot: Slot) -> str:
    if slot.card is None:
        fill, text_color, label = "#27477f", "#c5d3ee", str(slot.number or "")
    elif not slot.is_face_up:
        fill, text_color, label = "#27477f", "#fff", card_label(slot.card)
    else:
        fill = "#c8f0d2" if slot.is_matched else "#fff"
        is_red_suit = slot.card[1] in "dh"
        text_color, label = "#c01622" if is_red_suit else "#111", card_label(slot.card)
    return (
        f'<rect x="{x}" y="{y}" width="{_CARD_WIDTH}" height="{_CARD_HEIGHT}" rx="5" '
        f'fill="{fill}" stroke="#fff"/><text x="{x + _CARD_WIDTH // 2}" y="{y + 35}" '
        f'fill="{text_color}" font-size="16" text-anchor="middle">{label}</text>'
    )
