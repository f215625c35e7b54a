"""Give each token the logit of style or of the language model, whichever suspects more there."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from whowrote.errors import WhowroteError, needs_extra
from whowrote.labels import HUMAN
from whowrote.methods.base import Contributions, Evidence, Floats, Method, Reading, Training
from whowrote.methods.fused.reader import Reader
from whowrote.methods.fused.settings import FusedSettings
from whowrote.methods.style.method import StyleMethod, contributions_of
from whowrote.methods.style.tokens import token_ends, token_starts, tokens_before
from whowrote.methods.style.weights import Scored, length_scale, token_share
from whowrote.pretrained import Pretrained

_FILE = "probe.json"
_SURROUNDINGS = 150


class _Parts(NamedTuple):
    """A number for each of style's tokens."""

    scored: Scored
    style_share: Floats
    language_model: Floats
    """What it adds to the token's logit."""

    @property
    def rates(self) -> Floats:
        return self.style_share * self.scored.total[:, 0] + self.language_model

    def contributions(self, text: str) -> Contributions:
        scored, style_share, language_model = self
        relevance = scored.relevance * style_share[:, None]
        style = contributions_of(text, scored._replace(relevance=relevance))
        values = np.outer(language_model * token_share(len(language_model)), [0, 1])
        return Contributions(
            np.concatenate([style.starts, token_starts(text)]),
            np.concatenate([style.ends, token_ends(text)]),
            np.concatenate([style.values, values]),
            style.base,
        )


class Fused(Method):
    Settings = FusedSettings

    def __init__(
        self, style: StyleMethod, reader: Reader, probe: Floats, settings: FusedSettings
    ) -> None:
        self.settings = settings
        self.locates_passages = style.locates_passages
        self._style = style
        self._reader = reader
        self._probe = probe

    @classmethod
    def fit(cls, training: Training, settings: FusedSettings) -> Self:
        with needs_extra("train"):
            from whowrote.methods.fused.probe import fit_probe
        if len(training.classes) != 2:
            raise WhowroteError(
                f"the fused method tells two classes apart, such as {HUMAN} and machine, and "
                f"there are {len(training.classes)}"
            )
        source = Pretrained.find(settings.language_model)
        reader = Reader(source, settings)
        probe = fit_probe(reader, training.train, settings.max_rows, training.seed)
        style = StyleMethod.fit(training, settings)
        return cls(style, reader, probe, replace(settings, language_model=source.name))

    def logits(self, texts: Sequence[str]) -> Floats:
        return np.array([reading.logits for reading in self.read(texts)]).reshape(len(texts), 2)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return list(map(self._reading, texts))

    def _reading(self, text: str) -> Reading:
        parts = self._parts(text)
        rates, head = parts.rates, self._style.kinds
        kinds = None if head is None else head.logits(parts.scored)
        evidence = Evidence(rates, length_scale, partial(tokens_before, text), kinds)
        logits = np.array([0.0, rates.sum() * token_share(len(rates))])
        return Reading(
            logits, evidence if self.locates_passages else None, partial(parts.contributions, text)
        )

    def contributions(self, text: str) -> Contributions:
        return self._parts(text).contributions(text)

    def _parts(self, text: str) -> _Parts:
        """Around each token, the rates come to a soft maximum of the two sides' mean logits."""
        (scored,) = self._style.score([text])
        relevance, softness = scored.relevance[:, 0], self.settings.softness
        language_model = self._language_model_logits(text) * relevance
        sides = np.stack([_local_means(scored.total[:, 0]), _local_means(language_model)])
        highest = softness * np.logaddexp(*sides / softness)
        shares = np.exp((sides - highest) / softness)
        # Nothing where both sides agree, and so nothing where there is no prose.
        rest = highest - softness * np.log(2) - (shares * sides).sum(axis=0)
        return _Parts(scored, shares[0], shares[1] * language_model + rest)

    def _language_model_logits(self, text: str) -> Floats:
        """Summed into style's tokens, and scaled so that their mean stays what it was."""
        ends = token_ends(text)
        sums, count = np.zeros(len(ends)), 0
        for own_ends, features in self._reader.read(text) if len(ends) else ():
            # Not `@`: its threads would go on spinning while torch's need the cores.
            logits = np.einsum("tf,f->t", features, self._probe[:-1]) + self._probe[-1]
            np.add.at(sums, ends.searchsorted(own_ends).clip(max=len(ends) - 1), logits)
            count += len(logits)
        return sums * (len(ends) / max(count, 1))

    def save(self, folder: Path) -> None:
        self._style.save(folder)
        record = {"revision": self._reader.source.revision, "weights": self._probe.tolist()}
        (folder / _FILE).write_text(json.dumps(record, allow_nan=False) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, settings: FusedSettings) -> Self:
        record = json.loads((folder / _FILE).read_bytes())
        reader = Reader(Pretrained(settings.language_model, record["revision"]), settings)
        probe = np.array(record["weights"], np.float64)
        return cls(StyleMethod.load(folder, settings), reader, probe, settings)


def _local_means(values: Floats) -> Floats:
    sums, places = np.append(0, values.cumsum()), np.arange(len(values))
    starts = np.maximum(places - _SURROUNDINGS, 0)
    ends = np.minimum(places + _SURROUNDINGS + 1, len(values))
    return np.asarray((sums[ends] - sums[starts]) / (ends - starts))
