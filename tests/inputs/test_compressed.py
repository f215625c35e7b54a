import json
import random
from pathlib import Path

import pyarrow as pa
import pytest
from builders import write_zip

from whowrote.inputs import Document, read_documents, sources

CODECS = {"gz": "gzip", "zst": "zstd"}
every_codec = pytest.mark.parametrize("suffix", CODECS)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def packed(text, suffix):
    return pa.compress(text.encode(), CODECS[suffix], asbytes=True)


def read(name, content):
    Path(name).write_bytes(content)
    return list(read_documents([name]))


@every_codec
@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        ("jsonl", ['{"id": "a", "text": "Café"}\n', '{"id": "b", "text": ""}']),
        ("json", ['{"id": "a", "text": "Café"}\n', '{"id": "b", "text": ""}']),
        ("json", ['[{"id": "a", "text": "Café"},', '{"id": "b", "text": ""}]']),
        ("csv", ["id;text\na;Café\n", "b;\n"]),
    ],
)
def test_compressed_parts_end_to_end_are_one_table(suffix, kind, parts):
    content = b"".join(packed(part, suffix) for part in parts)
    expected = [Document("a", "Café"), Document("b")]
    assert read(f"a.{kind}.{suffix}", content) == expected
    assert read(f"a.{kind}", content) == expected
    assert read(f"a.{kind}.{suffix}", "".join(parts).encode()) == expected


@every_codec
def test_a_file_cut_short_says_how_far_it_was_read(suffix):
    rng = random.Random(0)
    lines = [json.dumps({"text": rng.randbytes(200).hex()}) + "\n" for _ in range(3000)]
    whole = packed("".join(lines), suffix)
    *rows, last = read(f"a.jsonl.{suffix}", whole[: len(whole) // 2])
    assert [row.text for row in rows] == [json.loads(line)["text"] for line in lines[: len(rows)]]
    assert "cut short" in last.error
    assert f"nothing after row {len(rows)} was read" in last.error


@every_codec
def test_a_cut_at_any_byte_shows_unless_it_is_between_parts(suffix):
    first, second = (packed(f'"{word}"\n' * 3, suffix) for word in ("One", "Two"))
    for size in range(len(first + second)):
        *_, last = read(f"a.jsonl.{suffix}", (first + second)[:size])
        assert (last.error is None) == (size == len(first)), size
    assert read(f"a.jsonl.{suffix}", b"")[0].error == "the file is empty"


def test_only_tables_may_be_compressed():
    (document,) = read("a.txt.gz", packed("Words.", "gz"))
    assert "unpack it first" in document.error


def test_only_a_file_on_disk_may_unpack_to_any_size(monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 100_000)
    content = packed(f'"{"a" * 999}"\n' * 500, "gz")
    assert [one.error for one in read("a.jsonl.gz", content)] == [None] * 500
    *_, last = read_documents([write_zip(Path("a.zip"), {"a.jsonl.gz": content})])
    assert "over the limit" in last.error
