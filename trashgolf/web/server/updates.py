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
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.table_state import TableState
from trashgolf.web.server.turn_pictures import turn_picture
from trashgolf.web.server.visitors import Visitor

_INITIAL_MOVE_MESSAGE_COUNT = 60
_MAX_EVENTS_BETWEEN_TURNS = 300  # more than the other players at a full table can make
_GAME_END_TYPES = {"stop", "forfeit", "game_end"}


class UpdateBuilder:
    """What one browser has been sent so far, from which its next update is built.

    An update has the whole state, except that `setup` (the rules and options), `move_messages`
    and `seat_messages` (on changes of seats) are sent only once.
    """

    def __init__(self, visitor: Visitor, invitation: Json) -> None:
        self._visitor, self._invitation = visitor, invitation
        self._last_setup_inputs: object = None
        self._next_record_index = 0
        self._sent_seat_message_count: int | None = None

    def next_update(self, session: TableSession, present_visitors: Sequence[Visitor]) -> Json:
        state = session.state
        seat_index = state.seat_of(self._visitor)
        # The page sends the version back with each command, so that a stale one can be refused.
        update: Json = {"phase": session.phase, "state_version": session.state_version}
        update["own_seat"] = seat_index
        update |= _seating_fields(state, self._visitor, present_visitors)
        update["finished_game_count"] = session.finished_game_count
        game_number, is_lobby = state.game_number, session.phase == "lobby"
        setup_inputs = (game_number, is_lobby, len(state.seats), state.game_name, state.rule_texts)
        if self._last_setup_inputs != setup_inputs:
            self._last_setup_inputs, self._next_record_index = setup_inputs, 0
            update["setup"] = self._setup_fields(session)
        sent_count = self._sent_seat_message_count
        self._sent_seat_message_count = len(session.seat_messages)
        update["seat_messages"] = [] if sent_count is None else session.seat_messages[sent_count:]
        if not is_lobby:
            update |= _game_fields(session, seat_index)
            update["move_messages"] = self._unsent_move_messages(session)
        return update

    def _setup_fields(self, session: TableSession) -> Json:
        state = session.state
        is_lobby = session.phase == "lobby"
        rules = state.rules_for(len(state.seats)) if is_lobby else session.game.rules
        traits = render.traits(rules)
        may_end_early = traits.counts_down or traits.target_total
        return {
            "game": state.game_name,
            "rules": rules_picture(rules),
            "round_count": None if may_end_early else rules.rounds,
            "allows_hints": state.allows_hints,
            "may_resign": may_resign(state),
            "bot_names": tg.BOTS,
            "invitation": self._invitation,
        }

    def _unsent_move_messages(self, session: TableSession) -> list[str]:
        game = session.game
        since = self._next_record_index or max(1, len(game.events) - _INITIAL_MOVE_MESSAGE_COUNT)
        records = game.seat_log(None, since=since)
        self._next_record_index = since + len(records)
        if session.is_showing_scores:  # hold back the next deal until the scores are dismissed
            score_indexes = [index for index, record in enumerate(records) if "scores" in record]
            first_hidden_index = max(score_indexes, default=-1) + 1
            records[first_hidden_index:] = [
                record
                for record in records[first_hidden_index:]
                if record["type"] in _GAME_END_TYPES
            ]
            if not game.is_over:
                self._next_record_index = since + first_hidden_index
        return [tg.narrate(record, game.players) for record in records]


