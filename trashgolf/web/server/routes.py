"""The server's HTTP routes. They serve its own pages, and may change in any release."""

import asyncio
from io import BytesIO
from urllib.parse import urlsplit

import orjson
import segno
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf.web.page import build_page, content_security_policy
from trashgolf.web.pictures import Json, result_text
from trashgolf.web.server import commands, limits
from trashgolf.web.server.addresses import ServerAddresses, is_loopback
from trashgolf.web.server.config import MAX_SEATS, Visitor, hash_secret, new_secret, parse_rules
from trashgolf.web.server.guard import GuardMiddleware
from trashgolf.web.server.home_form import rules_form, setup_choices
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.live_table import LiveTable, house_rule_refusal
from trashgolf.web.server.registry import TableRegistry
from trashgolf.web.server.requests import CommandRequest, RequestBody, read_body
from trashgolf.web.server.stream import EventStreamResponse
from trashgolf.web.server.turn_pictures import hint_picture

_COOKIE_SECONDS = 365 * 24 * 3600


def build_application(tables: TableRegistry, addresses: ServerAddresses) -> ASGIApp:
    home_page = _html_response("home", build_page("home", "trashgolf", setup_choices()))
    table_page = _html_response("table", build_page("table", "trashgolf", None))
    routes = [  # `code` identifies a table, and `number` is one of its games, from 1
        Route("/", home_page, methods=["GET"]),
        Route("/rules", _preview_rules, methods=["POST"]),
        Route("/t", _new_table, methods=["POST"]),
        Route("/t/{code}", table_page, methods=["GET"]),
        Route("/t/{code}/stream", _stream),
        Route("/t/{code}/invitation.svg", _qr_code),
        Route("/t/{code}/{number}/replay", _replay),
        Route("/t/{code}/{number}/review", _review),
        Route("/t/{code}/{number}/scorecard", _scorecard),
        Route("/t/{code}/settings", _settings),
        Route("/t/{code}/heartbeat", _heartbeat, methods=["POST"]),
        Route("/t/{code}/hint", _hint, methods=["POST"]),
        Route("/t/{code}/{command}", _run_command, methods=["POST"]),
    ]
    error_handlers = {tg.TrashgolfError: _error_response}
    app = Starlette(
        routes=routes, exception_handlers=error_handlers, max_body_size=limits.MAX_BODY_BYTES
    )
    app.state.tables, app.state.addresses = tables, addresses
    return GuardMiddleware(app, addresses.host_names)


async def _preview_rules(request: Request) -> Response:
    body = await _receive_body(request)
    player_count = min(body.bots + 1, MAX_SEATS)
    rules = parse_rules(body.game, [*body.rules], player_count)
    return JSONResponse(rules_form(body.game, rules))


async def _new_table(request: Request) -> Response:
    """Create a table. With bots the game starts at once, and otherwise it waits for people."""
    secret = new_secret()
    command_request = CommandRequest(
        _visitor(request), await _receive_body(request), new_browser_id=hash_secret(secret)
    )
    config = commands.new_config(command_request)
    code = await request.app.state.tables.add(config)
    if len(config.seats) > 1:
        async with (await request.app.state.tables.get(code)).lock_for_change() as session:
            session.deal()
    return _with_cookie(JSONResponse({"path": f"/t/{code}"}), code, secret)


async def _run_command(request: Request) -> Response:
    """Run a command. A visitor who joins or asks for a seat is given a new secret."""
    if (handler := commands.COMMANDS.get(request.path_params["command"])) is None:
        raise Refusal(404, "a table cannot be asked that")
    body, secret, table = await _receive_body(request), new_secret(), await _get_table(request)
    async with table.lock_for_change() as session:
        new_browser_id = hash_secret(secret)
        visitor, present_visitors = _visitor(request), table.connections.visitors
        handler(session, CommandRequest(visitor, body, present_visitors, new_browser_id))
        was_id_assigned = session.config.is_participant(Visitor(new_browser_id, new_browser_id))
    response = JSONResponse({})
    return (
        _with_cookie(response, request.path_params["code"], secret) if was_id_assigned else response
    )


async def _heartbeat(request: Request) -> Response:
    (await _get_table(request)).connections.heartbeat((await _receive_body(request)).page_id)
    return JSONResponse({})


async def _settings(request: Request) -> Response:
    """The table's settings, which the home page's form needs in order to change them."""
    async with (await _get_table(request)).lock_for_reading() as session:
        config = session.config
        settings = {
            "game": config.game,
            "rules": config.rule_texts,
            "hints": config.allows_hints,
            "manual": config.people_make_forced_moves,
            "memory": config.hides_peeked_cards,
            "bots": max(len(config.seats) - 1, 0),
        }
        return JSONResponse(settings)


