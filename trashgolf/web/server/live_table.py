"""A table in use: changes are made one at a time, and saved before they are sent."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import trashgolf as tg
from trashgolf.web.server.config import Visitor
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.workers import Workers

T = TypeVar("T")

_RETRY_SECONDS = 1

log = logging.getLogger("trashgolf.server")


class _AutomaticMove(NamedTuple):
    """A move that no person need make: a bot's, or with None a forced one."""

    moment: list[int]
    view: tg.View
    bot: str | None


class LiveTable:
    """`changed` is set at the next change, and then replaced. `screens` are by seat key."""

    def __init__(self, session: TableSession, workers: Workers, pace: float) -> None:
        self._session, self._workers, self._pace = session, workers, pace
        self._lock = asyncio.Lock()
        self._shared_tasks: dict[str, tuple[object, asyncio.Task[Any]]] = {}
        self.changed = asyncio.Event()
        self.screens: Counter[str] = Counter()
        self.used_at = monotonic()
        self.is_closed = False
        self._playing = asyncio.create_task(self._play_on())

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[TableSession]:
        async with self._lock:
            if self.is_closed:
                raise Refusal(503, "the table was put away; try again")
            yield self._session

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[TableSession]:
        async with self.reading() as session:
            yield session
            try:
                await asyncio.to_thread(session.save)
            except (OSError, tg.TrashgolfError) as error:
                log.error("a table could not be saved: %s", error)
                self._close()  # the next visit opens it as its files have it
                cause = getattr(error, "strerror", None) or "the server's terminal says why"
                raise Refusal(507, f"that could not be saved: {cause}") from None
            self._notify()

    def count_screen(self, visitor: Visitor, step: int) -> None:
        self.screens[visitor.seat_key] += step
        self.screens = +self.screens
        self._notify()

    async def hint(self, moment: list[int], view: tg.View) -> tg.Hint:
        return await self._shared("hint", moment, lambda: self._workers.hint(view))

    async def review(self, name: str, replay: bytes) -> str:
        return await self._shared("review", name, lambda: self._workers.review(replay))

    async def close(self) -> None:
        async with self._lock:
            self._close()

    def _close(self) -> None:
        self.is_closed = True
        self._session.close()
        self._notify()

    def _notify(self) -> None:
        self.changed.set()
        self.changed, self.used_at = asyncio.Event(), monotonic()

    async def _shared(
        self, kind: str, key: object, work: Callable[[], Coroutine[Any, Any, T]]
    ) -> T:
        """All who ask for the same thing share one answer."""
        earlier, task = self._shared_tasks.get(kind, (None, None))
        if task is None or earlier != key or (task.done() and task.exception()):
            task = asyncio.create_task(work())
            self._shared_tasks[kind] = key, task
        answer: T = await asyncio.shield(task)
        return answer

    async def _play_on(self) -> None:
        """Not `Table`, which runs bots in this process and does not pause between rounds."""
        while not self.is_closed:
            try:
                await self._play_one()
            except Refusal:  # a worker died, or the table was closed
                await asyncio.sleep(_RETRY_SECONDS)
            except Exception:
                log.exception("a table stopped, and will be opened afresh")
                await self.close()

    async def _play_one(self) -> None:
        async with self.reading():
            due, changed = self._automatic_move(), self.changed
        if due is None:
            await changed.wait()
            return
        shown_at = monotonic() + self._pace
        is_choice = due.bot and len(due.view.legal) > 1
        move = await self._workers.move(str(due.bot), due.view) if is_choice else due.view.legal[0]
        await asyncio.sleep(shown_at - monotonic())
        async with self.changing() as session:
            if self._automatic_move() == due:  # else its player has moved, or has come back
                session.play(move, due.view.seat)

    def _automatic_move(self) -> _AutomaticMove | None:
        session = self._session
        if session.phase != "play" or (seat := session.game.player) is None:
            return None
        view, bot = session.game.view(seat), session.config.seats[seat].bot
        return (
            _AutomaticMove(session.moment, view, bot) if bot or session.plays_itself(view) else None
        )
