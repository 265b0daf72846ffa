"""Checks, parses and writes the value of the `house` option, which is a list of house rules."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from trashgolf._util.wording import quote
from trashgolf.errors import InvalidRules
from trashgolf.rules.option_types import OptionType

MAX_HOUSE_RULES = 32


class HouseRuleList(OptionType):
    """The type of the `house` option."""

    description = 'a list like [{"name": "keep_face_up"}]'

    def has_type(self, value: object) -> bool:
        return isinstance(value, list | tuple) and all(
            isinstance(item, Mapping) and isinstance(item.get("name"), str) for item in value
        )

    def schema(self) -> dict[str, Any]:
        rule = {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}
        return {"type": "array", "items": rule, "maxItems": MAX_HOUSE_RULES}

    def parse(self, text: str) -> object:
        return (
            [] if text.strip().lower() == "none" else _import_conversions().parse_house_rules(text)
        )

    def normalize(self, value: object) -> object:
        if isinstance(value, str):
            return self.parse(value)
        items = value if isinstance(value, list | tuple) else [value]
        return [_import_conversions().to_house_rule(item) for item in items]

    def check(self, name: str, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise self._error(name, value)
        if len(value) > MAX_HOUSE_RULES:
            raise InvalidRules(f"a game may have {MAX_HOUSE_RULES} house rules, not {len(value)}")
        return tuple(map(_checked_rule, value))

    def to_json(self, value: Any) -> Any:
        return [_import_conversions().rule_to_json(rule) for rule in value]

    def describe_changes(self, name: str, value: Any, default: Any) -> Iterator[str]:
        if value != default:
            rules_text = "; ".join(_import_conversions().rule_text(rule) for rule in value)
            yield f"{name}={rules_text or 'none'}"


def _import_conversions() -> Any:
    """Import the module that converts a house rule between an instance, JSON and text.

    The import is delayed so that games without house rules never load it.
    """
    return import_module("trashgolf.rules.house.conversions")


def _checked_rule(item: object) -> Any:
    """Return the rule as an instance.

    A mapping comes from a replay, so its cards must be in canonical form: `Th`, not `10h`.
    """
    rule = _import_conversions().to_house_rule(item)
    if not isinstance(item, Mapping):
        return rule
    for key, value in item.items():
        if _import_conversions().rule_to_json(rule)[key] != value:
            raise InvalidRules(f"{quote(key)} must have cards as a replay writes them, such as Th")
    return rule
