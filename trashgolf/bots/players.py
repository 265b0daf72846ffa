"""A `Player` runs a bot in one seat: it gets moves, and sends the records that the seat sees.

`agents` makes the players, and the game loop in `table` calls them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from hashlib import blake2b
from random import Random
from traceback import format_exception, format_tb
from typing import Any

from trashgolf._util.interrupts import call_user_code, is_interrupt
from trashgolf._util.wording import describe_exception, printable
from trashgolf.core.actions import Action
from trashgolf.core.events import BotFailureReason
from trashgolf.errors import HouseRuleError, IllegalAction, TrashgolfError
from trashgolf.game.game import Game, legal_action


class BotError(TrashgolfError):
    """A bot failed. No move was made in its place.

    `reason` is `timeout`, `crash` or `illegal`. `seat` is the bot's and `game` the game as it
    stood; both are None if the bot could not be loaded. `trace` is a Python bot's traceback.
    """

    code = "bot"

    def __init__(
        self,
        message: str,
        *,
        reason: BotFailureReason = "crash",
        seat: int | None = None,
        game: Game | None = None,
        trace: str = "",
    ) -> None:
        super().__init__(message)
        self.reason: BotFailureReason = reason
        self.seat = seat
        self.game = game
        self.trace = trace

    def to_dict(self) -> dict[str, Any]:
        """Return the failure as JSON: `code`, `message`, `reason` and `seat`."""
        return {**super().to_dict(), "reason": self.reason, "seat": self.seat}


def bot_traceback(error: BaseException) -> str:
    """The traceback of a user's code, without the frames of ours that called it."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(_INTERNAL_MODULES):
        frames = frames.tb_next
    with suppress(Exception):  # the error's own code runs here too
        return "".join(format_exception(type(error), error, frames))
    return "".join(format_tb(frames))


_INTERNAL_MODULES = (
    "trashgolf.bots.",
    call_user_code.__module__,
    "importlib",
    "_frozen_importlib",
)


class Player(ABC):
    """Plays one seat of one game at a time."""

    game: Game
    seat: int
    choice_count: int  # how many moves it has chosen in this game
    thinking_seconds: float  # how long they took

    def take_seat(self, game: Game, seat: int) -> None:
        """Start playing this seat of this game."""
        self.game = game
        self.seat = seat
        self._secret = seat_secret(game.seed, seat)
        self._sent_record_count = 0
        self.choice_count, self.thinking_seconds = 0, 0.0

    @abstractmethod
    def choose_action(self) -> Action:
        """A legal action, or `BotError`."""

    def finish_game(self) -> None:  # noqa: B027 - most players have nothing to do
        """Called when the game ends, to send the bot the remaining records."""

    def close(self) -> None:  # noqa: B027 - most players have nothing to do
        """End the bot's program, if it has one. A later game starts it again."""

    def _unsent_records(self) -> list[dict[str, Any]]:
        records = self.game.seat_log(self.seat, since=self._sent_record_count)
        self._sent_record_count += len(records)
        return records

    def _checked_action(self, answer: Any) -> Action:
        try:
            return legal_action(self.game, answer)
        except IllegalAction as error:
            raise self._failure("illegal", f"answered illegally: {error.message}") from None

    def _failure(self, reason: BotFailureReason, description: str, trace: str = "") -> BotError:
        name = printable(self.game.players[self.seat])
        message = f"the bot {name} in seat {self.seat} failed ({reason}): it {description}"
        return BotError(message, reason=reason, seat=self.seat, game=self.game, trace=trace)


class RandomPlayer(Player):
    """The built-in `random`, which has no use for a view or a seeded generator."""

    def choose_action(self) -> Action:
        legal = self.game.legal_actions()
        return legal[decision_seed(self._secret, self.game.action_count) % len(legal)]


class PythonPlayer(Player):
    """A function `bot(view, rng)`, or a callable class, which is instantiated for each game."""

    def __init__(
        self,
        bot: Callable[..., Any],
        enter_environment: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self._function_or_class = bot
        self._enter_environment = enter_environment

    def take_seat(self, game: Game, seat: int) -> None:
        super().take_seat(game, seat)
        self._bot: Any = None

    def choose_action(self) -> Action:
        answer = self._run_bot_code(self._call_bot)
        if not callable(self._bot):
            raise self._failure("crash", "is a class with no method __call__(self, view, rng)")
        if answer is None:
            raise self._failure("illegal", "returned None instead of an action")
        return self._checked_action(answer)

    def finish_game(self) -> None:
        self._run_bot_code(self._send_records)

    def _call_bot(self) -> object:
        self._send_records()
        if not callable(self._bot):
            return None
        rng = LazyRandom(decision_seed(self._secret, self.game.action_count))
        answer = self._bot(self.game.view(self.seat), rng)
        # A str subclass could run more of the bot's code later, outside `_run_bot_code`.
        needs_plain_str = isinstance(answer, str) and type(answer) is not Action
        return str.__str__(answer) if needs_plain_str else answer

    def _send_records(self) -> None:
        if self._bot is None:
            function_or_class = self._function_or_class
            self._bot = (
                function_or_class() if isinstance(function_or_class, type) else function_or_class
            )
        if observe := getattr(self._bot, "observe", None):
            for record in self._unsent_records():
                observe(record)

    def _run_bot_code(self, function: Callable[[], object]) -> object:
        """All access to the bot goes through here, as even reading an attribute runs its code."""
        try:
            with self._enter_environment():
                return call_user_code(function)
        except BaseException as error:
            if is_interrupt(error) or isinstance(error, HouseRuleError):  # not the bot's fault
                raise
            raise self._failure("crash", describe_exception(error), bot_traceback(error)) from error


def seat_secret(seed: str, seat: int) -> bytes:
    """The source of a bot's randomness: a one-way hash, so that it does not reveal the deal."""
    return blake2b(f"trashgolf/bot/{seat}/{seed}".encode(), digest_size=32).digest()


def decision_seed(secret: bytes, action_count: int) -> int:
    return int.from_bytes(blake2b(b"%b%d" % (secret, action_count), digest_size=16).digest())


class LazyRandom(Random):
    """A `Random` that seeds itself on first use, since seeding costs more than a move."""

    def __init__(self, seed: int = 0) -> None:
        self._pending_seed: int | None = seed
        self.gauss_next = None

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._pending_seed = None
        super().seed(a, version)

    def random(self) -> float:
        self._ensure_seeded()
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._ensure_seeded()
        return super().getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        self._ensure_seeded()
        return super().getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._pending_seed = None
        super().setstate(state)

    def _ensure_seeded(self) -> None:
        if self._pending_seed is not None:
            self.seed(self._pending_seed)
