"""Claims and reviews on their way out. Each export streams, a page of claims at a time."""

import codecs
import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection

from claimdesk.records.evidence import Bearing
from claimdesk.records.verdicts import Label
from claimdesk_db.database import Database
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.reports import claimreview
from claimdesk_db.schema.claims import claim

PAGE = 1000
CSV_COLUMNS = (
    *("id", "claim", "checkworthy", "appearances", "verdict", "confidence", "reason", "evidence"),
    *("rating", "rationale", "reviewer", "reviewed_at", "model_version", "corpus_version"),
    *("state", "assignee", "repeat_of"),
)
# A spreadsheet would run a cell that begins with one of these.
_FORMULA = tuple("=+-@＝＋－＠")
_AS_STORED = (
    *("confidence", "reason", "appearances", "factual", "checkworthy", "needs_context", "model_version"),
    *("corpus_version", "error", "state", "assignee", "repeat_of", "sources", "seen_at"),
)

_DECIDING: dict[str, Bearing] = {Label.SUPPORTED: Bearing.FOR, Label.REFUTED: Bearing.AGAINST}

Record = dict[str, Any]


def records(connection: Connection, page: Sequence[StoredClaim]) -> list[Record]:
    """`review` is a claim's latest, and `published` its latest that an editor approved."""
    evidence = claims.evidence_of(connection, (stored.verdict_id for stored in page))
    reviews = claims.reviews(connection, (id for stored in page for id in (stored.review_id, stored.published_id)))
    return [
        {
            "id": stored.id,
            "claim": stored.text,
            "verdict": stored.label,
            **{name: getattr(stored, name) for name in _AS_STORED},
            "evidence": evidence[stored.verdict_id],
            "review": reviews.get(stored.review_id),
            "published": reviews.get(stored.published_id),
        }
        for stored in page
    ]


def _pages(
    database: Database, convert: Callable[[Connection, list[StoredClaim]], list[Record]], *only: ColumnElement[bool]
) -> Iterator[list[Record]]:
    """No transaction stays open while a slow reader takes a page."""
    last = 0
    while True:
        with database.transaction() as connection:
            if not (ids := claims.ids_after(connection, last, PAGE, *only)):
                return
            page, last = convert(connection, claims.some(connection, ids)), ids[-1]
        yield page


def _json_lines(page: list[Record]) -> bytes:
    return b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z) for record in page)


def json_lines(database: Database, _: str) -> Iterator[bytes]:
    return map(_json_lines, _pages(database, records))


def csv_lines(database: Database, _: str) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _csv_line(CSV_COLUMNS)  # without the mark, Excel misreads UTF-8
    for page in _pages(database, records):
        yield b"".join(_csv_line(_cells(record)) for record in page)


def _cells(record: Record) -> tuple[Any, ...]:
    cited = (f"[{e.bearing}] {e.title}: {e.text} {e.url or ''}".strip() for e in record["evidence"])
    flat = (asdict(record["review"]) if record["review"] else {}) | record | {"evidence": "\n".join(cited)}
    return tuple(flat.get(name) for name in CSV_COLUMNS)


def _csv_line(cells: tuple[Any, ...]) -> bytes:
    line = io.StringIO()
    safe = (f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell for cell in cells)
    # Quoted throughout, so that a program set to split at semicolons does not find a formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(safe)
    return line.getvalue().encode()


def claim_reviews(database: Database, desk_url: str) -> Iterator[bytes]:
    """One JSON-LD array, of approved reviews only."""
    yield b"["
    separator = b"\n"
    for page in _pages(database, partial(claimreview.documents, desk_url=desk_url), claim.c.published_id.is_not(None)):
        for review in page:
            yield separator + claimreview.as_bytes(review)
            separator = b",\n"
    yield b"\n]\n"


def verdict_labels(database: Database, _: str) -> Iterator[bytes]:
    """Latest reviews whose rating has a meaning, with the corpus sentences that they rested on."""

    def labelled(connection: Connection, page: list[StoredClaim]) -> list[Record]:
        reviews = claims.reviews(connection, (stored.review_id for stored in page))
        rows = []
        for stored in page:
            review = reviews[stored.review_id]
            bearing = _DECIDING.get(review.label or "")
            deciding = (c for c in review.evidence if c["corpus_version"] and c["bearing"] == bearing)
            groups = [[{"title": c["title"], "text": c["text"]}] for c in deciding]
            rows.append({"id": stored.id, "claim": stored.text, "label": review.label, "evidence": groups})
        return [row for row in rows if row["label"]]

    return map(_json_lines, _pages(database, labelled, claim.c.state.in_([State.DRAFT, State.PUBLISHED])))


def claim_labels(database: Database, _: str) -> Iterator[bytes]:
    """A reviewed claim was worth checking, and a dismissed one was not."""

    def labelled(_: Connection, page: list[StoredClaim]) -> list[Record]:
        return [
            {"id": stored.id, "text": stored.text, "checkworthy": bool(stored.review_id)}
            | ({"factual": True} if stored.review_id else {})
            for stored in page
        ]

    return map(_json_lines, _pages(database, labelled, claim.c.state.not_in([State.OPEN, State.REPEAT])))


@dataclass(frozen=True, slots=True)
class Format:
    """`write` also takes the dashboard's address."""

    write: Callable[[Database, str], Iterator[bytes]]
    file_name: str
    media_type: str = "application/jsonl"


FORMATS = {
    "csv": Format(csv_lines, "claims.csv", "text/csv"),
    "jsonl": Format(json_lines, "claims.jsonl"),
    "claimreview": Format(claim_reviews, "reviews.jsonld", "application/ld+json"),
    "verdict-labels": Format(verdict_labels, "verdict-labels.jsonl"),
    "claim-labels": Format(claim_labels, "claim-labels.jsonl"),
}
