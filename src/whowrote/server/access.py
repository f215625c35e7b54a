"""Who may use the server, decided from the headers alone."""

import hmac
import ipaddress
import logging
import re

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whowrote.server.faults import without_message
from whowrote.server.problems import problem

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
# The page must load before it can ask for the key.
_NEEDS_NO_KEY = re.compile(r"/(|docs|openapi\.json|v1/health|static/[\w.]+)")
_HOST = re.compile(r"(?:\[(.*)\]|([^:]*))(?::\d+)?")

log = logging.getLogger(__name__)


class Access:
    """The outermost layer: it also keeps a bug's message, which may quote a text, from the log."""

    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self._app, self._api_key = app, api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)
        except Exception as error:
            log.error("a request failed with %s", without_message(error))
            if not started:
                failure = problem(500, "a bug in whowrote; the server's output says where")
                await failure(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        # A site can point its own name at this machine, and is then of the same origin.
        if self._api_key is None and not _names_loopback(headers.get("host", "")):
            return problem(403, "without an API key, the Host must be localhost or 127.0.0.1")
        follows_link = scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
        if _is_from_another_site(headers) and not follows_link:
            return problem(403, "requests from other websites are refused")
        if self._api_key is None or _NEEDS_NO_KEY.fullmatch(scope["path"]):
            return None
        scheme, _, key = headers.get("authorization", "").partition(" ")
        is_right = hmac.compare_digest(key.strip().encode(), self._api_key.encode())
        if scheme.lower() == "bearer" and is_right:
            return None
        detail = "the API key is missing or wrong; send it as Authorization: Bearer KEY"
        return problem(401, detail, {"WWW-Authenticate": "Bearer"})


def _names_loopback(host: str) -> bool:
    match = _HOST.fullmatch(host.lower())
    name = (match[1] or match[2] or "") if match else ""
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers set these headers, and no page can change them. Other clients send neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
