"""Word files, RTF, workbooks, archives, and files that hold no text."""

import gzip
from datetime import date

import pytest

from claimdesk.readers.documents import read_documents
from claimdesk.readers.files import InputFile
from claimdesk.readers.pages import read_pages
from claimdesk.readers.rows import Rejected
from support import json_lines, real_input, run
from written_files import a_docx, a_pdf, a_workbook, a_zip

POSTS = [["id", "text"], [1, "Mars has two moons."]]


def outline(rows):
    return [row.cause if isinstance(row, Rejected) else row.document.text for row in rows]


def words(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_file_reads_as_it_would_be_printed_with_its_changes_accepted(read):
    changed = f"<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins>{words('10')}</w:ins>"
    raised = words("6", '<w:vertAlign w:val="superscript"/>')
    cells = "".join(f"<w:tc><w:p>{words(cell)}</w:p></w:tc>" for cell in ("Piers", "2"))
    body = f"<w:p>{words('The bay')}</w:p>"
    body += f"<w:p>{words('It has ')}{words('no ', '<w:strike/>')}{changed}{raised}{words(' fish &lt;here>.')}</w:p>"
    (page,) = read("a.docx", a_docx(f"{body}<w:tbl><w:tr>{cells}</w:tr></w:tbl>"), read_pages)
    assert (page.title, page.date) == ("The bay", date(2019, 3, 14))
    assert page.text == "The bay\n\nIt has 10^6 fish <here>.\n\nPiers | 2"


def test_real_word_files_keep_footnotes_and_lose_comments():
    texts = {file.stem: outline(read_documents(InputFile(str(file)))) for file in real_input("docx").iterdir()}
    assert texts["comments"] == ["Ouch."]
    assert texts["footnotes"] == ["Ouch.\n\nA tachyon walks into a bar.\n\nFin."]
    assert "Top left | Top right" in texts["tables"][0]


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "a.txt"])
def test_rtf_loses_its_markup_whatever_its_name(read, name):
    link = r'{\field{\*\fldinst{HYPERLINK "https://n.example"}}{\fldrslt{\ul the bay}}}'
    rtf = rf"{{\rtf1\ansi{{\fonttbl{{\f0 Arial;}}}}It cost \'a33bn in {link}.\par Ada\u8217?s \u-10180?\u-8311?\par}}"
    assert outline(read(name, rtf)) == ["It cost £3bn in the bay.\n\nAda’s 🎉"]


def test_each_font_of_an_rtf_file_has_its_own_character_set(read):
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\fswiss" + "\r\n" + r"\fcharset204{\*\panose 020b}Arial Cyr;}}"
    assert outline(read("a.rtf", rf"{{\rtf1\ansi{fonts}\f0 caf\'e9 \f1\'e4\'e0\par}}")) == ["café да"]


def test_a_sheet_that_is_not_read_is_named(read, caplog):
    book = a_workbook(Notes=[["Made on Monday"]], Jan=POSTS, Feb=[["id", "Caption"], [2, "Venus has no moon."]])
    text, cause = outline(read("a.xlsx", book))
    assert (text, "'Feb'" in cause, "caption" in cause) == ("Mars has two moons.", True, True)
    assert "'Notes' has only notes" in caplog.text


@pytest.mark.parametrize(
    "rows",
    [[["Content", "All posts"], [], *POSTS], POSTS[1:], [[*POSTS[0], "id"], [*POSTS[1], 77]], [*POSTS, {"Z900": " "}]],
)
def test_a_sheet_finds_its_header_as_csv_does(read, rows):
    assert [(row.id, row.document.text) for row in read("a.xlsx", a_workbook(Posts=rows))] == [("1", POSTS[1][1])]


def test_an_archive_reads_like_a_folder(read, caplog):
    members = {
        "b/posts.csv.gz": gzip.compress(b"id,text\n1,It rose.\n2\n"),
        "a.docx": a_docx(f"<w:p>{words('It fell.')}</w:p>"),
        "data/tweets.js": 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "full_text": "It stayed."}}]',
        "data/direct-messages.js": 'window.YTD.direct_messages.part0 = [{"text": "Secret."}]',
        "__MACOSX/._a.docx": "junk",
        "more.zip": a_zip({"c.txt": "Deep."}),
    }
    fell, rose, short, stayed, nested = rows = read("a.zip", a_zip(members))
    assert outline([fell, rose, stayed]) == ["It fell.", "It rose.", "It stayed."]
    assert (short.file.endswith("a.zip/b/posts.csv.gz"), short.line, len(rows)) == (True, 3, 5)
    assert "inside an archive" in nested.cause
    assert "1, such as data/direct-messages.js" in caplog.text


def test_the_pages_of_an_archive_are_known_by_their_paths_in_it(read):
    pages = read("a.zip", a_zip({"2025/pier.txt": "It is old.", "2026/pier.txt": "It is new."}), read_pages)
    assert [(page.id, page.title) for page in pages] == [("2025/pier.txt", "pier"), ("2026/pier.txt", "pier")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "an image"),
        ("a.csv", b"\xff\xd8\xff\xe0\0\x10JFIF\0\1\1\0\0\1", "an image"),
        ("a.opus", b"OggS\0\2" + bytes(30), "sound recording"),
        ("a.mp3", b"ID3\4\0\0\0\0\0\0", "sound recording"),
        ("a", b"\0\0\0\x18ftypmp42\0\0\0\0", "a video"),
        ("a", a_pdf(), "a scan"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), ".docx"),
        ("a.pptx", a_zip({"ppt/presentation.xml": ""}), "PowerPoint"),
        ("a.eml", "Received: from a.example\n\nHello", "an email"),
        ("a.docx", "Only words.", "not a Word file"),
        ("a.docx", a_zip({"a.xml": ""}), "cannot be read as a Word file"),
        ("a.zip", a_zip({"a.jpg": ""}), "no file of a known format"),
        ("a.zip", a_zip({"a.txt": "It rose."})[:-30], "cut short"),
        ("a.csv.zst", b"\x28\xb5\x2f\xfd" + b"\xff" * 30, "damaged"),
        ("a.bin", bytes(range(256)), "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_told_for_what_it_is(read, name, content, cause):
    (found,) = outline(read(name, content))
    assert (cause in found, "encoding" in found) == (True, False)


def test_several_files_are_answered_in_order_and_each_answer_names_its_file(tmp_path):
    (tmp_path / "a.txt").write_text("Mars has two moons.")
    (tmp_path / "b.zip").write_bytes(a_zip({"posts.csv": "id,text\n7,Venus has no moon.\n8\n"}))
    result = run("detect", "a.txt", "b.zip", "--json", cwd=tmp_path)
    answers = [(line["file"], line["id"], "error" in line) for line in json_lines(result.stdout)]
    assert (result.returncode, answers) == (1, [("a.txt", None, False), ("b.zip", "7", False), ("b.zip", None, True)])
