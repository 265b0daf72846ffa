"""The server's limits, each of which is a maximum, and the error that refuses a request."""

import trashgolf as tg
from trashgolf._util import is_windows

BODY_BYTES = 8 * 1024  # the largest body of a request
BODY_SECONDS = 10  # the time that a body has to arrive
TABLES = 100
IDLE_SECONDS = 600  # after this, a table that nobody has open no longer counts in TABLES
STREAMS = 400  # each open table page has one event stream
STREAMS_RESERVED_FOR_PLAYERS = 100  # the part of STREAMS that onlookers cannot use
ONLOOKERS_PER_TABLE = 40
STREAMS_PER_PLAYER = 4
SILENCE_SECONDS = 25  # a page is dropped after this; it sends a heartbeat every 8 seconds
SEAT_REQUESTS = 8  # at one table, to take over a person's seat from another browser
REVIEWS = 8  # analyses that are running or queued
CONNECTIONS = 450 if is_windows() else 650  # Windows can wait on only 512 sockets
EXTRA_CONNECTIONS_TO_REFUSE = 50  # these get an error response; any more are just closed
OPEN_FILES = 4096  # for the connections and each table's files


class Refusal(tg.TrashgolfError):
    """A refused request, with its HTTP status and a message for the visitor."""

    code = "refused"

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
