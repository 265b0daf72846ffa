"""Reading a script of moves or notes from `--moves`, `-m` or standard input."""

import sys
from collections.abc import Sequence

import trashgolf as tg
from trashgolf._util import is_terminal
from trashgolf_cli.failures import errors_located_in
from trashgolf_cli.paths import STANDARD_STREAM, source_of


def read_script(
    files: Sequence[str], moves: Sequence[str] | None, stdin_is_taken: bool
) -> tg.Script | None:
    """Read the script, or return None if the moves are to be typed at a prompt."""
    script = tg.Script()
    for file in files:
        with errors_located_in(file):
            script.add_file(source_of(file), file)
    for number, text in enumerate(moves or (), 1):
        script.add_text(text, f"-m number {number}" if len(moves or ()) > 1 else "-m")
    if not files and moves is None and not stdin_is_taken:
        if is_terminal(sys.stdin):
            return None
        script.add_stream(sys.stdin.buffer, STANDARD_STREAM)
    return script