async def _hint(request: Request) -> Response:
    command_request = CommandRequest(_visitor(request), await _receive_body(request))
    table = await _get_table(request)
    async with table.lock_for_reading() as session:
        view = commands.view_for_hint(session, command_request)
        state_version, shows_peeked_cards = session.state_version, session.shows_peeked_cards
    return JSONResponse(
        hint_picture(view, await table.hint(state_version, view), shows_peeked_cards)
    )


async def _stream(request: Request) -> Response:
    table, page_id = await _get_table(request), request.query_params.get("page", "")
    return EventStreamResponse(
        request.app.state.tables, table, _visitor(request), page_id, _invitation(request)
    )


async def _qr_code(request: Request) -> Response:
    await _get_table(request)
    svg = BytesIO()
    qr_code = await asyncio.to_thread(segno.make_qr, _invitation(request)["url"])
    qr_code.save(svg, kind="svg", light="#fff", omitsize=True)
    return Response(svg.getvalue(), media_type="image/svg+xml")


async def _replay(request: Request) -> Response:
    """Send a replay as .txt, since over plain HTTP Chromium blocks a .jsonl download."""
    number, game = await _finished_game(request)
    file_name = f"{game.game}-{request.path_params['code']}-{number}.jsonl.txt"
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return PlainTextResponse(game.dumps(), headers=headers)


async def _review(request: Request) -> Response:
    number, game = await _finished_game(request)
    return _html_response("viewer", await (await _get_table(request)).review(number, game))


async def _scorecard(request: Request) -> Response:
    _, game = await _finished_game(request)
    return JSONResponse(
        {
            "names": [printable(name) for name in game.players],
            "scores": game.scores,
            "totals": game.totals,
            "total_label": render.rulebook_for(game.rules).total_label,
            "result": f"{game.game.capitalize()}. {result_text(game)}",
        }
    )


async def _finished_game(request: Request) -> tuple[int, tg.Game]:
    number_text = request.path_params["number"]
    async with (await _get_table(request)).lock_for_reading() as session:
        if number_text not in map(str, range(1, session.finished_game_count + 1)):
            raise Refusal(403, "a replay shows every card, so it is kept until the game is over")
        path = session.replay_path(int(number_text))
    try:
        return int(number_text), await asyncio.to_thread(tg.load, path)
    except OSError:
        raise Refusal(404, "that replay is no longer in the server's folder") from None


async def _get_table(request: Request) -> LiveTable:
    tables: TableRegistry = request.app.state.tables
    return await tables.get(request.path_params["code"])


def _visitor(request: Request) -> Visitor:
    secrets = (request.cookies.get(f"trashgolf-{name}", "") for name in ("seat", "host"))
    return Visitor(*map(hash_secret, secrets))


async def _receive_body(request: Request) -> RequestBody:
    try:
        async with asyncio.timeout(limits.BODY_TIMEOUT_SECONDS):
            body = orjson.loads(await request.body())
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "the request did not arrive whole") from None
    except orjson.JSONDecodeError:
        body = None
    if not isinstance(body, dict):
        raise Refusal(400, "a request is one JSON object")
    return read_body(body)


def _invitation(request: Request) -> Json:
    """The link to hand out. It uses the network address even if the host is on 127.0.0.1."""
    base_url = str(request.base_url)
    if is_loopback(request.url.hostname or ""):
        base_url = request.app.state.addresses.urls[0]
    is_local = is_loopback(urlsplit(base_url).hostname or "")
    return {"url": f"{base_url}t/{request.path_params['code']}", "is_local": is_local}


def _html_response(page_name: str, text: str) -> Response:
    policy = f"{content_security_policy(page_name)}; frame-ancestors 'none'"
    return HTMLResponse(text, headers={"Content-Security-Policy": policy})


def _with_cookie(response: Response, code: str, secret: str) -> Response:
    response.set_cookie(
        "trashgolf-seat",
        secret,
        _COOKIE_SECONDS,
        path=f"/t/{code}",
        httponly=True,
        samesite="strict",
    )
    return response


async def _error_response(request: Request, error: Exception) -> Response:
    assert isinstance(error, tg.TrashgolfError)
    if isinstance(error, tg.HouseRuleError):
        error = house_rule_refusal(error)
    status = getattr(error, "status", 409 if isinstance(error, tg.IllegalAction) else 400)
    if "text/html" in request.headers.get("accept", ""):  # a person has followed a link
        return PlainTextResponse(f"Sorry: {error.message}.", status)
    return JSONResponse({"error": error.to_dict()}, status)
