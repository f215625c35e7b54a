"""Human answers from a Stack Exchange site, each with its question and both attributions."""

import html
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from urllib.parse import urljoin

from tqdm import tqdm

from whowrote.collect.output import Output, Record, Summary, open_output
from whowrote.collect.service import Service
from whowrote.collect.stackexchange_api import Post, StackExchangeApi
from whowrote.errors import WhowroteError
from whowrote.inputs.prose.html import read as read_html
from whowrote.inputs.sources import Source

API_URL = "https://api.stackexchange.com/2.3"
CHATGPT_RELEASE = date(2022, 11, 30)
_DAY = 24 * 60 * 60


def collect_stackexchange(
    site: str,
    output: str | Path,
    *,
    since: date | None = None,
    until: date | None = None,
    tag: str | None = None,
    limit: int | None = None,
    trust_recent: bool = False,
    language: str | None = None,
    api_url: str = API_URL,
    key_env: str | None = None,
    progress: bool = True,
) -> Summary:
    """Write the answers to the questions asked from `since` to `until` (UTC days, both included).

    `limit` is the most questions that the output may hold. Answers written or edited since
    ChatGPT's release are dropped, unless `trust_recent` is set.
    """
    site = _site_name(site)
    first, last = _seconds(since, until, trust_recent)
    if limit is not None and limit < 1:
        raise WhowroteError("the limit must be 1 or more")
    service = Service(
        api_url,
        key_env,
        official_host="api.stackexchange.com",
        official_key_env="STACKEXCHANGE_KEY",
    )
    settings = {
        "command": "stackexchange",
        "site": site,
        "since": since and since.isoformat(),
        "until": until and until.isoformat(),
        "tag": tag,
        "trust_recent": trust_recent,
        "language": language,
    }
    filters = {name: v for name, v in {"todate": last, "tagged": tag}.items() if v is not None}
    with open_output(output, settings) as out:
        api = StackExchangeApi(service, site, out)
        collector = _Collector(api, out, site, language, trust_recent, limit)
        cursor = out.recall("cursor", {"rows": 0, "second": first})
        # An output with fewer rows than the cursor counted was cut since: look at everything.
        start = cursor["second"] if cursor["rows"] <= len(out.ids) else first
        shown = tqdm(total=limit, initial=len(out.groups), unit=" questions", disable=not progress)
        with api.connected(), shown:
            for questions in api.pages("questions", start, filters):
                all_taken = collector.take(questions)
                shown.update(len(out.groups) - shown.n)
                if not all_taken:
                    break
                second = questions[-1]["creation_date"]
                out.remember("cursor", {"rows": len(out.ids), "second": second})
        return out.summary()


class _Collector:
    def __init__(
        self,
        api: StackExchangeApi,
        output: Output,
        site: str,
        language: str | None,
        trust_recent: bool,
        limit: int | None,
    ) -> None:
        self._api = api
        self._output = output
        self._site = site
        self._language = language
        self._trust_recent = trust_recent
        self._limit = limit

    def take(self, questions: Sequence[Post]) -> bool:
        """Store these questions' answers. False if the limit left some question out."""
        answers = self._answers_to(questions)
        rows: list[Record] = []
        dropped: dict[str, str] = {}
        groups = len(self._output.groups)
        all_taken = True
        for question in questions:
            if not answers[question["question_id"]]:
                continue
            shared = self._question_columns(question)
            is_new = shared["group"] not in self._output.groups
            if is_new and self._limit is not None and groups >= self._limit:
                all_taken = False
                break
            rows_before = len(rows)
            for answer in answers[question["question_id"]]:
                row = self._answer_columns(answer, question) | shared
                if _last_written(answer) >= _midnight(CHATGPT_RELEASE) and not self._trust_recent:
                    dropped[row["id"]] = "too recent to be surely human"
                elif not row["text"]:
                    dropped[row["id"]] = "without text"
                else:
                    rows.append(row)
            groups += is_new and len(rows) > rows_before
        self._output.add(rows)
        self._output.drop(dropped)
        return all_taken

    def _answers_to(self, questions: Sequence[Post]) -> dict[int, list[Post]]:
        answers: dict[int, list[Post]] = defaultdict(list)
        if ids := [str(q["question_id"]) for q in questions if q.get("answer_count") != 0]:
            for page in self._api.pages(f"questions/{';'.join(ids)}/answers", 0, {}):
                for answer in page:
                    answers[answer["question_id"]].append(answer)
        return answers

    def _question_columns(self, question: Post) -> Record:
        return {
            "domain": "answers",
            "language": self._language,
            "source": f"stackexchange_{self._site}",
            "group": f"{self._site}-q{question['question_id']}",
            "prompt": f"{html.unescape(question['title'])}\n\n{_text(question)}".strip(),
            "prompt_link": question["link"],
            **{f"prompt_{name}": value for name, value in _credit(question).items()},
        }

    def _answer_columns(self, answer: Post, question: Post) -> Record:
        return {
            "id": f"{self._site}-a{answer['answer_id']}",
            "text": _text(answer),
            "label": "human",
            "generator": "human",
            # The API's standard filters give an answer no link of its own.
            "link": urljoin(question["link"], f"/a/{answer['answer_id']}"),
            **_credit(answer),
            "created": _timestamp(answer["creation_date"]),
            "last_written": _timestamp(_last_written(answer)),
        }


def _site_name(site: str) -> str:
    """One spelling for a site, so that its groups match from file to file."""
    host = re.sub(r"^https?://|/$", "", site.strip().lower())
    name = host.removesuffix(".com").removesuffix(".stackexchange")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", name):
        raise WhowroteError("name a site like philosophy or es.stackoverflow")
    return name


def _seconds(since: date | None, until: date | None, trust_recent: bool) -> tuple[int, int | None]:
    """The first and the last second in which a question may have been asked."""
    first = max(_midnight(since), 0) if since else 0
    last = _midnight(until) + _DAY - 1 if until else None
    if last is not None and last < first:
        raise WhowroteError("the date range ends before it starts")
    if trust_recent:
        return first, last
    surely_human = _midnight(CHATGPT_RELEASE) - 1
    if first > surely_human:
        raise WhowroteError(
            f"posts from {CHATGPT_RELEASE} on may be machine-written: "
            "choose earlier dates, or pass --trust-recent to label them human"
        )
    return first, surely_human if last is None else min(last, surely_human)


def _text(post: Post) -> str:
    try:
        return read_html(Source("post", io.BytesIO(post["body"].encode(errors="replace")))).text
    except WhowroteError:  # such as a post that is only a picture
        return ""


def _credit(post: Post) -> Record:
    owner = post.get("owner", {})  # a deleted account leaves only a name, or nothing
    return {
        "author": html.unescape(owner.get("display_name", "")) or None,
        "author_link": owner.get("link"),
        "license": post.get("content_license", "CC BY-SA"),
    }


def _last_written(post: Post) -> int:
    return int(max(post["creation_date"], post.get("last_edit_date", 0)))


def _midnight(day: date) -> int:
    return int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp())


def _timestamp(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).isoformat()
