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
from trashgolf.web.page import page, policy
from trashgolf.web.pictures import Json, rules_picture, spot_of
from trashgolf.web.server import commands, limits
from trashgolf.web.server.addresses import Site, is_loopback
from trashgolf.web.server.config import Visitor, hash_secret, new_secret, parse_rules
from trashgolf.web.server.guard import Guard
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.live_table import LiveTable, house_rule_refusal
from trashgolf.web.server.registry import TableRegistry
from trashgolf.web.server.stream import Stream

_COOKIE_SECONDS = 365 * 24 * 3600


def application(tables: TableRegistry, site: Site) -> ASGIApp:
    routes = [
        Route("/", _html_response("home", page("home", "trashgolf", menu())), methods=["GET"]),
        Route("/rules", _rules, methods=["POST"]),
        Route("/t", _new_table, methods=["POST"]),
        Route(
            "/t/{code}", _html_response("table", page("table", "trashgolf", None)), methods=["GET"]
        ),
        Route("/t/{code}/stream", _stream),
        Route("/t/{code}/invitation.svg", _qr_code),
        Route("/t/{code}/{number}/replay", _replay),
        Route("/t/{code}/{number}/review", _review),
        Route("/t/{code}/join", _join, methods=["POST"]),
        Route("/t/{code}/hint", _hint, methods=["POST"]),
        Route("/t/{code}/{change}", _run_command, methods=["POST"]),
    ]
    handlers = {tg.TrashgolfError: _error_response}
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=limits.BODY_BYTES)
    app.state.tables, app.state.site = tables, site
    return Guard(app, site.names)


async def _rules(request: Request) -> Response:
    body = await _body(request)
    return JSONResponse(rules_form(body.game, parse_rules(body.game, [*body.rules])))


async def _new_table(request: Request) -> Response:
    """With bots, the game starts at once. Without, the table waits for people."""
    seat_secret, host_secret = new_secret(), new_secret()
    command = commands.CommandRequest(
        Visitor(hash_secret(seat_secret), hash_secret(host_secret)), await _body(request)
    )
    config = commands.new_config(command)
    code = await request.app.state.tables.add(config)
    if len(config.seats) > 1:
        async with (await request.app.state.tables.get(code)).changing() as session:
            session.advance()
    return _with_cookies(
        JSONResponse({"path": f"/t/{code}"}), code, seat=seat_secret, host=host_secret
    )


async def _join(request: Request) -> Response:
    command, seat_secret = await _command_request(request), new_secret()
    async with (await _table(request)).changing() as session:
        if session.config.seat_of(command.visitor) is not None:
            return JSONResponse({})
        commands.join(
            session,
            commands.CommandRequest(
                command.visitor._replace(seat_key=hash_secret(seat_secret)), command.body
            ),
        )
    return _with_cookies(JSONResponse({}), request.path_params["code"], seat=seat_secret)


async def _run_command(request: Request) -> Response:
    if (handler := commands.COMMANDS.get(request.path_params["change"])) is None:
        raise Refusal(404, "a table cannot be asked that")
    command = await _command_request(request)
    async with (await _table(request)).changing() as session:
        handler(session, command)
    return JSONResponse({})


async def _hint(request: Request) -> Response:
    command, table = await _command_request(request), await _table(request)
    async with table.reading() as session:
        view, moment = commands.view_to_hint(session, command), session.moment
    hint = await table.hint(moment, view)
    return JSONResponse({"reason": hint.reason, "spot": spot_of(view.seat, hint.action)})


async def _stream(request: Request) -> Response:
    table = await _table(request)
    return Stream(request.app.state.tables, table, _visitor(request), _invitation(request))


async def _qr_code(request: Request) -> Response:
    await _table(request)
    svg = BytesIO()
    qr_code = await asyncio.to_thread(segno.make_qr, _invitation(request)["url"])
    qr_code.save(svg, kind="svg", light="#fff", omitsize=True)
    return Response(svg.getvalue(), media_type="image/svg+xml")


async def _replay(request: Request) -> Response:
    name, replay = await _finished_game(request)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(replay, headers=headers, media_type="application/jsonl")


async def _review(request: Request) -> Response:
    name, replay = await _finished_game(request)
    table = await _table(request)
    return _html_response("viewer", await table.review(name, replay))


async def _finished_game(request: Request) -> tuple[str, bytes]:
    number = request.path_params["number"]
    async with (await _table(request)).reading() as session:
        if number not in map(str, range(1, session.config.number + (session.phase == "over"))):
            raise Refusal(403, "a replay shows every card, so it is kept until the game is over")
        path = session.replay_path(int(number))
    try:
        return f"{session.config.game}-{path.name}", await asyncio.to_thread(path.read_bytes)
    except OSError:
        raise Refusal(404, "that replay is no longer in the server's folder") from None


async def _table(request: Request) -> LiveTable:
    tables: TableRegistry = request.app.state.tables
    return await tables.get(request.path_params["code"])


def _visitor(request: Request) -> Visitor:
    secrets = (request.cookies.get(f"trashgolf-{name}", "") for name in ("seat", "host"))
    return Visitor(*map(hash_secret, secrets))


async def _command_request(request: Request) -> commands.CommandRequest:
    return commands.CommandRequest(_visitor(request), await _body(request))


async def _body(request: Request) -> commands.Body:
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            body = orjson.loads(await request.body())
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "the request did not arrive whole") from None
    except orjson.JSONDecodeError:
        body = None
    if not isinstance(body, dict):
        raise Refusal(400, "a request is one JSON object")
    return commands.read_body(body)


def _invitation(request: Request) -> Json:
    """A host who browses to 127.0.0.1 must still hand out an address that phones can reach."""
    base = str(request.base_url)
    if is_loopback(request.url.hostname or ""):
        base = request.app.state.site.urls[0]
    is_local = is_loopback(urlsplit(base).hostname or "")
    return {"url": f"{base}t/{request.path_params['code']}", "is_local": is_local}


def _html_response(name: str, text: str) -> Response:
    headers = {"Content-Security-Policy": f"{policy(name)}; frame-ancestors 'none'"}
    return HTMLResponse(text, headers=headers)


def _with_cookies(response: Response, code: str, **secrets: str) -> Response:
    for name, secret in secrets.items():
        response.set_cookie(
            f"trashgolf-{name}",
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


def menu() -> Json:
    return {"games": {game: _game_menu(game) for game in tg.GAMES}, "bots": tg.BOTS}


def _game_menu(game: str) -> Json:
    fields = render.option_fields(game, tg.make_rules(game))
    return {
        "summary": render.SUMMARIES[game],
        "fields": [
            {"key": key, "meaning": meaning, "choices": choices}
            for key, _, meaning, choices in fields
        ],
        "house": [
            {**offer._asdict(), "settings": [setting._asdict() for setting in offer.settings]}
            for offer in render.house_rule_offers(game)
        ],
        "presets": [_preset_menu(game, name) for name in (None, *render.preset_names(game))],
    }


def _preset_menu(game: str, name: str | None) -> Json:
    return {"name": name, **rules_form(game, tg.make_rules(game, name))}


def rules_form(game: str, rules: tg.GolfRules | tg.TrashRules) -> Json:
    """The rules in words, and the value of each field."""
    return {
        "rules": rules_picture(rules),
        "values": {key: value for key, value, *_ in render.option_fields(game, rules)},
    }
