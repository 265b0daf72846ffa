"""Finished games added up by name."""

from collections import Counter, defaultdict
from fractions import Fraction
from hashlib import sha256

from attrs import frozen

from trashgolf._util.values import Value
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame
from trashgolf.rules.options import AnyRules, counts_down
from trashgolf.rules.resolve import make_rules
from trashgolf.scoresheet.sheet import Scorecard


@frozen
class PlayerRecord(Value):
    """One row of the standings. A shared win is split, and `total` adds up the games' totals."""

    name: str
    games: int
    wins: float
    total: int


class Standings:
    """Finished games and evenings added up by name, with a table for each kind of game.

    `games` counts those in each table. `left_out` counts the others by reason: `copy`,
    `unfinished`, or `unplayed` for a game of three or more that ended before a round was scored.

    >>> standings = tg.Standings()
    >>> standings.add_scorecard("golf", tg.score_sheet("golf", b"Ann=3\\nBob=5"))
    >>> standings.tables()["golf"][0]
    PlayerRecord(name='Ann', games=1, wins=1.0, total=3)
    """

    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._counted: set[bytes] = set()
        self._sums: defaultdict[str, dict[str, tuple[int, Fraction, int]]] = defaultdict(dict)

    def add(self, game: Game | SavedGame) -> None:
        """Count a game, unless it is to be left out."""
        played = game if isinstance(game, Game) else game.game
        if not (game.is_over if isinstance(game, Game) else game.report):
            self.left_out["unfinished"] += 1
        elif not played.scores and len(played.players) > 2:
            self.left_out["unplayed"] += 1  # the others would share a win that nothing decided
        else:
            digest = game.digest if isinstance(game, Game) else str(game.report.digest)
            self._count(_title(played.game, played.rules), played, bytes.fromhex(digest))

    def add_scorecard(self, game: str, card: Scorecard) -> None:
        """Count an evening of that game as one game."""
        self._count(game, card, sha256(repr((game, card.players, card.working)).encode()).digest())

    def tables(self) -> dict[str, list[PlayerRecord]]:
        """Return the rows for each kind of game: most wins first, and then the lowest total."""
        return {
            title: sorted(
                (
                    PlayerRecord(name, n, float(wins), total)
                    for name, (n, wins, total) in rows.items()
                ),
                key=lambda row: (-row.wins, row.total, row.name),
            )
            for title, rows in self._sums.items()
        }

    def _count(self, title: str, result: Game | Scorecard, digest: bytes) -> None:
        if digest[:12] in self._counted:
            self.left_out["copy"] += 1
            return
        self._counted.add(digest[:12])
        names, totals, winners = result.players, result.totals, result.winners
        self.games[title] += 1
        rows = self._sums[title]
        for seat, name in enumerate(names):
            games, wins, total = rows.get(name, (0, Fraction(), 0))
            rows[name] = (
                games + 1,
                wins + Fraction(seat in winners, len(winners)),
                total + totals[seat],
            )


def _title(game: str, rules: AnyRules) -> str:
    """Points and hand sizes do not add up, so the other way of scoring is a game of its own."""
    if counts_down(rules) == counts_down(make_rules(game)):
        return game
    return f"{game} by {'countdown' if counts_down(rules) else 'penalty'}"
