"""What one browser is sent. It is made from that seat's view and the onlookers' log alone."""

from collections.abc import Sequence

import trashgolf as tg
from trashgolf import render
from trashgolf._util import listed, printable
from trashgolf.web.pictures import (
    Json,
    result_text,
    rules_picture,
    table_picture,
    who_finished,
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
        self._last_setup: object = None
        self._sent_count = 0
        self._sent_notices: int | None = None

    def picture(self, session: TableSession, present: Sequence[Visitor]) -> Json:
        config = session.config
        seat = config.seat_of(self._visitor)
        picture: Json = {"phase": session.phase, "moment": session.moment, "you": seat}
        picture |= _people(config, self._visitor, present)
        picture["finished_games"] = session.finished_games
        setup = (
            config.number,
            session.phase == "lobby",
            len(config.seats),
            config.game,
            config.rules,
        )
        if self._last_setup != setup:
            self._last_setup, self._sent_count = setup, 0
            picture["setup"] = self._setup(session)
        notices = session.notices[self._sent_notices :] if self._sent_notices is not None else []
        self._sent_notices = len(session.notices)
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
        since = self._sent_count or max(1, len(game.events) - _INITIAL_RECORDS)
        records = game.seat_log(None, since=since)
        self._sent_count = since + len(records)
        if session.shows_working:
            scored_end = max((i + 1 for i, r in enumerate(records) if "scores" in r), default=0)
            records[scored_end:] = [r for r in records[scored_end:] if r["type"] in _ENDING_EVENTS]
            self._sent_count = self._sent_count if game.is_over else since + scored_end
        return [tg.narrate(record, game.players) for record in records]


def _people(config: TableConfig, visitor: Visitor, present: Sequence[Visitor]) -> Json:
    """Who sits where, who hosts, and who asks for a seat."""
    present_keys = {each.seat_key for each in present}
    host_keys = {config.host_key, *(each.seat_key for each in present if config.is_host(each))}
    return {
        "is_host": config.is_host(visitor),
        "is_host_away": not any(map(config.is_host, present)),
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
            {"name": asked.name, "code": asked.code, "is_yours": asked.key == visitor.seat_key}
            for asked in config.requests
        ],
    }


def _standings(game: tg.Game) -> str:
    """The final totals as a sentence. Empty after a single round, whose working shows them."""
    ranked = sorted(zip(game.totals, game.players, strict=True))
    totals = ", ".join(f"{total} for {printable(name)}" for total, name in ranked)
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
            "standings": _standings(game),
        }
    if frame and session.shows_working:
        sentence = next(tg.narrate(r, game.players) for r in frame.records if "scores" in r)
        table = table_picture(frame.scene, frame.records)
        round_end = f"{sentence} {who_finished(frame, game.rules)}".strip()
        return payload | {
            "table": table,
            "working": working_lines(frame, game.rules),
            "round_end": round_end,
        }
    view, recent = game.view(seat), game.seat_log(None, since=session.last_move_start + 1)
    show_known = session.shows_known_cards
    scene = render.scene_of(view, game.players, recent, show_known=show_known)
    payload |= {"table": table_picture(scene, recent), "is_last_turn": view.out is not None}
    payload["trouble"] = session.trouble
    if seat is not None and not game.is_over:
        private = _private_cards(view, session.config.memory) if show_known else ""
        payload["reminder"] = _skipped_by(game, seat) or private
        if view.legal and not session.config.seats[seat].bot:
            payload["turn"] = turn_picture(view, session.is_auto_played(view))
    return payload


def _private_cards(view: tg.View, must_remember: bool) -> str:
    slots = [slot for slot, who in enumerate(view.seen_by[view.seat], 1) if who == "owner"]
    sentence = f"Only you see slot{'s' * (len(slots) > 1)} {listed(slots)}."
    return (sentence + " Remember them: they will soon be hidden." * must_remember) * bool(slots)


def _skipped_by(game: tg.Game, seat: int) -> str:
    """Whose card cost this seat a turn, until the seat has made its next move."""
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
