"""An existing Dask cluster as an executor for `simulate`."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from importlib import import_module

from trashgolf.errors import TrashgolfError, missing_extra
from trashgolf.text import quote, shorten

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class ClusterError(TrashgolfError):
    code = "cluster"


@contextmanager
def cluster_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield the cluster's executor, and how many tasks it can run at once."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise missing_extra("--scheduler", "cluster") from None
    where = f"the Dask scheduler at {quote(address)}"
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise ClusterError(f"cannot reach {where}: {shorten(str(error), 200)}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(f"{where} has no workers; start one with dask worker") from None
        try:
            # Dask would otherwise merge equal calls, and a bot need not be repeatable.
            yield client.get_executor(pure=False), min(sum(client.nthreads().values()), 1024) or 1
        except (distributed.KilledWorker, CancelledError) as error:
            raise ClusterError(f"{where} gave up on a batch: {shorten(str(error), 200)}") from None
        except ImportError as error:
            raise ClusterError(f"a worker lacks a package: {shorten(str(error), 200)}") from None
