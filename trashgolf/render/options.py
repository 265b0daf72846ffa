"""A game's options and presets, as the command line lists and completes them."""

from collections.abc import Iterator

from trashgolf.rules.kinds import option_text
from trashgolf.rules.options import OPTIONS, AnyRules
from trashgolf.rules.presets import PRESETS
from trashgolf.rules.resolve import changed_options, layered_rules


def option_names(game: str) -> list[str]:
    return list(OPTIONS[game])


def preset_names(game: str) -> list[str]:
    return list(PRESETS[game])


def option_settings(game: str, rules: AnyRules) -> Iterator[tuple[str, str]]:
    """Each option as `--rule` would set it, and what it means."""
    for name, (kind, meaning, *_) in OPTIONS[game].items():
        setting = f"{name}.RANK=..." if kind.each else f"{name}={option_text(getattr(rules, name))}"
        yield setting, f"{meaning} ({kind.expects})"


def house_rules(game: str, players: int, rules: AnyRules) -> tuple[str, ...]:
    return changed_options(game, players, rules)


def preset_settings(game: str, players: int, name: str) -> str:
    return " ".join(house_rules(game, players, layered_rules(game, players, [name])))
