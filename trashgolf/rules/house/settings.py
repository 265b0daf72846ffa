"""A house rule's settings: the types that they may have, and their values as JSON and as text."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from trashgolf._util.conversion import as_json, to_builtin
from trashgolf._util.dicts import FrozenDict
from trashgolf._util.strict_json import strict_converter, value_if_valid
from trashgolf._util.wording import printable, quote
from trashgolf.core.cards import CardOrRank, Rank, parse_card, parse_rank
from trashgolf.rules.option_types import Boolean, Integer

if TYPE_CHECKING:
    from cattrs import Converter

MAX_NUMBER = 1_000_000
MAX_TEXT_LENGTH = 200

_NUMBER_TYPE = Integer(-MAX_NUMBER, MAX_NUMBER)
_TEXT_DESCRIPTION = f"printable text of at most {MAX_TEXT_LENGTH} characters"
_BARE_WORD_PATTERN = re.compile(r"[\w.+-]+")


def is_setting_type(annotation: Any) -> bool:
    type_args = get_args(annotation)
    if get_origin(annotation) is Literal:
        return all(type(choice) is str for choice in type_args)
    if _is_tuple_type(annotation):
        return all(type_arg is ... or is_setting_type(type_arg) for type_arg in type_args)
    if _is_mapping_type(annotation):
        return type_args[0] in (str, Rank, CardOrRank) and is_setting_type(type_args[1])
    return annotation in (bool, int, str, CardOrRank)


def checked_value(annotation: Any, value: object) -> Any:
    """Return the value in its immutable form, or raise a `TypeError` saying what was expected."""
    return _converter().structure(to_builtin(value), annotation)


def parse_value(annotation: Any, text: str) -> object:
    """Parse typed text. Text that cannot be parsed is returned as it is, to be refused later."""
    if text.startswith(("[", "{", '"')):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text
    text = text[1:-1] if re.fullmatch("'.*'", text) else text
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if _is_tuple_type(annotation):
        types = _item_types(annotation, len(parts))
        surplus_parts = parts[len(types) :]  # kept, so that `checked_value` refuses the length
        return [*map(parse_value, types, parts), *surplus_parts]
    if _is_mapping_type(annotation):
        pairs = (part.partition(":") for part in parts)
        return {
            key.strip(): parse_value(get_args(annotation)[1], item.strip())
            for key, _, item in pairs
        }
    if annotation is bool:
        return Boolean().parse(text)
    return _NUMBER_TYPE.parse(text) if annotation is int else text


def value_text(value: object) -> str:
    """Write a value as `parse_value` reads it: `-5`, `Jh,Js` or `Jh:0,Js:0`, or else as JSON."""
    if isinstance(value, Mapping):
        pairs = [(_bare_word(key), _bare_word(item)) for key, item in value.items()]
        words = [":".join(pair) for pair in pairs]
        has_only_bare_words = all(key and item for key, item in pairs)
    else:
        words = list(map(_bare_word, value if isinstance(value, tuple) else [value]))
        has_only_bare_words = all(words)
    json_text = json.dumps(as_json(value), separators=(",", ":"), ensure_ascii=False)
    return ",".join(words) if has_only_bare_words else json_text


def choices_of(annotation: Any) -> list[str]:
    """Return the values of a setting that has only a few, as text."""
    if annotation is bool:
        return ["true", "false"]
    return list(get_args(annotation)) if get_origin(annotation) is Literal else []


def _bare_word(value: object) -> str:
    """Return a value as one word, or empty text if typing it needs quotes or brackets."""
    if isinstance(value, int):
        return str(value).lower()
    return value if isinstance(value, str) and _BARE_WORD_PATTERN.fullmatch(value) else ""


def _is_tuple_type(annotation: object) -> bool:
    return get_origin(annotation) is tuple


def _is_mapping_type(annotation: Any) -> bool:
    return get_origin(annotation) in (dict, Mapping)


def _item_types(annotation: Any, length: int) -> tuple[Any, ...]:
    """Return the type of each item of a tuple. In `tuple[int, ...]` it repeats `length` times."""
    type_args = get_args(annotation)
    return type_args[:1] * length if ... in type_args else type_args


def _checked_tuple(value: Any, annotation: Any) -> tuple[Any, ...]:
    value_if_valid(isinstance(value, list | tuple), "a list", value)
    types = _item_types(annotation, len(value))
    if len(types) != len(value):
        raise TypeError(f"expected a list of {len(types)}, found one of {len(value)}")
    return tuple(map(checked_value, types, value))


def _checked_mapping(value: Any, annotation: Any) -> FrozenDict[str, Any]:
    key_type, item_type = get_args(annotation)
    pairs = value_if_valid(isinstance(value, Mapping), "a mapping", value).items()
    checked = {checked_value(key_type, key): checked_value(item_type, item) for key, item in pairs}
    if len(checked) < len(value):
        raise TypeError("it has one key twice, in two spellings")
    return FrozenDict(sorted(checked.items()))


def _checked_card_or_rank(value: object, annotation: Any) -> str:
    text = str(value) if type(value) in (str, int) else ""
    if card_or_rank := parse_rank(text) or (annotation == CardOrRank and parse_card(text)):
        return card_or_rank
    expected = get_args(CardOrRank)[1] if annotation == CardOrRank else "a rank such as K"
    raise TypeError(f"expected {expected}, found {quote(value)}")


def _is_valid_number(value: object) -> bool:
    return type(value) is int and abs(value) <= MAX_NUMBER


def _is_valid_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_TEXT_LENGTH and printable(value) == value


@cache
def _converter() -> "Converter":
    converter = strict_converter()
    register = converter.register_structure_hook
    register_if = converter.register_structure_hook_func
    register(int, lambda v, _: value_if_valid(_is_valid_number(v), _NUMBER_TYPE.description, v))
    register(str, lambda v, _: str(value_if_valid(_is_valid_text(v), _TEXT_DESCRIPTION, v)))
    register_if(_is_tuple_type, _checked_tuple)
    register_if(_is_mapping_type, _checked_mapping)
    register_if(lambda annotation: annotation in (Rank, CardOrRank), _checked_card_or_rank)
    return converter
