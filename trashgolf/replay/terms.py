"""The terms that players agreed on, and whether a legal game keeps them."""

from collections.abc import Iterator
from typing import NamedTuple

from trashgolf._util.wording import listed, printable, quote
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.errors import InvalidRules, ReplayError
from trashgolf.replay.canonical import commit_of
from trashgolf.replay.header import MAX_SEED, Header, check_text, seed_text
from trashgolf.replay.seat_logs import read_digest
from trashgolf.replay.verifier import Verifier
from trashgolf.rules.naming import differences, rules_name
from trashgolf.rules.options import GAMES
from trashgolf.rules.resolve import RulesLike, check_game, layered_rules


class Terms(NamedTuple):
    """What is None or false was not agreed on."""

    game: str | None = None
    seed: str | None = None
    commit: str | None = None
    rules: RulesLike = None
    no_stack: bool = False
    played_out: bool = False

    def fault(self, game: Verifier) -> ReplayError | None:
        """All that differs, on the line of the first difference."""
        faults = [(game.line, fault) for fault in self._header_faults(game)]
        if self.played_out and (ending := _early_ending(game)):
            faults.append(ending)
        if not faults:
            return None
        return ReplayError("; ".join(text for _, text in faults), code="terms", line=faults[0][0])

    def _header_faults(self, game: Verifier) -> Iterator[str]:
        header = game.header
        if self.game not in {None, header.game}:
            yield f"the game is {header.game}, not {self.game}"
        elif self.rules is not None and (fault := _rules_fault(header, self.rules)):
            yield fault
        if self.seed not in {None, header.seed}:
            # The seed of a game under way would give away its cards.
            found = f"{quote(header.seed)}, " * game.is_complete
            yield f"the seed is {found}not {quote(self.seed)}"
        if (self.no_stack or self.seed is not None) and header.is_stacked:
            field = "stack" if any(header.stack) else "restack"
            stacked = f"the deck was stacked, by the header's {field}"
            yield "the game was recorded from real cards" if header.is_from_real_cards else stacked
        if self.commit is not None and commit_of(header) != self.commit:
            yield f"the commit is {commit_of(header)}, not {self.commit}"


def read_terms(
    game: str | None,
    seed: str | int | None,
    commit: str | None,
    rules: RulesLike,
    no_stack: bool,
    played_out: bool,
) -> Terms:
    """Refuse terms that no game could meet, so that a typo does not fail valid replays."""
    if game is not None:
        check_game(game)
    if seed is not None:
        check_text("the seed", seed := seed_text(seed), 1, MAX_SEED)
    if rules is not None:
        _check_rules(rules, GAMES if game is None else (game,))
    commit = None if commit is None else read_digest(commit, "commit")
    return Terms(game, seed, commit, rules, bool(no_stack), bool(played_out))


def _check_rules(rules: RulesLike, games: tuple[str, ...]) -> None:
    faults: dict[str, None] = {}
    for game in games:
        try:
            layered_rules(game, MIN_PLAYERS, [rules])
        except InvalidRules as error:
            faults[error.message] = None
        else:
            return
    raise InvalidRules(". And ".join(faults))


def _rules_fault(header: Header, rules: RulesLike) -> str | None:
    players = len(header.players)
    try:
        agreed = layered_rules(header.game, players, [rules])
    except InvalidRules as error:
        return f"the agreed rules are not for this game: {error.message}"
    if agreed == header.rules:
        return None
    found, wanted = (
        rules_name(header.game, players, each) or "the defaults" for each in (header.rules, agreed)
    )
    options = (text.partition("=")[0] for text in differences(header.game, header.rules, agreed))
    return f"the rules are {found}, not {wanted}; they differ in {listed(options)}"


def _early_ending(game: Verifier) -> tuple[int, str] | None:
    log = game.match.log()
    index = log.length - 2  # a stop or a forfeit is followed only by game_end
    match log.between(max(index, 0), index + 1):
        case [("stop",)]:
            return game.lines[index], "the game was stopped, not played out"
        case [("forfeit", seat, reason)]:
            name = printable(game.header.players[seat])
            return game.lines[index], f"{name} forfeited ({reason}), so the game was not played out"
    return None
