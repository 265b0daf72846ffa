"""Formatting scorecards, a round's working and standings as lines of text."""

from collections.abc import Sequence

from rich.cells import cell_len

import trashgolf as tg
from trashgolf import render
from trashgolf._util import pluralize
from trashgolf_cli.terminal.columns import clip_text, format_table, pad_text, wrap

_MAX_NAME_WIDTH = 20
_LEFT_OUT_REASONS = {
    "copy": "already counted, as a copy counts once",
    "unfinished": "not played to the end",
    "made_up": "recorded with cards that were made up",
    "unplayed": "of three or more players, forfeited before a round was scored",
}


def scorecard_lines(
    names: Sequence[str], scores: Sequence[Sequence[int | None]], totals: Sequence[int], width: int
) -> list[str]:
    rows = [["round", *names]]
    # When the totals count down, they do not start from zero.
    if starting_total := totals[0] - sum(round_scores[0] or 0 for round_scores in scores):
        rows.append(["start", *[str(starting_total)] * len(names)])
    rows += [
        [str(round_number), *("-" if score is None else str(score) for score in round_scores)]
        for round_number, round_scores in enumerate(scores, 1)
    ]
    return format_table([*rows, ["total", *map(str, totals)]], width)


def game_scorecard_lines(game: tg.Game, width: int) -> list[str]:
    lines = scorecard_lines(game.players, game.scores, game.totals, width)
    if not game.is_over:
        return [*lines, *wrap(render.unfinished_sentence(game), width)]
    event_before_end = game.events[-2]
    result_text = render.winners_sentence(game.players, game.winners)
    if event_before_end.type in {"stop", "forfeit"}:
        result_text = f"{tg.narrate(event_before_end, game.players)} {result_text}"
    return [*lines, *wrap(result_text, width)]


def working_lines(names: Sequence[str], working: Sequence[str], width: int) -> list[str]:
    labels = [clip_text(name, _MAX_NAME_WIDTH) for name in names]
    indent = max(map(cell_len, labels)) + 2
    return [
        f"  {pad_text(label if line_index == 0 else '', indent)}{line}"
        for label, seat_working in zip(labels, working, strict=True)
        if seat_working
        for line_index, line in enumerate(wrap(seat_working, max(width - indent - 2, 20)))
    ]


def standings_lines(standings: tg.Standings, width: int) -> list[str]:
    lines = []
    for title, standing_rows in standings.tables().items():
        rows = [["name", "games", "wins", "total"]]
        for standing in standing_rows:
            wins_text = f"{standing.wins:.2f}".rstrip("0").rstrip(".")
            rows.append([standing.name, str(standing.games), wins_text, str(standing.total)])
        games_text = pluralize(standings.games[title], "finished game")
        lines += ["", f"Standings after {games_text} of {title}", *format_table(rows, width)]
    for reason, count in standings.left_out.items():
        lines += wrap(
            f"Left out of the standings: {pluralize(count, 'game')} {_LEFT_OUT_REASONS[reason]}.",
            width,
        )
    return lines
