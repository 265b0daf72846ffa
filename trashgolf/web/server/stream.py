"""A browser's connection to its table, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import filterfalse

import orjson
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from trashgolf.web.pictures import Json
from trashgolf.web.server import limits
from trashgolf.web.server.connections import Connection
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.live_table import LiveTable
from trashgolf.web.server.registry import TableRegistry
from trashgolf.web.server.table_state import TableState
from trashgolf.web.server.updates import UpdateBuilder
from trashgolf.web.server.visitors import Visitor

_HEARTBEAT_SECONDS = 10  # a page treats a longer silence as a lost connection


class EventStreamResponse(StreamingResponse):
    """A response that keeps sending a table's state. A slow browser gets only the latest state.

    An onlooker past the limit gets the state once, and asks again a little later.
    """

    def __init__(
        self,
        registry: TableRegistry,
        table: LiveTable,
        visitor: Visitor,
        page_id: str,
        invitation: Json,
    ) -> None:
        events = self._server_sent_events(UpdateBuilder(visitor, invitation))
        super().__init__(events, media_type="text/event-stream")
        self._registry, self._table = registry, table
        self._visitor, self._page_id = visitor, page_id
        self._is_kept_open = True

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        table = self._table
        async with table.lock_for_reading() as session:
            self._is_kept_open = self._try_to_admit(session.state)
        if not self._is_kept_open:
            return await super().__call__(scope, receive, send)
        try:
            async with asyncio.timeout(limits.SILENCE_SECONDS) as deadline:
                with table.connections.registered(
                    Connection(self._visitor, self._page_id, deadline)
                ):
                    table.notify_change()
                    return await super().__call__(scope, receive, send)
        except TimeoutError:
            with suppress(TimeoutError):  # sending to a dead connection may block
                async with asyncio.timeout(1):
                    await send({"type": "http.response.body"})  # an empty body ends the response
        finally:
            table.notify_change()

    def _try_to_admit(self, state: TableState) -> bool:
        """Make room for this stream. Return False for an onlooker who is past the limit."""
        connections, stream_count = self._table.connections, self._registry.stream_count
        if not state.is_participant(self._visitor):
            onlookers = [*filterfalse(state.is_participant, connections.visitors)]
            is_server_full = (
                stream_count >= limits.MAX_STREAMS - limits.STREAMS_RESERVED_FOR_PLAYERS
            )
            return len(onlookers) < limits.MAX_ONLOOKERS_PER_TABLE and not is_server_full
        if stream_count >= limits.MAX_STREAMS:
            raise HttpError(
                503, f"{limits.MAX_STREAMS} pages are open on this server, which is the limit"
            )
        connections.make_room_for(self._visitor)
        return True

    async def _server_sent_events(self, update_builder: UpdateBuilder) -> AsyncIterator[bytes]:
        table, last_message = self._table, b""
        with suppress(HttpError):  # the table was closed
            while True:
                async with table.lock_for_reading() as session:
                    update = update_builder.next_update(session, table.connections.visitors)
                    change_event = table.change_event
                if (message := b"data: %b\n\n" % orjson.dumps(update)) != last_message:
                    last_message = message
                    yield message
                if not self._is_kept_open:
                    return
                while not await _is_set_before_heartbeat(change_event):
                    yield b":\n\n"  # an empty comment, as a heartbeat


async def _is_set_before_heartbeat(event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(_HEARTBEAT_SECONDS):
            await event.wait()
    return event.is_set()
