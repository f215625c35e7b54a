"""What no request can bring about on purpose: crashes, bugs, and time running out."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import httpx2
import pytest

from whowrote.server import limits
from whowrote.server.envelope import Envelope
from whowrote.server.intake import Intake
from whowrote.server.lanes import Lane
from whowrote.server.limits import BusyError, TooLargeError
from whowrote.server.problems import problem
from whowrote.server.workers import Worker

SECRET = "Marmalade-Quartz"


@pytest.fixture
def lane():
    with closing(Lane("tests", [Worker()], places=2, seconds=60, retry_seconds=1)) as lane:
        yield lane


def post(app, content=b""):
    async def call():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
            return await client.post("http://localhost/", content=content)

    return asyncio.run(call())


def test_a_crashed_worker_is_replaced(lane):
    with pytest.raises(BusyError, match="killed"):
        asyncio.run(lane.run(partial(os._exit, 1)))
    assert asyncio.run(lane.run(os.getpid)) != os.getpid()


def test_a_job_that_nobody_awaits_is_stopped(lane):
    async def abandon():
        first = await lane.run(os.getpid)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(lane.run(partial(time.sleep, 50)), 0.5)
        assert await lane.run(os.getpid) != first

    asyncio.run(abandon())


def test_a_worker_does_not_outlive_a_killed_server():
    server = """if True:
        import functools, os, time
        from whowrote.server.workers import Worker
        worker = Worker()
        worker.prepare(os.getpid)
        worker.begin(functools.partial(time.sleep, 90))
        os._exit(3)
    """
    # The worker holds the pipes too.
    run = subprocess.run([sys.executable, "-c", server], capture_output=True, timeout=60)
    assert (run.returncode, run.stderr) == (3, b"")


def test_a_job_past_its_time_is_stopped():
    lane = Lane("tests", [Worker()], places=1, seconds=0.1, retry_seconds=1)
    with closing(lane), pytest.raises(TooLargeError, match="seconds"):
        asyncio.run(lane.run(partial(time.sleep, 50)))


@pytest.mark.parametrize("in_worker", [False, True])
def test_a_bug_is_logged_without_the_text(lane, caplog, in_worker):
    async def app(*_):
        await lane.run(partial(float, SECRET)) if in_worker else float(SECRET)

    response = post(Envelope(app))
    assert response.status_code == 500
    assert "ValueError" in caplog.text
    assert SECRET not in caplog.text + response.text


def test_bodies_in_hand_are_bounded_and_let_go(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES_IN_HAND", 10)
    app = Intake(problem(200, "fine"), ())
    assert post(app, b"x" * 11).headers["Retry-After"] == "1"
    assert [post(app, b"x" * 10).status_code for _ in range(2)] == [200, 200]


def test_a_body_that_never_ends_is_given_up(monkeypatch):
    async def endless():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    assert post(Intake(problem(200, "fine"), ()), endless()).status_code == 408
