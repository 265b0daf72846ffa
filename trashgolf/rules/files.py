"""Rule options as people write them: `KEY=VALUE`, and TOML files.

Each is read as a layer: a dict of settings that `make_rules` applies over the earlier ones.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from trashgolf._util.lines import KIB, LineError, read_lines, unquoted
from trashgolf._util.streams import Source
from trashgolf._util.wording import quote, shorten
from trashgolf.core.cards import parse_rank
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.errors import InvalidRules
from trashgolf.rules.options import ALL_OPTIONS
from trashgolf.rules.resolve import check_game, find_option, layered_settings

MAX_RULE_FILE_BYTES = 64 * KIB
MAX_RULE_LINE_LENGTH = 400  # which also bounds how long a number or a dotted key can be

_TOML_HINT = 'a line is like rounds = 9, upcard = false, wild = ["K", "Jk"] or preset = "classic"'


def read_rule(game: str, text: str) -> dict[str, Any]:
    """Return the text `KEY=VALUE` as a layer for `make_rules`, or raise `InvalidRules`.

    >>> tg.read_rule("golf", "Points.joker = -2")
    {'points.Jk': -2}
    """
    check_game(game)
    key, equals, value = text.partition("=")
    if not equals:
        raise InvalidRules(f"a rule is KEY=VALUE, as in rounds=9, not {quote(text)}")
    return dict([_parse_setting(game, key, unquoted(value))])


def read_rule_file(game: str, source: Source) -> dict[str, Any]:
    """Return a TOML file as a layer for `make_rules`, or raise `InvalidInput` with its `line`.

    >>> tg.make_rules("golf", tg.read_rule_file("golf", b"rounds = 3")).rounds
    3
    """
    check_game(game)
    lines = read_lines(source, "a rule file", MAX_RULE_FILE_BYTES)
    for line_number, text in enumerate(lines, 1):
        if len(text) > MAX_RULE_LINE_LENGTH:
            raise LineError(
                f"a rule file's line may have at most {MAX_RULE_LINE_LENGTH} characters",
                line_number,
            )
    layer: dict[str, Any] = {}
    for key, value in _flatten(_parse_toml(lines)):
        if key.lower() == "house" and not isinstance(value, str):
            value = _house_rules_from_tables(game, value, lines)
        try:
            name, parsed_value = _parse_setting(game, key, value)
            if name in layer:
                raise InvalidRules(f"{name} is set twice")
            settings = layered_settings(game, MIN_PLAYERS, [{name: parsed_value}])
            for option_name, normalized in settings:
                find_option(game, option_name).value_type.check(option_name, normalized)
        except InvalidRules as error:
            raise LineError(error.message, _line_numbers_of_key(key, lines)[0]) from None
        layer[name] = parsed_value
    return layer


def _parse_setting(game_name: str, key: str, value: Any) -> tuple[str, Any]:
    name, dot, rank = key.strip().partition(".")
    name = name.lower().replace("-", "_")
    if name == "preset" and not dot:
        return name, value
    value_type = find_option(game_name, name).value_type
    if dot and value_type.per_rank_type:  # as in `points.K`
        name, value_type = f"{name}.{parse_rank(rank) or rank}", value_type.per_rank_type
    elif dot:
        raise InvalidRules(f"{name} is one value, so it has no part {quote(rank)}")
    return name, value_type.parse(value) if isinstance(value, str) else value


def _house_rules_from_tables(game_name: str, tables: Any, lines: list[str]) -> list[Any]:
    """Read each `[[house]]` table separately, so that an error is reported on the right line."""
    rules: list[Any] = []
    line_numbers = _line_numbers_of_key("house", lines)
    for index, table in enumerate(tables if isinstance(tables, list) else [tables]):
        try:
            rules += find_option(game_name, "house").value_type.normalize([table])
        except InvalidRules as error:
            line_number = line_numbers[min(index, len(line_numbers) - 1)]
            raise LineError(error.message, line_number) from None
    return rules


def _flatten(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the table's items, with a table of points split into keys such as `points.K`."""
    for key, value in table.items():
        if (
            isinstance(value, dict)
            and (option := ALL_OPTIONS.get(key.lower()))
            and option.value_type.per_rank_type
        ):
            yield from ((f"{key}.{rank}", points) for rank, points in value.items())
        else:
            yield key, value


def _parse_toml(lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except RecursionError:
        raise LineError("lists or tables are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, position = str(error).partition(" (at ")
        line_match = re.match(r"line (\d+)", position)
        line_number = int(line_match[1]) if line_match else len(lines)
        text = lines[line_number - 1] if 0 < line_number <= len(lines) else ""
        hint = "use straight quotes" if re.search("[“”‘’]", text) else _TOML_HINT
        raise LineError(
            f"not TOML ({shorten(cause)}): {quote(text)}; {hint}", line_number
        ) from None


def _line_numbers_of_key(key: str, lines: list[str]) -> list[int]:
    """Find the numbers of the lines that set the key, by search, as tomllib keeps no positions."""
    last_part = re.escape(key.rpartition(".")[2])
    pattern = re.compile(rf"""(?<![\w-]){last_part}["']?\s*[=.\]]""")
    numbers = (n for n, text in enumerate(lines, 1) if pattern.search(text.partition("#")[0]))
    return [*numbers] or [1]
