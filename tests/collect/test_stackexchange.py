from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from whowrote.collect import CollectionPausedError, collect_stackexchange
from whowrote.errors import WhowroteError

RELEASE = 1_669_766_400  # 2022-11-30
DAY = 86_400


@pytest.fixture
def collect(site, out, waits):
    def run(name="philosophy", output=out, **options):
        return collect_stackexchange(name, output, api_url=site.url, progress=False, **options)

    return run


def all_ids(site):
    return [f"philosophy-a{answer['answer_id']}" for answer in site.answers]


def fill(site, count, answers=1):
    for number in range(count):
        site.ask(site.START + number // 3, answers)


def test_a_row_has_the_answer_its_question_and_both_attributions(site, collect, rows):
    site.ask(site.START, 0, title="Is &quot;is&quot; real?")
    body = "<p>Yes &amp; no.</p><blockquote><p>To be.</p></blockquote><pre><code>x = 1</code></pre>"
    site.answer(site.START + 1, body=body, owner={"display_name": "Ren&#233;"})
    collect("https://Philosophy.stackexchange.com/", language="en")
    [row] = rows()
    text = row.pop("text")
    assert text.startswith("Yes & no.") and "> To be." in text and "```\nx = 1\n```" in text
    assert row == {
        "collection": row["collection"],
        "id": "philosophy-a1",
        "label": "human",
        "generator": "human",
        "domain": "answers",
        "language": "en",
        "source": "stackexchange_philosophy",
        "group": "philosophy-q1",
        "variant": None,
        "spans": None,
        "link": "https://site.example/a/1",
        "author": "René",
        "author_link": None,
        "license": "CC BY-SA 4.0",
        "created": "2012-01-01T00:00:01+00:00",
        "last_written": "2012-01-01T00:00:01+00:00",
        "prompt": 'Is "is" real?\n\nI wonder.',
        "prompt_link": "https://site.example/questions/1/why",
        "prompt_author": "asker",
        "prompt_author_link": "https://site.example/users/1",
        "prompt_license": "CC BY-SA 3.0",
    }


def test_both_end_days_count_and_a_tag_narrows(site, collect, rows):
    for offset in (-1, 0, 2 * DAY - 1, 2 * DAY):
        site.ask(site.START + offset, tags=["logic"])
    site.ask(site.START + 5)
    collect(since=date(2012, 1, 1), until=date(2012, 1, 2), tag="logic")
    assert [row["group"] for row in rows()] == ["philosophy-q2", "philosophy-q3"]


def test_recent_and_recently_edited_answers_are_not_called_human(site, collect, rows, tmp_path):
    site.ask(site.START, 0)
    site.answer(RELEASE - 1)
    site.answer(RELEASE)
    site.answer(site.START, last_edit_date=RELEASE + DAY)
    site.answer(site.START, body="<p><img src=a.png></p>")
    assert collect().dropped == {"too recent to be surely human": 2, "without text": 1}
    assert [row["id"] for row in rows()] == ["philosophy-a1"]
    assert collect(output=tmp_path / "all.jsonl", trust_recent=True).rows == 3


def test_more_than_25_pages_need_no_key(site, collect, rows):
    fill(site, 2700)
    collect()
    assert [row["id"] for row in rows()] == all_ids(site)


@settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    crowds=st.lists(st.sampled_from([1, 2, 99, 100, 101, 210]), min_size=1, max_size=3),
    quota=st.integers(12, 20),
)
def test_crowded_seconds_and_daily_quotas_lose_and_repeat_nothing(
    site, collect, out, rows, crowds, quota
):
    out.unlink(missing_ok=True)
    site.questions, site.answers = [], []
    for second, crowd in enumerate(crowds):
        for number in range(crowd):
            site.ask(site.START + second, answers=number % 4)
    for _ in range(10):
        site.quota = quota
        try:
            collect()
            break
        except CollectionPausedError:
            pass
    assert [row["id"] for row in rows()] == all_ids(site)


