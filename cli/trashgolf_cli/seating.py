"""Turning `-p`, `--vs` and `-n` into the seats of a new game or a resumed one.

An agent is what plays a seat: `human`, a built-in bot's name, or a `py:` or `exec:` bot.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

import typer

import trashgolf as tg
from trashgolf._util import (
    join_words,
    pluralize,
    printable,
    quote,
    shell_quote,
    split_command,
    suggest,
)
from trashgolf_cli.options import completions

HUMAN = "human"
_BUILTIN_AGENTS = (HUMAN, *tg.BOTS)
_LOOKS_LIKE_A_BOT = re.compile(r"[=:,/\\]|\.[a-z]{2,5}$|^(py|exec)$")  # as in bot.js or ./bot
_TYPO_SIMILARITY = 0.7  # on a scale of 0 to 1; "exrpt" reaches it
_CAPITALIZED_TYPO_SIMILARITY = 0.8  # "Gredy" reaches it; Randy, Herman and Brandon do not


def complete_agent(incomplete: str) -> list[str]:
    return completions(incomplete, (*_BUILTIN_AGENTS, "py:", "exec:"))


def complete_bot(incomplete: str) -> list[str]:
    return [agent for agent in complete_agent(incomplete) if agent != HUMAN]


PlayersOption = Annotated[
    list[str] | None,
    typer.Option(
        "--player",
        "-p",
        metavar="[NAME=]AGENT",
        help="Once for each seat: a person's name, or human, random, greedy, expert, "
        "py:FILE.py:NAME, py:MODULE:NAME or exec:COMMAND.",
        autocompletion=complete_agent,
    ),
]
BotsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--player",
        "-p",
        metavar="[NAME=]AGENT",
        help="Once for each bot: random, greedy, expert, py:FILE.py:NAME, py:MODULE:NAME or "
        "exec:COMMAND.",
        autocompletion=complete_bot,
    ),
]
BotTimeoutOption = Annotated[
    float,
    typer.Option("--bot-timeout", metavar="SECONDS", help="The time an exec: bot has to answer."),
]


class SeatSpec(NamedTuple):
    name: str | None
    agent: str

    @property
    def agent_kind(self) -> str:
        """The agent as a replay's header records it, without any path or command."""
        return self.agent.partition(":")[0].lower()

    def as_option(self) -> str:
        return "-p " + shell_quote(f"{self.name}={self.agent}" if self.name else self.agent)


def parse_seat(text: str, agents: Sequence[str] = _BUILTIN_AGENTS) -> SeatSpec:
    """Parse `[NAME=]AGENT`. The error for an unknown agent suggests one of `agents`."""
    before_equals, equals, after_equals = text.partition("=")
    name, agent = (
        (before_equals.strip(), after_equals)
        if equals and ":" not in before_equals
        else (None, text)
    )
    agent = agent.strip()
    if agent.lower() in _BUILTIN_AGENTS or agent.lower().startswith(("py:", "exec:")):
        if name == "":
            raise tg.InvalidArgument(f"{quote(text)} has no name before its =")
        return SeatSpec(name, agent if ":" in agent else agent.lower())
    advice = suggest(agent, (*agents, "py:FILE.py:NAME", "exec:COMMAND"))
    if agent.lower().endswith(".py"):
        advice = f"for a function NAME in that file, write {printable(f'py:{agent}:NAME')}"
    elif name is None and ":" not in agent and HUMAN in agents:
        advice += f" (for a person, write -p {shell_quote(printable(agent[:40]) + '=human')})"
    raise tg.InvalidArgument(f"{quote(agent)} is not an agent; {advice}")


def _parse_seat_or_name(text: str) -> SeatSpec:
    """A bare name is a person, unless it looks like a typo for an agent or a bot's file."""
    name = text.strip()
    if name and name.lower() not in _BUILTIN_AGENTS and not _LOOKS_LIKE_A_BOT.search(name):
        from difflib import get_close_matches  # noqa: PLC0415 - slow, and most calls need none

        cutoff = _TYPO_SIMILARITY if name.islower() else _CAPITALIZED_TYPO_SIMILARITY
        if not get_close_matches(name.lower(), _BUILTIN_AGENTS, cutoff=cutoff):
            return SeatSpec(name, HUMAN)
    return parse_seat(text)


