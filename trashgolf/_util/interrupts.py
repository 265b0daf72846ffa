"""Ctrl-C handling: defer it while a file is written, and stop a user's code from ignoring it."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from time import monotonic
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_CLEANUP_SECONDS = 3  # a second Ctrl-C within this time is ignored, so that cleanup can finish


class _SignalState(threading.local):
    is_installed = False  # inside `handling_signals`
    is_deferring = False  # inside `deferring_interrupts`
    is_pending = False  # `interrupt` was deferred, and has yet to be raised
    interrupt: BaseException | None = None  # what the first signal's handler raised
    interrupted_at = 0.0
    sigint_handler: object = None


_state = _SignalState()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: vars(_state).clear())


@contextmanager
def handling_signals(trap_termination: bool = False) -> Iterator[None]:
    """Install our signal handlers. With `trap_termination`, SIGTERM and SIGHUP act as Ctrl-C."""
    if _state.is_installed or threading.current_thread() is not threading.main_thread():
        yield
        return
    previous_handlers = {}
    for signal_number in _SIGNALS:
        handler = signal.getsignal(signal_number)
        if trap_termination and handler == signal.SIG_DFL:
            handler = signal.default_int_handler
        if callable(handler):
            previous_handlers[signal_number] = signal.signal(
                signal_number, partial(_on_signal, os.getpid(), handler)
            )
    _state.is_installed, _state.sigint_handler = True, signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        for signal_number, handler in previous_handlers.items():
            signal.signal(signal_number, handler)
        vars(_state).clear()


def deferring_interrupts() -> AbstractContextManager[None]:
    """Delay an interrupt until the block ends."""
    return _set_deferring(True)


def allowing_interrupts() -> AbstractContextManager[None]:
    """Let an interrupt be raised at once, even inside `deferring_interrupts`."""
    return _set_deferring(False)


@contextmanager
def _set_deferring(is_deferring: bool) -> Iterator[None]:
    was_deferring, _state.is_deferring = _state.is_deferring, is_deferring
    try:
        _raise_pending()
        yield
    finally:
        _state.is_deferring = was_deferring
    _raise_pending()


def call_user_code(function: Callable[..., T], *arguments: object) -> T:
    """Call the function, and re-raise any interrupt that it caught."""
    previous_tracer = sys.gettrace()
    try:
        return function(*arguments)
    finally:
        _reinstall_sigint_handler()
        if _state.interrupt:
            sys.settrace(previous_tracer)
            raise _state.interrupt


def is_interrupt(error: BaseException) -> bool:
    return isinstance(error, KeyboardInterrupt) or error is _state.interrupt


def _raise_pending() -> None:
    if _state.interrupt and _state.is_pending and not _state.is_deferring:
        _state.is_pending = False
        raise _state.interrupt


def _reinstall_sigint_handler() -> None:
    """If a user's code has replaced our SIGINT handler, install one that also calls theirs."""
    if not callable(_state.sigint_handler):
        return
    if (user_handler := signal.getsignal(signal.SIGINT)) is not _state.sigint_handler:
        combined_handler = partial(_chain_handlers, user_handler, signal.default_int_handler)
        _state.sigint_handler = partial(_on_signal, os.getpid(), combined_handler)
        signal.signal(signal.SIGINT, _state.sigint_handler)


def _chain_handlers(
    user_handler: object, default_handler: Callable[..., object], *arguments: object
) -> None:
    """Call both SIGINT handlers, so that a user's code can add to Ctrl-C but not turn it off."""
    if callable(user_handler):
        user_handler(*arguments)
    default_handler(*arguments)


def _on_signal(
    owner_pid: int, handler: Callable[..., object], signal_number: int, frame: FrameType | None
) -> None:
    if os.getpid() != owner_pid:  # a forked child ends quietly, and leaves cleanup to its parent
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)
    try:
        handler(signal_number, frame)
    except BaseException as interrupt:
        if _state.interrupt is None:
            _state.interrupt, _state.interrupted_at = interrupt, monotonic()
            _state.is_pending = _state.is_deferring
            should_raise = not _state.is_deferring
        else:
            should_raise = _cleanup_timed_out()
        is_in_user_code = _keep_interrupting_user_code(frame)
        if is_in_user_code or should_raise:
            raise


def _cleanup_timed_out() -> bool:
    return monotonic() - _state.interrupted_at > _CLEANUP_SECONDS


def _keep_interrupting_user_code(frame: FrameType | None) -> bool:
    """Interrupt a user's code again if it catches the interrupt and carries on.

    This uses a trace function. Return False if no user's code is running.
    """
    user_frames = []
    while frame and frame.f_code is not call_user_code.__code__:
        user_frames.append(frame)
        frame = frame.f_back
    if frame is None:
        return False

    def trace_user_frame(_frame: FrameType, event: str, _argument: object) -> Any:
        # Code that is still handling an exception is given time to clean up.
        if event == "line" and (sys.exception() is None or _cleanup_timed_out()):
            raise KeyboardInterrupt
        return trace_user_frame

    def trace_new_frame(new_frame: FrameType, _event: str, _argument: object) -> Any:
        is_in_this_module = new_frame.f_globals is globals()
        return None if is_in_this_module else trace_user_frame

    sys.settrace(trace_new_frame)
    for user_frame in user_frames:
        user_frame.f_trace = trace_user_frame
    return True
