import io
import os
import random
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import WRITERS, Markup, write_document, write_xlsx, write_zip

from whowrote.inputs import MAX_CHARACTERS, Document, input_files, read_documents

LITTER = [".DS_Store", "__MACOSX/a.txt", "Thumbs.db", "~$essay.docx", ".git/config"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def error_of(path):
    (document,) = read_documents([path])
    assert document.text == ""
    assert document.error.isprintable()
    return document.error


def patch_directory(path, offset, value):
    """Overwrite a field of every entry in a zip's directory."""
    first, *entries = path.read_bytes().split(b"PK\x01\x02")
    start = offset - 4
    entries = [entry[:start] + value + entry[start + len(value) :] for entry in entries]
    path.write_bytes(b"PK\x01\x02".join([first, *entries]))
    return path


def declare_size(path, size):
    return patch_directory(path, 24, struct.pack("<I", size))


def test_folders_and_zips_are_sorted_naturally_without_litter():
    names = ["a/z.txt", "Essay2.txt", "essay10.txt", "é.md"]
    members = {name: name for name in [*reversed(names), *LITTER]}
    for name in members:
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(name.encode())
    write_zip(Path("in.zip"), members)
    assert list(read_documents(["./in", "in.zip"])) == [
        Document(f"{top}/{name}", name) for top in ("./in", "in.zip") for name in names
    ]
    expected = [*(Path("in", name) for name in names), Path("in.zip")]
    assert list(input_files(["in", "-", "in.zip"])) == expected


def test_a_bad_member_costs_no_other():
    inner = write_zip(Path("b.zip"), {"c.csv": "text\nRow."}).read_bytes()
    write_zip(Path("a.zip"), {"a.pdf": "junk", "b.zip": inner})
    missing, damaged, row = read_documents(["none.txt", "a.zip"])
    assert missing == Document("none.txt", error="no such file or directory")
    assert (damaged.id, "damaged" in damaged.error) == ("a.zip/a.pdf", True)
    assert row == Document("a.zip/b.zip/c.csv:2", "Row.")


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and any bytes in names")
def test_odd_entries_of_a_folder():
    Path("in").mkdir()
    Path(os.fsdecode(b"in/caf\xe9.txt")).write_text("Words.")
    Path("in/loop").symlink_to(".")
    os.mkfifo("in/pipe.txt")
    named, pipe = read_documents(["in"])
    assert named == Document("in/caf\\xe9.txt", "Words.")
    assert "not a regular file" in pipe.error


@pytest.mark.parametrize("extension", ["txt", "docx", "pdf"])
def test_standard_input(monkeypatch, extension):
    data = write_document(Path(f"a.{extension}"), ["It’s here."]).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert list(read_documents(["-"])) == [Document("-", "It’s here.")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.pages", b"PK\x03\x04", "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.docx", b"Words.", "not really a .docx"),
        ("a.docx", b"", "empty"),
        ("a.rtf", b"{\\rtf1 Cut sho", "damaged"),
        ("a.parquet", b"Words.", "damaged"),
        ("a.json", b'[{"text": "a"},', "not valid JSON"),
        ("a.csv", b"id,text\n", "no rows"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.jpg", b"\xff\xd8", "OCR"),
        ("a.exe", b"MZ", "not supported"),
    ],
)
def test_errors_name_the_cause(name, content, cause):
    Path(name).write_bytes(content)
    assert cause in error_of(name)


def test_empty_encrypted_and_image_only_packages():
    Path("in").mkdir()
    assert "no files" in error_of("in")
    assert "no files" in error_of(write_zip(Path("a.zip"), {".DS_Store": ""}))
    locked = patch_directory(write_zip(Path("b.zip"), {"a.txt": "a"}), 8, b"\x01")
    assert "encrypted" in error_of(locked)
    manifest = {"META-INF/manifest.xml": "<manifest:encryption-data/>"}
    odt = write_zip(Path("a.odt"), {"mimetype": "", "content.xml": "junk", **manifest})
    assert "encrypted" in error_of(odt)
    assert "only images" in error_of(write_document(Path("a.docx"), [Markup("<a:blip/>")]))


@pytest.mark.parametrize("extension", [*WRITERS, "xlsx", "parquet", "zip"])
def test_damage_never_raises_or_vanishes(extension):
    path = Path(f"a.{extension}")
    if extension == "xlsx":
        write_xlsx(path, [["text"], ["Words."]])
    elif extension == "parquet":
        pq.write_table(pa.table({"text": ["Words."]}), path)
    elif extension == "zip":
        write_zip(path, {"a.txt": "Words."})
    else:
        write_document(path, ["It’s a café.", "More words."])
    whole, rng = path.read_bytes(), random.Random(0)
    for _ in range(40):
        cut = rng.randrange(len(whole))
        path.write_bytes(whole[:cut] + rng.choice([b"", rng.randbytes(4) + whole[cut + 4 :]]))
        documents = list(read_documents([path]))
        assert documents
        for document in documents:
            assert document.error is None or document.error.isprintable()
            assert document.text.encode().decode() == document.text


@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.txt", "%s"), ("a.html", "<p>%s"), ("a.rtf", "{\\rtf1 %s}"), ("a.json", '["%s"]')],
)
def test_overlong_texts_are_refused(name, layout):
    Path(name).write_text(layout % ("a" * (MAX_CHARACTERS + 1)))
    assert "over the limit" in error_of(name)


