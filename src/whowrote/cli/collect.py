"""`whowrote collect`: build a data set of human and machine texts."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whowrote.cli.option_groups import option_group
from whowrote.cli.options import text_column_option
from whowrote.reports.escaping import printable

if TYPE_CHECKING:
    from whowrote.collect import ChatModel, Summary

_DAY = click.DateTime(["%Y-%m-%d"])
_COUNT = click.IntRange(min=1)
_common_options = option_group(
    click.option(
        "--output",
        "-o",
        required=True,
        type=click.Path(dir_okay=False, path_type=Path),
        help="The .jsonl file to write, or to resume.",
    ),
    click.option("--limit", type=_COUNT, help="Stop at this many questions or texts in all."),
    click.option("--key-env", metavar="NAME", help="The environment variable that holds the key."),
    click.option("--quiet", "-q", is_flag=True, help="Show no progress bar."),
)
_model_options = option_group(
    click.option("--model", required=True, help="The model's name, or with --local its folder."),
    click.option("--endpoint", metavar="URL", help="Send the texts to this OpenAI-compatible URL."),
    click.option("--local", is_flag=True, help="Run the model on this machine."),
    click.option("--temperature", type=float, help="By default the model's own."),
    click.option("--max-tokens", type=_COUNT, help="Longer replies are dropped; locally 1024."),
    click.option("--jobs", type=_COUNT, help="Requests to the endpoint at once; by default 1."),
)


@click.group("collect")
def command() -> None:
    """Build a data set of human and machine texts.

    Every command can be stopped at any moment, and run again to resume.
    """


@command.command()
@click.argument("site")
@_common_options
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day of questions (UTC).")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day of questions (UTC).")
@click.option("--tag", help="Only questions with this tag.")
@click.option("--language", help="The site's language, such as en, for the language column.")
@click.option("--trust-recent", is_flag=True, help="Label posts from 2022-11-30 on as human too.")
@click.option("--api-url", metavar="URL", help="A stand-in for the Stack Exchange API.")
def stackexchange(
    site: str,
    output: Path,
    since: datetime | None,
    until: datetime | None,
    quiet: bool,
    **options: Any,
) -> None:
    """Human answers, with their questions, from a SITE such as philosophy.

    A key in STACKEXCHANGE_KEY raises the daily quota.
    """
    from whowrote.collect import collect_stackexchange

    first, last = (moment.date() if moment else None for moment in (since, until))
    summary = collect_stackexchange(
        site, output, since=first, until=last, progress=not quiet, **_given(options)
    )
    _report(output, summary)


@command.command()
@click.argument("questions", nargs=-1, required=True)
@_common_options
@_model_options
@click.option("--system", help="The system message; by default the paper's, and '' for none.")
@click.option("--question-column", help="By default prompt or question.")
def answers(questions: tuple[str, ...], output: Path, quiet: bool, **options: Any) -> None:
    """A machine answer to each of the QUESTIONS, such as `collect stackexchange` writes."""
    from whowrote.collect import collect_answers

    model, rest = _split_off_model(**options)
    _report(output, collect_answers(questions, output, model, progress=not quiet, **rest))


@command.command()
@click.argument("texts", nargs=-1, required=True)
@click.option("--kind", required=True, type=click.Choice(["polished", "continued", "humanised"]))
@_common_options
@_model_options
@click.option("--instruction", help="What the model is told before each text.")
@click.option("--system", help="A system message; by default none.")
@text_column_option
def variants(texts: tuple[str, ...], output: Path, quiet: bool, **options: Any) -> None:
    """Polish or continue human TEXTS, or humanise machine ones."""
    from whowrote.collect import collect_variants

    model, rest = _split_off_model(**options)
    _report(output, collect_variants(texts, output, model, progress=not quiet, **rest))


def _split_off_model(
    model: str,
    endpoint: str | None,
    local: bool,
    temperature: float | None,
    max_tokens: int | None,
    key_env: str | None,
    jobs: int | None,
    **rest: Any,
) -> "tuple[ChatModel, dict[str, Any]]":
    from whowrote.collect import EndpointModel, LocalModel

    if local == (endpoint is not None):
        raise click.UsageError("say where the model runs: either --endpoint URL or --local")
    sampling = _given({"temperature": temperature, "max_tokens": max_tokens})
    remote = _given({"key_env": key_env, "jobs": jobs})
    if endpoint is not None:
        return EndpointModel(model, endpoint, **sampling, **remote), _given(rest)
    if remote:
        raise click.UsageError("--key-env and --jobs go with --endpoint, not with --local")
    return LocalModel(model, **sampling), _given(rest)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were set, which leaves the defaults to the library."""
    return {name: value for name, value in options.items() if value is not None}


def _report(output: Path, summary: "Summary") -> None:
    click.echo(printable(f"{output}: {summary}"), err=True)
