"""Middleware that refuses requests from other web sites, and adds security headers."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# The groups are an IPv6 address in brackets, and any other host name. A port may follow.
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?", re.ASCII)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class GuardMiddleware:
    def __init__(self, app: ASGIApp, host_names: frozenset[str]) -> None:
        self._app, self._host_names = app, host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        reason = self._refusal_reason(scope)
        app = PlainTextResponse(reason, 403) if reason else self._app
        await app(scope, receive, send_with_headers)

    def _refusal_reason(self, scope: Scope) -> str | None:
        """Check Host against DNS rebinding, and Origin against cross-site requests."""
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        host_match = _HOST.fullmatch(host)
        host_name = host_match and (host_match[1] or host_match[2])
        server_address, _port = scope["server"]
        if not host_name or host_name not in {*self._host_names, server_address}:
            return "This server does not answer to that name. Use the address that it printed."
        own_origin = f"http://{host}"
        may_omit_origin = scope["method"] in {"GET", "HEAD"}
        if headers.get("origin", own_origin if may_omit_origin else "") != own_origin:
            return "Only this server's own pages may ask that."
        return None
