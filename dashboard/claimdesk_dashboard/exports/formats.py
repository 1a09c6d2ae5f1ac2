"""The exports by name. Each streams, a page of claims at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import orjson

from claimdesk_dashboard.exports import claimreview, spreadsheet
from claimdesk_db.database import Database
from claimdesk_db.desk import newsroom
from claimdesk_db.reports import exports
from claimdesk_db.reports.exports import Record

# Takes the database and the dashboard's address.
Writer = Callable[[Database, str], Iterator[bytes]]


@dataclass(frozen=True, slots=True)
class Format:
    write: Writer
    file_name: str
    media_type: str = "application/jsonl"


def _csv(database: Database, _: str) -> Iterator[bytes]:
    yield spreadsheet.header()
    for page in exports.all_claims(database):
        yield b"".join(map(spreadsheet.row, page))


def _json_lines(pages: Callable[[Database], Iterable[list[Record]]]) -> Writer:
    def write(database: Database, _: str) -> Iterator[bytes]:
        for page in pages(database):
            yield b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z) for row in page)

    return write


def _claim_reviews(database: Database, desk_url: str) -> Iterator[bytes]:
    with database.transaction() as connection:
        public_url = desk_url if newsroom.read(connection).public_pages else None
    yield b"["
    separator = b"\n"
    for published in chain.from_iterable(exports.published(database)):
        yield separator + claimreview.json_ld(published, public_url)
        separator = b",\n"
    yield b"\n]\n"


FORMATS = {
    "csv": Format(_csv, "claims.csv", "text/csv"),
    "jsonl": Format(_json_lines(exports.all_claims), "claims.jsonl"),
    "stories": Format(_json_lines(exports.all_stories), "stories.jsonl"),
    "claimreview": Format(_claim_reviews, "reviews.jsonld", "application/ld+json"),
    "verdict-labels": Format(_json_lines(exports.verdict_labels), "verdict-labels.jsonl"),
    "claim-labels": Format(_json_lines(exports.claim_labels), "claim-labels.jsonl"),
}
