"""Loading the `--plugin` files, and remembering them for the commands that are printed."""

from collections.abc import Iterable

import trashgolf as tg
from trashgolf._util import shell_quote
from trashgolf_cli import output
from trashgolf_cli.failures import EXIT_BAD_USAGE, Failure
from trashgolf_cli.paths import normalize_path

_plugin_paths: list[str] = []


def load(paths: Iterable[str]) -> None:
    _plugin_paths[:] = map(normalize_path, paths)
    for path in _plugin_paths:
        try:
            with output.redirect_bot_output():
                tg.load_plugin(path)
        except tg.HouseRuleError as error:
            raise Failure(error, exit_status=EXIT_BAD_USAGE) from None


def command_prefix() -> str:
    """The start of a printed command: `trashgolf` and its `--plugin` options."""
    return " ".join(["trashgolf", *(f"--plugin {shell_quote(path)}" for path in _plugin_paths)])
