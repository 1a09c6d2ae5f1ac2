"""Files that once took time or memory out of all proportion. benchmarks/readers.py measures them."""

import gzip

import pytest

from claimdesk.readers.formats import delimited
from claimdesk.readers.formats.markup import fragment_text
from written_files import a_workbook


def test_endless_blank_lines_are_refused(read):
    kept, refused = read("a.jsonl.gz", gzip.compress(b'{"text": "A"}' + b"\n" * 3_000_000))
    assert (kept.document.text, "blank lines" in refused.cause) == ("A", True)


def test_a_stray_cell_far_from_the_table_is_named(read):
    (refused,) = read("a.xlsx", a_workbook(Posts=[["text"], ["A"], {"XFD50000": " "}]))
    assert "column XFD or row 50,000" in refused.cause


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


@pytest.mark.parametrize("unclosed", ['<font face="Arial">', "<div>", "<b><span>", "<blockquote>"])
def test_tags_that_are_never_closed_lose_no_paragraph(read, unclosed):
    sentences = [f"In the year {1500 + n} the council of the city built {n} new schools." for n in range(400)]
    (row,) = read("a.html", "<html><body>" + "".join(f"{unclosed}{sentence}<br>\n" for sentence in sentences))
    assert [sentence for sentence in sentences if sentence not in row.document.text] == []


def test_a_large_picture_saved_into_a_page_loses_nothing_after_it(read):
    picture = f'<img src="data:image/png;base64,{"A" * 11_000_000}">'
    (row,) = read("a.html", f"<html><body><article><p>The pier is old.</p>{picture}<p>The quay is new.</p></article>")
    assert row.document.text.endswith("The quay is new.")
