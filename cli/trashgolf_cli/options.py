"""Options that several commands share, and their shell completion.

An option for one file is still a list, so that `single_path` can refuse a second one.
"""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import Source, join_words, printable, quote
from trashgolf_cli import output
from trashgolf_cli.failures import EXIT_BAD_USAGE, errors_located_in
from trashgolf_cli.paths import check_stdin_used_once, source_of, user_path

if TYPE_CHECKING:
    from concurrent.futures import Executor

# This is far above a rule file's limit, so that a file that is too large is still refused.
_MAX_STDIN_BYTES = 1024 * 1024


def completions(incomplete: str, words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.startswith(incomplete)]


def complete_game(incomplete: str) -> list[str]:
    return completions(incomplete, tg.GAMES)


def _games_on_command_line(ctx: typer.Context) -> Iterable[str]:
    """The games named so far, or else all. During completion they may be unparsed, in `args`."""
    return [game for game in tg.GAMES if game in (ctx.params.get("game"), *ctx.args)] or tg.GAMES


def _complete_preset(ctx: typer.Context, incomplete: str) -> list[str]:
    return completions(
        incomplete,
        (name for game in _games_on_command_line(ctx) for name in render.preset_names(game)),
    )


def _complete_rule(ctx: typer.Context, incomplete: str) -> list[str]:
    names = (
        f"{name}=" for game in _games_on_command_line(ctx) for name in render.option_names(game)
    )
    return completions(incomplete, names)


def _complete_house(ctx: typer.Context, incomplete: str) -> list[str]:
    games = _games_on_command_line(ctx)
    names = (rule.name for game in games for rule in render.house_rule_offers(game))
    return completions(incomplete, names)


def game_argument() -> Any:
    return typer.Argument(
        metavar="GAME", help="golf, trash or garbage.", autocompletion=complete_game
    )


JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an output file that exists.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Processes to use.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Index = Annotated[
    int | None, typer.Option("--index", metavar="N", help="The Nth game of the file, from 1.")
]
ReplayFile = Annotated[
    str, typer.Argument(metavar="FILE", help="A replay, or - for standard input.")
]
ReplayPaths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Replays, folders of them, or -.")
]
ViewpointSeat = Annotated[
    str | None,
    typer.Option(
        "--seat",
        metavar="SEAT",
        help="Show only what this seat saw: a name, a number from 0, next (to act) or none.",
    ),
]
Reveal = Annotated[
    bool, typer.Option("--reveal", help="Show hidden cards too, even in an unfinished game.")
]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="GAME", help="golf, trash or garbage.", autocompletion=complete_game
    ),
]
MoveFiles = Annotated[
    list[str] | None,
    typer.Option("--moves", metavar="FILE", help="A file of moves or notes."),
]
Moves = Annotated[
    list[str] | None,
    typer.Option("--move", "-m", metavar="ACTION", help="More of that script, after the file's."),
]
OutPaths = Annotated[
    list[str] | None,
    typer.Option("--out", "-o", metavar="FILE", help="The replay, written as the game goes."),
]
ResumePaths = Annotated[
    list[str] | None,
    typer.Option("--resume", metavar="FILE", help="Go on with an unfinished replay."),
]
Tags = Annotated[
    list[str] | None, typer.Option("--tag", metavar="KEY=VALUE", help="A tag for the replay.")
]
Preset = Annotated[
    str | None,
    typer.Option(
        "--preset", metavar="NAME", help="A named set of rules.", autocompletion=_complete_preset
    ),
]
RulesFile = Annotated[
    list[str] | None,
    typer.Option("--rules-file", metavar="FILE", help="Rule options in TOML; a later file wins."),
]
Rule = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        "-r",
        metavar="KEY=VALUE",
        help="One rule option; 'trashgolf rules GAME' lists them.",
        autocompletion=_complete_rule,
    ),
]
House = Annotated[
    list[str] | None,
    typer.Option(
        "--house",
        metavar="RULE",
        help='One house rule, as in "lowest_bonus bonus=-5".',
        autocompletion=_complete_house,
    ),
]


