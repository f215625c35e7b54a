"""Real servers on loopback, started by the command."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

STORED = Path(__file__).parent.parent / "stored" / "format-1"
THOROUGH_HINT = "For the thorough model too, start with --model default --model thorough\n"
# Runs in the server and in each of its workers, and sees even a file that never gets a name.
TELL_OF_WRITES = """
import os, sys, traceback

def hook(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        # The language identifier unpacks its own model to a temporary file.
        if any("py3langid" in frame.filename for frame in traceback.extract_stack()):
            return
        if not isinstance(arguments[0], int) and str(arguments[0]) != os.devnull:
            os.write(2, f"opened for writing: {arguments[0]}\\n".encode())

sys.addaudithook(hook)
"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    errors: Path
    key: str | None


@contextmanager
def running(folder, *arguments, key=None):
    (folder / "sitecustomize.py").write_text(TELL_OF_WRITES)
    environment = os.environ | {
        "PYTHONPATH": str(folder),
        "PYTHONDONTWRITEBYTECODE": "1",
        "WHOWROTE_API_KEY": key or "",
    }
    command = [sys.executable, "-m", "whowrote", "serve", "--port", "0", *map(str, arguments)]
    errors = folder / "errors.txt"
    with (
        errors.open("w") as stderr,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=stderr, env=environment, text=True
        ) as process,
    ):
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
            assert address, errors.read_text()
            yield Server(address[0], process, errors, key)
        finally:
            process.send_signal(signal.SIGINT)
            # Workers share the pipe, so it closes only when all of them have ended.
            printed = process.stdout.read()
    assert process.returncode == 130
    assert printed == ("" if arguments else THOROUGH_HINT) + "Press Ctrl-C to stop.\n"
    assert errors.read_text().strip() == "whowrote: interrupted"


@pytest.fixture(scope="session")
def slow_model():
    """It counts as slow, is not additive, and was calibrated on few texts."""
    return STORED / "char-mlp"


@pytest.fixture(scope="session")
def server(tmp_path_factory, slow_model):
    models = ["--model", "default", "--model", slow_model]
    with running(tmp_path_factory.mktemp("server"), *models) as started:
        yield started


@pytest.fixture(scope="session")
def locked_server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("locked"), key="a-key-for-these-tests") as started:
        yield started


@pytest.fixture(scope="session")
def client(server):
    with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client
