"""Do the words that an explanation points to really carry the score?

    python -m benchmarks.faithfulness CORPUS/benchmark.parquet

Each machine text loses the tenth of its words with the highest attributions, and is scanned
again. A phrase's value is shared evenly among its words.
"""

import argparse
import re
import time

import numpy as np

from whowrote import Detector, Document, Explanation
from whowrote.datasets import read_dataset
from whowrote.labels import MACHINE
from whowrote.progress import with_progress

WORD = re.compile(r"\S+")


def machine_texts(path: str, count: int) -> list[str]:
    data = read_dataset(path)
    texts = [text for text, label in zip(data.texts, data.labels, strict=True) if label == MACHINE]
    return [texts[row] for row in np.random.default_rng(0).permutation(len(texts))[:count]]


def word_values(explanation: Explanation) -> np.ndarray:
    """One for each word of the user's text; NaN for those that the model was not shown."""
    starts, ends = np.array([word.span() for word in WORD.finditer(explanation.text)]).T
    values = np.full(len(starts), np.nan)
    for one in explanation.attributions:
        inside = (starts < one.end) & (ends > one.start)
        values[inside] = np.nan_to_num(values[inside]) + one.value / inside.sum()
    return values


def drop(detector: Detector, explanation: Explanation, deleted: np.ndarray) -> float:
    gone = set(deleted.tolist())
    numbers = iter(range(len(explanation.text)))
    shorter = WORD.sub(lambda word: "" if next(numbers) in gone else word[0], explanation.text)
    return explanation.output - next(detector.measure([Document(0, shorter)])).log_odds


def table_row(detector: Detector, texts: list[str], method: str) -> str:
    top, random, seconds = [], [], 0.0
    for number, text in enumerate(with_progress(texts, f"texts by {method}")):
        started = time.process_time()
        explanation = detector.explain(text, method=method)
        seconds += time.process_time() - started
        values = word_values(explanation)
        words = np.flatnonzero(~np.isnan(values))
        tenth = max(len(words) // 10, 1)
        ranked = words[np.argsort(-values[words], kind="stable")]
        shuffled = np.random.default_rng(number).permutation(words)
        top.append(drop(detector, explanation, ranked[:tenth]))
        random.append(drop(detector, explanation, shuffled[:tenth]))
    error = np.std(top, ddof=1) / np.sqrt(len(top))
    return (
        f"| {explanation.method} | {len(texts)} | {np.mean(np.greater(top, random)):.1%} "
        f"| {np.mean(top):.2f} ± {error:.2f} | {np.mean(random):.2f} "
        f"| {1000 * seconds / len(texts):,.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", help="a labelled table")
    parser.add_argument("--model", help="a model's folder; by default the bundled model")
    parser.add_argument("--texts", type=int, default=500, help="for the default method")
    parser.add_argument("--compared", type=int, default=30, help="for all three methods")
    arguments = parser.parse_args()
    detector = Detector.load(arguments.model, workers=1)
    texts = machine_texts(arguments.data, arguments.texts)
    print(f"{detector.model.title}\n")
    print("| method | texts | top beats random | drop, top tenth | drop, random | CPU ms a text |")
    print("| --- | --- | --- | --- | --- | --- |")
    print(table_row(detector, texts, "auto"), flush=True)
    for method in ("auto", "lime", "shap"):
        print(table_row(detector, texts[: arguments.compared], method), flush=True)


if __name__ == "__main__":
    main()