def single_path(option: str, paths: list[str] | None) -> str | None:
    """The path of an option that takes only one. Typer would silently keep the last of several."""
    if paths and len(set(paths)) > 1:
        names = join_words(map(quote, paths))
        raise tg.InvalidArgument(f"{option} takes one file, but was given {names}; keep one")
    return user_path(paths[0]) if paths else None


def check_one_viewpoint(seat: str | None, reveal: bool) -> None:
    if seat is not None and reveal:
        raise tg.InvalidArgument("--seat and --reveal cannot be used together")


def seat_required_error(path: str, saved: "tg.SavedGame") -> tg.InvalidArgument:
    is_log = isinstance(saved, tg.SeatLog)
    advice = "give that player's seat log" if is_log else "give --seat NAME, or --reveal"
    return tg.InvalidArgument(
        f"this needs a player's hidden cards, which an onlooker at {printable(path)} does not "
        f"see; {advice}"
    )


def executor_and_jobs(
    jobs: int, scheduler: str | None
) -> AbstractContextManager[tuple["Executor | None", int]]:
    """The `executor` and `jobs` for a library call."""
    if scheduler is None:
        return nullcontext((None, jobs))
    if jobs != 1:
        raise tg.InvalidArgument(
            "give --jobs for this machine or --scheduler for a cluster, not both"
        )
    from trashgolf_cli.cluster import cluster_executor  # noqa: PLC0415 - seldom needed

    return cluster_executor(scheduler, output.warn)


def game_name(text: str) -> str:
    name = text.strip().lower()
    tg.make_rules(name)  # raises if the game is unknown
    return name


class RuleOptions(NamedTuple):
    """The options that set rules. Each gives a layer of rules, which overrides those before it."""

    preset: str | None
    files: list[str] | None
    rules: list[str] | None
    house: list[str] | None

    @property
    def are_given(self) -> bool:
        return any(option is not None for option in self)

    def layers(self, game: str) -> list[str | dict[str, Any] | None]:
        return self._layers_from(game, self._rule_file_sources())

    def layers_for_any_game(self) -> list[str | dict[str, Any] | None]:
        """The layers for the first game that accepts these options, or else Golf's error."""
        sources, errors = self._rule_file_sources(), []
        for game in tg.GAMES:
            try:
                return self._layers_from(game, sources)
            except tg.TrashgolfError as error:
                errors.append(error)
        raise errors[0]

    def _rule_file_sources(self) -> list[Source]:
        """The rule files. Standard input is read now, as it can be read only once."""
        check_stdin_used_once(self.files or ())
        sources = map(source_of, self.files or ())
        return [
            source if isinstance(source, str) else sys.stdin.buffer.read(_MAX_STDIN_BYTES)
            for source in sources
        ]

    def _layers_from(self, game: str, sources: list[Source]) -> list[str | dict[str, Any] | None]:
        layers: list[str | dict[str, Any] | None] = [self.preset]
        for path, source in zip(self.files or (), sources, strict=True):
            with errors_located_in(path, EXIT_BAD_USAGE):
                layers.append(tg.read_rule_file(game, source))
        layers += [tg.read_rule(game, text) for text in self.rules or ()]
        if self.house:  # a later layer replaces the house rules, but --house adds to them
            house_lists = [
                layer["house"] for layer in layers if isinstance(layer, dict) and "house" in layer
            ]
            layers.append({"house": [*(house_lists[-1] if house_lists else ()), *self.house]})
        return layers


def read_tags(texts: Iterable[str] | None) -> dict[str, str]:
    tags: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise tg.InvalidArgument(f"a tag is KEY=VALUE, not {quote(text)}")
        if key in tags:
            raise tg.InvalidArgument(f"the tag {quote(key)} is given twice")
        tags[key] = value
    return tags
