"""JSON Schemas of the format, made from the event classes and options that the reader uses."""

from typing import Any, Literal, get_args, get_origin

from attrs import fields

from trashgolf._util.conversion import as_json
from trashgolf.core.actions import ALL_ACTIONS, MAX_SLOTS
from trashgolf.core.cards import CARDS, RANKS, RECORDED_CARDS
from trashgolf.core.events import (
    EVENT_CLASSES,
    GAME_REASONS,
    SEEN_BY_ALL,
    SEEN_BY_OWNER,
    Card,
    type_and_visibility,
)
from trashgolf.core.seats import MAX_PLAYERS, MIN_PLAYERS
from trashgolf.engine.view_data import PHASES
from trashgolf.replay import header
from trashgolf.rules.options import GAMES, OPTIONS
from trashgolf.rules.versions import ADDED_IN, LATEST_VERSION

Schema = dict[str, Any]

_CARD = {"$ref": "#/$defs/card"}
_SEEN_BY = {"enum": [SEEN_BY_OWNER, SEEN_BY_ALL, None]}
_RECORDED_FIELD = {"recorded": {"type": "boolean"}}
_INTEGER = {"type": "integer"}
_COUNT = {"type": "integer", "minimum": 0}
_POSITIVE = {"type": "integer", "minimum": 1}
_SEAT = {"type": "integer", "minimum": 0, "maximum": MAX_PLAYERS - 1}
_SLOT = {"type": "integer", "minimum": 1, "maximum": MAX_SLOTS}
_INTEGER_SCHEMA_BY_FIELD = {
    **dict.fromkeys(("player", "dealer", "winners"), _SEAT),
    **dict.fromkeys(("slot", "slots"), _SLOT),
    **dict.fromkeys(("round", "stock"), _POSITIVE),
}


def json_schema(*, bot: bool = False, seat_log: bool = False) -> dict[str, Any]:
    """Return the JSON Schema of one record of a replay or a `seat_log`, or a line for a `bot`."""
    event_schemas = {
        record_type: _event_schema(record_type, may_hide_cards=bot or seat_log)
        for record_type in EVENT_CLASSES
    }
    if bot:
        title = "bot input"
        other_schemas = {"seat_header": _seat_header_schema(), "decide": _decide_schema()}
    elif seat_log:
        title, other_schemas = "seat log record", {"seat_header": _seat_header_schema()}
    else:
        title, other_schemas = "replay record", {"header": _header_schema()}
    schema_by_record_type = other_schemas | event_schemas
    card_schema = {"enum": CARDS if bot else RECORDED_CARDS}
    rules_schemas = {f"{game}_rules": _rules_schema(game) for game in GAMES}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"trashgolf {title}, version {LATEST_VERSION}",
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(schema_by_record_type)}},
        "allOf": [
            _if_equal("type", record_type, {"$ref": f"#/$defs/{record_type}"})
            for record_type in schema_by_record_type
        ],
        "$defs": {**schema_by_record_type, "card": card_schema, **rules_schemas},
    }
    schema_copy: Schema = as_json(schema)  # a deep copy, as its parts are shared constants
    return schema_copy


