"""Build documents and tables for tests. Each `write_*` returns the path that it wrote.

A paragraph is a string, or a `Heading`, `Quote` or `Code`; `plain_text` gives what they read as.
"""

import textwrap
import zipfile
from html import escape

import openpyxl


class Heading(str):
    pass


class Quote(str):
    pass


class Code(str):
    pass


class Markup(str):
    """A block in the format's own markup, written as it is."""


def plain_text(paragraphs):
    def marked(paragraph):
        if isinstance(paragraph, Quote):
            return textwrap.indent(paragraph, "> ")
        return f"```\n{paragraph}\n```" if isinstance(paragraph, Code) else paragraph

    return "\n\n".join(map(marked, paragraphs))


def write_txt(path, paragraphs, encoding="utf-8"):
    path.write_bytes(plain_text(paragraphs).encode(encoding))
    return path


def write_zip(path, members, compression=zipfile.ZIP_DEFLATED):
    """`members` maps names to text or bytes."""
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def _markup(paragraphs, block):
    return "".join(p if isinstance(p, Markup) else block(p) for p in paragraphs)


def write_html(path, paragraphs, encoding="utf-8"):
    def block(paragraph):
        tag = {Heading: "h1", Quote: "blockquote", Code: "pre"}.get(type(paragraph), "p")
        text = escape(paragraph) if tag == "pre" else escape(paragraph).replace("\n", "<br>")
        return f"<{tag}>{text}</{tag}>\n"

    head = f'<head><meta charset="{encoding}"><title>Page</title></head>'
    page = f"<!DOCTYPE html><html>{head}<body>\n{_markup(paragraphs, block)}</body></html>"
    path.write_bytes(page.encode(encoding, "xmlcharrefreplace"))
    return path


def write_docx(path, paragraphs, prologue=""):
    schemas = "http://schemas.openxmlformats.org"
    namespaces = (
        f'xmlns:w="{schemas}/wordprocessingml/2006/main" xmlns:a="{schemas}/drawingml/2006/main" '
        f'xmlns:mc="{schemas}/markup-compatibility/2006"'
    )
    # Word translates a style's id but not its name.
    styles = {Heading: ("Titre1", "heading 1"), Quote: ("Zitat", "Quote"), Code: ("S1", "Code")}

    def block(paragraph):
        style = styles.get(type(paragraph))
        properties = f'<w:pPr><w:pStyle w:val="{style[0]}"/></w:pPr>' if style else ""
        runs = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in paragraph.split("\n"))
        return f"<w:p>{properties}<w:r>{'<w:br/>'.join(runs)}</w:r></w:p>"

    def relationships(kind, target):
        return (
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{schemas}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    sheet = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in styles.values()
    )
    media = "application/vnd.openxmlformats"
    types = (
        f'<Types xmlns="{schemas}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{media}-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        '<Override PartName="/word/document.xml" '
        f'ContentType="{media}-officedocument.wordprocessingml.document.main+xml"/></Types>'
    )
    body = f"<w:body>{_markup(paragraphs, block)}</w:body>"
    members = {
        "[Content_Types].xml": types,
        "_rels/.rels": relationships("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": relationships("styles", "styles.xml"),
        "word/styles.xml": f"<w:styles {namespaces}>{sheet}</w:styles>",
        "word/document.xml": f"{prologue}<w:document {namespaces}>{body}</w:document>",
    }
    return write_zip(path, members)


def write_odt(path, paragraphs, prologue=""):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    namespaces = " ".join(
        f'xmlns:{n}="{urn}:{n}:1.0"' for n in ("office", "style", "text", "table")
    )
    media = "application/vnd.oasis.opendocument.text"

    def block(paragraph):
        tag = "text:h" if isinstance(paragraph, Heading) else "text:p"
        style = {Quote: "P1", Code: "Preformatted_20_Text"}.get(type(paragraph), "Standard")
        text = escape(paragraph).replace("\n", "<text:line-break/>").replace("\t", "<text:tab/>")
        text = text.replace("  ", '<text:s text:c="2"/>')
        return f'<{tag} text:style-name="{style}">{text}</{tag}>'

    content = (
        f"{prologue}<office:document-content {namespaces}><office:automatic-styles>"
        '<style:style style:name="P1" style:family="paragraph" '
        'style:parent-style-name="Quotations"/></office:automatic-styles>'
        f"<office:body><office:text>{_markup(paragraphs, block)}</office:text></office:body>"
        "</office:document-content>"
    )
    manifest = (
        f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0">'
        f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{media}"/>'
        '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
        "</manifest:manifest>"
    )
    members = {"mimetype": media, "content.xml": content, "META-INF/manifest.xml": manifest}
    return write_zip(path, members, zipfile.ZIP_STORED)


def write_rtf(path, paragraphs):
    def spelt(character):
        if character.isascii():
            special = {"\\": r"\\", "{": r"\{", "}": r"\}", "\n": r"\line ", "\t": r"\tab "}
            return special.get(character, character)
        units = memoryview(character.encode("utf-16")).cast("h")[1:]
        return "".join(f"\\u{unit}?" for unit in units)

    def block(paragraph):
        style = {Heading: 1, Quote: 2, Code: 3}.get(type(paragraph), 0)
        return f"\\pard\\s{style} {''.join(map(spelt, paragraph))}\\par\n"

    head = (
        r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Times;}}"
        r"{\stylesheet{\s0 Normal;}{\s1 heading 1;}{\s2\sbasedon0 Quote;}{\s3 Code;}}"
    )
    path.write_bytes(f"{head}{_markup(paragraphs, block)}}}".encode("ascii"))
    return path


