"""A corpus analysis as tables, which the terminal and the HTML page both show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

import click

from whowrote.explain.vocabulary import Vocabulary
from whowrote.explain.vocabulary.measures import MOST_COMPARED, SEGMENT_WORDS
from whowrote.explain.vocabulary.reliance import Reliance, WordWeight
from whowrote.explain.vocabulary.terms import Term
from whowrote.reports.escaping import printable
from whowrote.reports.html import render
from whowrote.reports.terminal_tables import aligned, wrapped

_CHARACTER_NAMES = {" ": "space", "\n": "newline", "\r": "return", "\t": "tab", "\xa0": "nbsp"}
_LISTED_CHARACTERS = 12
_PLOTTED_CHARACTERS = 44
_WIDEST_ALIGNED = 40


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    note: str
    tables: list[Table]


def write_text(vocabulary: Vocabulary, out: TextIO) -> None:
    for section in _sections(vocabulary):
        click.secho(section.title.upper(), out, bold=True)
        click.echo(wrapped(section.note) + "\n", out)
        for table in section.tables:
            if table.title:
                click.secho(printable(table.title), out, bold=True)
            lines = aligned(table.header, table.rows, names=[0], widest=_WIDEST_ALIGNED)
            click.echo("".join(f"  {line}\n" for line in (lines if table.rows else ["none"])), out)


def write_html(vocabulary: Vocabulary, out: TextIO) -> None:
    shares = _character_shares(vocabulary)
    plotted = sorted(shares, key=lambda name: -max(shares[name]))[:_PLOTTED_CHARACTERS]
    out.write(
        render(
            "vocabulary.html",
            vocabulary=vocabulary,
            sections=list(_sections(vocabulary)),
            characters={name: shares[name] for name in plotted},
            tallest=max((max(row) for row in shares.values()), default=1),
        )
    )


def _sections(vocabulary: Vocabulary) -> Iterator[Section]:
    yield _overview(vocabulary)
    classes = list(vocabulary.classes)
    rates = "Uses in 10,000 words, and in brackets the share of texts that hold the term."
    if vocabulary.terms:
        yield Section("terms", "Terms asked about", rates, [_terms("", vocabulary.terms, classes)])
    if len(classes) > 1:
        tables = [
            _terms(f"{kind} of {name} texts", terms, classes)
            for kind in ("Words", "Phrases")
            for name, profile in vocabulary.classes.items()
            for terms in [profile.telling_words if kind == "Words" else profile.telling_phrases]
        ]
        yield Section("telling", "What separates the classes", rates, tables)
    yield _characters(vocabulary)
    if vocabulary.reliance:
        yield from _reliance(vocabulary.reliance)


def _overview(vocabulary: Vocabulary) -> Section:
    sizes, similarities = [], []
    for name, profile in vocabulary.classes.items():
        counts = [f"{n:,.0f}" for n in (profile.texts, profile.words, profile.median_words)]
        diversity = profile.lexical_diversity
        sizes.append([name, *counts, "-" if diversity is None else f"{diversity:.3f}"])
        if alike := profile.similarity:
            cosines = [f"{value:.3f}" for value in (alike.mean, alike.nearest, alike.highest)]
            pair = " and ".join(map(str, alike.highest_pair))
            similarities.append([name, f"{alike.texts:,}", *cosines, pair])
    note = (
        f"Diversity is the share of distinct words in {SEGMENT_WORDS}. Similarity is the TF-IDF "
        f"cosine between two texts of a class; a class of over {MOST_COMPARED:,} is sampled."
    )
    tables = [
        Table("Size", ["class", "texts", "words", "median words", "diversity"], sizes),
        Table(
            "Similarity", ["class", "compared", "mean", "nearest", "highest", "pair"], similarities
        ),
    ]
    return Section("classes", "The classes", note, tables)


def _terms(title: str, terms: list[Term], classes: list[str]) -> Table:
    def cell(term: Term, name: str) -> str:
        return f"{term.per_10k_words[name]:.1f} ({term.share_of_texts[name]:.1%})"

    rows = [[term.term, *(cell(term, name) for name in classes)] for term in terms]
    return Table(title, ["term", *classes], rows)


def _character_shares(vocabulary: Vocabulary) -> dict[str, list[float]]:
    by_class = [profile.characters for profile in vocabulary.classes.values()]
    return {
        _CHARACTER_NAMES.get(character, character): [one.get(character, 0.0) for one in by_class]
        for character in sorted(set().union(*by_class))
    }


def _characters(vocabulary: Vocabulary) -> Section:
    def unevenness(row: list[float]) -> tuple[float, float]:
        return (max(row) - min(row)) ** 2 / sum(row), sum(row)

    shares = _character_shares(vocabulary)
    listed = sorted(shares, key=lambda name: unevenness(shares[name]), reverse=True)
    rows = [[name, *(f"{s:.3%}" for s in shares[name])] for name in listed[:_LISTED_CHARACTERS]]
    note = "Each character's mean share of a text as it was read; “other” is any code above 255."
    table = Table("Those that differ most", ["character", *vocabulary.classes], rows)
    return Section("characters", "Character frequencies", note, [table])


def _reliance(reliance: Reliance) -> Iterator[Section]:
    sides = reliance.sides.items()
    yield Section(
        "reliance",
        "What the model leans on",
        f"Attributions of {reliance.model} ({reliance.method}), summed over "
        f"{reliance.explained:,} texts, in log-odds. A topic, a name or a placeholder among them "
        f"is a shortcut.",
        [_weights(f"Towards {name}, in all", side.overall) for name, side in sides]
        + [_weights(f"Towards {name}, for each use", side.per_use) for name, side in sides],
    )
    yield Section(
        "mistakes",
        "The words behind its mistakes",
        f"Of {reliance.scored:,} texts, those whose raw score points the wrong way. Verdicts "
        f"are more cautious than that.",
        [
            _weights(f"{side.mistakes:,} wrongly taken for {name}", side.behind_mistakes)
            for name, side in sides
        ],
    )


def _weights(title: str, weights: list[WordWeight]) -> Table:
    rows = [
        [w.word, f"{w.total:,.2f}", f"{w.total / w.uses:.3f}", f"{w.uses:,}", f"{w.texts:,}"]
        for w in weights
    ]
    return Table(title, ["word", "total", "each use", "uses", "texts"], rows)
