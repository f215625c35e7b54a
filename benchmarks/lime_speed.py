"""whowrote's LIME beside the `lime` package's, on one model with the same number of samples.

    python -m benchmarks.lime_speed CORPUS/benchmark.parquet

The package is set to do the same job: each word in its place is a feature, a deleted word leaves
nothing behind, and the log-odds are fitted. It is timed through the detector, as its users would
call it, and again straight on the model, which leaves out the work on layout and language.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from lime.lime_text import LimeTextExplainer

from benchmarks.faithfulness import machine_texts, word_values
from whowrote import Detector, Document
from whowrote.text.normalise import normalise


def package_values(text: str, score: Callable, samples: int, seed: int) -> np.ndarray:
    explainer = LimeTextExplainer(
        split_expression=r"\s+",
        bow=False,
        mask_string="",
        feature_selection="none",
        random_state=seed,
    )
    explanation = explainer.explain_instance(
        text, lambda texts: np.c_[score(texts)], labels=(0,), num_samples=samples
    )
    return np.array([value for _, value in sorted(explanation.as_map()[0])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", help="a labelled table")
    parser.add_argument("--model", help="a model's folder; by default the bundled model")
    parser.add_argument("--texts", type=int, default=5)
    parser.add_argument("--samples", type=int, default=5000)
    arguments = parser.parse_args()
    detector, samples = Detector.load(arguments.model, workers=1), arguments.samples

    def through_detector(texts: list[str]) -> list[float]:
        return [one.log_odds for one in detector.measure(Document(0, text) for text in texts)]

    def on_model(texts: list[str]) -> np.ndarray:
        return detector.model.log_odds([" ".join(text.split()) for text in texts])

    runs = {
        "whowrote": lambda text: word_values(
            detector.explain(text, method="lime", samples=samples)
        ),
        "`lime`, through the detector": lambda text: package_values(
            text, through_detector, samples, seed=1
        ),
        "`lime`, on the model, another seed": lambda text: package_values(
            text, on_model, samples, seed=2
        ),
    }
    seconds, values = defaultdict(float), defaultdict(list)
    for text in machine_texts(arguments.data, arguments.texts):
        text = normalise(text).text
        for name, run in runs.items():
            started = time.process_time()
            values[name].append(run(text))
            seconds[name] += time.process_time() - started

    ours, reference, _ = runs
    print(f"{detector.model.title}, {arguments.texts} texts, {samples:,} samples\n")
    print("| | CPU s a text | times whowrote's | correlation with the second row |")
    print("| --- | --- | --- | --- |")
    for name in runs:
        pairs = zip(values[name], values[reference], strict=True)
        agreement = np.mean([np.corrcoef(pair)[0, 1] for pair in pairs])
        print(
            f"| {name} | {seconds[name] / arguments.texts:.2f} "
            f"| {seconds[name] / seconds[ours]:.1f} | {agreement:.3f} |"
        )


if __name__ == "__main__":
    main()
