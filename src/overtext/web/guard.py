"""Keeping others out: any user of this machine can reach loopback, and so can a page on any web site."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from overtext.web.tokens import Tokens

# Any port, so that the page also works through `ssh -L`.
_LOOPBACK_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::(?P<port>[0-9]+))?", re.IGNORECASE)
_PROTECTIONS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = "Open the whole address that Overtext printed when it started. Its token changes with each start."


class OwnerOnly:
    """Answers only requests that are addressed to loopback, come from the page itself and have the token."""

    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self.app, self.tokens = app, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        refusal = _refusal(request.headers, scope["path"])
        cookie = _cookie_name(request.headers)
        welcomed = not refusal and self.tokens.admit(request.query_params.get("token", ""))
        known = secrets.compare_digest(request.cookies.get(cookie, "").encode(), self.tokens.lasting.encode())

        async def protect(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_PROTECTIONS)
                headers.setdefault("Cache-Control", "no-cache")
                if welcomed:
                    headers["Set-Cookie"] = f"{cookie}={self.tokens.lasting}; HttpOnly; Path=/; SameSite=Lax"
            await send(message)

        admitted = not refusal and (welcomed or known)
        await (self.app if admitted else PlainTextResponse(refusal or _NO_TOKEN, 403))(
            scope, receive, protect
        )


def _cookie_name(headers: Headers) -> str:
    """A browser shares cookies between the ports of a host, and each server has its own token."""
    host = _LOOPBACK_HOST.fullmatch(headers.get("host", ""))
    return f"overtext-{host and host['port']}"


def _refusal(headers: Headers, path: str) -> str | None:
    host = headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return "Overtext answers only at localhost or 127.0.0.1."
    # Pictures and videos are fetched without an Origin. A link to the page itself may come from anywhere.
    embedded = path != "/" and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if embedded or headers.get("origin") not in (None, f"http://{host}"):
        return "Overtext answers only its own page."
    return None
