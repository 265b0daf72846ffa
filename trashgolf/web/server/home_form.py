"""The data for the home page's form: the games, their presets, options and house rules."""

import trashgolf as tg
from trashgolf import render
from trashgolf.web.pictures import Json, rules_picture


def setup_choices() -> Json:
    return {"games": {game: _game_choices(game) for game in tg.GAMES}, "bots": tg.BOTS}


def _game_choices(game: str) -> Json:
    """The choices for one game. `fields` are its rule options, and `house` its house rules."""
    fields = render.option_fields(game, tg.make_rules(game))
    return {
        "fields": [
            {"key": key, "meaning": meaning, "choices": choices}
            for key, _, meaning, choices in fields
        ],
        "house": [
            {**rule._asdict(), "settings": [setting._asdict() for setting in rule.settings]}
            for rule in render.available_house_rules(game)
        ],
        "presets": [_preset_choice(game, name) for name in (None, *render.preset_names(game))],
    }


def _preset_choice(game: str, name: str | None) -> Json:
    """The form's data for a preset, or for the standard rules if `name` is None."""
    return {
        "name": name,
        "summary": render.summary_of(game, name),
        **rules_form(game, tg.make_rules(game, name)),
    }


def rules_form(game: str, rules: tg.GolfRules | tg.TrashRules) -> Json:
    """The rules in words, and the value of each field."""
    return {
        "rules": rules_picture(rules),
        "values": {key: value for key, value, *_ in render.option_fields(game, rules)},
    }
