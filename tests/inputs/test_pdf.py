import random

import pytest
from builders import Heading, plain_text, write_pdf

from whowrote.inputs import read_documents

WORDS = ["the", "river", "rose", "overnight", "and", "nobody", "in", "Ashford", "expected", "rain"]


def essay(seed, count):
    rng = random.Random(seed)

    def sentence():
        return " ".join(rng.choices(WORDS, k=rng.randint(4, 20))).capitalize() + "."

    return [" ".join(sentence() for _ in range(rng.randint(1, 8))) for _ in range(count)]


def read(path):
    (document,) = read_documents([path])
    return document


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [3, 15, 60])
def test_paragraphs_run_over_pages_without_headers_or_numbers(tmp_path, seed, count):
    paragraphs = [Heading("The flood"), *essay(seed, count)]
    path = write_pdf(tmp_path / "a.pdf", paragraphs, header="Local history", indented=True)
    assert read(path).text == plain_text(paragraphs)
    spaced = write_pdf(tmp_path / "b.pdf", paragraphs, header="Local history")
    assert read(spaced).text.split() == plain_text(paragraphs).split()


def test_repeated_body_text_is_not_taken_for_a_header(tmp_path):
    paragraphs = ["The river rose overnight and nobody in the town had expected it at all. " * 150]
    assert read(write_pdf(tmp_path / "a.pdf", paragraphs)).text == paragraphs[0].strip()


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("A long con-\nversation began.", "A long conversation began."),
        ("A well-\nknown tale.", "A well-known tale."),
        ("An e-mail, then another e-\nmail.", "An e-mail, then another e-mail."),
        ("An Anglo-\nSaxon word.", "An Anglo-Saxon word."),
        ("From 1914-\n1918 it ran.", "From 1914-1918 it ran."),
        ("Any one, or any-\none, or anyone.", "Any one, or anyone, or anyone."),
    ],
)
def test_hyphens_at_line_ends(tmp_path, printed, expected):
    assert read(write_pdf(tmp_path / "a.pdf", [printed])).text == expected


def test_scanned_pages_add_a_warning(tmp_path):
    document = read(write_pdf(tmp_path / "a.pdf", ["Some text."], image_pages=2))
    assert document.text == "Some text."
    assert document.warnings == ("pages 2, 3 are images: text in images was not read",)


def test_scans_and_passwords_are_named(tmp_path):
    assert "only images" in read(write_pdf(tmp_path / "a.pdf", [], image_pages=1)).error
    assert "encrypted" in read(write_pdf(tmp_path / "b.pdf", ["Text."], encrypted=True)).error
