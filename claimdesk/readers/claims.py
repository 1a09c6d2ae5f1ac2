"""Rows as claims, with the evidence that they bring."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.documents import OTHER_TEXT_FIELDS
from claimdesk.readers.files import InputFile
from claimdesk.readers.platforms import posts
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Rejected, Row, TextField, named_fields
from claimdesk.records.evidence import Sentence
from claimdesk.text import claim_text, document_text

CLAIM = TextField(("claim", "text"), OTHER_TEXT_FIELDS)


@dataclass(frozen=True, slots=True)
class ClaimRow:
    id: str | int | None
    claim: str
    evidence: tuple[Sentence, ...] = ()


def read_claims(file: InputFile, *, with_evidence: bool = False) -> Iterator[ClaimRow | Rejected]:
    def convert(row: Row, text_field: TextField) -> ClaimRow | None:
        if row.deleted:
            return None
        return ClaimRow(row.id, claim_text(row.text(text_field)), given_evidence(row) if with_evidence else ())

    return read(file, convert, CLAIM, plain="lines", unpack=posts.unpack)


def given_evidence(row: Row) -> tuple[Sentence, ...]:
    if "evidence" not in row.fields:
        raise BadInput('It has no "evidence" field to be judged against.')
    return tuple(dict.fromkeys(sentences_in(row.fields["evidence"])))


def sentences_in(evidence: Any) -> Iterator[Sentence]:
    """Evidence is a string, a {title, text, url}, or a list of them, grouped or not."""
    if isinstance(evidence, list):
        for item in evidence:
            yield from sentences_in(item)
    elif isinstance(evidence, str):
        yield Sentence("", document_text(evidence))
    elif isinstance(evidence, dict) and isinstance((item := Row(None, named_fields(evidence))).fields.get("text"), str):
        yield Sentence(item.first(["title"]) or "", document_text(item.fields["text"]), item.first(["url"]))
    else:
        raise BadInput('Its "evidence" is not text, nor a list of {"title": ..., "text": ...}.')
