"""The types of value that an option can take. Each type checks, parses and describes its values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from trashgolf._util.conversion import as_json, parse_integer
from trashgolf._util.dicts import FrozenDict
from trashgolf._util.wording import join_words, quote
from trashgolf.core.cards import RANKS, parse_rank, split_words
from trashgolf.errors import InvalidRules


def option_text(value: object) -> str:
    """Return an option's value as `--rule` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower()


class OptionType(ABC):
    """The type of an option's value. `description` says in words which values are allowed."""

    description: str
    per_rank_type: OptionType | None = None  # for an option with a value for each rank

    @abstractmethod
    def has_type(self, value: object) -> bool:
        """Whether the value has the right JSON type, allowed or not."""

    @abstractmethod
    def schema(self) -> dict[str, Any]:
        """Return the JSON Schema of the allowed values."""

    def parse(self, text: str) -> object:
        """Parse typed text. Unreadable text is returned as it is, for `check` to refuse."""
        return text.strip().lower()

    def normalize(self, value: object) -> Any:
        """Normalize spellings that are allowed in user input but not in a replay."""
        return value

    def check(self, name: str, value: Any) -> Any:
        """Return the value as the rules keep it, or raise `InvalidRules`."""
        if not self.has_type(value) or not self._is_allowed(value):
            raise self._error(name, value)
        return value

    def merged(self, earlier: Any, later: Any) -> Any:
        """Return the option's value when it is set twice, as by a preset and then by the user."""
        return later

    def to_json(self, value: Any) -> Any:
        return as_json(value)

    def describe_changes(self, name: str, value: Any, default: Any) -> Iterator[str]:
        """Yield what differs from the default, written as for `--rule`."""
        if value != default:
            yield f"{name}={option_text(value)}"

    def _is_allowed(self, value: Any) -> bool:
        return True

    def _error(self, name: str, value: object) -> InvalidRules:
        return InvalidRules(f"{name} must be {self.description}, not {quote(value)}")


class Integer(OptionType):
    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.description = f"a whole number from {low} to {high}"

    def has_type(self, value: object) -> bool:
        return type(value) is int

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}

    def parse(self, text: str) -> object:
        number = parse_integer(text)
        return text if number is None else number

    def _is_allowed(self, value: int) -> bool:
        return self.low <= value <= self.high


class Boolean(OptionType):
    description = "true or false"

    def has_type(self, value: object) -> bool:
        return type(value) is bool

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}

    def parse(self, text: str) -> object:
        word = text.strip().lower()
        if word in {"true", "yes", "on", "1"}:
            return True
        return False if word in {"false", "no", "off", "0"} else text


class Choice(OptionType):
    def __init__(self, *words: str) -> None:
        self.words = words
        self.description = join_words(map(quote, words), "or")

    def has_type(self, value: object) -> bool:
        return isinstance(value, str)

    def schema(self) -> dict[str, Any]:
        return {"enum": list(self.words)}

    def normalize(self, value: object) -> object:
        return self.parse(value) if isinstance(value, str) else value

    def _is_allowed(self, value: str) -> bool:
        return value in self.words


def _split_list(text: str) -> list[str]:
    return [] if text.strip().lower() == "none" else split_words(text)


def _normalize_rank(rank: object) -> object:
    is_readable = isinstance(rank, str) or (type(rank) is int and 2 <= rank <= 10)
    return (parse_rank(str(rank)) or rank) if is_readable else rank


class WordSet(OptionType):
    """A subset of the `allowed` words, stored in the order of `allowed`."""

    def __init__(self, allowed: tuple[str, ...]) -> None:
        self.allowed = allowed
        self.description = "a list of ranks" if allowed == RANKS else f"any of {' '.join(allowed)}"

    def has_type(self, value: object) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(word, str) for word in value)

    def schema(self) -> dict[str, Any]:
        return {"type": "array", "items": {"enum": list(self.allowed)}}

    def parse(self, text: str) -> object:
        return _split_list(text.lower())

    def normalize(self, value: object) -> object:
        words = self.parse(value) if isinstance(value, str) else value
        if isinstance(words, list | tuple | set | frozenset):
            return [*map(self._normalize_word, words)]
        return words

    def check(self, name: str, value: Any) -> tuple[str, ...]:
        if not isinstance(value, list | tuple):
            raise self._error(name, value)
        for word in value:
            if word not in self.allowed:
                raise InvalidRules(f"{name} may hold {' '.join(self.allowed)}, not {quote(word)}")
        return tuple(word for word in self.allowed if word in value)

    def _normalize_word(self, word: object) -> object:
        return word.strip().lower() if isinstance(word, str) else word


class RankSet(WordSet):
    """A subset of some ranks, which may be spelt as people type them."""

    def parse(self, text: str) -> object:
        return _split_list(text)

    def _normalize_word(self, word: object) -> object:
        return _normalize_rank(word)


class IntegerList(OptionType):
    """A short list of numbers, kept in the order in which they were given."""

    _item_type = Integer(-1000, 1000)

    def __init__(self, max_length: int) -> None:
        self.max_length = max_length
        self.description = f"a list of up to {max_length} numbers from -1000 to 1000"

    def has_type(self, value: object) -> bool:
        return isinstance(value, list | tuple) and all(map(self._item_type.has_type, value))

    def schema(self) -> dict[str, Any]:
        return {"type": "array", "items": self._item_type.schema(), "maxItems": self.max_length}

    def parse(self, text: str) -> object:
        return [*map(self._item_type.parse, _split_list(text))]

    def normalize(self, value: object) -> object:
        return self.parse(value) if isinstance(value, str) else value

    def check(self, name: str, value: Any) -> tuple[int, ...]:
        if not isinstance(value, list | tuple):
            raise self._error(name, value)
        if len(value) > self.max_length:
            raise InvalidRules(f"{name} has {len(value)} numbers; give {self.max_length} or fewer")
        return tuple(self._item_type.check(f"each of {name}", number) for number in value)


class PointsByRank(OptionType):
    """A number for each rank."""

    per_rank_type: Integer = Integer(-1000, 1000)

    def __init__(self, example: str) -> None:
        self.description = f"a number from -1000 to 1000 for each rank, as in {example}"

    def has_type(self, value: object) -> bool:
        return isinstance(value, Mapping) and all(map(self.per_rank_type.has_type, value.values()))

    def schema(self) -> dict[str, Any]:
        properties = {rank: self.per_rank_type.schema() for rank in RANKS}
        return {"type": "object", "properties": properties, "additionalProperties": False}

    def normalize(self, value: object) -> object:
        if not isinstance(value, Mapping):
            return value
        normalized = {_normalize_rank(rank): points for rank, points in value.items()}
        if len(normalized) < len(value):
            raise InvalidRules("a table of points names one rank twice, in two spellings; keep one")
        return normalized

    def check(self, name: str, value: Any) -> FrozenDict[str, int]:
        if not isinstance(value, Mapping):
            raise self._error(name, value)
        for rank, points in value.items():
            if rank not in RANKS:
                raise InvalidRules(f"{name} has no rank {quote(rank)}; ranks are {' '.join(RANKS)}")
            self.per_rank_type.check(f"{name}.{rank}", points)
        return FrozenDict(value)

    def merged(self, earlier: Any, later: Any) -> FrozenDict[str, int]:
        return FrozenDict({**earlier, **later})

    def describe_changes(self, name: str, value: Any, default: Any) -> Iterator[str]:
        return (f"{name}.{rank}={value[rank]}" for rank in RANKS if value[rank] != default[rank])