def test_a_second_of_over_25_pages_asks_for_a_key_and_then_goes_on(site, collect, monkeypatch):
    for number in range(2550):
        site.ask(site.START, answers=int(number > 2490))
    with pytest.raises(CollectionPausedError, match="STACKEXCHANGE_KEY"):
        collect()
    monkeypatch.setenv("MY_KEY", "abcdefgh")
    assert collect(key_env="MY_KEY").rows == len(site.answers)


def test_a_question_deleted_during_the_run_hides_no_other(site, collect, rows):
    fill(site, 150)
    site.script[2] = lambda request: site.questions.pop(0) and site.respond(request)
    collect()
    assert [row["id"] for row in rows()] == all_ids(site)


def test_the_limit_counts_questions_and_can_be_raised(site, collect, rows):
    fill(site, 130, answers=2)
    assert collect(limit=5).rows == 10
    assert collect(limit=5).added == 0
    assert collect(limit=120).rows == 240
    collect()
    assert [row["id"] for row in rows()] == all_ids(site)


def test_backoff_is_obeyed_even_by_the_next_run(site, collect, waits):
    fill(site, 1)
    site.script = {n: lambda request, n=n: site.respond(request, backoff=10 * n) for n in (1, 2)}
    collect()
    assert len(waits) == 1
    collect()
    assert waits == [pytest.approx(10, abs=4), pytest.approx(20, abs=4)]


def test_a_spent_quota_stops_before_another_call(site, cli, out, rows, waits):
    fill(site, 250)
    site.quota = 3
    command = ("stackexchange", "philosophy", "-o", out, "--api-url", site.url)
    result = cli(*command)
    assert (result.exit_code, len(site.requests), len(rows())) == (2, 3, 100)
    assert "quota is spent" in result.stderr and "the same command resumes" in result.stderr
    assert "available in 80000 seconds" in cli(*command).stderr
    assert not waits
    site.quota = 300
    result = cli(*command)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "250 rows (150 new)" in result.stderr


def test_passing_failures_are_retried(site, collect, waits):
    fill(site, 2)
    throttled = site.error(502, "too many requests, more requests available in 60 seconds")
    site.script = {1: None, 2: (503, "<h1>Away</h1>"), 4: throttled, 5: site.error(500, "oops")}
    assert collect().rows == 2
    assert waits[2] == pytest.approx(60, abs=4)


def test_a_lasting_failure_pauses(site, collect):
    site.script = dict.fromkeys(range(9), (503, "Away"))
    with pytest.raises(CollectionPausedError, match="HTTP 503"):
        collect()


def test_a_misspelt_site_does_not_spoil_the_output(site, collect):
    fill(site, 1)
    with pytest.raises(WhowroteError, match="No site found"):
        collect("filosophy")
    assert collect().rows == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"since": date(2013, 1, 1), "until": date(2012, 1, 1)}, "ends before"),
        ({"since": date(2023, 1, 1)}, "--trust-recent"),
        ({"name": "two words"}, "name a site"),
    ],
)
def test_bad_settings_are_refused_before_any_call(site, collect, out, options, cause):
    with pytest.raises(WhowroteError, match=cause):
        collect(**options)
    assert not site.requests and not out.exists()


def test_a_killed_run_resumes_near_where_it_was(site, collect, killed, out, rows):
    fill(site, 350)
    killed(site, 6, "stackexchange", "philosophy", "-o", out, "--api-url", site.url)
    assert 0 < len(rows()) < 350
    collect()
    assert [row["id"] for row in rows()] == all_ids(site)
    assert int(site.requests[6].query["fromdate"]) > site.START


def test_rows_cut_from_the_output_are_fetched_again(site, collect, out):
    fill(site, 250, answers=2)
    collect()
    whole = out.read_bytes()
    out.write_bytes(whole[: len(whole) // 5])
    collect()
    assert out.read_bytes() == whole
