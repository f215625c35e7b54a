"""The models that the server was started with: what each may be asked, and in which lane."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from whowrote.errors import WhowroteError
from whowrote.explain.budget import budget_for
from whowrote.inputs import Document
from whowrote.server import jobs, limits
from whowrote.server.lanes import Lane
from whowrote.server.limits import TooLargeError
from whowrote.server.workers import Worker

_SHORT_CHARACTERS = 20_000
_SHORT_TEXTS = 16
_LONGEST_WORD = 10  # On average. Past it, a text is charged by its characters.


class ServedModel:
    """Short jobs, long jobs and sampling each have a lane, so that none waits for a slower kind."""

    def __init__(self, name: str, source: str, cleanup: ExitStack) -> None:
        """Load the model in a worker. `cleanup` is told how to stop all of them."""
        self.name, self._source = name, source
        loaded = Worker()
        cleanup.callback(loaded.stop)
        self.facts: jobs.Facts = loaded.prepare(partial(jobs.facts, source))
        self.budget = budget_for(self.facts.method)

        lane = partial(Lane, seconds=limits.SCORING_SECONDS)
        self._sampling = lane("explanations", [Worker()], places=4, retry_seconds=10)
        if self.facts.slow:  # No job is short, and each copy of such a model is large.
            self.max_characters = limits.MAX_SLOW_MODEL_CHARACTERS
            self._short = self._long = lane("scans", [loaded], places=8, retry_seconds=5)
        else:
            self.max_characters = limits.MAX_REQUEST_CHARACTERS
            # Two are about as many as the one process that speaks HTTP can feed.
            self._short = lane("scans", [Worker(), loaded], places=256, retry_seconds=1)
            self._long = lane("long texts", [Worker()], places=8, retry_seconds=5)
        for one in (self._short, self._long, self._sampling):
            cleanup.callback(one.close)

    async def scan_one(self, text: str, fpr: float | None) -> str:
        return await self._lane_for([text]).run(partial(jobs.scan_one, self._source, fpr, text))

    async def scan_all(
        self, documents: list[Document], fpr: float | None, *, include_text: bool = False
    ) -> str:
        lane = self._lane_for([document.text for document in documents])
        return await lane.run(partial(jobs.scan_all, self._source, fpr, documents, include_text))

    async def explain(
        self, job: Callable[..., str], document: Document, fpr: float | None, **options: Any
    ) -> str:
        """`job` is `jobs.explain` or `jobs.card`, and the options are `Explainer`'s."""
        lane, method = self._lane_for([document.text]), options["method"]
        falls_back = method == "auto" and not self.facts.exact and options.get("may_sample", True)
        if method in ("lime", "shap") or falls_back:
            lane = self._sampling
            options["samples"] = self._samples(document.text, options.get("samples"))
        return await lane.run(partial(job, self._source, fpr, document, options))

    def _lane_for(self, texts: Sequence[str]) -> Lane:
        characters = sum(map(len, texts))
        if characters > self.max_characters:
            raise TooLargeError(
                f"{characters:,} characters are over the limit of {self.max_characters:,} "
                f"that the model '{self.name}' takes at once"
            )
        is_short = characters <= _SHORT_CHARACTERS and len(texts) <= _SHORT_TEXTS
        return self._short if is_short else self._long

    def _samples(self, text: str, asked: int | None) -> int | None:
        """None leaves the number to the library, whose default then fits the budget."""
        words = max(len(text.split()), 1)
        affordable = self.budget.words // max(words, len(text) // _LONGEST_WORD)
        if (asked or self.budget.samples(words)) <= affordable:
            return asked
        if asked is None and affordable >= self.budget.fewest_samples:
            return affordable
        raise TooLargeError(
            f"{asked or self.budget.fewest_samples:,} samples of so long a text are over the "
            f"budget for an explanation, which allows {affordable:,}"
        )


class Models:
    """A client names one of these. Nothing that it sends is ever taken for a path."""

    def __init__(self, sources: Sequence[str], cleanup: ExitStack) -> None:
        named: dict[str, str] = {}
        for source in sources:
            name = Path(source).name or Path.cwd().name
            if named.setdefault(name, source) != source:
                raise WhowroteError(f"two models would be called '{name}': rename one's folder")
        self.by_name = {name: ServedModel(name, source, cleanup) for name, source in named.items()}

    def pick(self, name: str | None) -> ServedModel:
        """The first is the default."""
        if name is None:
            return next(iter(self.by_name.values()))
        if name not in self.by_name:
            raise WhowroteError(f"unknown model; this server has {', '.join(self.by_name)}")
        return self.by_name[name]
