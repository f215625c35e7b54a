"""Measure passages and kinds on sources that the bundled model was not trained on.

    python -m benchmarks.passages CORPUS

Spliced and joined documents are synthetic, and seeded.
"""

import random
from pathlib import Path
from statistics import median

import click
import pandas as pd

from recipes.bundled.rows import read_rows
from recipes.bundled.splices import joined, pairs, sentences, splice, take
from whowrote import Detector
from whowrote.datasets import Dataset
from whowrote.evaluation import evaluate
from whowrote.result import ACCUSATIONS
from whowrote.text.sentences import sentence_starts

LEAST_PASSAGE_WORDS = 100
DOCUMENTS = 600
# Which people's texts stand beside each source's mixed ones.
HUMANS_FOR = {"haco_det": "haco_det", "semeval24_boundary": "peer_reviews", "mixset": "mixset"}


def joined_prose(texts, words, rng):
    """Random texts end to end, up to the sentence that reaches this many words."""
    chosen = []
    while words > 0:
        chosen.append(take(sentences(rng.choice(texts)), words))
        words -= len(chosen[-1].split())
    return " ".join(chosen)


def texts_by_source(rows, label):
    rows = rows[(rows.label == label) & (rows.words >= 50)]
    return [texts for texts in rows.groupby("source").prose.agg(list).items() if len(texts[1]) > 25]


def character_f1(detector, mixed, humans):
    """`mixed` holds texts with their spans. As many human texts join them."""
    rows = [(text, "mixed", [list(map(int, span)) for span in spans]) for text, spans in mixed]
    rows += [(humans[index % len(humans)], "human", []) for index in range(len(mixed))]
    texts, labels, spans = zip(*rows, strict=True)
    dataset = Dataset.from_texts(texts, labels, columns={"spans": spans})
    found = evaluate(dataset, {"model": detector}, resamples=0).to_dict()
    passages = found["models"][0]["measures"]["passages"]
    return {
        "mixed texts": len(mixed),
        "mean F1": passages["mean_f1"]["value"],
        "machine precision": passages["machine"]["precision"]["value"],
        "machine recall": passages["machine"]["recall"]["value"],
        "marking everything": passages["marking_everything"]["mean_f1"]["value"],
    }


def passage_table(detector, rows, rng):
    table = {}
    for source, human_source in HUMANS_FOR.items():
        own = rows[(rows.source == source) & rows.label.isin(["mixed", "human_continued"])]
        mixed = [
            (text, spans)
            for text, spans in zip(own.text, own.spans, strict=True)
            if spans is not None
            and any(len(text[start:end].split()) >= LEAST_PASSAGE_WORDS for start, end in spans)
        ]
        humans = rows[(rows.source == human_source) & (rows.label == "human")]
        table[source] = character_f1(detector, mixed, list(humans.text))
    mixed, humans = [], []
    for human, machine, other in pairs(rows, DOCUMENTS, rng):
        lengths = [
            rng.randint(60, 200),
            rng.randint(LEAST_PASSAGE_WORDS, 250),
            rng.choice([0, 150]),
        ]
        mixed.append(splice(human, machine, lengths, by_machine=True))
        humans.append(splice(human, other, lengths, by_machine=False)[0])
    table["splices"] = character_f1(detector, mixed, humans)
    return pd.DataFrame(table).T


def machine_endings(detector, rows, rng):
    """2,400 words of one human source, then 600 of one machine source."""
    humans, machines = texts_by_source(rows, "human"), texts_by_source(rows, "machine")
    sources, documents = [], []
    for turn in range(DOCUMENTS):
        source, texts = machines[turn % len(machines)]
        opening = joined_prose(rng.choice(humans)[1], 2400, rng)
        documents.append(joined([(opening, False), (joined_prose(texts, 600, rng), True)]))
        sources.append(source)
    records = []
    results = detector.scan_many(text for text, _ in documents)
    for source, (text, [(boundary, _)]), result in zip(sources, documents, results, strict=True):
        off_by = None
        if result.verdict == "mixed":
            low, high = sorted([boundary, max(result.spans, key=lambda s: s.end - s.start).start])
            off_by = sum(low < start <= high for start in sentence_starts(text))
        records.append((source, result.verdict == "mixed", off_by))
    found = pd.DataFrame(records, columns=["source", "mixed", "sentences off"])
    table = found.groupby("source").agg({"mixed": "mean", "sentences off": "median"})
    table.loc["all"] = found.mixed.mean(), median(found["sentences off"].dropna())
    return table


def false_spans(detector, rows, rng):
    """Each document is joined from one source, and the sources take turns."""
    humans, table = texts_by_source(rows, "human"), {}
    for words in (300, 3_000, 30_000):
        turns = (humans[turn % len(humans)][1] for turn in range(DOCUMENTS))
        results = detector.scan_many(joined_prose(texts, words, rng) for texts in turns)
        table[words] = {
            "documents": len(results),
            "with a span": sum(bool(result.spans) for result in results),
            "called human": sum(result.verdict == "human" for result in results),
        }
    return pd.DataFrame(table).T


def light_corrections(detector, rows):
    light = rows[(rows.source == "apt_eval") & rows.variant.isin(["degree=0.01", "degree=0.05"])]
    accused = [result.verdict in ACCUSATIONS for result in detector.scan_many(light.text)]
    return light.assign(accused=accused).groupby("variant").accused.agg(["size", "mean"])


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", help="A model's folder.")
@click.option("--split", default="test", help="Use calibration to choose between designs.")
def main(corpus, model, split):
    detector, rows = Detector.load(model), read_rows(corpus / "unseen", "en", split=split)
    for title, measure in [
        ("Characters", passage_table),
        ("3,000 words with a machine-written last fifth", machine_endings),
        ("Wholly human documents, by words", false_spans),
    ]:
        click.echo(f"\n{title}\n{measure(detector, rows, random.Random(0)).round(3).to_string()}")
    click.echo(f"\nLight corrections accused\n{light_corrections(detector, rows).round(4)}")


if __name__ == "__main__":
    main()
