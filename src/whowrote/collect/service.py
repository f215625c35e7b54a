"""A web service's address and key: who is sent the key, and how it stays out of what is shown."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, quote_plus, urlsplit

from whowrote.errors import WhowroteError

_LOGGERS = ("httpx2", "httpcore2.http11", "httpcore2.http2", "openai._base_client")
_LOOPBACK = re.compile(r"localhost|::1|0\.0\.0\.0|127(\.\d+){3}")
# Servers also echo parts of a key. A shorter match than this could be an ordinary word.
_TELLING_LENGTH = 8
_LONGEST_MESSAGE = 300


class Service:
    """The usual key variable serves the official host alone. Any other gets only a named key."""

    def __init__(
        self, url: str, key_env: str | None, *, official_host: str, official_key_env: str
    ) -> None:
        # No message here repeats an argument: a key may have been pasted into it.
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not re.fullmatch(r"[!-~]+", url):
            raise WhowroteError("the address must be a URL that starts with http:// or https://")
        if "@" in parts.netloc or "?" in url or "#" in url:
            raise WhowroteError(
                "the address must hold no password or query: put a key in an environment "
                "variable and name that with --key-env"
            )
        self.url = url.rstrip("/")
        self.host = parts.netloc
        self.is_official = (parts.scheme, parts.netloc.lower()) == ("https", official_host)
        self._is_loopback = bool(_LOOPBACK.fullmatch(parts.hostname or ""))

        variable = key_env or (official_key_env if self.is_official else "")
        self.key = os.environ.get(variable, "").strip()
        if key_env and not self.key:
            raise WhowroteError(
                "--key-env takes the name of an environment variable, and that one is not set"
            )
        if not re.fullmatch(r"[!-~]*", self.key):
            raise WhowroteError(f"the key in {variable} holds a space or a non-ASCII character")

    def client_options(self) -> dict[str, Any]:
        """Neither a redirect nor a proxy for this very machine takes a request elsewhere."""
        return {"follow_redirects": False, "trust_env": not self._is_loopback}

    def leaks_into(self, text: str) -> bool:
        return len(self.key) >= _TELLING_LENGTH and self.key in text

    def message(self, words: object) -> str:
        """A server's or a library's words, on one short line and without the key."""
        return " ".join(self._hide(str(words)).split())[:_LONGEST_MESSAGE]

    @contextmanager
    def hidden_from_logs(self) -> Iterator[None]:
        """The HTTP library logs URLs and headers for any program that turns logging on."""

        def hide(record: logging.LogRecord) -> bool:
            record.msg, record.args = self._hide(record.getMessage()), None
            return True

        for name in _LOGGERS:
            logging.getLogger(name).addFilter(hide)
        try:
            yield
        finally:
            for name in _LOGGERS:
                logging.getLogger(name).removeFilter(hide)

    def _hide(self, text: str) -> str:
        if not self.key:
            return text
        pieces = {
            form[start : start + _TELLING_LENGTH].lower()
            for form in (self.key, quote(self.key), quote_plus(self.key))
            for start in range(max(len(form) - _TELLING_LENGTH, 0) + 1)
        }
        return re.sub(
            r"\S+",
            lambda word: "[key]" if any(p in word[0].lower() for p in pieces) else word[0],
            text,
        )
