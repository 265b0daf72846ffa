"""Short descriptions of a set of rules, by its nearest preset and the options that differ."""

from functools import lru_cache

from trashgolf.rules.options import OPTIONS, AnyRules
from trashgolf.rules.presets import PRESETS
from trashgolf.rules.resolve import changed_options, layered_rules


def rule_differences(game_name: str, rules: AnyRules, other: AnyRules) -> list[str]:
    """Return the options in which `rules` differs from `other`, written as for `--rule`."""
    return [
        change
        for name, option in OPTIONS[game_name].items()
        for change in option.value_type.describe_changes(
            name, getattr(rules, name), getattr(other, name)
        )
    ]


@lru_cache(maxsize=256)
def describe_rules(game_name: str, seat_count: int, rules: AnyRules) -> str:
    """Describe the rules, as in `preset classic with rounds=3`. The defaults give empty text."""
    changes_by_preset = {"": list(changed_options(game_name, seat_count, rules))}
    for preset in PRESETS[game_name]:
        changes_by_preset[preset] = rule_differences(
            game_name, rules, layered_rules(game_name, seat_count, [preset])
        )
    # The key "" stands for no preset. Naming a preset counts as one more change.
    nearest = min(
        changes_by_preset, key=lambda preset: len(changes_by_preset[preset]) + (1 if preset else 0)
    )
    changes_text = " ".join(changes_by_preset[nearest])
    if not nearest:
        return changes_text
    return f"preset {nearest} with {changes_text}".removesuffix(" with ")
