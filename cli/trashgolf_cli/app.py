"""The Typer application, and the one place where a failure becomes an exit status."""

import gc
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf._util import handling_signals, kill_descendants
from trashgolf_cli import failures, output, plugins

COMMAND_NAMES = (
    *("play", "serve", "replay", "validate", "score", "record", "hint", "analyze"),
    *("simulate", "league", "export", "rules", "schema"),
)
_EXIT_TIMEOUT_SECONDS = 5


def _show_version(is_requested: bool) -> None:
    if is_requested:
        output.print_result(f"trashgolf {tg.__version__}")
        raise typer.Exit


def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
    plugin: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Load your own house rules from a Python file."),
    ] = None,
) -> None:
    """Play, replay, validate and score the card games Golf, Trash and Garbage.

    \b
    Examples:
      trashgolf play golf --vs greedy -o game.jsonl
      trashgolf serve --lan
      trashgolf replay game.jsonl
      trashgolf rules trash

    Exit status: 0 done, 1 the content is wrong, 2 the call is wrong, 130 interrupted.
    """
    plugins.load(plugin or ())


def build_app(command_names: Iterable[str] = COMMAND_NAMES) -> typer.Typer:
    app = typer.Typer(
        name="trashgolf",
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    for name in command_names:
        app.command(name)(import_module(f"trashgolf_cli.commands.{name}").command)
    return app


def run(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    args = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    output.reset(as_json="--json" in args)
    # Loading only the command that was asked for halves the start-up time.
    app = build_app(args[:1] if args[0] in COMMAND_NAMES else COMMAND_NAMES)
    command = typer.main.get_command(app)
    if not gc.isenabled():  # `__init__.py` turned it off, to import faster
        gc.freeze()  # so that later collections skip the objects that importing made
        gc.enable()
    try:
        # Passing the arguments stops Typer from expanding wildcards in seeds and names on Windows.
        with handling_signals(trap_termination=True):
            status = command.main(args, prog_name="trashgolf", standalone_mode=False)
        output.flush()
    except (tg.TrashgolfError, typer.TyperException, OSError) as error:
        return failures.report_error(error)
    except typer.Abort:
        return failures.EXIT_INTERRUPTED
    return status if isinstance(status, int) else 0


def run_with_exit_deadline() -> int:
    """Call `run`, and start a timer that forces the exit if a bot's threads delay it."""
    status = failures.EXIT_INTERRUPTED

    def force_exit() -> None:
        kill_descendants(os.getpid())
        main_thread = threading.main_thread()
        if any(not thread.daemon and thread is not main_thread for thread in threading.enumerate()):
            output.flush_or_discard_stdout()
            output.warn("a thread that a bot left running was cut off")
            os._exit(status)

    try:
        status = run()
    finally:
        timer = threading.Timer(_EXIT_TIMEOUT_SECONDS, force_exit)
        timer.daemon = True
        timer.start()
    return status
