"""The `trashgolf` command. Nothing here is a public Python interface."""


def main() -> int:
    try:
        from trashgolf_cli.app import run  # noqa: PLC0415 - so that an early Ctrl-C is quiet too

        return run()
    except KeyboardInterrupt:
        return 130
