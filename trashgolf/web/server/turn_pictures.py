"""The JSON for a player's turn: what can be tapped, and the prompt that explains it.

A spot is a slot or a pile that can be tapped.
`ranked_slots` means Trash or Garbage, where each slot is for one rank.
"""

from random import Random

from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util import pluralize
from trashgolf.web.pictures import Json, spot_of


def turn_picture(view: tg.View, is_auto_played: bool) -> Json:
    """The turn as JSON. `is_auto_played` marks a forced move, which the server will make."""
    spots = {move: spot_of(view.seat, move) for move in view.legal}
    is_forced = len(view.legal) == 1 and render.traits(view.rules).ranked_slots
    # A player who makes a forced move by hand is not shown where the card goes.
    must_find_slot = not is_auto_played and is_forced and view.held is not None
    tap_actions = {} if is_auto_played else _wrong_move_explanations(view)
    for move, spot in spots.items():
        if spot:
            description = None if must_find_slot else move.kind
            tap_actions[spot] = {
                "move": move,
                "description": description,
                "is_highlighted": not must_find_slot,
            }
    if must_find_slot:
        held = _card_label(view.held)
        prompt = f"Where does the {held} go? Tap its slot, or else the discard pile."
    elif view.phase == "opening" and not is_auto_played:
        face_up_count = sum(card is not None for card in view.layouts[view.seat])
        flips_left = render.traits(view.rules).flips - face_up_count
        cards = pluralize(flips_left, "more card" if face_up_count else "card")
        prompt = f"Turn up {cards} to start. Tap a lit one."
    elif is_auto_played:
        prompt = _sentence(render.move_in_words(view, view.legal[0]))
    else:
        moves = sorted(view.legal, key=lambda move: move.kind in {"discard", "pass"})
        prompt = _sentence(", or ".join(dict.fromkeys(_instruction(view, move) for move in moves)))
    buttons = [move for move, spot in spots.items() if not spot]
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
        reason = _sentence(render.move_in_words(evolve(view, known=nothing_known), hint.action))
    return {"reason": reason, "move": hint.action, "spot": spot_of(view.seat, hint.action)}


def _wrong_move_explanations(view: tg.View) -> Json:
    """For each slot or pile where a move is forbidden, the reason to show if it is tapped."""
    traits, slots = render.traits(view.rules), range(1, len(view.layouts[view.seat]) + 1)
    if not traits.ranked_slots and not traits.has_refuse_hook:  # no house rule forbids moves
        return {}
    moves = ["discard", *(f"place {slot}" for slot in slots)] if view.held else ["draw", "take"]
    if not view.held and not traits.ranked_slots:
        moves += [f"flip {slot}" for slot in slots]
    illegal_moves = (tg.Action(move) for move in moves if move not in view.legal)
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
        return _sentence(error.message.partition("; legal now")[0])
    return ""


def _instruction(view: tg.View, move: tg.Action) -> str:
    held = _card_label(view.held)
    top_discard = _card_label(view.discard[-1] if view.discard else None)
    return {
        "draw": "tap the stock to draw",
        "take": f"take the {top_discard} from the discards",
        "flip": "tap a face-down card to turn it up",
        "place": f"tap one of your cards to swap in the {held}"
        if not render.traits(view.rules).ranked_slots
        else f"the {held} is wild, so tap any lit slot",
        "discard": "tap the discard pile to throw it away",
        "knock": "knock to go out",
        "pass": "pass",
    }[move.kind]


def _card_label(card: str | None) -> str:
    return "joker" if card == "Jk" else render.card_label(card) if card else ""


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
