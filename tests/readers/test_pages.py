import json

import pyarrow
import pyarrow.parquet
import pytest

from claimdesk import Page
from claimdesk.language.sentences import split_sentences
from claimdesk.readers.finding import find_files
from claimdesk.readers.formats import wikitext
from claimdesk.readers.pages import collection_name, read_pages
from support import real_input, write_rows
from written_files import a_pdf


def pages(path, **options):
    return [page for file in find_files([str(path)])[0] for page in read_pages(file, **options)]


def test_a_folder_of_text_markdown_html_and_pdf(tmp_path):
    wrapped = ("The harbour wall was rebuilt by the engineers of", "Quillport in 1802. It still stands.")
    sentences = ["The harbour wall was rebuilt by the engineers of Quillport in 1802.", "It still stands."]
    folder = tmp_path / "archive"
    (folder / "old").mkdir(parents=True)
    (folder / "old/harbour_wall.txt").write_text("\n".join(wrapped))
    (folder / "harbour-wall.pdf").write_bytes(a_pdf(*wrapped))
    (folder / "b.md").write_text(
        f"# harbour wall\n\n{wrapped[0]}\n[Quillport](x.html) in **1802**. It ~~fell~~still stands.\n\n```\ncode\n```"
    )
    (folder / "c.html").write_text(
        "<html><head><title>harbour wall</title></head>"
        f"<body><nav>Menu</nav><article><p>{' '.join(wrapped)}</p></article></body></html>"
    )
    (folder / "photo.jpg").touch()
    (folder / ".hidden.txt").write_text("Secret.")
    files, unknown = find_files([str(folder)])
    assert ({collection_name(file) for file in files}, unknown) == ({"archive"}, [folder / "photo.jpg"])
    found = pages(folder)
    assert [page.id for page in found] == ["b.md", "c.html", "harbour-wall.pdf", "old/harbour_wall.txt"]
    assert [(page.title, split_sentences(page.text)[-2:]) for page in found] == [("harbour wall", sentences)] * 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", a_pdf(), "OCR"),
        ("a.pdf", b"not one", "cannot be opened"),
        ("a.parquet", b"not one", "Parquet"),
        ("a.xml", b"<rss/>", "not a MediaWiki dump"),
        ("a.xml", b"<mediawiki><page>", "cut short"),
        ("a.jsonl", b'{"text": "x"}', "title"),
        ("a.jsonl", b'{"title": "x", "text": " "}', "no text"),
        ("a.jsonl", b'{"title": "x", "sentences": [1]}', "list of strings"),
        ("a.csv", b"PK\x03\x04\x00\x00\xa4\xf3", "damaged or cut short"),
        ("a.csv", b"\x7fELF\x02\x01\x00\x00\xa4\xf3", "not a text file"),
    ],
)
def test_what_cannot_be_a_page_says_why(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (rejected,) = pages(tmp_path / name)
    assert cause in rejected.cause


@pytest.mark.parametrize("heading", ["History", "## History"])
def test_parquet_and_its_lead(tmp_path, heading):
    row = {
        "id": "1",
        "url": "https://example.org",
        "title": "Quill",
        "text": f"It is a town. It is small.\n\n{heading}\nIt is old.",
    }
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), tmp_path / "a.parquet")
    (whole,), (lead,) = pages(tmp_path / "a.parquet"), pages(tmp_path / "a.parquet", lead_only=True)
    assert (whole.id, whole.url, split_sentences(whole.text)[-1]) == ("1", "https://example.org", "It is old.")
    assert lead.sentences == ("It is a town.", "It is small.")


def test_a_parquet_row_with_a_date_beyond_the_calendar_is_rejected_alone(tmp_path):
    dates = pyarrow.array([20_000, 2_000_000_000, 20_001], pyarrow.date32())
    table = pyarrow.table({"title": ["A", "B", "C"], "text": ["It is a town."] * 3, "date": dates})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    first, rejected, last = pages(tmp_path / "a.parquet")
    assert (first.title, rejected.line, last.title) == ("A", 2, "C")


def test_a_parquet_page_that_claims_a_gigabyte_is_refused_without_taking_one(tmp_path):
    file = tmp_path / "a.parquet"
    pyarrow.parquet.write_table(pyarrow.table({"text": ["It is a town."]}), file, compression="none")
    whole = file.read_bytes()
    file.write_bytes(whole[:9] + b"\x80\x80\x80\x80\x08" + whole[10:])  # the first page's size, as Thrift writes 2**30
    (rejected,) = pages(file)
    assert str(2**30) in rejected.cause
    assert pyarrow.default_memory_pool().max_memory() < 2**30


