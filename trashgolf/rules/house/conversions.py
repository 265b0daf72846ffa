"""Converts one house rule between its forms: an instance, JSON, and `NAME KEY=VALUE ...`."""

import re
from collections.abc import Mapping
from typing import Any

import attrs

from trashgolf._util.conversion import as_json
from trashgolf._util.wording import describe_exception, join_words, quote, suggest
from trashgolf.errors import InvalidRules, TrashgolfError
from trashgolf.rules.house.registry import class_named, declaration_of, name_of, settings_of
from trashgolf.rules.house.settings import parse_value, value_text
from trashgolf.rules.options import ALL_OPTIONS

# A semicolon, or a word. A word may hold quoted text, and spaces after a comma or a colon.
_TOKEN_PATTERN = re.compile(
    r""";|(?:"(?:\\.|[^"\\])*"|(?<==)'[^']*'|[,:]\s+(?![\w.-]+=)|[^\s;])+"""
)


def to_house_rule(given: object) -> Any:
    """Return the house rule for an instance, for text, or for a mapping of `name` and settings."""
    if declaration_of(given):  # a class that has `@house_rule`, or an instance of one
        # If another class was later registered under this name, use that one, because replays
        # look rules up by name.
        cls = class_named(name_of(given))
        if type(given) is cls:
            return given
        return _instantiate(cls, {} if isinstance(given, type) else settings_of(given))
    if isinstance(given, str) and len(rules := parse_house_rules(given)) == 1:
        return rules[0]
    if isinstance(given, Mapping) and isinstance(given.get("name"), str):
        settings = {key: value for key, value in given.items() if key != "name"}
        return _instantiate(class_named(given["name"]), settings)
    raise InvalidRules(
        'a house rule is a name, a mapping with a "name", or an instance of a class that has '
        f"@tg.house_rule, not {quote(given)}"
    )


def parse_house_rules(text: str) -> list[Any]:
    """Parse house rules from text, in which semicolons separate them."""
    words_by_rule: list[list[str]] = [[]]
    for token in _TOKEN_PATTERN.findall(text):
        if token == ";":
            words_by_rule.append([])
        else:
            words_by_rule[-1].append(token)
    return [_parse_rule(*words) for words in words_by_rule if words]


def rule_to_json(rule: Any) -> dict[str, Any]:
    return {"name": name_of(rule), **as_json(settings_of(rule))}


def rule_text(rule: Any) -> str:
    words = (f"{key}={value_text(value)}" for key, value in settings_of(rule).items())
    return " ".join([name_of(rule), *words])


def _parse_rule(name: str, *words: str) -> Any:
    cls, settings = class_named(name), dict[str, Any]()
    for word in words:
        key, equals_sign, text = word.partition("=")
        if not equals_sign:
            raise InvalidRules(
                f"a setting of {name} is KEY=VALUE, with no space at the =, not {quote(word)}"
            )
        if key in settings:
            raise InvalidRules(f"the setting {key} of {name} is given twice")
        settings[key] = parse_value(_find_field(cls, key).type, text)
    return _instantiate(cls, settings)


def _find_field(cls: Any, key: object) -> Any:
    fields = attrs.fields_dict(cls)
    if key not in fields:
        hint = suggest(key, fields) if fields else "it has no annotated attribute"
        if key in ALL_OPTIONS or key == "preset":
            hint = "set it with -r, or in a rule file above the first [[house]]"
        raise InvalidRules(f"the house rule {name_of(cls)} has no setting {quote(key)}; {hint}")
    return fields[str(key)]


def _instantiate(cls: Any, settings: Mapping[Any, Any]) -> Any:
    supplied_fields = [_find_field(cls, key) for key in settings]
    required_fields = (field for field in attrs.fields(cls) if field.default is attrs.NOTHING)
    if missing_names := [field.name for field in required_fields if field not in supplied_fields]:
        raise InvalidRules(
            f"the house rule {name_of(cls)} needs a value for {join_words(missing_names)}"
        )
    try:
        return cls(**settings)
    except TrashgolfError:
        raise
    except Exception as error:  # from the class's own checks
        cause = describe_exception(error)
        raise InvalidRules(f"with these settings, the house rule {name_of(cls)} {cause}") from error
