"""Drawing the card table in characters.

No mark depends on colour alone: a matched card, whose points are cancelled, has a double border, a
card that has just changed has a star, and a card that is face down but shown has a broken border.
"""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from trashgolf import render
from trashgolf_cli.terminal.columns import clip_text

TextBlock = list[Text]  # a rectangle of text, as its lines

_CARD_WIDTH = 5
_MIN_SEAT_WIDTH = 18
_GAP = 2
_MAX_FULL_SIZE_HEIGHT = 16  # lines of seats; above this, only one's own cards are drawn in full

# The key says whether Unicode symbols can be used. Each string has the corners clockwise from the
# top left, then the horizontal and the vertical line.
_BORDERS = {
    True: {"plain": "╭╮╯╰─│", "matched": "╔╗╝╚═║", "face down": "╭╮╯╰┄┆"},
    False: {"plain": "++++-|", "matched": "++++=|", "face down": "++++.:"},
}


def draw_table(
    scene: render.Scene, own_seat_index: int | None, width: int, use_symbols: bool
) -> TextBlock:
    def draw_seats(compact: bool, omitted_index: int | None = None) -> TextBlock:
        blocks = [
            _draw_seat(seat, index == scene.mover_seat, compact, use_symbols)
            for index, seat in enumerate(scene.seats)
            if index != omitted_index
        ]
        return _side_by_side(blocks, width)

    full_size = draw_seats(compact=False)
    if len(full_size) <= _MAX_FULL_SIZE_HEIGHT:
        return [*full_size, *_draw_piles(scene, width, use_symbols)]
    if own_seat_index is None:
        return [*draw_seats(compact=True), *_draw_piles(scene, width, use_symbols)]
    own_block = _draw_seat(
        scene.seats[own_seat_index],
        own_seat_index == scene.mover_seat,
        compact=False,
        use_symbols=use_symbols,
    )
    available_width = width - _block_width(own_block) - _GAP
    piles = [Text(), Text(), *_draw_piles(scene, available_width, use_symbols)]
    return [
        *draw_seats(compact=True, omitted_index=own_seat_index),
        *_side_by_side([own_block, piles], width),
    ]


def _draw_seat(seat: render.Seat, is_mover: bool, compact: bool, use_symbols: bool) -> TextBlock:
    width = max(len(seat.rows[0]) * _CARD_WIDTH, _MIN_SEAT_WIDTH)
    arrow = "▸ " if use_symbols else "> "
    pointer = arrow if is_mover else ""
    suffix = " (out)" if seat.is_out else ""
    name = clip_text(seat.name, width - len(pointer + suffix))
    block = [
        Text(pointer + name + suffix, "bold yellow" if is_mover else "bold"),
        Text(seat.status, "dim"),
    ]
    for row in seat.rows:
        card_blocks = [
            [_draw_compact_card(slot, use_symbols)] if compact else _draw_card(slot, use_symbols)
            for slot in row
        ]
        block += [Text().join(parts) for parts in zip(*card_blocks, strict=True)]
    block[0].pad_right(width - block[0].cell_len)
    return block


def _draw_card_face(slot: render.Slot, use_symbols: bool) -> Text:
    if slot.card is None:
        return Text("░░░" if use_symbols else "###", "bright_blue on blue")
    label = render.card_label(slot.card, use_symbols).rjust(3)
    if not slot.is_face_up:
        return Text(label, "bright_white on blue")
    colour = "magenta" if slot.card == "Jk" else "red" if slot.card[1] in "dh" else "black"
    return Text(label, f"{colour} on bright_white")


def _border_style(slot: render.Slot) -> str:
    return "green" if slot.is_matched else "yellow" if slot.is_changed else ""


def _is_known_but_face_down(slot: render.Slot) -> bool:
    return slot.card is not None and not slot.is_face_up


def _draw_card(slot: render.Slot, use_symbols: bool) -> TextBlock:
    kind = (
        "matched" if slot.is_matched else "face down" if _is_known_but_face_down(slot) else "plain"
    )
    border = _BORDERS[use_symbols][kind]
    top_left, top_right, bottom_right, bottom_left, horizontal, vertical = list(border)
    style = _border_style(slot)
    number_text = str(slot.number or "").center(3, horizontal)
    return [
        Text(top_left + ("*" if slot.is_changed else "").center(3, horizontal) + top_right, style),
        Text.assemble((vertical, style), _draw_card_face(slot, use_symbols), (vertical, style)),
        Text(bottom_left + number_text + bottom_right, style),
    ]


def _draw_compact_card(slot: render.Slot, use_symbols: bool) -> Text:
    left, right = list("==" if slot.is_matched else "()" if _is_known_but_face_down(slot) else "[]")
    style = _border_style(slot)
    return Text.assemble(
        (left, style),
        _draw_card_face(slot, use_symbols),
        ("*" if slot.is_changed else right, style),
    )


def _draw_piles(scene: render.Scene, width: int, use_symbols: bool) -> TextBlock:
    def with_label(card_block: TextBlock, label: str) -> TextBlock:
        top, middle, bottom = card_block
        return [top, Text.assemble(middle, " ", label), bottom]

    def draw_loose_card(card: str | None, face_up: bool) -> TextBlock:
        return _draw_card(render.Slot(number=0, card=card, is_face_up=face_up), use_symbols)

    empty_pile = [Text(line) for line in ("     ", "(   )", "     ")]
    discard = scene.top_discard
    piles = [
        with_label(
            draw_loose_card(None, face_up=False) if scene.stock_size else empty_pile,
            f"stock {scene.stock_size}",
        ),
        with_label(draw_loose_card(discard, face_up=True) if discard else empty_pile, "discard"),
    ]
    if scene.holder_seat is not None:
        held_block = draw_loose_card(scene.held_card, face_up=scene.held_card is not None)
        piles.append(
            with_label(held_block, f"{clip_text(scene.seats[scene.holder_seat].name, 9)} holds")
        )
    return _side_by_side(piles, width)


def _block_width(block: TextBlock) -> int:
    return max(line.cell_len for line in block)


def _side_by_side(blocks: Sequence[TextBlock], width: int) -> TextBlock:
    """Join the blocks side by side, and start a new row of blocks when the width runs out."""
    block_rows: list[list[TextBlock]] = [[]]
    for block in blocks:
        used_width = sum(_block_width(other) + _GAP for other in block_rows[-1])
        if block_rows[-1] and used_width + _block_width(block) > width:
            block_rows.append([])
        block_rows[-1].append(block)
    lines = []
    for block_row in block_rows:
        widths = [_block_width(block) + _GAP for block in block_row]
        for parts in zip_longest(*block_row, fillvalue=Text()):
            padded_parts = [
                (part, " " * (column_width - part.cell_len))
                for part, column_width in zip(parts, widths, strict=True)
            ]
            lines.append(Text.assemble(*(piece for pair in padded_parts for piece in pair)))
    return lines
