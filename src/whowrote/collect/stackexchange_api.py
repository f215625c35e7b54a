"""Calls to the Stack Exchange API: back-off, quota, retries, and paging by date."""

import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from whowrote.collect.output import CollectionPausedError, Output
from whowrote.collect.service import Service
from whowrote.errors import WhowroteError, needs_extra

Post = dict[str, Any]

_PAGE_SIZE = 100
_PAGES_WITHOUT_A_KEY = 25
_SECONDS_BETWEEN_CALLS = 0.05  # 30 calls a second get an address banned
_RETRY_SECONDS = (2, 10, 30)
_LONGEST_THROTTLE = 120

_PASSING_ERRORS = (500, 502, 503)  # internal error, throttled, unavailable


class StackExchangeApi:
    def __init__(self, service: Service, site: str, output: Output) -> None:
        with needs_extra("collect"):
            import httpx2

        self._service = service
        self._site = site
        self._output = output
        self._not_before: float = output.recall("not_before", 0.0)
        self._quota_is_spent = False
        self._http = httpx2.Client(timeout=60, **service.client_options())

    @contextmanager
    def connected(self) -> Iterator[None]:
        with self._http, self._service.hidden_from_logs():
            yield

    def pages(self, method: str, since: int, filters: Mapping[str, object]) -> Iterator[list[Post]]:
        """Posts from the second `since` on, oldest first, each once.

        Each call starts at the second where the last one ended, so the page number stays at 1
        and a post deleted meanwhile shifts nothing. It rises only within one crowded second.
        """
        id_field = "answer_id" if method.endswith("answers") else "question_id"
        page = 1
        seen: set[int] = set()
        while True:
            reply = self._call(method, {**filters, "fromdate": since, "page": page})
            posts = reply["items"]
            if new := [post for post in posts if post[id_field] not in seen]:
                yield new
            if not reply.get("has_more"):
                return
            if posts and posts[-1]["creation_date"] > since:
                since, page, seen = posts[-1]["creation_date"], 1, set()
            else:
                page += 1
            seen.update(post[id_field] for post in posts)
            if page > _PAGES_WITHOUT_A_KEY and not self._service.key:
                raise CollectionPausedError(
                    f"one second holds over {_PAGES_WITHOUT_A_KEY} pages of posts, "
                    "which only a key can reach: set STACKEXCHANGE_KEY"
                )

    def _call(self, method: str, query: Mapping[str, object]) -> dict[str, Any]:
        if self._quota_is_spent:
            hint = "" if self._service.key else " (a key in STACKEXCHANGE_KEY raises it)"
            raise CollectionPausedError(f"today's Stack Exchange quota is spent{hint}")
        for retry_seconds in (*_RETRY_SECONDS, None):
            self._wait()
            reply = self._get(method, query)
            if backoff := reply.get("backoff"):
                self._hold_off(backoff)
            if "error_id" not in reply:
                self._quota_is_spent = reply.get("quota_remaining", 1) <= 0
                return reply
            words = self._service.message(reply.get("error_message", "no reason given"))
            if reply["error_id"] not in _PASSING_ERRORS:
                raise WhowroteError(f"{self._service.host} refused the request: {words}")
            asked = re.search(r"available in (\d+) seconds", words)
            asked_seconds = int(asked[1]) if asked else 0
            if retry_seconds is None or asked_seconds > _LONGEST_THROTTLE:
                break
            self._hold_off(max(retry_seconds, asked_seconds))
        raise CollectionPausedError(f"{self._service.host} is not serving requests: {words}")

    def _get(self, method: str, query: Mapping[str, object]) -> dict[str, Any]:
        """The API's reply. Other failures take its form too: their exceptions hold the key."""
        import httpx2

        fixed = {"sort": "creation", "order": "asc", "filter": "withbody", "pagesize": _PAGE_SIZE}
        params: dict[str, Any] = {"site": self._site, **fixed, **query}
        try:
            response = self._http.get(
                f"{self._service.url}/{method}",
                params=params | ({"key": self._service.key} if self._service.key else {}),
            )
        except httpx2.HTTPError as error:
            return {"error_id": 503, "error_message": f"{type(error).__name__}: {error}"}
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if isinstance(reply, dict) and ("error_id" in reply or "items" in reply):
            return reply
        status = response.status_code
        return {
            "error_id": 503 if status == 429 or status >= 500 else 400,
            "error_message": f"HTTP {status}, and not a reply of the Stack Exchange API",
        }

    def _hold_off(self, seconds: float) -> None:
        # Stored, so that a run which is killed and started again still waits.
        self._not_before = max(self._not_before, time.time() + seconds)
        self._output.remember("not_before", self._not_before)

    def _wait(self) -> None:
        seconds = max(self._not_before - time.time(), _SECONDS_BETWEEN_CALLS)
        if seconds >= 5:
            tqdm.write(f"waiting {seconds:.0f} s for {self._service.host}", file=sys.stderr)
        time.sleep(seconds)
