"""How often each row is drawn, so that no source, genre or topic stands in for authorship."""

import numpy as np
import pandas as pd
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

# Rewritten texts teach the generators' wording, with the topic held fixed.
_BY_LABEL = {
    "human": 1,
    "machine": 1,
    "machine_edited": 1,
    "human_polished": 0.3,
    "machine_humanized": 0.2,
}
# Sampled text from a base model reads like a careless person's, and blurs the line.
_BASE_MODELS = (
    "gpt-j|gpt-neo|gpt2|opt-|bloom|falcon|phi-2|flan"
    "|llama-(?:2-)?13b$|llama-3-8b$|gemma-7b$|^davinci"
)
_SOURCES_OF_SEVERAL_GENRES = ["biscope", "detectgpt_family", "detectrl", "raidar", "twins"]
# The twins are of one generator, but nothing else shows a model that was told to sound human.
_TWINS, _DISGUISED_TWINS = 0.6, 4
_TOPICS = 100
_MOST_TOPIC_BOOST = 6


def usable(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows that are wholly one side's. A light correction is neither's."""
    return rows[rows.label.isin(_BY_LABEL) & ~rows.variant.str.contains("minimal change")]


def row_weights(rows: pd.DataFrame) -> np.ndarray:
    """The rows need a `topic`."""
    genre = rows.domain.where(rows.source.isin(_SOURCES_OF_SEVERAL_GENRES), "")
    cell_size = rows.groupby([rows.source, rows.label, genre]).label.transform("size")
    weights = (
        cell_size**-0.7
        * np.clip(rows.words / 170, 0.3, 1.5)
        * rows.label.map(_BY_LABEL).astype(float)
        * np.where(rows.generator.str.contains(_BASE_MODELS), 0.15, 1)
        * np.where(rows.variant.str.contains("character|word"), 0.3, 1)  # Made-up typos.
        * np.where(rows.writer == "non-native", 3, 1)
        * np.where(rows.source == "twins", _TWINS, 1)
        * np.where(rows.domain == "disguised", _DISGUISED_TWINS, 1)
    )
    machine = rows.label != "human"
    weights /= weights.groupby(machine).transform("sum")
    topic_weight = weights.groupby(rows.topic).transform("sum")
    side_weight = weights.groupby([rows.topic, machine]).transform("sum")
    return (weights * np.minimum(topic_weight / 2 / side_weight, _MOST_TOPIC_BOOST)).to_numpy()


def topics(prose: pd.Series, seed: int) -> np.ndarray:
    openings = prose.str[:1000]
    clusters = make_pipeline(
        TfidfVectorizer(max_df=0.04, max_features=20_000, sublinear_tf=True, dtype=np.float32),
        TruncatedSVD(64, n_iter=2, random_state=seed),
        Normalizer(),
        MiniBatchKMeans(_TOPICS, n_init=1, batch_size=4096, random_state=seed),
    )
    return clusters.fit(openings[::4]).predict(openings)
