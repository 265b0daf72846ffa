"""Options that several commands share, and their shell completion."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import typer

from trashgolf.rules.options import GAMES, OPTIONS, PRESETS
from trashgolf.rules.resolve import RulesLike, check_game
from trashgolf_cli.failures import WRONG_CALL, reading
from trashgolf_cli.paths import source_of


def starting_with(incomplete: str, words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.startswith(incomplete)]


def complete_game(incomplete: str) -> list[str]:
    return starting_with(incomplete, GAMES)


def _games_meant(ctx: typer.Context) -> Iterable[str]:
    """While an option lacks its value, the arguments before it are left unparsed."""
    return [game for game in GAMES if game in (ctx.params.get("game"), *ctx.args)] or GAMES


def _complete_preset(ctx: typer.Context, incomplete: str) -> list[str]:
    return starting_with(incomplete, (name for game in _games_meant(ctx) for name in PRESETS[game]))


def _complete_rule(ctx: typer.Context, incomplete: str) -> list[str]:
    names = (f"{name}=" for game in _games_meant(ctx) for name in OPTIONS[game])
    return starting_with(incomplete, names)


def game_argument() -> Any:
    return typer.Argument(
        metavar="GAME", help="golf, trash or garbage.", autocompletion=complete_game
    )


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an output file that exists.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Processes to use.")]
Index = Annotated[
    int | None, typer.Option("--index", metavar="N", help="The Nth game of the file, from 1.")
]
ReplayFile = Annotated[
    str, typer.Argument(metavar="FILE", help="A replay, or - for standard input.")
]
ReplayPaths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Replays, folders of them, or -.")
]
Preset = Annotated[
    str | None,
    typer.Option(
        "--preset", metavar="NAME", help="A named set of rules.", autocompletion=_complete_preset
    ),
]
RulesFile = Annotated[
    str | None, typer.Option("--rules-file", metavar="FILE", help="Rule options in TOML.")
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


def game_name(typed: str) -> str:
    name = typed.strip().lower()
    check_game(name)
    return name


class RuleOptions(NamedTuple):
    preset: str | None
    file: str | None
    rules: list[str] | None

    @property
    def are_given(self) -> bool:
        return any(option is not None for option in self)

    def layers(self, game: str, players: int) -> list[RulesLike]:
        from trashgolf.typed.rule_settings import read_rule, read_rule_file  # noqa: PLC0415 - slow

        layers: list[RulesLike] = [self.preset]
        if self.file is not None:
            with reading(self.file, WRONG_CALL):
                layers.append(read_rule_file(game, players, source_of(self.file)))
        return layers + [read_rule(game, text) for text in self.rules or ()]
