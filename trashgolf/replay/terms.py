"""The terms that players agreed on, and whether a legal game meets them."""

from collections.abc import Iterator
from typing import NamedTuple

from trashgolf._util.wording import join_words, printable, quote
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.errors import InvalidRules, ReplayError
from trashgolf.replay.canonical import commit_of
from trashgolf.replay.cross_checks import parse_digest
from trashgolf.replay.header import MAX_SEED_LENGTH, Header, check_text, seed_text
from trashgolf.replay.verifier import Verifier
from trashgolf.rules.descriptions import describe_rules, rule_differences
from trashgolf.rules.options import GAMES
from trashgolf.rules.resolve import RulesLike, check_game, layered_rules


class AgreedTerms(NamedTuple):
    """The agreed terms. A field that is None or false is not checked.

    `commit` is the hash of the header. `played_out` forbids a stop or a forfeit.
    """

    game_name: str | None = None
    seed: str | None = None
    commit: str | None = None
    rules: RulesLike = None
    no_stack: bool = False
    played_out: bool = False

    def violation_error(self, verifier: Verifier) -> ReplayError | None:
        """Return None, or one error that lists every broken term, on the line of the first."""
        violations = [
            (verifier.start_line_number, message)
            for message in self._describe_header_violations(verifier)
        ]
        if self.played_out and (violation := _ending_violation(verifier)):
            violations.append(violation)
        if not violations:
            return None
        return ReplayError(
            "; ".join(message for _, message in violations), code="terms", line=violations[0][0]
        )

    def _describe_header_violations(self, verifier: Verifier) -> Iterator[str]:
        header = verifier.header
        if self.game_name not in {None, header.game_name}:
            yield f"the game is {header.game_name}, not {self.game_name}"
        elif self.rules is not None and (message := _describe_rules_violation(header, self.rules)):
            yield message
        if self.seed not in {None, header.seed}:
            # The seed of a game under way would give away its cards.
            actual = f"{quote(header.seed)}, " if verifier.is_complete else ""
            yield f"the seed is {actual}not {quote(self.seed)}"
        if (self.no_stack or self.seed is not None) and header.is_stacked:
            field = "stack" if any(header.stack) else "restack"
            message = f"the deck was stacked, by the header's {field}"
            yield (
                "the game was recorded from real cards" if header.is_from_real_cards else message
            )
        if self.commit is not None and commit_of(header) != self.commit:
            yield f"the commit is {commit_of(header)}, not {self.commit}"


def checked_terms(
    game_name: str | None,
    seed: str | int | None,
    commit: str | None,
    rules: RulesLike,
    no_stack: bool,
    played_out: bool,
) -> AgreedTerms:
    """Refuse terms that no game could meet, so that a typo does not fail valid replays."""
    if game_name is not None:
        check_game(game_name)
    if seed is not None:
        check_text("the seed", seed := seed_text(seed), 1, MAX_SEED_LENGTH)
    if rules is not None:
        _check_rules(rules, GAMES if game_name is None else (game_name,))
    commit = None if commit is None else parse_digest(commit, "commit")
    return AgreedTerms(game_name, seed, commit, rules, bool(no_stack), bool(played_out))


def _check_rules(rules: RulesLike, games: tuple[str, ...]) -> None:
    """Raise `InvalidRules` unless the rules are valid for at least one of the games."""
    messages: dict[str, None] = {}  # used as an ordered set
    for game in games:
        try:
            layered_rules(game, MIN_PLAYERS, [rules])
        except InvalidRules as error:
            messages[error.message] = None
        else:
            return
    raise InvalidRules(". And ".join(messages))


def _describe_rules_violation(header: Header, rules: RulesLike) -> str | None:
    player_count = len(header.players)
    try:
        agreed = layered_rules(header.game_name, player_count, [rules])
    except InvalidRules as error:
        return f"the agreed rules are not for this game: {error.message}"
    if agreed == header.rules:
        return None
    actual, expected = (
        describe_rules(header.game_name, player_count, value) or "the defaults"
        for value in (header.rules, agreed)
    )
    option_names = (
        text.partition("=")[0] for text in rule_differences(header.game_name, header.rules, agreed)
    )
    return f"the rules are {actual}, not {expected}; they differ in {join_words(option_names)}"


def _ending_violation(verifier: Verifier) -> tuple[int, str] | None:
    """Return the line number and a message for a stop or a forfeit, if the game has one."""
    log = verifier.match.log()
    index = log.length - 2  # a stop or a forfeit is followed only by game_end
    match log.between(max(index, 0), index + 1):
        case [("stop",)]:
            return verifier.line_numbers[index], "the game was stopped, not played out"
        case [("forfeit", seat, reason)]:
            name = printable(verifier.header.players[seat])
            message = f"{name} forfeited ({reason}), so the game was not played out"
            return verifier.line_numbers[index], message
    return None
