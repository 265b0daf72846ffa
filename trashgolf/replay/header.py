"""A game's header: all that is fixed before the deal, and the checks on it."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson
from attrs import field, frozen

from trashgolf._util.conversion import as_json, to_builtin
from trashgolf._util.dicts import FrozenDict
from trashgolf._util.wording import pluralize, quote
from trashgolf.core.cards import find_excess_card, parse_card, split_words
from trashgolf.core.seats import DEFAULT_NAMES
from trashgolf.engine.deck import Deck, RecordedDeck, Restack, Stack
from trashgolf.engine.match import Match, first_round
from trashgolf.errors import InvalidRules
from trashgolf.rules.options import AnyRules, options_of, version_of
from trashgolf.rules.resolve import RulesLike, changed_options, check_game_and_players, make_rules
from trashgolf.rules.versions import VERSION_OF_FIELD

FORMAT = "trashgolf"
RECORDING_SEED = "real cards"
# Format versions 1 and 2 had no unknown cards. These tags mark recordings that made some up.
MADE_UP_TAG, TO_RESUME_TAG_PREFIX = "made_up", "to_resume"

MAX_SEED_LENGTH = 200  # characters
MAX_NAME_LENGTH = 40  # characters
MAX_TAGS = 64
MAX_TAG_LENGTH = 1000
MAX_HEADER_BYTES = 128 * 1024

StackLike = str | Iterable[str | Iterable[str]] | None
RestackLike = Iterable[StackLike] | None

_INTEGER_SEED_LIMIT = 10**MAX_SEED_LENGTH
_NO_TAGS: Mapping[str, str] = FrozenDict()
_FORBIDDEN_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@frozen
class Header:
    """The settings of one game. The constructor checks every field except `rules`.

    `meta` has the user's tags, and `agents` a word for who plays each seat, such as `human`. With
    `recorded`, the stacks list all that is known of the cards, and the seed is not used.
    """

    game_name: str
    seed: str = field(repr=False)
    players: tuple[str, ...]
    rules: AnyRules
    stack: Stack = field(default=(), repr=False)
    agents: tuple[str, ...] = ()
    meta: Mapping[str, str] = _NO_TAGS
    restack: Restack = field(default=(), repr=False)
    recorded: bool = False

    def __attrs_post_init__(self) -> None:
        check_text("the seed", self.seed, 1, MAX_SEED_LENGTH)
        check_names(self.players)
        if self.agents and len(self.agents) != len(self.players):
            raise InvalidRules(
                f"agents needs one word for each of {len(self.players)} seats, "
                f"not {len(self.agents)}"
            )
        for agent in self.agents:
            check_text("an agent", agent, 1, MAX_NAME_LENGTH)
        if self.stack or self.meta or self.restack or self.rules.house:
            self._check_stack()
            self._check_tags()
            if len(orjson.dumps(self.to_dict())) > MAX_HEADER_BYTES:
                raise InvalidRules("the header is over 128 KiB; use fewer tags or stacked cards")

    @property
    def version(self) -> int:
        field_versions = [
            added_in for name, added_in in VERSION_OF_FIELD.items() if getattr(self, name)
        ]
        return max([version_of(self.rules), *field_versions])

    @property
    def is_from_real_cards(self) -> bool:
        return self.recorded or self.seed == RECORDING_SEED  # old recordings have only the seed

    @property
    def has_made_up_cards(self) -> bool:
        tags = self.meta if self.is_from_real_cards else ()
        return any(tag == MADE_UP_TAG or tag.startswith(TO_RESUME_TAG_PREFIX) for tag in tags)

    @property
    def is_stacked(self) -> bool:
        return self.recorded or any(self.stack) or any(map(any, self.restack))

    def to_dict(self) -> dict[str, Any]:
        version = self.version
        record = {"type": "header", "format": FORMAT, "version": version}
        record |= {"game": self.game_name, "seed": self.seed, "players": list(self.players)}
        record["rules"] = options_of(self.rules, version)
        optional = ("recorded", "stack", "restack", "agents")
        record |= {name: as_json(value) for name in optional if (value := getattr(self, name))}
        if self.meta:
            record["meta"] = dict(sorted(self.meta.items()))
        return record

    def deal(self) -> Match:
        deck = (RecordedDeck if self.recorded else Deck)(self.seed, self.stack, self.restack)
        return Match(first_round(self.game_name, self.rules, len(self.players), deck))

    def changed_options(self) -> tuple[str, ...]:
        return changed_options(self.game_name, len(self.players), self.rules)

    def _check_stack(self) -> None:
        for round_number, cards in enumerate(self.stack, 1):
            if excess := find_excess_card(cards, self.rules.decks, self.rules.jokers):
                card, count, count_in_packs = excess
                raise InvalidRules(
                    f"the stack for round {round_number} has {card} {pluralize(count, 'time')}, "
                    f"but the packs hold {count_in_packs}; "
                    "change the stack, or raise decks or jokers"
                )

    def _check_tags(self) -> None:
        if len(self.meta) > MAX_TAGS:
            raise InvalidRules(f"a game may have {MAX_TAGS} tags, not {len(self.meta)}")
        for key, value in self.meta.items():
            check_text("a tag's key", key, 0, MAX_TAG_LENGTH)
            check_text(f"the tag {quote(key)}", value, 0, MAX_TAG_LENGTH)


def check_text(description: str, text: object, min_length: int, max_length: int) -> None:
    if not isinstance(text, str):
        raise InvalidRules(f"{description} must be text, not {quote(text)}")
    if not min_length <= len(text) <= max_length:
        raise InvalidRules(
            f"{description} must have {min_length} to {max_length} characters, not {len(text)}"
        )
    if forbidden := _FORBIDDEN_CHARACTER.search(text):
        raise InvalidRules(
            f"{description} holds U+{ord(forbidden[0]):04X}; control characters and broken Unicode "
            "are not allowed"
        )


def check_names(names: Sequence[str]) -> None:
    for seat, name in enumerate(names):
        if name is not DEFAULT_NAMES[seat]:  # for speed, as a default name is always valid
            check_text(f"the name of seat {seat}", name, 1, MAX_NAME_LENGTH)
        if name in names[:seat]:
            raise InvalidRules(f"two players are named {quote(name)}; names must differ")


def seed_text(seed: str | int | None) -> str:
    """Return the seed as the text that a replay stores. For None, make a random one."""
    if seed is None:
        return os.urandom(16).hex()
    seed = to_builtin(seed)
    if type(seed) is int and abs(seed) < _INTEGER_SEED_LIMIT:
        return str(seed)
    if not isinstance(seed, str):
        raise InvalidRules(f"the seed must be text or a whole number, not {quote(seed)}")
    return seed


def make_header(
    game_name: str,
    *,
    players: int | Iterable[str],
    seed: str | int | None,
    rules: RulesLike,
    stack: StackLike = None,
    agents: Iterable[str] | None = None,
    meta: Mapping[str, str] | None = None,
    restack: RestackLike = None,
) -> Header:
    """Build a header from the arguments of `new_game`."""
    players = to_builtin(players)
    if isinstance(players, (int, str)) or not isinstance(players, Iterable):
        check_game_and_players(game_name, players)  # type: ignore[arg-type]
        names = DEFAULT_NAMES[: int(players)]
    else:
        names = tuple(map(to_builtin, players))
    if meta is not None and not isinstance(meta, Mapping):
        raise InvalidRules(f"meta must be a mapping of text to text, not {quote(meta)}")
    return Header(
        str(game_name),
        seed_text(seed),
        names,
        make_rules(game_name, rules, players=len(names)),
        () if stack is None else parse_stack(to_builtin(stack)),
        () if agents is None else tuple(_require_list("agents", to_builtin(agents) or ())),
        FrozenDict(to_builtin(meta)) if meta else _NO_TAGS,
        () if restack is None else _parse_restack(to_builtin(restack, depth=4)),
    )


def _require_list(description: str, value: object) -> Iterable[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InvalidRules(f"{description} must be a list, not {quote(value)}")
    return value


def _parse_restack(restack: object) -> Restack:
    rounds = enumerate(_require_list("restack", restack), 1)
    return tuple(parse_stack(cards, f"round {n}'s restack for reshuffle") for n, cards in rounds)


def parse_stack(stack: StackLike, description_prefix: str = "the stack for round") -> Stack:
    if not stack:
        return ()
    given_piles = [stack] if isinstance(stack, str) else _require_list("stack", stack)
    piles = []
    for number, cards in enumerate(given_piles, 1):
        description = f"{description_prefix} {number}"
        words = split_words(cards.replace("/", " ")) if isinstance(cards, str) else cards
        piles.append(
            tuple(_checked_card(description, word) for word in _require_list(description, words))
        )
    return tuple(piles)


def _checked_card(description: str, word: object) -> str:
    card = parse_card(word) if isinstance(word, str) else None
    if card is None:
        raise InvalidRules(f"{description} has {quote(word)}, which is no card; write As, Th or Jk")
    return card
