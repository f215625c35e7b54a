"""Which reader a file needs. A reader's module, and so its library, is imported when met."""

from whowrote.errors import WhowroteError
from whowrote.inputs.sources import CODECS, Source

ZIP = "zip"
PROSE = {
    **dict.fromkeys(("", "txt", "text", "md", "markdown"), "plain"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("docx", "docm"), "docx"),
    "odt": "odt",
    "rtf": "rtf",
    "pdf": "pdf",
}
TABLES = {
    **dict.fromkeys(("csv", "tsv"), "delimited"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("xlsx", "xlsm"), "xlsx"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
}
TEXT_TABLES = ("delimited", "json")  # These may be compressed.

_SAVE_AS = {
    **dict.fromkeys(("doc", "pages", "wps", "wpd"), "save it as .docx or PDF"),
    **dict.fromkeys(("xls", "numbers", "ods"), "save it as .xlsx or CSV"),
    **dict.fromkeys(("ppt", "pptx", "odp", "key", "epub"), "save it as PDF"),
    **dict.fromkeys(("bz2", "xz", "tar", "tgz", "7z", "rar"), "unpack it first"),
    **dict.fromkeys(CODECS, "unpack it first, or name a table as in rows.jsonl.gz or rows.csv.zst"),
    **dict.fromkeys(
        ("png", "jpg", "jpeg", "heic", "gif", "tif", "tiff", "webp"),
        "it is an image, so run text recognition (OCR) on it first",
    ),
    "gdoc": "it is only a link, so download the document as .docx",
}
_PACKED = frozenset({ZIP, "docx", "docm", "odt", "xlsx", "xlsm"})
_OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"


def format_of(source: Source) -> str:
    """`ZIP`, or a key of `PROSE` or `TABLES`. Content outranks the name: files get renamed."""
    head, suffix = source.head(16), source.suffix
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"{\\rtf"):
        return "rtf"
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if TABLES.get(source.inner_suffix) in TEXT_TABLES:
        suffix = source.inner_suffix
    if suffix in _SAVE_AS:
        raise WhowroteError(f".{suffix} files are not supported: {_SAVE_AS[suffix]}")
    if head.startswith(_OLD_OFFICE_MAGIC):
        raise WhowroteError(
            "the file is encrypted with a password, or in an old Office format: "
            "save it as .docx or .xlsx without a password"
        )
    if suffix != ZIP and suffix not in PROSE and suffix not in TABLES:
        raise WhowroteError(f".{suffix} files are not supported")
    if not head and PROSE.get(suffix) not in ("plain", "html"):
        raise WhowroteError("the file is empty")
    if head.startswith(b"PK\x03\x04") or suffix in _PACKED:
        from whowrote.inputs.archives import packed_format

        return packed_format(source)
    return suffix
