"""Converts a parsed record to a header or a log entry, checking every type strictly."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal, get_origin

import orjson
from attrs import frozen

from trashgolf._util.dicts import FrozenDict
from trashgolf._util.strict_json import strict_converter, structure_record, value_if_valid
from trashgolf._util.wording import quote, suggest
from trashgolf.core.cards import CARDS, RECORDED_CARDS
from trashgolf.core.events import EVENT_CLASSES, Card, Entry, entry_of
from trashgolf.errors import InvalidRules, ReplayError, UnknownHouseRule
from trashgolf.replay.canonical import header_line
from trashgolf.replay.header import FORMAT, Header
from trashgolf.rules.options import ALL_OPTIONS, AnyRules
from trashgolf.rules.resolve import check_game_and_players, check_packs, rules_from_settings
from trashgolf.rules.versions import LATEST_VERSION, VERSION_OF_FIELD, version_for_option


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


SEAT_LOG_GIVEN_MESSAGE = (
    "this is a seat log, which holds only what one player saw; give the full replay, "
    "and check this file against it with --seat-log"
)


def parse_canonical_header(line: bytes) -> Header | None:
    """Quickly read a header that is exactly as we write it. Return None for any other line."""
    if not line.startswith(b'{"type":"header"'):
        return None
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        parsed = orjson.loads(line)
        if parsed.keys() & {"recorded", "stack", "restack"}:  # their cards need the strict check
            return None
        game, players = parsed["game"], tuple(parsed["players"])
        rules = _checked_rules(game, len(players), parsed["rules"], LATEST_VERSION)
        agents, meta = tuple(parsed.get("agents", ())), FrozenDict(parsed.get("meta", {}))
        header = Header(game, parsed["seed"], players, rules, agents=agents, meta=meta)
        return header if header_line(header) == line else None
    return None


def header_from_record(record: Mapping[str, Any]) -> Header:
    """Return the header, or raise a `ReplayError` that has no line number yet."""
    _check_version(record)
    parsed = _convert_record(_HeaderRecord, record, recorded=record.get("recorded") is True)
    for name, added_in in VERSION_OF_FIELD.items():
        if parsed.version < added_in and name in record:
            advice = f'it needs "version":{added_in}'
            raise _schema_error(
                f'a header of version {parsed.version} has no field "{name}"; {advice}'
            )
    for name, value in parsed.rules.items():
        if name in ALL_OPTIONS and not ALL_OPTIONS[name].value_type.has_type(value):
            description = ALL_OPTIONS[name].value_type.description
            raise _schema_error(f"the option {name} must be {description}, not {quote(value)}")
    game, players = parsed.game, parsed.players
    try:
        rules = _checked_rules(game, len(players), parsed.rules, parsed.version)
        optional_fields = parsed.stack, parsed.agents, parsed.meta, parsed.restack, parsed.recorded
        return Header(game, parsed.seed, players, rules, *optional_fields)
    except InvalidRules as error:
        code = "house_rule" if isinstance(error, UnknownHouseRule) else "rules"
        raise ReplayError(error.message, code=code) from None


def _checked_rules(
    game_name: str, seat_count: int, options: Mapping[str, Any], version: int
) -> AnyRules:
    check_game_and_players(game_name, seat_count)
    for name, value in options.items():
        if (min_version := version_for_option(name, value)) > version:
            raise InvalidRules(
                f'{name} is set as only later formats allow; it needs "version":{min_version}'
            )
    rules = rules_from_settings(game_name, seat_count, options.items())
    check_packs(rules, seat_count)
    return rules


def entry_from_record(record: Mapping[str, Any], recorded: bool) -> Entry:
    """Return the entry, or raise a `ReplayError` that has no line number yet.

    Unknown cards are allowed only if the game is `recorded`.
    """
    if "type" not in record:
        raise _schema_error('the record has no "type"')
    record_type = record["type"]
    if record_type == "seat_header":
        raise _schema_error(SEAT_LOG_GIVEN_MESSAGE)
    if not isinstance(record_type, str) or record_type not in EVENT_CLASSES:
        raise _schema_error(
            f"no record has the type {quote(record_type)}; {suggest(record_type, EVENT_CLASSES)}"
        )
    return entry_of(_convert_record(EVENT_CLASSES[record_type], record, recorded))


def _check_version(record: Mapping[str, Any]) -> None:
    format_name, version = record.get("format"), record.get("version")
    if isinstance(format_name, str) and format_name != FORMAT:
        message = f'the format is {quote(format_name)}, not "{FORMAT}"; upgrading will not help'
    elif type(version) is int and version > LATEST_VERSION:
        message = (
            f"this replay has format version {quote(version)}, and this release reads up to "
            f"{LATEST_VERSION}; upgrade trashgolf"
        )
    elif type(version) is int and version < 1:
        message = f"there is no format version {quote(version)}; upgrading will not help"
    else:
        return
    raise ReplayError(message, code="version")


def _schema_error(message: str) -> ReplayError:
    return ReplayError(message, code="schema")


def _convert_record(cls: Any, record: Mapping[str, Any], recorded: bool) -> Any:
    fields = {key: value for key, value in record.items() if key != "type"}
    try:
        return structure_record(_converter(recorded), cls, record["type"], fields)
    except TypeError as error:
        raise _schema_error(str(error)) from None


def _is_literal(cls: object) -> bool:
    return get_origin(cls) is Literal


@cache
def _converter(recorded: bool) -> Any:
    converter, allowed_cards = strict_converter(), frozenset(RECORDED_CARDS if recorded else CARDS)
    converter.register_structure_hook(
        Card,
        lambda v, _: value_if_valid(
            type(v) is str and v in allowed_cards, "a card such as As or Jk", v
        ),
    )
    # Any text passes as a `reason` here. The verifier reports one that does not exist.
    converter.register_structure_hook_func(
        _is_literal, lambda v, _: value_if_valid(type(v) is str, "text", v)
    )
    return converter
