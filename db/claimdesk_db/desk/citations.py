"""The evidence that people added to a claim, and the machine's that they rejected."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any

import orjson
from sqlalchemy import Connection, Row

from claimdesk.records.evidence import Bearing, Evidence, Sentence
from claimdesk_db.accounts.users import User
from claimdesk_db.desk import history
from claimdesk_db.desk.history import Kind


@dataclass(frozen=True, slots=True)
class Citation:
    """An outside link has no `corpus_version`."""

    title: str
    text: str
    url: str | None
    bearing: str
    corpus_version: str | None = None
    before: str = ""
    after: str = ""

    @classmethod
    def of(cls, found: Sentence | Evidence, corpus_version: str | None) -> "Citation":
        bearing = found.bearing if isinstance(found, Evidence) else Bearing.CONTEXT
        return cls(found.title, found.text, found.url, bearing, corpus_version, found.before, found.after)

    @property
    def key(self) -> str:
        """The same sentence keeps its key when the claim is verified again."""
        return sha256(orjson.dumps([self.title, self.text, self.url])).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Choices:
    added: dict[str, Citation]
    rejected: dict[str, Citation]

    @classmethod
    def replay(cls, events: Iterable[Row[Any]]) -> "Choices":
        choices = cls({}, {})
        for event in (event for event in events if event.kind in (Kind.CITED, Kind.REJECTED, Kind.CLEARED)):
            citation = Citation(**event.details)
            for kind, chosen in ((Kind.CITED, choices.added), (Kind.REJECTED, choices.rejected)):
                chosen.pop(citation.key, None)
                if event.kind == kind:
                    chosen[citation.key] = citation
        return choices

    def relied_on(self, suggested: Sequence[Citation]) -> list[Citation]:
        """What a review would rest on."""
        decided = self.added.keys() | self.rejected.keys()
        return [*self.added.values(), *(c for c in suggested if c.bearing != Bearing.CONTEXT and c.key not in decided)]


def choices(connection: Connection, claim_id: int) -> Choices:
    return Choices.replay(history.of(connection, claim_id))


def choose(connection: Connection, claim_id: int, user: User, kind: Kind, citation: Citation) -> None:
    history.record(connection, [claim_id], user, kind, **asdict(citation))
