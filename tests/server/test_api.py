"""The API gives the library's numbers, and names the cause of each refusal."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest
from builders import WRITERS, write_document, write_xlsx, write_zip
from samples import ESSAY, LINCOLN, NEWTON, SPANISH, paragraphs

from whowrote import Detector, read_documents

JSON = {"Content-Type": "application/json"}


def post(client, path, **body):
    return client.post(path, content=json.dumps(body), headers=JSON)


def answer(client, path, **body):
    response = post(client, path, **body)
    assert response.status_code == 200, response.text
    return response.json()


@pytest.mark.parametrize(
    "text",
    [ESSAY, f"🙂 {NEWTON}\n\n{ESSAY}", SPANISH, "", "\0", f"\ud83d {ESSAY}", LINCOLN * 20],
    ids=["machine", "mixed", "spanish", "empty", "null", "half-an-emoji", "long"],
)
def test_a_scan_is_the_librarys(client, bundled, text):
    assert answer(client, "/v1/scan", text=text) == bundled.scan(text).to_dict()


def test_a_batch_with_another_model_and_rate(client, slow_model):
    texts = [LINCOLN, "", ESSAY]
    expected = [one.to_dict() for one in Detector.load(slow_model, fpr=0.3).scan_many(texts)]
    found = answer(client, "/v1/scan/batch", texts=texts, model="char-mlp", fpr=0.3)
    assert found == {"results": expected}
    assert answer(client, "/v1/scan/batch", texts=[]) == {"results": []}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"unit": "sentence", "target": "human"},
        {"method": "lime", "samples": 50, "seed": 3},
        {"method": "shap", "unit": "sentence"},
    ],
)
def test_an_explanation_is_the_librarys(client, bundled, options):
    text = paragraphs("machine-essay")[1]
    found = answer(client, "/v1/explain", text=text, **options)
    expected = bundled.explain(text, **options).to_dict()
    # A fit's last digits depend on the number of threads.
    assert found.pop("attributions") == list(map(pytest.approx, expected.pop("attributions")))
    assert found.pop("base") == pytest.approx(expected.pop("base"))
    assert found == expected


def test_uploads_are_read_as_the_command_reads_them(client, bundled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    essay = paragraphs("machine-essay")
    paths = [write_document(tmp_path / f"résumé <b>.{suffix}", essay) for suffix in WRITERS]
    paths += [
        write_xlsx(tmp_path / "rows.xlsx", [["id", "text"], [7, LINCOLN], ["b", ESSAY]]),
        write_zip(tmp_path / "class.zip", {"a.txt": NEWTON.encode("utf-16"), "b.pdf": "%PDF-"}),
        write_zip(tmp_path / "broken.docx", {"nothing": ""}),
    ]
    files = [("file", (path.name, path.read_bytes())) for path in paths]
    found = client.post("/v1/scan/file", files=files, data={"include_text": "true"})
    documents = read_documents([path.name for path in paths])
    expected = [one.to_dict() for one in bundled.scan_documents(documents, include_text=True)]
    assert found.json() == {"results": expected}
    assert sum(one["error"] is not None for one in expected) == 2


def test_a_tables_columns_can_be_named(client, bundled):
    files = {"file": ("rows.jsonl", json.dumps({"who": "Ann", "answer": ESSAY}))}
    (refused,) = client.post("/v1/scan/file", files=files).json()["results"]
    assert refused["error"].endswith("name the right one with text_column")
    columns = {"text_column": "answer", "id_column": "who"}
    found = client.post("/v1/scan/file", files=files, data=columns).json()["results"]
    assert found == [replace(bundled.scan(ESSAY), id="Ann").to_dict()]


def test_the_models_and_health(client, bundled):
    fast, slow = client.get("/v1/models").json()["models"]
    assert (fast["name"], fast["title"]) == ("default", bundled.model.title)
    assert (fast["slow"], fast["exact"]) == (False, True)
    assert (slow["name"], slow["slow"], slow["exact"]) == ("char-mlp", True, False)
    assert post(client, "/v1/scan", text="a", fpr=fast["lowest_fpr"]).status_code == 200
    assert client.get("/v1/health").json()["status"] == "ok"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("scan", {}, 422, "text: field required"),
        ("scan", {"text": 5}, 422, "text: input should be a valid string"),
        ("scan", {"text": "a", "fp": 0.1}, 422, "fp: there is no such field"),
        ("scan", {"text": "a", "\ud800": 1}, 422, ""),
        ("scan", {"text": "a", "fpr": 5}, 422, "fpr: input should be less"),
        ("scan", {"text": "a", "fpr": float("nan")}, 422, "fpr: input should be a finite"),
        ("scan", {"text": "a", "fpr": 1e-9}, 422, "the lowest is"),
        ("scan/batch", {"texts": ["a", None]}, 422, "texts.1: "),
        ("scan/batch", {"texts": "a"}, 422, "texts: "),
        ("scan/file", {"text": "a"}, 415, "multipart/form-data"),
        ("explain", {"text": "a", "method": "best"}, 422, "'lime'"),
        ("explain", {"text": "a", "target": "cat"}, 422, "unknown target"),
        ("explain", {"text": "a", "model": "char-mlp", "method": "exact"}, 422, "lime or shap"),
        ("scan?fpr=0.1", {"text": "a"}, 422, "options go in the body"),
        ("health", {}, 405, "/docs"),
        ("scans", {"text": "a"}, 404, "/docs"),
    ],
)
def test_a_bad_request_is_told_why(client, path, body, status, cause):
    response = post(client, f"/v1/{path}", **body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "content", "kind", "status", "cause"),
    [
        ("scan", b'{"text": "a"', "application/json", 400, "not JSON"),
        ("scan", b'{"text": "\xe9"}', "application/json", 400, "not UTF-8"),
        ("scan", b"[" * 5_000, "application/json", 400, "nested too deeply"),
        ("scan", b"[]", "application/json", 422, "JSON object"),
        ("scan", b"", "application/json", 422, "JSON object"),
        ("scan", b'{"text": "a"}', "application/x-www-form-urlencoded", 415, "Content-Type"),
        ("scan/file", b"a", "multipart/form-data", 400, "boundary"),
        ("scan/file", b"nonsense", "multipart/form-data; boundary=b", 400, "form"),
        ("scan/file", b"--b--\r\n", "multipart/form-data; boundary=b", 422, "no file"),
    ],
    ids=range(9),
)
def test_a_bad_body_is_told_why(client, path, content, kind, status, cause):
    response = client.post(f"/v1/{path}", content=content, headers={"Content-Type": kind})
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_whole_number_may_have_a_decimal_point(client):
    ask = partial(answer, client, "/v1/explain", text="a b c", method="lime")
    assert ask(samples=20.0, seed=1.0) == ask(samples=20, seed=1)


def test_a_form_takes_blank_fields_and_no_misplaced_file(client):
    send = partial(client.post, "/v1/scan/file")
    file = {"file": ("a.txt", ESSAY)}
    assert send(files=file, data={"fpr": "", "model": ""}).json() == send(files=file).json()
    misplaced = [send(files=file | {"fpr": ("b.txt", "0.1")}), send(files=file, data={"file": "b"})]
    assert all("only files" in one.json()["detail"] for one in misplaced)


def test_a_form_that_was_cut_short_is_refused(client):
    part = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    response = client.post("/v1/scan/file", content=f"{part}one\r\n{part}two", headers=headers)
    assert response.status_code == 400


SCHEMATHESIS_SETTINGS = """
# In a form, a value of the wrong type arrives as a string like any other.
[[operations]]
include-path = "/v1/scan/file"
checks.negative_data_rejection.enabled = false
"""


def test_schemathesis_finds_no_fault(server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(SCHEMATHESIS_SETTINGS)
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
        *("--max-examples=25", "--generation-deterministic", "--no-color"),
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 6" in run.stdout
