"""The files given to `--plugin`, which a printed command must load too."""

from collections.abc import Iterable

import trashgolf as tg
from trashgolf._util import shell_word
from trashgolf_cli import output
from trashgolf_cli.failures import EXIT_BAD_USAGE, Failure
from trashgolf_cli.paths import user_path

_loaded: list[str] = []


def load(paths: Iterable[str]) -> None:
    _loaded[:] = map(user_path, paths)
    for path in _loaded:
        try:
            with output.bot_prints_to_stderr():
                tg.load_plugin(path)
        except tg.HouseRuleError as error:
            raise Failure(error, status=EXIT_BAD_USAGE) from None


def program() -> str:
    """How a printed command starts."""
    return " ".join(["trashgolf", *(f"--plugin {shell_word(path)}" for path in _loaded)])
