"""The `league` command, which ranks bots by playing every pair."""

from functools import partial
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf._util import printable
from trashgolf_cli import options, output, seating, tournaments
from trashgolf_cli.rule_layers import RuleFlags
from trashgolf_cli.terminal.columns import format_table
from trashgolf_cli.terminal.screen import Screen
from trashgolf_cli.tournaments import OutputOptions, Tournament, format_estimate


def command(
    game_name: Annotated[str, options.game_argument()],
    *,
    players: seating.BotsOption = None,
    opponents: Annotated[
        list[str] | None,
        typer.Option(
            "--against",
            metavar="[NAME=]AGENT",
            help="Play each bot against this one alone.",
            autocompletion=seating.complete_bot,
        ),
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", help="For each pair, rounded up to an even number.")
    ] = 1000,
    seed: tournaments.SeedOption = None,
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
    """Rank bots by playing every pair on the same deals.

    \b
    Examples:
      trashgolf league golf -p expert -p greedy -p py:bot.py:choose -j 2
      trashgolf league golf -p py:a.py:choose -p py:b.py:choose \\
        --against expert --plot ranking.png
    """
    out_path = options.single_path("--out", out_paths)
    plot_path = options.single_path("--plot", plot_paths)
    output.protect_stdout(out_path)
    game_name, players, opponents = (
        options.parse_game_name(game_name),
        players or [],
        opponents or [],
    )
    if len(opponents) > 1:
        raise tg.InvalidArgument("--against takes one bot; to play several, give each with -p")
    entrants = tournaments.parse_entrants([*players, *opponents])
    layers = RuleFlags(preset, rules_file, rule, house).layers(game_name)
    rules = tg.make_rules(game_name, *layers, players=2)
    ranked_entrants = entrants[: len(players)]
    against_name, against_agent = entrants[-1] if opponents else (None, None)
    run_league = partial(
        tg.league,
        game_name,
        [entrant.agent for entrant in ranked_entrants],
        names=[entrant.name for entrant in ranked_entrants],
        against=against_agent,
        against_name=against_name,
        games=games,
        seed=seed,
        bot_timeout=bot_timeout,
    )
    outputs = OutputOptions(out_path, plot_path, force, resume, as_json)
    tournament = Tournament(game_name, rules, entrants, rules_file, jobs, scheduler, outputs)
    tournament.run(run_league, _show_league)


def _show_league(screen: Screen, league: tg.League) -> None:
    labels = {
        entrant.name: f"{position}. {entrant.name}"
        for position, entrant in enumerate(league.ranking, 1)
    }
    opponents_text = "the others" if league.against is None else printable(league.against)
    screen.print_wrapped(tournaments.heading(league))
    rows = [
        [labels[entrant.name], format_estimate(entrant.rating, "+.2f")]
        for entrant in league.ranking
    ]
    forfeit_counts = [sum(entrant.forfeits.values()) for entrant in league.ranking]
    if any(forfeit_counts):
        for row, forfeit_count in zip(rows, forfeit_counts, strict=True):
            row.append(f"forfeited {forfeit_count:,}" if forfeit_count else "")
    _show_table(screen, f"Points a round gained on {opponents_text}:", rows)
    if league.against is None:
        title = "Cross table: what each row gains on each column; ? could be chance:"
        _show_table(screen, title, _cross_table_rows(league, labels))
    elif league.differences:
        rows = [
            [f"{pair.first} over {pair.second}", format_estimate(pair.margin, "+.2f")]
            for pair in league.differences
        ]
        _show_table(screen, "Paired differences, deal by deal:", rows)
    if league.verdict:
        screen.print_blank_line()
        screen.print_wrapped(league.verdict)


def _show_table(screen: Screen, title: str, rows: list[list[str]]) -> None:
    screen.print_blank_line()
    screen.print_wrapped(title)
    screen.print_lines(format_table(rows, screen.width))


def _cross_table_rows(league: tg.League, labels: dict[str, str]) -> list[list[str]]:
    cells = {}
    for pair in league.pairs:
        mean, low, high = pair.margin.mean, pair.margin.low or 0, pair.margin.high or 0
        uncertainty_mark = "?" if low <= 0 <= high else " "
        for name, other, sign in (pair.first, pair.second, 1), (pair.second, pair.first, -1):
            cells[name, other] = "- " if mean is None else f"{sign * mean:+z.2f}{uncertainty_mark}"
    return [
        ["", *(f"{position} " for position in range(1, len(labels) + 1))],
        *([labels[name], *(cells.get((name, other), "") for other in labels)] for name in labels),
    ]
