"""The `rules` command, which explains a game and lists its options."""

from collections.abc import Sequence
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf_cli import options, output
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.terminal.screen import Screen

_MIN_NAME_WIDTH, _MAX_NAME_WIDTH = 16, 30  # of the column of house rules


def command(
    game_name: Annotated[str | None, options.game_argument()] = None,
    *,
    seat_count: Annotated[
        int, typer.Option("--seats", "-n", metavar="N", help="Some defaults depend on this.")
    ] = 2,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Explain how to play, and list a game's options, house rules and presets.

    \b
    Examples:
      trashgolf rules golf
      trashgolf rules golf --preset classic -r points.K=-1
      trashgolf rules garbage -n 5 --json
    """
    rule_flags = RuleFlags(preset, rules_file, rule, house)
    screen = Screen(output.result_stream())
    if game_name is None:
        if as_json or rule_flags.are_given:
            raise tg.InvalidArgument("name the game whose rules you want: golf, trash or garbage")
        for name in tg.GAMES:
            screen.print_wrapped(f"{name:9}{render.GAME_SUMMARIES[name]}", hanging_indent=9)
        screen.print_lines(["", "'trashgolf rules GAME' tells how to play one."])
        return
    game_name = options.parse_game_name(game_name)
    rules = tg.make_rules(game_name, rule_flags.layers(game_name), players=seat_count)
    if as_json:
        output.print_json(rules.to_dict())
        return
    for paragraph in (
        render.game_heading(game_name, rules),
        *render.rulebook_for(rules).paragraphs,
    ):
        screen.print_wrapped(paragraph)
        screen.print_blank_line()
    screen.print_lines(["Options, each set with -r KEY=VALUE:"])
    for option_text, description in render.settings_with_descriptions(game_name, rules):
        screen.print_wrapped(f"  {option_text:25} {description}", hanging_indent=28)
    screen.print_lines(["", 'House rules, each added with --house "NAME KEY=VALUE ...":'])
    house_rules = [*render.available_house_rules(game_name)]
    longest_name_length = max((len(house_rule.name) for house_rule in house_rules), default=0)
    name_width = min(max(longest_name_length, _MIN_NAME_WIDTH), _MAX_NAME_WIDTH)
    for name, summary, settings in house_rules:
        settings_text = ", ".join(_setting_text(*setting) for setting in settings)
        text = f"{summary} Settings: {settings_text}.".lstrip() if settings else summary
        screen.print_wrapped(f"  {name:{name_width}} {text}", hanging_indent=name_width + 3)
    if preset_names := render.preset_names(game_name):
        screen.print_lines(["", "Presets, each chosen with --preset NAME:"])
    for preset_name in preset_names:
        options_text = render.preset_options_text(game_name, seat_count, preset_name)
        screen.print_wrapped(f"  {preset_name:11} {options_text}", hanging_indent=14)


def _setting_text(key: str, default: str | None, choices: Sequence[str]) -> str:
    text = f"{key}={'...' if default is None else default}"
    other_choices = ", ".join(choice for choice in choices if choice != default)
    return f"{text} (or {other_choices})" if choices else text
