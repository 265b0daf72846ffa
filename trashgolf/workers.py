"""Running batches on other processes or machines, with results in order and memory bounded."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_order(
    executor: Executor, work: Callable[[Task], Result], tasks: Iterable[Task], window: int
) -> Generator[Result, None, None]:
    """Like `executor.map`, but with at most `window` tasks under way."""
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(executor.submit(_Worker.run, work, task))
            if len(running) >= window:
                yield running[0].result()
                running.popleft()
        while running:
            yield running[0].result()
            running.popleft()
    finally:
        for future in running:
            future.cancel()


@contextmanager
def local_pool(jobs: int) -> Iterator[Executor]:
    """Worker processes that drop their work at once when the caller leaves early."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_Worker.start)
    try:
        yield pool
    except BaseException:
        for process in set(multiprocessing.active_children()) - others:
            with suppress(OSError):
                os.kill(process.pid or 0, signal.SIGINT)
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class _Worker:
    """A worker's handling of Ctrl-C.

    It is interrupted only inside a task, which then cleans up after itself. Dying while it
    sends a result would leave the parent waiting for the rest.
    """

    busy = False
    interrupted = False

    @classmethod
    def start(cls) -> None:
        signal.signal(signal.SIGINT, cls._interrupt)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        sys.stdout = sys.stderr  # what bots print is not a result
        threading.Thread(target=cls._leave_with_parent, daemon=True).start()

    @classmethod
    def run(cls, work: Callable[[Task], Result], task: Task) -> Result:
        cls.busy = True
        try:
            if cls.interrupted:
                raise KeyboardInterrupt
            return work(task)
        finally:
            cls.busy = False

    @classmethod
    def _interrupt(cls, *_signal: object) -> None:
        first, cls.interrupted = not cls.interrupted, True
        if first and cls.busy:
            raise KeyboardInterrupt

    @staticmethod
    def _leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)
