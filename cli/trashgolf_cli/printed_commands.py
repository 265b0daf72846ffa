"""Commands that are printed for a person to paste."""

import os
from collections.abc import Sequence

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable, shell_quote
from trashgolf_cli.paths import is_stream
from trashgolf_cli.plugins import command_prefix
from trashgolf_cli.seating import SeatSpec


def play_again_advice(game: tg.Game, seat_specs: Sequence[SeatSpec]) -> str:
    words = [command_prefix(), "play", game.game, "--seed", shell_quote(game.seed)]
    words += [seat_spec.as_option() for seat_spec in seat_specs]
    changed_rules = render.changed_options(game.game, len(seat_specs), game.rules)
    words += [f"-r {shell_quote(rule)}" for rule in changed_rules]
    words += [f"--stack {shell_quote(' '.join(cards))}" for cards in game.stack]
    return printable("To play that game again: " + " ".join(words))


def resume_advice(path: str, game: tg.Game, seat_specs: Sequence[SeatSpec]) -> str:
    # A replay does not store a py: or exec: bot's path or command, so -p must repeat it.
    needs_player_options = not game.agents or any(
        ":" in seat_spec.agent for seat_spec in seat_specs
    )
    player_options = (
        [SeatSpec(None, seat_spec.agent).as_option() for seat_spec in seat_specs]
        if needs_player_options
        else []
    )
    words = [command_prefix(), "play", "--resume", shell_quote(path), *player_options]
    return printable("To go on: " + " ".join(words))


def replay_command(path: str, choice: tg.CostlyChoice) -> str | None:
    """The command that shows the choice, or None for a stream, which cannot be read again."""
    if is_stream(path):
        return None
    quoted_path = shell_quote(os.path.join(os.curdir, path) if path.startswith("-") else path)
    action_count, seat_index = choice.decision.at, choice.decision.player
    options_text = f"--index {choice.index} --at {action_count} --seat {seat_index}"
    return f"{command_prefix()} replay {quoted_path} {options_text}"


def review_advice(path: str) -> str:
    return printable(f"To review it: {command_prefix()} analyze {shell_quote(path)}")
