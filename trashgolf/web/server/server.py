"""`Server`, which starts and stops the web server. Creating one needs the `web` extra."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

import trashgolf as tg
from trashgolf._util import quote, server_tables_folder, to_builtin

if TYPE_CHECKING:
    from trashgolf.web.server.server_thread import ServerThread

_MAX_PACE = 10  # seconds


class Server:
    """Serves the card table to browsers, from a thread of its own, until it is closed.

    It listens on 127.0.0.1, or with `lan` on all of this machine's IPv4 addresses, or on `host`.
    Port 0 is any free one. Tables and their replays are kept in `folder`, and are resumed
    after a restart. `pace` is the seconds before a bot's move or a forced one.

    Attributes:
        url: the address to open.
        urls: every address that it has, the one most likely to be reachable first.
        folder: where the tables are; by default `tables` in the user's data folder.
    """

    url: str
    urls: tuple[str, ...]
    folder: Path
    _thread: "ServerThread"

    def __init__(
        self,
        *,
        lan: bool = False,
        host: str | None = None,
        port: int = 4653,
        folder: str | os.PathLike[str] | None = None,
        pace: float = 0.9,
    ) -> None:
        if lan and host is not None:
            raise tg.InvalidArgument("give lan for every address or host for one, not both")
        port, pace = to_builtin(port), to_builtin(pace)  # they may be NumPy numbers
        if type(port) is not int or not 0 <= port <= 65535:
            raise tg.InvalidArgument(f"a port is from 0 to 65535, not {quote(port)}")
        if not isinstance(pace, int | float) or not 0 <= pace <= _MAX_PACE:
            raise tg.InvalidArgument(f"pace is from 0 to {_MAX_PACE} seconds, not {quote(pace)}")
        if not all(map(find_spec, ("segno", "starlette", "uvicorn"))):
            raise tg.errors.missing_extra_error("playing in a browser", "web")
        from trashgolf.web.server.addresses import listen  # noqa: PLC0415
        from trashgolf.web.server.server_thread import ServerThread  # noqa: PLC0415

        self.folder = (server_tables_folder() if folder is None else Path(folder)).absolute()
        # Only the owner may read it, because replays show every card.
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        listener, addresses = listen(lan, host, port)
        self.url, self.urls = addresses.urls[0], addresses.urls
        self._thread = ServerThread(listener, addresses, self.folder, pace)
        self._thread.start()

    def wait(self) -> None:
        """Block until Ctrl-C, or until another thread closes the server."""
        while not self._thread.has_ended.wait(0.2):  # Windows cannot interrupt an endless wait
            pass

    def close(self) -> None:
        """Stop at once. Every table stays in the folder."""
        self._thread.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