def bot_files(seat_specs: Sequence[SeatSpec]) -> list[str]:
    """The paths that may be bots' files: the words of a command, or FILE in `py:FILE:NAME`."""
    paths = []
    for seat_spec in seat_specs:
        _kind, _, target = seat_spec.agent.partition(":")
        file_or_module, _, _function = target.rpartition(":")
        with suppress(ValueError):  # loading the bot says what is wrong with its command
            paths += (
                split_command(target)
                if seat_spec.agent_kind == "exec"
                else [file_or_module, file_or_module.replace(".", "/") + ".py"]
            )
    return paths


def parse_seats(
    player_texts: Sequence[str] | None, opponent_texts: Sequence[str] | None
) -> list[SeatSpec]:
    if opponent_texts and not player_texts:
        player_texts = [HUMAN]
    player_seats = [_parse_seat_or_name(text) for text in player_texts or ()]
    return player_seats + [parse_seat(text) for text in opponent_texts or ()]


def new_seats(
    game_name: str, requested_specs: list[SeatSpec], seat_count: int | None
) -> list[SeatSpec]:
    """The requested seats, padded with humans to `seat_count`. Unnamed seats get default names."""
    requested_count = len(requested_specs)
    if seat_count is None:
        seat_count = max(requested_count, 2)
    default_names = tg.new_game(game_name, players=seat_count).players  # it checks the count too
    if seat_count < requested_count:
        raise tg.InvalidArgument(
            f"{requested_count} players were given, but --seats is {seat_count}"
        )
    seat_specs = requested_specs + [SeatSpec(None, HUMAN)] * (seat_count - requested_count)
    return [
        SeatSpec(seat_spec.name or default_names[i], seat_spec.agent)
        for i, seat_spec in enumerate(seat_specs)
    ]


def resumed_seats(game: tg.Game, requested_specs: list[SeatSpec]) -> list[SeatSpec]:
    """The seats of a resumed game, from its header and the options.

    A custom bot is a `py:` or `exec:` one. If `requested_specs` are all custom bots, one for each
    that the game had, they take those bots' seats. Otherwise they fill the seats from the first.
    """
    agent_kinds = game.agents or (HUMAN,) * len(game.players)
    custom_bot_indexes = [
        index for index, agent_kind in enumerate(agent_kinds) if agent_kind not in _BUILTIN_AGENTS
    ]
    if len(requested_specs) > len(agent_kinds):
        raise tg.InvalidArgument(
            f"the game has {pluralize(len(agent_kinds), 'seat')}, not {len(requested_specs)}"
        )
    is_only_custom_bots = len(requested_specs) == len(custom_bot_indexes) and all(
        ":" in seat_spec.agent for seat_spec in requested_specs
    )
    indexes = custom_bot_indexes if is_only_custom_bots else range(len(requested_specs))
    requested_by_index = dict(zip(indexes, requested_specs, strict=True))
    if seats_without_a_bot := [
        f"seat {i} ({printable(agent_kinds[i])})"
        for i in custom_bot_indexes
        if i not in requested_by_index
    ]:
        raise tg.InvalidArgument(
            "a replay never holds a bot's path or command, "
            f"so give -p again for {join_words(seats_without_a_bot)}"
        )
    seat_specs = []
    for index, (name, agent_kind) in enumerate(zip(game.players, agent_kinds, strict=True)):
        seat_spec = requested_by_index.get(index, SeatSpec(name, agent_kind))
        is_agent_fixed = bool(game.agents) and agent_kind in {*_BUILTIN_AGENTS, "py", "exec"}
        if seat_spec.name not in {None, name} or (
            is_agent_fixed and seat_spec.agent_kind != agent_kind
        ):
            raise tg.InvalidArgument(
                f"seat {index} is {printable(f'{name}={agent_kind}')} in the replay, "
                "and its header cannot be changed; for other players, resume a copy without agents"
            )
        seat_specs.append(SeatSpec(name, seat_spec.agent))
    return seat_specs
