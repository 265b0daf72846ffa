"""What the first page offers: the games, their presets and options, and the bots."""

import trashgolf as tg
from trashgolf import render
from trashgolf.web.pictures import Json, rules_picture


def menu() -> Json:
    return {"games": {game: _game(game) for game in tg.GAMES}, "bots": tg.BOTS}


def _game(game: str) -> Json:
    fields = render.option_fields(game, tg.make_rules(game))
    return {
        "summary": render.SUMMARIES[game],
        "fields": [{"key": key, "meaning": words, "choices": of} for key, _, words, of in fields],
        "presets": [_preset(game, name) for name in (None, *render.preset_names(game))],
    }


def _preset(game: str, name: str | None) -> Json:
    return {"name": name, **rules_form(game, tg.make_rules(game, name))}


def rules_form(game: str, rules: tg.GolfRules | tg.TrashRules) -> Json:
    """The rules in words, and the value of each field."""
    return {
        "rules": rules_picture(rules),
        "values": {key: value for key, value, *_ in render.option_fields(game, rules)},
    }
