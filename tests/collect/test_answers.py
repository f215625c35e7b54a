import threading

import pytest

from whowrote.collect import CollectionPausedError, EndpointModel, collect_answers
from whowrote.errors import WhowroteError


@pytest.fixture
def collect(chat, questions, out, waits):
    return lambda inputs=questions, **options: collect_answers(
        inputs, out, EndpointModel("m", chat.url, **options), progress=False
    )


def test_each_collected_question_gets_one_answer_in_its_group(site, chat, cli, tmp_path, out, rows):
    site.ask(site.START, answers=2)
    site.ask(site.START + 1)
    human = tmp_path / "human.jsonl"
    cli("stackexchange", "philosophy", "-o", human, "--api-url", site.url, "--since", "2011-01-01")
    result = cli("answers", human, "-o", out, "--model", "m", "--endpoint", chat.url)
    assert (result.exit_code, result.stdout) == (0, "")
    assert chat.requests[0].json == {
        "model": "m",
        "messages": [
            {"role": "system", "content": "Assistant is a large language model trained by OpenAI."},
            {"role": "user", "content": "Why 1?\n\nI wonder."},
        ],
    }
    assert [(row["group"], row["label"], row["generator"]) for row in rows()] == [
        ("philosophy-q1", "machine", "m"),
        ("philosophy-q2", "machine", "m"),
    ]
    assert (rows()[0]["author"], rows()[0]["prompt_author"]) == (None, "asker")


def test_options_reach_the_request(chat, cli, tmp_path, out):
    (tmp_path / "q.csv").write_text("Ask,n\nWhy?,1\nHow?,2\n")
    options = ("--system", "", "--temperature", 0, "--max-tokens", 9, "--limit", 1)
    model = ("--model", "m", "--endpoint", chat.url)
    cli("answers", tmp_path / "q.csv", "-o", out, "--question-column", "ask", *model, *options)
    messages = [{"role": "user", "content": "Why?"}]
    assert [request.json for request in chat.requests] == [
        {"model": "m", "messages": messages, "temperature": 0, "max_tokens": 9}
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--local"], "--model"), (["--model", "m"], "--endpoint URL or --local")],
)
def test_neither_the_model_nor_its_place_has_a_default(
    chat, cli, questions, out, monkeypatch, options, cause
):
    monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    result = cli("answers", questions, "-o", out, *options)
    assert result.exit_code == 2 and cause in result.stderr
    assert not chat.requests


def test_incomplete_replies_are_counted_and_not_paid_for_twice(chat, collect, rows):
    chat.script = {
        1: chat.completion("Half a", "length"),
        2: chat.completion(None, refusal="No."),
        3: chat.completion(" "),
        4: chat.error(400, "Too much.", "context_length_exceeded"),
        5: chat.completion("Some", "content_filter"),
        6: chat.completion("<think>Hm.</think>\nWhole \ud800."),
    }
    expected = {"refused": 2, "cut off": 1, "empty": 1, "too long for the model": 1}
    assert collect().dropped == expected
    assert collect().dropped == expected
    assert [row["text"] for row in rows()] == ["Whole ?."]
    assert len(chat.requests) == 6


def test_rate_limits_and_passing_failures_are_retried(chat, collect, waits):
    limited = chat.error(429, "Slow down.", "rate_limit_exceeded", ("Retry-After", "7"))
    chat.script = {1: limited, 2: chat.error(500, "Oops."), 3: None}
    assert collect().rows == 6
    assert waits[0] == pytest.approx(7, abs=3)


def test_a_spent_quota_pauses_at_once(chat, collect, rows):
    chat.script[3] = chat.error(429, "Check your plan.", "insufficient_quota")
    with pytest.raises(CollectionPausedError, match=r"quota.*2 rows.*same command resumes"):
        collect()
    assert len(chat.requests) == 3
    collect()
    assert [row["group"] for row in rows()] == [f"g{n}" for n in range(6)]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, {"error": {"message": "No model m."}}), "No model m"),
        ((400, {"error": {"message": "Bad temperature."}}), "Bad temperature"),
        ((401, {}), "--key-env"),
        ((200, "<html>\nHello</html>"), "did not send a chat completion"),
        ((200, {"choices": []}), "did not send a chat completion"),
        ((307, "", ("Location", "/elsewhere")), "redirects"),
    ],
)
def test_a_fault_of_the_whole_run_stops_it_and_drops_nothing(chat, collect, reply, cause):
    chat.script[1] = reply
    with pytest.raises(WhowroteError, match=cause):
        collect()
    assert len(chat.requests) == 1
    assert collect().rows == 6


def test_replies_under_way_are_kept_when_another_job_fails(chat, collect, rows):
    together = threading.Barrier(3, timeout=30)

    def when_all_have_asked(reply):
        return lambda request: (together.wait(), reply)[1]

    spent = chat.error(429, "Check your plan.", "insufficient_quota")
    chat.script = {n: when_all_have_asked(chat.completion("Yes.")) for n in (2, 3)}
    chat.script |= {1: when_all_have_asked(spent)} | dict.fromkeys(range(4, 9), spent)
    with pytest.raises(CollectionPausedError):
        collect(jobs=3)
    assert len(rows()) == 2
    chat.script = {}
    collect(jobs=2)
    assert sorted(row["group"] for row in rows()) == [f"g{n}" for n in range(6)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"text": "An answer."}\n', "no column named 'prompt'"),
        ('{"prompt": "Why?"}\n{"prompt": \n', "row 2"),
        ('{"prompt": ["Why?"]}\n', "does not hold text"),
        ('{"prompt": " "}\n', "no questions"),
    ],
)
def test_bad_input_is_refused_before_any_call(chat, collect, tmp_path, out, content, cause):
    (tmp_path / "bad.jsonl").write_text(content)
    with pytest.raises(WhowroteError, match=cause):
        collect(tmp_path / "bad.jsonl")
    assert not chat.requests and not out.exists()
