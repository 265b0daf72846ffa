"""The command as a real process."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

from support import COMMAND


def run(*words, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
    return subprocess.run([*COMMAND, *words], stderr=subprocess.PIPE, timeout=60, **options)


@contextmanager
def start(*words):
    """It is killed on the way out, so that a test that fails does not hang."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *words], start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_games(folder):
    return any(path.stat().st_size for path in folder.glob("*.partial"))


def disk_of(size):
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        # Python would leave truncated .pyc files behind, which break every later import.
        "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    }
