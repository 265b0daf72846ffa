"""The `trashgolf` command. Nothing here is a public Python interface."""

import gc


def main() -> int:
    gc.disable()  # until the command is loaded: importing makes many objects, and no garbage
    try:
        from trashgolf_cli.app import run_and_exit  # noqa: PLC0415 - an early Ctrl-C is quiet too

        return run_and_exit()
    except KeyboardInterrupt:
        return 130
