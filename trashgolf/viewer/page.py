"""A game as one web page. The page holds no rules, only pictures and sentences."""

from __future__ import annotations

import re
from html import escape
from importlib.resources import files
from typing import Any

import orjson

from trashgolf.analysis.results import Decision
from trashgolf.analysis.review import Progress, judged_decisions, review
from trashgolf.display.frames import Camera, Eyes, Frame
from trashgolf.display.rulebook import goal
from trashgolf.display.scene import Seat
from trashgolf.display.story import tell, tell_winners
from trashgolf.engine.scoring import starting_total
from trashgolf.game.game import Game
from trashgolf.game.loading import transcript_of
from trashgolf.header import checked_seat
from trashgolf.replay.canonical import as_seen
from trashgolf.replay.report import caveat, report_on
from trashgolf.replay.transcript import Transcript
from trashgolf.stream import Source
from trashgolf.text import listed, printable


def to_html(game: Game | Source, *, seat: int | None = None, analyze: bool = False) -> str:
    """Return a web page that steps through a game, and needs no network.

    With `seat`, the page contains nothing that this seat did not see. With `analyze`, it marks
    costly choices and shows better ones.
    """
    return page_of(transcript_of(game), seat, analyze)


def page_of(
    game: Transcript,
    seat: int | None,
    analyze: bool,
    reveal: bool = False,
    progress: Progress | None = None,
) -> str:
    if seat is not None:
        seat = checked_seat(seat, game.state.seats)
    header, state = game.header, game.state
    names = [printable(name) for name in header.players]
    pictures: dict[Seat, int] = {}
    camera = Camera(header, Eyes(seat, draws=seat is None, under=seat is None))
    frames = [_frame(frame, names, pictures) for frame in camera.film(state.entries())]
    notes = caveat(report_on(game), seat)
    data = {
        "names": names,
        "seat": seat,
        "reveal": reveal,
        "about": goal(header.rules) + (f" Note: {notes}." if notes else ""),
        "frames": frames,
        "pictures": [_picture(picture) for picture in pictures],
        "start": starting_total(header.rules),
        "scores": state.scores,
        "totals": [entry[-1] for entry in state.entries() if entry[0] == "round_end"],
        "result": "Unfinished." if state.legal else tell_winners(header.players, state.winners),
        "analysis": _analysis(game, seat, progress) if analyze else None,
    }
    parts = {
        "title": escape(f"{header.game.capitalize()}: {listed(names)}"),
        "style": _asset("viewer.css"),
        "script": _asset("viewer.js"),
        # No text within the data can end its element, or start a comment.
        "data": orjson.dumps(data).decode().replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _asset("viewer.html"))


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _frame(frame: Frame, names: list[str], pictures: dict[Seat, int]) -> dict[str, Any]:
    """Most seats do not change from one frame to the next, so each picture is kept once."""
    scene, first = frame.scene, frame.entries[0]
    data = {
        "round": scene.round,
        "actions": frame.actions,
        "kind": first[0],
        "player": scene.player,
        "seats": [pictures.setdefault(seat, len(pictures)) for seat in scene.seats],
        "stock": scene.stock,
        "discard": scene.top_discard,
        "holder": scene.holder,
        "held": scene.held,
        "text": " ".join(tell(entry, names, symbols=True) for entry in frame.entries),
        "secret": tell(as_seen(first, None), names, symbols=True) if first[0] == "draw" else None,
        "working": frame.working or None,
    }
    return {key: value for key, value in data.items() if value is not None}


def _picture(seat: Seat) -> dict[str, Any]:
    def flags(*marks: tuple[str, bool]) -> str:
        return " ".join(name for name, is_on in marks if is_on)

    rows = [
        [
            [s.number, s.card, flags(("up", s.face_up), ("matched", s.matched), ("new", s.changed))]
            for s in row
        ]
        for row in seat.rows
    ]
    return {"rows": rows, "status": seat.status, "out": seat.is_out}


def _analysis(game: Transcript, seat: int | None, progress: Progress | None) -> dict[str, Any]:
    """Another seat's values, and so skill and luck, rest on cards that it alone saw."""
    if seat is not None:
        return {"decisions": list(map(_decision, judged_decisions(game, progress, seat)))}
    analysis = review(game, progress)
    players = [player.to_dict() for player in analysis.players]
    return {"decisions": list(map(_decision, analysis.decisions)), "players": players}


def _decision(decision: Decision) -> dict[str, Any]:
    return {key: value for key, value in decision.to_dict().items() if key != "line"}
