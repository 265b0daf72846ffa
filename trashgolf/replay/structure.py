"""From a parsed record to a header or a log entry, with every type checked strictly."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, get_args, get_origin

import cattrs
from attrs import fields_dict, frozen

from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import quote, suggest
from trashgolf.core.cards import CARDS, RECORDED_CARDS
from trashgolf.core.events import EVENT_CLASSES, Card, Entry, entry_of
from trashgolf.errors import InvalidRules, ReplayError
from trashgolf.replay.header import FIELDS_SINCE, FORMAT, VERSION, Header
from trashgolf.rules.options import ALL_OPTIONS, AnyRules, needs_version
from trashgolf.rules.resolve import check_packs, check_table, rules_from


@frozen
class _HeaderRecord:
    format: str
    version: int
    game: str
    seed: str
    players: tuple[str, ...]
    rules: Mapping[str, Any]
    recorded: bool = False
    stack: tuple[tuple[Card, ...], ...] = ()
    restack: tuple[tuple[tuple[Card, ...], ...], ...] = ()
    agents: tuple[str, ...] = ()
    meta: Mapping[str, str] = FrozenDict()


SEAT_LOG_GIVEN = (
    "this is a seat log, which holds only what one player saw; give the full replay, "
    "and check this file against it with --seat-log"
)


def read_header(record: Mapping[str, Any]) -> Header:
    """Raises a `version`, `schema` or `rules` error, in that order, that has no line yet."""
    _check_version(record)
    found = _from_record(_HeaderRecord, record, record.get("recorded") is True)
    for name, since in FIELDS_SINCE.items():
        if found.version < since and name in record:
            cure = f'it needs "version":{since}'
            raise _schema(f'a header of version {found.version} has no field "{name}"; {cure}')
    for name, value in found.rules.items():
        if name in ALL_OPTIONS and not (kind := ALL_OPTIONS[name].kind).has_type(value):
            raise _schema(f"the option {name} must be {kind.expects}, not {quote(value)}")
    game, players = found.game, found.players
    try:
        check_table(game, len(players))
        for name, value in found.rules.items() if found.version < VERSION else ():
            if name in ALL_OPTIONS and (needed := needs_version(name, value)) > found.version:
                raise InvalidRules(
                    f'{name} is set as only later formats allow; it needs "version":{needed}'
                )
        rules = rules_from(game, len(players), found.rules.items())
        check_packs(rules, len(players))
        optional = found.stack, found.agents, found.meta, found.restack, found.recorded
        return Header(game, found.seed, players, rules, *optional)
    except InvalidRules as error:
        raise ReplayError(error.message, code="rules") from None


def read_entry(record: Mapping[str, Any], recorded: bool) -> Entry:
    """Raises a `schema` error that has no line yet. Only a `recorded` game has unknown cards."""
    if "type" not in record:
        raise _schema('the record has no "type"')
    kind = record["type"]
    if kind == "seat_header":
        raise _schema(SEAT_LOG_GIVEN)
    if not isinstance(kind, str) or kind not in EVENT_CLASSES:
        raise _schema(f"no record has the type {quote(kind)}; {suggest(kind, EVENT_CLASSES)}")
    return entry_of(_from_record(EVENT_CLASSES[kind], record, recorded))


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


def _from_record(cls: Any, record: Mapping[str, Any], recorded: bool) -> Any:
    fields = {key: value for key, value in record.items() if key != "type"}
    try:
        return structured(cls, record["type"], fields, recorded)
    except TypeError as error:
        raise _schema(str(error)) from None


def structured(cls: Any, what: str, record: Mapping[str, Any], recorded: bool = False) -> Any:
    """An attrs object from its JSON, or a `TypeError` that tells of the first fault."""
    names = fields_dict(cls)
    if unknown := [key for key in record if key not in names]:
        known = f"its fields are {', '.join(names)}" if names else "it has only a type"
        raise TypeError(f"{what} has no field {quote(unknown[0])}; {known}")
    try:
        return _strict_converter(recorded).structure(record, cls)
    except cattrs.ClassValidationError as faults:
        (fault, note), *_ = faults.group_exceptions()[0]
        if isinstance(fault, KeyError):
            raise TypeError(f'{what} lacks its field "{note.name}"') from None
        raise TypeError(f'in "{note.name}" of {what}: {fault}') from None


def _expect(holds: bool, what: str, value: object) -> Any:
    if not holds:
        raise TypeError(f"expected {what}, found {quote(value)}")
    return value


def _is_a(origin: object, cls: object) -> bool:
    return get_origin(cls) is origin


@cache
def _strict_converter(recorded: bool) -> cattrs.Converter:
    """By default cattrs would make an integer of "3", 3.7 and true, and a list of "AS"."""
    converter = cattrs.Converter()
    hook = converter.register_structure_hook
    cards = frozenset(RECORDED_CARDS if recorded else CARDS)

    def list_hook(cls: Any) -> Callable[[Any, Any], Any]:
        read = converter.get_structure_hook(item := get_args(cls)[0])
        return lambda v, _: tuple([read(x, item) for x in _expect(type(v) is list, "a list", v)])

    def object_hook(cls: Any) -> Callable[[Any, Any], Any]:
        read = converter.get_structure_hook(item := get_args(cls)[1])
        return lambda v, _: FrozenDict(
            {key: read(x, item) for key, x in _expect(type(v) is dict, "an object", v).items()}
        )

    hook(int, lambda v, _: _expect(type(v) is int, "an integer", v))
    hook(bool, lambda v, _: _expect(type(v) is bool, "true or false", v))
    hook(str, lambda v, cls: cls(_expect(type(v) is str, "text", v)))
    hook(Card, lambda v, _: _expect(type(v) is str and v in cards, "a card such as As or Jk", v))
    hook(AnyRules, lambda rules, _: rules)  # they are read first, as that takes the game's name
    converter.register_structure_hook_factory(partial(_is_a, tuple), list_hook)
    converter.register_structure_hook_factory(partial(_is_a, Mapping), object_hook)
    return converter
