import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from toy_data import write_csv

from whowrote import WhowroteError
from whowrote.datasets import read_dataset

ROWS = [
    {"id": "a", "text": "One, two", "label": "human", "group": "q1", "split": "train"},
    {"id": "b", "text": 'Say "three"', "label": "AI", "group": "q1", "split": "dev"},
    {"id": "c", "text": "Four\nfive", "label": "AI", "group": "q2", "split": "test"},
]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_parquet(path, rows):
    pq.write_table(pa.Table.from_pylist(rows), path)
    return path


@pytest.fixture
def read(tmp_path):
    return lambda rows, **options: read_dataset(write_jsonl(tmp_path / "d.jsonl", rows), **options)


@pytest.mark.parametrize(
    ("name", "write"), [("d.csv", write_csv), ("d.jsonl", write_jsonl), ("d.pq", write_parquet)]
)
def test_every_format_gives_the_same_data(tmp_path, name, write):
    data = read_dataset(write(tmp_path / name, ROWS))
    assert data.texts == [row["text"] for row in ROWS]
    assert data.labels == ["human", "machine", "machine"]
    assert (data.ids, data.groups) == (["a", "b", "c"], ["q1", "q1", "q2"])
    assert data.column("SPLIT") == ["train", "dev", "test"]


def test_a_folder_of_unlike_tables_is_read_once(tmp_path):
    first = write_csv(tmp_path / "1.csv", [{"Text": "a", "Label": "human", "Year": 1999}])
    write_jsonl(tmp_path / "2.jsonl", [{"text": "b", "label": "LLM", "year": 2024, "note": "x"}])
    (tmp_path / "README.md").write_text("About this data")
    data = read_dataset([tmp_path, first])
    assert (data.labels, data.groups) == (["human", "machine"], None)
    assert (data.column("year"), data.column("note")) == (["1999", "2024"], ["", "x"])
    assert data.ids[0] == f"{first}:2"


def test_a_compressed_table_in_a_folder_counts(tmp_path):
    plain = write_jsonl(tmp_path / "1.jsonl", ROWS)
    (tmp_path / "2.JSONL.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert len(read_dataset(tmp_path)) == 2 * len(ROWS)


def test_named_columns(read):
    rows = [{"essay": "a", "by": 1, "n": 5, "q": 3}, {"essay": "b", "by": 0, "n": 6, "q": 3}]
    names = {"text_column": "essay", "label_column": "by", "id_column": "n", "group_column": "q"}
    data = read(rows, machine_label=0, **names)
    assert (data.labels, data.ids, data.groups) == (["human", "machine"], [5, 6], ["3", "3"])


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("split=train,DEV", ["a", "b"]),
        (["split=train,dev", "label=AI"], ["b"]),
        ({"split": ["dev", "test"], "group": "q2"}, ["c"]),
        ("text=One, two", ["a"]),
    ],
)
def test_filters(read, where, ids):
    assert read(ROWS, where=where).ids == ids


def test_a_filter_does_not_change_what_a_label_means(read):
    rows = [{"text": "a", "label": 0}, {"text": "b", "label": 1}, {"text": "c", "label": None}]
    assert read(rows, where="label=0", machine_label=1).labels == ["human"]


@pytest.mark.parametrize(
    ("bad", "options", "message"),
    [
        ({"text": "a", "label": " "}, {}, r"d.jsonl: row 4: no label"),
        ({"text": "", "label": "human"}, {}, r"d.jsonl: row 4: no text"),
        ({"text": ["a"], "label": "human"}, {}, r"row 4: the text is list"),
        ({"text": "a", "label": [1]}, {}, r"row 4: the label is a list"),
        ({"text": "a"}, {}, r"row 4: no column named 'label'.*--label-column"),
        (3, {}, r"d.jsonl: row 4"),
        (ROWS[0], {"text_column": "essay"}, r"'essay'.*--text-column"),
        (ROWS[0], {"group_column": "q"}, r"'q'.*--group-column"),
        (ROWS[0], {"where": "year=1"}, r"'year'.*--where"),
        (ROWS[0], {"where": "split"}, r"COLUMN=VALUE"),
        (ROWS[0], {"where": "split=val"}, r"leaves no rows.*'dev', 'test', 'train'"),
        (ROWS[0], {"task": "pan25"}, r"row 2: 'AI' is not a label of pan25"),
        (ROWS[0], {"task": "pan"}, r"unknown task"),
    ],
)
def test_errors_name_their_place_and_cause(read, bad, options, message):
    with pytest.raises(WhowroteError, match=message):
        read([*ROWS, bad], **options)


