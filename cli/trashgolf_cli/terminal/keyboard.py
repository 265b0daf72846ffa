"""Reading single key presses from a terminal."""

import sys
from collections.abc import Callable
from contextlib import suppress

from trashgolf._util import is_terminal


def read_keys(on_key: Callable[[str], bool], redraw: Callable[[], None]) -> None:
    """Pass on each key by prompt_toolkit's name for it, until `on_key` returns False."""
    from prompt_toolkit import Application  # noqa: PLC0415 - slow, and seldom needed
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent  # noqa: PLC0415
    from prompt_toolkit.output import DummyOutput  # noqa: PLC0415

    bindings = KeyBindings()

    @bindings.add("<any>")
    def handle_key(event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        if key == "c-z":
            event.app.suspend_to_background()
        elif key == "c-c":
            event.app.exit(exception=KeyboardInterrupt)
        elif not on_key(getattr(key, "value", key)):
            event.app.exit()

    reader: Application[None] = Application(
        key_bindings=bindings, output=DummyOutput(), after_render=lambda _: redraw()
    )
    with suppress(EOFError):
        reader.run()


def discard_typed_ahead() -> None:
    """Discard anything typed ahead, since it may have been the answer to an earlier question."""
    if not is_terminal(sys.stdin):
        return
    if sys.platform == "win32":
        import msvcrt  # noqa: PLC0415 - only on Windows

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios  # noqa: PLC0415 - not on Windows

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
