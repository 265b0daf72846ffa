"""The JSON for a player's turn: what can be tapped, and the prompt that explains it."""

from random import Random

from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util import counted
from trashgolf.web.pictures import Json, spot_of


def turn_picture(view: tg.View, is_auto_played: bool) -> Json:
    """`offers` are by spot, and `buttons` are the moves that have none."""
    spots = {move: spot_of(view.seat, move) for move in view.legal}
    is_forced = len(view.legal) == 1 and render.traits(view.rules).ranked_slots
    must_find_slot = not is_auto_played and is_forced and view.held is not None
    offers = {} if is_auto_played else _wrong_move_explanations(view)
    for move, spot in spots.items():
        if spot:
            words = None if must_find_slot else move.kind
            offers[spot] = {"move": move, "words": words, "is_lit": not must_find_slot}
    if must_find_slot:
        prompt = f"Where does the {_label(view.held)} go? Tap its slot, or else the discard pile."
    elif view.phase == "opening" and not is_auto_played:
        turned = sum(map(bool, view.layouts[view.seat]))
        cards = counted(render.traits(view.rules).flips - turned, "more card" if turned else "card")
        prompt = f"Turn up {cards} to start. Tap a lit one."
    elif is_auto_played:
        prompt = _sentence(render.move_in_words(view, view.legal[0]))
    else:
        moves = sorted(view.legal, key=lambda move: move.kind in {"discard", "pass"})
        prompt = _sentence(", or ".join(dict.fromkeys(_instruction(view, move) for move in moves)))
    buttons = [move for move, spot in spots.items() if not spot]
    is_choice = must_find_slot or len(view.legal) > 1
    return {"prompt": prompt, "offers": offers, "buttons": buttons, "is_choice": is_choice}


def hint_picture(view: tg.View, hint: tg.Hint, shows_known: bool) -> Json:
    """If the player is to remember their cards, a reason would give them away."""
    reason = hint.reason
    if not shows_known and any(map(any, view.known)):
        forgetful = evolve(view, known=tuple((None,) * len(row) for row in view.known))
        reason = _sentence(render.move_in_words(forgetful, hint.action))
    return {"reason": reason, "move": hint.action, "spot": spot_of(view.seat, hint.action)}


def _wrong_move_explanations(view: tg.View) -> Json:
    """Why not, for each slot or pile where a rule of fit or a house rule forbids a move."""
    traits, slots = render.traits(view.rules), range(1, len(view.layouts[view.seat]) + 1)
    if not traits.ranked_slots and not traits.refuses:
        return {}
    moves = ["discard", *(f"place {slot}" for slot in slots)] if view.held else ["draw", "take"]
    moves += [f"flip {slot}" for slot in slots if not view.held and not traits.ranked_slots]
    wrong = (tg.Action(move) for move in moves if move not in view.legal)
    return {str(spot_of(view.seat, move)): {"why": _why_not(view, move)} for move in wrong}


def _why_not(view: tg.View, move: tg.Action) -> str:
    if explanation := render.why_not(view, move):
        return explanation
    try:
        view.sample(Random(0)).apply(move)
    except tg.IllegalAction as error:
        return _sentence(error.message.partition("; legal now")[0])
    return ""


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
