"""Every claim with its latest verdict and review, streamed as JSON Lines or CSV."""

import codecs
import csv
import io
from collections.abc import Iterator
from typing import Any

import orjson
from sqlalchemy import Connection

from claimdesk.records import Evidence
from claimdesk_db import claims

CSV_COLUMNS = (
    *("id", "claim", "checkworthy", "appearances", "verdict", "confidence", "reason", "evidence"),
    *("rating", "rationale", "reviewer", "reviewed_at", "model_version", "corpus_version"),
)
# A spreadsheet would run a cell that begins with one of these.
_FORMULA = tuple("=+-@＝＋－＠")


def json_lines(connection: Connection) -> Iterator[bytes]:
    for stored, evidence in claims.every(connection):
        yield orjson.dumps(_record(stored, evidence), option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)


def csv_lines(connection: Connection) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _line(CSV_COLUMNS)  # without the mark, Excel misreads UTF-8
    for stored, evidence in claims.every(connection):
        record = _record(stored, evidence)
        record |= record["review"] or {}
        record["evidence"] = "\n".join(f"[{e.bearing}] {e.title}: {e.text} {e.url or ''}".strip() for e in evidence)
        yield _line(tuple(record.get(name) for name in CSV_COLUMNS))


def _record(stored: claims.StoredClaim, evidence: list[Evidence]) -> dict[str, Any]:
    review = {name: getattr(stored, name) for name in ("rating", "rationale", "reviewer", "reviewed_at")}
    return {
        "id": stored.id,
        "claim": stored.text,
        "verdict": stored.label,
        **{name: getattr(stored, name) for name in ("confidence", "reason", "appearances", "factual", "checkworthy")},
        **{name: getattr(stored, name) for name in ("needs_context", "model_version", "corpus_version", "error")},
        "evidence": evidence,
        "review": review if stored.review_id else None,
    }


def _line(cells: tuple[Any, ...]) -> bytes:
    line = io.StringIO()
    safe = (f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell for cell in cells)
    # Quoted throughout, so that a program set to split at semicolons does not find a formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(safe)
    return line.getvalue().encode()
