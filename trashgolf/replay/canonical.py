"""The canonical bytes of records, and what one seat may see of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

import orjson

from trashgolf.actions import KINDS
from trashgolf.events import RECORD_KEYS, Entry, record_of
from trashgolf.header import FORMAT, VERSION, Header


def _template(kind: str) -> str:
    values = (
        f'"{key}":%d' if key in {"player", "slot"} else f'"{key}":"%s"' for key in RECORD_KEYS[kind]
    )
    return "{" + ",".join(values) + "}\n"


# Most lines are actions. Nothing in them needs escaping, and this is twice as fast as orjson.
_ACTION_TEMPLATES = {kind: _template(kind) for kind in KINDS}


def record_line(record: Mapping[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def entry_line(entry: Entry) -> bytes:
    template = _ACTION_TEMPLATES.get(entry[0])
    if template and entry[-1] is not None:
        return (template % entry).encode()
    return record_line(record_of(entry))


def entry_lines(entries: Iterable[Entry]) -> bytes:
    # Not `join`: each result of orjson keeps a large buffer for as long as it lives.
    lines = bytearray()
    for entry in entries:
        lines += entry_line(entry)
    return bytes(lines)


def header_line(header: Header) -> bytes:
    return record_line(header.to_dict())


def commit_of(header: Header) -> str:
    return sha256(header_line(header)).hexdigest()


def seat_header(header: Header, seat: int) -> dict[str, Any]:
    return {
        "type": "seat_header",
        "format": FORMAT,
        "version": VERSION,
        "game": header.game,
        "seat": seat,
        "commit": commit_of(header),
        "players": list(header.players),
        "rules": header.rules.to_dict(),
    }


def as_seen(entry: Entry, seat: int | None) -> Entry:
    """The entry as that seat saw it, or with None as an onlooker did."""
    if entry[0] == "deal":
        kind, number, dealer, layouts, upcard = entry
        return kind, number, dealer, tuple((None,) * len(cards) for cards in layouts), upcard
    if entry[0] == "draw" and entry[1] != seat:
        return "draw", entry[1], None
    return entry
