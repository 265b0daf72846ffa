"""Building the state that one browser is sent, from only its seat's view and the public log."""

from collections.abc import Sequence

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, printable
from trashgolf.web.pictures import (
    Json,
    finishers_sentence,
    result_text,
    rules_picture,
    table_picture,
    working_lines,
)
from trashgolf.web.server.commands import may_resign
from trashgolf.web.server.config import TableConfig, Visitor
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.turn import turn_picture

_INITIAL_RECORDS = 60
_RECORDS_BETWEEN_TURNS = 300  # enough for the others at a full table
_ENDING_EVENTS = {"stop", "forfeit", "game_end"}


class ClientState:
    """Builds one browser's updates. Each is complete, but `setup` and `news` are not repeated."""

    def __init__(self, visitor: Visitor, invitation: Json) -> None:
        self._visitor, self._invitation = visitor, invitation
        self._last_setup_key: object = None
        self._records_sent = 0
        self._notices_sent: int | None = None

    def picture(self, session: TableSession, present_visitors: Sequence[Visitor]) -> Json:
        config = session.config
        seat = config.seat_of(self._visitor)
        picture: Json = {"phase": session.phase, "moment": session.moment, "you": seat}
        picture |= _seating_state(config, self._visitor, present_visitors)
        picture["finished_games"] = session.finished_games
        setup_key = (
            config.number,
            session.phase == "lobby",
            len(config.seats),
            config.game,
            config.rules,
        )
        if self._last_setup_key != setup_key:
            self._last_setup_key, self._records_sent = setup_key, 0
            picture["setup"] = self._setup(session)
        notices = session.notices[self._notices_sent :] if self._notices_sent is not None else []
        self._notices_sent = len(session.notices)
        picture["notices"] = notices
        if session.phase == "lobby":
            return picture
        return picture | _game_state(session, seat) | {"news": self._unsent_news(session)}

    def _setup(self, session: TableSession) -> Json:
        config = session.config
        rules = (
            config.rules_for(len(config.seats)) if session.phase == "lobby" else session.game.rules
        )
        traits = render.traits(rules)
        return {
            "game": config.game,
            "rules": rules_picture(rules),
            "rounds": None if traits.counts_down or traits.target else rules.rounds,
            "hints": config.hints,
            "may_resign": may_resign(config),
            "bots": tg.BOTS,
            "invitation": self._invitation,
        }

    def _unsent_news(self, session: TableSession) -> list[str]:
        game = session.game
        since = self._records_sent or max(1, len(game.events) - _INITIAL_RECORDS)
        records = game.seat_log(None, since=since)
        self._records_sent = since + len(records)
        if session.shows_working:  # hold back the next deal until the scores are dismissed
            scored_end = max((i + 1 for i, r in enumerate(records) if "scores" in r), default=0)
            records[scored_end:] = [r for r in records[scored_end:] if r["type"] in _ENDING_EVENTS]
            self._records_sent = self._records_sent if game.is_over else since + scored_end
        return [tg.narrate(record, game.players) for record in records]


def _seating_state(
    config: TableConfig, visitor: Visitor, present_visitors: Sequence[Visitor]
) -> Json:
    """The seats, the host and the requests for seats, as this visitor sees them."""
    present_keys = {other.seat_key for other in present_visitors}
    host_keys = {
        config.host_key,
        *(other.seat_key for other in present_visitors if config.is_host(other)),
    }
    return {
        "is_host": config.is_host(visitor),
        "is_host_away": not any(map(config.is_host, present_visitors)),
        "is_full": config.is_full,
        "seats": [
            {
                "name": seat.name,
                "label": printable(seat.name),
                "is_person": bool(seat.key),
                "bot": seat.bot,
                "is_away": seat.key is not None and seat.key not in present_keys,
                "is_host": seat.key in host_keys,
                "is_ready": index in config.ready,
                "is_passing": seat.next_key is not None,
                "will_be_yours": seat.next_key == visitor.seat_key,
                "was_yours": visitor.seat_key in seat.former_keys,
            }
            for index, seat in enumerate(config.seats)
        ],
        "requests": [
            {"name": other.name, "code": other.code, "is_yours": other.key == visitor.seat_key}
            for other in config.requests
        ],
    }


def _standings_sentence(game: tg.Game) -> str:
    """The final totals as a sentence. Empty after a single round, whose working shows them."""
    ranking = sorted(zip(game.totals, game.players, strict=True))
    totals = ", ".join(f"{total} for {printable(name)}" for total, name in ranking)
    return (
        f"Final {render.rulebook_for(game.rules).total}s: {totals}." if len(game.scores) > 1 else ""
    )


def _game_state(session: TableSession, seat: int | None) -> Json:
    game, frame = session.game, session.last_scored_frame
    payload: Json = {"scores": game.scores, "totals": game.totals}
    if game.outcome:
        payload |= {
            "result": result_text(game),
            "winners": game.winners,
            "standings": _standings_sentence(game),
        }
    if frame and session.shows_working:
        sentence = next(
            tg.narrate(record, game.players) for record in frame.records if "scores" in record
        )
        table = table_picture(frame.scene, frame.records)
        round_end = f"{sentence} {finishers_sentence(frame, game.rules)}".strip()
        return payload | {
            "table": table,
            "working": working_lines(frame, game.rules),
            "round_end": round_end,
        }
    view, recent_records = game.view(seat), game.seat_log(None, since=session.last_move_start + 1)
    show_known = session.shows_known_cards
    scene = render.scene_of(view, game.players, recent_records, show_known=show_known)
    payload |= {"table": table_picture(scene, recent_records), "is_last_turn": view.out is not None}
    payload["trouble"] = session.error_message
    if seat is not None and not game.is_over:
        reminder = _private_cards_reminder(view, session.config.memory) if show_known else ""
        payload["reminder"] = _skip_reminder(game, seat) or reminder
        if view.legal and not session.config.seats[seat].bot:
            payload["turn"] = turn_picture(view, session.is_auto_played(view))
    return payload


def _private_cards_reminder(view: tg.View, must_remember: bool) -> str:
    slots = [slot for slot, seen_by in enumerate(view.seen_by[view.seat], 1) if seen_by == "owner"]
    sentence = f"Only you see slot{'s' * (len(slots) > 1)} {join_words(slots)}."
    return (sentence + " Remember them: they will soon be hidden." * must_remember) * bool(slots)


def _skip_reminder(game: tg.Game, seat: int) -> str:
    """Say whose discard cost this seat a turn, until the seat has made its next move."""
    was_skipped = False
    for event in reversed(
        game.events[-_RECORDS_BETWEEN_TURNS:] if render.traits(game.rules).skipping_ranks else ()
    ):
        if was_skipped and event.type == "discard":
            name, card = printable(game.players[event.player]), render.card_label(event.card)
            return f"{name} discarded the {card}, so you lost a turn."
        if event.type == "skip":
            was_skipped = event.player == seat
        elif event.type == "deal" or getattr(event, "player", None) == seat:
            break
    return ""
