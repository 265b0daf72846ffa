"""`to_html`, which builds the replay viewer: one web page with all of a game's steps.

A step is one screen of the viewer, as JSON. A verdict is the analysis of one decision, and its
mark, if it has one, says how bad it was. A spot is a pile or a slot.
`assets/types.js` describes the JSON's keys.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import orjson
from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util.conversion import as_json
from trashgolf._util.streams import Source
from trashgolf._util.wording import join_words, pluralize, printable
from trashgolf.analysis import review
from trashgolf.analysis.results import Analysis, Decision
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, read_game
from trashgolf.game.viewpoints import viewpoint as choose_viewpoint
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

_TOP_MOVE_COUNT = 4
_NO_ANALYSIS = Analysis(players=(), decisions=(), unjudged=0)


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

    `seat` and `reveal` are as for `tg.viewpoint`, and the page contains nothing that this viewpoint
    does not see. With `analyze`, it marks costly choices and shows better ones, and `progress` and
    `leave_out` are as for `tg.analyze`.
    """
    from trashgolf.analysis.timeline import chances_over_time  # noqa: PLC0415 - loads NumPy

    saved_game = read_game(game)
    game, viewpoint = saved_game.game, choose_viewpoint(saved_game, seat, reveal=reveal)
    analysis = (
        _analyze_from_viewpoint(saved_game, viewpoint, progress, leave_out)
        if analyze
        else _NO_ANALYSIS
    )
    steps = list(_build_steps(game, viewpoint, analysis.decisions))
    caveats = [caveat(saved_game.report, with_stack=seat is None)]  # a seat's log shows no stack
    if analysis.unjudged:
        caveats.append(unjudged_sentence(analysis.unjudged))
    if analyze and leave_out:
        caveats.append(
            f"the review leaves out {pluralize(len(leave_out), 'choice')} made for a player"
        )
    player_analyses = analysis.players if viewpoint.seat is None else ()
    # Most seats do not change from one step to the next, so steps refer to shared pictures.
    index_by_picture_json: dict[bytes, int] = {}
    for step in steps:
        picture_jsons = map(orjson.dumps, step.pop("seats"))
        step["seat_picture_indexes"] = [
            index_by_picture_json.setdefault(picture_json, len(index_by_picture_json))
            for picture_json in picture_jsons
        ]
    totals_after_rounds = [event.totals for event in game.events if event.type == "round_end"]
    names = [printable(name) for name in game.players]
    data = {
        "names": names,
        "viewpoint_seat": viewpoint.seat,
        "has_all_cards": viewpoint.sees_every_move,
        "opens_with_all_cards": viewpoint.sees_face_down,
        "rules": rules_picture(game.rules),
        "caveat": "; ".join(filter(None, caveats)),
        "steps": steps,
        "seat_pictures": list(map(orjson.Fragment, index_by_picture_json)),
        "scores": game.scores,
        "totals": [game.at(0).totals, *totals_after_rounds],
        "win_chances": chances_over_time(game, analysis.decisions),
        "is_over": game.is_over,
        "is_cut_short": not game.outcome or game.outcome.reason in {"stopped", "forfeit"},
        "result": result_text(game) or unfinished_sentence(game),
        "is_analysed": bool(analyze),
        "skill_and_luck_rows": [
            _loss_skill_luck_and_margin(player_analysis) for player_analysis in player_analyses
        ]
        or None,
    }
    return build_page("viewer", f"{game.game.capitalize()}: {join_words(names)}", data)


def _analyze_from_viewpoint(
    saved_game: SavedGame,
    viewpoint: Viewpoint,
    progress: review.Progress | None,
    leave_out: Collection[int],
) -> Analysis:
    if viewpoint.seat is None and not viewpoint.sees_every_move:
        raise InvalidArgument("a choice is judged by its player's hidden cards, so name a seat")
    return review.analyze(saved_game, seat=viewpoint.seat, progress=progress, leave_out=leave_out)


