"""Replays as flat tables, with the same columns for every game."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import orjson

from trashgolf.errors import InvalidArgument
from trashgolf.events import record_of
from trashgolf.game.loading import transcripts
from trashgolf.replay.report import house_rules
from trashgolf.replay.transcript import Transcript, decisions
from trashgolf.stream import Source
from trashgolf.text import quote, suggest

_GAME = ("digest", "game")
_SEAT = ("seat", "name", "agent")
COLUMNS = {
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


def export(source: Source, *, table: str) -> Iterator[dict[str, Any]]:
    """Yield a row for each game, each seat's round, or each action: `games`, `rounds`, `actions`.

    Every game is verified first, and an invalid one raises `ReplayError`.
    """
    columns = columns_of(table)
    rows = {"games": _game_rows, "rounds": _round_rows, "actions": _action_rows}[table]
    return (
        dict(zip(columns, (game.digest, game.header.game, *row), strict=True))
        for game in transcripts(source)
        for row in rows(game)
    )


def columns_of(table: str) -> tuple[str, ...]:
    if table not in COLUMNS:
        raise InvalidArgument(f"there is no table {quote(table)}; {suggest(table, COLUMNS)}")
    return COLUMNS[table]


def _as_text(value: object) -> str:
    """Lists and tags go in one cell as JSON, so that a column has one type in every row."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _seat(game: Transcript, seat: int) -> tuple[object, ...]:
    header = game.header
    return seat, header.players[seat], header.agents[seat] if header.agents else None


def _game_rows(game: Transcript) -> Iterator[tuple[object, ...]]:
    header, state = game.header, game.state
    yield (
        header.seed,
        "valid" if game.is_complete else "unfinished",
        None if state.legal else state.log[-1][1],
        state.seats,
        len(state.scores),
        state.action_count,
        *map(_as_text, (header.players, state.totals, state.winners)),
        " ".join(house_rules(header)),
        any(header.stack),
        _as_text(header.meta),
    )


def _round_rows(game: Transcript) -> Iterator[tuple[object, ...]]:
    turns = {state.round: state.turns + 1 for _, state, _ in decisions(game)}
    dealer = out = None
    for entry in game.state.entries():
        if entry[0] == "deal":
            dealer, out = entry[2], None
        elif entry[0] == "out":
            out = entry[1]
        elif entry[0] == "round_end":
            _, number, reason, layouts, scores, totals = entry
            for seat, layout in enumerate(layouts):
                yield (
                    *(number, *_seat(game, seat), reason, dealer, turns[number], seat == out),
                    *(" ".join(layout), scores[seat], totals[seat], seat in game.state.winners),
                )


def _action_rows(game: Transcript) -> Iterator[tuple[object, ...]]:
    for _, state, entry in decisions(game):
        record = record_of(entry)
        turn = 0 if state.phase == "opening" else state.turns + 1
        yield (
            *(state.action_count + 1, state.round, turn, *_seat(game, state.player), entry[0]),
            *(record.get("slot"), record.get("card"), record.get("replaced")),
            len(state.legal) == 1,
        )
