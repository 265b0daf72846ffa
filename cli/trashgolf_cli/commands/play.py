"""The `play` command. It turns the options into a game and its seats, which `playing` runs."""

from contextlib import ExitStack
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf._util import join_words, quote
from trashgolf_cli import options, output, playing, saved_games, seating
from trashgolf_cli.failures import errors_located_in
from trashgolf_cli.paths import (
    STANDARD_STREAM,
    check_not_an_input,
    check_stdin_used_once,
    input_source,
    is_same_file,
)
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.scripts import read_script
from trashgolf_cli.seating import HUMAN

_MAX_PACE_SECONDS = 10
_DEFAULT_OPPONENT_NOTE = (
    "You play against the bot greedy. Add --vs expert for a stronger one,\n"
    "or -p Ann -p Bob for two people."
)


def command(
    *,
    game_name: Annotated[str | None, options.game_argument()] = None,
    players: seating.PlayersOption = None,
    opponents: Annotated[
        list[str] | None,
        typer.Option(
            "--vs",
            metavar="AGENT",
            help="One more seat; with no -p, seat 0 is you.",
            autocompletion=seating.complete_agent,
        ),
    ] = None,
    seat_count: Annotated[
        int | None,
        typer.Option("--seats", "-n", metavar="N", help="2 to 12. Seats not given are human."),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Decides every shuffle; random by default.")
    ] = None,
    stack: Annotated[
        list[str] | None,
        typer.Option(metavar="CARDS", help='Cards for the top of the pack, "As Kh", once a round.'),
    ] = None,
    tags: options.TagsOption = None,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    move_files: options.MoveFilesOption = None,
    moves: options.MovesOption = None,
    seat_argument: Annotated[
        str | None,
        typer.Option(
            "--seat",
            metavar="SEAT",
            help="Take only this player's moves and show only their view: a name or a number. "
            "Or show the seat to act (next), or an onlooker's view (none).",
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            "--at", metavar="CHECKPOINT", help="Refuse the moves unless the game stands here."
        ),
    ] = None,
    auto: Annotated[
        bool, typer.Option("--auto", help="Forced actions play themselves in a script.")
    ] = False,
    manual: Annotated[
        bool, typer.Option("--manual", help="At the prompt, make forced moves yourself too.")
    ] = False,
    out_paths: options.OutOption = None,
    force: options.ForceOption = False,
    resume_paths: options.ResumeOption = None,
    continue_latest: Annotated[
        bool, typer.Option("--continue", help="Go on with your latest unfinished game.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="A rematch, with your last game's players and rules.")
    ] = False,
    pace: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            envvar="TRASHGOLF_PACE",
            help="The pause after a bot's action at the prompt; 0 for none.",
        ),
    ] = 0.5,
    show_known: Annotated[
        bool, typer.Option("--show-known", help="Keep face-down cards that you have seen on show.")
    ] = False,
    bot_timeout: seating.BotTimeoutOption = tg.BOT_TIMEOUT,
    as_json: options.JsonOption = False,
) -> None:
    """Play a game at the prompt, from a script, or between bots.

    \b
    Examples:
      trashgolf play golf --vs greedy
      trashgolf play trash -p Ann -p Bob --vs expert
      trashgolf play --continue
      trashgolf play --again
      trashgolf play golf --vs greedy --seed 7 -m "flip 1, flip 2" -o g.jsonl
      trashgolf play --resume g.jsonl -m draw --json
      trashgolf play --resume g.jsonl --seat Ann -m "draw, place 1"
    """
    out_path = options.single_path("--out", out_paths)
    resume_path = options.single_path("--resume", resume_paths)
    output.protect_stdout(out_path)
    rule_flags = RuleFlags(preset, rules_file, rule, house)
    requested_specs = seating.parse_seats(players, opponents)
    if not 0 <= pace <= _MAX_PACE_SECONDS:
        raise tg.InvalidArgument(f"--pace is from 0 to {_MAX_PACE_SECONDS} seconds, not {pace:g}")
    _check_start_options(resume_path, continue_latest, again, at)
    if auto and manual:
        raise tg.InvalidArgument("give --auto or --manual, not both")
    game_name = None if game_name is None else options.parse_game_name(game_name)
    input_paths = [*(rules_file or ()), *(move_files or ())]
    check_stdin_used_once([*input_paths, resume_path])
    stdin_is_taken = STANDARD_STREAM in {*input_paths, resume_path}
    # Unless an option names standard input, the script may come from there.
    implied_paths = [] if stdin_is_taken else [STANDARD_STREAM]
    check_not_an_input(
        out_path, [*input_paths, *seating.bot_files(requested_specs), *implied_paths]
    )
    script = read_script(move_files or (), moves, stdin_is_taken)
    if script is None and seat_argument is not None:
        script = tg.Script()  # the prompt serves every person at the keyboard, not one seat
    needs_default_opponent = (
        script is None
        and seat_count is None
        and [seat_spec.agent for seat_spec in requested_specs] in ([], [HUMAN])
    )
    with ExitStack() as resources:
        journal, earlier_event_count = None, 0
        if continue_latest or resume_path is not None:
            header_options = {"--seed": seed, "--stack": stack, "--tag": tags}
            is_given = {name: value is not None for name, value in header_options.items()}
            _refuse_header_changes(is_given | {"rule options": rule_flags.are_given})
            if resume_path is None:
                resume_path = saved_games.latest_path(game_name, only_unfinished=True)
            with errors_located_in(resume_path):
                is_in_place = out_path is None or (
                    resume_path != STANDARD_STREAM and is_same_file(resume_path, out_path)
                )
                if is_in_place:
                    journal = resources.enter_context(_resume_in_place(resume_path))
                    out_path = resume_path
                    current_game, earlier_event_count = journal.game, journal.written
                else:
                    saved_game = tg.read_game(input_source(resume_path))
                    current_game, earlier_event_count = saved_game.game, len(saved_game.lines)
            is_other_game = game_name not in {None, current_game.game}
            is_other_seat_count = seat_count not in {None, len(current_game.players)}
            _refuse_header_changes({"GAME": is_other_game, "--seats": is_other_seat_count})
            seat_specs = seating.resumed_seats(current_game, requested_specs)
            if at is not None:
                _check_checkpoint(current_game, at.strip())
        else:
            if needs_default_opponent and game_name is not None and not again:
                requested_specs = [
                    *(requested_specs or [seating.SeatSpec(None, HUMAN)]),
                    seating.SeatSpec(None, "greedy"),
                ]
                output.print_note(_DEFAULT_OPPONENT_NOTE)
            game_name, seat_specs, earlier_rules = _set_up_new_game(
                game_name, requested_specs, seat_count, again
            )
            current_game = tg.new_game(
                game_name,
                players=[seat_spec.name or "" for seat_spec in seat_specs],
                seed=seed,
                rules=[earlier_rules, *rule_flags.layers(game_name)],
                stack=stack,
                agents=[seat_spec.agent_kind for seat_spec in seat_specs],
                meta=options.parse_tags(tags),
            )
        play_options = playing.PlayOptions(
            script,
            seat_argument,
            play_forced_moves=auto or (script is None and not manual),
            pace_seconds=pace,
            show_known=show_known,
            bot_timeout=bot_timeout,
            out_path=out_path,
            overwrite=force,
        )
        playing.play(current_game, seat_specs, play_options, journal, earlier_event_count)


