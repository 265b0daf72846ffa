"""Records, results, chances and warnings in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from trashgolf._util.wording import join_words, pluralize, printable
from trashgolf.core.cards import UNKNOWN
from trashgolf.core.cards import card_label as card_label  # noqa: PLC0414 - for the CLI too
from trashgolf.core.events import Event
from trashgolf.replay.report import Report

MADE_UP_WARNING = "cards that nobody named were made up, so the result may be wrong"

_TEMPLATE_BY_RECORD_TYPE = {
    "deal": "Round {round}: {dealer} deals{turned_up}.",
    "peek": "{player} peeks at {slots}{seen}.",
    "draw": "{player} draws {card}.",
    "take": "{player} takes {card} from the discard pile.",
    "discard": "{player} discards {card}.",
    "pass": "{player} passes.",
    "knock": "{player} knocks.",
    "place": "{player} puts {card} in slot {slot}, replacing {replaced}.",
    "flip": "{player} flips slot {slot}: {card}.",
    "out": "{player} is out.",
    "skip": "{player} is skipped.",
    "reveal": "{player} reveals {cards}.",
    "reshuffle": "The discard pile is shuffled into a new stock of {stock}.",
    "round_end": "Round {round} is over{reason}.",
    "stop": "The table agrees to stop.",
    "forfeit": "{player} {reason}.",
    "game_end": "{winners}",
}
_REASON_PHRASES = {
    "out": "",
    "limit": ": it reached the limit on turns",
    "blocked": ": no card left in play fits any layout",
    "resign": "resigns",
    "timeout": "forfeits by taking too long",
    "crash": "forfeits by crashing",
    "illegal": "forfeits by an illegal move",
}


def narrate(
    event: Event | Mapping[str, Any], players: Sequence[str], *, symbols: bool = True
) -> str:
    """Return an event, or a record of a seat log, as a sentence. A hidden card is "a card".

    `players` are the seats' names. Without `symbols`, cards are written in ASCII.

    >>> game = tg.new_game("trash", players=["Ann", "Bob"], seed=1)
    >>> game.apply("draw")
    >>> tg.narrate(game.seat_log(1)[-1], game.players)
    'Ann draws a card.'
    """
    record = event.to_dict() if isinstance(event, Event) else event
    if record["type"] == "seat_header":
        return f"A game of {record['game']} for {join_words(map(printable, players))}."
    fields = dict(record)
    for key, value in record.items():
        if key in {"player", "dealer"}:
            fields[key] = printable(players[value])
        elif key in {"card", "replaced"}:
            fields[key] = _card_text(value, symbols) if value else "a card"
        elif key == "cards":
            fields[key] = _cards_text([card for card in value if card], symbols)
            fields["seen"] = f": {fields[key]}" if fields[key] else ""
            noun = "slots" if len(value) > 1 else "slot"
            fields["slots"] = f"{noun} {join_words(record['slots'])}"
        elif key == "upcard":
            fields["turned_up"] = f" and turns up {_card_text(value, symbols)}" if value else ""
        elif key == "stock":
            fields[key] = pluralize(value, "card")
        elif key == "reason":
            fields[key] = _REASON_PHRASES.get(value)
        elif key == "winners":
            fields[key] = winners_sentence(players, value)
    if record["type"] == "place" and record["card"] is None:
        fields["card"] = "a card face down"
    return _TEMPLATE_BY_RECORD_TYPE[record["type"]].format_map(fields)


def _card_text(card: str, use_suit_symbols: bool) -> str:
    return "an unknown card" if card == UNKNOWN else card_label(card, use_suit_symbols)


def _cards_text(cards: Sequence[str], use_suit_symbols: bool) -> str:
    if len(cards) > 1 and set(cards) == {UNKNOWN}:
        return pluralize(len(cards), "unknown card")
    return join_words(_card_text(card, use_suit_symbols) for card in cards)


def cards_needed_text(names: Sequence[str], slots_by_seat: Mapping[int, Sequence[int]]) -> str:
    """Return text such as `Ann's card in slot 3, and Bob's cards in slots 1 and 2`."""
    phrases = []
    for seat, slots in slots_by_seat.items():
        nouns = "cards in slots" if len(slots) > 1 else "card in slot"
        phrases.append(f"{printable(names[seat])}'s {nouns} {join_words(slots)}")
    return ", and ".join(phrases)


def unjudged_sentence(choice_count: int) -> str:
    return (
        f"{pluralize(choice_count, 'choice')} could not be judged, as an unknown card was in play"
    )


def unfinished_sentence(game: Any) -> str:
    """Return a sentence on the state of a `Game` that is not over."""
    if needed_text := cards_needed_text(game.players, game.needed):
        return f"Unfinished: round {game.round} cannot be scored without {needed_text}."
    return f"Unfinished, in round {game.round}."


def winners_sentence(names: Sequence[str], winners: Sequence[int]) -> str:
    winner_names = join_words(printable(names[seat]) for seat in winners)
    return f"{winner_names} wins." if len(winners) == 1 else f"{winner_names} share the win."


def caveat(report: Report, with_stack: bool = True) -> str:
    """Return what a reader should know before trusting a valid game's result. It may be empty."""
    parts = ["recorded from real cards"] if report.recorded else []
    if report.made_up:
        parts.append(MADE_UP_WARNING)
    if report.stacked and with_stack and not report.recorded:
        parts.append("the deck was stacked")
    if report.rules:
        parts.append(f"rules that are not the defaults: {report.rules}")
    if report.unwitnessed:
        records_text = pluralize(report.unwitnessed, "record")
        parts.append(f"the seat log stops early, so it does not vouch for the last {records_text}")
    return "; ".join(parts)


def percent(chance: float) -> str:
    """Format a chance as a percentage. Only a certainty is written as 0% or 100%."""
    if 0 < chance <= 0.005 or 0.995 <= chance < 1:
        return "under 1%" if chance < 0.5 else "over 99%"
    return f"{chance:.0%}"
