"""The server's limits, and the error that refuses a request."""

import trashgolf as tg
from trashgolf._util import is_windows

MAX_BODY_BYTES = 8 * 1024
BODY_TIMEOUT_SECONDS = 10
MAX_TABLES = 100
IDLE_SECONDS = 600  # after this, a table that nobody has open may be closed
MAX_STREAMS = 400  # each open table page has one event stream
STREAMS_RESERVED_FOR_PLAYERS = 100  # the part of MAX_STREAMS that onlookers cannot use
MAX_ONLOOKERS_PER_TABLE = 40
MAX_STREAMS_PER_PLAYER = 4
SILENCE_SECONDS = 25  # a page is dropped after this; it sends a heartbeat every 8 seconds
MAX_SEAT_REQUESTS = 8  # at one table, to take over a person's seat from another browser
MAX_REVIEWS = 8  # analyses that are running or queued
MAX_CONNECTIONS = 450 if is_windows() else 650  # Windows can wait on only 512 sockets
EXTRA_CONNECTIONS_TO_REFUSE = 50  # these get an error response; any more are just closed
MAX_OPEN_FILES = 4096  # for the connections and each table's files


class HttpError(tg.TrashgolfError):
    """A refused request, with its HTTP status and a message for the visitor."""

    code = "refused"

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
