"""Running tasks on other processes or machines, with results in order and memory bounded."""

import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any, TypeVar

import cloudpickle
import loky
import psutil

from trashgolf._util import system
from trashgolf.errors import InvalidArgument, TrashgolfError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_PER_WORKER = 3  # submitted ahead, so that no worker is idle between tasks
_MIN_PENDING_TASKS = 8
_MAX_WORKERS_ON_WINDOWS = 60  # Windows cannot wait for more processes at once
_MAX_ATTEMPTS = 3


class WorkerDied(TrashgolfError, BrokenProcessPool):
    code = "worker"


def map_on_workers(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    worker_count: int,
    executor: Executor | None = None,
) -> Generator[Result, None, None]:
    """Like `map`, on the executor if there is one, and otherwise on local processes."""
    if executor is None:
        return _map_in_processes(function, tasks, worker_count)
    return _map_on_executor(executor, function, tasks, worker_count)


def _map_on_executor(
    executor: Executor, function: Callable[[Task], Result], tasks: Iterable[Task], worker_count: int
) -> Generator[Result, None, None]:
    """Like `executor.map`, but submit only a few tasks for each worker, to bound memory."""
    pending: deque[Future[Result]] = deque()
    try:
        yield from _results_in_order(
            lambda task: executor.submit(function, task), tasks, worker_count, pending
        )
    finally:
        for future in pending:
            future.cancel()


def _map_in_processes(
    function: Callable[[Task], Result], tasks: Iterable[Task], worker_count: int
) -> Generator[Result, None, None]:
    """Like `map`, on local processes. If one dies, a new pool retries the unfinished tasks."""
    new_tasks = iter(tasks)
    started_tasks: deque[Task] = deque()

    def unfinished_tasks() -> Iterator[Task]:
        yield from list(started_tasks)
        for task in new_tasks:
            started_tasks.append(task)
            yield task

    consecutive_crashes = 0
    # Results come by file, as a worker that died while sending one would hang the pool's pipe.
    with TemporaryDirectory(prefix="trashgolf-") as results_folder:
        while consecutive_crashes < _MAX_ATTEMPTS:
            pool = _start_pool(function, worker_count, results_folder)
            try:
                for result_path in _results_in_order(
                    partial(pool.submit, _run_task_to_file),
                    unfinished_tasks(),
                    worker_count,
                    deque(),
                ):
                    result = pickle.loads(result_path.read_bytes())
                    result_path.unlink()
                    started_tasks.popleft()
                    consecutive_crashes = 0
                    yield result
                return
            except BrokenProcessPool:
                consecutive_crashes += 1
            finally:
                kill_pool(pool)
    raise WorkerDied(
        f"a worker process died {_MAX_ATTEMPTS} times on the same work; one job shows where"
    )


def _results_in_order(
    submit: Callable[[Task], Future[Result]],
    tasks: Iterable[Task],
    worker_count: int,
    pending: deque[Future[Result]],
) -> Iterator[Result]:
    for task in tasks:
        pending.append(submit(task))
        if len(pending) >= max(_TASKS_PER_WORKER * worker_count, _MIN_PENDING_TASKS):
            yield pending[0].result()
            pending.popleft()
    while pending:
        yield pending[0].result()
        pending.popleft()


def _start_pool(function: Callable[[Any], Any], worker_count: int, results_folder: str) -> Any:
    """Fork if that is the start method, so that workers inherit the caller's state.

    Otherwise loky starts them, which unlike `spawn` needs no `if __name__ == "__main__"`.
    """
    default_method = multiprocessing.get_all_start_methods()[0]
    uses_fork = (multiprocessing.get_start_method(allow_none=True) or default_method) == "fork"
    context = multiprocessing.get_context("fork") if uses_fork else loky.backend.get_context("loky")
    return loky.ProcessPoolExecutor(
        min(worker_count, _MAX_WORKERS_ON_WINDOWS) if system.is_windows() else worker_count,
        context=context,
        initializer=_init_worker,
        initargs=(
            function if uses_fork else _pickle_function(function),
            results_folder,
            os.getpid(),
        ),
    )


def background_pool(worker_count: int, niceness: int) -> Any:
    """Start a pool of low-priority workers that exit when this process does.

    They are not forked, since the caller has threads. Call this, and submit the first task, off the
    main thread, because it blocks SIGINT in the calling thread.
    """
    context, arguments = loky.backend.get_context("loky"), (niceness, os.getpid())
    pool = loky.ProcessPoolExecutor(
        worker_count, context=context, initializer=_init_background_worker, initargs=arguments
    )
    if sys.platform != "win32":
        # Workers inherit the blocked SIGINT. Start the tracker first, as that unblocks it.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    return pool


def kill_pool(pool: Any) -> None:
    """Kill the workers, since a thread left running by a task would keep one alive."""
    # loky leaves this thread to free the pool's locks, and warns of a leak if we exit meanwhile.
    # It offers no public way to wait, and a later loky may have no such thread.
    feeder_thread = getattr(getattr(pool, "_call_queue", None), "_thread", None)
    pool.shutdown(kill_workers=True)
    if feeder_thread:
        feeder_thread.join(timeout=1)  # one that is stuck sending a large task never ends


def _pickle_function(function: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise InvalidArgument(
            f"a bot cannot be sent to another process ({error}); name it as py:FILE.py:NAME, "
            "or use jobs=1"
        ) from None


class _WorkerState:
    function: Any  # the function, or its pickle until the first task
    results_folder: str | None = None


def _init_worker(function: object, results_folder: str, parent_pid: int) -> None:
    _WorkerState.function, _WorkerState.results_folder = function, results_folder
    _init_signals(parent_pid)


def _init_background_worker(niceness: int, parent_pid: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    _init_signals(parent_pid)


def _init_signals(parent_pid: int) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # the parent ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout = sys.stderr  # keep what bots print out of the program's own output
    threading.Thread(target=_exit_with_parent, args=[parent_pid], daemon=True).start()


def _run_task_to_file(task: object) -> Path:
    if isinstance(_WorkerState.function, bytes):
        _WorkerState.function = pickle.loads(_WorkerState.function)
    result = _WorkerState.function(task)
    with NamedTemporaryFile(dir=_WorkerState.results_folder, delete=False) as file:
        pickle.dump(result, file)
    return Path(file.name)


def _exit_with_parent(parent_pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_pid)
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    system.kill_descendants(os.getpid())
    if _WorkerState.results_folder:
        shutil.rmtree(_WorkerState.results_folder, ignore_errors=True)
    os._exit(1)