def test_inputs_without_rows(tmp_path):
    (tmp_path / "essay.txt").write_text("Prose")
    with pytest.raises(WhowroteError, match="holds no tables"):
        read_dataset(tmp_path)
    with pytest.raises(WhowroteError, match="not a table"):
        read_dataset(tmp_path / "essay.txt")
    (tmp_path / "d.csv").write_text("text,label\n")
    with pytest.raises(WhowroteError, match="no rows"):
        read_dataset(tmp_path)


def test_pan_numbers_need_the_task_or_a_model_column(read):
    rows = [{"id": "x", "text": "a", "label": 1}, {"id": "y", "text": "b", "label": 0}]
    with pytest.raises(WhowroteError, match="--machine-label"):
        read(rows)
    assert read(rows, task="pan25").labels == ["machine", "human"]

    def with_models(*models):
        return [row | {"model": model} for row, model in zip(rows, models, strict=True)]

    assert read(with_models("gpt-4o", "human")).labels == ["machine", "human"]
    assert read(with_models("human", "gpt-4o")).labels == ["human", "machine"]
    assert read(with_models("gpt-4o", "human"), where="label=1").labels == ["machine"]
    assert read(with_models("gpt-4o", "human"), human_label=1).labels == ["human", "machine"]
    for unclear in [("human", "human"), ("gpt-4o", "llama")]:
        with pytest.raises(WhowroteError, match="--machine-label"):
            read(with_models(*unclear))


def test_pan_kinds(read):
    kinds = {
        "fully human-written": "human",
        "human-written, then machine-polished": "human_polished",
        "machine-written, then machine-humanized": "machine_humanized",
        "human-initiated, then machine-continued": "human_continued",
        "deeply-mixed text": "mixed",
        "machine-written, then human-edited": "machine_edited",
    }
    rows = [{"text": "a", "label": number} for number in range(6)]
    worded = [row | {"label_text": words} for row, words in zip(rows, kinds, strict=True)]
    assert read(worded).labels == read(rows, task="pan25-kinds").labels == list(kinds.values())
    assert read(worded[:2]).labels == ["human", "human_polished"]


def test_label_text_explains_numbers_only_if_it_is_clear(read):
    def rows(*words):
        return [{"text": "a", "label": n, "label_text": word} for n, word in enumerate(words)]

    assert read(rows("AI", "human")).labels == ["machine", "human"]
    with pytest.raises(WhowroteError, match="'0', '1'"):
        read(rows("negative", "positive"))


def test_autextification(tmp_path):
    path = tmp_path / "train.tsv"
    path.write_text('\tid\ttext\tlabel\n0\t12\t"Dijo ""sí""\ny"\tgenerated\n1\t13\tNo\thuman\n')
    data = read_dataset(path)
    assert (data.texts[0], data.labels) == ('Dijo "sí"\ny', ["machine", "human"])
    path.write_text("id\ttext\tlabel\n1\ta\tA\n2\tb\tF\n")
    assert read_dataset(path, task="autextification").labels == ["A", "F"]


def test_raid(tmp_path):
    rows = [
        {"id": name, "source_id": "s", "model": name, "generation": text}
        for name, text in [("human", "a"), ("mpt", ""), ("gpt4", "c")]
    ]
    path = write_csv(tmp_path / "train.csv", rows)
    data = read_dataset(path)
    assert (data.labels, data.groups) == (["human", "machine", "machine"], ["s"] * 3)
    assert read_dataset(path, task="raid").labels == data.labels
    assert read_dataset(path, label_column="model").labels == ["human", "mpt", "gpt4"]
