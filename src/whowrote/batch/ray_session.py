"""Start a private Ray on this machine, or join a cluster, without any other contact."""

import logging
import os
import secrets
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any
from unittest.mock import patch

from whowrote.errors import WhowroteError, needs_extra

_PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Whatever its name says, this holds on Linux too: Ray takes the loopback for this machine's
    # address. Otherwise it listens on every interface, and finds its address by way of 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
_CONNECT_SECONDS = 10
_STORE_BYTES_A_CORE = 50_000_000


@contextmanager
def ray_session(address: str | None, cores: int | None = None) -> Iterator[Any]:
    """Yield the `ray` module, which reads its settings when it is first imported: in here."""
    # Its core reports as errors what it goes on to mend, such as a killed worker.
    settings = _PRIVATE | {
        "RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")
    }
    if address is None:  # So that no other user of this machine can run code in it.
        settings |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    # Ray prints news of its workers, which must not land among the results.
    with patch.dict(os.environ, settings), redirect_stdout(sys.stderr), ExitStack() as stack:
        with needs_extra("ray"):
            import ray
            import ray.data

        for handler in logging.getLogger("ray.data").handlers:
            if isinstance(handler, logging.StreamHandler):  # Its log files stay.
                handler.setLevel(logging.CRITICAL)
        # Ray replaces the handler with one that exits with another status.
        on_termination = signal.getsignal(signal.SIGTERM)
        stack.callback(ray.shutdown)
        logs = {"logging_level": logging.ERROR, "log_to_driver": False}
        if address is None:
            try:
                _start(ray, cores, logs)
            except Exception as error:  # Ray raises no narrower one when it runs out of time.
                raise WhowroteError(f"cannot start Ray: {error}") from error
        else:
            _join(ray, address, logs)
        signal.signal(signal.SIGTERM, on_termination)
        yield ray


def _start(ray: Any, cores: int | None, logs: dict[str, Any]) -> None:
    if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
        raise WhowroteError("Ray was imported too early to be bound to the loopback")
    # Even without a dashboard or usage reports, Ray's API server asks three clouds' metadata
    # addresses where it runs. No setting stops that, and Ray Data does not need the server.
    with patch.object(ray._private.node.Node, "start_api_server"):
        ray.init(
            address="local",
            include_dashboard=False,
            num_cpus=cores,
            num_gpus=0,
            # By default, readers run ahead until they have filled a share of all memory.
            object_store_memory=_STORE_BYTES_A_CORE * max(cores or os.cpu_count() or 1, 4),
            resources={"TPU": 0},  # A TPU that is found is looked up at Google's metadata address.
            **logs,
        )


def _join(ray: Any, address: str, logs: dict[str, Any]) -> None:
    host, _, port = address.rpartition(":")
    if address != "auto" and (not host or not port.isdigit() or "/" in host):
        raise WhowroteError(f"a Ray address is HOST:PORT or auto, not {address}")
    try:
        if address != "auto":  # Ray itself would try for minutes.
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        ray.init(address=address, **logs)
    except (OSError, OverflowError, RuntimeError, ray.exceptions.RayError) as error:
        cause = " ".join(str(error).split())
        raise WhowroteError(f"cannot join Ray at {address}: {cause}") from error