def test_an_overlong_cell_costs_no_other_row():
    Path("a.csv").write_text(f"id,text\na,{'a' * (MAX_CHARACTERS + 1)}\nb,Words.")
    long, short = read_documents(["a.csv"])
    assert "over the limit" in long.error
    assert short == Document("b", "Words.")


def test_expansion_is_refused_before_unpacking():
    for path, size in [
        (write_zip(Path("one.zip"), {"a.txt": "a"}), 2**30),
        (write_zip(Path("many.zip"), {f"{n}.txt": "a" for n in range(9)}), 2 * 10**8),
        (write_document(Path("a.docx"), ["a"]), 2**30),
        (write_document(Path("a.odt"), ["a"]), 2**30),
        (write_xlsx(Path("a.xlsx"), [["text"]]), 2**30),
    ]:
        assert "over the limit" in error_of(declare_size(path, size))
    spaces = Markup('<text:p><text:s text:c="99999999999"/></text:p>')
    assert "over the limit" in error_of(write_document(Path("b.odt"), [spaces]))


def test_a_zip_cannot_unpack_past_its_declared_size():
    assert "damaged" in error_of(declare_size(write_zip(Path("a.zip"), {"a.txt": "a" * 9999}), 10))
    assert "compression" in error_of(write_zip(Path("b.zip"), {"a.txt": "a"}, zipfile.ZIP_BZIP2))


def test_zips_nest_only_so_deep():
    path = write_zip(Path("a.zip"), {"a.txt": "a"})
    for _ in range(3):
        write_zip(path, {"a.zip": path.read_bytes()})
    assert "nested" in error_of(path)


def test_xml_entities_are_refused():
    prologue = '<!DOCTYPE d [<!ENTITY e "words">]>'
    for extension in ("docx", "odt"):
        path = WRITERS[extension](Path(f"a.{extension}"), [Markup("&e;")], prologue)
        assert "entities" in error_of(path)
    assert "entities" in error_of(write_zip(Path("a.xlsx"), {"xl/workbook.xml": f"{prologue}<d/>"}))


def test_plain_text_imports_no_format_library():
    Path("a.txt").write_bytes("Café.".encode())
    script = (
        "import sys; from whowrote.inputs import read_documents;"
        "print(len(list(read_documents(['a.txt']))[0].text), *sys.modules)"
    )
    length, *modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert length == "5"
    assert not {"lxml", "openpyxl", "pyarrow", "pypdfium2"} & set(modules)


@pytest.mark.parametrize(("name", "tag"), [("a.docx", "<a/>"), ("a.html", "<a>"), ("a.rtf", "{}")])
def test_endless_markup_is_refused(name, tag):
    assert "tags" in error_of(write_document(Path(name), [Markup(tag * 5_000_001)]))
