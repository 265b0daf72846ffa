"""Notes that somebody at the table would take on a game whose true cards are known."""

from itertools import islice

import trashgolf as tg
from support import positions


def rank(card):
    return card if card == "Jk" else card[0]


def forgetting(share, luck):
    return lambda card: "?" if luck.random() < share else rank(card)


def notes_on(game, write=rank):
    for event in game.events:
        record = event.to_dict()
        if event.type == "deal" and event.upcard:
            yield f"upcard {write(event.upcard)}"
        elif event.type in {"peek", "reveal"}:
            yield f"P{event.player}: {event.type} {' '.join(map(write, event.cards))}"
        elif event.type in {"draw", "flip", "place"}:
            card = record.get("replaced") or record["card"]
            yield f"P{event.player}: {event.type} {record.get('slot', '')} {write(card)}"
        elif event.type in {"take", "discard", "pass", "knock"}:
            yield f"P{event.player}: {event.type}"
        elif event.type == "round_end":
            yield event


def take_notes(game, write, after_each=lambda recorder: recorder):
    """As a table that gives each card which the recorder asks for. Returns the recorder."""
    recorder = recorder_for(game)
    for note in notes_on(game, write):
        if isinstance(note, str):
            recorder = after_each(_added(recorder, note, game))
            continue
        for _ in range(
            2 * len(game.players)
        ):  # a house rule may ask for more after the first cards
            if not recorder.game.needed:
                break
            seat, slots = next(iter(recorder.game.needed.items()))
            cards = " ".join(rank(note.layouts[seat][slot - 1]) for slot in slots)
            recorder = after_each(_added(recorder, f"P{seat}: reveal {cards}", game))
            if (
                recorder.game.needed.get(seat) == slots
            ):  # they only repeated the cards that were turned up
                recorder.add(f"P{seat}: reveal {' '.join(map(rank, note.layouts[seat]))}")
    return recorder


def _added(recorder, note, game):
    try:
        recorder.add(note)
    except tg.InvalidInput as error:
        if "first name it" in error.message:
            made = recorder.game.action_count
            discards = [e for e in game.at(made).events if e.type == "discard"]
            recorder.add(f"card {rank(discards[-1].card)}\n{note}")
        elif "give all" in error.message:
            seat, made = int(note[1 : note.index(":")]), recorder.game.round
            ends = [event for event in game.events if event.type == "round_end"]
            recorder.add(f"P{seat}: reveal {' '.join(map(rank, ends[made - 1].layouts[seat]))}")
        else:
            raise
    return recorder


def played(game, seed, moves=120):
    for _ in islice(positions(game, seed), moves):
        pass
    return game


def recorder_for(game):
    return tg.Recorder(game.game, players=len(game.players), rules=game.rules)