def _if_equal(key: str, value: object, then_schema: Schema) -> Schema:
    return {"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then_schema}


def _array_of(item: Schema, **keywords: object) -> Schema:
    return {"type": "array", "items": item, **keywords}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _string_of_length(min_length: int, max_length: int) -> Schema:
    no_controls = {"pattern": r"[\u0000-\u001f\u007f-\u009f]"}
    return {"type": "string", "minLength": min_length, "maxLength": max_length, "not": no_controls}


def _object_of(required: Schema, optional: Schema | None = None) -> Schema:
    return {
        "type": "object",
        "properties": {**required, **(optional or {})},
        "required": list(required),
        "additionalProperties": False,
    }


def _event_schema(record_type: str, may_hide_cards: bool) -> Schema:
    def field_schema(name: str, annotation: Any, seen_by: str | None = SEEN_BY_ALL) -> Schema:
        if get_origin(annotation) is tuple:
            return _array_of(field_schema(name, get_args(annotation)[0], seen_by))
        if may_hide_cards and seen_by != SEEN_BY_ALL:
            # With no `seen_by`, nobody ever sees the field.
            return _or_null(field_schema(name, annotation)) if seen_by else {"type": "null"}
        if annotation is int:
            return _INTEGER_SCHEMA_BY_FIELD.get(name, _INTEGER)
        if get_origin(annotation) is Literal:
            return {"enum": get_args(annotation)}
        return _CARD if annotation is Card else _or_null(_CARD)

    properties = {
        field.name: field_schema(field.name, *type_and_visibility(field))
        for field in fields(EVENT_CLASSES[record_type])
    }
    return _object_of({"type": {"const": record_type}, **properties})


def _rules_schema(game_name: str) -> Schema:
    options = {
        name: {"description": option.description, **option.value_type.schema()}
        for name, option in OPTIONS[game_name].items()
    }
    return _object_of({}, options)


def _object_with_rules(required: Schema, optional: Schema | None = None) -> Schema:
    """Return the schema of an object whose `rules` must suit its `game` and `version`."""
    schema = _object_of({**required, "game": {"enum": list(GAMES)}, "rules": {}}, optional)
    by_game = {game: {"properties": {"rules": {"$ref": f"#/$defs/{game}_rules"}}} for game in GAMES}
    conditions = [_if_equal("game", game, then_schema) for game, then_schema in by_game.items()]
    conditions += [
        _if_equal("version", version, _forbid_later_additions(version))
        for version in range(1, LATEST_VERSION)
    ]
    return {**schema, "allOf": conditions}


def _forbid_later_additions(version: int) -> Schema:
    """Return a schema that forbids the fields, options and values that later versions added."""
    later_additions = [added for added_in, added in ADDED_IN.items() if added_in > version]
    options: Schema = {name: False for added in later_additions for name in added.options}
    options |= {
        name: {"not": {"const": value}} for added in later_additions for name, value in added.values
    }
    header_fields = {name: False for added in later_additions for name in added.fields}
    return {"properties": {**header_fields, "rules": {"properties": options}}}


def _common_header_fields(record_type: str) -> Schema:
    name_schema = _string_of_length(1, header.MAX_NAME_LENGTH)
    return {
        "type": {"const": record_type},
        "format": {"const": header.FORMAT},
        "version": {"enum": list(range(1, LATEST_VERSION + 1))},
        "players": _array_of(
            name_schema, minItems=MIN_PLAYERS, maxItems=MAX_PLAYERS, uniqueItems=True
        ),
    }


def _header_schema() -> Schema:
    tag_schema = _string_of_length(0, header.MAX_TAG_LENGTH)
    tag_limits = {
        "maxProperties": header.MAX_TAGS,
        "propertyNames": tag_schema,
        "additionalProperties": tag_schema,
    }
    optional = {
        **_RECORDED_FIELD,
        "stack": _array_of(_array_of(_CARD)),
        "restack": _array_of(_array_of(_array_of(_CARD))),
        "agents": _array_of(_string_of_length(1, header.MAX_NAME_LENGTH), maxItems=MAX_PLAYERS),
        "meta": {"type": "object", **tag_limits},
    }
    return _object_with_rules(
        {**_common_header_fields("header"), "seed": _string_of_length(1, header.MAX_SEED_LENGTH)},
        optional,
    )


def _seat_header_schema() -> Schema:
    commit_schema = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
    return _object_with_rules(
        {**_common_header_fields("seat_header"), "seat": _or_null(_SEAT), "commit": commit_schema},
        _RECORDED_FIELD,
    )


def _decide_schema() -> Schema:
    """Return the schema of the `decide` line, which sends a bot its view and asks for a move."""
    count_by_rank = _object_of(dict.fromkeys(RANKS, _COUNT))
    view_schema = _object_with_rules(
        {
            **dict.fromkeys(("seat", "dealer"), _SEAT),
            **dict.fromkeys(("player", "out"), _or_null(_SEAT)),
            **dict.fromkeys(("round", "turns", "stock"), _COUNT),
            "totals": _array_of(_INTEGER),
            "phase": {"enum": PHASES},
            "layouts": _array_of(_array_of(_or_null(_CARD))),
            "held": _or_null(_CARD),
            "discard": _array_of(_CARD),
            "unseen": count_by_rank,
            "stock_ranks": _or_null(count_by_rank),
            "finished": _array_of(_SEAT),
            "missing": _array_of(_or_null(_COUNT)),
            "legal": _array_of({"enum": ALL_ACTIONS}),
        },
        {
            "held_seen_by": _SEEN_BY,
            "known": _array_of(_array_of(_or_null(_CARD))),
            "seen_by": _array_of(_array_of(_SEEN_BY)),
            "outcome": _or_null(
                _object_of({"reason": {"enum": GAME_REASONS}, "winners": _array_of(_SEAT)})
            ),
        },
    )
    # A view may gain fields, and a bot that checks its input must go on working when it does.
    return _object_of(
        {"type": {"const": "decide"}, "view": {**view_schema, "additionalProperties": True}}
    )
