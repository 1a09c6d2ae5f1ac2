"""Word files and RTF: the text as it would be printed, with tracked changes accepted and no comments."""

import io
import re
from zipfile import ZipFile, is_zipfile

import mammoth  # type: ignore[import-untyped]
from striprtf.striprtf import font_table_group, remove_pict_groups, rtf_to_text

from claimdesk.errors import BadInput
from claimdesk.readers.archives import open_member, open_zip
from claimdesk.readers.formats import prose
from claimdesk.readers.formats.markup import fragment_text
from claimdesk.readers.rows import Row

MAX_FILE_BYTES = 200_000_000
# Without its pictures. That is about a thousand pages, and the parser takes forty times as much memory.
MAX_MARKUP_BYTES = 20_000_000

_WITHOUT_STRUCK_OUT = "strike => !"
_NOTE_MARK = re.compile(r'<a href="#(?:foot|end)note-[^<>]*>[^<>]*</a>')
_RAISED_NUMBER = re.compile(r"(?<=\d)<sup>(?=[-−]?\d)")
_LAST_SAVED = re.compile(rb"<dcterms:modified[^<>]*>(\d{4}-\d\d-\d\d)")
_RTF_PICTURE = re.compile(r"(?:[0-9a-fA-F]{64,}+\s*)+")
_RTF_FIELD_OR_PICTURE = re.compile(r"\\(?:fldinst|pict)", re.IGNORECASE)
_RTF_FONT = re.compile(r"\\f(\d{1,9})\b(?:(?!\\f\d)[^;])*?\\fcharset(\d{1,3})")


def read_docx(content: bytes) -> Row:
    html, saved = _converted(content)
    html = _RAISED_NUMBER.sub("^", html)  # or 10 to the 6th would become 106
    row = _row(fragment_text(re.sub(r"</p></t[dh]><t[dh][^<>]*><p>", " | ", html)))
    row.fields["date"] = saved
    return row


def tables_markup(content: bytes) -> str:
    """The file as HTML if it has a table. Converting it is slow, and most files have none."""
    with open_zip(io.BytesIO(content)) as archive:
        part = archive.NameToInfo.get("word/document.xml")
        if part is None or part.file_size > MAX_MARKUP_BYTES:
            return ""
        with open_member(archive, part) as document:
            return _converted(content)[0] if b":tbl>" in document.read() else ""


def _converted(content: bytes) -> tuple[str, str | None]:
    """Its HTML, and the day on which it was last saved."""
    if not is_zipfile(io.BytesIO(content)):
        raise BadInput("It is not a Word file, or is cut short. Save it again as .docx.")
    with open_zip(io.BytesIO(content)) as archive:
        _check_size(sum(part.file_size for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))))
        saved = _last_saved(archive)
    try:
        html = mammoth.convert_to_html(
            io.BytesIO(content),
            style_map=_WITHOUT_STRUCK_OUT,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        ).value
    except Exception as error:  # it has no error of its own for a file that is not as it expects
        raise BadInput(f"It cannot be read as a Word file ({error}). Save it again as .docx.") from None
    return _NOTE_MARK.sub("", html), saved


def read_rtf(content: bytes) -> Row:
    markup = _RTF_PICTURE.sub("", content.decode("cp1252", errors="replace"))
    if not markup.lstrip().startswith("{\\rtf"):
        raise BadInput("It is not RTF. If it is plain text, give --format text.")
    _check_size(len(markup))
    try:
        text = rtf_to_text(_tamed(markup), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, OverflowError, LookupError) as error:
        raise BadInput(f"The RTF is damaged ({error}). Save it again as .docx.") from None
    # RTF writes an emoji as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _row("\n\n".join(filter(None, (line.strip(" |") for line in text.split("\n")))))


def _tamed(markup: str) -> str:
    """The same RTF, without what striprtf's patterns for links and fonts can take hours over."""
    markup = remove_pict_groups(markup.lstrip())  # type: ignore[no-untyped-call]
    # Under another name a link's address is still left out, and no longer put after its words.
    markup = _RTF_FIELD_OR_PICTURE.sub(r"\\nonshppict ", markup)
    # It reads only the first table of fonts, and needs only their character sets.
    fonts = _RTF_FONT.findall(font_table_group(markup))  # type: ignore[no-untyped-call]
    table = "".join(rf"\f{number}\fcharset{charset} font;" for number, charset in fonts)
    return rf"{{{{\fonttbl{table}}}{markup[1:]}"


def _check_size(markup_bytes: int) -> None:
    if markup_bytes > MAX_MARKUP_BYTES:
        raise BadInput(f"Its text and markup are over the limit of {MAX_MARKUP_BYTES // 1_000_000} MB. Split it.")


def _last_saved(archive: ZipFile) -> str | None:
    """Not the day it was created, which is often that of its template."""
    if (part := archive.NameToInfo.get("docProps/core.xml")) is None:
        return None
    with open_member(archive, part) as properties:
        found = _LAST_SAVED.search(properties.read())
    return found[1].decode() if found else None


def _row(text: str) -> Row:
    if not text.strip():
        raise BadInput("It has no text. If it holds pictures of text, run them through OCR first.")
    return prose.read_whole(text)
