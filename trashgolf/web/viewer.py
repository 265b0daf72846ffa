"""`to_html`, which builds the replay viewer: one web page with all of a game's steps."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import orjson
from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util.streams import Source
from trashgolf._util.values import as_json
from trashgolf._util.wording import join_words, pluralize, printable
from trashgolf.analysis import review
from trashgolf.analysis.results import Analysis, Decision
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, read_game
from trashgolf.game.viewpoints import viewpoint
from trashgolf.render.frames import Frame, FrameBuilder, Viewpoint
from trashgolf.render.narration import caveat, narrate, unfinished_sentence, unjudged_sentence
from trashgolf.web.page import build_page
from trashgolf.web.pictures import (
    Json,
    finishers_sentence,
    result_text,
    rules_picture,
    spot_of,
    table_picture,
    working_lines,
)

_OPTIONS_SHOWN = 4


def to_html(
    game: Game | SavedGame | Source,
    *,
    seat: int | str | None = None,
    analyze: bool = False,
    reveal: bool = False,
    progress: review.Progress | None = None,
    leave_out: Collection[int] = (),
) -> str:
    """Return a web page that steps through a game, and needs no network.

    `seat` and `reveal` are as for `viewpoint`, and the page contains nothing that this viewpoint
    does not see. With `analyze`, it marks costly choices and shows better ones, and `progress` and
    `leave_out` are as for `analyze`.
    """
    from trashgolf.analysis.timeline import chances_over_time  # noqa: PLC0415 - loads NumPy

    saved = read_game(game)
    game, visibility = saved.game, viewpoint(saved, seat, reveal=reveal)
    analysis = _analysis(saved, visibility, progress, leave_out) if analyze else Analysis((), (), 0)
    steps = list(_steps(game, visibility, analysis.decisions))
    notes = [caveat(saved.report, with_stack=seat is None)]  # a seat's log shows no stack
    notes += [unjudged_sentence(analysis.unjudged)] * bool(analysis.unjudged)
    if analyze and leave_out:
        notes.append(
            f"the review leaves out {pluralize(len(leave_out), 'choice')} made for a player"
        )
    players = analysis.players if visibility.seat is None else ()
    # Most seats do not change from one step to the next, so each picture is kept once.
    pictures: dict[bytes, int] = {}
    for step in steps:
        step["seats"] = [pictures.setdefault(orjson.dumps(s), len(pictures)) for s in step["seats"]]
    names = [printable(name) for name in game.players]
    data = {
        "names": names,
        "seat": visibility.seat,
        "has_all_cards": visibility.sees_every_move,
        "reveal": visibility.sees_face_down,
        "rules": rules_picture(game.rules),
        "caveat": "; ".join(filter(None, notes)),
        "steps": steps,
        "pictures": list(map(orjson.Fragment, pictures)),
        "scores": game.scores,
        "totals": [game.at(0).totals, *(e.totals for e in game.events if e.type == "round_end")],
        "chances": chances_over_time(game, analysis.decisions),
        "is_over": game.is_over,
        "is_cut_short": not game.outcome or game.outcome.reason in {"stopped", "forfeit"},
        "result": result_text(game) or unfinished_sentence(game),
        "is_analysed": bool(analyze),
        "skill": [_skill_and_luck(player) for player in players] or None,
    }
    return build_page("viewer", f"{game.game.capitalize()}: {join_words(names)}", data)


def _analysis(
    saved: SavedGame,
    visibility: Viewpoint,
    progress: review.Progress | None,
    leave_out: Collection[int],
) -> Analysis:
    if visibility.seat is None and not visibility.sees_every_move:
        raise InvalidArgument("a choice is judged by its player's hidden cards, so name a seat")
    return review.analyze(saved, seat=visibility.seat, progress=progress, leave_out=leave_out)


def _steps(game: Game, visibility: Viewpoint, decisions: Iterable[Decision]) -> Iterator[Json]:
    """Yield a step for each deal and move, and one for the choice before each marked move."""
    decision_by_action_count = {decision.at + 1: decision for decision in decisions}
    step: Json = {}
    for frame, narration in _narrated_frames(game, visibility):
        step_verdict = None
        if decision := decision_by_action_count.pop(frame.actions, None):
            name, view = game.players[decision.player], game.at(decision.at).view(decision.player)
            step_verdict = _verdict(decision, view, name)
            if decision.mark:
                choice = {
                    "kind": "choice",
                    "text": f"{printable(name)} has a choice.",
                    "text_by_seat": {},
                }
                yield (
                    step
                    | choice
                    | {"mover": decision.player, "flights": [], "verdict": step_verdict}
                )
                step_verdict = {key: step_verdict[key] for key in ("player", "mark", "text")}
        step = table_picture(frame.scene, frame.records) | narration
        step |= {"kind": frame.kind, "actions": frame.actions}
        step |= {"working": tuple(working_lines(frame, game.rules)), "verdict": step_verdict}
        step = {key: value for key, value in step.items() if value not in (None, (), {})}
        yield step


def _narrated_frames(game: Game, visibility: Viewpoint) -> Iterator[tuple[Frame, Json]]:
    """Yield each frame with its narration, and the narration by seat if some saw less."""

    def sentences(records: Iterable[Json]) -> str:
        return " ".join(narrate(record, game.players) for record in records)

    viewers = [None, *range(len(game.players))] if visibility.sees_every_move else []
    logs = {viewer: iter(game.seat_log(viewer, since=1)) for viewer in viewers}
    # The frames include the face-down cards, because the page can switch them on and off.
    full_visibility = evolve(visibility, sees_face_down=visibility.sees_every_move)
    for frame in FrameBuilder(game, full_visibility).frames(game.events):
        records_by_viewer = {
            viewer: list(islice(log, len(frame.records))) for viewer, log in logs.items()
        }
        text_by_seat = {}
        if records_by_viewer and records_by_viewer[None] != as_json(frame.records):
            for viewer, records in records_by_viewer.items():
                if viewer is None or records != records_by_viewer[None]:
                    text_by_seat["" if viewer is None else str(viewer)] = sentences(records)
        text = f"{sentences(frame.records)} {finishers_sentence(frame, game.rules)}".strip()
        yield frame, {"text": text, "text_by_seat": text_by_seat}


def _verdict(decision: tg.Decision, view: tg.View, name: str) -> Json:
    """The analysis of one decision as JSON. `view` is what the player saw when deciding."""
    played_text, best_text = (
        render.move_in_cards(view, move) for move in (decision.played, decision.best)
    )
    chances = decision.win_chances
    ranked_moves = sorted(decision.values.items(), key=lambda pair: -pair[1])
    options = (
        f"{render.move_in_cards(view, move)} ({value:+z.2f}, {render.percent(chances[move])})"
        for position, (move, value) in enumerate(ranked_moves)
        if position < _OPTIONS_SHOWN or move in {decision.played, decision.best}
    )
    payload: Json = {"player": decision.player, "options": ", ".join(options)}
    loss = f"{max(decision.values[decision.best] - decision.values[decision.played], 0):.2f}"
    if not decision.mark:
        close_text = f"No clear error: {best_text} is rated {loss} points higher."
        equal_text = (
            "The best move." if decision.played == decision.best else "As good as any move."
        )
        return payload | {"text": close_text if float(loss) else equal_text}
    cost, text = loss, f"{printable(name)} loses {loss} points on average."
    if decision.win_loss:
        cost = f"{render.percent(decision.win_loss)} of a win"
        text = f"{printable(name)} gives away {cost}."
    return payload | {
        "mark": decision.mark,
        "loss": decision.loss,
        "severity": decision.severity,
        "text": text,
        "line": f"Round {decision.round}: {played_text} (lost {cost})",
        "played": {"words": played_text, "spot": _spot_to_mark(decision.player, decision.played)},
        "better": {"words": best_text, "spot": _spot_to_mark(decision.player, decision.best)},
        "reason": decision.reason,
    }


def _spot_to_mark(seat: int, move: tg.Action) -> str | None:
    """A discard marks the held card, since a mark on the pile would seem to mean its top card."""
    return "held" if move == "discard" else spot_of(seat, move)


def _skill_and_luck(player: tg.PlayerAnalysis) -> list[str]:
    parts = (player.skill, player.luck, player.margin)
    return [f"{player.loss:.1f}", *(f"{points:+z.1f}" for points in parts)]
