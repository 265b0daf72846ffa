"""`trashgolf rules`."""

from typing import Annotated

import typer

from trashgolf.display.rulebook import SUMMARIES, how_to_play, opening_line
from trashgolf.errors import InvalidArgument
from trashgolf.rules.kinds import option_text
from trashgolf.rules.options import GAMES, OPTIONS, PRESETS, AnyRules
from trashgolf.rules.resolve import changed_options, layered_rules, make_rules
from trashgolf_cli import options, output
from trashgolf_cli.terminal.screen import Screen


def command(
    game: Annotated[str | None, options.game_argument()] = None,
    *,
    seats: Annotated[
        int, typer.Option("--seats", "-n", metavar="N", help="Some defaults depend on this.")
    ] = 2,
    preset: options.Preset = None,
    rules_file: options.RulesFile = None,
    rule: options.Rule = None,
    as_json: options.Json = False,
) -> None:
    """Explain how to play, and list a game's options and presets.

    \b
    Examples:
      trashgolf rules golf
      trashgolf rules golf --preset classic -r points.K=-1
      trashgolf rules garbage -n 5 --json
    """
    rule_options = options.RuleOptions(preset, rules_file, rule)
    screen = Screen(output.results())
    if game is None:
        if as_json or rule_options.are_given:
            raise InvalidArgument("name the game whose rules you want: golf, trash or garbage")
        for name in GAMES:
            screen.wrapped(f"{name:9}{SUMMARIES[name]}", hanging=9)
        screen.lines(["", "'trashgolf rules GAME' tells how to play one."])
        return
    game = options.game_name(game)
    rules = make_rules(game, *rule_options.layers(game, seats), players=seats)
    if as_json:
        output.say_json(rules.to_dict())
        return
    for paragraph in (opening_line(game, rules), *how_to_play(rules)):
        screen.wrapped(paragraph)
        screen.lines([""])
    _list_options(screen, game, rules)
    _list_presets(screen, game, seats)


def _list_options(screen: Screen, game: str, rules: AnyRules) -> None:
    screen.lines(["Options, each set with -r KEY=VALUE:"])
    for name, option in OPTIONS[game].items():
        value = "..." if name == "points" else option_text(getattr(rules, name))
        key = "points.RANK" if name == "points" else name
        setting = f"{key}={value}"
        screen.wrapped(f"  {setting:25} {option.meaning} ({option.kind.expects})", hanging=28)


def _list_presets(screen: Screen, game: str, seats: int) -> None:
    if PRESETS[game]:
        screen.lines(["", "Presets, each chosen with --preset NAME:"])
    for name in PRESETS[game]:
        changed = changed_options(game, seats, layered_rules(game, seats, [name]))
        settings = " ".join(f"{key}={option_text(value)}" for key, value in changed.items())
        screen.wrapped(f"  {name:9} {settings}", hanging=12)
