"""Runs a game for `play`, at the prompt or from a script, and reports the result."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, NamedTuple

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, printable
from trashgolf_cli import output, printed_commands, saved_games
from trashgolf_cli.failures import Failure
from trashgolf_cli.paths import STANDARD_STREAM, check_output_path, is_stream
from trashgolf_cli.scripts import ScriptedPlayers
from trashgolf_cli.seating import HUMAN, SeatSpec

if TYPE_CHECKING:
    from trashgolf_cli.terminal.prompt import Prompt

_NO_MORE_STEPS = object()


class PlayOptions(NamedTuple):
    """The options of `play` that apply once the game is set up. No `script` means the prompt."""

    script: tg.Script | None
    seat_argument: str | None  # the word given to --seat
    play_forced_moves: bool
    pace_seconds: float  # the seconds to pause after a bot's action
    show_known: bool  # keep showing the face-down cards that a player has seen
    bot_timeout: float
    out_path: str | None
    overwrite: bool


def play(
    game: tg.Game,
    seat_specs: Sequence[SeatSpec],
    options: PlayOptions,
    journal: tg.Journal | None,
    earlier_event_count: int,
) -> None:
    """Play the game until it ends or pauses, and report the result.

    `journal` is given for a file that is resumed in place. `earlier_event_count` is the number of
    events that a resumed file already had.
    """
    human_seats = [seat for seat, seat_spec in enumerate(seat_specs) if seat_spec.agent == HUMAN]
    is_interactive = options.script is None and bool(human_seats)
    out_path = options.out_path
    # This is needed even at the prompt, because it chooses the viewpoint of the printed result.
    scripted_players = ScriptedPlayers(
        game, human_seats, options.script or tg.Script(), options.seat_argument
    )
    with ExitStack() as resources:
        if is_interactive and out_path is None:
            out_path = saved_games.new_path(game.game)
        if journal is None and out_path is not None:
            check_output_path(out_path, options.overwrite)
            destination = output.claim_stdout() if out_path == STANDARD_STREAM else out_path
            journal = resources.enter_context(
                tg.Journal(game, destination, overwrite=options.overwrite)
            )
        resumable_path = None if out_path is None or is_stream(out_path) else out_path
        bots = [None if seat_spec.agent == HUMAN else seat_spec.agent for seat_spec in seat_specs]
        with output.redirect_bot_output():
            table = tg.Table(
                game,
                bots,
                journal=journal,
                auto=options.play_forced_moves,
                bot_timeout=options.bot_timeout,
            )
        resources.enter_context(table)
        try:
            if is_interactive:
                # The terminal is slow to load, and a script with --json never needs it.
                from trashgolf_cli.terminal.prompt import Prompt, PromptOptions  # noqa: PLC0415

                prompt_options = PromptOptions(
                    pace_seconds=options.pace_seconds,
                    show_known=options.show_known,
                    asks_for_forced_moves=not options.play_forced_moves,
                    can_undo=resumable_path is not None,
                )
                with closing(Prompt(game, table, seat_specs, prompt_options)) as prompt:
                    _play_until_end_or_pause(game, table, prompt, earlier_event_count)
            else:
                _play_until_end_or_pause(game, table, scripted_players, earlier_event_count)
        except tg.BotError as error:
            # The seed gives away every card, so it is kept from people who can still play on.
            is_seed_secret = bool(human_seats) and out_path is not None
            advice_lines = (
                [] if is_seed_secret else [printed_commands.play_again_advice(game, seat_specs)]
            )
            if resumable_path and not game.is_over:
                advice_lines.append(
                    printed_commands.resume_advice(resumable_path, game, seat_specs)
                )
            raise Failure(error, advice="\n".join(advice_lines)) from None
        except KeyboardInterrupt:
            if resumable_path and not game.is_over:
                output.print_note(
                    "\nInterrupted. "
                    + printed_commands.resume_advice(resumable_path, game, seat_specs)
                )
            raise
    if game.is_over:
        scripted_players.play_move()  # this raises an error if the script has a move left
    _print_result(game, scripted_players, is_interactive, earlier_event_count)
    if resumable_path and not game.is_over and (is_interactive or not output.wants_json()):
        output.print_note(printed_commands.resume_advice(resumable_path, game, seat_specs))
    elif resumable_path and is_interactive:
        output.print_note(printed_commands.review_advice(resumable_path))


def _play_until_end_or_pause(
    game: tg.Game, table: tg.Table, humans: "Prompt | ScriptedPlayers", earlier_event_count: int
) -> None:
    """Alternate between bots and humans, until the game ends or `humans` returns False to pause."""
    earlier_events = game.events[:earlier_event_count]
    should_warn_of_stack_end = bool(game.stack) and not _has_stack_run_out(game, earlier_events)
    while True:
        steps = table.steps()
        while True:
            with output.redirect_bot_output():
                if next(steps, _NO_MORE_STEPS) is _NO_MORE_STEPS:
                    break
            if not humans.show_new_events():
                return
            if should_warn_of_stack_end and _has_stack_run_out(game, game.events):
                output.print_note(
                    "note: the stack has run out, so cards now come from the shuffled pack"
                )
                should_warn_of_stack_end = False
        if game.is_over or not humans.play_move():
            return


def _has_stack_run_out(game: tg.Game, events: Sequence["tg.events.AnyEvent"]) -> bool:
    """Whether any card has been dealt or drawn beyond those that `--stack` chose."""
    cards_left = 0
    for event in events:
        if event.type == "deal":
            if event.round > len(game.stack):
                return True
            dealt_count = sum(map(len, event.layouts)) + (1 if event.upcard else 0)
            cards_left = len(game.stack[event.round - 1]) - dealt_count
        elif event.type == "draw" and (cards_left := cards_left - 1) < 0:
            return True
    return False


def _print_result(
    game: tg.Game, scripted_players: ScriptedPlayers, is_interactive: bool, earlier_event_count: int
) -> None:
    viewpoint = scripted_players.viewpoint()
    if output.wants_json():
        if viewpoint.sees_every_move:
            events = [event.to_dict() for event in game.events[earlier_event_count:]]
        else:
            events = game.seat_log(viewpoint.seat, since=earlier_event_count + 1)
        output.print_json({**game.summary(viewpoint.seat), "events": events})
        return
    from trashgolf_cli.terminal.scorecard import game_scorecard_lines  # noqa: PLC0415
    from trashgolf_cli.terminal.screen import Screen  # noqa: PLC0415

    screen = Screen(output.result_stream())
    if not viewpoint.sees_every_move and not is_interactive:
        records = game.seat_log(
            viewpoint.seat, since=scripted_players.event_count_before_last_move + 1
        )
        screen.print_narration(
            (record for record in records if record["type"] not in {"stop", "forfeit"}),
            game.players,
        )
        if game.player is not None:
            view = game.view(viewpoint.seat)
            screen.print_card_table(
                render.scene_of(view, game.players, records), own_seat=viewpoint.seat
            )
            legal_text = f"; legal now: {join_words(view.legal, 'or')}" if view.legal else "."
            screen.print_wrapped(f"{printable(game.players[game.player])} to play{legal_text}")
    if game.is_over:
        screen.print_lines(game_scorecard_lines(game, screen.width))
