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

from trashgolf._util.conversion import json_line
from trashgolf._util.system import kill_descendants, kill_orphans
from trashgolf._util.wording import quote
from trashgolf.bots.players import BotError, Player
from trashgolf.core.actions import Action
from trashgolf.core.events import BotFailureReason

BOT_TIMEOUT = 5.0
FIRST_ANSWER_SECONDS = 30.0
MAX_ANSWER_BYTES = 1024
_EXIT_GRACE_SECONDS = 1.0
_POLL_SECONDS = 0.1
_MAX_QUEUED_LINES = 2  # enough to detect unrequested output, while bounding memory


class _RunningProgram:
    """A bot's program. In `_read_queue`, an empty line means that its output has ended."""

    def __init__(self, command: list[str], folder: str) -> None:
        self._started_at = time()
        # In a new session it does not get Ctrl-C, and its descendants can be killed together.
        self._popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        self._read_queue: SimpleQueue[bytes] = SimpleQueue()
        self._write_queue: SimpleQueue[bytes | None] = SimpleQueue()
        self._output_ended = False
        threading.Thread(target=self._write, args=[self._popen.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._popen.stdout], daemon=True).start()

    def send(self, records: list[dict[str, Any]]) -> None:
        self._write_queue.put(b"".join(map(json_line, records)))

    def take_unrequested_line(self) -> bytes:
        """Return a line that is already waiting, or b"" if there is none."""
        line = b"" if self._read_queue.empty() else self._read_queue.get()
        if not line and self._output_ended:
            self._read_queue.put(b"")  # so that `next_line` still sees the end
        return line

    def next_line(self, timeout: float) -> bytes:
        """Return the next line, or raise `Empty` if none comes in time."""
        deadline = monotonic() + timeout
        while self._popen.poll() is None:  # a descendant may keep the output open after it exits
            if (seconds_left := deadline - monotonic()) <= 0:
                return self._read_queue.get_nowait()
            with suppress(Empty):
                return self._read_queue.get(timeout=min(seconds_left, _POLL_SECONDS))
        with suppress(Empty):
            return self._read_queue.get(timeout=_EXIT_GRACE_SECONDS)
        return b""

    def stop(self, grace_seconds: float) -> int | None:
        """Close its input, then kill what is left. Return its exit status if it exited itself."""
        self._write_queue.put(None)
        try:
            return self._popen.wait(grace_seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if self._popen.returncode is None:
                kill_descendants(self._popen.pid)
            with suppress(OSError):
                if sys.platform == "win32":
                    self._popen.kill()
                    kill_orphans(self._popen.pid, self._started_at)
                else:
                    os.killpg(self._popen.pid, signal.SIGKILL)
            self._popen.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._write_queue.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MAX_ANSWER_BYTES + 1):
                self._read_queue.put(line)
                if self._read_queue.qsize() > _MAX_QUEUED_LINES:
                    break
        self._output_ended = True
        self._read_queue.put(b"")


class ProcessPlayer(Player):
    """A player whose bot is a program, started when first needed and again after a failure."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self._command = command
        self._folder = os.getcwd()
        self._timeout = timeout
        self._program: _RunningProgram | None = None

    def choose_action(self) -> Action:
        if program := self._program:
            timeout = self._timeout
            if unrequested_line := program.take_unrequested_line():
                self._stop_and_raise(
                    "illegal", f"wrote {quote(_decode(unrequested_line))} without being asked"
                )
        else:
            program, timeout = self._start_program(), max(self._timeout, FIRST_ANSWER_SECONDS)
        view = self.game.view(self.seat).to_dict()
        program.send([*self._unsent_records(), {"type": "decide", "view": view}])
        try:
            return self._checked_action(self._read_answer(program, timeout))
        except BotError:
            self._stop_program(grace_seconds=0)
            raise

    def finish_game(self) -> None:
        if self._program:
            self._program.send(self._unsent_records())

    def close(self) -> None:
        self._stop_program(_EXIT_GRACE_SECONDS)

    def _start_program(self) -> _RunningProgram:
        try:
            self._program = _RunningProgram(self._command, self._folder)
        except OSError as error:
            self._stop_and_raise("crash", f"could not be started: {error.strerror}")
        return self._program

    def _read_answer(self, program: _RunningProgram, timeout: float) -> str:
        try:
            line = program.next_line(timeout)
        except Empty:
            self._stop_and_raise(
                "timeout", f"gave no answer in {timeout:g} s; does it flush each line?"
            )
        if not line:
            status = self._stop_program(_EXIT_GRACE_SECONDS)
            description = "closed its output" if status is None else f"exited with status {status}"
            self._stop_and_raise("crash", f"{description} instead of answering")
        if len(line) > MAX_ANSWER_BYTES:
            self._stop_and_raise("illegal", f"wrote a line of over {MAX_ANSWER_BYTES} bytes")
        return _decode(line)

    def _stop_and_raise(self, reason: BotFailureReason, description: str) -> NoReturn:
        self._stop_program(grace_seconds=0)
        raise self._failure(reason, description)

    def _stop_program(self, grace_seconds: float) -> int | None:
        program, self._program = self._program, None
        return program.stop(grace_seconds) if program else None


def _decode(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").strip()