def _check_start_options(
    resume_path: str | None, continue_latest: bool, again: bool, checkpoint: str | None
) -> None:
    if sum([continue_latest, again, resume_path is not None]) > 1:
        raise tg.InvalidArgument("give only one of --resume FILE, --continue and --again")
    if checkpoint is not None and not continue_latest and resume_path is None:
        raise tg.InvalidArgument("--at is for a game under way; give --resume FILE")


def _set_up_new_game(
    game_name: str | None,
    requested_specs: list[seating.SeatSpec],
    seat_count: int | None,
    again: bool,
) -> tuple[str, list[seating.SeatSpec], tg.Rules | None]:
    """Return the game's name, its seats, and for a rematch the last game's rules."""
    if again:
        last_game = tg.load(saved_games.latest_path(game_name, only_unfinished=False))
        if seat_count not in {None, len(last_game.players)}:
            raise tg.InvalidArgument("a rematch has the same players; leave out --seats")
        has_user_bot = any(agent in {"py", "exec"} for agent in last_game.agents or ())
        if requested_specs and not has_user_bot:
            raise tg.InvalidArgument("a rematch has the same players; leave out -p and --vs")
        return last_game.game, seating.resumed_seats(last_game, requested_specs), last_game.rules
    if game_name is None:
        raise tg.InvalidArgument("name a game (golf, trash or garbage), or --resume one")
    return game_name, seating.new_seats(game_name, requested_specs, seat_count), None


def _check_checkpoint(game: tg.Game, checkpoint: str) -> None:
    """Refuse a game that has moved on from the checkpoint, a position's id from `--json`."""
    try:
        game.check_at(checkpoint)
    except tg.IllegalAction as error:
        if error.reason == "stale":
            raise
        expected = "the checkpoint that --json prints"
        raise tg.InvalidArgument(f"--at takes {expected}, not {quote(checkpoint)}") from None


def _resume_in_place(path: str) -> tg.Journal:
    if path == STANDARD_STREAM:
        raise tg.InvalidArgument("standard input cannot be added to; give --out FILE for a copy")
    return tg.Journal.resume(path)


def _refuse_header_changes(is_changed_by_option: dict[str, bool]) -> None:
    if changes := [name for name, is_changed in is_changed_by_option.items() if is_changed]:
        raise tg.InvalidArgument(
            f"a resumed game's header cannot be changed; leave out {join_words(changes)}"
        )
