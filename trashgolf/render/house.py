"""House rules in words: those of a game, and those that a game could have."""

from typing import Any, NamedTuple

import attrs

from trashgolf.rules.house.conversions import rule_text
from trashgolf.rules.house.registry import known_classes
from trashgolf.rules.house.settings import checked_value, choices_of, value_text


class SettingField(NamedTuple):
    """One setting in a form. `value` is its default as it is typed, or None if it has none."""

    key: str
    value: str | None
    choices: list[str]


class HouseRuleInfo(NamedTuple):
    """A house rule that can be chosen, as a menu lists it."""

    name: str
    summary: str
    settings: list[SettingField]


def available_house_rules(game_name: str) -> list[HouseRuleInfo]:
    """Return the built-in and loaded house rules that can be used in this game."""
    return [
        HouseRuleInfo(name, cls._declaration.summary, [*map(_setting_field, attrs.fields(cls))])
        for name, cls in known_classes().items()
        if game_name in cls._declaration.game_names
    ]


def house_rule_sentence(rule: Any) -> str:
    return f"{rule._declaration.summary.removesuffix('.')} ({rule_text(rule)}).".lstrip()


def _setting_field(field: Any) -> SettingField:
    default = field.default
    if hasattr(default, "factory"):  # an `attrs.Factory`; `attrs.NOTHING` means no default
        default = attrs.NOTHING if default.takes_self else default.factory()
    text = None if default is attrs.NOTHING else value_text(checked_value(field.type, default))
    return SettingField(field.name, text, choices_of(field.type))
