"""`LiveTable`, which makes a table's changes one at a time and saves each before it is sent."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import trashgolf as tg
from trashgolf.web.server.connections import Connections
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.workers import Workers

T = TypeVar("T")

_RETRY_SECONDS = 1

log = logging.getLogger("trashgolf.server")


def house_rule_http_error(error: tg.HouseRuleError) -> HttpError:
    """Log the error and return a vague refusal, as the message may name a hidden card."""
    log.error("%s", error)
    return HttpError(500, f"the house rule {error.rule} failed; the server's terminal says why")


class _PendingMove(NamedTuple):
    """A move that the server has yet to make: a bot's, or a forced one if `bot_name` is None."""

    state_version: list[int]  # the game's number and its event count
    view: tg.View
    bot_name: str | None


class LiveTable:
    """An open table, with a task that plays its bots' moves and forced moves.

    `pace_seconds` is the pause before each of those moves. The event `change_event` is set at the
    table's next change, and is then replaced by a new one.
    """

    def __init__(self, session: TableSession, workers: Workers, pace_seconds: float) -> None:
        self._session, self._workers, self._pace_seconds = session, workers, pace_seconds
        self._lock = asyncio.Lock()
        self._key_and_task_by_name: dict[str, tuple[object, asyncio.Task[Any]]] = {}
        self.change_event = asyncio.Event()
        self.connections = Connections()
        self.last_used_at = monotonic()
        self.is_closed = False
        self._play_task = asyncio.create_task(self._play_automatic_moves())

    @asynccontextmanager
    async def lock_for_reading(self) -> AsyncIterator[TableSession]:
        async with self._lock:
            if self.is_closed:
                raise HttpError(503, "the table was put away; try again")
            yield self._session

    @asynccontextmanager
    async def lock_for_change(self) -> AsyncIterator[TableSession]:
        async with self.lock_for_reading() as session:
            yield session
            session.transfer_waiting_seats()
            try:
                await asyncio.to_thread(session.save)
            except (OSError, tg.TrashgolfError) as error:
                log.error("a table could not be saved: %s", error)
                self._close()  # the next visit reopens the table from its files
                cause = getattr(error, "strerror", None) or "the server's terminal says why"
                raise HttpError(507, f"that could not be saved: {cause}") from None
            self.notify_change()

    async def get_hint(self, state_version: list[int], view: tg.View) -> tg.Hint:
        return await self._run_shared("hint", state_version, lambda: self._workers.get_hint(view))

    async def get_review_page(self, game_number: int, game: tg.Game) -> str:
        # These are the moves that a bot made for a person, which the review leaves out.
        action_indexes = self._session.state.substitute_action_indexes.get(str(game_number), [])
        return await self._run_shared(
            "review", game_number, lambda: self._workers.build_review_page(game, action_indexes)
        )

    async def close(self) -> None:
        async with self._lock:
            self._close()

    def _close(self) -> None:
        self.is_closed = True
        self._session.close()
        self.notify_change()

    def notify_change(self) -> None:
        self.change_event.set()
        self.change_event, self.last_used_at = asyncio.Event(), monotonic()

    async def _run_shared(
        self, task_name: str, key: object, start_task: Callable[[], Coroutine[Any, Any, T]]
    ) -> T:
        """Run `start_task` once for each key, and give all callers the same result."""
        previous_key, task = self._key_and_task_by_name.get(task_name, (None, None))
        if task is None or previous_key != key or (task.done() and task.exception()):
            task = asyncio.create_task(start_task())
            self._key_and_task_by_name[task_name] = key, task
        result: T = await asyncio.shield(task)
        return result

    async def _play_automatic_moves(self) -> None:
        """Play until closed. `tg.Table` is not used, as it runs bots here and never pauses."""
        while not self.is_closed:
            try:
                await self._play_or_await_change()
            except HttpError:  # a worker died, or the table was closed
                await asyncio.sleep(_RETRY_SECONDS)
            except tg.HouseRuleError as error:  # it would fail again, so wait for a change
                self._session.error_message = house_rule_http_error(error).message
                self.notify_change()
                await self.change_event.wait()
            except Exception:
                log.exception("a table stopped, and will be opened afresh")
                await self.close()

    async def _play_or_await_change(self) -> None:
        async with self.lock_for_reading():
            pending_move, change_event = self._pending_move(), self.change_event
        if pending_move is None:
            await change_event.wait()
            return
        due_time = monotonic() + self._pace_seconds
        if pending_move.bot_name and len(pending_move.view.legal) > 1:
            action = await self._workers.choose_move(pending_move.bot_name, pending_move.view)
        else:
            action = pending_move.view.legal[0]
        await asyncio.sleep(due_time - monotonic())
        async with self.lock_for_change() as session:
            # Meanwhile the player may have moved, or taken the seat back from the bot.
            if self._pending_move() == pending_move:
                session.apply_move(action, pending_move.view.seat)

    def _pending_move(self) -> _PendingMove | None:
        session = self._session
        if session.phase != "play" or (seat := session.game.player) is None:
            return None
        view, bot_name = session.game.view(seat), session.state.seats[seat].bot_name
        is_automatic = bot_name or session.is_auto_played(view)
        return _PendingMove(session.state_version, view, bot_name) if is_automatic else None
