"""The canonical bytes of records, and what one seat may see of them.

The canonical form is the one exact way in which this program writes a record as JSON.
"""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from trashgolf._util.conversion import as_json, json_line
from trashgolf.core.actions import ACTION_KINDS
from trashgolf.core.events import RECORD_KEYS, Entry, record_of, visible_record
from trashgolf.engine.match import Match
from trashgolf.replay.header import FORMAT, Header
from trashgolf.rules.options import options_of


def _line_template(record_type: str) -> str:
    """Return a `%` format that turns an entry of this kind of action into its line."""
    fields = (
        f'"{key}":%d' if key in {"player", "slot"} else f'"{key}":"%s"'
        for key in RECORD_KEYS[record_type]
    )
    return "{" + ",".join(fields) + "}\n"


# For speed: most lines are actions, and nothing in them needs escaping.
_ACTION_TEMPLATES = {record_type: _line_template(record_type) for record_type in ACTION_KINDS}


def entry_line(entry: Entry) -> bytes:
    template = _ACTION_TEMPLATES.get(entry[0])
    return (template % entry).encode() if template else json_line(record_of(entry))


def entry_lines(entries: Iterable[Entry]) -> bytes:
    # Not `join`: each line that orjson makes for `json_line` holds on to a large buffer.
    lines = bytearray()
    for entry in entries:
        lines += entry_line(entry)
    return bytes(lines)


def header_line(header: Header) -> bytes:
    return json_line(header.to_dict())


def commit_of(header: Header) -> str:
    """Return the commitment: a hash that fixes the header without showing its seed."""
    return sha256(header_line(header)).hexdigest()


def _seat_header(header: Header, seat: int | None) -> dict[str, Any]:
    return {
        "type": "seat_header",
        "format": FORMAT,
        "version": header.version,
        "game": header.game_name,
        "seat": seat,
        "commit": commit_of(header),
        "players": list(header.players),
        "rules": options_of(header.rules, header.version),
        **({"recorded": True} if header.recorded else {}),
    }


def seat_records(
    header: Header, match: Match, seat: int | None, skip_count: int
) -> list[dict[str, Any]]:
    """Return the seat log without its first `skip_count` records. Record 0 is the `seat_header`."""
    records = [
        as_json(visible_record(entry, seat)) for entry in match.log().since(max(skip_count - 1, 0))
    ]
    return [_seat_header(header, seat), *records] if skip_count == 0 else records
