"""The `analyze` command, which reviews the choices in one game, or one player's in many.

A `tg.Decision` is the analysis of one choice. Its loss is the points that the choice cost, and a
large loss gets a mark.
"""

import os
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Final

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import pluralize, printable, shell_quote
from trashgolf_cli import failures, options, output, printed_commands
from trashgolf_cli.paths import input_source, read_chosen_game, replay_paths
from trashgolf_cli.terminal.columns import format_table
from trashgolf_cli.terminal.progress import progress_bar
from trashgolf_cli.terminal.screen import Screen

_TOP_ACTION_COUNT = 3
_MARKS: Final = ("inaccuracy", "mistake", "blunder")


def command(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="A replay or -; with --player, many, or folders."),
    ],
    *,
    player: Annotated[
        str | None,
        typer.Option(
            "--player", "-p", metavar="NAME", help="Add up this player's losses in all the games."
        ),
    ] = None,
    index: options.IndexOption = None,
    seat: options.SeatOption = None,
    reveal: options.RevealOption = False,
    top: Annotated[int, typer.Option(metavar="N", help="How many costly choices to show.")] = 3,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Show what each choice cost, and how much of the result was luck.

    A choice is judged only by what its player could see. That shows their hidden cards, so an
    unfinished game between people needs --seat or --reveal.

    \b
    Examples:
      trashgolf analyze game.jsonl
      trashgolf analyze game.jsonl --json | jq .players
      trashgolf analyze games.jsonl.gz --player Mine -j 2
      trashgolf replay game.jsonl --html game.html --analyze
    """
    if top < 0:
        raise tg.InvalidArgument(f"--top is a count, so it cannot be {top}")
    options.check_one_viewpoint(seat, reveal)
    if player is not None:
        if index is not None:
            raise tg.InvalidArgument("--index picks one game and --player takes all; give one")
        path_by_real_path = {os.path.realpath(path): path for path in replay_paths(paths)}
        game_filter = _GameFilter(player, seat, reveal)
        _analyze_player([*path_by_real_path.values()], game_filter, top, jobs, scheduler, as_json)
    elif len(paths) > 1 or os.path.isdir(paths[0]) or scheduler is not None:
        raise tg.InvalidArgument("many games are analysed for one player; add --player NAME")
    else:
        saved_game = read_chosen_game(paths[0], index)
        viewpoint = tg.viewpoint(saved_game, seat, reveal=reveal)
        if viewpoint == tg.Viewpoint():  # an onlooker's
            raise options.seat_required_error(paths[0], saved_game)
        _analyze_game(saved_game, viewpoint.seat, top, as_json)


class _GameFilter:
    """A filter that accepts the games in which the player's cards may be shown."""

    def __init__(self, player_name: str, seat_argument: str | None, reveal: bool) -> None:
        self.player_name, self._seat_argument, self._reveal = player_name, seat_argument, reveal
        self.left_out_count = self.made_up_count = 0

    def __call__(self, game: tg.Game) -> bool:
        viewpoint = tg.viewpoint(game, self._seat_argument, reveal=self._reveal)
        is_shown = viewpoint.sees(game.players.index(self.player_name))
        if not is_shown:
            self.left_out_count += 1
        elif game.made_up:  # an old recording, in which cards that nobody named were invented
            self.made_up_count += 1
        return is_shown

    def left_out_message(self) -> str:
        name = printable(self.player_name)
        return (
            f"{pluralize(self.left_out_count, 'game')} would show {name}'s hidden cards; "
            f"--seat {shell_quote(name)} or --reveal allows that"
        )


def _analyze_game(
    saved_game: tg.SavedGame, seat: int | None, worst_count: int, as_json: bool
) -> None:
    with progress_bar("Analysing") as progress:
        analysis = tg.analyze(saved_game, seat=seat, progress=progress)
    if saved_game.game.made_up:
        output.warn(render.MADE_UP_WARNING)
    if as_json:
        output.print_json(analysis.to_dict())
        return
    screen = Screen(output.result_stream())
    marked_decisions = [decision for decision in analysis.decisions if decision.mark]
    marked_decisions.sort(key=lambda decision: decision.severity, reverse=True)
    for list_number, decision in enumerate(marked_decisions[:worst_count], 1):
        game_before_choice = saved_game.game.at(decision.at)
        view = game_before_choice.view(decision.player)
        location = f"line {decision.line}, replay --at {decision.at}"
        _show_decision(screen, list_number, decision, view, saved_game.game.players, location)
        screen.print_blank_line()
    if not marked_decisions:
        choices_text = pluralize(len(analysis.decisions), "choice")
        screen.print_lines([f"{choices_text} judged, and nothing was clearly wrong.", ""])
    if analysis.unjudged:
        screen.print_wrapped(f"{render.unjudged_sentence(analysis.unjudged)}.")
        screen.print_blank_line()
    if seat is None:
        _show_players(screen, analysis)
    else:
        (summary,) = analysis.players
        screen.print_wrapped(f"{printable(summary.name)}'s choices cost {summary.loss:.1f} points.")


