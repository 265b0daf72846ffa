"""Tracking the pages that are open at one table, and so who is present."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from trashgolf.web.server import limits
from trashgolf.web.server.visitors import Visitor


class Connection(NamedTuple):
    """One page's event stream. The page chooses `page_id`. It is closed when `deadline` passes."""

    visitor: Visitor
    page_id: str
    deadline: asyncio.Timeout


class Connections:
    """One table's open connections. Pages send heartbeats, as a phone can vanish silently."""

    def __init__(self) -> None:
        self._open_connections: list[Connection] = []

    def __len__(self) -> int:
        return len(self._open_connections)

    @property
    def visitors(self) -> list[Visitor]:
        return [connection.visitor for connection in self._open_connections]

    @contextmanager
    def registered(self, connection: Connection) -> Iterator[None]:
        self._open_connections.append(connection)
        try:
            yield
        finally:
            self._open_connections.remove(connection)

    def record_heartbeat(self, page_id: str) -> None:
        for connection in self._open_connections:
            if connection.page_id == page_id:
                _close_after(connection, limits.SILENCE_SECONDS)

    def make_room_for(self, visitor: Visitor) -> None:
        """Close this visitor's oldest connections, which are the likeliest to be dead."""
        own_connections = [
            connection for connection in self._open_connections if connection.visitor == visitor
        ]
        excess_count = max(len(own_connections) + 1 - limits.MAX_STREAMS_PER_PLAYER, 0)
        for connection in own_connections[:excess_count]:
            _close_after(connection, 0)


def _close_after(connection: Connection, seconds: float) -> None:
    if not connection.deadline.expired():
        connection.deadline.reschedule(asyncio.get_running_loop().time() + seconds)
