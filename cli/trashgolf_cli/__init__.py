"""The `trashgolf` command. Nothing here is a public Python interface."""

import gc


def main() -> int:
    # Importing makes many objects but no garbage, so `app.run` enables collection afterwards.
    gc.disable()
    try:
        from trashgolf_cli.app import run_with_exit_deadline  # noqa: PLC0415 - to catch an early Ctrl-C

        return run_with_exit_deadline()
    except KeyboardInterrupt:
        return 130  # the shell's status for Ctrl-C
