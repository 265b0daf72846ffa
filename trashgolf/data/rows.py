"""Replays as flat tables, with the same columns for every game."""

import os
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from trashgolf._util.dicts import FrozenDict
from trashgolf._util.streams import Source
from trashgolf._util.wording import quote, suggest
from trashgolf.core.actions import ACTION_KINDS
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.game.game import Game
from trashgolf.game.loading import iter_actions, read_games
from trashgolf.game.viewpoints import viewpoint
from trashgolf.render.frames import Viewpoint
from trashgolf.replay.report import Report

_GAME_COLUMNS = ("digest", "game")
_SEAT_COLUMNS = ("seat", "name", "agent")
EXPORT_COLUMNS = FrozenDict(
    {
        "games": (
            *(*_GAME_COLUMNS, "seed", "status", "reason", "seats", "rounds", "actions"),
            *("players", "totals", "winners", "house_rules", "stacked", "meta", "path"),
        ),
        "rounds": (
            *(*_GAME_COLUMNS, "round", *_SEAT_COLUMNS, "reason", "dealer", "turns"),
            *("went_out", "layout", "score", "total", "won_game", "path"),
        ),
        "actions": (
            *(*_GAME_COLUMNS, "number", "round", "turn", *_SEAT_COLUMNS),
            *("action", "slot", "card", "replaced", "forced", "path"),
        ),
    }
)


def export(
    source: Source,
    *,
    table: str,
    seat: int | str | None = None,
    reveal: bool = False,
    on_invalid: Callable[[ReplayError], object] | None = None,
    on_game: Callable[[Report], object] | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield a row for each game, each seat's round, or each action: `games`, `rounds`, `actions`.

    `seat` and `reveal` are as for `viewpoint`. Cards and seeds that are hidden from that viewpoint
    are None. Every game is verified first. An invalid one raises `ReplayError`, or is passed to
    `on_invalid`. `on_game` is called with the report of each remaining game, before its rows.
    """
    if table not in EXPORT_COLUMNS:
        raise InvalidArgument(f"there is no table {quote(table)}; {suggest(table, EXPORT_COLUMNS)}")
    # Each of these leaves out `_GAME_COLUMNS` and the path, which all the tables share.
    partial_rows_of = {"games": _game_rows, "rounds": _round_rows, "actions": _action_rows}[table]
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None

    def rows() -> Iterator[dict[str, Any]]:
        for saved_game in read_games(source):
            if saved_game.report.error and on_invalid:
                on_invalid(saved_game.report.error)
                continue
            game, report = saved_game.game, saved_game.report
            if on_game:
                on_game(report)
            for partial_row in partial_rows_of(game, report, viewpoint(game, seat, reveal=reveal)):
                cells = (report.digest, game.game, *partial_row, path)
                yield dict(zip(EXPORT_COLUMNS[table], cells, strict=True))

    return rows()


def _json_cell(value: object) -> str:
    """Write a list or the tags as JSON text, so that a column has one type in every row."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _seat_cells(game: Game, seat: int) -> tuple[object, ...]:
    return seat, game.players[seat], game.agents[seat] if game.agents else None


def _game_rows(game: Game, report: Report, viewer: Viewpoint) -> Iterator[tuple[object, ...]]:
    # A report leaves out the seed of an unfinished game.
    seed = game.seed if viewer.sees_face_down or game.recorded else report.seed
    yield (
        *(seed, report.status, game.outcome and game.outcome.reason),
        *(len(game.players), len(game.scores), game.action_count),
        *map(_json_cell, (game.players, game.totals, game.winners)),
        *(" ".join(report.house_rules), report.stacked, _json_cell(game.meta)),
    )


def _round_rows(game: Game, _report: Report, _viewer: Viewpoint) -> Iterator[tuple[object, ...]]:
    action_count = 0
    for event in game.events:
        if event.type in ACTION_KINDS:
            action_count += 1
        elif event.type == "deal":
            dealer, out_seat = event.dealer, None
        elif event.type == "out":
            out_seat = event.player
        elif event.type == "round_end":
            # The turns before the round's last action, plus the turn that it ends.
            turn_count = game.at(action_count - 1).view(seat=None).turns + 1
            for seat, layout in enumerate(event.layouts):
                yield (
                    *(event.round, *_seat_cells(game, seat)),
                    *(event.reason, dealer, turn_count, seat == out_seat),
                    *(" ".join(layout), event.scores[seat], event.totals[seat]),
                    seat in game.winners,
                )


def _action_rows(game: Game, _report: Report, viewer: Viewpoint) -> Iterator[tuple[object, ...]]:
    seat_log = None if viewer.sees_every_move else game.seat_log(viewer.seat, since=1)
    for event_index, game_before, event, action in iter_actions(game):
        view = game_before.view(event.player)
        record = seat_log[event_index] if seat_log else event.to_dict()
        is_forced = len(view.legal) == 1
        turn = 0 if view.phase == "opening" else view.turns + 1
        yield (
            *(game_before.action_count + 1, view.round, turn),
            *(*_seat_cells(game, event.player), action.kind),
            *(action.slot, record.get("card"), record.get("replaced"), is_forced),
        )
