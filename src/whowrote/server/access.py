"""Who may use the server, decided from the headers alone."""

import hmac
import ipaddress
import re

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from whowrote.server.problems import problem

# The page must load before it can ask for the key.
_NEEDS_NO_KEY = re.compile(r"/(|docs|openapi\.json|v1/health|static/[\w.]+)")
_HOST = re.compile(r"(?:\[(.*)\]|([^:]*))(?::\d+)?")


class Access:
    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self._app, self._api_key = app, api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(scope) or self._app)(scope, receive, send)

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