def test_a_cirrus_dump_gives_articles_with_links_and_redirects(tmp_path):
    article = {"namespace": 0, "wiki": "simplewiki", "page_id": 7, "title": "Quill Bay", "text": "A bay. It is deep."}
    redirects = [{"namespace": 0, "title": "Q Bay"}, {"namespace": 4, "title": "QB"}]
    rows = [{"index": {"_id": 7}}, article | {"opening_text": "A bay.", "redirect": redirects}]
    rows += [{"index": {"_id": 8}}, article | {"namespace": 2, "redirect": []}]
    url = "https://simple.wikipedia.org/wiki/Quill_Bay"
    assert pages(write_rows(tmp_path / "a.json", rows)) == [
        Page("Quill Bay", article["text"], (), "7", url, 1, ("Q Bay",))
    ]


def test_fevers_pages_are_detokenised_and_keep_their_numbers(tmp_path):
    lines = "0\tQuill -LRB- born 1990 -RRB- is Ada 's `` friend '' .\tAda\tAda\n1\t\n2\tIt cost $ 5 , or 10 % ."
    rows = [{"id": "", "text": "", "lines": ""}, {"id": "Quill_-LRB-film-RRB--COLON-_II", "text": "", "lines": lines}]
    (page,) = pages(write_rows(tmp_path / "wiki-001.jsonl", rows))
    assert page.title == "Quill (film): II"
    assert page.sentences == ('Quill (born 1990) is Ada\'s "friend".', "", "It cost $5, or 10%.")


def test_an_xml_dump_gives_articles_with_redirects_from_anywhere_in_it(tmp_path):
    def page(title, text, extra="<ns>0</ns>"):
        return f"<page><title>{title}</title>{extra}<id>1</id><revision><text>{text}</text></revision></page>"

    redirect = '<ns>0</ns><redirect title="Quill Bay"/>'
    (tmp_path / "a.xml").write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
        "<siteinfo><base>https://example.org/wiki/Main</base></siteinfo>"
        + page("Quill Bay", "A '''bay'''.\n== Depth ==\nIt is deep.")
        + page("Talk:Quill Bay", "Is it?", "<ns>1</ns>")
        + page("Q Bay", "#REDIRECT [[Quill Bay]]", redirect)
        + page("The Pier", "#REDIRECT [[Quill Bay#Pier]]", redirect)
        + "</mediawiki>"
    )
    url = "https://example.org/wiki/Quill_Bay"
    assert pages(tmp_path / "a.xml") == [Page("Quill Bay", "", ("A bay.", "It is deep."), "1", url, 1, ("Q Bay",))]


@pytest.mark.parametrize(
    ("markup", "sentences"),
    [
        ("It has {{population|Quill}} people. It is a [[port|town]].", ["It is a town."]),
        ("It is old. {{year founded}} saw its start. It grew.", ["It is old.", "It grew."]),
        ("It is {{convert|5|km|mi}} long.<ref>{{cite web|title=x}}</ref>{{citation needed}}", ["It is 5 km long."]),
        (
            "{{Infobox|a=1}}\n'''Ada''' ({{IPA|x}}; born {{birth date|1990|3|4}}) paints.",
            ["Ada (born 4 March 1990) paints."],
        ),
        ("It holds 10<sup>6</sup> fish. Its area is <math>x^2</math>.", ["It holds 10^6 fish."]),
        ("[[File:a.jpg|thumb|A [[boat]].]]\nIt floats.\n{|\n|cell\n|}\n[[Category:Boats]]", ["It floats."]),
    ],
)
def test_a_sentence_that_lost_a_value_is_left_out(markup, sentences):
    assert wikitext.sentences(markup)[0] == sentences


def test_an_entity_that_is_no_character_does_not_end_a_dump():
    assert wikitext.sentences("Quill &#xD800; is a bay.")[0] == ["Quill \ufffd is a bay."]


def test_a_real_dump_leaves_no_markup():
    found = pages(real_input("mediawiki/enwiki-table-markup.xml.bz2"))
    text = json.dumps([page.sentences for page in found])
    assert len(text) > 10_000
    assert not any(mark in text for mark in ("{{", "<ref", "'''", "&nbsp;"))
