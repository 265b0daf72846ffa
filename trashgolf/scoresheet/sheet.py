"""Scoring cards from a real table: one layout, one round, or a whole evening."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from attrs import frozen

from trashgolf._util.lines import MIB, LineError, read_lines, without_comment
from trashgolf._util.streams import Source
from trashgolf._util.values import Value, plain
from trashgolf._util.wording import counted, listed, printable, quote
from trashgolf.core.cards import JOKER, packs
from trashgolf.core.events import Outcome
from trashgolf.core.seats import DEFAULT_NAMES, MAX_PLAYERS, MIN_PLAYERS, clockwise_after
from trashgolf.engine.golf.score import going_out, scorer_for
from trashgolf.engine.match import family_of
from trashgolf.engine.scoring import Item, lowest, total_of
from trashgolf.engine.trash import score as trash
from trashgolf.errors import InvalidInput, InvalidRules
from trashgolf.render.working import working
from trashgolf.replay.header import MAX_NAME, check_text
from trashgolf.rules.options import AnyRules, GolfRules, counts_down
from trashgolf.rules.resolve import RulesLike, layered_rules
from trashgolf.scoresheet.layout import (
    FACE_DOWN,
    Hand,
    counted_score,
    rank_of,
    read_layout,
    split_hand,
)

MAX_SHEET_BYTES = MIB

_HEADING = re.compile(r"\s*(round|hole) [0-9]+:?[\s,;]*", re.IGNORECASE)


@frozen
class Scorecard(Value):
    """An evening's `scores` (for each round, each player's), `totals` and `winners` (seats).

    `working` has the same shape as `scores` and tells each sum in words. `warnings` name what
    looks wrong but was scored anyway, such as a fifth king.
    """

    players: tuple[str, ...]
    scores: tuple[tuple[int, ...], ...]
    totals: tuple[int, ...]
    winners: tuple[int, ...]
    working: tuple[tuple[str, ...], ...]
    warnings: tuple[str, ...]


class Written(NamedTuple):
    line: int
    hand: Hand


Round = dict[str, Written]
LayoutLike = str | Iterable[str | None] | Iterable[Sequence[str | None]]


def score_layout(game: str, layout: LayoutLike, *, rules: RulesLike = None) -> int:
    """Return the score of one layout, given as in `"K 5 7 / K 3 9"` or as a list of cards or rows.

    Suits and `/` are optional. In the Trash family `?` or None is a card that stayed face down.
    Raises `InvalidInput` for an unknown card or a wrong shape.
    """
    checked = layered_rules(game, MIN_PLAYERS, [rules])
    if not isinstance(layout, str):
        layout = " ".join(map(_as_typed, plain(layout)))
    return total_of(_items(checked, read_layout(checked, split_hand(layout).cards)))


def score_sheet(game: str, source: Source, *, rules: RulesLike = None) -> Scorecard:
    """Score an evening from a path, bytes or a binary file, or raise `InvalidInput`.

    Each line is `Ann=K 5 7 / K 3 9`, with `Ann*=` for who went out, or `Ann=12` for a score
    already counted. A blank line or a repeated name starts the next round.
    """
    return _scored(game, _read_sheet(source), rules, allow_counted=True)


def score_round(game: str, layouts: Iterable[str], *, rules: RulesLike = None) -> Scorecard:
    """Score one round from each player's typed layout. An error's `line` counts the layouts.

    >>> tg.score_round("golf", ["Ann*=K 5 7 / K 3 9", "Bob=A A 4 / A 2 4"]).totals
    (24, 3)
    """
    hands: Round = {}
    for number, text in enumerate([layouts] if isinstance(layouts, str) else layouts, 1):
        _add(hands, Written(number, _split(text, number)))
    if not hands:
        raise InvalidInput("a round needs a layout for each player, and none was given")
    return _scored(game, [hands], rules, allow_counted=False)


def _read_sheet(source: Source) -> list[Round]:
    rounds: list[Round] = [{}]
    for number, text in read_lines(source, "a score sheet", MAX_SHEET_BYTES):
        if not text.strip(' \t,;"') or _HEADING.fullmatch(text):
            rounds.append({})
        elif (line := without_comment(text)).strip(' \t,;"'):
            hand = _split(line, number)
            if hand.name and _key(hand.name) in rounds[-1]:
                rounds.append({})
            _add(rounds[-1], Written(number, hand))
    if not any(rounds):
        raise LineError("the sheet is empty; a line is like Ann=K 5 7 / K 3 9, or Ann=12")
    return [hands for hands in rounds if hands]


def _scored(game: str, rounds: Sequence[Round], rules: RulesLike, allow_counted: bool) -> Scorecard:
    # One layout is scored as at a table of two.
    checked = layered_rules(game, max(len(rounds[0]), MIN_PLAYERS), [rules])
    evening = _Evening(checked, rounds[0], allow_counted)
    for hands in rounds:
        evening.add(hands)
    return evening.scorecard()


class _Evening:
    def __init__(self, rules: AnyRules, first: Round, allow_counted: bool) -> None:
        self._rules = rules
        self._allow_counted = allow_counted
        self._names = {key: written.hand.name or key for key, written in first.items()}
        self._totals = [family_of(rules).starting_total(rules)] * len(first)
        self._scores: list[tuple[int, ...]] = []
        self._working: list[tuple[str, ...]] = []
        self._warnings: list[str] = []
        self._out: int | None = None

    def add(self, hands: Round) -> None:
        seated = self._in_seat_order(hands)
        if counts_down(self._rules) and self._outcome(range(len(self._totals))):
            raise LineError("the game was won in the round before this one", seated[0].line)
        outs = [seat for seat, written in enumerate(seated) if written.hand.went_out]
        if len(outs) > 1:
            raise LineError("only one player goes out in a round; keep one *", seated[outs[1]].line)
        self._out = outs[0] if outs else None
        read = [self._read(written) for written in seated]
        items = [
            [Item("counted", 0, it)] if isinstance(it, int) else _items(self._rules, it)
            for it in read
        ]
        # A score that was counted at the table has had its penalty.
        if isinstance(self._rules, GolfRules) and outs and not isinstance(read[outs[0]], int):
            items[outs[0]] += going_out(
                self._rules, total_of(items[outs[0]]), min(map(total_of, items))
            )
        scores = tuple(map(total_of, items))
        if self._allow_counted:
            self._warnings += filter(None, map(self._misfit, seated, read, self._totals))
        self._scores.append(scores)
        self._totals = [total + score for total, score in zip(self._totals, scores, strict=True)]
        self._working.append(tuple(map(self._tell, read, items)))
        self._warnings += self._surplus_cards(
            [cards for cards in read if not isinstance(cards, int)]
        )

    def scorecard(self) -> Scorecard:
        seats = len(self._totals)
        # Layouts are completed or revealed clockwise from the player who went out.
        finished = () if self._out is None else clockwise_after((self._out - 1) % seats, seats)
        early = self._outcome(finished)
        winners = early.winners if early else lowest(self._totals, range(seats))
        return Scorecard(
            tuple(self._names.values()),
            tuple(self._scores),
            tuple(self._totals),
            winners,
            tuple(self._working),
            tuple(self._warnings),
        )

    def _outcome(self, finished: Sequence[int]) -> Outcome | None:
        return family_of(self._rules).early_outcome(self._rules, self._totals, finished)

    def _in_seat_order(self, hands: Round) -> list[Written]:
        number = len(self._scores) + 1
        for key, written in hands.items():
            if key not in self._names:
                players = listed(map(printable, self._names.values()))
                raise LineError(
                    f"{quote(written.hand.name)} did not play round 1, which has {players}; "
                    "a blank line ends a round",
                    written.line,
                )
        if absent := [name for key, name in self._names.items() if key not in hands]:
            last = max(written.line for written in hands.values())
            raise LineError(f"round {number} has no line for {printable(absent[0])}", last)
        return [hands[key] for key in self._names]

    def _read(self, written: Written) -> int | list[str]:
        text = written.hand.cards
        try:
            score = counted_score(self._rules, text) if self._allow_counted else None
            return read_layout(self._rules, text) if score is None else score
        except InvalidInput as error:
            raise LineError(error.message, written.line) from None

    def _tell(self, read: int | list[str], items: list[Item]) -> str:
        if isinstance(read, int):
            return f"counted = {read}"
        return working(self._rules, read, items, len(read) + total_of(items))

    def _misfit(self, written: Written, read: int | list[str], total: int) -> str | None:
        """What speaks against a line that can be scored, given its player's total before it."""
        line, rules = f"line {written.line}", self._rules
        if isinstance(read, int):
            if abs(read) > max(map(abs, family_of(rules).score_bounds(rules))):
                return f"{line} counts as a score of {read}, which no layout makes"
        elif counts_down(rules) and len(read) != total:
            size = counted(len(read), "card")
            return f"{line} counts as a layout of {size}, but that player has {total} to go"
        return None

    def _surplus_cards(self, layouts: list[list[str]]) -> Iterator[str]:
        held = packs(self._rules.decks, self._rules.jokers)
        seen = [card for cards in layouts for card in cards if card != FACE_DOWN]
        # A rank is counted under its own name, and a card with a suit under its name too.
        have = Counter([*map(rank_of, held), *(card for card in held if card != rank_of(card))])
        used = Counter([*map(rank_of, seen), *(card for card in seen if card != rank_of(card))])
        for card, copies in used.items():
            if copies > have[card]:
                option = "jokers" if card == JOKER else "decks"
                yield (
                    f"round {len(self._scores)} has {card} {counted(copies, 'time')}, but the "
                    f"packs hold {have[card]}; if you played with more, set {option}"
                )


