"""A game's options and presets, as the command line lists and completes them."""

from collections.abc import Iterator

from trashgolf.core.cards import rank_label
from trashgolf.rules.families import traits as traits  # noqa: PLC0414 - for the CLI and the server
from trashgolf.rules.option_types import option_text
from trashgolf.rules.options import OPTIONS, AnyRules, Option
from trashgolf.rules.presets import PRESETS
from trashgolf.rules.resolve import changed_options as changed_options  # noqa: PLC0414 - for the CLI
from trashgolf.rules.resolve import layered_rules


def option_names(game_name: str) -> list[str]:
    return list(OPTIONS[game_name])


def _options_except_house(game_name: str) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS[game_name].items() if name != "house"}


def preset_names(game_name: str) -> list[str]:
    return list(PRESETS[game_name])


def settings_with_descriptions(game_name: str, rules: AnyRules) -> Iterator[tuple[str, str]]:
    """Yield each option as `--rule` would set it, with its description."""
    for name, (value_type, description, *_) in _options_except_house(game_name).items():
        if value_type.per_rank_type:  # the option has a value for each rank, as `points` does
            setting = f"{name}.RANK=..."
        else:
            setting = f"{name}={option_text(getattr(rules, name))}"
        yield setting, f"{description} ({value_type.description})"


def option_form_fields(
    game_name: str, rules: AnyRules
) -> Iterator[tuple[str, str, str, list[str]]]:
    """Yield each `--rule` key, with its value, its description and any fixed choices."""
    for name, (value_type, description, *_) in _options_except_house(game_name).items():
        value, schema = getattr(rules, name), value_type.schema()
        if value_type.per_rank_type:
            for rank, points in value.items():
                yield f"{name}.{rank_label(rank)}", str(points), description, []
        else:
            choices = ["true", "false"] if isinstance(value, bool) else schema.get("enum", [])
            items = value if isinstance(value, tuple) else ()
            list_text = ",".join(rank_label(str(item)) for item in items)
            allowed_text = "" if choices else f" ({value_type.description})"
            yield name, list_text or option_text(value), description + allowed_text, choices


def preset_options_text(game_name: str, player_count: int, preset: str) -> str:
    """Return the options that the preset changes, written as for `--rule`."""
    rules = layered_rules(game_name, player_count, [preset])
    return " ".join(changed_options(game_name, player_count, rules))