def _analyze_player(
    file_paths: list[str],
    game_filter: _GameFilter,
    worst_count: int,
    requested_job_count: int,
    scheduler: str | None,
    as_json: bool,
) -> None:
    if not file_paths:
        raise failures.no_replay_error()
    error_count = 0

    def print_error(file_index: int, error: tg.ReplayError) -> None:
        nonlocal error_count
        error_count += 1
        failures.print_error(failures.Failure(error, path=file_paths[file_index]))

    executor_context = options.executor_and_jobs(requested_job_count, scheduler)
    with executor_context as (executor, job_count), progress_bar("Analysing") as progress:
        try:
            losses = tg.analyze_player(
                map(input_source, file_paths),
                game_filter.player_name,
                top=worst_count,
                jobs=job_count,
                executor=executor,
                progress=progress,
                on_invalid=print_error,
                include=game_filter,
            )
        except tg.InvalidArgument as error:
            # The player was not found, perhaps as their games were filtered out or unreadable.
            cause = (
                tg.InvalidArgument(game_filter.left_out_message())
                if game_filter.left_out_count
                else error
            )
            raise failures.Failure(
                cause, exit_status=failures.EXIT_BAD_CONTENT if error_count else None
            ) from None
    if game_filter.left_out_count:
        output.warn(f"left out: {game_filter.left_out_message()}")
    if game_filter.made_up_count:
        recordings_text = pluralize(game_filter.made_up_count, "recording")
        output.warn(f"in {recordings_text}, {render.MADE_UP_WARNING}")
    if as_json:
        fields = losses.to_dict()
        for choice, choice_fields in zip(losses.worst, fields["worst"], strict=True):
            path = file_paths[choice.source]
            choice_fields["path"] = path
            choice_fields["command"] = printed_commands.replay_command(path, choice)
        output.print_json(fields)
    else:
        _show_losses(Screen(output.result_stream()), losses, file_paths)
    if error_count:
        raise typer.Exit(failures.EXIT_BAD_CONTENT)


def _show_losses(screen: Screen, losses: tg.Losses, file_paths: Sequence[str]) -> None:
    screen.print_wrapped(
        f"{printable(losses.player)} made {pluralize(losses.choices, 'choice')} in "
        f"{pluralize(losses.games, 'game')}. They cost {losses.loss_per_round:.2f} points a round."
    )
    if losses.unjudged:
        screen.print_wrapped(f"Another {render.unjudged_sentence(losses.unjudged)}.")
    rows = [["kind of choice", "points a round", "share", "not the best", "marked"]]
    for kind_of_loss in losses.kinds:
        figures = f"{kind_of_loss.loss_per_round:.2f}", f"{kind_of_loss.share:.0%}"
        counts = f"{kind_of_loss.choices:,}", f"{kind_of_loss.marked:,}"
        rows.append([kind_of_loss.kind.replace("-", " "), *figures, *counts])
    screen.print_lines(["", *format_table(rows, screen.width)])
    if not any(kind_of_loss.marked for kind_of_loss in losses.kinds):
        screen.print_lines(["", "Nothing was clearly wrong."])
    for list_number, choice in enumerate(losses.worst, 1):
        screen.print_blank_line()
        location = f"game {choice.index}, line {choice.decision.line}"
        _show_decision(
            screen,
            list_number,
            choice.decision,
            choice.view,
            choice.players,
            location,
        )
        path = file_paths[choice.source]
        if replay_command := printed_commands.replay_command(path, choice):
            screen.print_lines([f"To open it: {printable(replay_command)}"])


def _show_decision(
    screen: Screen,
    list_number: int,
    decision: tg.Decision,
    view: tg.View,
    names: Sequence[str],
    location: str,
) -> None:
    screen.print_wrapped(
        f"{list_number}. {str(decision.mark).capitalize()} in round {decision.round} ({location}): "
        f"{printable(names[decision.player])} chose to "
        f"{render.move_in_words(view, decision.played)}. {_describe_gain(decision)}: "
        f"{decision.reason}",
        hanging_indent=3,
    )
    screen.print_card_table(render.scene_of(view, names), decision.player)
    ranking = sorted(decision.values, key=lambda action: -decision.values[action])
    top_actions = ranking[:_TOP_ACTION_COUNT]
    shown_actions = dict.fromkeys([decision.best, *top_actions, decision.played])  # no repeats
    values_text = ", ".join(f"{action} {decision.values[action]:+z.2f}" for action in shown_actions)
    screen.print_wrapped(f"Expected lead{'' if decision.noise else ' (exact)'}: {values_text}")


def _describe_gain(decision: tg.Decision) -> str:
    if decision.win_chance_lost:
        return "This was likelier to win"
    gain = decision.values[decision.best] - decision.values[decision.played]
    return f"This was {gain:.2f} points better"


def _show_players(screen: Screen, analysis: tg.Analysis) -> None:
    mark_counts = Counter((decision.player, decision.mark) for decision in analysis.decisions)
    rows = [["", *_MARKS, "loss", "skill", "luck", "margin"]]
    for seat, summary in enumerate(analysis.players):
        counts = [str(mark_counts[seat, mark]) for mark in _MARKS]
        figures = [f"{figure:+z.1f}" for figure in (summary.skill, summary.luck, summary.margin)]
        rows.append([summary.name, *counts, f"{summary.loss:.1f}", *figures])
    screen.print_lines(format_table(rows, screen.width))
    screen.print_wrapped(
        "In points. Margin is the others' mean score less the player's own. Skill is the others' "
        "mean loss less the player's own, and luck is the rest."
    )
