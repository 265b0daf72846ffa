"""The server's addresses. They serve its own pages, and may change in any release."""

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
from trashgolf.web.page import page, policy
from trashgolf.web.pictures import Json, spot_of
from trashgolf.web.server import asking, limits
from trashgolf.web.server.addresses import Site, is_loopback
from trashgolf.web.server.guard import Guard
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.live_table import LiveTable
from trashgolf.web.server.menu import menu, rules_form
from trashgolf.web.server.seating import Visitor, key_of, new_secret, rules_of
from trashgolf.web.server.stream import Stream
from trashgolf.web.server.tables import Tables

_SEAT_KEPT_SECONDS = 365 * 24 * 3600


def application(tables: Tables, site: Site) -> ASGIApp:
    routes = [
        Route("/", _html("home", page("home", "trashgolf", menu())), methods=["GET"]),
        Route("/rules", _rules, methods=["POST"]),
        Route("/t", _new_table, methods=["POST"]),
        Route("/t/{code}", _html("table", page("table", "trashgolf", None)), methods=["GET"]),
        Route("/t/{code}/stream", _stream),
        Route("/t/{code}/invitation.svg", _qr_code),
        Route("/t/{code}/{number}/replay", _replay),
        Route("/t/{code}/{number}/review", _review),
        Route("/t/{code}/join", _join, methods=["POST"]),
        Route("/t/{code}/hint", _hint, methods=["POST"]),
        Route("/t/{code}/{change}", _change, methods=["POST"]),
    ]
    handlers = {tg.TrashgolfError: _refusal}
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=limits.BODY_BYTES)
    app.state.tables, app.state.site = tables, site
    return Guard(app, site.names)


async def _rules(request: Request) -> Response:
    asked = await _asked(request)
    game = asked.field("game", str)
    return JSONResponse(rules_form(game, rules_of(game, asked.rules())))


async def _new_table(request: Request) -> Response:
    """With bots, the game starts at once. Without, the table waits for people."""
    seat, host = new_secret(), new_secret()
    asked = asking.Asked(Visitor(key_of(seat), key_of(host)), await _body(request))
    seating = asking.new_seating(asked)
    code = await request.app.state.tables.add(seating)
    if len(seating.seats) > 1:
        async with (await request.app.state.tables.get(code)).changing() as sitting:
            sitting.go_on()
    return _with_secrets(JSONResponse({"path": f"/t/{code}"}), code, seat=seat, host=host)


async def _join(request: Request) -> Response:
    asked, seat = await _asked(request), new_secret()
    async with (await _table(request)).changing() as sitting:
        if sitting.seating.seat_of(asked.visitor) is not None:
            return JSONResponse({})
        asking.join(
            sitting, asking.Asked(asked.visitor._replace(seat_key=key_of(seat)), asked.body)
        )
    return _with_secrets(JSONResponse({}), request.path_params["code"], seat=seat)


async def _change(request: Request) -> Response:
    if (change := asking.CHANGES.get(request.path_params["change"])) is None:
        raise Refusal(404, "a table cannot be asked that")
    asked = await _asked(request)
    async with (await _table(request)).changing() as sitting:
        change(sitting, asked)
    return JSONResponse({})


async def _hint(request: Request) -> Response:
    asked, table = await _asked(request), await _table(request)
    async with table.reading() as sitting:
        view, moment = asking.view_to_hint(sitting, asked), sitting.moment
    hint = await table.hint(moment, view)
    return JSONResponse({"reason": hint.reason, "spot": spot_of(view.seat, hint.action)})


async def _stream(request: Request) -> Response:
    table = await _table(request)
    return Stream(request.app.state.tables, table, _visitor(request), _invitation(request))


async def _qr_code(request: Request) -> Response:
    await _table(request)
    picture = BytesIO()
    code = await asyncio.to_thread(segno.make_qr, _invitation(request)["url"])
    code.save(picture, kind="svg", light="#fff", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


async def _replay(request: Request) -> Response:
    name, replay = await _finished_game(request)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(replay, headers=headers, media_type="application/jsonl")


async def _review(request: Request) -> Response:
    name, replay = await _finished_game(request)
    table = await _table(request)
    return _html("viewer", await table.review(name, replay))


async def _finished_game(request: Request) -> tuple[str, bytes]:
    number = request.path_params["number"]
    async with (await _table(request)).reading() as sitting:
        if number not in map(str, range(1, sitting.seating.number + (sitting.phase == "over"))):
            raise Refusal(403, "a replay shows every card, so it is kept until the game is over")
        path = sitting.replay_path(int(number))
    try:
        return f"{sitting.seating.game}-{path.name}", await asyncio.to_thread(path.read_bytes)
    except OSError:
        raise Refusal(404, "that replay is no longer in the server's folder") from None


async def _table(request: Request) -> LiveTable:
    tables: Tables = request.app.state.tables
    return await tables.get(request.path_params["code"])


def _visitor(request: Request) -> Visitor:
    secrets = (request.cookies.get(f"trashgolf-{name}", "") for name in ("seat", "host"))
    return Visitor(*map(key_of, secrets))


async def _asked(request: Request) -> asking.Asked:
    return asking.Asked(_visitor(request), await _body(request))


async def _body(request: Request) -> Json:
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            body = orjson.loads(await request.body())
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "the request did not arrive whole") from None
    except orjson.JSONDecodeError:
        body = None
    if not isinstance(body, dict):
        raise Refusal(400, "a request is one JSON object")
    return body


def _invitation(request: Request) -> Json:
    """A host who browses to 127.0.0.1 must still hand out an address that phones can reach."""
    base = str(request.base_url)
    if is_loopback(request.url.hostname or ""):
        base = request.app.state.site.urls[0]
    is_local = is_loopback(urlsplit(base).hostname or "")
    return {"url": f"{base}t/{request.path_params['code']}", "is_local": is_local}


def _html(name: str, text: str) -> Response:
    headers = {"Content-Security-Policy": f"{policy(name)}; frame-ancestors 'none'"}
    return HTMLResponse(text, headers=headers)


def _with_secrets(response: Response, code: str, **secrets: str) -> Response:
    for name, secret in secrets.items():
        response.set_cookie(
            f"trashgolf-{name}",
            secret,
            _SEAT_KEPT_SECONDS,
            path=f"/t/{code}",
            httponly=True,
            samesite="strict",
        )
    return response


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, tg.TrashgolfError)
    status = getattr(error, "status", 409 if isinstance(error, tg.IllegalAction) else 400)
    if "text/html" in request.headers.get("accept", ""):  # a person has followed a link
        return PlainTextResponse(f"Sorry: {error.message}.", status)
    return JSONResponse({"error": error.to_dict()}, status)
