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
        for open_count, limit, where in (
            (self._table.streams.total(), limits.STREAMS_PER_TABLE, "at this table"),
            (self._tables.streams, limits.STREAMS, "on this server"),
        ):
            if open_count >= limit:
                raise Refusal(503, f"{limit} pages are open {where}, which is the limit")
        self._table.count_stream(self._visitor, +1)
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._table.count_stream(self._visitor, -1)

    async def _pictures(self, client_state: ClientState) -> AsyncIterator[bytes]:
        table, last_line = self._table, b""
        with suppress(Refusal):  # the table was closed
            while True:
                async with table.reading() as session:
                    picture, changed = client_state.picture(session, table.streams), table.changed
                if (line := b"data: %b\n\n" % orjson.dumps(picture)) != last_line:
                    yield (last_line := line)
                while not await _is_set_before_heartbeat(changed):
                    yield b":\n\n"


async def _is_set_before_heartbeat(event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(_HEARTBEAT_SECONDS):
            await event.wait()
    return event.is_set()
