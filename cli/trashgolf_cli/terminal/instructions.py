"""The introduction and the help that the prompt of `play` prints."""

from collections.abc import Sequence

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf_cli.seating import HUMAN, SeatSpec
from trashgolf_cli.terminal.screen import Screen

COMMANDS = {
    "hint": "the best move, and why",
    "undo": "go back to the last choice",
    "rules": "how to play this game",
    "score": "the scorecard so far",
    "table": "draw the table again",
    "fast": "switch the pauses between moves off or on",
    "stop": "end the game by agreement, once a round is scored",
    "resign": "give up the game; it asks first",
    "quit": "leave; the game is saved, and you can go on later",
    "help": "this list",
}


def print_introduction(screen: Screen, game: tg.Game, seat_specs: Sequence[SeatSpec]) -> None:
    screen.print_wrapped(render.game_heading(game.game, game.rules), style="bold")
    screen.print_wrapped(render.rulebook_for(game.rules).how_to_play)
    human_label = "you" if sum(seat_spec.agent == HUMAN for seat_spec in seat_specs) == 1 else HUMAN
    seat_labels = (
        f"{seat_spec.name} ({human_label if seat_spec.agent == HUMAN else seat_spec.agent_kind})"
        for seat_spec in seat_specs
    )
    screen.print_wrapped(printable(f"At the table: {', '.join(seat_labels)}."))
    screen.print_wrapped("Type a key in [brackets] and Enter; or rules, hint, help or quit.")
    screen.print_blank_line()


def print_help(screen: Screen, rules: tg.GolfRules | tg.TrashRules, show_known: bool) -> None:
    screen.print_wrapped("Type a move by its key, as in d or 3, or in full, as in draw or place 3.")
    screen.print_lines(f"  {word:8}{meaning}" for word, meaning in COMMANDS.items())
    legend = "A slot's number is under its card, and * marks what has just changed."
    if render.traits(rules).points_by_rank:
        legend += ' A double border is a cancelled card, and "shows" adds up the face-up cards.'
    if show_known:
        legend += " A broken border is a card that is face down."
    screen.print_wrapped(legend)
