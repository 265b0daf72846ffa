"""A browser's connection to its table, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

import orjson
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from trashgolf.web.pictures import Json
from trashgolf.web.server import limits
from trashgolf.web.server.client_state import ClientState
from trashgolf.web.server.config import Visitor
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.live_table import LiveTable
from trashgolf.web.server.registry import TableRegistry

_HEARTBEAT_SECONDS = 10  # a page treats a longer silence as a lost connection


class Stream(StreamingResponse):
    """Nothing is queued: a browser that falls behind gets only the latest picture."""

    def __init__(
        self, tables: TableRegistry, table: LiveTable, visitor: Visitor, invitation: Json
    ) -> None:
        super().__init__(
            self._pictures(ClientState(visitor, invitation)), media_type="text/event-stream"
        )
        self._tables, self._table, self._visitor = tables, table, visitor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for open_now, limit, where in (
            (self._table.screens.total(), limits.SCREENS_AT_A_TABLE, "at this table"),
            (self._tables.screens, limits.SCREENS, "on this server"),
        ):
            if open_now >= limit:
                raise Refusal(503, f"{limit} pages are open {where}, which is the limit")
        self._table.count_screen(self._visitor, +1)
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._table.count_screen(self._visitor, -1)

    async def _pictures(self, screen: ClientState) -> AsyncIterator[bytes]:
        table, sent = self._table, b""
        with suppress(Refusal):  # the table was closed
            while True:
                async with table.reading() as session:
                    picture, changed = screen.picture(session, table.screens), table.changed
                if (line := b"data: %b\n\n" % orjson.dumps(picture)) != sent:
                    yield (sent := line)
                while not await _is_set_soon(changed):
                    yield b":\n\n"


async def _is_set_soon(event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(_HEARTBEAT_SECONDS):
            await event.wait()
    return event.is_set()
