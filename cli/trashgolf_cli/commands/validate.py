"""The `validate` command, which verifies replays."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from attrs import evolve

import trashgolf as tg
from trashgolf import render
from trashgolf._util import pluralize, printable
from trashgolf_cli import options, output
from trashgolf_cli.failures import EXIT_BAD_CONTENT, Failure, no_replay_error
from trashgolf_cli.paths import check_stdin_used_once, input_source, replay_paths
from trashgolf_cli.rule_layers import RuleFlags

_MAX_RULE_CAVEATS = 5
_NOT_CHECKED = "not checked"


def command(
    paths: options.ReplayPathsArgument,
    *,
    allow_unfinished: Annotated[
        bool, typer.Option("--allow-unfinished", help="Pass games that are right so far.")
    ] = False,
    digests: Annotated[
        list[str] | None,
        typer.Option("--digest", metavar="HEX", help="The SHA-256 that the one game must have."),
    ] = None,
    seat_logs: Annotated[
        list[str] | None,
        typer.Option("--seat-log", metavar="FILE", help="A seat log that the one game must match."),
    ] = None,
    game_name: options.GameOption = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The agreed seed; implies --no-stack.")
    ] = None,
    commit: Annotated[
        str | None, typer.Option(metavar="HEX", help="The agreed header's SHA-256.")
    ] = None,
    no_stack: Annotated[bool, typer.Option("--no-stack", help="Allow no chosen cards.")] = False,
    played_out: Annotated[
        bool, typer.Option("--played-out", help="Allow no stop or forfeit.")
    ] = False,
    preset: options.PresetOption = None,
    rules_file: options.RulesFileOption = None,
    rule: options.RuleOption = None,
    house: options.HouseOption = None,
    jobs: options.JobsOption = 1,
    as_json: options.JsonOption = False,
) -> None:
    """Verify replays by playing them again.

    This proves that a record is a legal game from its seed, with true cards and scores. It
    cannot prove who made the moves, or that the deal was fair. With rule options, a game must
    have exactly those rules.

    \b
    Examples:
      trashgolf validate game.jsonl
      trashgolf validate -j 2 replays/
      trashgolf validate game.jsonl --seat-log mine.log
      trashgolf validate entries/ --game golf --preset classic --seed week-3
    """
    file_paths = replay_paths(paths)
    check_stdin_used_once([*file_paths, *(seat_logs or ()), *(rules_file or ())])
    game_name = None if game_name is None else options.parse_game_name(game_name)
    rule_flags, rules = RuleFlags(preset, rules_file, rule, house), None
    if rule_flags.are_given:
        rules = rule_flags.layers(game_name) if game_name else rule_flags.layers_for_any_game()
    agreed_terms: dict[str, Any] = {
        "game": game_name,
        "seed": seed,
        "commit": commit,
        "rules": rules,
    }
    agreed_terms |= {"no_stack": no_stack, "played_out": played_out}
    status_counts: Counter[str] = Counter()
    caveat_printer = _CaveatPrinter(show_rule_caveats=rules is None)
    for file_index, report in _validate_files(
        file_paths, digests, seat_logs or [], jobs, agreed_terms
    ):
        lacks_house_rule = report.error and report.error.code == "house_rule"
        status_counts[_NOT_CHECKED if lacks_house_rule else report.status] += 1
        path = printable(file_paths[file_index])
        if as_json:
            output.print_json({"path": path, **report.to_dict()})
            continue
        if report.error:
            output.print_result(str(Failure(report.error, path=path)))
        elif report.status == "unfinished":
            output.print_result(
                f"{path}:{report.line}: unfinished: right so far, but it has no game_end"
            )
        caveat_printer.print_caveat(path, report)
    if not as_json:
        caveat_printer.print_omitted_count()
        output.print_result(_summary_line(status_counts))
    elif not status_counts:
        raise no_replay_error()
    passing_statuses = {"valid", "unfinished"} if allow_unfinished else {"valid"}
    if not status_counts or not passing_statuses.issuperset(status_counts):
        raise typer.Exit(EXIT_BAD_CONTENT)


class _CaveatPrinter:
    """A printer of games' caveats. It shows only the first few about rules, as they repeat."""

    def __init__(self, show_rule_caveats: bool) -> None:
        self._show_rule_caveats = show_rule_caveats
        self._rule_caveat_count = 0

    def print_caveat(self, path: str, report: tg.Report) -> None:
        if not self._show_rule_caveats or report.error:
            report = evolve(report, rules="")
        # `rules` lists the unusual rules, and `unwitnessed` counts records that a seat log lacks.
        is_only_about_rules = report.rules and not report.stacked and not report.unwitnessed
        if is_only_about_rules:
            self._rule_caveat_count += 1
            if self._rule_caveat_count > _MAX_RULE_CAVEATS:
                return
        if caveat := render.caveat(report):
            output.print_result(f"{path}:{report.line}: note: {caveat}")

    def print_omitted_count(self) -> None:
        if (omitted_count := self._rule_caveat_count - _MAX_RULE_CAVEATS) > 0:
            output.print_result(
                f"note: {omitted_count:,} more with rules that are not the defaults"
            )


def _validate_files(
    file_paths: list[str],
    digests: list[str] | None,
    seat_log_paths: list[str],
    jobs: int,
    agreed_terms: dict[str, Any],
) -> Iterator[tuple[int, tg.Report]]:
    """Yield each game's report, with the index of its file."""
    if not digests and not seat_log_paths:
        return tg.validate_each(map(input_source, file_paths), jobs=jobs, **agreed_terms)
    if len(file_paths) != 1:
        raise tg.InvalidArgument(f"--digest and --seat-log check one file, not {len(file_paths)}")
    replay_paths(seat_log_paths)  # raises if one does not exist
    source, seat_log_sources = input_source(file_paths[0]), map(input_source, seat_log_paths)
    reports = tg.iter_validate(source, digest=digests, seat_logs=seat_log_sources, **agreed_terms)
    return ((0, report) for report in reports)


def _summary_line(status_counts: Counter[str]) -> str:
    order = ("valid", "unfinished", "invalid", _NOT_CHECKED)
    parts = [f"{status_counts[status]:,} {status}" for status in order if status_counts[status]]
    breakdown = ", ".join(parts) or "no file ends in .jsonl, .jsonl.gz or .jsonl.txt"
    return f"{pluralize(status_counts.total(), 'game')}: {breakdown}"
