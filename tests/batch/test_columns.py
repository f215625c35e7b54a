import csv
import datetime
import json
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import write_xlsx
from command import json_lines, whowrote
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ESSAY, LINCOLN

from whowrote import Verdict

TYPED = pa.table(
    {
        "id": pa.array([2**63 + 1, 2, 3], pa.uint64()),
        "text": pa.array([LINCOLN, "Short.", LINCOLN], pa.large_string()),
        "when": pa.array([1_700_000_000_123_456_789, 0, None], pa.timestamp("ns", "UTC")),
        "price": [Decimal("1.10"), None, Decimal("-2.25")],
        "ratio": pa.array([0.5, None, float("inf")], pa.float32()),
        "nested": [{"days": [datetime.date(2020, 1, 2)]}, None, {"days": []}],
        "pairs": pa.array([[("a", 1)], None, []], pa.map_(pa.string(), pa.int8())),
        "category": pa.array(["a", "b", None]).dictionary_encode(),
        "view": pa.array(["a", "b", None], pa.string_view()),
        "raw": [b"\xff\x00", b"", None],
        "nothing": [None] * 3,
    }
)
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def scanned(*arguments):
    return json_lines(whowrote("scan", *arguments, "--format", "jsonl").stdout)


def as_parquet(*inputs):
    whowrote("scan", *inputs, "--keep-columns", "all", "-o", "out.parquet")
    return pq.read_table("out.parquet")


def test_parquet_keeps_every_type_and_value():
    pq.write_table(TYPED, "in.parquet")
    original = pq.read_table("in.parquet")
    assert as_parquet("in.parquet").select(TYPED.column_names).equals(original)
    whowrote("scan", "in.parquet", "--drop", "uncertain", "-o", "kept.parquet")
    kept = pq.read_table("kept.parquet").select(TYPED.column_names)
    assert kept.schema == original.schema
    assert kept.to_pylist() == original.to_pylist()[::2]


def test_what_json_has_no_type_for_becomes_a_string():
    pq.write_table(TYPED, "in.parquet")
    run = whowrote("scan", "in.parquet", "--keep-columns", "all", "--format", "jsonl")
    first, _, last = json_lines(run.stdout)
    assert first["id"] == 2**63 + 1
    assert first["when"] == "2023-11-14 22:13:20.123456789Z"
    assert (first["price"], first["raw"]) == ("1.10", "/wA=")
    assert (first["nested"], first["pairs"]) == ({"days": ["2020-01-02"]}, [["a", 1]])
    assert last["ratio"] is None
    assert "infinities" in run.stderr


@settings(max_examples=15)
@given(values=st.lists(json_values, min_size=1, max_size=6))
def test_jsonl_keeps_any_value(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text("".join(json.dumps({"text": "a", "x": value}) + "\n" for value in values))
    assert repr([row["x"] for row in scanned(path, "--keep-columns", "x")]) == repr(values)


@pytest.mark.parametrize("kind", ["jsonl", "csv", "parquet"])
def test_a_clash_with_a_field_loses_nothing(write_rows, kind):
    row = {"key": "k", "id": "mine", "text": LINCOLN, "score": "high", "input_score": "taken"}
    options = ["--id-column", "key", "--include-text", "--keep-columns", "all"]
    run = whowrote("scan", write_rows("in.jsonl", [row]), *options, "-o", f"out.{kind}")
    with Path(f"out.{kind}").open(newline="") as file:
        (out,) = (
            pq.read_table(file.name).to_pylist()
            if kind == "parquet"
            else csv.DictReader(file)
            if kind == "csv"
            else map(json.loads, file)
        )
    assert (out["id"], out["key"], out["input_id"], out["text"]) == ("k", "k", "mine", LINCOLN)
    assert (out["input_input_score"], out["input_score"]) == ("high", "taken")
    assert 0 <= float(out["score"]) <= 1
    assert "input_text" not in out
    assert "'score' is kept as 'input_input_score'" in run.stderr
    assert "'id' is kept as 'input_id'" in run.stderr


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (None, 2**62 + 1, pa.int64()),
        (1, 2**64 - 1, pa.uint64()),
        (1, 0.5, pa.float64()),
        ([], ["a"], pa.list_(pa.string())),
        (2**62 + 1, 0.5, None),
        (-1, 2**64 - 1, None),
        (10**30, 1, None),
        (1, "1", None),
        (1.5, True, None),
        ([1.5], [True], None),
        ({"a": 1.5}, {"a": True}, None),
        ({}, {}, None),
        ({"a": 1}, {"a": [1]}, None),
    ],
)
@pytest.mark.parametrize("apart", [False, True])
def test_values_of_two_types_share_a_parquet_column(write_rows, first, second, kind, apart):
    between = [{"text": ""}] * (600 if apart else 0)
    rows = [{"text": "", "x": first}, *between, {"text": "", "x": second}]
    column = as_parquet(write_rows("in.jsonl", rows))["x"]
    ends = [column[0].as_py(), column[-1].as_py()]
    assert column.type == (kind or pa.string())
    assert (ends if kind else list(map(json.loads, ends))) == [first, second]
    assert column.null_count == len(between) + (first is None)


@pytest.mark.parametrize("rows_alike", [1, 256])
def test_keys_that_differ_from_row_to_row_do_not_become_columns(write_rows, rows_alike):
    keys = range(2 * rows_alike)
    values = [{f"{row // rows_alike} {key}": key for key in keys} for row in range(300)]
    column = as_parquet(write_rows("in.jsonl", [{"text": "", "x": one} for one in values]))["x"]
    found = [json.loads(cell).items() for cell in column.to_pylist()]
    assert [{key: one for key, one in items if one is not None} for items in found] == values


