import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import write_xlsx
from hypothesis import given, settings
from hypothesis import strategies as st

from whowrote.errors import WhowroteError
from whowrote.inputs import Document, read_documents, read_rows

CLEAN = [Document("007", "One, two; three."), Document("b", 'A "quote"\nand a line.')]
QUOTED = '"A ""quote""\nand a line."'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents([name], **options))

    return read


def write_table(path, records):
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path, row_group_size=2)
    elif path.suffix == ".xlsx":
        write_xlsx(path, [list(records[0]), *(list(record.values()) for record in records)])
    elif path.suffix == ".json":
        path.write_text(json.dumps(records, indent=1))
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(
                file, records[0], delimiter="\t" if path.suffix == ".tsv" else ","
            )
            writer.writeheader()
            writer.writerows(records)
    return path


every_format = pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
texts = st.text(st.sampled_from("ab ,;|\t\n\"'\\é’я😀\u2028"), max_size=20)


@every_format
@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(texts, min_size=1, max_size=5))
def test_any_texts_survive(tmp_path_factory, kind, cells):
    records = [{"ID": f"00{index}", " Text ": text} for index, text in enumerate(cells)]
    path = write_table(tmp_path_factory.getbasetemp() / f"any.{kind}", records)
    assert list(read_documents([path])) == [Document(*record.values()) for record in records]


@every_format
def test_columns_can_be_named(tmp_path, kind):
    path = write_table(tmp_path / f"a.{kind}", [{"key": "k", "essay": "Words."}])
    named = read_documents([path], text_column="Essay", id_column="KEY")
    assert list(named) == [Document("k", "Words.")]
    (missing,) = read_documents([path])
    assert "'key', 'essay'" in missing.error
    assert "--text-column" in missing.error
    (missing,) = read_documents([path], text_column="essay", id_column="name")
    assert "--id-column" in missing.error


@every_format
def test_rows_are_looked_up_in_any_case(tmp_path, kind):
    path = write_table(tmp_path / f"a.{kind}", [{"Generation": "Words.", "Label": "human"}])
    (row,) = read_rows(path, required=[("text", "generation"), "label"])
    assert row.values == {"Generation": "Words.", "Label": "human"}
    assert (row["label"], row.get("text", "generation"), row.get("x")) == ("human", "Words.", None)
    assert "LABEL" in row
    assert [row.values for row in read_rows(path)] == [row.values]
    with pytest.raises(WhowroteError, match=f"a.{kind}: no column named 'group'"):
        list(read_rows(path, required=["group"]))


@pytest.mark.parametrize("kind", ["json", "jsonl", "parquet"])
def test_native_types_are_kept(tmp_path, kind):
    records = [
        {"id": 7, "text": None, "spans": [{"start": 0}]},
        {"id": None, "text": "a", "spans": []},
    ]
    path = write_table(tmp_path / f"a.{kind}", records)
    assert [row.values for row in read_rows(path)] == records
    assert list(read_documents([path])) == [Document(7, ""), Document(f"{path}:2", "a")]


@pytest.mark.parametrize(
    "content",
    [
        f'id;text\n007;"One, two; three."\nb;{QUOTED}',
        f'sep=;\nid;text\n007;"One, two; three."\nb;{QUOTED}\n',
        f'Class 4, spring, all essays\n\nid;text\n007;"One, two; three."\n;\n\nb;{QUOTED}\n',
        f'Text,,\nid,text,\n007,"One, two; three.",\nb,{QUOTED}\n,,\n',
        f'id, text\n007, "One, two; three."\nb, {QUOTED}\n',
        f',id,text\n0,007,"One, two; three."\n1,b,{QUOTED}\n',
        f"id\ttext\n007\tOne, two; three.\nb\t{QUOTED}\n",
    ],
)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_ways_of_saving_a_csv(read, content, encoding, line_end):
    assert read("a.CSV", content.replace("\n", line_end).encode(encoding)) == CLEAN


def test_one_column_keeps_its_commas(read):
    documents = read("a.csv", 'text\nOne, two\n\n"Three, four"\n')
    assert documents == [Document("a.csv:2", "One, two"), Document("a.csv:4", "Three, four")]


def test_tsv_needs_no_quoting(read):
    assert read("a.tsv", 'id\ttext\na\t"No," she said.\n') == [Document("a", '"No," she said.')]


def test_bytes_of_another_encoding_far_into_a_table_cost_only_their_row(read):
    rows = f"id,text\na,{'Café. ' * 700_000}\n".encode() + b"b,It\x92s\nc,Last"
    first, bad, final = read("a.csv", rows)
    assert (first.text[:5], final) == ("Café.", Document("c", "Last"))
    assert "encoding" in bad.error


def test_very_long_cells(read):
    text = "Many words.\n" * 100_000
    assert read("a.csv", f'id,text\na,"{text}"\n') == [Document("a", text)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"b,One, two", "this row has 3"),
        (b"b", "this row has 1"),
        (b'b,"Never closed', "quote"),
        (b'b,"Closed" early', "quote"),
    ],
)
@pytest.mark.parametrize("last", [b"Last", b'"Last"'])
def test_a_bad_csv_row_costs_no_other(read, line, cause, last):
    first, bad, final = read("a.csv", "id,text\na,“Café”\n".encode() + line + b"\nc," + last)
    assert (first, final) == (Document("a", "“Café”"), Document("c", "Last"))
    assert (bad.id, bad.text) == ("a.csv:3", "")
    assert bad.error.startswith("row 3: ")
    assert cause in bad.error


