"""PDF, through PDFium."""

import ctypes
import math
import re
from contextlib import closing
from threading import Lock

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from whowrote.errors import WhowroteError
from whowrote.inputs.decoding import mend_surrogates
from whowrote.inputs.limits import MAX_FILE_BYTES, MAX_PDF_PAGES, check_characters
from whowrote.inputs.prose.blocks import IMAGE_ONLY, Blocks
from whowrote.inputs.prose.hyphens import BREAK, mend_hyphens
from whowrote.inputs.prose.layout import Line, Page, paragraphs
from whowrote.inputs.records import Document
from whowrote.inputs.sources import Source

_PDFIUM = Lock()  # It is not thread-safe.
# PDFium puts a marker, and no line end, where a line ends with a hyphen.
_LINE = re.compile(f"[^\\s{BREAK}][^\\r\\n{BREAK}]*{BREAK}?")
_STAMP_CHARACTERS = 100  # A scanner's mark or a page number does not make a page text.
_SCAN_SHARE = 0.25
_HYPHENLESS_PRODUCER = re.compile("Microsoft|Word|Skia|LibreOffice|OpenOffice|Quartz")
_MAX_LISTED_PAGES = 10


def read(source: Source) -> Document:
    source.check_size(MAX_FILE_BYTES)
    pages, scans, characters = [], [], 0
    with _PDFIUM, closing(_open(source)) as pdf:
        if len(pdf) > MAX_PDF_PAGES:
            raise WhowroteError(f"the PDF is over the limit of {MAX_PDF_PAGES:,} pages")
        producer = pdf.get_metadata_value("Producer")
        for index in range(len(pdf)):
            with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                check_characters(characters)
                _, bottom, _, top = page.get_bbox()
                pages.append(Page(index + 1, bottom, top, _lines(text)))
                if text.count_chars() < _STAMP_CHARACTERS and _is_scan(page, text.count_chars()):
                    scans.append(index + 1)
    blocks = Blocks()
    for paragraph in paragraphs(pages):
        blocks.add(paragraph)
    prose = mend_hyphens(blocks.text(), hyphenates=not _HYPHENLESS_PRODUCER.search(producer))
    if len(scans) == len(pages) or (scans and not prose):
        raise WhowroteError(IMAGE_ONLY)
    if not prose:
        raise WhowroteError("the PDF has no text: its pages are blank or drawn as images")
    return Document(source.name, prose, warnings=(_scan_warning(scans),) if scans else ())


def _open(source: Source) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(source.stream.read())
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise WhowroteError("the PDF is encrypted: save it without a password") from error
        raise WhowroteError("the file is damaged, or is not really a PDF") from error


def _lines(page: pdfium.PdfTextPage) -> list[Line]:
    text = page.get_text_range(errors="surrogatepass").replace("\x02", BREAK)
    lines: list[Line] = []
    wide_characters = 0  # PDFium counts in UTF-16 units.
    for match in _LINE.finditer(text):
        content = match[0].rstrip()
        first = match.start() + wide_characters
        units = len(content.encode("utf-16-le", "surrogatepass")) // 2
        wide_characters += units - len(content)
        left, _, baseline, size = _place(page, first)
        _, right, last_baseline, last_size = _place(page, first + units - 1)
        if last_size > size:  # The line may begin with a raised note number or a small bullet.
            baseline, size = last_baseline, last_size
        line = Line(mend_surrogates(content), left, right, baseline, size)
        if lines and (joined := lines[-1].continued_by(line)):
            lines[-1] = joined
        else:
            lines.append(line)
    return lines


def _place(page: pdfium.PdfTextPage, text_index: int) -> tuple[float, float, float, float]:
    """A character's left and right edges, baseline and font size."""
    index = raw.FPDFText_GetCharIndexFromTextIndex(page, text_index)
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetLooseCharBox(page, index, box)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, index, matrix)
    size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    return box.left, box.right, y.value, size


def _is_scan(page: pdfium.PdfPage, characters: int) -> bool:
    images = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    if not characters:
        return bool(images)
    bounds = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > _SCAN_SHARE * page.get_width() * page.get_height())


def _scan_warning(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:_MAX_LISTED_PAGES]))
    if len(numbers) > _MAX_LISTED_PAGES:
        listed += f" and {len(numbers) - _MAX_LISTED_PAGES:,} more"
    subject = f"page {listed} is an image" if len(numbers) == 1 else f"pages {listed} are images"
    return f"{subject}: text in images was not read"
