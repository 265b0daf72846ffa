"""Printing: results go to standard output, and everything else to standard error."""

import io
import json
import locale
import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, redirect_stdout, suppress
from typing import IO, Any, TextIO

import orjson

from trashgolf._util import is_terminal


class _OutputState:
    as_json = False
    stdout_carries_file = False


def reset(as_json: bool) -> None:
    """Reset the state for a new command, and make the standard streams safe to use."""
    _OutputState.as_json, _OutputState.stdout_carries_file = as_json, False
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell, as with >&-
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def wants_json() -> bool:
    return _OutputState.as_json


def claim_stdout() -> IO[bytes]:
    """Use standard output for a file's bytes. Other results then go to standard error."""
    _OutputState.stdout_carries_file = True
    return sys.stdout.buffer


def _send_stray_stdout_to_stderr() -> None:
    """Point descriptor 1 at stderr, as a bot may write to it. `sys.stdout` keeps the real one."""
    stdout = sys.stdout
    if not is_terminal(stdout) and sys.__stdout__ is sys.stdout:
        stdout.flush()
        sys.stdout = open(os.dup(1), "w", encoding=stdout.encoding, errors=stdout.errors)  # noqa: SIM115
        os.dup2(2, 1)


def result_stream() -> TextIO:
    return sys.stderr if _OutputState.stdout_carries_file else sys.stdout


def print_result(text: str = "") -> None:
    result_stream().write(text + "\n")


def print_json(value: Mapping[str, Any]) -> None:
    result_stream().write(json_line(value))


def json_line(value: Mapping[str, Any]) -> str:
    """The value as a line of ASCII JSON, which is safe in any encoding and has no U+2028."""
    with suppress(orjson.JSONEncodeError):  # it refuses huge integers and broken Unicode
        if (line := orjson.dumps(value)).isascii():
            return line.decode() + "\n"
    return json.dumps(value, separators=(",", ":")) + "\n"


def print_note(text: str) -> None:
    sys.stdout.flush()  # keeps the order where both streams go to one place
    print(text, file=sys.stderr, flush=True)


def warn(text: str) -> None:
    print_note(f"warning: {text}")


def supports_unicode(stream: TextIO) -> bool:
    """Whether the stream and the locale both use UTF. Python writes UTF-8 even in the C locale."""
    encodings = [stream.encoding] if os.name == "nt" else [stream.encoding, locale.getencoding()]
    return all(encoding.lower().startswith("utf") for encoding in encodings)


def flush() -> None:
    sys.stdout.flush()


def flush_or_discard_stdout() -> None:
    """Flush standard output, or discard it on failure, so that Python reports no error at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def protect_stdout(out_path: str | None) -> None:
    """Keep bots' output off standard output. If `out_path` is `-`, keep results off it too."""
    _send_stray_stdout_to_stderr()
    if out_path == "-":
        claim_stdout()


def redirect_bot_output() -> AbstractContextManager[TextIO]:
    """What a Python bot prints is not a result, so it goes to standard error."""
    return redirect_stdout(sys.stderr)