def _seating_fields(
    state: TableState, visitor: Visitor, present_visitors: Sequence[Visitor]
) -> Json:
    """The seats, host and seat requests, as this visitor sees them."""
    present_ids = {other.browser_id for other in present_visitors}
    present_hosts = filter(state.is_host, present_visitors)
    host_ids = {state.host_browser_id, *(host.browser_id for host in present_hosts)}
    return {
        "is_host": state.is_host(visitor),
        "is_host_away": not any(map(state.is_host, present_visitors)),
        "is_full": state.is_full,
        "seats": [
            {
                "name": seat.name,
                "label": printable(seat.name),
                "is_person": seat.is_person,
                "bot": seat.bot_name,
                "is_away": seat.browser_id is not None and seat.browser_id not in present_ids,
                "is_host": seat.browser_id in host_ids,
                "is_ready": index in state.ready_seats,
                "is_being_transferred": seat.next_browser_id is not None,
                "will_be_yours": seat.next_browser_id == visitor.browser_id,
                "was_yours": visitor.browser_id in seat.former_browser_ids,
            }
            for index, seat in enumerate(state.seats)
        ],
        "seat_requests": [
            {
                "name": request.seat_name,
                "confirmation_code": request.confirmation_code,
                "is_yours": request.browser_id == visitor.browser_id,
            }
            for request in state.seat_requests
        ],
    }


def _standings_sentence(game: tg.Game) -> str:
    """The final totals as a sentence. Empty after a single round, whose working shows them."""
    ranking = sorted(zip(game.totals, game.players, strict=True))
    totals_text = ", ".join(f"{total} for {printable(name)}" for total, name in ranking)
    total_label = render.rulebook_for(game.rules).total_label
    return f"Final {total_label}s: {totals_text}." if len(game.scores) > 1 else ""


def _game_fields(session: TableSession, seat_index: int | None) -> Json:
    game, frame = session.game, session.last_scored_frame
    fields: Json = {"scores": game.scores, "totals": game.totals}
    if game.outcome:
        fields |= {
            "result": result_text(game),
            "winners": game.winners,
            "standings": _standings_sentence(game),
        }
    if frame and session.is_showing_scores:
        sentence = next(
            tg.narrate(record, game.players) for record in frame.records if "scores" in record
        )
        table = table_picture(frame.scene, frame.records)
        round_end_text = f"{sentence} {finishers_sentence(frame, game.rules)}".strip()
        return fields | {
            "table": table,
            "working": working_lines(frame, game.rules),
            "round_end_text": round_end_text,
        }
    view, shows_peeks = game.view(seat_index), session.shows_peeked_cards
    recent_records = game.seat_log(None, since=session.last_move_event_index + 1)
    scene = render.scene_of(view, game.players, recent_records, show_known=shows_peeks)
    fields |= {"table": table_picture(scene, recent_records), "is_last_turn": view.out is not None}
    fields["error_message"] = session.error_message  # why play cannot go on, if it cannot
    if seat_index is not None and not game.is_over:
        peek_reminder = (
            _private_cards_reminder(view, session.state.hides_peeked_cards) if shows_peeks else ""
        )
        fields["reminder"] = _lost_turn_reminder(game, seat_index) or peek_reminder
        if view.legal and not session.state.seats[seat_index].bot_name:
            fields["turn"] = turn_picture(view, session.is_auto_played(view))
    return fields


def _private_cards_reminder(view: tg.View, must_remember: bool) -> str:
    slots = [slot for slot, seen_by in enumerate(view.seen_by[view.seat], 1) if seen_by == "owner"]
    if not slots:
        return ""
    sentence = f"Only you see {'slots' if len(slots) > 1 else 'slot'} {join_words(slots)}."
    return f"{sentence} Remember them: they will soon be hidden." if must_remember else sentence


def _lost_turn_reminder(game: tg.Game, seat_index: int) -> str:
    """Say whose discard cost this seat a turn, until the seat has made its next move."""
    if not render.traits(game.rules).skipping_ranks:
        return ""
    was_skipped = False
    for event in reversed(game.events[-_MAX_EVENTS_BETWEEN_TURNS:]):
        if was_skipped and event.type == "discard":
            name, card_text = printable(game.players[event.player]), render.card_label(event.card)
            return f"{name} discarded the {card_text}, so you lost a turn."
        if event.type == "skip":
            was_skipped = event.player == seat_index
        elif event.type == "deal" or getattr(event, "player", None) == seat_index:
            break
    return ""
