"""The dates of pages, claims and given evidence."""

from datetime import UTC, date, datetime

import pytest

from claimdesk.readers.claims import read_claims
from claimdesk.readers.files import InputFile
from claimdesk.readers.pages import read_pages
from claimdesk.records.claims import Claim
from support import run, write_rows
from written_files import a_pdf

PAGE = {"title": "Pier", "text": "The pier is old."}
DAY = date(2019, 3, 14)
ARTICLE = "<body><article><p>The pier was built in 1887.</p></article><footer>© 2011 Quill</footer></body></html>"


def page_of(path, **options):
    (page,) = read_pages(InputFile(str(path)), **options)
    return page


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"date": "2019-03-14"}, DAY),
        ({"Publication Date": "14 March 2019"}, DAY),
        ({"dateModified": "2024-01-01", "datePublished": "2019-03-14T10:00:00Z"}, DAY),
        ({"timestamp": 1552557600}, DAY),
        ({"date": "14/03/2019", "time": "10:00"}, DAY),
        ({"DATEPUBLISHED": "43538"}, DAY),
        ({"date": 2019.0}, date(2019, 1, 1)),
        ({"date": 2019}, date(2019, 1, 1)),
        ({"date": "2019-03"}, date(2019, 3, 1)),
        ({"date": "March 2019"}, date(2019, 3, 1)),
        ({"date": ""}, None),
        ({}, None),
    ],
)
def test_a_page_has_its_own_date_else_the_one_given(tmp_path, fields, expected):
    path = write_rows(tmp_path / "a.jsonl", [PAGE | fields])
    assert page_of(path).date == expected
    assert page_of(path, date=date(2001, 2, 3), lead_only=True).date == (expected or date(2001, 2, 3))


@pytest.mark.parametrize(
    ("written", "cause"),
    [("01/02/2019", "day or its month first"), ("last spring", "cannot be read"), ("2019-02-30", "cannot be read")],
)
def test_a_date_in_doubt_is_rejected_with_its_cause(tmp_path, written, cause):
    rows = [{"claim": "A", "time": written, "evidence": []}, {"claim": "A", "evidence": [PAGE | {"date": written}]}]
    rejected = list(read_claims(InputFile(str(write_rows(tmp_path / "c.jsonl", rows))), with_evidence=True))
    rejected.append(page_of(write_rows(tmp_path / "a.jsonl", [PAGE | {"date": written}]), date=DAY))
    assert [cause in row.cause and written in row.cause for row in rejected] == [True] * 3


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", f'<html><meta property="article:published_time" content="2019-03-14T10:00Z">{ARTICLE}', DAY),
        ("a.html", f"<html>{ARTICLE}", None),
        ("a.md", "---\ndate: 2019-03-14\n---\nThe pier is old.", DAY),
        ("a.md", "--- \ndate: '2019-03-14' \n--- \nThe pier is old.", DAY),
        ("a.pdf", a_pdf("The pier is old.", made="D:20190314100000Z").decode(), DAY),
        ("a.pdf", a_pdf("The pier is old.", made="D:19700101000000Z").decode(), None),
        ("a.pdf", a_pdf("The pier is old.", made="soon").decode(), None),
        (
            "a.xml",
            "<mediawiki><page><title>Pier</title><id>1</id><revision><timestamp>2019-03-14T10:00:00Z</timestamp>"
            "<text>The pier is old.</text></revision></page></mediawiki>",
            DAY,
        ),
        (
            "a.json",
            '{"namespace": 0, "title": "Pier", "text": "It is old.", "redirect": [], "timestamp": "2019-03-14T10:00Z"}',
            DAY,
        ),
    ],
)
def test_a_date_comes_from_metadata_and_never_from_a_year_in_the_text(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    assert page_of(tmp_path / name).date == expected


def test_a_claim_brings_its_time_and_claimant_and_its_evidence_a_date(tmp_path):
    row = {"claim": "A", "time": "2020-05-01T12:00Z", "claimant": "Ada", "evidence": [PAGE | {"date": "2019-03-14"}]}
    (found,) = read_claims(InputFile(str(write_rows(tmp_path / "c.jsonl", [row]))), with_evidence=True)
    assert (found.claim, found.evidence[0].date) == (Claim("A", datetime(2020, 5, 1, 12, tzinfo=UTC), "Ada"), DAY)


def test_an_ambiguous_date_option_is_a_wrong_call(tmp_path):
    result = run("corpus", "add", write_rows(tmp_path / "a.jsonl", [PAGE]), "--date", "01/02/2019")
    assert (result.returncode, "01/02/2019" in result.stderr) == (2, True)
