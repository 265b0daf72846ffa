"""Reading from the keyboard: whole lines with completion, or single key presses."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from trashgolf._util import is_terminal


def read_line(prompt: str, completions: Sequence[str]) -> str | None:
    """Read a line, in lower case with single spaces. Return None at the end of input."""
    prompt = prompt.encode(sys.stderr.encoding, "backslashreplace").decode(sys.stderr.encoding)
    try:
        if is_terminal(sys.stdout) and is_terminal(sys.stderr):
            _set_completions(completions)
            line = input(prompt)
        else:
            # `input` would put the prompt among the results.
            print(prompt, end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):
                raise EOFError
    except EOFError:
        print(file=sys.stderr)
        return None
    except UnicodeDecodeError:
        return "\ufffd"
    return " ".join(line.lower().split())


def _set_completions(words: Sequence[str]) -> None:
    def complete(prefix: str, index: int) -> str | None:
        matches = [word for word in words if word.startswith(prefix.lower())]
        return matches[index] if index < len(matches) else None

    with suppress(ImportError):  # Windows has no readline, and its console edits lines itself
        import readline  # noqa: PLC0415

        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
        readline.set_completer_delims("")
        readline.set_completer(complete)


def read_keys(on_key: Callable[[str], bool], redraw: Callable[[], None]) -> None:
    """Call `on_key` with each key's name in prompt_toolkit, until it returns False."""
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

    application: Application[None] = Application(
        key_bindings=bindings, output=DummyOutput(), after_render=lambda _: redraw()
    )
    with suppress(EOFError):
        application.run()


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
