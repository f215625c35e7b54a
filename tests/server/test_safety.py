"""Who may call, what a call may cost, and what is left behind."""

import http.client
import io
import json
import select
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx2
import pytest
from builders import write_zip
from command import whowrote
from samples import ESSAY

from whowrote.server import limits

SECRET = "Marmalade-Quartz"
SLOW = json.dumps({"text": ESSAY * 2, "method": "lime", "samples": 20_000}).encode()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.rebound.example", "Sec-Fetch-Site": "same-origin"},
        {"Host": "127.0.0.1.rebound.example"},
    ],
)
def test_another_website_is_refused(client, headers):
    assert client.post("/v1/scan", json={"text": "a"}, headers=headers).status_code == 403
    assert client.post("/v1/scan/file", files={"file": b"a"}, headers=headers).status_code == 403
    preflight = client.options("/v1/scan", headers=headers)
    assert "access-control-allow-origin" not in preflight.headers


@pytest.mark.parametrize("host", ["localhost:8000", "[::1]:8000", "127.0.0.1"])
def test_the_page_itself_is_let_in(client, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert client.post("/v1/scan", json={"text": "a"}, headers=headers).status_code == 200


def test_another_website_may_link_to_the_page_but_not_frame_it(client):
    page = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_a_model_is_never_a_path(client, slow_model):
    for name in (str(slow_model), "../char-mlp", "thorough", ""):
        response = client.post("/v1/scan", json={"text": "a", "model": name})
        assert response.json() == {"detail": "unknown model; this server has default, char-mlp"}
    assert str(slow_model.parent) not in client.get("/v1/models").text


def test_a_key_guards_all_but_the_page_and_health(locked_server):
    with httpx2.Client(base_url=locked_server.url, timeout=60, trust_env=False) as client:
        openapi = client.get("/openapi.json").json()
        assert openapi["security"] == [{"key": []}]
        assert "anyOf" not in openapi["components"]["schemas"]["ScanRequest"]  # It names models.
        guarded = {*openapi["paths"], "/page/read", "/page/card", "/page/summary"} - {"/v1/health"}
        for path in guarded:
            for key in (b"", b"Bearer", b"Bearer \xe9", locked_server.key.encode()):
                assert client.post(path, headers={"Authorization": key}).status_code == 401
        assert [client.get(path).status_code for path in ("/", "/docs", "/v1/health")] == [200] * 3
        headers = {"Authorization": f"Bearer {locked_server.key}", "Host": "school.example"}
        assert client.post("/v1/scan", json={"text": "a"}, headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("arguments", "key", "cause"),
    [
        (["--host", "0.0.0.0"], "", "needs an API key"),
        ([], "short", "16 or more"),
        (["--model", "nowhere"], "", "nowhere is not a model"),
        (["--model", "a/same", "--model", "b/same"], "", "two models would be called 'same'"),
    ],
)
def test_the_command_refuses_to_start(monkeypatch, arguments, key, cause):
    monkeypatch.setenv("WHOWROTE_API_KEY", key)
    run = whowrote("serve", "--port", 0, *arguments)
    assert (run.exit_code, run.stdout) == (2, "")
    assert cause in run.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = whowrote("serve", "--port", taken.getsockname()[1])
    assert run.exit_code == 2
    assert "another --port" in run.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_server_that_is_stopped_in_mid_work_ends_quietly_with_its_workers(stop):
    command = [sys.executable, "-m", "whowrote", "serve", "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **streams) as process, ExitStack() as stack:
        stack.callback(process.kill)
        server = SimpleNamespace(url=process.stdout.readline().split()[1])
        begun(stack, server, "/v1/explain", SLOW)
        begun(stack, server, "/v1/scan", b"{", length=100)
        assert begun(stack, server, "/v1/scan", b'{"text": "a"}').getresponse().status == 200
        process.send_signal(stop)
        _, errors = process.communicate(timeout=60)  # The workers hold the pipes too.
    assert errors.strip() == ("whowrote: interrupted" if stop == signal.SIGINT else "")


def test_no_text_is_written_logged_or_sent_back_in_an_error(server, client):
    page = f"<p>{SECRET} {ESSAY}</p><!--{'x' * 3_000_000}-->"
    upload = client.post("/v1/scan/file", files={"file": (f"{SECRET}.html", page)})
    assert upload.json()["results"][0]["words"] > 100
    assert upload.headers["cache-control"] == "no-store"
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    refused = [
        client.post("/v1/scan", json={"text": [SECRET]}),
        client.post(f"/v1/scan?text={SECRET}", content=SECRET),
        client.post("/v1/scan/file", content=SECRET, headers=form),
    ]
    assert all(one.is_client_error and SECRET not in one.text for one in refused)
    assert server.errors.read_text() == ""  # It also lists each file opened for writing.


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("scan", {"text": "a" * (limits.MAX_REQUEST_CHARACTERS + 1)}, "1,000,000"),
        ("scan/batch", {"texts": ["a" * 60_000] * 2, "model": "char-mlp"}, "100,000"),
        ("scan/batch", {"texts": ["a"] * (limits.MAX_TEXTS + 1)}, "at most 1000"),
        ("explain", {"text": ESSAY * 9, "method": "lime", "samples": 20_000}, "budget"),
        ("explain", {"text": "a " * 400_000, "method": "shap"}, "budget"),
        ("explain", {"text": "a," * 400_000, "method": "lime", "samples": 5_000}, "budget"),
        ("explain", {"text": ESSAY * 9, "model": "char-mlp", "samples": 20_000}, "budget"),
    ],
    ids=range(7),
)
def test_too_much_work_is_refused(client, path, body, cause):
    response = client.post(f"/v1/{path}", json=body)
    assert response.status_code == 413
    assert cause in response.json()["detail"]


