"""Moves in words, naming their cards as well as their slots."""

from trashgolf.core.actions import Action
from trashgolf.core.cards import RANK_OF, UNKNOWN, card_label
from trashgolf.engine.trash.score import belongs_in_slot
from trashgolf.engine.view_data import ViewData, known_layout
from trashgolf.render.rulebook import rank_name
from trashgolf.rules.families import traits
from trashgolf.rules.options import TrashRules


def card_in_words(card: str | None) -> str:
    """Name a card without its suit, as in `the jack`."""
    if card == UNKNOWN:
        return "the unknown card"
    return f"the {rank_name(RANK_OF[card])}" if card else "the face-down card"


def move_in_words(view: ViewData, action: Action) -> str:
    """Describe one of the view's legal moves, as in `put the 9 over the jack in slot 2`."""
    if action.slot is None:
        return {
            "draw": "draw from the stock",
            "take": f"take {card_in_words(view.discard[-1] if view.discard else None)}",
            "discard": f"discard {card_in_words(view.held)}",
        }.get(action.kind, action.kind)
    slot_card = _known_layout(view)[action.slot - 1]
    if action.kind == "flip":
        return f"turn up {card_in_words(slot_card)} in slot {action.slot}"
    is_golf = not traits(view.rules).has_ranked_slots
    if slot_card or is_golf:
        return (
            f"put {card_in_words(view.held)} over {card_in_words(slot_card)} in slot {action.slot}"
        )
    return f"put {card_in_words(view.held)} in slot {action.slot}"


def short_move_text(view: ViewData, action: Action) -> str:
    """Return a short form of `move_in_words`, such as `9♣ over J♥`."""
    held_label = card_label(view.held) if view.held else ""
    if action.kind == "take":
        return f"take {card_label(view.discard[-1])}"
    if action.slot is None:
        return f"discard {held_label}" if action.kind == "discard" else action.kind
    slot_card = _known_layout(view)[action.slot - 1]
    if action.kind == "flip":
        return f"turn up {card_label(slot_card) if slot_card else f'card {action.slot}'}"
    if slot_card:
        return f"{held_label} over {card_label(slot_card)}"
    preposition = "in slot" if traits(view.rules).has_ranked_slots else "over face-down card"
    return f"{held_label} {preposition} {action.slot}"


def explain_illegal_move(view: ViewData, action: Action) -> str | None:
    """Explain why a move in Trash or Garbage is wrong, for someone learning where cards go.

    Return None if only the engine can say why, as when a house rule may have refused it.
    """
    rules, card = view.rules, view.held or (view.discard[-1] if view.discard else None)
    if not isinstance(rules, TrashRules) or card is None or traits(rules).has_refuse_hook:
        return None
    if action.kind not in ({"place", "discard"} if view.held else {"take"}):
        return None
    card_name, layout = card_in_words(card).capitalize(), _known_layout(view)
    if RANK_OF[card] in rules.wild:
        return f"{card_name} is wild, so it goes in any slot that is still face down."
    matching_slot = next(
        (slot for slot in range(1, len(layout) + 1) if belongs_in_slot(rules, slot, card)), None
    )
    advice = "discard it" if view.held else "draw instead"
    if matching_slot is None:
        return f"{card_name} has no slot in your layout, so {advice}."
    if f"place {matching_slot}" in view.legal:
        return f"{card_name} goes in slot {matching_slot}."
    return f"{card_name} goes in slot {matching_slot}, but that is filled already, so {advice}."


def _known_layout(view: ViewData) -> tuple[str | None, ...]:
    assert view.seat is not None  # an onlooker has no moves
    return known_layout(view, view.seat)
