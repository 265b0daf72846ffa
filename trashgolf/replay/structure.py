"""From a parsed record to a header or a log entry, with every type checked strictly."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, get_args, get_origin

import cattrs
from attrs import fields

from trashgolf.cards import CARDS
from trashgolf.errors import InvalidRules, ReplayError
from trashgolf.events import EVENT_CLASSES, Card, Entry
from trashgolf.header import FORMAT, VERSION, Header
from trashgolf.rules.options import ALL_OPTIONS
from trashgolf.rules.resolve import check_packs, check_table, rules_from
from trashgolf.text import quote, suggest
from trashgolf.values import FrozenDict

_CARDS = frozenset(CARDS)
_EVENT_FIELDS = {
    kind: {field.name: field.type for field in fields(cls)} for kind, cls in EVENT_CLASSES.items()
}
_HEADER_FIELDS = {
    "format": str,
    "version": int,
    "game": str,
    "seed": str,
    "players": tuple[str, ...],
    "rules": dict[str, Any],
    "stack": tuple[tuple[Card, ...], ...],
    "agents": tuple[str, ...],
    "meta": dict[str, str],
}
_HEADER_ABSENT: dict[str, Any] = {"stack": [], "agents": [], "meta": {}}

SEAT_LOG_GIVEN = (
    "this is a seat log, which holds only what one player saw; give the full replay, "
    "and check this file against it with --seat-log"
)


def read_header(record: Mapping[str, Any]) -> Header:
    """Raises a `version`, `schema` or `rules` error, in that order, that has no line yet."""
    _check_version(record)
    values = _structure("header", _HEADER_FIELDS, {**_HEADER_ABSENT, **record})
    for name, value in values["rules"].items():
        if name in ALL_OPTIONS and not (kind := ALL_OPTIONS[name].kind).has_type(value):
            raise _schema(f"the option {name} must be {kind.expects}, not {quote(value)}")
    game, players = values["game"], values["players"]
    try:
        check_table(game, len(players))
        rules = rules_from(game, len(players), values["rules"].items())
        check_packs(rules, len(players))
        meta = FrozenDict(values["meta"])
        return Header(game, values["seed"], players, rules, values["stack"], values["agents"], meta)
    except InvalidRules as error:
        raise ReplayError(error.message, code="rules") from None


def read_entry(record: Mapping[str, Any]) -> Entry:
    """Raises a `schema` error that has no line yet."""
    if "type" not in record:
        raise _schema('the record has no "type"')
    kind = record["type"]
    if kind == "seat_header":
        raise _schema(SEAT_LOG_GIVEN)
    if not isinstance(kind, str) or kind not in _EVENT_FIELDS:
        raise _schema(f"no record has the type {quote(kind)}; {suggest(kind, _EVENT_FIELDS)}")
    return (kind, *_structure(kind, _EVENT_FIELDS[kind], record).values())


def _check_version(record: Mapping[str, Any]) -> None:
    name, version = record.get("format"), record.get("version")
    if isinstance(name, str) and name != FORMAT:
        message = f'the format is {quote(name)}, not "{FORMAT}"; upgrading will not help'
    elif type(version) is int and version > VERSION:
        message = (
            f"this replay has format version {quote(version)}, and this release reads up to "
            f"{VERSION}; upgrade trashgolf"
        )
    elif type(version) is int and version < 1:
        message = f"there is no format version {quote(version)}; upgrading will not help"
    else:
        return
    raise ReplayError(message, code="version")


def _schema(message: str) -> ReplayError:
    return ReplayError(message, code="schema")


def _structure(kind: str, types: Mapping[str, Any], record: Mapping[str, Any]) -> dict[str, Any]:
    for key in record:
        if key != "type" and key not in types:
            known = f"its fields are {', '.join(types)}" if types else "it has only a type"
            raise _schema(f"{kind} has no field {quote(key)}; {known}")
    values = {}
    for name, expected in types.items():
        if name not in record:
            raise _schema(f'{kind} lacks its field "{name}"')
        try:
            values[name] = _strict_converter().structure(record[name], expected)
        except TypeError as error:
            raise _schema(f'in "{name}" of {kind}: {error}') from None
    return values


def _expect(holds: bool, what: str, value: object) -> Any:
    if not holds:
        raise TypeError(f"expected {what}, found {quote(value)}")
    return value


def _card(value: object, _type: object) -> Any:
    return _expect(isinstance(value, str) and value in _CARDS, "a card such as As or Jk", value)


def _is_generic(origin: object, expected: object) -> bool:
    return get_origin(expected) is origin


@cache
def _strict_converter() -> cattrs.Converter:
    """By default cattrs would make an integer of "3", 3.7 and true, and a list of "AS"."""
    converter = cattrs.Converter(detailed_validation=False)

    def list_hook(expected: Any) -> Callable[[Any, Any], Any]:
        item = get_args(expected)[0]
        hook = converter.get_structure_hook(item)
        return lambda v, _: tuple(hook(x, item) for x in _expect(type(v) is list, "a list", v))

    def object_hook(expected: Any) -> Callable[[Any, Any], Any]:
        item = get_args(expected)[1]
        hook = converter.get_structure_hook(item)
        return lambda v, _: {
            key: hook(x, item) for key, x in _expect(type(v) is dict, "an object", v).items()
        }

    converter.register_structure_hook(int, lambda v, _: _expect(type(v) is int, "an integer", v))
    converter.register_structure_hook(str, lambda v, _: _expect(type(v) is str, "text", v))
    converter.register_structure_hook(Card, _card)
    converter.register_structure_hook_factory(partial(_is_generic, tuple), list_hook)
    converter.register_structure_hook_factory(partial(_is_generic, dict), object_hook)
    return converter
