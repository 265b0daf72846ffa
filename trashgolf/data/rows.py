"""Replays as flat tables, with the same columns for every game."""

from collections.abc import Iterator
from typing import Any

import orjson

from trashgolf._util.streams import Source
from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import quote, suggest
from trashgolf.core.actions import KINDS
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.game.loading import moves_of, read_games
from trashgolf.replay.report import Report

_GAME = ("digest", "game")
_SEAT = ("seat", "name", "agent")
EXPORT_COLUMNS = FrozenDict(
    {
        "games": (
            *(*_GAME, "seed", "status", "reason", "seats", "rounds", "actions"),
            *("players", "totals", "winners", "house_rules", "stacked", "meta"),
        ),
        "rounds": (
            *(*_GAME, "round", *_SEAT, "reason", "dealer", "turns"),
            *("went_out", "layout", "score", "total", "won_game"),
        ),
        "actions": (
            *(*_GAME, "number", "round", "turn", *_SEAT),
            *("action", "slot", "card", "replaced", "forced"),
        ),
    }
)


def export(source: Source, *, table: str) -> Iterator[dict[str, Any]]:
    """Yield a row for each game, each seat's round, or each action: `games`, `rounds`, `actions`.

    Every game is verified first, and an invalid one raises `ReplayError`.
    """
    if table not in EXPORT_COLUMNS:
        raise InvalidArgument(f"there is no table {quote(table)}; {suggest(table, EXPORT_COLUMNS)}")
    rows = {"games": _game_rows, "rounds": _round_rows, "actions": _action_rows}[table]
    return (
        dict(zip(EXPORT_COLUMNS[table], (saved.report.digest, saved.game.game, *row), strict=True))
        for saved in read_games(source)
        for row in rows(saved.game, saved.report)
    )


def _as_text(value: object) -> str:
    """Lists and tags go in one cell as JSON, so that a column has one type in every row."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _seat(game: Game, seat: int) -> tuple[object, ...]:
    return seat, game.players[seat], game.agents[seat] if game.agents else None


def _game_rows(game: Game, report: Report) -> Iterator[tuple[object, ...]]:
    yield (
        *(game.seed, report.status, game.outcome and game.outcome.reason),
        *(len(game.players), len(game.scores), game.action_count),
        *map(_as_text, (game.players, game.totals, game.winners)),
        *(" ".join(report.house_rules), report.stacked, _as_text(game.meta)),
    )


def _round_rows(game: Game, _report: Report) -> Iterator[tuple[object, ...]]:
    actions = 0
    for event in game.events:
        actions += event.type in KINDS
        if event.type == "deal":
            dealer, out = event.dealer, None
        elif event.type == "out":
            out = event.player
        elif event.type == "round_end":
            turns = game.at(actions - 1).view(None).turns + 1
            for seat, layout in enumerate(event.layouts):
                yield (
                    *(event.round, *_seat(game, seat), event.reason, dealer, turns, seat == out),
                    *(" ".join(layout), event.scores[seat], event.totals[seat]),
                    seat in game.winners,
                )


def _action_rows(game: Game, _report: Report) -> Iterator[tuple[object, ...]]:
    for _, before, event, action in moves_of(game):
        view = before.view(event.player)
        turn = 0 if view.phase == "opening" else view.turns + 1
        yield (
            *(before.action_count + 1, view.round, turn, *_seat(game, event.player), action.kind),
            *(action.slot, getattr(event, "card", None), getattr(event, "replaced", None)),
            len(view.legal) == 1,
        )
