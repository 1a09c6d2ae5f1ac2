"""Documents and their revisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, func, literal, select, update
from sqlalchemy.dialects.postgresql import insert

from claimdesk.records import Document
from claimdesk.text import document_text, storable
from claimdesk_db import identity, jobs
from claimdesk_db.bulk import as_table, insert_all, one_of
from claimdesk_db.jobs import Priority, Stage
from claimdesk_db.tables import appearance, claim, document, review, revision

# A post costs a detection batch one unit, and an article one for each post's worth of text.
CHARACTERS_PER_COST = 300


@dataclass(frozen=True, slots=True)
class StoredText:
    revision_id: int
    document_key: str
    text: str


is_current = exists().where(document.c.key == revision.c.document_key, document.c.digest == revision.c.digest)


def add(connection: Connection, documents: Sequence[Document], source: str, priority: Priority) -> int:
    """Store those that are new or edited, each with a detection job. Returns their count."""
    if not documents:
        return 0
    rows, digests = [], {}
    for given in map(_storable, documents):
        digest = identity.digest(given)
        key = identity.document_key(given, digest)
        digests[key] = digest
        fields = {"given_id": given.id, "author": given.author, "time": given.time, "url": given.url}
        rows.append(
            {"document_key": key, "digest": digest, "written_time": given.written_time, "text": given.text, **fields}
        )

    # The update that never happens locks each row, so one transaction at a time changes a document.
    markers = insert_all(document, [{"key": key, "digest": digests[key]} for key in sorted(digests)])
    connection.execute(
        markers.on_conflict_do_update(index_elements=["key"], set_={"digest": None}, where=literal(False))
    )
    arrived = as_table(revision, rows)
    deleted_at = select(document.c.deleted_at).where(document.c.key == arrived.c.document_key).scalar_subquery()
    new = connection.execute(
        insert(revision)
        .from_select([*rows[0], "source"], select(arrived, literal(storable(source))).where(deleted_at.is_(None)))
        .on_conflict_do_nothing()
        .returning(revision.c.id, revision.c.document_key, revision.c.digest, func.length(revision.c.text))
    ).all()
    if latest := {key: digest for _, key, digest, _ in sorted(new) if key != digest}:
        edited = as_table(document, [{"key": key, "digest": digest} for key, digest in latest.items()])
        changed = (document.c.key == edited.c.key) & (document.c.digest != edited.c.digest)
        connection.execute(update(document).where(changed).values(digest=edited.c.digest))
    jobs.add(connection, Stage.DETECTION, {id: 1 + size // CHARACTERS_PER_COST for id, _, _, size in new}, priority)
    return len(new)


def _storable(given: Document) -> Document:
    id, author, url, written = (
        text and storable(text) for text in (given.id, given.author, given.url, given.written_time)
    )
    return Document(document_text(given.text), id, author, given.time, url, given.platform, written)


def texts(connection: Connection, revision_ids: Iterable[int]) -> list[StoredText]:
    found = select(revision.c.id, revision.c.document_key, revision.c.text).where(one_of(revision.c.id, revision_ids))
    return [StoredText(*row) for row in connection.execute(found)]


def mark_deleted(connection: Connection, platform: str, id: str) -> None:
    """Erase a post that its author deleted, and the claims that only it held, unless a review rests on it."""
    key = identity.platform_key(platform, id)
    marker = insert(document).values(key=key, deleted_at=func.now())
    connection.execute(marker.on_conflict_do_update(index_elements=["key"], set_={"deleted_at": func.now()}))
    revisions = connection.scalars(select(revision.c.id).where(revision.c.document_key == key)).all()
    jobs.cancel(connection, Stage.DETECTION, revisions)
    held = select(appearance.c.claim_id).where(one_of(appearance.c.revision_id, revisions))
    claims = connection.scalars(held).all()
    if connection.scalar(select(exists().where(one_of(review.c.claim_id, claims)))):
        return
    connection.execute(delete(revision).where(revision.c.document_key == key))
    connection.execute(update(document).where(document.c.key == key).values(digest=None))
    orphaned = one_of(claim.c.id, claims) & ~exists().where(appearance.c.claim_id == claim.c.id)
    jobs.cancel(connection, Stage.VERIFICATION, connection.scalars(select(claim.c.id).where(orphaned)).all())
    connection.execute(delete(claim).where(orphaned))
