"""The `simulate` command, which plays many games between bots and compares them."""

from functools import partial
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf._util import printable
from trashgolf_cli import failures, options, output, seating, tournaments
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.terminal.columns import format_table
from trashgolf_cli.terminal.screen import Screen
from trashgolf_cli.tournaments import OutputOptions, Tournament, format_estimate

# An SPRT (sequential probability ratio test) plays until it can tell whether a bot is better.
_SPRT_MAX_GAMES = 100_000  # most tests need more games than the usual default


def command(
    context: typer.Context,
    game_name: Annotated[str, options.game_argument()],
    *,
    players: seating.BotsOption = None,
    games: Annotated[
        int,
        typer.Option(metavar="N", help="Rounded up, so that each deal is played from every seat."),
    ] = 1000,
    sprt: Annotated[
        float | None,
        typer.Option(
            metavar="MARGIN",
            help="Test whether the first of two bots gains MARGIN points a round, or nothing. "
            f"Exits 0 only if it is better. --games is then a cap, by default {_SPRT_MAX_GAMES}.",
        ),
    ] = None,
    seed: tournaments.SeedOption = None,
    fresh_deals: Annotated[
        bool | None,
        typer.Option(
            "--fresh-deals/--duplicate-deals",
            help="Give each game its own deal; the default only with an exec: bot.",
            show_default=False,
        ),
    ] = None,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    out_paths: tournaments.OutOption = None,
    resume: tournaments.ResumeOption = False,
    plot_paths: tournaments.PlotOption = None,
    force: options.ForceOption = False,
    bot_timeout: seating.BotTimeoutOption = tg.BOT_TIMEOUT,
    as_json: options.JsonOption = False,
) -> None:
    """Play bots against each other, and say which is better.

    \b
    Examples:
      trashgolf simulate golf -p expert -p greedy --games 2000 -j 2
      trashgolf simulate trash -p Mine=py:bot.py:choose -p greedy --seed 1
      trashgolf simulate golf -p "exec:node bot.js" -p random -o all.jsonl.gz
      trashgolf simulate golf -p py:new.py:choose -p py:old.py:choose \\
        --sprt 0.5
    """
    out_path = options.single_path("--out", out_paths)
    plot_path = options.single_path("--plot", plot_paths)
    output.protect_stdout(out_path)
    game_name = options.parse_game_name(game_name)
    entrants = tournaments.parse_entrants(players or [])
    layers = RuleFlags(preset, rules_file, rule, house).layers(game_name)
    rules = tg.make_rules(game_name, *layers, players=len(entrants))
    games_source = context.get_parameter_source("games")
    if sprt is not None and games_source and games_source.name == "DEFAULT":
        games = _SPRT_MAX_GAMES
    run_simulation = partial(
        tg.simulate,
        game_name,
        [entrant.agent for entrant in entrants],
        names=[entrant.name for entrant in entrants],
        games=games,
        sprt=sprt,
        seed=seed,
        fresh_deals=fresh_deals,
        bot_timeout=bot_timeout,
    )
    outputs = OutputOptions(out_path, plot_path, force, resume, as_json)
    tournament = Tournament(
        game_name,
        rules,
        entrants,
        rules_file,
        jobs,
        scheduler,
        outputs,
        may_stop_early=sprt is not None,
    )
    simulation = tournament.run(run_simulation, _show_simulation)
    if simulation.sprt and simulation.sprt.decision == "undecided":
        output.warn("the games ran out before the test knew; raise --games")
    if simulation.sprt and simulation.sprt.decision != "better":
        raise typer.Exit(failures.EXIT_BAD_CONTENT)


def _show_simulation(screen: Screen, simulation: tg.Simulation) -> None:
    rows = [["", "wins %", "points a round", "margin"]]
    rows += [_table_row(entrant.name, entrant) for entrant in simulation.entrants]
    rows += [
        [""] * 4,
        *(_table_row(f"seat {seat}", standing) for seat, standing in enumerate(simulation.seats)),
    ]
    screen.print_wrapped(tournaments.heading(simulation))
    screen.print_lines(["", *format_table(rows, screen.width), ""])
    if simulation.game_rounds.mean is not None:
        rounds_text = format_estimate(simulation.game_rounds, ".2f")
        actions_text = format_estimate(simulation.game_actions, ".1f")
        screen.print_wrapped(f"A game lasts {rounds_text} rounds, or {actions_text} actions.")
    thinking_times = [
        f"{printable(entrant.name)} {1000 * entrant.seconds_per_choice:,.2f} ms"
        for entrant in simulation.entrants
        if entrant.seconds_per_choice is not None
    ]
    if thinking_times:
        screen.print_wrapped(f"Mean thinking time for a choice: {', '.join(thinking_times)}.")
    if sprt_result := simulation.sprt:
        screen.print_wrapped(
            f"Sequential test: {sprt_result.decision}, with llr {sprt_result.llr:+.2f} "
            f"and bounds {sprt_result.lower:+.2f} and {sprt_result.upper:+.2f}."
        )
    screen.print_wrapped(simulation.verdict)


def _table_row(name: str, standing: tg.Standing) -> list[str]:
    return [
        name,
        format_estimate(standing.win_rate, ".1f", scale=100, as_range=True),
        format_estimate(standing.mean_score, ".2f"),
        format_estimate(standing.margin, "+.2f"),
    ]
