"""Running bot moves, hints and reviews in worker processes, so that they block no table."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import partial
from random import Random
from threading import Lock
from typing import Any, TypeVar

import trashgolf as tg
from trashgolf._util import background_pool, kill_pool
from trashgolf.web.server import limits
from trashgolf.web.server.limits import HttpError

T = TypeVar("T")


class _RestartingPool:
    """A process pool that starts with its first task, and restarts if a process dies."""

    def __init__(self, process_count: int, niceness: int) -> None:
        self._process_count, self._niceness = process_count, niceness  # niceness is as for `nice`
        self._pool: Any = None
        self._lock, self._is_closed = Lock(), False

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            future: Future[T] = await asyncio.to_thread(self._submit, function, arguments)
            return await asyncio.wrap_future(future)
        except RuntimeError as error:
            if self._is_closed or isinstance(error, BrokenExecutor):
                raise HttpError(503, "the work was interrupted; try again") from None
            raise

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._pool:
                kill_pool(self._pool)

    def _submit(self, function: Callable[..., T], arguments: tuple[object, ...]) -> Any:
        with self._lock:
            if self._is_closed:
                raise BrokenExecutor
            if self._pool:
                with suppress(BrokenExecutor):
                    return self._pool.submit(function, *arguments)
            self._pool = background_pool(self._process_count, self._niceness)
            return self._pool.submit(function, *arguments)


class Workers:
    """Two pools, so that no move or hint waits behind a review, which may take minutes."""

    def __init__(self) -> None:
        self._move_pool = _RestartingPool(process_count=3, niceness=5)
        self._review_pool = _RestartingPool(process_count=2, niceness=15)
        self._pending_review_count = 0

    async def choose_move(self, bot_name: str, view: tg.View) -> tg.Action:
        return await self._move_pool.run(tg.builtin_bot(bot_name), view, Random())

    async def get_hint(self, view: tg.View) -> tg.Hint:
        return await self._move_pool.run(tg.hint, view)

    async def build_review_page(self, game: tg.Game, action_indexes_to_leave_out: list[int]) -> str:
        if self._pending_review_count >= (limit := limits.MAX_REVIEWS):
            raise HttpError(503, f"{limit} games are being analysed, which is the limit; try later")
        self._pending_review_count += 1
        try:
            return await self._review_pool.run(
                partial(tg.to_html, game, analyze=True, leave_out=action_indexes_to_leave_out)
            )
        finally:
            self._pending_review_count -= 1

    def close(self) -> None:
        self._move_pool.close()
        self._review_pool.close()
