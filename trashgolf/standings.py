"""Finished games added up by name."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from attrs import frozen

from trashgolf.game.game import Game
from trashgolf.rules.options import AnyRules, counts_down
from trashgolf.rules.resolve import make_rules
from trashgolf.typed.sheet import Scorecard
from trashgolf.values import Value


@frozen
class PlayerRecord(Value):
    """One row of the standings. A shared win is split, and `total` adds up the games' totals."""

    name: str
    games: int
    wins: float
    total: int


class Standings:
    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._digests: set[bytes] = set()
        self._sums: defaultdict[str, dict[str, tuple[int, Fraction, int]]] = defaultdict(dict)

    def add(self, game: Game, digest: str) -> str | None:
        """Count the game, or return why it is left out: `copy` or `unplayed`."""
        key = bytes.fromhex(digest)[:12]
        reason = None
        if key in self._digests:
            reason = "copy"
        elif not game.scores and len(game.players) > 2:
            reason = "unplayed"  # the others would share a win that nothing decided
        self._digests.add(key)
        if reason:
            self.left_out[reason] += 1
        else:
            self._count(_title(game.game, game.rules), game.players, game.totals, game.winners)
        return reason

    def add_scorecard(self, game: str, card: Scorecard) -> None:
        self._count(game, card.players, card.totals, card.winners)

    def tables(self) -> dict[str, list[PlayerRecord]]:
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

    def _count(
        self, title: str, names: Sequence[str], totals: Sequence[int], winners: Sequence[int]
    ) -> None:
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
