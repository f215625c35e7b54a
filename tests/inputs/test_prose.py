import codecs

import pytest
from builders import WRITERS, Code, Heading, Markup, Quote, plain_text, write_document, write_zip
from hypothesis import given, settings
from hypothesis import strategies as st

from whowrote.inputs import read_documents

MARKED = ["html", "docx", "odt", "rtf"]
ENGLISH = "I don’t think the town’s library should close. She said “no” – and went to the café."
SPANISH = "¿Dónde está la biblioteca? El niño no sabía qué decir."
RUSSIAN = "Весной река разлилась, и дорога к деревне оказалась под водой."
quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)


def text_of(path):
    (document,) = read_documents([path])
    assert document.error is None
    assert document.id == str(path)
    return document.text


def text_of_markup(path, markup):
    return text_of(write_document(path, [Markup(markup)]))


@pytest.mark.parametrize("extension", [*WRITERS, "DOCX", "Pdf"])
def test_every_format_gives_the_same_prose(tmp_path, extension):
    paragraphs = [Heading("A title"), f"{ENGLISH} {SPANISH} " * 4 + "<b> & {so} \\ on.", "The end."]
    path = write_document(tmp_path / f"essay.{extension}", paragraphs)
    assert text_of(path) == plain_text(paragraphs)


@pytest.mark.parametrize("extension", MARKED)
def test_quotations_and_code_are_marked(tmp_path, extension):
    blocks = ["She wrote:", Quote("One\ntwo."), Code("if a:"), Code("    b('```')"), "So."]
    expected = "She wrote:\n\n> One\n> two.\n\n````\nif a:\n    b('```')\n````\n\nSo."
    assert text_of(write_document(tmp_path / f"a.{extension}", blocks)) == expected


words = st.text(
    st.characters(categories=["L", "N", "P", "S"], include_characters="\u200b"), min_size=1
)


@pytest.mark.parametrize("extension", MARKED)
@quick
@given(st.lists(st.lists(words, min_size=1).map(" ".join), max_size=4))
def test_any_characters_survive(tmp_path_factory, extension, paragraphs):
    path = write_document(tmp_path_factory.getbasetemp() / f"any.{extension}", paragraphs)
    assert text_of(path) == plain_text(paragraphs)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(text, e) for text in (ENGLISH, SPANISH) for e in ("cp1252", "mac-roman")],
        *[(ENGLISH, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")],
        *[(RUSSIAN, e) for e in ("utf-8", "cp1251", "koi8-r", "utf-16")],
    ],
)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, text, encoding, line_end):
    path = tmp_path / "a.txt"
    path.write_bytes(f"{text}{line_end}{text}".encode(encoding))
    assert text_of(path) == f"{text}\n{text}"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac-roman", "utf-16"])
@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_the_first_accent_may_come_late(tmp_path, encoding, name):
    text = "The words go on and on. " * 180_000 + ENGLISH
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert text_of(tmp_path / name).endswith(ENGLISH)


