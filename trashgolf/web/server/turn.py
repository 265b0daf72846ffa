"""The JSON for a player's turn: what can be tapped, and the prompt that explains it."""

import trashgolf as tg
from trashgolf import render
from trashgolf.web.pictures import Json, spot_of


def turn_picture(view: tg.View, is_auto_played: bool) -> Json:
    """`offers` are by spot, and `buttons` are the moves that have none."""
    spots = {move: spot_of(view.seat, move) for move in view.legal}
    is_forced = len(view.legal) == 1 and render.traits(view.rules).ranked_slots
    must_find_slot = not is_auto_played and is_forced and view.held is not None
    offers = _wrong_move_explanations(view) if must_find_slot else {}
    for move, spot in spots.items():
        if spot:
            words = None if must_find_slot else move.kind
            offers[spot] = {"move": move, "words": words, "is_lit": not must_find_slot}
    if must_find_slot:
        prompt = f"Where does the {_label(view.held)} go? Tap its slot, or else the discard pile."
    elif is_auto_played:
        prompt = _sentence(render.move_in_words(view, view.legal[0]))
    else:
        moves = sorted(view.legal, key=lambda move: move.kind in {"discard", "pass"})
        prompt = _sentence(", or ".join(dict.fromkeys(_instruction(view, move) for move in moves)))
    buttons = [move for move, spot in spots.items() if not spot]
    is_choice = must_find_slot or len(view.legal) > 1
    return {"prompt": prompt, "offers": offers, "buttons": buttons, "is_choice": is_choice}


def _wrong_move_explanations(view: tg.View) -> Json:
    """An explanation for each wrong slot or pile, for a child who is learning where cards go."""
    slots = range(1, len(view.layouts[view.seat]) + 1)
    moves = map(tg.Action, ["discard", *(f"place {slot}" for slot in slots)])
    return {str(spot_of(view.seat, move)): {"why": render.why_not(view, move)} for move in moves}


def _instruction(view: tg.View, move: tg.Action) -> str:
    held = _label(view.held)
    return {
        "draw": "tap the stock to draw",
        "take": f"take the {_label(view.discard[-1] if view.discard else None)} from the discards",
        "flip": "tap a face-down card to turn it up",
        "place": f"tap one of your cards to swap in the {held}"
        if not render.traits(view.rules).ranked_slots
        else f"the {held} is wild, so tap any lit slot",
        "discard": "tap the discard pile to throw it away",
        "knock": "knock to go out",
        "pass": "pass",
    }[move.kind]


def _label(card: str | None) -> str:
    return "joker" if card == "Jk" else render.card_label(card) if card else ""


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
