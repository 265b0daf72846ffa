"""The `trashgolf` command. Nothing here is a public Python interface."""


def main() -> int:
    try:
        from trashgolf_cli.app import run_and_leave  # noqa: PLC0415 - an early Ctrl-C is quiet too

        return run_and_leave()
    except KeyboardInterrupt:
        return 130
