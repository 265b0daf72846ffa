"""`describe_moves`, the sentence in which a prompt offers the legal moves and their keys."""

from collections.abc import Sequence
from random import Random

import attrs

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words

UNKNOWN_CARD = "??"  # in a recording, a card that nobody has named


def describe_moves(view: tg.View, use_symbols: bool, asks_for_forced_moves: bool = False) -> str:
    """The legal moves in a sentence, each with its key. `use_symbols` allows suit symbols."""
    traits = render.traits(view.rules)
    # In Trash, people who make their own forced moves must find the slot, so list every slot.
    if asks_for_forced_moves and traits.has_ranked_slots:
        view = attrs.evolve(view, legal=_possible_trash_moves(view))
    held_text = _card_text(view.held, use_symbols) if view.held else ""
    slots_text = _format_numbers([action.slot for action in view.legal if action.slot])
    if view.phase == "opening":
        face_up_count = sum(card is not None for card in view.layouts[view.seat])
        flips_left_text = (
            f"{traits.opening_flip_count - face_up_count}{' more' if face_up_count else ''}"
        )
        return f"Turn up {flips_left_text} of your cards to start: flip one [{slots_text}]."
    phrases = []
    if "draw" in view.legal:
        phrases.append("draw from the stock [d]")
    if "take" in view.legal:
        phrases.append(f"take {_card_text(view.discard[-1], use_symbols)} [t]")
    if slots_text:
        move_text = f"place {held_text} in a slot" if held_text else "flip a card"
        phrases.append(f"{move_text} [{slots_text}]")
    if "discard" in view.legal:
        must_flip = _must_flip_after_discard(view)
        phrases.append("discard it and flip a card [x]" if must_flip else "discard it [x]")
    if "pass" in view.legal:
        phrases.append("pass [p]")
    if "knock" in view.legal:
        phrases.append("knock to go out [k]")
    sentence = join_words(phrases, "or")
    return f"{_going_out_warning(view)}{sentence[0].upper()}{sentence[1:]}."


def _card_text(card: str, use_symbols: bool) -> str:
    return "the card" if card == UNKNOWN_CARD else render.card_label(card, use_symbols)


def _possible_trash_moves(view: tg.View) -> tuple[tg.Action, ...]:
    """The moves that could be legal if the cards' ranks are ignored."""
    place_moves = [f"place {slot}" for slot in range(1, len(view.layouts[view.seat]) + 1)]
    first_moves = ["draw", "take"] if view.discard else ["draw"]
    moves = [*place_moves, "discard"] if view.held else first_moves
    return tuple(map(tg.Action, moves))


def _must_flip_after_discard(view: tg.View) -> bool:
    if render.traits(view.rules).has_ranked_slots:
        return False
    trial_game = view.sample(Random(0))
    trial_game.apply("discard")
    return trial_game.view(None).phase == "flip" and "pass" not in trial_game.legal_actions()


def _going_out_warning(view: tg.View) -> str:
    if view.out is not None:
        return "Last turn! "
    face_down_slots = [slot for slot, card in enumerate(view.layouts[view.seat], 1) if card is None]
    traits = render.traits(view.rules)
    if len(face_down_slots) == 1 and not traits.has_ranked_slots:
        verbs = "flipping" if traits.hides_draws else "flipping or covering"
        return f"Slot {face_down_slots[0]} is your last face down: {verbs} it puts you out. "
    return ""


def _format_numbers(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]}-{numbers[-1]}"
    return " ".join(map(str, numbers))