def _build_steps(game: Game, viewpoint: Viewpoint, decisions: Iterable[Decision]) -> Iterator[Json]:
    """Yield a step for each deal and move, and one for the choice before each marked move."""
    decision_by_action_count = {decision.at + 1: decision for decision in decisions}
    step: Json = {}
    for frame, narration in _narrated_frames(game, viewpoint):
        step_verdict = None
        if decision := decision_by_action_count.pop(frame.action_count, None):
            name, view = game.players[decision.player], game.at(decision.at).view(decision.player)
            step_verdict = _verdict(decision, view, name)
            if decision.mark:
                yield step | {  # the previous step's table, on which the choice was made
                    "kind": "choice",
                    "text": f"{printable(name)} has a choice.",
                    "text_by_seat": {},
                    "last_mover": decision.player,
                    "card_movements": [],
                    "verdict": step_verdict,
                }
                step_verdict = {key: step_verdict[key] for key in ("player", "mark", "text")}
        step = table_picture(frame.scene, frame.records) | narration
        step |= {"kind": frame.record_type, "action_count": frame.action_count}
        step |= {"working": tuple(working_lines(frame, game.rules)), "verdict": step_verdict}
        step = {key: value for key, value in step.items() if value not in (None, (), {})}
        yield step


def _narrated_frames(game: Game, viewpoint: Viewpoint) -> Iterator[tuple[Frame, Json]]:
    """Yield each frame with its narration, and the narration by seat if some saw less."""

    def narrate_all(records: Iterable[Json]) -> str:
        return " ".join(narrate(record, game.players) for record in records)

    # The seat None is an onlooker, as in `seat_log`.
    seats = [None, *range(len(game.players))] if viewpoint.sees_every_move else []
    seat_logs = {seat: iter(game.seat_log(seat, since=1)) for seat in seats}
    # The frames include the face-down cards, because the page can switch them on and off.
    frames_viewpoint = evolve(viewpoint, sees_face_down=viewpoint.sees_every_move)
    for frame in FrameBuilder(game, frames_viewpoint).frames(game.events):
        records_by_seat = {
            seat: list(islice(log, len(frame.records))) for seat, log in seat_logs.items()
        }
        text_by_seat = {}
        if records_by_seat and records_by_seat[None] != as_json(frame.records):
            for seat, records in records_by_seat.items():
                if seat is None or records != records_by_seat[None]:
                    text_by_seat["onlooker" if seat is None else str(seat)] = narrate_all(records)
        text = f"{narrate_all(frame.records)} {finishers_sentence(frame, game.rules)}".strip()
        yield frame, {"text": text, "text_by_seat": text_by_seat}


def _verdict(decision: tg.Decision, view: tg.View, name: str) -> Json:
    """The analysis of one decision as JSON. `view` is what the player saw when deciding."""
    played_text, best_text = (
        render.short_move_text(view, move) for move in (decision.played, decision.best)
    )
    chances = decision.win_chances
    ranked_moves = sorted(decision.values, key=lambda move: -decision.values[move])
    move_texts = (
        f"{render.short_move_text(view, move)} "
        f"({decision.values[move]:+z.2f}, {render.percent(chances[move])})"
        for index, move in enumerate(ranked_moves)
        if index < _TOP_MOVE_COUNT or move in {decision.played, decision.best}
    )
    verdict: Json = {"player": decision.player, "ranked_moves_text": ", ".join(move_texts)}
    loss = max(decision.values[decision.best] - decision.values[decision.played], 0)
    loss_text = f"{loss:.2f}"
    if not decision.mark:
        near_best_text = f"No clear error: {best_text} is rated {loss_text} points higher."
        is_best = decision.played == decision.best
        best_or_tied_text = "The best move." if is_best else "As good as any move."
        return verdict | {"text": near_best_text if float(loss_text) else best_or_tied_text}
    cost_text, text = loss_text, f"{printable(name)} loses {loss_text} points on average."
    if decision.win_chance_lost:
        cost_text = f"{render.percent(decision.win_chance_lost)} of a win"
        text = f"{printable(name)} gives away {cost_text}."
    return verdict | {
        "mark": decision.mark,
        "loss": decision.loss,
        "severity": decision.severity,
        "text": text,
        "summary": f"Round {decision.round}: {played_text} (lost {cost_text})",
        "played": {
            "description": played_text,
            "spot": _spot_for_label(decision.player, decision.played),
        },
        "better": {
            "description": best_text,
            "spot": _spot_for_label(decision.player, decision.best),
        },
        "reason": decision.reason,
    }


def _spot_for_label(seat: int, move: tg.Action) -> str | None:
    """A discard labels the card in hand, as a label on the pile would suggest taking from it."""
    return "held" if move == "discard" else spot_of(seat, move)


def _loss_skill_luck_and_margin(player_analysis: tg.PlayerAnalysis) -> list[str]:
    signed_figures = (player_analysis.skill, player_analysis.luck, player_analysis.margin)
    return [f"{player_analysis.loss:.1f}", *(f"{points:+z.1f}" for points in signed_figures)]
