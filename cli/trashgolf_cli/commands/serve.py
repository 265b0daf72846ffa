"""The `serve` command, which runs the server for playing in a browser."""

import sys
from io import StringIO
from typing import Annotated

import typer

import trashgolf as tg
from trashgolf._util import is_terminal, printable
from trashgolf_cli import options, output

_WHITE_ON_BLACK, _RESET = "\x1b[38;5;231;48;5;16m", "\x1b[0m"


def command(
    *,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let in phones and computers on your network.")
    ] = False,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Listen on this address alone.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")] = 4653,
    folders: Annotated[
        list[str] | None,
        typer.Option("--folder", metavar="DIR", help="Where tables and their replays are kept."),
    ] = None,
    pace: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            envvar="TRASHGOLF_PACE",
            help="The pause before a bot's move or a forced one; 0 for none.",
        ),
    ] = 0.9,
    as_json: options.JsonOption = False,
) -> None:
    """Play in a browser, alone or from phones in one room.

    It is plain HTTP, so use --lan only on a network that you trust.

    \b
    Examples:
      trashgolf serve
      trashgolf serve --lan
      trashgolf serve --port 0 --json
    """
    folder = options.single_path("--folder", folders)
    with tg.Server(lan=lan, host=host, port=port, folder=folder, pace=pace) as server:
        if as_json:
            output.print_json({"url": server.url, "urls": server.urls})
        else:
            _announce(server, lan)
        output.flush()
        server.wait()


def _announce(server: tg.Server, lan: bool) -> None:
    output.print_result(f"Open {server.url} in a browser.")
    if len(server.urls) > 2:  # the first is printed above, and the last is loopback
        output.print_note(f"If a phone cannot reach that, try {' or '.join(server.urls[1:-1])}")
    if lan and len(server.urls) == 1:
        output.warn("this computer is on no network; join one or start a hotspot, and start again")
    elif server.url.startswith(("http://127.", "http://[::1]")):
        output.print_note("Only this computer can reach it. To play from phones, add --lan.")
    elif is_terminal(sys.stdout) and output.supports_unicode(sys.stdout):
        _print_qr_code(server.url)
    output.print_note(
        f"Games are kept in {printable(str(server.folder))}. Ctrl-C stops the server."
    )


def _print_qr_code(url: str) -> None:
    """Print the code in fixed colours, since it would be inverted on a light background."""
    import segno  # noqa: PLC0415 - optional; the server has checked that it is installed

    qr_text = StringIO()
    segno.make_qr(url).terminal(qr_text, compact=True, border=2)
    for line in qr_text.getvalue().splitlines():
        output.print_result(f"{_WHITE_ON_BLACK}{line}{_RESET}")
