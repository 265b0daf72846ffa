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
from trashgolf.web.server.guard import GuardMiddleware
from trashgolf.web.server.home_form import rules_form, setup_choices
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.live_table import LiveTable, house_rule_http_error
from trashgolf.web.server.registry import TableRegistry
from trashgolf.web.server.requests import CommandRequest, RequestBody, parse_body
from trashgolf.web.server.stream import EventStreamResponse
from trashgolf.web.server.table_state import MAX_SEATS, parse_rules
from trashgolf.web.server.turn_pictures import hint_picture
from trashgolf.web.server.visitors import Visitor, hash_secret, new_secret

_COOKIE_SECONDS = 365 * 24 * 3600


def build_application(registry: TableRegistry, addresses: ServerAddresses) -> ASGIApp:
    home_page = _html_response("home", build_page("home", "trashgolf", setup_choices()))
    table_page = _html_response("table", build_page("table", "trashgolf", None))
    routes = [
        Route("/", home_page, methods=["GET"]),
        Route("/rules", _preview_rules, methods=["POST"]),
        Route("/t", _new_table, methods=["POST"]),
        Route("/t/{table_code}", table_page, methods=["GET"]),
        Route("/t/{table_code}/stream", _stream),
        Route("/t/{table_code}/invitation.svg", _qr_code),
        Route("/t/{table_code}/{game_number}/replay", _replay),
        Route("/t/{table_code}/{game_number}/review", _review),
        Route("/t/{table_code}/{game_number}/scorecard", _scorecard),
        Route("/t/{table_code}/settings", _settings),
        Route("/t/{table_code}/heartbeat", _heartbeat, methods=["POST"]),
        Route("/t/{table_code}/hint", _hint, methods=["POST"]),
        Route("/t/{table_code}/{command}", _run_command, methods=["POST"]),
    ]
    error_handlers = {tg.TrashgolfError: _error_response}
    app = Starlette(
        routes=routes, exception_handlers=error_handlers, max_body_size=limits.MAX_BODY_BYTES
    )
    app.state.registry, app.state.addresses = registry, addresses
    return GuardMiddleware(app, addresses.host_names)


async def _preview_rules(request: Request) -> Response:
    body = await _receive_body(request)
    player_count = min(body.bot_count + 1, MAX_SEATS)
    rules = parse_rules(body.game, [*body.rules], player_count)
    return JSONResponse(rules_form(body.game, rules))


async def _new_table(request: Request) -> Response:
    """Create a table. With bots the game starts at once, and otherwise it waits for people."""
    secret = new_secret()
    command_request = CommandRequest(
        _visitor(request), await _receive_body(request), new_browser_id=hash_secret(secret)
    )
    state = commands.new_table_state(command_request)
    table_code = await request.app.state.registry.add(state)
    if len(state.seats) > 1:
        async with (await request.app.state.registry.get(table_code)).lock_for_change() as session:
            session.deal()
    return _with_cookie(JSONResponse({"path": f"/t/{table_code}"}), table_code, secret)


async def _run_command(request: Request) -> Response:
    """Run a command. A visitor who joins or asks for a seat is given a new secret."""
    if (handler := commands.COMMANDS.get(request.path_params["command"])) is None:
        raise HttpError(404, "a table cannot be asked that")
    body, secret, table = await _receive_body(request), new_secret(), await _get_table(request)
    async with table.lock_for_change() as session:
        new_browser_id = hash_secret(secret)
        visitor, present_visitors = _visitor(request), table.connections.visitors
        handler(session, CommandRequest(visitor, body, present_visitors, new_browser_id))
        was_id_assigned = session.state.is_participant(Visitor(new_browser_id, new_browser_id))
    response = JSONResponse({})
    return (
        _with_cookie(response, request.path_params["table_code"], secret)
        if was_id_assigned
        else response
    )


async def _heartbeat(request: Request) -> Response:
    (await _get_table(request)).connections.record_heartbeat((await _receive_body(request)).page_id)
    return JSONResponse({})


async def _settings(request: Request) -> Response:
    """The table's settings, which the home page's form needs in order to change them."""
    async with (await _get_table(request)).lock_for_reading() as session:
        state = session.state
        settings = {
            "game": state.game_name,
            "rules": state.rule_texts,
            "allows_hints": state.allows_hints,
            "people_make_forced_moves": state.people_make_forced_moves,
            "hides_peeked_cards": state.hides_peeked_cards,
            "bot_count": max(len(state.seats) - 1, 0),
        }
        return JSONResponse(settings)


