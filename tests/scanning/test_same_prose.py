"""How a text was typed or saved must not change its score."""

import textwrap
import unicodedata

import pytest
from builders import Code, Quote, write_document
from hypothesis import given
from hypothesis import strategies as st
from samples import CODE, ESSAY, LINCOLN, NEWTON, REFERENCES, RUSSIAN, paragraphs

from whowrote import read_documents
from whowrote.text.normalise import normalise

TEXTS = pytest.mark.parametrize(
    "text", [LINCOLN, NEWTON, ESSAY], ids=["lincoln", "newton", "essay"]
)
RETYPINGS = {
    "curly quotes": lambda text: text.replace("'", "’"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "double spaces": lambda text: text.replace(". ", ".  "),
    "windows lines": lambda text: text.replace("\n", "\r\n"),
    "one line": lambda text: " ".join(text.split()),
    "indented": lambda text: textwrap.indent(text, "\t"),
    "em dashes": lambda text: text.replace(" - ", "—"),
    "ligatures": lambda text: text.replace("fi", "ﬁ"),
    "soft hyphens": lambda text: text.replace("tion", "\xadtion"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "bold": lambda text: text.replace(" the ", " **the** "),
    "links": lambda text: text.replace(" the ", " [the](https://example.org/a_(b)) "),
    "bullets": lambda text: "• " + text.replace("\n\n", "\n• "),
    "numbered": lambda text: "1. " + text.replace("\n\n", "\n2) "),
}
DISGUISES = {
    "zero-width": lambda text: "\u200b".join(text),
    "look-alike": lambda text: text.translate(str.maketrans("aeopcAI", "аеорсАІ")),
    "Greek": lambda text: text.replace("an", "αn"),
}


@TEXTS
@pytest.mark.parametrize("retype", RETYPINGS.values(), ids=RETYPINGS)
def test_typography_and_markup_change_nothing(bundled, text, retype):
    clean, retyped = bundled.scan_many([text, retype(text)])
    assert (retyped.score, retyped.verdict, retyped.warnings) == (clean.score, clean.verdict, ())


@TEXTS
@pytest.mark.parametrize("name", DISGUISES)
def test_a_disguise_changes_nothing_but_is_reported(bundled, text, name):
    clean, disguised = bundled.scan_many([text, DISGUISES[name](text)])
    assert (disguised.score, disguised.verdict) == (clean.score, clean.verdict)
    assert [name in warning for warning in disguised.warnings] == [True]


@given(text=st.sampled_from([LINCOLN, NEWTON, ESSAY]), width=st.integers(30, 120))
def test_hard_wrapping_changes_nothing(bundled, text, width):
    wrapped = "\n\n".join(textwrap.fill(part, width) for part in text.split("\n\n"))
    assert bundled.scan(wrapped).score == bundled.scan(text).score


@pytest.mark.parametrize("suffix", ["txt", "html", "docx", "odt", "rtf", "pdf"])
@pytest.mark.parametrize("name", ["human-newton", "machine-essay", "mixed-declaration"])
def test_every_format_gives_the_same_result(bundled, tmp_path, name, suffix):
    path = write_document(tmp_path / f"essay.{suffix}", paragraphs(name))
    (result,) = bundled.scan_documents(read_documents([path]))
    expected = bundled.scan("\n\n".join(paragraphs(name)))
    assert (result.score, result.verdict) == (expected.score, expected.verdict)


@pytest.mark.parametrize(
    "aside",
    [
        f"```python\n{CODE}\n```",
        CODE,
        "    SELECT name, age\n    FROM people\n    ORDER BY age",
        textwrap.indent(ESSAY, "> ", bool),
        "> " + textwrap.fill(ESSAY, 72),
        REFERENCES,
        REFERENCES.replace("References", "VI. Selected Bibliography"),
    ],
    ids=["fenced", "bare code", "indented", "quotation", "lazy", "references", "bibliography"],
)
def test_asides_are_left_out_of_the_score(bundled, aside):
    expected = bundled.scan(f"{NEWTON}\n\n{LINCOLN}")
    result = bundled.scan(f"{NEWTON}\n\n{aside}\n\n{LINCOLN}")
    assert (result.score, result.words) == (expected.score, expected.words)
    assert "left out" in result.warnings[0]


@pytest.mark.parametrize("suffix", ["html", "docx", "odt"])
def test_styled_quotations_and_code_are_left_out(bundled, tmp_path, suffix):
    parts = [*paragraphs("human-newton"), Quote(paragraphs("machine-essay")[1]), Code(CODE)]
    path = write_document(tmp_path / f"essay.{suffix}", parts)
    (result,) = bundled.scan_documents(read_documents([path]))
    assert result.score == bundled.scan(NEWTON).score


def test_a_text_file_saved_by_a_word_processor_is_not_all_code(bundled, tmp_path):
    path = write_document(tmp_path / "essay.docx", list(map(Code, textwrap.wrap(ESSAY))))
    (result,) = bundled.scan_documents(read_documents([path]))
    assert result.score == bundled.scan(ESSAY).score


@pytest.mark.parametrize("marker", ["```", "References", "Sources", "~~~~~~", "---"])
@pytest.mark.parametrize("text", [ESSAY, textwrap.fill(NEWTON, 72)], ids=["essay", "wrapped"])
def test_a_stray_marker_hides_no_prose(bundled, marker, text):
    assert bundled.scan(f"Title\n\n{marker}\n\n{text}").words > bundled.scan(text).words


@pytest.mark.parametrize(
    "text",
    [RUSSIAN, f"{LINCOLN.split('.')[0]}. Он сказал: а у нас сор.", "TNFα and β-cells were seen."],
)
def test_real_russian_and_greek_are_left_alone(text):
    normal = normalise(text)
    assert (normal.text, normal.warnings) == (text, ())


def test_accents_read_the_same_composed_or_not():
    assert normalise(unicodedata.normalize("NFD", "naïve café")).text == "naïve café"


def test_an_emoji_is_no_disguise():
    assert normalise("A family 👨\u200d👩\u200d👧 came.").warnings == ()
