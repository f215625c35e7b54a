"""What goes around every answer: the browser's security headers, and a safe end to a failure."""

import asyncio
import logging
from contextlib import suppress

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
_DISCARD_SECONDS = 5

log = logging.getLogger(__name__)


class Envelope:
    """The outermost layer: it also keeps a bug's message, which may quote a text, from the log."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = _Exchange(scope, receive, send)
        try:
            await self._app(scope, exchange.receive, exchange.send)
        except Exception as error:
            log.error("a request failed with %s", without_message(error))
            if not exchange.has_answered:
                failure = problem(500, "a bug in whowrote; the server's output says where")
                await failure(scope, exchange.receive, exchange.send)


class _Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._is_arriving = scope["method"] == "POST"
        self.has_answered = False

    async def receive(self) -> Message:
        message = await self._receive()
        self._is_arriving = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_answered = True
            message["headers"] = [*message["headers"], *_HEADERS]
        elif self._is_arriving:
            # Hanging up on a client that is still sending would reset it before it reads why.
            await self._send({**message, "more_body": True})
            await self._discard_body()
            message = {"type": "http.response.body"}
        await self._send(message)

    async def _discard_body(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_DISCARD_SECONDS):
                while self._is_arriving:
                    await self.receive()