def test_endless_open_quotes_are_tried_twice_only(read):
    documents = read("a.csv", "id,text\n" + 'a","b\n' * 5000)
    assert len(documents) == 2
    assert "the next 4,998 were not read" in documents[1].error


def test_two_text_columns_are_refused(read):
    (document,) = read("a.csv", "text,text\na,b\n")
    assert "more than one column" in document.error


@pytest.mark.parametrize(
    "line", ['{"text": ', "[1]", '{"other": 1}', '{"text": ["a"]}', "[" * 9999]
)
def test_a_bad_jsonl_row_costs_no_other(read, line):
    first, bad, last = read("a.jsonl", f'{{"text": "a"}}\n\n{line}\n{{"text": "b"}}')
    assert (first, last) == (Document("a.jsonl:1", "a"), Document("a.jsonl:4", "b"))
    assert bad.error.startswith("row 3: ")


def test_read_rows_reports_a_missing_key_in_its_row(tmp_path):
    path = write_table(tmp_path / "a.jsonl", [{"text": "a", "label": 1}, {"text": "b"}])
    good, bad = read_rows(path, required=["label"])
    assert good.error is None
    assert bad.error.startswith("row 2: no column named 'label'")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content", ['[{"text": "a"},\n{"text": "b"}]', '{"text": "a"}\n{"text": "b"}']
)
def test_json_and_jsonl_go_by_either_name(read, name, content):
    assert [document.text for document in read(name, content)] == ["a", "b"]


@pytest.mark.parametrize(
    "content",
    [
        ["a", "b"],
        {"count": 2, "data": [{"text": "a"}, {"text": "b"}]},
        {"id": [1, 2], "text": ["a", "b"]},
        {"text": {"0": "a", "1": "b"}},
    ],
)
def test_shapes_of_json(read, content):
    assert [document.text for document in read("a.json", json.dumps(content))] == ["a", "b"]


def test_lone_surrogates_are_replaced(read):
    line = r'{"id": "\udc00", "text": "a\ud83d \ud83d\ude00"}'
    assert read("a.jsonl", line) == [Document("\ufffd", "a\ufffd 😀")]


def test_a_bad_parquet_value_costs_no_other(tmp_path):
    column = pa.array([b"a", b"\xff", b"c"]).view(pa.string())
    pq.write_table(pa.table({"text": column}), tmp_path / "a.parquet")
    documents = list(read_documents(["a.parquet"]))
    assert [document.text for document in documents] == ["a", "", "c"]
    assert documents[1].error.startswith("row 2: ")


def test_every_sheet_is_read_or_reported(tmp_path):
    write_xlsx(
        tmp_path / "a.xlsx",
        [["Marked in May"]],
        May=[["Essays"], [], ["id", "TEXT"], [1, "a_x000D_\nb"], [], [2, None]],
        June=[["text"], ["c"]],
    )
    assert list(read_documents(["a.xlsx"])) == [
        Document(1, "a\nb", warnings=("sheet 'Sheet1' was not read: it lacks the columns",)),
        Document(2, ""),
        Document("a.xlsx:June:2", "c"),
    ]


def test_read_rows_refuses_what_is_no_table(tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    with pytest.raises(WhowroteError, match="not a table"):
        list(read_rows("a.txt"))
    with pytest.raises(WhowroteError, match="no such file"):
        list(read_rows("b.csv"))


@pytest.mark.parametrize("rows", ["1,Hello,text\n2,Bye,image", "a,Hello,text\nb,Bye,text"])
def test_a_cell_that_says_text_is_not_the_header(read, rows):
    (document,) = read("a.csv", f"id,body,type\n{rows}\n")
    assert "'id', 'body', 'type'" in document.error


as_csv_and_jsonl = pytest.mark.parametrize(
    ("name", "start", "row"), [("a.csv", "text\n", "%s\n"), ("a.jsonl", "", '{"text": "%s"}\n')]
)


@as_csv_and_jsonl
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac-roman"])
@pytest.mark.parametrize("sentences", [10, 200_000])
def test_the_first_accent_may_come_late(read, name, start, row, encoding, sentences):
    texts = ["The words go on and on. " * sentences, "It’s not what they’d call “a café”.", "Née"]
    content = start + "".join(row % text for text in texts)
    assert [one.text for one in read(name, content.encode(encoding))] == texts


@as_csv_and_jsonl
@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("stray", [b"It\x92s", b"\x00\x01\xff" * 2000], ids=["byte", "binary"])
def test_stray_bytes_in_utf8_garble_no_other_row(read, name, start, row, place, stray):
    rows = [(row % "It’s a café.").encode()] * 2
    rows.insert(place, row.encode() % stray)
    documents = read(name, (start + row % ("Words. " * 999)).encode() + b"".join(rows))[1:]
    assert "encoding" in documents.pop(place).error
    assert [one.text for one in documents] == ["It’s a café."] * 2
