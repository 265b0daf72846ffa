"""`TableRegistry`, which holds the tables of a folder and opens each when it is first visited."""

import asyncio
import re
import secrets
from pathlib import Path
from time import monotonic

import trashgolf as tg
from trashgolf.web.server import limits
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.live_table import LiveTable, log
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.table_state import TableState
from trashgolf.web.server.workers import Workers

_CODE_ALPHABET, _CODE_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 10  # no look-alike characters
_CODE_PATTERN = re.compile(f"[{_CODE_ALPHABET}]{{{_CODE_LENGTH}}}")


class TableRegistry:
    """The tables, by code. A table's code is part of its link and of its files' names."""

    def __init__(self, folder: Path, pace_seconds: float) -> None:
        self._folder = folder
        self._pace_seconds = pace_seconds  # the pause before a bot's move
        self._tables_by_code: dict[str, LiveTable] = {}
        self._opening_lock = asyncio.Lock()
        self._workers = Workers()
        self._is_closed = False

    @property
    def stream_count(self) -> int:
        """The number of open pages, each of which has one event stream."""
        return sum(len(table.connections) for table in self._tables_by_code.values())

    async def add(self, state: TableState) -> str:
        """Open a new table, and return its code."""
        code = "".join(secrets.choice(_CODE_ALPHABET) for _ in range(_CODE_LENGTH))
        async with self._opening_lock:
            await self._open_table(code, state)
        return code

    async def get(self, code: str) -> LiveTable:
        if table := self._find_open(code):
            return table
        if not _CODE_PATTERN.fullmatch(code) or not self._state_path(code).is_file():
            raise HttpError(404, "there is no such table; check the link")
        async with self._opening_lock:
            return self._find_open(code) or await self._open_table(code, new_state=None)

    async def close(self) -> None:
        self._is_closed = True
        async with self._opening_lock:
            for table in self._tables_by_code.values():
                await table.close()
        await asyncio.to_thread(self._workers.close)

    def _find_open(self, code: str) -> LiveTable | None:
        table = self._tables_by_code.get(code)
        return table if table and not table.is_closed else None

    def _state_path(self, code: str) -> Path:
        return self._folder / f"{code}.json"

    async def _open_table(self, code: str, new_state: TableState | None) -> LiveTable:
        await self._make_room_for_table()
        try:
            session = await asyncio.to_thread(TableSession, self._state_path(code), new_state)
        except tg.FileLocked:
            raise HttpError(423, "another program has this table open") from None
        except (OSError, tg.TrashgolfError) as error:
            # An error in a replay may name hidden cards, so the browser is not sent it.
            log.error("the table %s cannot be opened: %s", self._state_path(code), error)
            raise HttpError(
                500, "the table cannot be opened; the server's terminal says why"
            ) from None
        self._tables_by_code[code] = table = LiveTable(session, self._workers, self._pace_seconds)
        return table

    async def _make_room_for_table(self) -> None:
        """Close the idle tables. Refuse if too many are still open, or the server is stopping."""
        if self._is_closed:
            raise HttpError(503, "the server is stopping")
        for code, table in list(self._tables_by_code.items()):
            unused_seconds = monotonic() - table.last_used_at
            is_idle = not table.connections and unused_seconds > limits.IDLE_SECONDS
            if is_idle or table.is_closed:
                del self._tables_by_code[code]
                await table.close()
        if len(self._tables_by_code) >= limits.MAX_TABLES:
            raise HttpError(
                503, f"{limits.MAX_TABLES} tables are in use, which is the limit; try later"
            )
