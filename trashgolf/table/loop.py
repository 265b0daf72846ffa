"""The one loop that plays bots and forced moves."""

from collections.abc import Iterator, Sequence
from time import perf_counter

from trashgolf.bots.players import Player
from trashgolf.errors import InvalidInput
from trashgolf.game.game import Game


def check_playable(game: Game) -> None:
    if game.recorded and not game.is_over:
        raise InvalidInput(
            "this game is recorded from real cards, so its stock is not known and it cannot be "
            "played on; go on with record --resume, or Recorder.resume"
        )


def tell_bots_their_seats(game: Game, players: Sequence[Player | None]) -> None:
    """Tell each bot its seat and the game so far."""
    for seat, player in enumerate(players):
        if player:
            player.take_seat(game, seat)


def steps(game: Game, players: Sequence[Player | None], play_forced: bool) -> Iterator[None]:
    """Play the bots, yielding after each action, until the game ends or a person must act.

    A `Player` runs a bot, so a seat with None is a person's. With `play_forced`, a person's action
    is also played if it is the only legal one.
    """
    while (mover := game.player) is not None:
        legal, player = game.legal_actions(), players[mover]
        if len(legal) == 1 and (player or play_forced):
            game.apply(legal[0])
        elif player:
            start_time = perf_counter()
            action = player.choose_action()
            player.thinking_seconds += perf_counter() - start_time
            player.choice_count += 1
            game.apply(action)
        else:
            return
        yield
    for player in filter(None, players):
        player.finish_game()


def play_on(game: Game, players: Sequence[Player | None], play_forced: bool = True) -> None:
    """Run `steps` until it stops."""
    for _ in steps(game, players, play_forced):
        pass
