"""Take in a request's body within the limits, and drop the work if its client leaves."""

import asyncio
from collections import deque
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whowrote.errors import WhowroteError
from whowrote.inputs.limits import MEGABYTE
from whowrote.server import limits
from whowrote.server.limits import BusyError, TooLargeError
from whowrote.server.problems import problem, refusal

_BUSY = "the server has too many requests in hand; try again shortly"


class Intake:
    def __init__(self, app: ASGIApp, upload_paths: Collection[str]) -> None:
        self._app, self._upload_paths = app, upload_paths
        self._bytes_by_request: dict[int, int] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        try:
            body = await asyncio.wait_for(self._body(scope, receive), limits.BODY_SECONDS)
        except ClientDisconnect:
            pass
        except TimeoutError:
            late = problem(408, f"the body took over {limits.BODY_SECONDS} seconds to arrive")
            await late(scope, receive, send)
        except WhowroteError as error:
            await refusal(error)(scope, receive, send)
        else:
            await self._answer(scope, body, receive, send)
        finally:
            self._bytes_by_request.pop(id(scope), None)

    async def _body(self, scope: Scope, receive: Receive) -> deque[Message]:
        if scope["query_string"]:  # Ignoring ?fpr=0.001 would answer another question.
            raise WhowroteError("options go in the body, not in the address")
        is_upload = scope["path"] in self._upload_paths
        limit = limits.MAX_UPLOAD_BYTES if is_upload else limits.MAX_JSON_BYTES
        declared, held = int(Headers(scope=scope).get("content-length", 0)), self._bytes_by_request
        body: deque[Message] = deque()
        held[id(scope)] = 0
        while True:
            if max(declared, held[id(scope)]) > limit:
                raise TooLargeError(f"the body is over the limit of {limit // MEGABYTE} MB")
            is_full = sum(held.values()) > limits.MAX_BYTES_IN_HAND
            if is_full or len(held) > limits.MAX_REQUESTS_IN_HAND:
                raise BusyError(_BUSY)
            if body and not body[-1].get("more_body"):
                return body
            body.append(await receive())
            if body[-1]["type"] == "http.disconnect":
                raise ClientDisconnect
            held[id(scope)] += len(body[-1].get("body", b""))

    async def _answer(
        self, scope: Scope, body: deque[Message], receive: Receive, send: Send
    ) -> None:
        async def replay() -> Message:
            if len(body) > 1:
                await asyncio.sleep(0)  # Other requests go on while a large form is parsed.
            return body.popleft() if body else await receive()

        answering = asyncio.ensure_future(self._app(scope, replay, send))
        leaving = asyncio.ensure_future(receive())  # After the body, only a disconnect can come.
        try:
            await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
            if answering.done():
                answering.result()
        finally:
            answering.cancel()
            leaving.cancel()
