"""The rows that the bundled model learns from, cleaned of their sources' artefacts."""

import re
from pathlib import Path

import pandas as pd

from whowrote.progress import with_progress
from whowrote.text.normalise import count_words, normalise

TWINS = Path(__file__).parent.parent / "twins"
_LEAST_WORDS = 25
_NAME_MASKS = {"NUM": "12", "DATE": "2009", "TIME": "night", "MONEY": "$50", "PERCENT": "40%"}
# What `whowrote vocabulary --model` showed a model leaning on: masks, sources' names, framing.
_ARTEFACTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" (n't|'(?:s|re|ve|ll|d|m))\b", r"\1"),
        (r"@([A-Z]+)\d+", lambda mask: _NAME_MASKS.get(mask[1], "")),
        (r"\b(?:(?:FIRST|LAST)_NAME|CITY|STATE|PLACE|UNIVERSITY)\b", "Davis"),
        (r"\b(?:AGE|BIRTH_DATE)\b", "20"),
        (r"Â|â€.?|URL_\d+|pic\.twitter\S*|\(\s*\)|\[(?:Your|Insert|Recipient)[^\]]{0,30}\]", ""),
        (r"\b(?:NIH|NINDS|18F|GSA|RFCs?|rust-lang|HollywoodLife)\b|@x(?:math|cite)\d*", ""),
        (r"\b(?:Title|Abstract|Question|Answer|Assistant) ?: ", ""),
        (
            r"^(?:Abstract |(?:Sure|Certainly|Of course)[,!.] )?(?:Here(?:'s| is) [^:.]{0,120}:)?",
            "",
        ),
        (r" {2,}", " "),
    ]
]


def read_rows(folder: Path, language: str, **only: str) -> pd.DataFrame:
    """The rows of one language in a folder of the corpus, with their normalised text as `prose`."""
    only["language"] = language
    filters = [(column, "==", value) for column, value in only.items()]
    files = sorted(folder.glob("*.parquet"))
    if not files:
        raise SystemExit(f"there are no Parquet files in {folder}")
    return _with_prose(pd.concat(pd.read_parquet(file, filters=filters) for file in files))


def training_rows(corpus: Path, language: str) -> pd.DataFrame:
    twins = pd.concat(
        pd.read_json(file, lines=True).assign(domain=file.stem)
        for file in sorted((TWINS / language).glob("*.jsonl"))
    ).assign(label="machine", source="twins", split="train", language=language)
    twins["group"] = [f"twin-{number}" for number in range(len(twins))]
    rows = read_rows(corpus / "train", language)
    added = pd.concat([twins, _machine_passages(rows)])
    rows = pd.concat([rows, _with_prose(added)], ignore_index=True)
    rows["prose"] = rows.prose.map(_without_artefacts)
    return _filled(rows[rows.words >= _LEAST_WORDS])


def _machine_passages(rows: pd.DataFrame) -> pd.DataFrame:
    """The machine's parts of mixed texts, as texts of their own."""
    parts = rows[rows.label.isin(["mixed", "human_continued"])].explode("spans")
    parts = parts.dropna(subset="spans")
    texts = [text[start:end] for text, (start, end) in zip(parts.text, parts.spans, strict=True)]
    return parts.assign(text=texts, label="machine", spans=None)


def _with_prose(rows: pd.DataFrame) -> pd.DataFrame:
    prose = [normalise(text).text for text in with_progress(rows.text, "texts")]
    return _filled(rows.assign(prose=prose, words=list(map(count_words, prose))))


def _filled(rows: pd.DataFrame) -> pd.DataFrame:
    blanks = dict.fromkeys(["generator", "domain", "variant", "writer"], "")
    return rows.fillna(blanks).reset_index(drop=True)


def _without_artefacts(prose: str) -> str:
    for pattern, replacement in _ARTEFACTS:
        prose = pattern.sub(replacement, prose)
    return prose.strip()
