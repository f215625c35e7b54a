"""`whowrote vocabulary`."""

from typing import Any

import click

from whowrote.cli import options
from whowrote.cli.data_options import data_argument, data_options
from whowrote.cli.output import chosen_format, text_output
from whowrote.datasets import read_dataset
from whowrote.model import Model
from whowrote.reports.records import json_line

_FORMATS = ("text", "json", "html")


@click.command("vocabulary")
@data_argument
@click.option(
    "--model",
    metavar="DIR",
    help="Also show the words that this model leans on: a folder, default or thorough.",
)
@click.option("--term", "terms", metavar="WORDS", multiple=True, help="Count this word or phrase.")
@click.option(
    "--top", type=click.IntRange(min=1), default=20, help="A list's length.  [default: 20]"
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For samples.  [default: 0]")
@options.format_option(_FORMATS)
@options.output_option
@data_options
def command(
    data: tuple[str, ...],
    model: str | None,
    terms: tuple[str, ...],
    top: int,
    seed: int,
    format_: str | None,
    output: str | None,
    **reading: Any,
) -> None:
    """Show the words that set the classes of labelled DATA apart."""
    from whowrote.explain.vocabulary import analyse_vocabulary
    from whowrote.reports.vocabulary import write_html, write_text

    format_ = chosen_format(format_, output, _FORMATS)
    loaded = None if model is None else Model.load(model)
    with text_output(output, [*data, model]) as out:
        dataset = read_dataset(data, **reading)
        vocabulary = analyse_vocabulary(dataset, loaded, terms=terms, top=top, seed=seed)
        if format_ == "json":
            out.write(json_line(vocabulary.to_dict()))
        else:
            (write_html if format_ == "html" else write_text)(vocabulary, out)
