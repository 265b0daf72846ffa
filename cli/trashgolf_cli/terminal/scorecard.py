"""Scorecards, a round's working, and standings, as lines of text."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import define
from rich.cells import cell_len

from trashgolf.display.story import tell, tell_winners
from trashgolf.game.game import Game, internals
from trashgolf.text import counted
from trashgolf_cli.terminal.columns import aligned, clipped, padded, wrap

_LONGEST_NAME = 20


def scorecard(
    names: Sequence[str], scores: Sequence[Sequence[int]], totals: Sequence[int], width: int
) -> list[str]:
    rows = [["round", *names]]
    # Under countdown the totals do not start from nothing.
    if start := totals[0] - sum(row[0] for row in scores):
        rows.append(["start", *[str(start)] * len(names)])
    rows += [[str(number), *map(str, row)] for number, row in enumerate(scores, 1)]
    return aligned([*rows, ["total", *map(str, totals)]], width)


def game_scorecard(game: Game, width: int) -> list[str]:
    lines = scorecard(game.players, game.scores, game.totals, width)
    if not game.is_over:
        return [*lines, f"Unfinished, in round {game.round}."]
    last_but_one = internals(game)[1].log[-2]
    ending = tell_winners(game.players, game.winners)
    if last_but_one[0] in {"stop", "forfeit"}:
        ending = f"{tell(last_but_one, game.players, symbols=False)} {ending}"
    return [*lines, *wrap(ending, width)]


def working_lines(names: Sequence[str], working: Sequence[str], width: int) -> list[str]:
    labels = [clipped(name, _LONGEST_NAME) for name in names]
    indent = max(map(cell_len, labels)) + 2
    return [
        f"  {padded('' if row else label, indent)}{part}"
        for label, words in zip(labels, working, strict=True)
        for row, part in enumerate(wrap(words, max(width - indent - 2, 20)))
    ]


@define
class _Record:
    games: int = 0
    wins: float = 0
    points: int = 0


class Standings:
    """Finished games added up by name. A shared win is split."""

    def __init__(self) -> None:
        self._games = 0
        self._records: defaultdict[str, _Record] = defaultdict(_Record)

    def add(self, game: Game) -> None:
        self._games += 1
        for seat, name in enumerate(game.players):
            record = self._records[name]
            record.games += 1
            record.wins += (seat in game.winners) / len(game.winners)
            record.points += game.totals[seat]

    def lines(self, width: int) -> list[str]:
        ranked = sorted(self._records.items(), key=lambda it: (-it[1].wins, it[1].points, it[0]))
        rows = [["name", "games", "wins", "total"]]
        for name, record in ranked:
            wins = f"{record.wins:.2f}".rstrip("0").rstrip(".")
            rows.append([name, str(record.games), wins, str(record.points)])
        return [f"Standings after {counted(self._games, 'finished game')}", *aligned(rows, width)]