def _as_typed(item: object) -> str:
    if isinstance(item, list | tuple):
        return " ".join(map(_as_typed, item)) + " /"
    return FACE_DOWN if item is None else str(item)


def _key(name: str) -> str:
    return normalize("NFC", " ".join(name.split())).casefold()


def _split(text: str, line: int) -> Hand:
    try:
        hand = split_hand(text)
        if hand.name:
            check_text("a name", hand.name, 1, MAX_NAME)
    except (InvalidInput, InvalidRules) as error:
        raise LineError(error.message, line) from None
    return hand


def _add(hands: Round, written: Written) -> None:
    if len(hands) == MAX_PLAYERS:
        raise LineError(
            f"a round has at most {MAX_PLAYERS} players; a blank line starts the next", written.line
        )
    name = written.hand.name or DEFAULT_NAMES[len(hands)]
    if _key(name) in hands:
        raise LineError(f"two players are named {quote(name)}; names must differ", written.line)
    hands[_key(name)] = Written(written.line, written.hand._replace(name=name))


def _items(rules: AnyRules, cards: Sequence[str]) -> list[Item]:
    if isinstance(rules, GolfRules):
        return scorer_for(rules).items(cards)
    wrong = [
        s
        for s, card in enumerate(cards, 1)
        if card == FACE_DOWN or not trash.belongs(rules, s, card)
    ]
    return trash.items(rules, wrong)
