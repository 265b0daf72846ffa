"""Using an existing Dask cluster as the executor for `--scheduler`."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import trashgolf as tg
from trashgolf._util import quote, shorten
from trashgolf.errors import ClusterError, missing_extra_error, wrong_release_error

_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60
_POLL_SECONDS = 1
_MAX_TASKS_AT_ONCE = 1024
_MAX_ERROR_LENGTH = 200


@contextmanager
def cluster_executor(address: str, warn: Callable[[str], object]) -> Iterator[tuple[Executor, int]]:
    """Yield the cluster's executor, and how many tasks it can run at once. `warn` gets warnings."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise missing_extra_error("--scheduler", "cluster") from None
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # they log tracebacks of their own
    scheduler_text = f"the Dask scheduler at {quote(address)}"
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        cause = shorten(str(error), _MAX_ERROR_LENGTH)
        raise ClusterError(f"cannot reach {scheduler_text}: {cause}") from None
    executor = _MonitoredExecutor(client)
    with client, _monitoring(executor, scheduler_text, warn):
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise ClusterError(
                f"{scheduler_text} has no workers; start one with dask worker"
            ) from None
        _check_worker_versions(client)
        try:
            thread_count = sum(client.nthreads().values())
            yield executor, min(thread_count, _MAX_TASKS_AT_ONCE) or 1
        except tg.TrashgolfError:
            raise
        except Exception as error:
            if client.status != "running":
                raise ClusterError(f"the connection to {scheduler_text} was lost") from error
            if isinstance(error, OSError):
                raise
            _check_worker_versions(client)  # a worker that joined later may have another version
            cause = shorten(f"{type(error).__name__}: {error}", _MAX_ERROR_LENGTH)
            raise ClusterError(f"{scheduler_text} gave up on a batch: {cause}") from error


def _check_worker_versions(client: Any) -> None:
    # Send an expression, since a worker with another release may lack our functions.
    expression = "__import__('trashgolf').__version__"
    for worker, version in client.run(eval, expression, on_error="return").items():
        if isinstance(version, Exception):
            cause = shorten(str(version), _MAX_ERROR_LENGTH)
            raise ClusterError(f"the worker {worker} cannot load trashgolf: {cause}")
        if version != tg.__version__:
            raise wrong_release_error(worker, shorten(str(version)), tg.__version__)


class _MonitoredExecutor(Executor):
    """An executor that tracks its futures, as Dask may never finish one if it is disconnected."""

    def __init__(self, client: Any) -> None:
        self.client = client
        # Dask would otherwise merge equal calls, and a bot need not be repeatable.
        self._dask_executor: Executor = client.get_executor(pure=False)
        self._futures: list[Future[Any]] = []

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = self._dask_executor.submit(function, *args, **kwargs)
        self._futures = [*(other for other in self._futures if not other.done()), future]
        return future

    def fail_tasks_if_disconnected(self) -> None:
        futures = self._futures  # `submit` may replace the list from another thread
        if self.client.status == "running":
            return
        for future in futures:
            with suppress(InvalidStateError):
                future.set_exception(ConnectionError())


@contextmanager
def _monitoring(
    executor: _MonitoredExecutor, scheduler_text: str, warn: Callable[[str], object]
) -> Iterator[None]:
    is_done = threading.Event()

    def monitor() -> None:
        had_workers = True
        while not is_done.wait(_POLL_SECONDS):
            executor.fail_tasks_if_disconnected()
            with suppress(Exception):  # the main thread reports a lost scheduler
                has_workers = bool(executor.client.nthreads())
                if had_workers and not has_workers:
                    advice = "Ctrl-C keeps what is finished"
                    warn(f"{scheduler_text} has no workers; waiting for one ({advice})")
                had_workers = has_workers

    threading.Thread(target=monitor, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()
