"""The one handling of Ctrl-C: put off while a file is written, and never lost in a user's code."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_SIGNALS = [
    getattr(signal, f"SIG{n}") for n in ("INT", "TERM", "HUP") if hasattr(signal, f"SIG{n}")
]
_CLEANUP_SECONDS = 3  # a second Ctrl-C any sooner would only spoil the tidying up


class _SignalState(threading.local):
    is_on = is_deferring = is_deferred = False
    interrupt: BaseException | None = None
    interrupted_at = 0.0
    on_ctrl_c: object = None


_state = _SignalState()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: vars(_state).clear())


@contextmanager
def handling_signals(kills_too: bool = False) -> Iterator[None]:
    """Install our signal handlers. With `kills_too`, `kill` and a closed terminal act as Ctrl-C."""
    if _state.is_on or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = {}
    for number in _SIGNALS:
        handler = signal.getsignal(number)
        if kills_too and handler == signal.SIG_DFL:
            handler = signal.default_int_handler
        if callable(handler):
            before[number] = signal.signal(number, partial(_on_signal, os.getpid(), handler))
    _state.is_on, _state.on_ctrl_c = True, signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        vars(_state).clear()


@contextmanager
def deferred(is_deferring: bool = True) -> Iterator[None]:
    """Put off an interrupt until the block ends. `deferred(False)` lets it through again within."""
    before, _state.is_deferring = _state.is_deferring, is_deferring
    try:
        _raise_deferred()
        yield
    finally:
        _state.is_deferring = before
    _raise_deferred()


def call_users_code(function: Callable[..., T], *arguments: object) -> T:
    """Call it, and raise any interrupt that it swallowed."""
    tracer = sys.gettrace()
    try:
        return function(*arguments)
    finally:
        if callable(_state.on_ctrl_c) and signal.getsignal(signal.SIGINT) is not _state.on_ctrl_c:
            both = partial(_call_both, signal.getsignal(signal.SIGINT), signal.default_int_handler)
            _state.on_ctrl_c = partial(_on_signal, os.getpid(), both)
            signal.signal(signal.SIGINT, _state.on_ctrl_c)
        if _state.interrupt:
            sys.settrace(tracer)
            raise _state.interrupt


def is_interrupt(error: BaseException) -> bool:
    return isinstance(error, KeyboardInterrupt) or error is _state.interrupt


def _raise_deferred() -> None:
    if _state.interrupt and _state.is_deferred and not _state.is_deferring:
        _state.is_deferred = False
        raise _state.interrupt


def _call_both(theirs: object, ours: Callable[..., object], *arguments: object) -> None:
    """A user's code may add to what Ctrl-C does, but not turn it off."""
    if callable(theirs):
        theirs(*arguments)
    ours(*arguments)


def _on_signal(
    owner: int, handler: Callable[..., object], number: int, frame: FrameType | None
) -> None:
    if os.getpid() != owner:  # a forked child ends quietly, and leaves the tidying to its parent
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    try:
        handler(number, frame)
    except BaseException as interrupt:
        if _state.interrupt is None:
            _state.interrupt, _state.interrupted_at = interrupt, monotonic()
            _state.is_deferred = _state.is_deferring
            is_due = not _state.is_deferring
        else:
            is_due = _is_overdue()
        if _interrupt_users_code(frame) or is_due:
            raise


def _is_overdue() -> bool:
    return monotonic() - _state.interrupted_at > _CLEANUP_SECONDS


def _interrupt_users_code(frame: FrameType | None) -> bool:
    """If a user's code is running, interrupt it again should it go on after a bare `except:`."""
    frames = []
    while frame and frame.f_code is not call_users_code.__code__:
        frames.append(frame)
        frame = frame.f_back
    if frame is None:
        return False

    def on_step(_frame: FrameType, event: str, _argument: object) -> Any:
        if event == "line" and (sys.exception() is None or _is_overdue()):  # it has tidied up
            raise KeyboardInterrupt
        return on_step

    sys.settrace(lambda called, *_: None if called.f_globals is globals() else on_step)
    for running in frames:
        running.f_trace = on_step
    return True
