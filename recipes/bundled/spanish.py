"""The style model for Spanish, with thresholds from sources that were left out in turn.

There are only four genres of human Spanish to learn from. A model fitted on them as they come
takes every other genre for a machine's, and a learner's plain words most of all. So each genre
weighs the same on both sides, and most of the training text is English in Spanish words.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from recipes.bundled.glossing import Glosser
from recipes.bundled.rows import training_rows
from recipes.bundled.splices import sentences
from recipes.bundled.thresholds import calibrated
from recipes.bundled.weighting import row_weights, usable
from recipes.bundled.work import Work
from whowrote.labels import HUMAN, MACHINE
from whowrote.methods.base import Reading
from whowrote.methods.by_language import ByLanguage
from whowrote.methods.style import StyleMethod
from whowrote.methods.style.settings import StyleSettings
from whowrote.model import Model
from whowrote.text.sentences import sentence_starts

SETTINGS = StyleSettings(vocabulary=4000, table_bits=20, epochs=0.8, network_share=0.25)
_GENRES = {"howto": "blog", "summary": "news", "critique": "review"}
_FILM = "película|serie|film|director|guion"
_SHARES = {"spanish": 0.3, "glossed": 0.7, "beginners": 0.15}
_GLOSSED_ROWS, _GLOSSED_WORDS, _GLOSSED_SOURCES = 30_000, 250, 12
_SCHOOL_ESSAYS = ["asap_essays", "outfox", "argugpt", "corizzo_essays"]
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Ss]he|[Hh]e)\b")
_SENTENCES_A_BEGINNER = 20
_OPENING = 80


class _OutOfFold(ByLanguage):
    """Scores a window of a training text with the weights that never met its genre."""

    def __init__(self, final: StyleMethod, folds: dict[str, StyleMethod], rows: pd.DataFrame):
        super().__init__(final, folds)
        self._genre_by_opening = {
            prose[start : start + _OPENING]: genre
            for prose, genre in zip(rows.prose, rows.genre, strict=True)
            for start in sentence_starts(prose)
        }

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self.read_in([self._genre_by_opening.get(text[:_OPENING]) for text in texts], texts)


def model(work: Work) -> Model:
    return work.part("spanish", lambda: _fit(work))


def spanish_rows(work: Work) -> pd.DataFrame:
    rows = training_rows(work.corpus, "es")
    of_shops = (
        (rows.source == "twins") & (rows.domain == "review") & ~rows.prose.str.contains(_FILM)
    )
    rows["genre"] = rows.domain.replace(_GENRES).mask(of_shops, "shop")
    return rows


def _fit(work: Work) -> Model:
    rows = spanish_rows(work)
    humans = rows[rows.label == HUMAN]
    has_humans = rows.genre.isin(humans.genre)
    # Machine texts of other genres only say where the verdict `human` must end.
    rows, machines = rows[has_humans], rows[~has_humans]

    @cache
    def borrowed() -> pd.DataFrame:
        return _borrowed(work, Glosser(rows.prose[rows.source != "cowsl2h"], work.seed))

    def fitted_without(genre: str | None) -> Model:
        own = rows[rows.genre != genre]
        weights = np.clip(own.words / 170, 0.3, 1.5)
        weights /= weights.groupby([own.genre, own.label]).transform("sum")
        own = own.assign(weight=weights, share="spanish", source=own.source + own.genre)
        every = pd.concat([own, borrowed()], ignore_index=True)
        every["weight"] *= every.share.map(_SHARES) / every.groupby("share").weight.transform("sum")
        method = StyleMethod.fit(work.training(every, every.weight.to_numpy()), SETTINGS)
        return work.uncalibrated(method, rows)

    folds = {
        genre: work.part(f"spanish-without-{genre}", lambda g=genre: fitted_without(g)).method
        for genre in humans.genre.unique()
    }
    final = work.part("spanish-weights", lambda: fitted_without(None))
    machines = pd.concat([machines, work.calibration_rows("es").query(f"label == '{MACHINE}'")])
    scorer = replace(final, method=_OutOfFold(final.method, folds, humans))
    return replace(
        calibrated(scorer, pd.concat([humans, machines]), work.seed), method=final.method
    )


def _borrowed(work: Work, gloss: Glosser) -> pd.DataFrame:
    english = usable(work.english_rows)
    weights = row_weights(english) * np.where(english.source.isin(_SCHOOL_ESSAYS), 2.5, 1)
    rng = np.random.default_rng(work.seed)
    chosen = rng.choice(len(english), _GLOSSED_ROWS, replace=False, p=weights / weights.sum())
    sample = english.iloc[chosen]
    glossed = pd.DataFrame(
        {
            "prose": [gloss(" ".join(one.split(" ")[:_GLOSSED_WORDS])) for one in sample.prose],
            "label": sample.label.to_numpy(),
            "source": [f"en{code % _GLOSSED_SOURCES}" for code in sample.source.factorize()[0]],
            "share": "glossed",
        }
    )
    beginners = pd.DataFrame({"prose": map(gloss, _plain_personal_texts(english, gloss))})
    beginners = beginners.assign(label=HUMAN, source="beginners", share="beginners")
    return pd.concat([glossed, beginners]).assign(weight=1.0)


def _plain_personal_texts(english: pd.DataFrame, gloss: Glosser) -> list[str]:
    """People's short sentences in common words. Word for word, they read like a beginner's."""
    personal = (english.writer != "") | english.domain.isin(["review", "story", "essay"])
    plain = [
        sentence
        for prose in english.prose[personal & (english.label == HUMAN)]
        for sentence in sentences(prose)
        if 4 <= sentence.count(" ") <= 17 and _PERSONAL.search(sentence) and gloss.knows(sentence)
    ]
    starts = range(0, len(plain), _SENTENCES_A_BEGINNER)
    return [" ".join(plain[start : start + _SENTENCES_A_BEGINNER]) for start in starts]