def test_a_small_file_that_holds_too_much_is_refused(client):
    packed = write_zip(io.BytesIO(), {"a.txt": "a " * 600_000}).getvalue()
    for file in [("a.zip", packed), ("a.jsonl", '{"text": "a"}\n' * 1_001)]:
        assert client.post("/v1/scan/file", files={"file": file}).status_code == 413


def begun(stack, server, path, body, length=None):
    """A request whose answer is not waited for."""
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    headers = {"Content-Type": "application/json", "Content-Length": length or len(body)}
    stack.enter_context(closing(connection)).request("POST", path, body, headers)
    return connection


def test_a_large_body_is_refused_before_it_arrives(server, client):
    with ExitStack() as stack:
        for path, limit in [
            ("scan", limits.MAX_JSON_BYTES),
            ("scan/file", limits.MAX_UPLOAD_BYTES),
        ]:
            assert begun(stack, server, f"/v1/{path}", b"", limit + 1).getresponse().status == 413
    of_unknown_length = (b" " * 1_000_000 for _ in range(9))
    assert "8 MB" in client.post("/v1/scan", content=of_unknown_length).json()["detail"]


@pytest.mark.parametrize(("headers", "status"), [({}, 413), ({"Origin": "null"}, 403)])
def test_a_client_that_sends_all_before_it_reads_learns_why_it_is_refused(server, headers, status):
    """As Python's urllib does."""
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as connection:
        connection.request("POST", "/v1/scan", b" " * 30_000_000, headers | {"Connection": "close"})
        assert connection.getresponse().status == status


def test_slow_explanations_are_shed_stall_nothing_and_end_with_their_client(server, client):
    with ExitStack() as stack:
        connections = [begun(stack, server, "/v1/explain", SLOW) for _ in range(5)]
        waiting = {connection.sock: connection for connection in connections}
        (answered,), _, _ = select.select(waiting, [], [], 60)
        shed = waiting.pop(answered).getresponse()
        assert (shed.status, shed.getheader("Retry-After")) == (503, "10")
        others = [
            client.post("/v1/scan", json={"text": ESSAY}),
            client.post("/v1/explain", json={"text": ESSAY}),
            client.post("/v1/scan/file", files={"file": ("a.txt", ESSAY)}),
        ]
        assert [one.status_code for one in others] == [200] * 3
        assert select.select(waiting, [], [], 0)[0] == []
    client.get("/v1/health")  # By its answer, the server has seen the others leave.
    assert client.post("/v1/explain", json={"text": "a b", "method": "lime"}).status_code == 200
