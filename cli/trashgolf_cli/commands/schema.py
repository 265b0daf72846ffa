"""The `schema` command, which prints a JSON Schema."""

from typing import Annotated

import orjson
import typer

import trashgolf as tg
from trashgolf_cli import options, output


def command(
    *,
    bot: Annotated[bool, typer.Option("--bot", help="The schema of what a bot is sent.")] = False,
    seat_log: Annotated[
        bool, typer.Option("--seat-log", help="The schema of a seat log's record.")
    ] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Print the JSON Schema of a replay's record.

    \b
    Examples:
      trashgolf schema > record.schema.json
      trashgolf schema --seat-log
    """
    if bot and seat_log:
        raise tg.InvalidArgument("give --bot or --seat-log, not both")
    orjson_option = 0 if as_json else orjson.OPT_INDENT_2
    output.print_result(
        orjson.dumps(tg.json_schema(bot=bot, seat_log=seat_log), option=orjson_option).decode()
    )
