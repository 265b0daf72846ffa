"""Runs an `exec:` bot for `agents`: a program that uses JSON lines, with a timeout on each answer.

Threads do the reading and writing, because Windows cannot wait on a pipe with a timeout. So a
bot that stops reading blocks only its writer, and is stopped by the timeout as usual.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic, time
from typing import IO, Any, NoReturn

from trashgolf._util.conversion import record_line
from trashgolf._util.system import kill_descendants, kill_orphans
from trashgolf._util.wording import quote
from trashgolf.bots.players import BotError, Player
from trashgolf.core.actions import Action
from trashgolf.core.events import BotFailureReason

BOT_TIMEOUT = 5.0
FIRST_ANSWER_SECONDS = 30.0
MAX_ANSWER_BYTES = 1024
_EXIT_SECONDS = 1.0
_POLL_SECONDS = 0.1
_MAX_QUEUED_LINES = 2  # enough to detect unrequested output, while bounding memory


class _Subprocess:
    """A running program. An empty line from `lines` means that its output has ended."""

    def __init__(self, command: list[str], folder: str) -> None:
        self._started_at = time()
        # In a new session it does not get Ctrl-C, and its descendants can be killed together.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        self._write_queue: SimpleQueue[bytes | None] = SimpleQueue()
        self._output_ended = False
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def send(self, records: list[dict[str, Any]]) -> None:
        self._write_queue.put(b"".join(map(record_line, records)))

    def unrequested_line(self) -> bytes:
        """Return a line that is already waiting, or b"" if there is none."""
        line = b"" if self.lines.empty() else self.lines.get()
        if not line and self._output_ended:
            self.lines.put(b"")  # so that `next_line` still sees the end
        return line

    def next_line(self, seconds: float) -> bytes:
        """Return the next line, or raise `Empty` if none comes in time."""
        deadline = monotonic() + seconds
        while self._process.poll() is None:  # a descendant may keep the output open after it exits
            if (seconds_left := deadline - monotonic()) <= 0:
                return self.lines.get_nowait()
            with suppress(Empty):
                return self.lines.get(timeout=min(seconds_left, _POLL_SECONDS))
        with suppress(Empty):
            return self.lines.get(timeout=_EXIT_SECONDS)
        return b""

    def end(self, grace_seconds: float) -> int | None:
        """Close its input, then kill what is left. Return its exit status if it exited itself."""
        self._write_queue.put(None)
        try:
            return self._process.wait(grace_seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if self._process.returncode is None:
                kill_descendants(self._process.pid)
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                    kill_orphans(self._process.pid, self._started_at)
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._write_queue.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MAX_ANSWER_BYTES + 1):
                self.lines.put(line)
                if self.lines.qsize() > _MAX_QUEUED_LINES:
                    break
        self._output_ended = True
        self.lines.put(b"")


class ProcessPlayer(Player):
    """A player whose bot is a program, started when first needed and again after a failure."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self._command = command
        self._folder = os.getcwd()
        self._timeout = timeout
        self._subprocess: _Subprocess | None = None

    def choose(self) -> Action:
        if process := self._subprocess:
            timeout = self._timeout
            if unrequested_line := process.unrequested_line():
                self._fail(
                    "illegal", f"wrote {quote(_decode(unrequested_line))} without being asked"
                )
        else:
            process, timeout = self._start(), max(self._timeout, FIRST_ANSWER_SECONDS)
        view = self.game.view(self.seat).to_dict()
        process.send([*self._unsent_records(), {"type": "decide", "view": view}])
        try:
            return self._checked_action(self._read_answer(process, timeout))
        except BotError:
            self._stop_process(grace_seconds=0)
            raise

    def leave(self) -> None:
        if self._subprocess:
            self._subprocess.send(self._unsent_records())

    def close(self) -> None:
        self._stop_process(_EXIT_SECONDS)

    def _start(self) -> _Subprocess:
        try:
            self._subprocess = _Subprocess(self._command, self._folder)
        except OSError as error:
            self._fail("crash", f"could not be started: {error.strerror}")
        return self._subprocess

    def _read_answer(self, process: _Subprocess, timeout: float) -> str:
        try:
            line = process.next_line(timeout)
        except Empty:
            self._fail("timeout", f"gave no answer in {timeout:g} s; does it flush each line?")
        if not line:
            status = self._stop_process(_EXIT_SECONDS)
            description = "closed its output" if status is None else f"exited with status {status}"
            self._fail("crash", f"{description} instead of answering")
        if len(line) > MAX_ANSWER_BYTES:
            self._fail("illegal", f"wrote a line of over {MAX_ANSWER_BYTES} bytes")
        return _decode(line)

    def _fail(self, reason: BotFailureReason, description: str) -> NoReturn:
        self._stop_process(grace_seconds=0)
        raise self._failure(reason, description)

    def _stop_process(self, grace_seconds: float) -> int | None:
        process, self._subprocess = self._subprocess, None
        return process.end(grace_seconds) if process else None


def _decode(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").strip()
