"""A game as one web page. The page holds no rules, only pictures and sentences."""

import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import islice
from typing import Any

import orjson

from trashgolf._util.streams import Source
from trashgolf._util.values import as_json
from trashgolf._util.wording import listed, printable
from trashgolf.analysis import review
from trashgolf.analysis.results import Decision
from trashgolf.core.seats import checked_seat
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, read_game
from trashgolf.render.film import Audience, Camera, Frame
from trashgolf.render.narration import caveat, narrate, tell_winners
from trashgolf.render.rulebook import goal
from trashgolf.render.scene import Seat


def to_html(
    game: Game | SavedGame | Source,
    *,
    seat: int | None = None,
    analyze: bool = False,
    reveal: bool = False,
    progress: review.Progress | None = None,
) -> str:
    """Return a web page that steps through a game, and needs no network.

    With `seat`, the page contains nothing that this seat did not see. Without, `reveal` opens it
    with all cards on show. With `analyze`, it marks costly choices and shows better ones, and
    `progress` is as for `analyze`.
    """
    saved = read_game(game)
    game = saved.game
    if seat is not None:
        seat = checked_seat(seat, len(game.players))
    names = [printable(name) for name in game.players]
    pictures: dict[Seat, int] = {}
    camera = Camera(game, Audience(seat, seat is None, seat is None))
    eyes = [None, *range(len(names))] if seat is None else []
    logs = {each: iter(game.seat_log(each, since=1)) for each in eyes}
    frames = [_frame(frame, logs, names, pictures) for frame in camera.film(game.events)]
    notes = caveat(saved.report, seat)
    data = {
        "names": names,
        "seat": seat,
        "reveal": bool(reveal) and seat is None,
        "about": goal(game.rules) + (f" Note: {notes}." if notes else ""),
        "frames": frames,
        "pictures": [_picture(picture) for picture in pictures],
        "start": game.at(0).totals[0],
        "scores": game.scores,
        "totals": [event.totals for event in game.events if event.type == "round_end"],
        "result": tell_winners(game.players, game.winners) if game.is_over else "Unfinished.",
        "analysis": _analysis(saved, seat, progress) if analyze else None,
    }
    parts = {
        "title": escape(f"{game.game.capitalize()}: {listed(names)}"),
        "style": _asset("viewer.css"),
        "script": _asset("viewer.js"),
        # No text within the data can end its element, or start a comment.
        "data": orjson.dumps(data).decode().replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _asset("viewer.html"))


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _frame(
    frame: Frame,
    logs: dict[int | None, Iterator[dict[str, Any]]],
    names: list[str],
    pictures: dict[Seat, int],
) -> dict[str, Any]:
    """Most seats do not change from one frame to the next, so each picture is kept once."""
    scene = frame.scene
    text = " ".join(narrate(record, names) for record in frame.records)
    seen = {eyes: list(islice(log, len(frame.records))) for eyes, log in logs.items()}
    told = {}  # where eyes differ: for an onlooker, and each seat that saw more
    if seen and seen[None] != as_json(frame.records):
        for eyes, records in seen.items():
            if eyes is None or records != seen[None]:
                told["" if eyes is None else str(eyes)] = " ".join(
                    narrate(r, names) for r in records
                )
    data = {
        "round": scene.round,
        "actions": frame.actions,
        "kind": frame.kind,
        "player": scene.player,
        "seats": [pictures.setdefault(seat, len(pictures)) for seat in scene.seats],
        "stock": scene.stock,
        "discard": scene.top_discard,
        "holder": scene.holder,
        "held": scene.held,
        "text": text,
        "told": told or None,
        "working": frame.working or None,
    }
    return {key: value for key, value in data.items() if value is not None}


def _picture(seat: Seat) -> dict[str, Any]:
    def flags(*marks: tuple[str, bool]) -> str:
        return " ".join(name for name, is_on in marks if is_on)

    rows = [
        [
            [
                s.number,
                s.card,
                flags(("up", s.face_up), ("matched", s.matched), ("new", s.changed)),
                s.seen_by,
            ]
            for s in row
        ]
        for row in seat.rows
    ]
    return {"rows": rows, "status": seat.status, "out": seat.is_out}


def _analysis(
    game: SavedGame, seat: int | None, progress: review.Progress | None
) -> dict[str, Any]:
    """Another seat's values, and so skill and luck, rest on cards that it alone saw."""
    if seat is not None:
        return {"decisions": list(map(_decision, review.judged_decisions(game, progress, seat)))}
    analysis = review.analyze(game, progress=progress)
    players = [player.to_dict() for player in analysis.players]
    return {"decisions": list(map(_decision, analysis.decisions)), "players": players}


def _decision(decision: Decision) -> dict[str, Any]:
    return {key: value for key, value in decision.to_dict().items() if key != "line"}