async def _hint(request: Request) -> Response:
    command_request = CommandRequest(_visitor(request), await _receive_body(request))
    table = await _get_table(request)
    async with table.lock_for_reading() as session:
        view = commands.view_for_hint(session, command_request)
        state_version, shows_peeked_cards = session.state_version, session.shows_peeked_cards
    return JSONResponse(
        hint_picture(view, await table.get_hint(state_version, view), shows_peeked_cards)
    )


async def _stream(request: Request) -> Response:
    table, page_id = await _get_table(request), request.query_params.get("page", "")
    return EventStreamResponse(
        request.app.state.registry, table, _visitor(request), page_id, _invitation(request)
    )


async def _qr_code(request: Request) -> Response:
    await _get_table(request)
    svg = BytesIO()
    qr_code = await asyncio.to_thread(segno.make_qr, _invitation(request)["url"])
    qr_code.save(svg, kind="svg", light="#fff", omitsize=True)
    return Response(svg.getvalue(), media_type="image/svg+xml")


async def _replay(request: Request) -> Response:
    """Send a replay as .txt, since over plain HTTP Chromium blocks a .jsonl download."""
    game_number, game = await _finished_game(request)
    file_name = f"{game.game}-{request.path_params['table_code']}-{game_number}.jsonl.txt"
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return PlainTextResponse(game.dumps(), headers=headers)


async def _review(request: Request) -> Response:
    game_number, game = await _finished_game(request)
    return _html_response(
        "viewer", await (await _get_table(request)).get_review_page(game_number, game)
    )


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
    number_text = request.path_params["game_number"]
    async with (await _get_table(request)).lock_for_reading() as session:
        if number_text not in map(str, range(1, session.finished_game_count + 1)):
            raise HttpError(403, "a replay shows every card, so it is kept until the game is over")
        path = session.replay_path(int(number_text))
    try:
        return int(number_text), await asyncio.to_thread(tg.load, path)
    except OSError:
        raise HttpError(404, "that replay is no longer in the server's folder") from None


async def _get_table(request: Request) -> LiveTable:
    registry: TableRegistry = request.app.state.registry
    return await registry.get(request.path_params["table_code"])


def _visitor(request: Request) -> Visitor:
    secrets = (request.cookies.get(f"trashgolf-{name}", "") for name in ("seat", "host"))
    return Visitor(*map(hash_secret, secrets))


async def _receive_body(request: Request) -> RequestBody:
    try:
        async with asyncio.timeout(limits.BODY_TIMEOUT_SECONDS):
            body = orjson.loads(await request.body())
    except (TimeoutError, ClientDisconnect):
        raise HttpError(408, "the request did not arrive whole") from None
    except orjson.JSONDecodeError:
        body = None
    if not isinstance(body, dict):
        raise HttpError(400, "a request is one JSON object")
    return parse_body(body)


def _invitation(request: Request) -> Json:
    """The link to hand out. It uses the network address even if the host is on 127.0.0.1."""
    base_url = str(request.base_url)
    if is_loopback(request.url.hostname or ""):
        base_url = request.app.state.addresses.urls[0]
    is_local = is_loopback(urlsplit(base_url).hostname or "")
    return {"url": f"{base_url}t/{request.path_params['table_code']}", "is_local": is_local}


def _html_response(page_name: str, text: str) -> Response:
    policy = f"{content_security_policy(page_name)}; frame-ancestors 'none'"
    return HTMLResponse(text, headers={"Content-Security-Policy": policy})


def _with_cookie(response: Response, table_code: str, secret: str) -> Response:
    response.set_cookie(
        "trashgolf-seat",
        secret,
        _COOKIE_SECONDS,
        path=f"/t/{table_code}",
        httponly=True,
        samesite="strict",
    )
    return response


async def _error_response(request: Request, error: Exception) -> Response:
    assert isinstance(error, tg.TrashgolfError)
    if isinstance(error, tg.HouseRuleError):
        error = house_rule_http_error(error)
    status = getattr(error, "status", 409 if isinstance(error, tg.IllegalAction) else 400)
    if "text/html" in request.headers.get("accept", ""):  # a person has followed a link
        return PlainTextResponse(f"Sorry: {error.message}.", status)
    return JSONResponse({"error": error.to_dict()}, status)
