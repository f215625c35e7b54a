"""Listen on an address, load the models, and serve until interrupted."""

import asyncio
import ipaddress
import os
import re
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import uvicorn

from whowrote.errors import WhowroteError
from whowrote.server.app import create_app
from whowrote.server.lanes import Lane
from whowrote.server.limits import READING_SECONDS
from whowrote.server.models import Models
from whowrote.server.workers import Worker

KEY_VARIABLE = "WHOWROTE_API_KEY"
_KEY = re.compile(r"[!-~]{16,}")
_PARTING_SECONDS = 0.5
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "whowrote: %(message)s"}},
    "handlers": {"errors": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["errors"], "level": "ERROR"},
    # It logs the bytes of a form that it cannot parse.
    "loggers": {"python_multipart": {"level": "CRITICAL"}},
}


class _Server(uvicorn.Server):
    workers: ExitStack

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.workers.close()  # First, so that Ctrl-C waits for no explanation.
        asyncio.get_running_loop().call_later(_PARTING_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """On those still sending. Left to time out, each would print a traceback."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def serve(sources: Sequence[str], host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """`on_ready` gets the page's address."""
    api_key = os.environ.get(KEY_VARIABLE, "").strip() or None
    if api_key is not None and not _KEY.fullmatch(api_key):
        raise WhowroteError(f"{KEY_VARIABLE} must be 16 or more ASCII characters without spaces")
    with _listen(host, port, has_key=api_key is not None) as listener, ExitStack() as workers:
        models = Models(sources, workers)
        reading = Lane("files", [Worker()], places=16, seconds=READING_SECONDS, retry_seconds=2)
        workers.callback(reading.close)
        config = uvicorn.Config(
            create_app(models, reading, api_key),
            lifespan="off",
            ws="none",
            log_config=_LOGGING,
            access_log=False,  # A client can put a text in an address.
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        server = _Server(config)
        server.workers = workers
        on_ready(_address(listener))
        server.run([listener])


def _listen(host: str, port: int, *, has_key: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise WhowroteError(f"cannot listen on '{host}': there is no such address") from error
    family, *_, address = found[0]
    if not has_key and not ipaddress.ip_address(address[0]).is_loopback:
        raise WhowroteError(
            f"other machines can reach {host}, so it needs an API key: "
            f"set {KEY_VARIABLE} to a long random string"
        )
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise WhowroteError(
            f"cannot listen on {host}, port {port}: {cause}; try another --port or --host"
        ) from error
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
