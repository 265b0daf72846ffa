"""Commands that are printed for a person to paste."""

import os
from collections.abc import Sequence

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable, shell_word
from trashgolf_cli.paths import is_stream
from trashgolf_cli.plugins import command_prefix
from trashgolf_cli.seating import SeatSpec


def play_again_advice(game: tg.Game, seats: Sequence[SeatSpec]) -> str:
    words = [command_prefix(), "play", game.game, "--seed", shell_word(game.seed)]
    words += [seat.as_option() for seat in seats]
    changed_rules = render.changed_options(game.game, len(seats), game.rules)
    words += [f"-r {shell_word(rule)}" for rule in changed_rules]
    words += [f"--stack {shell_word(' '.join(cards))}" for cards in game.stack]
    return printable("To play that game again: " + " ".join(words))


def resume_advice(path: str, game: tg.Game, seats: Sequence[SeatSpec]) -> str:
    # A replay does not store a py: or exec: bot's path or command, so -p must repeat it.
    needs_player_options = not game.agents or any(":" in seat.agent for seat in seats)
    player_options = (
        [SeatSpec(None, seat.agent).as_option() for seat in seats] if needs_player_options else []
    )
    words = [command_prefix(), "play", "--resume", shell_word(path), *player_options]
    return printable("To go on: " + " ".join(words))


def replay_command(path: str, choice: tg.CostlyChoice) -> str | None:
    """The command that shows the choice, or None for a stream, which cannot be read again."""
    if is_stream(path):
        return None
    quoted_path = shell_word(os.path.join(os.curdir, path) if path.startswith("-") else path)
    action_count, seat_index = choice.decision.at, choice.decision.player
    options = f"--index {choice.index} --at {action_count} --seat {seat_index}"
    return f"{command_prefix()} replay {quoted_path} {options}"


def review_advice(path: str) -> str:
    return printable(f"To review it: {command_prefix()} analyze {shell_word(path)}")
