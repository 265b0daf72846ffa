"""Options that several commands share, and their shell completion.

An option for one file is still a list, so that `single_path` can refuse a second one.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, printable, quote
from trashgolf_cli import output
from trashgolf_cli.paths import normalize_path

if TYPE_CHECKING:
    from concurrent.futures import Executor


def completions(incomplete: str, words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.startswith(incomplete)]


def complete_game(incomplete: str) -> list[str]:
    return completions(incomplete, tg.GAMES)


def _games_on_command_line(ctx: typer.Context) -> Iterable[str]:
    """The games named so far, or else all. During completion they may be unparsed, in `args`."""
    typed_words = (ctx.params.get("game_name"), *ctx.args)
    return [name for name in tg.GAMES if name in typed_words] or tg.GAMES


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
    names = (rule.name for game in games for rule in render.available_house_rules(game))
    return completions(incomplete, names)


def game_argument() -> Any:
    return typer.Argument(
        metavar="GAME", help="golf, trash or garbage.", autocompletion=complete_game
    )


JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output file that exists.")]
JobsOption = Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Processes to use.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
]
IndexOption = Annotated[
    int | None, typer.Option("--index", metavar="N", help="The Nth game of the file, from 1.")
]
ReplayFileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="A replay, or - for standard input.")
]
ReplayPathsArgument = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Replays, folders of them, or -.")
]
SeatOption = Annotated[
    str | None,
    typer.Option(
        "--seat",
        metavar="SEAT",
        help="Show only what this seat saw: a name, a number from 0, next (to act) or none.",
    ),
]
RevealOption = Annotated[
    bool, typer.Option("--reveal", help="Show hidden cards too, even in an unfinished game.")
]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="GAME", help="golf, trash or garbage.", autocompletion=complete_game
    ),
]
MoveFilesOption = Annotated[
    list[str] | None,
    typer.Option("--moves", metavar="FILE", help="A file of moves or notes."),
]
MovesOption = Annotated[
    list[str] | None,
    typer.Option("--move", "-m", metavar="ACTION", help="More of that script, after the file's."),
]
OutOption = Annotated[
    list[str] | None,
    typer.Option("--out", "-o", metavar="FILE", help="The replay, written as the game goes."),
]
ResumeOption = Annotated[
    list[str] | None,
    typer.Option("--resume", metavar="FILE", help="Go on with an unfinished replay."),
]
TagsOption = Annotated[
    list[str] | None, typer.Option("--tag", metavar="KEY=VALUE", help="A tag for the replay.")
]
PresetOption = Annotated[
    str | None,
    typer.Option(
        "--preset", metavar="NAME", help="A named set of rules.", autocompletion=_complete_preset
    ),
]
RulesFileOption = Annotated[
    list[str] | None,
    typer.Option("--rules-file", metavar="FILE", help="Rule options in TOML; a later file wins."),
]
RuleOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        "-r",
        metavar="KEY=VALUE",
        help="One rule option; 'trashgolf rules GAME' lists them.",
        autocompletion=_complete_rule,
    ),
]
HouseOption = Annotated[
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
        paths_text = join_words(map(quote, paths))
        raise tg.InvalidArgument(f"{option} takes one file, but was given {paths_text}; keep one")
    return normalize_path(paths[0]) if paths else None


def check_one_viewpoint(seat: str | None, reveal: bool) -> None:
    if seat is not None and reveal:
        raise tg.InvalidArgument("--seat and --reveal cannot be used together")


def seat_required_error(path: str, saved_game: "tg.SavedGame") -> tg.InvalidArgument:
    is_seat_log = isinstance(saved_game, tg.SeatLog)
    advice = "give that player's seat log" if is_seat_log else "give --seat NAME, or --reveal"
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


def parse_game_name(text: str) -> str:
    name = text.strip().lower()
    tg.make_rules(name)  # raises if the game is unknown
    return name


def parse_tags(texts: Iterable[str] | None) -> dict[str, str]:
    tags: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise tg.InvalidArgument(f"a tag is KEY=VALUE, not {quote(text)}")
        if key in tags:
            raise tg.InvalidArgument(f"the tag {quote(key)} is given twice")
        tags[key] = value
    return tags
