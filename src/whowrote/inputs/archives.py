"""Zip files, within the limits: zips of submissions, and the zips that office files are."""

import io
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from whowrote.errors import WhowroteError
from whowrote.inputs.limits import MAX_FILE_BYTES, MAX_ZIP_DEPTH, MAX_ZIP_MEMBERS, check_bytes
from whowrote.inputs.sources import Source, is_litter, natural_key

DOCX_BODIES = ("word/document.xml", "word/document2.xml")  # The second is Word for the web's.
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800


def open_zip(source: Source) -> ZipFile:
    try:
        archive = ZipFile(source.stream)
    except BadZipFile as error:
        kind = source.suffix or "zip"
        raise WhowroteError(f"the file is damaged, or is not really a .{kind} file") from error
    if len(archive.infolist()) > MAX_ZIP_MEMBERS:
        raise WhowroteError(f"the zip is over the limit of {MAX_ZIP_MEMBERS:,} files")
    return archive


def packed_format(source: Source) -> str:
    """Tell docx, xlsx, odt and a plain zip apart by what they hold."""
    with open_zip(source) as archive:
        names = set(archive.namelist())
    if names.intersection(DOCX_BODIES):
        return "docx"
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "mimetype" in names and names & {"content.xml", "encrypted-package"}:
        return "odt"
    if source.suffix in ("zip", ""):
        return "zip"
    raise WhowroteError(f"the file is damaged, or is a zip and not a .{source.suffix} file")


def check_readable(member: ZipInfo) -> None:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise WhowroteError("the file is encrypted: zip it again without a password")
    # Only for these does zipfile stop unpacking at the declared size.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise WhowroteError("the zip's compression method is not supported: unpack it first")


def list_members(source: Source, archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    """The files of a zip of submissions under their full names, sorted as a folder's are."""
    if source.depth >= MAX_ZIP_DEPTH:
        raise WhowroteError(f"zips are nested over the limit of {MAX_ZIP_DEPTH} deep")
    paths = [(_path_of(member).split("/"), member) for member in archive.infolist()]
    files = [(path, member) for path, member in paths if path[-1] and not any(map(is_litter, path))]
    if not files:
        raise WhowroteError("the zip holds no files")
    # A member over its own limit is refused alone, and never unpacked.
    source.expansion.add(sum(m.file_size for _, m in files if m.file_size <= MAX_FILE_BYTES))
    files.sort(key=lambda file: [natural_key(part) for part in file[0]])
    return [("/".join([source.name, *path]), member) for path, member in files]


def open_member(source: Source, archive: ZipFile, name: str, member: ZipInfo) -> Source:
    check_readable(member)
    check_bytes(member.file_size, MAX_FILE_BYTES, "the unpacked file")
    with archive.open(member) as packed:
        stream = io.BytesIO(packed.read(member.file_size))
    return Source(name, stream, source.depth + 1, source.expansion)


def _path_of(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_NAME_FLAG:  # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name
