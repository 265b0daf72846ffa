"""Reading input at the prompt: line editing, shortcut keys, and the list of legal moves."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from random import Random

import attrs

import trashgolf as tg
from trashgolf import render
from trashgolf._util import is_terminal, join_words

UNKNOWN_CARD = "??"

_WORD_BY_SHORTCUT = {"d": "draw", "t": "take", "x": "discard", "p": "pass", "k": "knock"}
_WORD_BY_SHORTCUT |= {"q": "quit", "?": "help", "h": "help", "exit": "quit"}
_SLOT_SHORTCUT = re.compile(r"([pf]?) ?([0-9]{1,9})")  # as in 3, p3 (place) or f 3 (flip)


def read_line(prompt: str, completions: Sequence[str]) -> str | None:
    """Read a line, in lower case with single spaces. Return None at the end of input."""
    prompt = prompt.encode(sys.stderr.encoding, "backslashreplace").decode(sys.stderr.encoding)
    try:
        if is_terminal(sys.stdout) and is_terminal(sys.stderr):
            _complete_with(completions)
            line = input(prompt)
        else:
            # `input` would put the prompt among the results.
            print(prompt, end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):
                raise EOFError
    except EOFError:
        print(file=sys.stderr)
        return None
    except UnicodeDecodeError:
        return "\ufffd"
    return " ".join(line.lower().split())


def _complete_with(words: Sequence[str]) -> None:
    def complete(start: str, index: int) -> str | None:
        matches = [word for word in words if word.startswith(start.lower())]
        return matches[index] if index < len(matches) else None

    with suppress(ImportError):  # Windows has no readline, and its console edits lines itself
        import readline  # noqa: PLC0415

        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
        readline.set_completer_delims("")
        readline.set_completer(complete)


def expand_shortcut(text: str, view: tg.View | None) -> str:
    """Expand a short key to its command or move. A bare number is the legal move for that slot."""
    if slot_match := _SLOT_SHORTCUT.fullmatch(text):
        legal_kinds = [action.kind for action in view.legal if action.slot] if view else []
        letter, slot = slot_match.groups()
        default_kind = legal_kinds[0] if legal_kinds else "place"
        kind = {"p": "place", "f": "flip"}.get(letter, default_kind)
        return f"{kind} {slot}"
    return _WORD_BY_SHORTCUT.get(text, text)


def with_card_labels(sentence: str, use_symbols: bool) -> str:
    """The sentence with each card in it written as people write it."""
    return re.sub(
        r"\b[2-9TJQKA][cdhs]\b", lambda card: render.card_label(card[0], use_symbols), sentence
    )


def typo_suggestion(text: str, words: Sequence[str]) -> str:
    """A question that names the word which a typo is close to, or nothing."""
    matches = get_close_matches(text, words, 1)
    return f" Did you mean {matches[0]}?" if matches else ""


def describe_moves(view: tg.View, use_symbols: bool, is_manual: bool = False) -> str:
    """The legal moves in a sentence, each with its key. `use_symbols` allows suit symbols."""
    traits = render.traits(view.rules)
    # In manual Trash (`ranked_slots`), people find the slot themselves, so list every slot.
    if is_manual and traits.ranked_slots:
        view = attrs.evolve(view, legal=_possible_trash_moves(view))
    held = _card_text(view.held, use_symbols) if view.held else ""
    slots_text = _format_numbers([action.slot for action in view.legal if action.slot])
    if view.phase == "opening":
        face_up_count = sum(card is not None for card in view.layouts[view.seat])
        flips_left = f"{traits.flips - face_up_count}{' more' if face_up_count else ''}"
        return f"Turn up {flips_left} of your cards to start: flip one [{slots_text}]."
    choices = []
    if "draw" in view.legal:
        choices.append("draw from the stock [d]")
    if "take" in view.legal:
        choices.append(f"take {_card_text(view.discard[-1], use_symbols)} [t]")
    if slots_text:
        move_text = f"place {held} in a slot" if held else "flip a card"
        choices.append(f"{move_text} [{slots_text}]")
    if "discard" in view.legal:
        must_flip = _must_flip_after_discard(view)
        choices.append("discard it and flip a card [x]" if must_flip else "discard it [x]")
    if "pass" in view.legal:
        choices.append("pass [p]")
    if "knock" in view.legal:
        choices.append("knock to go out [k]")
    sentence = join_words(choices, "or")
    return f"{_going_out_warning(view)}{sentence[0].upper()}{sentence[1:]}."


def _card_text(card: str, use_symbols: bool) -> str:
    return "the card" if card == UNKNOWN_CARD else render.card_label(card, use_symbols)


def _possible_trash_moves(view: tg.View) -> tuple[tg.Action, ...]:
    """The moves that could be legal if the cards' ranks are ignored."""
    places = [f"place {slot}" for slot in range(1, len(view.layouts[view.seat]) + 1)]
    first_moves = ["draw", "take"] if view.discard else ["draw"]
    moves = [*places, "discard"] if view.held else first_moves
    return tuple(map(tg.Action, moves))


def _must_flip_after_discard(view: tg.View) -> bool:
    if render.traits(view.rules).ranked_slots:
        return False
    trial_game = view.sample(Random(0))
    trial_game.apply("discard")
    return trial_game.view(None).phase == "flip" and "pass" not in trial_game.legal_actions()


def _going_out_warning(view: tg.View) -> str:
    if view.out is not None:
        return "Last turn! "
    face_down_slots = [slot for slot, card in enumerate(view.layouts[view.seat], 1) if card is None]
    traits = render.traits(view.rules)
    if len(face_down_slots) == 1 and not traits.ranked_slots:
        ways_out = "flipping" if traits.hides_draws else "flipping or covering"
        return f"Slot {face_down_slots[0]} is your last face down: {ways_out} it puts you out. "
    return ""


def _format_numbers(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]}-{numbers[-1]}"
    return " ".join(map(str, numbers))
