"""Claims as CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from claimdesk.records.evidence import Evidence
from claimdesk_db.reports.exports import Record

COLUMNS = (
    *("id", "claim", "checkworthy", "appearances", "verdict", "confidence", "reason", "evidence"),
    *("rating", "rationale", "reviewer", "reviewed_at", "model_version", "corpus_version"),
    *("state", "assignee", "repeat_of", "published_rating"),
    *("priority", "topic", "time", "claimant", "working", "language", "story_id"),
)
# A spreadsheet would run a cell that begins with one of these.
_FORMULA = tuple("=+-@＝＋－＠")


def header() -> bytes:
    return codecs.BOM_UTF8 + _line(COLUMNS)  # without the mark, Excel misreads UTF-8


def row(record: Record) -> bytes:
    cited = map(_cited, record["evidence"])
    flat = (asdict(record["review"]) if record["review"] else {}) | record | {"evidence": "\n".join(cited)}
    flat["published_rating"] = record["published"] and record["published"].rating
    return _line(flat.get(name) for name in COLUMNS)


def _cited(evidence: Evidence) -> str:
    dated = f" ({evidence.date})" if evidence.date else ""
    return f"[{evidence.bearing}] {evidence.title}{dated}: {evidence.text} {evidence.url or ''}".strip()


def _line(cells: Iterable[Any]) -> bytes:
    line = io.StringIO()
    safe = (f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell for cell in cells)
    # Quoted throughout, so that a program set to split at semicolons does not find a formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(safe)
    return line.getvalue().encode()
