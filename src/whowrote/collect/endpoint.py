"""A chat model behind an OpenAI-compatible endpoint."""

import json
import re
from typing import Any

from whowrote.collect.models import (
    CUT_OFF,
    EMPTY,
    REFUSED,
    TOO_LONG,
    Dropped,
    Messages,
    model_settings,
)
from whowrote.collect.output import CollectionPausedError
from whowrote.collect.service import Service
from whowrote.errors import WhowroteError, needs_extra

_RETRIES = 5
_PLAIN_HEADERS = {
    *("host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"),
    "x-stainless-raw-response",  # the client reads this one back
}
# Servers share no error codes for these two, which concern one text and not the whole run.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long|max_model_len", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt")


class EndpointModel:
    """The model `name` at the base URL `url`.

    OPENAI_API_KEY goes to api.openai.com only. Any other endpoint is sent the key in the
    environment variable that `key_env` names, or none.
    """

    def __init__(
        self,
        name: str,
        url: str,
        *,
        key_env: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        jobs: int = 1,
    ) -> None:
        with needs_extra("collect"):
            import openai

        service = Service(
            url, key_env, official_host="api.openai.com", official_key_env="OPENAI_API_KEY"
        )
        if service.is_official and not service.key:
            raise WhowroteError("api.openai.com needs a key: set OPENAI_API_KEY")
        if jobs < 1:
            raise WhowroteError("the number of jobs must be 1 or more")
        self.name = name
        self.jobs = jobs
        self.settings = model_settings(name, temperature, max_tokens) | {"endpoint": service.url}
        # OpenAI's newer models reject the old name, and many other servers ignore the new one.
        limit = "max_completion_tokens" if service.is_official else "max_tokens"
        options = {"temperature": temperature, limit: max_tokens}
        self._options: dict[str, Any] = {k: v for k, v in options.items() if v is not None}
        self._service = service
        self._client = openai.OpenAI(
            base_url=service.url,
            api_key="set for each request",
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(
                event_hooks={"request": [self._authorise], "response": [_no_retry_without_credit]},
                **service.client_options(),
            ),
        )

    def reply(self, messages: Messages) -> str | Dropped:
        import openai

        request: dict[str, Any] = {"model": self.name, "messages": messages, **self._options}
        outcome: str | Dropped | WhowroteError
        try:
            with self._service.hidden_from_logs():
                response = self._client.chat.completions.with_raw_response.create(**request)
            outcome = self._read(response.content)
        except openai.APIStatusError as error:
            outcome = self._explain(error.status_code, error.body)
        except openai.APIError as error:
            cause = self._service.message(error.__cause__ or error)
            outcome = CollectionPausedError(f"no answer from {self._service.host}: {cause}")
        # Raised out here, it has no link to the client's exception, which may quote the key.
        if isinstance(outcome, WhowroteError):
            raise outcome
        return outcome

    def _authorise(self, request: Any) -> None:
        # The client adds headers from OPENAI_* variables, which are meant for OpenAI alone.
        if not self._service.is_official:
            for header in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[header]
        if self._service.key:
            request.headers["Authorization"] = f"Bearer {self._service.key}"

    def _read(self, body: bytes) -> str | Dropped | WhowroteError:
        try:
            choice = json.loads(body)["choices"][0]
            finish, message = choice.get("finish_reason"), choice["message"]
            text, refusal = (message.get("content") or "").strip(), message.get("refusal")
        except (ValueError, LookupError, TypeError, AttributeError):
            words = self._service.message(body.decode(errors="replace"))
            return WhowroteError(f"{self._service.host} did not send a chat completion: {words}")
        if refusal or finish == "content_filter":
            return REFUSED
        if finish != "stop":
            return CUT_OFF
        if self._service.leaks_into(text):
            return Dropped("holding the key")
        return text or EMPTY

    def _explain(self, status: int, body: object) -> Dropped | WhowroteError:
        host = self._service.host
        if status == 401:
            # Its message tends to quote both ends of the key.
            if self._service.key:
                return WhowroteError(f"{host} rejected the key")
            return WhowroteError(f"{host} needs a key: name its variable with --key-env")
        if status == 413 or (status in (400, 422) and _TOO_LONG.search(str(body))):
            return TOO_LONG
        if status == 400 and _FILTERED.search(str(body)):
            return REFUSED
        if 300 <= status < 400:
            return WhowroteError(f"{host} redirects elsewhere, and texts go only where you name")
        words = self._service.message(body.get("message", body) if isinstance(body, dict) else body)
        if status == 402 or "insufficient_quota" in str(body):
            return CollectionPausedError(f"the quota at {host} is spent: {words}")
        if status in (408, 409, 429) or status >= 500:
            return CollectionPausedError(f"{host} is not serving requests (HTTP {status}): {words}")
        return WhowroteError(f"{host} refused the request (HTTP {status}): {words}")


def _no_retry_without_credit(response: Any) -> None:
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"
