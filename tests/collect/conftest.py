"""Loopback servers that follow the documented Stack Exchange and chat completions behaviour."""

import gzip
import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from click.testing import CliRunner

from whowrote.cli import main


class Server(ThreadingHTTPServer):
    """`script` maps a request's number, from 1, to a reply or a function that gives one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v"
        self.requests = []
        self.script = {}
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # killed clients are expected
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = SimpleNamespace(
            path=unquote(url.path),
            query=dict(parse_qsl(url.query)),
            headers=self.headers,
            json=json.loads(body) if body else None,
        )
        with self.server.lock:
            self.server.requests.append(request)
            reply = self.server.script.get(len(self.server.requests), self.server.respond)
        reply = reply(request) if callable(reply) else reply
        if reply is None:
            return  # hang up
        status, content, *headers = reply
        text = content if isinstance(content, str) else json.dumps(content)
        data = gzip.compress(text.encode(), 1)
        self.send_response(status)
        kind = "text/html" if isinstance(content, str) else "application/json"
        sent = {"Content-Type": kind, "Content-Encoding": "gzip", "Content-Length": len(data)}
        for name, value in (sent | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *args):
        pass


class StackExchange(Server):
    START = 1_325_376_000  # 2012-01-01

    def __init__(self):
        super().__init__()
        self.questions, self.answers = [], []
        self.quota = 300

    def ask(self, second, answers=1, **fields):
        number = len(self.questions) + 1
        self.questions.append(
            {
                "question_id": number,
                "creation_date": second,
                "title": f"Why {number}?",
                "body": "<p>I wonder.</p>",
                "link": f"https://site.example/questions/{number}/why",
                "owner": {"display_name": "asker", "link": "https://site.example/users/1"},
                "content_license": "CC BY-SA 3.0",
                "answer_count": 0,
                "tags": [],
                **fields,
            }
        )
        for _ in range(answers):
            self.answer(second + 60)

    def answer(self, second, **fields):
        number = len(self.answers) + 1
        self.questions[-1]["answer_count"] += 1
        self.answers.append(
            {
                "answer_id": number,
                "question_id": self.questions[-1]["question_id"],
                "creation_date": second,
                "body": f"<p>Because of {number}.</p>",
                "owner": {"display_name": "answerer", "link": "https://site.example/users/2"},
                "content_license": "CC BY-SA 4.0",
                **fields,
            }
        )

    @staticmethod
    def error(number, message):
        return 400, {"error_id": number, "error_name": "error", "error_message": message}

    def respond(self, request, **extra):
        query = request.query
        page, size = int(query.get("page", 1)), int(query.get("pagesize", 30))
        if self.quota <= 0:
            return self.error(502, "too many requests, more requests available in 80000 seconds")
        if query.get("site") != "philosophy":
            return self.error(400, f"No site found for name `{query.get('site')}`")
        if page > 25 and "key" not in query:
            return self.error(403, "page above 25 requires access token or app key")
        posts = self.questions
        ids = request.path.split("/")[-2].split(";")
        if request.path.endswith("/answers"):
            wanted = set(map(int, ids))
            posts = [post for post in self.answers if post["question_id"] in wanted]
        if page < 1 or size > 100 or len(ids) > 100:
            return self.error(400, "bad parameter")
        first, last = int(query.get("fromdate", 0)), int(query.get("todate", 2**40))
        posts = [post for post in posts if first <= post["creation_date"] <= last]
        posts = [post for post in posts if "tagged" not in query or query["tagged"] in post["tags"]]
        oldest_first = (query.get("sort"), query.get("order")) == ("creation", "asc")
        posts.sort(key=lambda post: post["creation_date"], reverse=not oldest_first)
        items = posts[(page - 1) * size : page * size]
        if query.get("filter") != "withbody":
            items = [{name: item[name] for name in item if name != "body"} for item in items]
        self.quota -= 1
        more = page * size < len(posts)
        return 200, {"items": items, "has_more": more, "quota_remaining": self.quota, **extra}


class Chat(Server):
    @staticmethod
    def completion(content, finish="stop", refusal=None):
        message = {"role": "assistant", "content": content, "refusal": refusal}
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}

    @staticmethod
    def error(status, message, code=None, *headers):
        return status, {"error": {"message": message, "type": code, "code": code}}, *headers

    def respond(self, request):
        return self.completion(f"On «{request.json['messages'][-1]['content']}» I say this.")


@pytest.fixture
def site():
    with StackExchange() as server:
        yield server
        server.shutdown()


@pytest.fixture
def chat():
    with Chat() as server:
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The waits of over a tenth of a second, which move the clock and take no time."""
    slept = []
    now = time.time
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds > 0.1 and slept.append(seconds))
    monkeypatch.setattr(time, "time", lambda: now() + sum(slept))
    return slept


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def rows(out):
    return lambda path=out: [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture
def table(tmp_path):
    def write(records, name="in.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


@pytest.fixture
def questions(table):
    return table([{"prompt": f"Why {n}?", "group": f"g{n}"} for n in range(6)], "questions.jsonl")


@pytest.fixture
def cli():
    return lambda *arguments: CliRunner().invoke(main, ["collect", *map(str, arguments)])


@pytest.fixture
def killed():
    """Run the command in a process of its own, and kill it when the server gets a request."""

    def run(server, request_number, *arguments):
        server.script[request_number] = lambda request: process.kill()
        command = [sys.executable, "-m", "whowrote", "collect", *map(str, arguments)]
        with subprocess.Popen(command) as process:
            assert process.wait(timeout=120) != 0
        assert len(server.requests) >= request_number

    return run
