"""A game as one web page. The page holds no rules, only pictures and sentences."""

from collections.abc import Iterable, Iterator
from itertools import islice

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
from trashgolf.render.narration import caveat, narrate
from trashgolf.web.page import page
from trashgolf.web.pictures import Json, ending, rules_picture, table_picture
from trashgolf.web.verdicts import skill_and_luck, verdict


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
    decisions, players = _analysis(saved, seat, progress) if analyze else ((), None)
    steps = list(_steps(game, seat, decisions))
    # Most seats do not change from one step to the next, so each picture is kept once.
    pictures: dict[bytes, int] = {}
    for step in steps:
        step["seats"] = [pictures.setdefault(orjson.dumps(s), len(pictures)) for s in step["seats"]]
    names = [printable(name) for name in game.players]
    data = {
        "names": names,
        "seat": seat,
        "reveal": bool(reveal) and seat is None,
        "rules": rules_picture(game.rules),
        "caveat": caveat(saved.report, seat),
        "steps": steps,
        "pictures": list(map(orjson.Fragment, pictures)),
        "scores": game.scores,
        "totals": [game.at(0).totals, *(e.totals for e in game.events if e.type == "round_end")],
        "is_over": game.is_over,
        "is_cut_short": not game.outcome or game.outcome.reason in {"stopped", "forfeit"},
        "result": ending(game) or f"Unfinished: the replay ends in round {game.round}.",
        "is_analysed": bool(analyze),
        "skill": players,
    }
    return page("viewer", f"{game.game.capitalize()}: {listed(names)}", data)


def _analysis(
    saved: SavedGame, seat: int | None, progress: review.Progress | None
) -> tuple[Iterable[Decision], list[list[str]] | None]:
    """Another seat's values, and so skill and luck, rest on cards that it alone saw."""
    if seat is not None:
        return review.judged_decisions(saved, progress, seat), None
    analysis = review.analyze(saved, progress=progress)
    return analysis.decisions, [skill_and_luck(player) for player in analysis.players]


def _steps(game: Game, seat: int | None, decisions: Iterable[Decision]) -> Iterator[Json]:
    """One for each deal and move, and before a marked move one for the choice as it stood."""
    by_actions = {decision.at + 1: decision for decision in decisions}
    step: Json = {}
    for frame, words in _narrated(game, seat):
        judged = None
        if decision := by_actions.pop(frame.actions, None):
            name, view = game.players[decision.player], game.at(decision.at).view(decision.player)
            judged = verdict(decision, view, name)
            if decision.mark:
                choice = {"kind": "choice", "text": f"{printable(name)} has a choice.", "told": {}}
                yield step | choice | {"mover": decision.player, "flights": [], "verdict": judged}
                judged = {key: judged[key] for key in ("player", "mark", "text")}
        step = table_picture(frame.scene, frame.records) | words
        step |= {"kind": frame.kind, "actions": frame.actions}
        step |= {"working": frame.working, "verdict": judged}
        step = {key: value for key, value in step.items() if value not in (None, (), {})}
        yield step


def _narrated(game: Game, seat: int | None) -> Iterator[tuple[Frame, Json]]:
    """`told` has other words where eyes differ: for an onlooker, and each seat that saw more."""

    def sentences(records: Iterable[Json]) -> str:
        return " ".join(narrate(record, game.players) for record in records)

    eyes = [None, *range(len(game.players))] if seat is None else []
    logs = {each: iter(game.seat_log(each, since=1)) for each in eyes}
    for frame in Camera(game, Audience(seat, seat is None, seat is None)).film(game.events):
        seen = {each: list(islice(log, len(frame.records))) for each, log in logs.items()}
        told = {}
        if seen and seen[None] != as_json(frame.records):
            for each, records in seen.items():
                if each is None or records != seen[None]:
                    told["" if each is None else str(each)] = sentences(records)
        yield frame, {"text": sentences(frame.records), "told": told}
