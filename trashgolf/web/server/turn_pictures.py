"""The JSON for a player's turn: what can be tapped, and the prompt that explains it.

A spot is a slot or a pile that can be tapped.
"""

from random import Random

from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util import pluralize
from trashgolf.web.pictures import Json, spot_of


def turn_picture(view: tg.View, is_auto_played: bool) -> Json:
    """The turn as JSON. `is_auto_played` marks a forced move, which the server will make."""
    spot_by_move = {move: spot_of(view.seat, move) for move in view.legal}
    is_forced_in_trash = len(view.legal) == 1 and render.traits(view.rules).has_ranked_slots
    # A player who makes a forced move by hand is not shown where the card goes.
    must_find_slot = not is_auto_played and is_forced_in_trash and view.held is not None
    tap_actions = {} if is_auto_played else _illegal_tap_actions(view)
    for move, spot in spot_by_move.items():
        if spot:
            description = None if must_find_slot else move.kind
            tap_actions[spot] = {
                "move": move,
                "description": description,
                "is_highlighted": not must_find_slot,
            }
    if must_find_slot:
        held_text = _card_label(view.held)
        prompt = f"Where does the {held_text} go? Tap its slot, or else the discard pile."
    elif view.phase == "opening" and not is_auto_played:
        face_up_count = sum(card is not None for card in view.layouts[view.seat])
        remaining_flip_count = render.traits(view.rules).opening_flip_count - face_up_count
        cards_text = pluralize(remaining_flip_count, "more card" if face_up_count else "card")
        prompt = f"Turn up {cards_text} to start. Tap a lit one."
    elif is_auto_played:
        prompt = _as_sentence(render.move_in_words(view, view.legal[0]))
    else:
        moves = sorted(view.legal, key=lambda move: move.kind in {"discard", "pass"})
        unique_instructions = dict.fromkeys(_instruction(view, move) for move in moves)
        prompt = _as_sentence(", or ".join(unique_instructions))
    buttons = [move for move, spot in spot_by_move.items() if not spot]
    has_choice = must_find_slot or len(view.legal) > 1
    return {
        "prompt": prompt,
        "tap_actions": tap_actions,
        "buttons": buttons,
        "has_choice": has_choice,
    }


def hint_picture(view: tg.View, hint: tg.Hint, shows_peeked_cards: bool) -> Json:
    """The hint as JSON. If the player must remember their cards, its reason leaves them out."""
    reason = hint.reason
    if not shows_peeked_cards and any(card for layout in view.known for card in layout):
        nothing_known = tuple((None,) * len(layout) for layout in view.known)
        reason = _as_sentence(render.move_in_words(evolve(view, known=nothing_known), hint.action))
    return {"reason": reason, "move": hint.action, "spot": spot_of(view.seat, hint.action)}


def _illegal_tap_actions(view: tg.View) -> Json:
    """For each slot or pile where a move is forbidden, the reason to show if it is tapped."""
    traits, slots = render.traits(view.rules), range(1, len(view.layouts[view.seat]) + 1)
    if not traits.has_ranked_slots and not traits.has_refuse_hook:  # no house rule forbids moves
        return {}
    if view.held:
        move_texts = ["discard", *(f"place {slot}" for slot in slots)]
    elif traits.has_ranked_slots:
        move_texts = ["draw", "take"]
    else:
        move_texts = ["draw", "take", *(f"flip {slot}" for slot in slots)]
    illegal_moves = (tg.Action(text) for text in move_texts if text not in view.legal)
    return {
        str(spot_of(view.seat, move)): {"refusal_reason": _refusal_reason(view, move)}
        for move in illegal_moves
    }


def _refusal_reason(view: tg.View, move: tg.Action) -> str:
    if explanation := render.explain_illegal_move(view, move):
        return explanation
    try:
        view.sample(Random(0)).apply(move)  # try it on a copy, to get the engine's reason
    except tg.IllegalAction as error:
        return _as_sentence(error.message.partition("; legal now")[0])
    return ""


def _instruction(view: tg.View, move: tg.Action) -> str:
    held_text = _card_label(view.held)
    top_discard_text = _card_label(view.discard[-1] if view.discard else None)
    return {
        "draw": "tap the stock to draw",
        "take": f"take the {top_discard_text} from the discards",
        "flip": "tap a face-down card to turn it up",
        "place": f"tap one of your cards to swap in the {held_text}"
        if not render.traits(view.rules).has_ranked_slots
        else f"the {held_text} is wild, so tap any lit slot",
        "discard": "tap the discard pile to throw it away",
        "knock": "knock to go out",
        "pass": "pass",
    }[move.kind]


def _card_label(card: str | None) -> str:
    return "joker" if card == "Jk" else render.card_label(card) if card else ""


def _as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
