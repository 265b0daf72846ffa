"""A tournament, which is one run of `simulate` or `league`: its options, running and failures."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeVar

import typer

import trashgolf as tg
from trashgolf._util import drafts_of, is_terminal, pluralize, printable
from trashgolf_cli import failures, options, output, printed_commands, seating
from trashgolf_cli.paths import STANDARD_STREAM, check_not_an_input, check_output_path, is_stream
from trashgolf_cli.seating import HUMAN, SeatSpec
from trashgolf_cli.terminal.progress import progress_bar
from trashgolf_cli.terminal.screen import Screen

Result = TypeVar("Result", tg.Simulation, tg.League)

_MAX_FAILURES_SHOWN = 5

SeedOption = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Deal d has the seed TEXT/d; random by default.")
]
OutOption = Annotated[
    list[str] | None,
    typer.Option("--out", "-o", metavar="FILE", help="All the replays; gzip for a .gz name."),
]
ResumeOption = Annotated[
    bool, typer.Option("--resume", help="Go on with the run in the -o file, if there is one.")
]
PlotOption = Annotated[
    list[str] | None,
    typer.Option("--plot", metavar="FILE", help="Chart the results as .png, .svg or .pdf."),
]


def parse_entrants(player_texts: Sequence[str]) -> list[SeatSpec]:
    entrants = [seating.parse_seat(text, tg.BOTS) for text in player_texts]
    if len(entrants) < 2:
        raise tg.InvalidArgument("give at least two bots, as in -p expert -p greedy")
    if any(entrant.agent == HUMAN for entrant in entrants):
        raise tg.InvalidArgument("only bots can be simulated; people use 'trashgolf play'")
    return entrants


class OutputOptions(NamedTuple):
    out_path: str | None
    plot_path: str | None
    overwrite: bool
    resume: bool
    as_json: bool

    def check_paths(self, input_paths: list[str]) -> None:
        """Check the output paths, so that a mistake is found before a long run."""
        out_path, plot_path = self.out_path, self.plot_path
        if self.resume and not self.can_resume:
            raise tg.InvalidArgument("--resume goes on with the replays in a file; add -o FILE")
        if (
            out_path is not None
            and plot_path is not None
            and os.path.realpath(out_path) == os.path.realpath(plot_path)
        ):
            raise tg.InvalidArgument("--out and --plot name the same file")
        for path in (out_path, plot_path):
            if path is not None:
                check_not_an_input(path, input_paths)
                check_output_path(path, self.overwrite or self.resume)
        if plot_path is not None:
            tg.Simulation.check_plot(plot_path)

    @property
    def can_resume(self) -> bool:
        return self.out_path is not None and not is_stream(self.out_path)


class Tournament(NamedTuple):
    game_name: str
    rules: tg.Rules
    entrants: Sequence[SeatSpec]  # one for each entrant
    rule_file_paths: list[str] | None
    job_count: int
    scheduler_address: str | None
    outputs: OutputOptions
    may_stop_early: bool = False

    def run(
        self, run_games: Callable[..., Result], show_result: Callable[[Screen, Result], None]
    ) -> Result:
        """Play and show the results. Then raise an error if the run ended early or a bot failed."""
        outputs = self.outputs
        outputs.check_paths([*(self.rule_file_paths or ()), *seating.bot_files(self.entrants)])
        exit_error: BaseException | None = None
        try:
            result = self._play(run_games)
        except tg.SimulationInterrupted as interruption:
            result, exit_error = interruption.partial, typer.Exit(failures.EXIT_INTERRUPTED)
            advice = "; --resume goes on from there" if outputs.can_resume else ""
            output.warn(
                f"interrupted; these results are for {pluralize(result.games, 'game')}{advice}"
            )
        except (tg.TrashgolfError, OSError) as error:
            partial_result = _partial_result(error) or _partial_result(error.__cause__)
            if not partial_result or not partial_result.games or failures.is_closed_pipe(error):
                raise
            result, exit_error = partial_result, error
            output.warn(f"the run failed; these results are for {pluralize(result.games, 'game')}")
        if outputs.as_json:
            output.print_json(result.to_dict())
        else:
            show_result(Screen(output.result_stream()), result)
        if outputs.plot_path is not None and result.games:
            result.plot(outputs.plot_path, overwrite=outputs.overwrite or outputs.resume)
        if exit_error or result.failures:
            raise exit_error or typer.Exit(failures.EXIT_BAD_CONTENT)
        return result

    def _play(self, run_games: Callable[..., Result]) -> Result:
        out_path = self.outputs.out_path
        with ExitStack() as resources:
            executor, job_count = resources.enter_context(
                options.executor_and_jobs(self.job_count, self.scheduler_address)
            )
            destination = output.claim_stdout() if out_path == STANDARD_STREAM else out_path
            if out_path is not None and self.outputs.resume:
                resources.enter_context(failures.errors_located_in(out_path))
                if os.path.exists(out_path) or drafts_of(out_path):  # a killed run leaves a draft
                    output.print_note(f"Resuming {printable(out_path)}.")
            resources.enter_context(output.redirect_bot_output())
            bar = progress_bar("Playing", shows_time_left=not self.may_stop_early)
            printed_traces: set[str] = set()
            failure_numbers = count(1)
            return run_games(
                rules=self.rules,
                jobs=job_count,
                executor=executor,
                out=destination,
                resume=self.outputs.resume,
                overwrite=self.outputs.overwrite,
                progress=resources.enter_context(bar),
                on_failure=partial(self._print_failure, printed_traces, failure_numbers),
            )

    def _print_failure(
        self, printed_traces: set[str], failure_numbers: Iterator[int], failure: tg.BotFailure
    ) -> None:
        if (number := next(failure_numbers)) > _MAX_FAILURES_SHOWN:
            if number == _MAX_FAILURES_SHOWN + 1:
                has_replay_file = self.outputs.can_resume
                clause = " and in the .run-info file beside the replays" if has_replay_file else ""
                output.print_note(f"note: more failures follow; all of them are in --json{clause}")
            return
        if is_terminal(sys.stderr):
            output.print_note("")  # start a new line after the progress bar
        if failure.trace not in printed_traces:
            printed_traces.add(failure.trace)
            failures.print_trace(failure.trace)
        names_and_entrants = zip(failure.players, failure.seating, strict=True)
        game_seats = [
            SeatSpec(name, self.entrants[entrant].agent) for name, entrant in names_and_entrants
        ]
        output.print_note(f"error: {failure.message}")
        game = tg.new_game(
            self.game_name, players=failure.players, seed=failure.seed, rules=self.rules
        )
        output.print_note(printed_commands.play_again_advice(game, game_seats))


def _partial_result(error: BaseException | None) -> Any:
    """The results of the games that were finished before the error, if it has them."""
    return getattr(error, "partial", None)


def heading(result: tg.Simulation | tg.League) -> str:
    return (
        f"{pluralize(result.games, 'game')} from {pluralize(result.deals, 'deal')}, "
        f"seed {printable(result.seed)}. Ranges are 95% intervals."
    )


def format_estimate(
    estimate: tg.Estimate, format_spec: str, scale: int = 1, as_range: bool = False
) -> str:
    if estimate.mean is None:
        return "-"
    mean_text = format(scale * estimate.mean, format_spec)
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        return mean_text
    if as_range:
        low, high = scale * estimate.low, scale * estimate.high
        return f"{mean_text} ({low:{format_spec}} to {high:{format_spec}})"
    half_width, unsigned_spec = estimate.high - estimate.mean, format_spec.lstrip("+")
    return f"{mean_text} +/- {half_width:{unsigned_spec}}"