def test_a_number_among_a_sheet_s_dates_stays_a_number():
    write_xlsx(Path("in.xlsx"), [["text", "due"], ["a", datetime.datetime(2020, 1, 2)], ["b", 5]])
    assert as_parquet("in.xlsx")["due"].to_pylist() == ['"2020-01-02T00:00:00"', "5"]


def test_shards_need_not_have_the_same_columns(write_rows):
    write_rows("in/1.jsonl", [{"text": "a", "meta": {"x": 1}}])
    pq.write_table(pa.table({"text": ["b"], "meta": [{"y": "z"}], "late": [-3]}), "in/2.parquet")
    Path("in/3.txt").write_text("c")
    Path("in/_SUCCESS").touch()
    table = as_parquet("in")
    assert table["meta"].to_pylist() == [{"x": 1, "y": None}, {"x": None, "y": "z"}, None]
    whowrote("scan", "in", "--keep-columns", "all", "-o", "out.csv")
    rows = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert [(row["text"], row["late"]) for row in rows] == [("a", ""), ("b", "-3"), ("", "")]


def test_csv_keeps_nameless_columns_and_numbers_but_runs_no_formula():
    Path("in.csv").write_text(",text,n,n,=sum\n0,Words.,-5,007,=1+1\n")
    run = whowrote("scan", "in.csv", "--keep-columns", "all", "--format", "csv")
    (row,) = csv.DictReader(run.stdout.splitlines())
    assert [row[name] for name in ("column_1", "n", "column_4")] == ["0", "-5", "007"]
    assert (row["'=sum"], "were escaped" in run.stderr) == ("'=1+1", True)


def test_only_the_named_columns_are_kept(write_rows):
    path = write_rows("in.jsonl", [{"text": "a", "URL": "u", "date": 1, "other": 2}])
    (plain,), (wider,) = scanned(path), scanned(path, "--keep-columns", "url, date")
    assert wider == plain | {"URL": "u", "date": 1}
    (refused,) = scanned(path, "--keep-columns", "typo")
    assert "--keep-columns" in refused["error"]


@pytest.mark.parametrize("depth", [32, 33, 900])
def test_a_value_nested_too_deeply_costs_no_other_row(write_rows, depth):
    deep = f'{{"text": "a", "x": {"[" * depth}1{"]" * depth}}}'
    errors = as_parquet(write_rows("in.jsonl", [deep, {"text": "b"}]))["error"].to_pylist()
    assert ("nested" in str(errors[0]), errors[1]) == (depth > 32, None)


def test_a_damaged_kept_cell_costs_no_other_row():
    note = pa.array([b"a", b"\xff", b"c"]).view(pa.string())
    pq.write_table(pa.table({"text": list("abc"), "note": note}), "in.parquet")
    table = as_parquet("in.parquet")
    assert table["note"].to_pylist() == ["a", None, "c"]
    assert table["error"][1].as_py().startswith("row 2: ")


@pytest.mark.parametrize(
    ("options", "dropped"),
    [
        (["--drop", "machine"], {"machine"}),
        (["--drop", "machine,mixed", "--drop", "uncertain"], {"machine", "mixed", "uncertain"}),
        (["--keep", "Human, uncertain"], {"machine", "mixed"}),
        (["--drop", ",".join(Verdict)], set(Verdict)),
    ],
)
def test_only_the_named_verdicts_are_dropped(write_rows, options, dropped):
    texts = [LINCOLN, ESSAY, "Short.", LINCOLN + "\n\n" + ESSAY, ["no text"]]
    path = write_rows("in.jsonl", [*({"text": text, "n": 1} for text in texts), "{bad"])
    every = scanned(path, "--keep-columns", "all")
    run = whowrote("scan", path, *options, "--format", "jsonl")
    stay = [row for row in every if row["verdict"] not in dropped]
    assert json_lines(run.stdout) == stay != every
    assert [row["error"][:6] for row in stay[-2:]] == ["row 5:", "row 6:"]
    assert stay[-2]["text"] == ["no text"]
    *errors, summary = run.stderr.splitlines()
    assert (run.exit_code, len(errors)) == (1, 2)
    for verdict in Verdict:
        assert f" {sum(row['verdict'] == verdict for row in every)} {verdict}," in summary
    assert f"2 unreadable. Kept {len(stay)}, dropped {6 - len(stay)} " in summary


@pytest.mark.parametrize("kind", ["jsonl.gz", "csv.zst", "parquet"])
def test_an_output_without_rows_is_still_a_valid_file(write_rows, kind):
    whowrote("scan", write_rows("in.jsonl", ['"Short."']), "--keep", "human", "-o", f"out.{kind}")
    if kind == "parquet":
        assert len(pq.read_table("out.parquet")["verdict"]) == 0
    else:
        assert Path(f"out.{kind}").stat().st_size
        assert pa.input_stream(f"out.{kind}").read().count(b"\n") == kind.startswith("csv")


@pytest.mark.parametrize(
    "options",
    [
        ["--drop", "robot"],
        ["--keep", ""],
        ["--drop", "machine", "--keep", "human"],
        ["--keep-columns", "all"],
        ["--keep-columns", "a,,b", "--format", "csv"],
        ["--drop", "machine", "--format", "html"],
        ["--address", "auto"],
        ["-o", "out.parquet.gz"],
    ],
)
def test_senseless_options_are_refused(write_rows, options):
    run = whowrote("scan", write_rows("in.jsonl", ['"a"']), *options)
    assert (run.exit_code, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
