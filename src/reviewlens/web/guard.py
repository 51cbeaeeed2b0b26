"""Keeps other web sites, other machines and oversized requests away from the study."""

import hmac
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_UPLOAD_BYTES = 500_000_000
MOST_BODY_BYTES = 20_000_000

_COOKIE = "reviewlens-token"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Guard:
    """With a token, any host name may be used. Without one, only this machine's own: a site that
    points its name at 127.0.0.1 is thereby refused."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, received = Request(scope), 0
        limit = MOST_UPLOAD_BYTES if scope["path"] == "/api/uploads" else MOST_BODY_BYTES
        too_large = HTTPException(
            413, f"The request is larger than {limit // 10**6} MB. Send less at once."
        )

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer: ASGIApp = self._refusal(request) or self._sign_in(request) or self._app
        if int(request.headers.get("content-length", 0)) > limit:
            answer = _problem(413, too_large.detail)
        await answer(scope, receive_within_limit, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        name, _, port = host.rpartition(":")
        if self._token is None and not is_loopback(name if port.isdecimal() else host):
            return _problem(
                403, "The Host is not this machine. Open the address that `serve` printed."
            )
        is_foreign = headers.get("origin", f"http://{host}").partition("://")[2] != host
        is_foreign |= (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and request.scope["path"] != "/"
        )
        if is_foreign:
            return _problem(403, "Other web sites may not use this study.")
        offered = (
            headers.get("authorization", "").removeprefix("Bearer "),
            request.cookies.get(_COOKIE, ""),
            request.query_params.get("token", ""),
        )
        if self._token and not any(
            hmac.compare_digest(own.encode(), self._token.encode()) for own in offered
        ):
            return _problem(401, "This needs the token: as ?token=, or `Authorization: Bearer`.")
        return None

    def _sign_in(self, request: Request) -> Response | None:
        """Moves the token from the address, which people share, into a cookie."""
        if not self._token or request.scope["path"] != "/" or "token" not in request.query_params:
            return None
        response = RedirectResponse("/")
        response.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
        return response


def _problem(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