def test_a_stray_byte_in_utf8_garbles_nothing_else(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(ENGLISH.encode() + b" It\x92s")
    (document,) = read_documents([path])
    assert document.text == f"{ENGLISH} It\ufffds"
    assert "encoding" in document.warnings[0]


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_utf8_is_never_misread(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.md"
    text = f'<meta charset="windows-1251">{text}'
    path.write_bytes(text.encode())
    assert text_of(path) == text


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<nav>Home</nav><script>x()</script><style>p{}</style><p>Kept<footer>Us</footer>", "Kept"),
        ('<p hidden>No<p style="color:red; display: none">No<p>Kept<!-- no -->', "Kept"),
        ("<div>Menu</div><main><header><h1>Title</h1></header>Kept</main>", "Title\n\nKept"),
        (
            "<p>A <b> bo</b>ld\n  <del>old</del>word <br> next&nbsp;line",
            "A bold word\nnext\xa0line",
        ),
        ("<ul><li>One<li>Two</ul><table><tr><td>a<td>b</table>", "One\n\nTwo\n\na\n\nb"),
        ("<blockquote><p>One<p>Two</blockquote>After", "> One\n\n> Two\n\nAfter"),
        ("<font>" * 3000 + "Deep<p>End", "Deep\n\nEnd"),
        ("<p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
    ],
    ids=range(8),
)
def test_html_gives_what_a_reader_sees(tmp_path, markup, expected):
    assert text_of_markup(tmp_path / "a.html", markup) == expected


@pytest.mark.parametrize(
    ("text", "declared", "real"),
    [
        ("Zażółć gęślą", "iso-8859-2", "iso-8859-2"),
        ("日本語です", "iso-2022-jp", "iso-2022-jp"),
        (ENGLISH, "iso-8859-1", "cp1252"),
        (ENGLISH, "iso-8859-1", "utf-8"),
        (ENGLISH, "utf-8", "utf-16"),
        (ENGLISH, "base64", "cp1252"),
    ],
)
def test_html_charsets(tmp_path, text, declared, real):
    path = tmp_path / "a.htm"
    path.write_bytes(f"<meta charset={declared}><p>{text}".encode(real))
    assert text_of(path) == text


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


BOX = f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"
REMOVED_BREAK = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"<w:ins>{run('new')}</w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>", "new"),
        (f"<w:moveFrom>{run('here')}</w:moveFrom><w:moveTo>{run('there')}</w:moveTo>", "there"),
        (f"{REMOVED_BREAK}{run('Joi')}</w:p><w:p>{run('ned')}", "Joined"),
        (f"{REMOVED_BREAK}{run('Last')}", "Last"),
        (f"<w:r><w:instrText>URL</w:instrText></w:r><w:hyperlink>{run('a')}</w:hyperlink>", "a"),
        (f"<w:sdt><w:sdtContent>{run('Filled in')}</w:sdtContent></w:sdt>", "Filled in"),
        (f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r>{run('Shown')}", "Shown"),
        (f"</w:p><w:tbl><w:tr><w:tc><w:p>{run('Cell')}</w:p></w:tc></w:tr></w:tbl><w:p>", "Cell"),
        (
            f"{run('Out')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>{run('side')}",
            "Box\n\nOutside",
        ),
        (
            "<w:r><mc:AlternateContent><mc:Choice/><mc:Fallback><w:t>😀</w:t></mc:Fallback>"
            "</mc:AlternateContent></w:r>",
            "😀",
        ),
    ],
    ids=range(10),
)
def test_docx_reads_as_with_changes_accepted(tmp_path, content, expected):
    assert text_of_markup(tmp_path / "a.docx", f"<w:p>{content}</w:p>") == expected


def test_odt_leaves_out_deletions_comments_and_notes(tmp_path):
    markup = (
        "<text:tracked-changes><text:deletion><text:p>Old</text:p></text:deletion>"
        "</text:tracked-changes><text:p>Kept<text:note><text:p>Note</text:p></text:note> "
        "<office:annotation><text:p>Comment</text:p></office:annotation><text:a>link</text:a>"
        "</text:p><table:table><table:table-cell><text:p>Cell</text:p></table:table-cell>"
        "</table:table>"
    )
    assert text_of_markup(tmp_path / "a.odt", markup) == "Kept link\n\nCell"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (r"caf\'e9 {\f1 \'e4\'e0} \ldblquote a\rdblquote", "café да “a”"),
        (r"It\u8217\'92s {\uc0\u8212 }so", "It’s —so"),
        (r"{\deleted old}{\v hidden}{\revised new}{\header Page\par}{\footnote Note}", "new"),
        (r'{\field{\*\fldinst HYPERLINK "u"}{\fldrslt link}}', "link"),
        (r"a{\pict\bin3 }}}}b\cell c\cell\row", "ab\n\nc"),
        ("One\\\nTwo", "One\n\nTwo"),
    ],
)
def test_rtf_controls(tmp_path, markup, expected):
    assert text_of_markup(tmp_path / "a.rtf", markup) == expected


@pytest.mark.parametrize("extension", ["docx", "odt", "rtf", "pdf"])
@pytest.mark.parametrize("name", ["essay.txt", "J. Smith"])
def test_content_outranks_the_name(tmp_path, extension, name):
    path = write_document(tmp_path / f"a.{extension}", [SPANISH])
    assert text_of(path.rename(tmp_path / name)) == SPANISH


def test_a_byte_order_mark_is_not_text_in_a_zip_or_a_page(tmp_path):
    page = codecs.BOM_UTF8 + b"<p>Hello"
    archive = write_zip(tmp_path / "a.zip", {"a.html": page, "b.md": page})
    assert [document.text for document in read_documents([archive])] == ["Hello", "<p>Hello"]