def write_xlsx(path, rows, **more_sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, sheet_rows in {"Sheet1": rows, **more_sheets}.items():
        sheet = book.create_sheet(title)
        for row in sheet_rows:
            sheet.append(row)
    book.save(path)
    return path


def write_pdf(
    path, paragraphs, *, header="", numbered=True, indented=False, image_pages=0, encrypted=False
):
    """Set Windows-1252 text in Courier. A "\\n" forces a line end; `image_pages` come last."""
    lines = []
    for paragraph in paragraphs:
        for index, part in enumerate(paragraph.split("\n")):
            indent = "    " if indented and not index else ""
            lines += textwrap.wrap(part, 78, initial_indent=indent, break_long_words=False)
        lines += [] if indented else [""]

    def shown(x, y, text):
        return f"BT /F1 10 Tf {x} {y} Td <{text.strip().encode('cp1252').hex()}> Tj ET\n"

    pages = []
    for start in range(0, len(lines), 46):
        page = shown(72, 750, header) if header else ""
        for row, line in enumerate(lines[start : start + 46]):
            if line:
                page += shown(72 + 6 * (len(line) - len(line.lstrip())), 710 - 14 * row, line)
        pages.append(page + (shown(300, 40, str(len(pages) + 1)) if numbered else ""))
    pages += ["q 612 0 0 792 0 0 cm /Scan Do Q"] * image_pages

    def stream(content, entries=""):
        return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"

    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    image = "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        stream("x", image),
        f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>",
    ]
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F1 3 0 R >> /XObject << /Scan 4 0 R >> >> >>",
            stream(page),
        ]
    body, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n".encode()
    size = len(objects) + 1
    lock = "/Encrypt 5 0 R /ID [<00> <00>]" if encrypted else ""
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R {lock} >>\nstartxref\n{len(body)}\n%%EOF\n"
    path.write_bytes(body + f"xref\n0 {size}\n{table}{trailer}".encode())
    return path


WRITERS = {
    "txt": write_txt,
    "md": write_txt,
    "html": write_html,
    "docx": write_docx,
    "odt": write_odt,
    "rtf": write_rtf,
    "pdf": write_pdf,
}


def write_document(path, paragraphs):
    """Write the format that the path's extension names."""
    return WRITERS[path.suffix[1:].lower()](path, paragraphs)
