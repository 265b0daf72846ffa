"""Rule options as people write them: `KEY=VALUE`, and TOML files."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from trashgolf.cards import read_rank
from trashgolf.errors import InvalidRules
from trashgolf.rules.kinds import Points
from trashgolf.rules.resolve import find_option, layered_settings
from trashgolf.stream import Source
from trashgolf.text import quote, shorten
from trashgolf.typed.lines import KIB, LineError, read_lines, unquoted

MAX_RULE_FILE_BYTES = 64 * KIB
MAX_RULE_LINE = 400  # which also bounds how long a number or a dotted key can be

_TOML_HINT = 'a line is like rounds = 9, upcard = false, wild = ["K", "Jk"] or preset = "classic"'


def read_rule(game: str, text: str) -> dict[str, Any]:
    """One `KEY=VALUE` as a layer for `make_rules`."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InvalidRules(f"a rule is KEY=VALUE, as in rounds=9, not {quote(text)}")
    return dict([_setting(game, key, unquoted(value))])


def read_rule_file(game: str, players: int, source: Source) -> dict[str, Any]:
    """A TOML file as a layer for `make_rules`. A fault is a `LineError`."""
    lines = [text for _, text in read_lines(source, "a rule file", MAX_RULE_FILE_BYTES)]
    for number, text in enumerate(lines, 1):
        if len(text) > MAX_RULE_LINE:
            raise LineError(
                f"a rule file's line may have at most {MAX_RULE_LINE} characters", number
            )
    layer: dict[str, Any] = {}
    for key, value in _flattened(_parse_toml(lines)):
        try:
            name, setting = _setting(game, key, value)
            if name in layer:
                raise InvalidRules(f"{name} is set twice")
            for option, checked in layered_settings(game, players, [{name: setting}]):
                find_option(game, option).kind.check(option, checked)
        except InvalidRules as error:
            raise LineError(error.message, _line_of(key, lines)) from None
        layer[name] = setting
    return layer


def _setting(game: str, key: str, value: Any) -> tuple[str, Any]:
    name, dot, rank = key.strip().partition(".")
    name = name.lower().replace("-", "_")
    if name == "preset" and not dot:
        return name, value
    kind = find_option(game, name).kind
    if dot and name == "points":
        name, kind = f"points.{read_rank(rank) or rank}", Points.each
    elif dot:
        raise InvalidRules(f"{name} is one value, so it has no part {quote(rank)}")
    return name, kind.parse(value) if isinstance(value, str) else value


def _flattened(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and key.lower() == "points":
            yield from ((f"{key}.{rank}", points) for rank, points in value.items())
        else:
            yield key, value


def _parse_toml(lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except RecursionError:
        raise LineError("lists or tables are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else len(lines)
        text = lines[number - 1] if 0 < number <= len(lines) else ""
        hint = "use straight quotes" if re.search("[“”‘’]", text) else _TOML_HINT
        raise LineError(f"not TOML ({shorten(cause)}): {quote(text)}; {hint}", number) from None


def _line_of(key: str, lines: list[str]) -> int:
    """Where the key is set. tomllib keeps no places, so look for it."""
    last_part = re.escape(key.rpartition(".")[2])
    pattern = re.compile(rf"""(?<![\w-]){last_part}["']?\s*[=.\]]""")
    places = (n for n, text in enumerate(lines, 1) if pattern.search(text.partition("#")[0]))
    return next(places, 1)
