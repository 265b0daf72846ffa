"""The kind of the `house` option. It imports the rest only for a game that has such a rule."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from trashgolf._util.wording import quote
from trashgolf.errors import InvalidRules
from trashgolf.rules.kinds import Kind

MAX_HOUSE_RULES = 32


class HouseRules(Kind):
    expects = 'a list of house rules, each an object with a "name"'

    def has_type(self, value: object) -> bool:
        return isinstance(value, list | tuple) and all(
            isinstance(entry, Mapping) and isinstance(entry.get("name"), str) for entry in value
        )

    def schema(self) -> dict[str, Any]:
        rule = {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}
        return {"type": "array", "items": rule, "maxItems": MAX_HOUSE_RULES}

    def parse(self, text: str) -> object:
        return [] if text.strip().lower() == "none" else _entries().read_rules(text)

    def tidy(self, value: object) -> object:
        if isinstance(value, str):
            return self.parse(value)
        entries = value if isinstance(value, list | tuple) else [value]
        return [_entries().rule_from(entry) for entry in entries]

    def check(self, name: str, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise self._refusal(name, value)
        if len(value) > MAX_HOUSE_RULES:
            raise InvalidRules(f"a game may have {MAX_HOUSE_RULES} house rules, not {len(value)}")
        return tuple(map(_exactly_spelled, value))

    def to_json(self, value: Any) -> Any:
        return [_entries().rule_json(rule) for rule in value]

    def changes(self, name: str, value: Any, default: Any) -> Iterator[str]:
        if value != default:
            yield f"{name}=" + ("; ".join(_entries().rule_text(rule) for rule in value) or "none")


def _entries() -> Any:
    return import_module("trashgolf.rules.house.entries")


def _exactly_spelled(entry: object) -> Any:
    """Only a replay's entries are still mappings here, and they may not say `10` for `T`."""
    rule = _entries().rule_from(entry)
    for key, value in entry.items() if isinstance(entry, Mapping) else ():
        if _entries().rule_json(rule)[key] != value:
            raise InvalidRules(f"{quote(key)} must have cards as a replay writes them, such as Th")
    return rule
