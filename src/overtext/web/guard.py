"""Keeping others out: any user of this machine can reach loopback, and so can a page on any web site."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from overtext.web.tokens import Tokens

# Any port, so that the page also works through `ssh -L`.
_LOOPBACK_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?", re.IGNORECASE)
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
    """Answers only requests that are addressed to loopback, come from the page itself and have the token.

    The token is the first part of every path. A cookie would be sent to every port of the host.
    """

    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self.app, self.tokens = app, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def protect(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_PROTECTIONS)
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        token, slash, rest = scope["path"].removeprefix("/").partition("/")
        answer: ASGIApp
        if refusal := _refusal(Headers(scope=scope), is_page=not rest):
            answer = PlainTextResponse(refusal, 403)
        elif slash and self.tokens.is_lasting(token):
            answer, scope = self.app, {**scope, "root_path": f"/{token}"}
        elif not rest and (self.tokens.is_lasting(token) or self.tokens.redeem(token)):
            answer = RedirectResponse(f"/{self.tokens.lasting}/", headers={"Cache-Control": "no-store"})
        else:
            answer = PlainTextResponse(_NO_TOKEN, 403)
        await answer(scope, receive, protect)


def _refusal(headers: Headers, *, is_page: bool) -> str | None:
    host = headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return "Overtext answers only at localhost or 127.0.0.1."
    # Pictures and videos are fetched without an Origin. A link to the page itself may come from anywhere.
    embedded = not is_page and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if embedded or headers.get("origin") not in (None, f"http://{host}"):
        return "Overtext answers only its own page."
    return None
