"""The data for the home page's form: the games, their presets, options and house rules."""

import trashgolf as tg
from trashgolf import render
from trashgolf.web.pictures import Json, rules_picture


def setup_choices() -> Json:
    return {
        "games": {game_name: _game_choices(game_name) for game_name in tg.GAMES},
        "bots": tg.BOTS,
    }


def _game_choices(game_name: str) -> Json:
    """The choices for one game. `fields` are its rule options, and `house` its house rules."""
    fields = render.option_fields(game_name, tg.make_rules(game_name))
    return {
        "fields": [
            {"key": key, "meaning": meaning, "choices": choices}
            for key, _, meaning, choices in fields
        ],
        "house": [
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
        "summary": render.summary_of(game_name, preset),
        **rules_form(game_name, tg.make_rules(game_name, preset)),
    }


def rules_form(game_name: str, rules: tg.GolfRules | tg.TrashRules) -> Json:
    """The rules in words, and the value of each field."""
    return {
        "rules": rules_picture(rules),
        "values": {key: value for key, value, *_ in render.option_fields(game_name, rules)},
    }
