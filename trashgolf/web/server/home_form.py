"""The data for the home page's form: the games, their presets, options and house rules."""

import trashgolf as tg
from trashgolf import render
from trashgolf.web.pictures import Json, rules_picture


def setup_choices() -> Json:
    return {
        "games": {game_name: _game_choices(game_name) for game_name in tg.GAMES},
        "bot_names": tg.BOTS,
    }


def _game_choices(game_name: str) -> Json:
    """The choices for one game."""
    fields = render.option_form_fields(game_name, tg.make_rules(game_name))
    return {
        "option_fields": [
            {"key": key, "description": description, "choices": choices}
            for key, _, description, choices in fields
        ],
        "house_rules": [
            {**rule._asdict(), "settings": [setting._asdict() for setting in rule.settings]}
            for rule in render.available_house_rules(game_name)
        ],
        "presets": [
            _preset_choice(game_name, preset) for preset in (None, *render.preset_names(game_name))
        ],
    }


def _preset_choice(game_name: str, preset: str | None) -> Json:
    """The form's data for a preset, or for the standard rules if `preset` is None."""
    return {
        "name": preset,
        "summary": render.preset_summary(game_name, preset),
        **rules_form(game_name, tg.make_rules(game_name, preset)),
    }


def rules_form(game_name: str, rules: tg.GolfRules | tg.TrashRules) -> Json:
    """The rules in words, and the value of each field."""
    return {
        "rules": rules_picture(rules),
        "values": {key: value for key, value, *_ in render.option_form_fields(game_name, rules)},
    }
