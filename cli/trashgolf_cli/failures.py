"""Turns errors into messages and exit statuses."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import typer

import trashgolf as tg
from trashgolf import render
from trashgolf._util import is_windows, printable, shorten
from trashgolf_cli import output

EXIT_BAD_CONTENT, EXIT_BAD_USAGE, EXIT_INTERRUPTED = 1, 2, 130

_USAGE_ERRORS = (tg.InvalidRules, tg.InvalidArgument, tg.MissingExtra)
_PATH_ERRORS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError)


class Failure(tg.TrashgolfError):
    """An error with the context that only the command has: the file, exit status and advice."""

    def __init__(
        self,
        cause: tg.TrashgolfError,
        *,
        path: str | None = None,
        line: int | None = None,
        exit_status: int | None = None,
        advice: str = "",
    ) -> None:
        super().__init__(cause.message)
        self.cause = cause
        self.path = path and printable(path)
        self.line = line or getattr(cause, "line", None)
        self.exit_status = exit_status or (
            EXIT_BAD_USAGE if isinstance(cause, _USAGE_ERRORS) else EXIT_BAD_CONTENT
        )
        self.advice = advice

    def __str__(self) -> str:
        location = ":".join(str(part) for part in (self.path, self.line) if part)
        code = self.cause.code if isinstance(self.cause, tg.ReplayError) else ""
        return ": ".join(part for part in (location, code, self.message) if part)

    def to_dict(self) -> dict[str, Any]:
        details = {"path": self.path, "line": self.line, "advice": self.advice}
        return self.cause.to_dict() | {key: value for key, value in details.items() if value}


def no_replay_error() -> Failure:
    return Failure(tg.InvalidArgument("no replay was found"), exit_status=EXIT_BAD_CONTENT)


@contextmanager
def errors_located_in(path: str, exit_status: int | None = None) -> Iterator[None]:
    """Add this path, and the exit status if one is given, to any error about the file's content."""
    try:
        yield
    except (tg.ReplayError, tg.InvalidInput) as error:
        has_too_many_games = error.code == "several"
        raise Failure(
            error, path=path, exit_status=EXIT_BAD_USAGE if has_too_many_games else exit_status
        ) from None


def report_error(error: tg.TrashgolfError | typer.TyperException | OSError) -> int:
    """Print the error, and return the exit status."""
    failure = as_failure(error)
    output.flush_or_discard_stdout()
    if not is_closed_pipe(error):  # a closed pipe, as with `| head`, needs no message
        with suppress(OSError):
            print_error(failure)
    output.flush_or_discard_stdout()
    return failure.exit_status


def is_closed_pipe(error: BaseException) -> bool:
    if is_windows() and isinstance(error, OSError) and error.errno == errno.EINVAL:
        # Windows reports a closed pipe as EINVAL. A `Journal` puts this name on a stream's errors.
        return error.filename in {None, "the replay's stream"}
    return isinstance(error, BrokenPipeError)


def print_error(failure: Failure) -> None:
    print_trace(getattr(failure.cause, "trace", ""))
    if output.wants_json():
        output.print_json({"error": failure.to_dict()})
    else:
        output.print_note(f"error: {failure}")
    if failure.advice and (not output.wants_json() or failure.cause.code == "bot"):
        output.print_note(failure.advice)


def print_trace(trace: str) -> None:
    """Print the traceback from a user's bot or house rule, if there is one."""
    if trace:
        output.print_note("\n".join(map(printable, trace.rstrip("\n").split("\n"))))


def as_failure(
    error: tg.TrashgolfError | typer.TyperException | OSError, path: str | None = None
) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, tg.TrashgolfError):
        return Failure(error, path=path)
    if isinstance(error, OSError):
        cause = tg.TrashgolfError(printable(error.strerror or str(error)))
        cause.code = "file"
        path = os.fsdecode(error.filename) if error.filename else path
        exit_status = EXIT_BAD_USAGE if isinstance(error, _PATH_ERRORS) else EXIT_BAD_CONTENT
        return Failure(cause, path=path, exit_status=exit_status)
    context = getattr(error, "ctx", None)
    advice = f"See: {context.command_path if context else 'trashgolf'} --help"
    message = shorten(" ".join(error.format_message().split()), 300)
    option = getattr(error, "option_name", "")
    rule_name = option.lstrip("-").replace("-", "_")
    if any(rule_name in render.option_names(game) for game in tg.GAMES):
        message = f"No such option: {option}; a rule is set as in -r {rule_name}=VALUE"
    if option == "--plugin":
        message = "--plugin goes before the command, as in: trashgolf --plugin FILE.py play golf"
    return Failure(tg.InvalidArgument(message), advice=advice)
