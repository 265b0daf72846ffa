"""The `hint` command, which advises on the next move in a replay or a typed position."""

import re
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import parse_integer, pluralize, printable, quote
from trashgolf_cli import options, output
from trashgolf_cli.failures import errors_located_in
from trashgolf_cli.paths import input_source
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.terminal.columns import format_table
from trashgolf_cli.terminal.hints import ranked_actions
from trashgolf_cli.terminal.screen import Screen


def command(
    path: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="An unfinished replay, a seat log, or -.")
    ] = None,
    *,
    seat: options.SeatOption = None,
    reveal: options.RevealOption = False,
    game_name: options.GameOption = None,
    layouts: Annotated[
        list[str] | None,
        typer.Option("--layout", metavar="CARDS", help="The mover's, then each other player's."),
    ] = None,
    discards: Annotated[
        list[str] | None,
        typer.Option("--discard", metavar="CARDS", help="The pile, top card last."),
    ] = None,
    held: Annotated[
        str | None, typer.Option(metavar="CARD", help="A card drawn from the stock.")
    ] = None,
    round: Annotated[
        int | None, typer.Option(metavar="N", help="The round under way; 1 by default.")
    ] = None,
    totals: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Each total before this round; level by default."),
    ] = None,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say what to do in a position, and why.

    In a layout, ? is a face-down card, (K) one that the mover knows, and Bob*= is out.

    \b
    Examples:
      trashgolf hint game.jsonl --seat Ann
      trashgolf hint --game golf --layout "K ? 7 / ? 3 ?" \\
        --layout "9 9 ? / ? ? ?" --discard "4 J 7"
    """
    rule_flags = RuleFlags(preset, rules_file, rule, house)
    player_names, assumption = None, ""
    if path is not None:
        has_position = any([game_name, layouts, discards, held, totals, round is not None])
        if has_position or rule_flags.are_given:
            raise tg.InvalidArgument("give a replay, or --game with a position, but not both")
        view, player_names = _read_view_and_names(path, seat, reveal)
    elif seat is not None or reveal:
        raise tg.InvalidArgument("--seat and --reveal are for a replay; a position is the mover's")
    elif game_name is None or not layouts:
        raise tg.InvalidArgument("give an unfinished replay, or --game and the mover's --layout")
    else:
        game_name = options.parse_game_name(game_name)
        view = tg.position(
            game_name,
            layouts,
            discard=" ".join(discards or ()),
            held=held,
            rules=rule_flags.layers(game_name),
            round=1 if round is None else round,
            totals=None if totals is None else _parse_totals(totals),
        )
        if len(layouts) == 1:
            others_text = pluralize(len(view.layouts) - 1, "other player")
            assumption = f"This assumes {others_text}, with every card face down."
    hint = tg.hint(view)
    if as_json:
        output.print_json(hint.to_dict() | ({"assumed": assumption} if assumption else {}))
        return
    screen = Screen(output.result_stream())
    if player_names:
        screen.print_card_table(render.scene_of(view, player_names), view.seat)
    _print_hint(screen, view, hint, assumption)


def _print_hint(screen: Screen, view: tg.View, hint: tg.Hint, assumption: str) -> None:
    screen.print_wrapped(hint.reason, style="bold")
    rows = [
        [
            render.move_in_words(view, action),
            f"{hint.values[action]:+z.2f}",
            render.percent(hint.win_chances[action]),
        ]
        for action in ranked_actions(hint)
    ]
    screen.print_lines(
        ["", *format_table([["move", "expected lead", "chance"], *rows], screen.width), ""]
    )
    # `win_noise` is how far a chance may be off, and `noise` how far a value may be.
    accuracy = "exact"
    if hint.win_noise:
        accuracy = f"an estimate: a gap of {max(hint.win_noise, 0.01):.0%} may be noise"
    sentences = [
        "The lead is the others' mean score less the mover's, at the end of the round.",
        f"The chance is that of winning the game, and is {accuracy}.",
    ]
    best_value = hint.values[hint.action]
    is_tied = sum(value == best_value for value in hint.values.values()) > 1
    if hint.noise and is_tied:
        sentences.append("Moves that are too close to tell apart have the same figures.")
    screen.print_wrapped(" ".join([*sentences, assumption]).strip())


def _parse_totals(text: str) -> list[int]:
    totals = [parse_integer(word) for word in re.findall(r"[^\s,;]+", text)]
    if None in totals:
        raise tg.InvalidArgument(f"--totals takes whole numbers, as in 12,-3, not {quote(text)}")
    return [total for total in totals if total is not None]


def _read_view_and_names(
    path: str, seat_argument: str | None, reveal: bool
) -> tuple[tg.View, tuple[str, ...]]:
    options.check_one_viewpoint(seat_argument, reveal)
    with errors_located_in(path):
        saved_game = tg.read_game(input_source(path), seat_log=True)
    game = saved_game.game
    if game.needed:  # a recorded round that waits for cards to be named
        raise tg.InvalidArgument(f"the round in {printable(path)} is over, so nobody is to move")
    if game.player is None:
        raise tg.InvalidArgument(
            f"the game in {printable(path)} is over; 'trashgolf analyze' reviews its moves"
        )
    viewpoint = tg.viewpoint(saved_game, seat_argument, reveal=reveal)
    if viewpoint == tg.Viewpoint():  # an onlooker's
        raise options.seat_required_error(path, saved_game)
    view = saved_game.view() if isinstance(saved_game, tg.SeatLog) else game.view(game.player)
    if not viewpoint.sees(game.player):
        mover_name = printable(game.players[game.player])
        raise tg.InvalidArgument(f"it is {mover_name}'s turn, so this seat has nothing to choose")
    if any(event.type == "deal" for event in game.events[len(saved_game.lines) :]):
        output.warn("the file ends before this deal; with real cards, record the upcard first")
    if game.made_up:  # an old recording, in which cards that nobody named were invented
        output.warn(render.MADE_UP_WARNING)
    return view, game.players
