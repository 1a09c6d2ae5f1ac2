"""What a person has typed or chosen on a claim's page and not yet saved. Only they see it.

Each page that is opened keeps its own, so two tabs never overwrite each other. A draft outlives an erased claim.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from hashlib import sha256
from typing import Any

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, delete, func, insert, select, update

from claimdesk.records.evidence import Bearing
from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import one_of
from claimdesk_db.desk.citations import Citation
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.reviews import draft

Content = dict[str, Any]


class Part(StrEnum):
    """The groups of fields on a claim's page. Each is kept until its own button has done its work."""

    REVIEW = "review"
    LINK = "link"
    WORDING = "wording"
    ORIGINAL = "original"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Draft:
    """A review as it is typed, begun from the review `revises`. `rejected` has the keys of citations to leave out."""

    rating: str = ""
    rationale: str = ""
    url: str = ""
    correction: str = ""
    claimant: str = ""
    claimant_kind: str = ""
    claim_date: str = ""
    first_appearance: str = ""
    links: tuple[str, ...] = ()
    added: tuple[Citation, ...] = ()
    rejected: tuple[str, ...] = ()
    revises: int | None = None

    @classmethod
    def from_content(cls, content: Content) -> "Draft":
        return _DRAFT.validate_python(content)

    def as_content(self) -> Content:
        return dict(_DRAFT.dump_python(self, mode="json"))

    def citing(self, citation: Citation) -> "Draft":
        cleared = self.rejecting(citation.key).readmitting(citation.key)
        return replace(cleared, added=(*cleared.added, citation))

    def rejecting(self, key: str) -> "Draft":
        added = tuple(citation for citation in self.added if citation.key != key)
        return replace(self, added=added, rejected=tuple(sorted({*self.rejected, key})))

    def readmitting(self, key: str) -> "Draft":
        return replace(self, rejected=tuple(other for other in self.rejected if other != key))

    def citations(self, suggested: Sequence[Citation]) -> list[Citation]:
        """What was added, then the machine's evidence for and against that was not rejected."""
        decided = {*self.rejected, *(citation.key for citation in self.added)}
        return [*self.added, *(c for c in suggested if c.bearing != Bearing.CONTEXT and c.key not in decided)]


_DRAFT = TypeAdapter(Draft)


@dataclass(frozen=True, slots=True)
class Origin:
    """One part of one opened page. `shown` is the digest of what the part held when the page was made."""

    user: User
    claim_id: int
    part: Part
    page: str
    shown: str


def digest(content: Content) -> str:
    return sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def keep(connection: Connection, origin: Origin, content: Content) -> None:
    """Store what the part holds now, in place of the draft that its page began from. An untouched part is no draft."""
    replaced = _behind(connection, origin)
    if digest(content) != origin.shown or any(row.page == origin.page for row in replaced):
        discard(connection, origin)
        place = {"user_id": origin.user.id, "claim_id": origin.claim_id, "part": origin.part, "page": origin.page}
        connection.execute(insert(draft).values(**place, content=content))


def discard(connection: Connection, origin: Origin) -> None:
    """Forget what this page showed or typed in the part. What another page typed stays."""
    connection.execute(delete(draft).where(one_of(draft.c.id, (row.id for row in _behind(connection, origin)))))


def drop(connection: Connection, user: User, id: int) -> None:
    connection.execute(delete(draft).where(draft.c.user_id == user.id, draft.c.id == id))


def of(connection: Connection, user: User, claim_id: int) -> list[Row[Any]]:
    """A user's drafts on a claim, the latest first."""
    own = select(draft).where(draft.c.user_id == user.id, draft.c.claim_id == claim_id)
    return list(connection.execute(own.order_by(draft.c.id.desc())))


def claims_with(connection: Connection, user: User, limit: int) -> list[Row[Any]]:
    """The claims on which a user has drafts, the latest first. An erased one has no `text`."""
    columns = select(draft.c.claim_id, claim.c.text, func.max(draft.c.created_at).label("typed_at"))
    own = columns.outerjoin_from(draft, claim, claim.c.id == draft.c.claim_id).where(draft.c.user_id == user.id)
    latest = own.group_by(draft.c.claim_id, claim.c.text).order_by(func.max(draft.c.id).desc())
    return list(connection.execute(latest.limit(limit)))


def revising(connection: Connection, claim_id: int, review_id: int) -> list[tuple[str, Draft]]:
    """Everyone's unsaved changes to a review, each with its writer's name."""
    reviews = select(desk_user.c.name, draft.c.content).join_from(draft, desk_user).where(draft.c.part == Part.REVIEW)
    rows = connection.execute(reviews.where(draft.c.claim_id == claim_id))
    return [(name, Draft.from_content(content)) for name, content in rows if content["revises"] == review_id]


def move(connection: Connection, old_id: int, new_id: int, old_review: int | None, new_review: int | None) -> None:
    """Let everyone's drafts follow a claim to its new wording, where `new_review` stands for `old_review`."""
    following = (draft.c.claim_id == old_id, draft.c.part.in_([Part.REVIEW, Part.LINK, Part.NOTE]))
    for id, part, content in connection.execute(select(*draft.c["id", "part", "content"]).where(*following)).all():
        if part == Part.REVIEW and content["revises"] == old_review:
            content["revises"] = new_review
        connection.execute(update(draft).where(draft.c.id == id).values(claim_id=new_id, content=content))


def _behind(connection: Connection, origin: Origin) -> list[Row[Any]]:
    # A user's requests take turns, or the two of a double click would each store a draft.
    connection.execute(select(desk_user.c.id).where(desk_user.c.id == origin.user.id).with_for_update(key_share=True))
    rows = (row for row in of(connection, origin.user, origin.claim_id) if row.part == origin.part)
    return [row for row in rows if row.page == origin.page or digest(row.content) == origin.shown]
