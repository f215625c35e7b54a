import logging
import traceback
from urllib.parse import quote

import pytest

from whowrote.collect import EndpointModel, collect_answers, collect_stackexchange
from whowrote.collect.service import Service
from whowrote.errors import WhowroteError

CORE = "Zq7Xv9Lw"
KEY = f"{CORE}*Tp3Rk5Ym(("


@pytest.fixture(autouse=True)
def keys(monkeypatch, caplog, waits):
    for name in ("MY_KEY", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("STACKEXCHANGE_KEY", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: {KEY}\nX-Secret: {KEY}")
    caplog.set_level(logging.DEBUG)


def everything_shown(error, caplog, folder):
    shown = [caplog.text, *(path.read_bytes().decode("latin-1") for path in folder.iterdir())]
    while error:
        shown += traceback.format_exception(error)
        error = error.__cause__ or error.__context__
    return "\n".join(shown)


def test_the_usual_keys_go_to_no_other_host(site, chat, questions, tmp_path):
    collect_stackexchange("philosophy", tmp_path / "a.jsonl", api_url=site.url)
    collect_answers(questions, tmp_path / "b.jsonl", EndpointModel("m", chat.url))
    assert site.requests and chat.requests
    for request in site.requests + chat.requests:
        assert CORE not in f"{request.query} {request.headers}"
        assert "Authorization" not in request.headers


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.service.example/v1", KEY),
        ("http://api.service.example/v1", ""),
        ("https://api.service.example.other.example/v1", ""),
        ("https://other.example/api.service.example", ""),
    ],
)
def test_only_the_official_host_gets_the_usual_key(url, key):
    assert (
        Service(url, None, official_host="api.service.example", official_key_env="MY_KEY").key
        == key
    )


@pytest.mark.parametrize("status", [200, 307, 400, 401, 403, 429, 500, None])
def test_an_endpoint_that_echoes_the_key(chat, questions, out, caplog, status):
    echo = f"Bad key '{KEY}', that is {KEY[:9]}***."
    reply = status and chat.error(status, echo, None, ("x-request-id", KEY))
    chat.script = dict.fromkeys(range(20), reply) | {1: chat.completion(f"Your key: {KEY}")}
    with pytest.raises(WhowroteError) as failure:
        collect_answers(questions, out, EndpointModel("m", chat.url, key_env="MY_KEY"))
    assert chat.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert CORE not in everything_shown(failure.value, caplog, out.parent)


@pytest.mark.parametrize(
    "reply",
    [
        (400, {"error_id": 400, "error_message": f"`{KEY}` is not a key"}),
        (400, {"error_id": 500, "error_message": f"failed on /questions?key={quote(KEY)}"}),
        (302, "", ("Location", f"/moved?key={quote(KEY)}")),
        None,
    ],
)
def test_a_site_that_echoes_the_key(site, out, caplog, reply):
    site.ask(site.START)
    site.script = dict.fromkeys(range(2, 20), reply)
    with pytest.raises(WhowroteError) as failure:
        collect_stackexchange("philosophy", out, api_url=site.url, key_env="MY_KEY")
    assert site.requests[0].query["key"] == KEY
    assert "HTTP Request" in caplog.text
    assert CORE not in everything_shown(failure.value, caplog, out.parent)


def test_a_key_in_the_wrong_place_is_not_repeated(chat, cli, questions, out, monkeypatch):
    monkeypatch.setenv("BROKEN", f"{KEY}\nmore")
    for options in (
        [chat.url, "--key-env", KEY],
        [chat.url, "--key-env", "BROKEN"],
        [f"{chat.url}?key={KEY}"],
        [chat.url.replace("//", f"//me:{KEY}@")],
        [KEY],
    ):
        result = cli("answers", questions, "-o", out, "--model", "m", "--endpoint", *options)
        assert result.exit_code == 2 and CORE not in result.output
    assert not chat.requests


def test_texts_for_this_machine_pass_no_proxy(site, chat, questions, out, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", site.url.removesuffix("/v"))
    assert collect_answers(questions, out, EndpointModel("m", chat.url)).rows == 6
    assert not site.requests
