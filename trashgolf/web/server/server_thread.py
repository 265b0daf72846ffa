"""Runs uvicorn in a thread that can be stopped without waiting for clients."""

import asyncio
import socket
import threading
from pathlib import Path

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from trashgolf._util import allow_open_files
from trashgolf.web.server import limits
from trashgolf.web.server.addresses import ServerAddresses
from trashgolf.web.server.registry import TableRegistry
from trashgolf.web.server.routes import build_application


class _ConnectionLimitingProtocol(H11Protocol):
    """The HTTP protocol, which drops a new connection at once if far too many are open."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > limits.MAX_CONNECTIONS + limits.EXTRA_CONNECTIONS_TO_REFUSE:
            transport.abort()


class _AbortingServer(uvicorn.Server):
    """A server that closes its tables, and then drops its connections, when it shuts down."""

    registry: TableRegistry

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.registry.close()
        # uvicorn would wait for each connection to close, and a sleeping phone's never does.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


class ServerThread(threading.Thread):
    def __init__(
        self, listener: socket.socket, addresses: ServerAddresses, folder: Path, pace_seconds: float
    ) -> None:
        super().__init__(name="trashgolf server", daemon=True)
        allow_open_files(limits.MAX_OPEN_FILES)
        registry = TableRegistry(folder, pace_seconds)
        config = uvicorn.Config(
            build_application(registry, addresses),
            loop="asyncio:SelectorEventLoop",  # Windows's Proactor stops listening after a reset
            http=_ConnectionLimitingProtocol,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            log_config=None,
            log_level="error",
            limit_concurrency=limits.MAX_CONNECTIONS + 1,  # it counts the one that it refuses
            timeout_graceful_shutdown=1,
        )
        self._listener, self._server = listener, _AbortingServer(config)
        self._server.registry = registry
        self.has_ended = threading.Event()  # used for waiting, as Ctrl-C can break `Thread.join`

    def run(self) -> None:
        try:
            with self._listener:
                self._server.run([self._listener])
        finally:
            self.has_ended.set()

    def stop(self) -> None:
        self._server.should_exit = True
        self.has_ended.wait()
