"""`trashgolf simulate`."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf._util import (
    cluster_executor,
    counted,
    printable,
)
from trashgolf_cli import failures, options, output, printed_commands
from trashgolf_cli import seats as seating
from trashgolf_cli.paths import STANDARD_STREAM, check_new, check_not_read
from trashgolf_cli.seats import HUMAN, Seat
from trashgolf_cli.terminal.columns import aligned
from trashgolf_cli.terminal.progress import progress_bar
from trashgolf_cli.terminal.screen import Screen


def command(
    game: Annotated[str, options.game_argument()],
    *,
    players: seating.Players = None,
    games: Annotated[
        int,
        typer.Option(metavar="N", help="Rounded up, so that each deal is played from every seat."),
    ] = 1000,
    seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Deal d has the seed TEXT/d; random by default."),
    ] = None,
    fresh_deals: Annotated[
        bool | None,
        typer.Option(
            "--fresh-deals/--duplicate-deals",
            help="Give each game its own deal; the default only with an exec: bot.",
            show_default=False,
        ),
    ] = None,
    preset: options.Preset = None,
    rules_file: options.RulesFile = None,
    rule: options.Rule = None,
    jobs: options.Jobs = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    outs: Annotated[
        list[str] | None,
        typer.Option("--out", "-o", metavar="FILE", help="All the replays; gzip for a .gz name."),
    ] = None,
    plots: Annotated[
        list[str] | None,
        typer.Option("--plot", metavar="FILE", help="Chart the results as .png, .svg or .pdf."),
    ] = None,
    force: options.Force = False,
    bot_timeout: seating.BotTimeout = tg.BOT_TIMEOUT,
    as_json: options.Json = False,
) -> None:
    """Play bots against each other, and say which is better.

    \b
    Examples:
      trashgolf simulate golf -p expert -p greedy --games 2000 -j 2
      trashgolf simulate trash -p Mine=py:bot.py:choose -p greedy --seed 1
      trashgolf simulate golf -p "exec:node bot.js" -p random -o all.jsonl.gz
    """
    out, plot = options.one_file("--out", outs), options.one_file("--plot", plots)
    output.keep_bots_off_results(out)
    game = options.game_name(game)
    seats = _entrants(players or [])
    layers = options.RuleOptions(preset, rules_file, rule).layers(game)
    rules = tg.make_rules(game, *layers, players=len(seats))
    if scheduler is not None and jobs != 1:
        raise tg.InvalidArgument(
            "give --jobs for this machine or --scheduler for a cluster, not both"
        )
    _check_outputs(out, plot, force, [*(rules_file or ()), *seating.bot_files(seats)])
    replays = output.claim_stdout() if out == STANDARD_STREAM else out
    ending: BaseException | None = None
    try:
        with ExitStack() as stack:
            executor = None
            if scheduler is not None:
                executor, jobs = stack.enter_context(cluster_executor(scheduler, output.warn))
            stack.enter_context(output.bots_muted())
            result = tg.simulate(
                game,
                [seat.agent for seat in seats],
                games=games,
                seed=seed,
                rules=rules,
                names=[seat.name for seat in seats],
                fresh_deals=fresh_deals,
                jobs=jobs,
                executor=executor,
                out=replays,
                bot_timeout=bot_timeout,
                progress=stack.enter_context(progress_bar("Playing")),
                on_failure=partial(_tell_failure, game, rules, seats, set()),
                overwrite=force,
            )
    except tg.SimulationInterrupted as interruption:
        result, ending = interruption.partial, typer.Exit(failures.INTERRUPTED)
        output.warn(f"interrupted; these results are for {counted(result.games, 'game')}")
    except (tg.TrashgolfError, OSError) as error:
        so_far = getattr(error, "partial", None) or getattr(error.__cause__, "partial", None)
        if not so_far or not so_far.games or failures.is_closed_pipe(error):
            raise
        result, ending = so_far, error
        output.warn(f"the run failed; these results are for {counted(result.games, 'game')}")
    if as_json:
        output.say_json(result.to_dict())
    else:
        _show(Screen(output.results()), result)
    if plot is not None and result.games:
        result.plot(plot, overwrite=force)
    raise ending or typer.Exit(failures.WRONG_CONTENT if result.failures else 0)


def _check_outputs(out: str | None, plot: str | None, force: bool, inputs: list[str]) -> None:
    """Fail before a long run, not after it."""
    if out is not None and plot is not None and os.path.realpath(out) == os.path.realpath(plot):
        raise tg.InvalidArgument("--out and --plot name the same file")
    for path in (out, plot):
        if path is not None:
            check_not_read(path, inputs)
            check_new(path, force)
    if plot is not None:
        tg.Simulation.check_plot(plot)


def _entrants(players: Sequence[str]) -> list[Seat]:
    seats = [seating.read_seat(text) for text in players]
    if len(seats) < 2:
        raise tg.InvalidArgument("give at least two bots, as in -p expert -p greedy")
    if any(seat.agent == HUMAN for seat in seats):
        raise tg.InvalidArgument("only bots can be simulated; people use 'trashgolf play'")
    return seats


def _tell_failure(
    game: str, rules: tg.Rules, seats: Sequence[Seat], traces_told: set[str], failure: tg.BotFailure
) -> None:
    if sys.stderr.isatty():
        output.note("")  # to get clear of the progress bar
    if failure.trace not in traces_told:
        traces_told.add(failure.trace)
        failures.tell_trace(failure.trace)
    seated = [
        Seat(name, seats[i].agent) for name, i in zip(failure.players, failure.seating, strict=True)
    ]
    output.note(f"error: {failure.message}")
    deal = tg.new_game(game, players=failure.players, seed=failure.seed, rules=rules)
    output.note(printed_commands.to_play_again(deal, seated))


def _show(screen: Screen, result: tg.Simulation) -> None:
    rows = [["", "wins %", "points a round", "margin"]]
    rows += [_row(entrant.name, entrant) for entrant in result.entrants]
    rows += [[""] * 4, *(_row(f"seat {index}", seat) for index, seat in enumerate(result.seats))]
    screen.wrapped(
        f"{counted(result.games, 'game')} from {counted(result.deals, 'deal')}, "
        f"seed {printable(result.seed)}. Ranges are 95% intervals."
    )
    screen.lines(["", *aligned(rows, screen.width), ""])
    if result.game_rounds.mean is not None:
        rounds, actions = _figure(result.game_rounds, ".2f"), _figure(result.game_actions, ".1f")
        screen.wrapped(f"A game lasts {rounds} rounds, or {actions} actions.")
    screen.wrapped(result.verdict)


def _row(name: str, standing: tg.Standing) -> list[str]:
    return [
        name,
        _figure(standing.win_rate, ".1f", scale=100, as_range=True),
        _figure(standing.mean_score, ".2f"),
        _figure(standing.margin, "+.2f"),
    ]


def _figure(estimate: tg.Estimate, form: str, scale: int = 1, as_range: bool = False) -> str:
    if estimate.mean is None:
        return "-"
    mean = format(scale * estimate.mean, form)
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        return mean
    if as_range:
        return f"{mean} ({scale * estimate.low:{form}} to {scale * estimate.high:{form}})"
    return f"{mean} +/- {estimate.high - estimate.mean:{form.lstrip('+')}}"
