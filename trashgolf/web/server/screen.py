"""What one browser is sent. It is made from that seat's view and the onlookers' log alone."""

from collections.abc import Container

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf.web.pictures import Json, ending, rules_picture, table_picture
from trashgolf.web.server.asking import may_resign
from trashgolf.web.server.seating import Visitor
from trashgolf.web.server.sitting import Sitting
from trashgolf.web.server.turn import turn_picture

_NEWS_AT_FIRST = 60
_REMEMBER = "Remember your cards, as they will soon be hidden."
_ENDINGS = {"stop", "forfeit", "game_end"}


class Screen:
    """Each picture is whole, except that the rules and each line of `news` are sent once."""

    def __init__(self, visitor: Visitor, invitation: Json) -> None:
        self._visitor, self._invitation = visitor, invitation
        self._set_up_for: tuple[int, int] | None = None
        self._told = 0

    def picture(self, sitting: Sitting, present: Container[str]) -> Json:
        seating = sitting.seating
        seat = seating.seat_of(self._visitor)
        picture: Json = {
            "phase": sitting.phase,
            "moment": sitting.moment,
            "you": seat,
            "is_host": seating.is_host(self._visitor),
            "seats": [
                {
                    "name": each.name,
                    "label": printable(each.name),
                    "is_person": bool(each.key),
                    "bot": each.bot,
                    "is_away": each.key is not None and each.key not in present,
                    "is_open": each.is_open,
                    "is_ready": index in seating.ready,
                }
                for index, each in enumerate(seating.seats)
            ],
        }
        if self._set_up_for != (seating.number, len(seating.seats)):
            self._set_up_for, self._told = (seating.number, len(seating.seats)), 0
            picture["setup"] = self._setup(sitting)
        if sitting.phase == "lobby":
            return picture
        return picture | _game(sitting, seat) | {"news": self._news(sitting)}

    def _setup(self, sitting: Sitting) -> Json:
        seating = sitting.seating
        rules = sitting.game.rules if seating.number else seating.rules_for(len(seating.seats))
        return {
            "game": seating.game,
            "rules": rules_picture(rules),
            "hints": seating.hints,
            "may_resign": may_resign(seating),
            "bots": tg.BOTS,
            "invitation": self._invitation,
        }

    def _news(self, sitting: Sitting) -> list[str]:
        game = sitting.game
        since = self._told or max(1, len(game.events) - _NEWS_AT_FIRST)
        records = game.seat_log(None, since=since)
        self._told = since + len(records)
        if sitting.shows_working:
            scored = max((i + 1 for i, r in enumerate(records) if "scores" in r), default=0)
            records[scored:] = [r for r in records[scored:] if r["type"] in _ENDINGS]
            self._told = self._told if game.is_over else since + scored
        return [tg.narrate(record, game.players) for record in records]


def _standings(game: tg.Game) -> str:
    """After one round, its working says as much."""
    ranked = sorted(zip(game.totals, game.players, strict=True))
    totals = ", ".join(f"{total} for {printable(name)}" for total, name in ranked)
    return f"Final {render.total_name(game.rules)}s: {totals}." if len(game.scores) > 1 else ""


def _game(sitting: Sitting, seat: int | None) -> Json:
    game, frame = sitting.game, sitting.scored
    told: Json = {"scores": game.scores, "totals": game.totals}
    if game.outcome:
        told |= {"result": ending(game), "winners": game.winners, "standings": _standings(game)}
    if frame and sitting.shows_working:
        sentence = next(tg.narrate(r, game.players) for r in frame.records if "scores" in r)
        table = table_picture(frame.scene, frame.records)
        return told | {"table": table, "working": frame.working, "round_end": sentence}
    view, recent = game.view(seat), game.seat_log(None, since=sitting.last_move + 1)
    # From memory, the cards peeked at are on show until everyone has had a turn.
    reminds = not sitting.seating.memory or view.turns < len(game.players)
    scene = render.scene_of(view, game.players, recent, reminds=reminds)
    told |= {"table": table_picture(scene, recent), "is_last_turn": view.out is not None}
    if seat is not None and view.legal and not sitting.seating.seats[seat].bot:
        told["turn"] = turn_picture(view, sitting.plays_itself(view))
        if sitting.seating.memory and reminds and any(view.known[seat]):
            told["turn"]["prompt"] = f"{_REMEMBER} {told['turn']['prompt']}"
    return told
