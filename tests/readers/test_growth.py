"""Files that once took time or memory out of all proportion. benchmarks/readers.py measures them."""

import gzip

import pytest

from claimdesk.readers.formats import delimited
from claimdesk.readers.formats.markup import fragment_text
from claimdesk.readers.pages import read_pages
from written_files import a_workbook, a_zip


def test_endless_blank_lines_are_refused(read):
    kept, refused = read("a.jsonl.gz", gzip.compress(b'{"text": "A"}' + b"\n" * 3_000_000))
    assert (kept.document.text, "blank lines" in refused.cause) == ("A", True)


def test_a_stray_cell_far_from_the_table_is_named(read):
    (refused,) = read("a.xlsx", a_workbook(Posts=[["text"], ["A"], {"XFD50000": " "}]))
    assert "16,384 columns by 50,000 rows" in refused.cause


def test_an_open_document_sheet_may_repeat_empty_cells_unless_a_stray_one_follows(read):
    def workbook(last_cell):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
        empty = '<table:table-cell table:number-columns-repeated="16000"/>'
        rows = [(1, cell("text")), (1, cell("A")), (5000, empty), (1, empty + (cell("x") if last_cell else ""))]
        table = "".join(f'<table:table-row table:number-rows-repeated="{n}">{row}</table:table-row>' for n, row in rows)
        content = f'<office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>'
        kind = "application/vnd.oasis.opendocument.spreadsheet"
        return a_zip({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})

    assert [row.document.text for row in read("a.ods", workbook(last_cell=False))] == ["A"]
    assert "16,001 columns by 5,003 rows" in read("a.ods", workbook(last_cell=True))[0].cause


@pytest.mark.parametrize("mark", ["{{a|", "&lt;ref>", "[http://a ", "{|\n"])
def test_a_wiki_page_of_unclosed_marks_is_named_and_left_out(read, caplog, mark):
    page = "<page><title>{}</title><revision><text>It is old. {}</text></revision></page>".format
    dump = f"<mediawiki>{page('Broken', mark * 50_000)}{page('Pier', '')}</mediawiki>"
    assert ([page.title for page in read("a.xml", dump, read_pages)], "'Broken'" in caplog.text) == (["Pier"], True)


def test_no_line_is_parsed_again_and_again_for_a_stray_quote_in_each(read, monkeypatch):
    parse, parsed = delimited.csv.reader, []
    monkeypatch.setattr(
        delimited.csv, "reader", lambda lines, **how: parse((parsed.append(line) or line for line in lines), **how)
    )
    *refused, kept = read("a.csv", "id,text\n" + '6","It rose\n' * 500 + "7,It fell.\n")
    assert ([row.line for row in refused], kept.document.text) == (list(range(2, 502)), "It fell.")
    assert len(parsed) < 3 * 500


@pytest.mark.parametrize("markup", ["<td>", "<a ", "<!--", "</"])
def test_a_long_run_of_one_mark_keeps_the_words_before_it(markup):
    assert fragment_text("It rose." + markup * 300_000).startswith("It rose.")


@pytest.mark.parametrize(
    "crafted",
    [
        r"{\fonttbl" + r"\f1" * 50_000 + "}",
        r"{\fonttbl" + r"\f1\fcharset0" * 20_000 + "}",
        r"{\fonttbl\f1\fcharset0 " + "x" * 200_000 + "}",
        r"{\*\info " + r'{\field{\*\FLDINST{HYPERLINK "a"}}}' * 5000 + "}",
        r"{\*\info " + r'{\field{\*\fld\pict\bin0}inst{HYPERLINK "a"}}}' * 5000 + "}",
    ],
    ids=range(5),
)
def test_crafted_fonts_and_links_in_rtf_are_passed_over(read, crafted):
    assert [row.document.text for row in read("a.rtf", rf"{{\rtf1{crafted}It rose.}}")] == ["It rose."]


@pytest.mark.parametrize("unclosed", ['<font face="Arial">', "<div>", "<b><span>", "<blockquote>"])
def test_tags_that_are_never_closed_lose_no_paragraph(read, unclosed):
    sentences = [f"In the year {1500 + n} the council of the city built {n} new schools." for n in range(400)]
    (row,) = read("a.html", "<html><body>" + "".join(f"{unclosed}{sentence}<br>\n" for sentence in sentences))
    assert [sentence for sentence in sentences if sentence not in row.document.text] == []


def test_a_large_picture_saved_into_a_page_loses_nothing_after_it(read):
    picture = f'<img src="data:image/png;base64,{"A" * 11_000_000}">'
    (row,) = read("a.html", f"<html><body><article><p>The pier is old.</p>{picture}<p>The quay is new.</p></article>")
    assert row.document.text.endswith("The quay is new.")
