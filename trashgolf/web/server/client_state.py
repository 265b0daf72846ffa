"""What one browser is sent. It is made from that seat's view and the onlookers' log alone."""

from collections.abc import Container

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf.web.pictures import Json, result_text, rules_picture, table_picture
from trashgolf.web.server.commands import may_resign
from trashgolf.web.server.config import Visitor
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.turn import turn_picture

_INITIAL_RECORDS = 60
_MEMORY_REMINDER = "Remember your cards, as they will soon be hidden."
_ENDING_EVENTS = {"stop", "forfeit", "game_end"}


class ClientState:
    """Builds one browser's updates. Each is complete, but `setup` and `news` are not repeated."""

    def __init__(self, visitor: Visitor, invitation: Json) -> None:
        self._visitor, self._invitation = visitor, invitation
        self._setup_key: tuple[int, int] | None = None
        self._sent_count = 0

    def picture(self, session: TableSession, connected_keys: Container[str]) -> Json:
        config = session.config
        seat = config.seat_of(self._visitor)
        picture: Json = {
            "phase": session.phase,
            "moment": session.moment,
            "you": seat,
            "is_host": config.is_host(self._visitor),
            "seats": [
                {
                    "name": each.name,
                    "label": printable(each.name),
                    "is_person": bool(each.key),
                    "bot": each.bot,
                    "is_away": each.key is not None and each.key not in connected_keys,
                    "is_open": each.is_open,
                    "is_ready": index in config.ready,
                }
                for index, each in enumerate(config.seats)
            ],
        }
        if self._setup_key != (config.number, len(config.seats)):
            self._setup_key, self._sent_count = (config.number, len(config.seats)), 0
            picture["setup"] = self._setup(session)
        if session.phase == "lobby":
            return picture
        return picture | _game_state(session, seat) | {"news": self._unsent_news(session)}

    def _setup(self, session: TableSession) -> Json:
        config = session.config
        rules = session.game.rules if config.number else config.rules_for(len(config.seats))
        return {
            "game": config.game,
            "rules": rules_picture(rules),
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
        return payload | {"table": table, "working": frame.working, "round_end": sentence}
    view, recent = game.view(seat), game.seat_log(None, since=session.last_move_start + 1)
    # With the `memory` option, peeked cards are shown only until everyone has had a turn.
    show_known = not session.config.memory or view.turns < len(game.players)
    scene = render.scene_of(view, game.players, recent, show_known=show_known)
    payload |= {"table": table_picture(scene, recent), "is_last_turn": view.out is not None}
    payload["trouble"] = session.trouble
    if seat is not None and view.legal and not session.config.seats[seat].bot:
        payload["turn"] = turn_picture(view, session.is_auto_played(view))
        if session.config.memory and show_known and any(view.known[seat]):
            payload["turn"]["prompt"] = f"{_MEMORY_REMINDER} {payload['turn']['prompt']}"
    return payload
