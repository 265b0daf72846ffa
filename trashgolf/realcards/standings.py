"""`Standings`, which adds up the results of finished games for each player's name."""

import sqlite3
import weakref
from collections import Counter, defaultdict
from fractions import Fraction
from hashlib import sha256
from typing import Any, NamedTuple

from attrs import frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame
from trashgolf.realcards.names import name_key
from trashgolf.realcards.scorecard import Scorecard
from trashgolf.rules.descriptions import describe_rules
from trashgolf.rules.options import AnyRules


@frozen
class PlayerRecord(JsonMixin):
    """One row of the standings. A shared win is split, and `total` adds up the games' totals."""

    name: str
    games: int
    wins: float
    total: int


class _PlayerSums(NamedTuple):
    game_count: int = 0
    win_count: Fraction = Fraction()
    forfeit_count: int = 0
    total: int = 0


class Standings:
    """Finished games and score sheets added up by name, with a table for each game and rule set.

    Names that differ only in letter case, spaces or Unicode form are one person, unless two of
    them play in one game. `games` counts the games in each table. `left_out` counts the others
    by reason: `copy` for a duplicate, `unfinished`, `made_up` for an old recording with invented
    cards, or `unplayed` for a game of three or more that ended before a round was scored.

    >>> standings = tg.Standings()
    >>> standings.add_scorecard("golf", tg.score_sheet("golf", b"Ann=3\\nBob=5"))
    >>> standings.tables()["golf"][0]
    PlayerRecord(name='Ann', games=1, wins=1.0, total=3)
    """

    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        # A database with no name is a temporary file, so memory does not grow with the games.
        self._seen_games = sqlite3.connect("", check_same_thread=False)
        self._seen_games.execute("CREATE TABLE games (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        weakref.finalize(self, self._seen_games.close)
        # By a table's title, and then by name.
        self._sums: defaultdict[str, dict[str, _PlayerSums]] = defaultdict(dict)
        self._ambiguous_keys: set[str] = set()  # the keys of names that two players of one game had

    def add(self, game: Game | SavedGame) -> None:
        """Count a game, unless it is to be left out."""
        loaded_game = game if isinstance(game, Game) else game.game
        is_finished = game.is_over if isinstance(game, Game) else game.report.status == "valid"
        if not is_finished:
            self.left_out["unfinished"] += 1
        elif loaded_game.made_up:
            self.left_out["made_up"] += 1
        elif not loaded_game.scores and len(loaded_game.players) > 2:
            # Someone forfeited before any score, so the remaining players would all tie.
            self.left_out["unplayed"] += 1
        else:
            digest = game.digest if isinstance(game, Game) else str(game.report.digest)
            title = _title(loaded_game.game, len(loaded_game.players), loaded_game.rules)
            self._add_result(title, loaded_game, bytes.fromhex(digest), _forfeiter(loaded_game))

    def add_scorecard(self, game: str, card: Scorecard) -> None:
        """Count a finished scorecard as one game. `game` is its name, such as `golf`."""
        if not card.over:
            self.left_out["unfinished"] += 1
            return
        title = _title(game, max(len(card.players), MIN_PLAYERS), card.rules)
        identity = (title, [*map(name_key, card.players)], card.scores, card.working)
        self._add_result(title, card, sha256(repr(identity).encode()).digest())

    def tables(self) -> dict[str, list[PlayerRecord]]:
        """Return each table's rows: by most wins, then fewest forfeits, then lowest total."""
        return {title: self._ranked_rows(by_name) for title, by_name in self._sums.items()}

    def to_dict(self) -> dict[str, Any]:
        """Return the standings as JSON: each table's rows with their `game`, and the counts.

        >>> tg.Standings().to_dict()
        {'standings': [], 'games': {}, 'left_out': {}}
        """
        tables = self.tables().items()
        return {
            "standings": [
                {"game": title, **row.to_dict()} for title, rows in tables for row in rows
            ],
            "games": dict(self.games),
            "left_out": dict(self.left_out),
        }

    def _ranked_rows(self, sums_by_name: dict[str, _PlayerSums]) -> list[PlayerRecord]:
        # Merge spellings only now, as a later game may show that they are different people.
        spellings_by_person = defaultdict(list)
        for name in sums_by_name:
            key = name_key(name)
            spellings_by_person[key, name if key in self._ambiguous_keys else None].append(name)
        rows, forfeit_counts = [], {}
        for spellings in spellings_by_person.values():
            name, all_sums = spellings[0], [sums_by_name[spelling] for spelling in spellings]
            game_count, win_count, forfeit_count, total = map(sum, zip(*all_sums, strict=True))
            rows.append(PlayerRecord(name, game_count, float(win_count), total))
            forfeit_counts[name] = forfeit_count
        # Resigning early keeps a total low, so forfeits are compared first.
        return sorted(
            rows, key=lambda row: (-row.wins, forfeit_counts[row.name], row.total, row.name)
        )

    def _add_result(
        self, title: str, result: Game | Scorecard, digest: bytes, forfeiter: int | None = None
    ) -> None:
        insertion = self._seen_games.execute(
            "INSERT OR IGNORE INTO games VALUES (?)", [digest[:12]]
        )
        if not insertion.rowcount:
            self.left_out["copy"] += 1
            return
        names, totals, winners = result.players, result.totals, result.winners
        self.games[title] += 1
        self._ambiguous_keys.update(
            key for key, count in Counter(map(name_key, names)).items() if count > 1
        )
        for seat, name in enumerate(names):
            sums = self._sums[title].get(name, _PlayerSums())
            self._sums[title][name] = _PlayerSums(
                sums.game_count + 1,
                sums.win_count + (Fraction(1, len(winners)) if seat in winners else 0),
                sums.forfeit_count + (1 if seat == forfeiter else 0),
                sums.total + totals[seat],
            )


def _forfeiter(game: Game) -> int | None:
    """The seat that forfeited a finished game, if any."""
    if game.outcome is None or game.outcome.reason != "forfeit":
        return None
    return next(event.player for event in reversed(game.events) if event.type == "forfeit")


def _title(game_name: str, player_count: int, rules: AnyRules) -> str:
    """A table's title, such as `golf (preset classic)`. Each set of rules has its own table."""
    rule_set_name = describe_rules(game_name, player_count, rules)
    return f"{game_name} ({rule_set_name})" if rule_set_name else game_name
