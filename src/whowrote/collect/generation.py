"""Ask a model for each row that an output lacks, and store every reply as it comes."""

import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from whowrote.collect.models import CUT_OFF, EMPTY, ChatModel, Dropped, Messages
from whowrote.collect.output import Record, Summary, fingerprint, open_output
from whowrote.errors import WhowroteError

_REASONING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Task:
    """One request, and the columns that its row has whatever the reply."""

    subject: str
    """The user's question or text, from which the row's id follows."""
    request: str
    columns: Record
    finish: Callable[[str], Record | Dropped] | Dropped
    """Turns the reply into the row's text and spans, or says why the request is not made."""
    original: Record | None = None
    """A row to store beside the reply."""


def generate(
    tasks: Iterable[Task],
    output: str | Path,
    model: ChatModel,
    *,
    settings: Mapping[str, object],
    system: str,
    limit: int | None,
    progress: bool,
) -> Summary:
    """Do the first `limit` tasks, except those that an earlier run kept or dropped."""
    if limit is not None and limit < 1:
        raise WhowroteError("the limit must be 1 or more")
    settings = {**settings, **model.settings, "system": system}
    provenance = {
        "generator": model.name,
        "system_message": system or None,
        "temperature": model.settings.get("temperature"),
    }
    with open_output(output, settings) as out:
        # An id follows from content, so the input may grow or be reordered between runs.
        by_id: dict[str, Task] = {}
        for task in tasks:
            by_id.setdefault(
                fingerprint([out.collection, task.columns["group"], task.subject]), task
            )
        originals = {task.original["id"] for task in by_id.values() if task.original}
        if strangers := out.ids - by_id.keys() - originals:
            raise WhowroteError(
                f"{output} has {len(strangers)} rows made from texts that are not in this input: "
                "give the earlier input too, or choose another output"
            )
        wanted = list(by_id)[:limit]
        done = out.ids | out.dropped().keys()
        pending = [row_id for row_id in wanted if row_id not in done]
        writing = threading.Lock()

        def run(row_id: str) -> None:
            task = by_id[row_id]
            result = _ask(model, system, task)
            with writing:
                if isinstance(result, Dropped):
                    out.drop({row_id: result.reason})
                else:
                    row = {"id": row_id, **task.columns, **provenance, **result}
                    out.add([task.original, row] if task.original else [row])
                shown.update()

        already = len(wanted) - len(pending)
        with tqdm(total=len(wanted), initial=already, unit=" texts", disable=not progress) as shown:
            _run_all(run, pending, model.jobs)
        return out.summary()


def _ask(model: ChatModel, system: str, task: Task) -> Record | Dropped:
    if isinstance(task.finish, Dropped):
        return task.finish
    messages: Messages = [{"role": "system", "content": system}] if system else []
    reply = model.reply([*messages, {"role": "user", "content": task.request}])
    if isinstance(reply, Dropped):
        return reply
    reply = _REASONING.sub("", reply).strip()
    if reply.startswith("<think>"):
        return CUT_OFF
    return task.finish(reply) if reply else EMPTY


def _run_all(run: Callable[[str], None], items: Sequence[str], jobs: int) -> None:
    """After a failure nothing new starts, but the replies under way are paid for, and are kept."""
    if jobs == 1:
        for item in items:
            run(item)
        return
    remaining = iter(items)
    failures: list[BaseException] = []

    def work() -> None:
        try:
            while not failures and (item := next(remaining, None)) is not None:
                run(item)
        except Exception as error:
            failures.append(error)

    # An executor's threads would make Ctrl-C wait for the slowest reply.
    workers = [threading.Thread(target=work, daemon=True) for _ in items[:jobs]]
    try:
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
    except KeyboardInterrupt as interrupt:
        failures.insert(0, interrupt)
    if failures:
        raise failures[0]
