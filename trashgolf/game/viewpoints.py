"""Chooses whose view of a game is shown, for every command and export."""

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import printable, quote
from trashgolf.core.seats import checked_seat, seat_named
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, SeatLog
from trashgolf.render.frames import Viewpoint


def viewpoint(
    game: Game | SavedGame, seat: int | str | None = None, *, reveal: bool = False
) -> Viewpoint:
    """Return how much of a game is to be shown.

    `seat` is a number, a name, `next` for the seat to act, or `none` for an onlooker. Without it,
    `reveal` shows every card. With neither, an unfinished game keeps its secrets: it is seen by
    its one human seat, or else by an onlooker. A seat log is always seen by its own seat.

    >>> game = tg.new_game("golf", players=["Ann", "Bob"])
    >>> tg.viewpoint(game).seat, tg.viewpoint(game, "Bob").seat
    (None, 1)
    """
    loaded_game = game if isinstance(game, Game) else game.game
    if isinstance(game, SeatLog):
        wants_every_card = reveal and seat is None
        wants_other_seat = seat is not None and _resolve_seat(loaded_game, seat) != game.seat
        if wants_every_card or wants_other_seat:
            owner_name = (
                "an onlooker" if game.seat is None else printable(loaded_game.players[game.seat])
            )
            raise InvalidArgument(
                f"this seat log holds only what {owner_name} saw, and cannot show more"
            )
        return Viewpoint(game.seat)
    if seat is not None:
        return Viewpoint(_resolve_seat(loaded_game, seat))
    if reveal or loaded_game.is_over or loaded_game.recorded:
        return Viewpoint(sees_every_move=True, sees_face_down=bool(reveal))
    human_seats = [index for index, agent in enumerate(loaded_game.agents) if agent == "human"]
    return Viewpoint(human_seats[0] if len(human_seats) == 1 else None)


def _resolve_seat(game: Game, seat: int | str) -> int | None:
    seat = to_builtin(seat)
    if not isinstance(seat, str):
        return checked_seat(seat, len(game.players))
    word = seat.strip()
    if word.lower() not in {"next", "none"}:
        return seat_named(game.players, seat if seat in game.players else word)
    # A player called "next" must not be shown the cards of whoever is to act.
    names = [name.strip().lower() for name in game.players]
    if word.lower() in names:
        raise InvalidArgument(
            f"{quote(word)} could also mean the player in seat {names.index(word.lower())}; "
            "give a seat's number instead"
        )
    return game.player if word.lower() == "next" else None
