"""Who sits where: `-p`, `--vs` and `-n`, for a new game or a resumed one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

import typer

import trashgolf as tg
from trashgolf._util import (
    counted,
    listed,
    printable,
    quote,
    shell_word,
    split_command,
    suggest,
)
from trashgolf_cli.options import starting_with

HUMAN = "human"
_BUILTIN_AGENTS = (HUMAN, *tg.BOTS)
_NOT_A_NAME = re.compile(r"[=:,/\\]|\.[a-z]{2,5}$|^(py|exec)$")  # as in bot.js or ./bot
_NEAR_MISS = 0.7  # of 1, as for "exrpt"
_NEAR_MISS_WITH_A_CAPITAL = 0.8  # "Gredy" reaches it; Randy, Herman and Brandon do not


def complete_agent(incomplete: str) -> list[str]:
    return starting_with(incomplete, (*_BUILTIN_AGENTS, "py:", "exec:"))


def complete_bot(incomplete: str) -> list[str]:
    return [agent for agent in complete_agent(incomplete) if agent != HUMAN]


Players = Annotated[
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
Bots = Annotated[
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
BotTimeout = Annotated[
    float,
    typer.Option("--bot-timeout", metavar="SECONDS", help="The time an exec: bot has to answer."),
]


class Seat(NamedTuple):
    name: str | None
    agent: str

    @property
    def word(self) -> str:
        """What a header says of the agent: never a path or a command."""
        return self.agent.partition(":")[0].lower()

    def as_option(self) -> str:
        return "-p " + shell_word(f"{self.name}={self.agent}" if self.name else self.agent)


def read_seat(text: str, agents: Sequence[str] = _BUILTIN_AGENTS) -> Seat:
    """`[NAME=]AGENT`. An error offers the `agents`."""
    before, equals, after = text.partition("=")
    name, agent = (before.strip(), after) if equals and ":" not in before else (None, text)
    agent = agent.strip()
    if agent.lower() in _BUILTIN_AGENTS or agent.lower().startswith(("py:", "exec:")):
        if name == "":
            raise tg.InvalidArgument(f"{quote(text)} has no name before its =")
        return Seat(name, agent if ":" in agent else agent.lower())
    hint = suggest(agent, (*agents, "py:FILE.py:NAME", "exec:COMMAND"))
    if agent.lower().endswith(".py"):
        hint = f"for a function NAME in that file, write {printable(f'py:{agent}:NAME')}"
    elif name is None and ":" not in agent and HUMAN in agents:
        hint += f" (for a person, write -p {shell_word(printable(agent[:40]) + '=human')})"
    raise tg.InvalidArgument(f"{quote(agent)} is not an agent; {hint}")


def _read_player(text: str) -> Seat:
    """A bare name is a person, unless it looks like a slip for an agent or a bot's file."""
    name = text.strip()
    if name and name.lower() not in _BUILTIN_AGENTS and not _NOT_A_NAME.search(name):
        from difflib import get_close_matches  # noqa: PLC0415 - slow, and most calls need none

        cutoff = _NEAR_MISS if name.islower() else _NEAR_MISS_WITH_A_CAPITAL
        if not get_close_matches(name.lower(), _BUILTIN_AGENTS, cutoff=cutoff):
            return Seat(name, HUMAN)
    return read_seat(text)


def bot_files(seats: Sequence[Seat]) -> list[str]:
    """What may be the bots' files: the words of a command, or the place in `py:PLACE:NAME`."""
    words = []
    for seat in seats:
        rest = seat.agent.partition(":")[2]
        place = rest.rpartition(":")[0]
        with suppress(ValueError):  # loading the bot says what is wrong with its command
            words += (
                split_command(rest)
                if seat.word == "exec"
                else [place, place.replace(".", "/") + ".py"]
            )
    return words


def given_seats(players: Sequence[str] | None, opponents: Sequence[str] | None) -> list[Seat]:
    first = [_read_player(text) for text in players or ([HUMAN] if opponents else [])]
    return first + [read_seat(text) for text in opponents or ()]


def new_seats(game: str, given: list[Seat], count: int | None) -> list[Seat]:
    if count is None:
        count = max(len(given), 2)
    names = tg.new_game(game, players=count).players  # the default ones; it checks the count too
    if count < len(given):
        raise tg.InvalidArgument(f"{len(given)} players were given, but --seats is {count}")
    seats = given + [Seat(None, HUMAN)] * (count - len(given))
    return [Seat(seat.name or names[i], seat.agent) for i, seat in enumerate(seats)]


def resumed_seats(game: tg.Game, given: list[Seat]) -> list[Seat]:
    """The header's seats. `given` is for the first seats, or for just those that need a bot."""
    words = game.agents or (HUMAN,) * len(game.players)
    unknown = [index for index, word in enumerate(words) if word not in _BUILTIN_AGENTS]
    if len(given) > len(words):
        raise tg.InvalidArgument(f"the game has {counted(len(words), 'seat')}, not {len(given)}")
    is_just_those = len(given) == len(unknown) and all(":" in seat.agent for seat in given)
    chosen = dict(zip(unknown if is_just_those else range(len(given)), given, strict=True))
    if lacking := [f"seat {i} ({printable(words[i])})" for i in unknown if i not in chosen]:
        raise tg.InvalidArgument(
            f"a replay never holds a bot's path or command, so give -p again for {listed(lacking)}"
        )
    seats = []
    for index, (name, word) in enumerate(zip(game.players, words, strict=True)):
        seat = chosen.get(index, Seat(name, word))
        is_fixed = bool(game.agents) and word in {*_BUILTIN_AGENTS, "py", "exec"}
        if seat.name not in {None, name} or (is_fixed and seat.word != word):
            raise tg.InvalidArgument(
                f"seat {index} is {printable(f'{name}={word}')} in the replay, "
                "and its header cannot be changed; in a copy without agents, any seat can be given"
            )
        seats.append(Seat(name, seat.agent))
    return seats
