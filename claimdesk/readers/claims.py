"""Rows as claims, with the evidence that they bring."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.documents import OTHER_TEXT_FIELDS, author_of
from claimdesk.readers.files import InputFile
from claimdesk.readers.platforms import posts
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Rejected, Row, TextField, named_fields
from claimdesk.readers.times import TIME_FIELDS, read_date, required_time, written_time
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Sentence
from claimdesk.text import claim_text, document_text

CLAIM = TextField(("claim", "text"), OTHER_TEXT_FIELDS)


@dataclass(frozen=True, slots=True)
class ClaimRow:
    id: str | int | None
    claim: Claim
    evidence: tuple[Sentence, ...] = ()


def read_claims(file: InputFile, *, with_evidence: bool = False) -> Iterator[ClaimRow | Rejected]:
    def convert(row: Row, text_field: TextField) -> ClaimRow | None:
        if row.deleted or row.account:
            return None
        written = written_time(row, ("claim_date", *TIME_FIELDS))
        claim = Claim(
            claim_text(row.text(text_field)),
            time=required_time(written) if written else None,
            claimant=row.first(["claimant", "speaker"]) or author_of(row),
        )
        return ClaimRow(row.id, claim, given_evidence(row) if with_evidence else ())

    return read(file, convert, CLAIM, plain="lines", unpack=posts.unpack)


def given_evidence(row: Row) -> tuple[Sentence, ...]:
    if "evidence" not in row.fields:
        raise BadInput('It has no "evidence" field to be judged against.')
    return tuple(dict.fromkeys(sentences_in(row.fields["evidence"])))


def sentences_in(evidence: Any) -> Iterator[Sentence]:
    """Evidence is a string, a {title, text, url, date}, or a list of them, grouped or not."""
    if isinstance(evidence, list):
        for item in evidence:
            yield from sentences_in(item)
    elif isinstance(evidence, str):
        yield Sentence("", document_text(evidence))
    elif isinstance(evidence, dict) and isinstance((item := Row(None, named_fields(evidence))).fields.get("text"), str):
        text = document_text(item.fields["text"])
        yield Sentence(item.first(["title"]) or "", text, item.first(["url"]), date=read_date(item))
    else:
        raise BadInput('Its "evidence" is not text, nor a list of {"title": ..., "text": ...}.')
