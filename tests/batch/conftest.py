import functools
import http.server
import json
import os
import subprocess
import sys
import threading
import time

import pytest
from samples import ESSAY, LINCOLN, NEWTON

from whowrote.batch import run


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_rows(tmp_path):
    def write_rows(name, rows):
        """A string among the rows is written as it is."""
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return path

    return write_rows


@pytest.fixture
def corpus(write_rows):
    def corpus(name, count, *, first=0, characters=1500):
        """Rows that all differ, the sixth of which is bad."""
        texts = (ESSAY, LINCOLN, NEWTON)
        rows = [
            {"id": row, "text": texts[row % 3][row % 97 :][:characters], "url": f"page/{row}"}
            for row in range(first, first + count)
        ]
        rows[5] = '{"text": "cut sho'
        return write_rows(name, rows)

    return corpus


@pytest.fixture
def saving_always(monkeypatch):
    monkeypatch.setattr(run, "_SAVE_SECONDS", -1)


@pytest.fixture
def start():
    """Start the command as a real process, after running `prelude` in it."""
    processes = []

    def start(*arguments, prelude="", **environment):
        script = f"{prelude}\nfrom whowrote.cli import main\nmain()"
        # To a file, because a killed process's workers would hold a pipe open.
        with open(log := f".log-{len(processes)}", "w") as errors:  # noqa: PTH123
            process = subprocess.Popen(
                [sys.executable, "-c", script, *map(str, arguments)],
                stderr=errors,
                env=os.environ | environment,
                start_new_session=True,
            )
        process.log = log
        processes.append(process)
        return process

    yield start
    for process in processes:
        try:
            os.killpg(process.pid, 9)
        except ProcessLookupError:
            continue
        process.wait()


@pytest.fixture
def wait_for_checkpoint(tmp_path):
    def wait_for_checkpoint(process):
        while not any(tmp_path.glob(".*.whowrote-partial/*.json")):
            assert process.poll() is None, (tmp_path / process.log).read_text()
            time.sleep(0.005)

    return wait_for_checkpoint


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def website(tmp_path, monkeypatch):
    """The scratch folder's URL, on the loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(Quiet, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
