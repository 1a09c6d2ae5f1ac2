"""Documents and their revisions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, exists, func, literal, select, update
from sqlalchemy.dialects.postgresql import insert

from claimdesk.records.documents import Document
from claimdesk.records.languages import ENGLISH, UNDETERMINED
from claimdesk.text import storable
from claimdesk_db.bulk import as_table, insert_all, one_of
from claimdesk_db.ingest import identity, sources
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.schema.claims import appearance
from claimdesk_db.schema.documents import alias, document, revision

# A post costs a detection batch one unit, and an article one for each post's worth of text.
CHARACTERS_PER_COST = 300
# The name is a btree key.
MAX_SOURCE_CHARACTERS = 200
READ_AGAIN_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class StoredText:
    """`language` is known once detection has read it."""

    revision_id: int
    document_key: str
    text: str
    source: str
    author: str | None = None
    time: datetime | None = None
    cues: Sequence[Sequence[Any]] | None = None
    language: str = ENGLISH

    @property
    def document(self) -> Document:
        """As much of it as detection reads."""
        cues = tuple((offset, seconds) for offset, seconds in self.cues or ())
        return Document(self.text, author=self.author, time=self.time, cues=cues)


@dataclass(frozen=True, slots=True)
class Added:
    """`keys` has every document's, in order. `new` counts those that were new or edited."""

    keys: list[str]
    new: int


is_current = exists().where(document.c.key == revision.c.document_key, document.c.digest == revision.c.digest)


def add(connection: Connection, documents: Sequence[Document], source: str, priority: Priority) -> Added:
    """Store those that are new or edited, each with a detection job."""
    if not documents:
        return Added([], 0)
    source = storable(source)[:MAX_SOURCE_CHARACTERS]
    rows, digests = [], {}
    for given in map(identity.as_stored, documents):
        digest = identity.digest(given)
        key = identity.document_key(given, digest)
        digests[key] = digest
        fields = {"given_id": given.id, "author": given.author, "time": given.time, "url": given.url}
        content = {"written_time": given.written_time, "text": given.text, "cues": given.cues or None}
        rows.append({"document_key": key, "digest": digest, **content, **fields})

    # The update that never happens locks each row, so one transaction at a time changes a document.
    markers = insert_all(document, [{"key": key, "digest": digests[key]} for key in sorted(digests)])
    connection.execute(
        markers.on_conflict_do_update(index_elements=["key"], set_={"digest": None}, where=literal(False))
    )
    arrived = as_table(revision, rows)
    deleted_at = select(document.c.deleted_at).where(document.c.key == arrived.c.document_key).scalar_subquery()
    new = connection.execute(
        insert(revision)
        .from_select([*rows[0], "source"], select(arrived, literal(source)).where(deleted_at.is_(None)))
        .on_conflict_do_nothing()
        .returning(revision.c.id, revision.c.document_key, revision.c.digest, func.length(revision.c.text))
    ).all()
    if latest := {key: digest for _, key, digest, _ in sorted(new) if key != digest}:
        edited = as_table(document, [{"key": key, "digest": digest} for key, digest in latest.items()])
        changed = (document.c.key == edited.c.key) & (document.c.digest != edited.c.digest)
        connection.execute(update(document).where(changed).values(digest=edited.c.digest))
    queues.add(connection, Stage.DETECTION, {id: _cost(size) for id, _, _, size in new}, priority)
    if priority is Priority.PERSON and len(new) < len(rows):
        _hurry(connection, digests)
    if new:
        sources.count_documents(connection, source, len(new))
    return Added([str(row["document_key"]) for row in rows], len(new))


def _hurry(connection: Connection, keys: Iterable[str]) -> None:
    """A person sent what the stream had sent already."""
    revisions = connection.scalars(select(revision.c.id).where(one_of(revision.c.document_key, keys))).all()
    queues.lift(connection, Stage.DETECTION, revisions)
    claims = connection.scalars(select(appearance.c.claim_id).where(one_of(appearance.c.revision_id, revisions)))
    queues.add(connection, Stage.VERIFICATION, dict.fromkeys(claims, 1), Priority.PERSON)


def read_again(connection: Connection, languages: Collection[str]) -> int:
    """Queue, behind all other work, some of what was skipped in languages that are now on. Returns how many."""
    on = [*languages, UNDETERMINED] if set(languages) - {ENGLISH} else languages
    some = select(revision.c.id).where(revision.c.skipped, one_of(revision.c.language, on)).limit(READ_AGAIN_AT_ONCE)
    unread = update(revision).where(revision.c.id.in_(some.with_for_update(skip_locked=True).scalar_subquery()))
    rows = connection.execute(
        unread.values(skipped=False, english=None).returning(revision.c.id, func.length(revision.c.text))
    ).all()
    queues.add(connection, Stage.DETECTION, {id: _cost(size) for id, size in rows}, Priority.RECHECK)
    return len(rows)


def _cost(characters: int) -> int:
    return 1 + characters // CHARACTERS_PER_COST


def add_aliases(connection: Connection, keys_by_alias: Mapping[str, str]) -> None:
    if rows := [{"key": name, "document_key": key} for name, key in sorted(keys_by_alias.items())]:
        connection.execute(insert_all(alias, rows).on_conflict_do_nothing())


def current_revision(connection: Connection, key: str) -> int | None:
    id: int | None = connection.scalar(select(revision.c.id).where(revision.c.document_key == key, is_current))
    return id


def texts(connection: Connection, revision_ids: Iterable[int]) -> list[StoredText]:
    columns = select(*revision.c["id", "document_key", "text", "source", "author", "time", "cues", "language"])
    return [StoredText(*row) for row in connection.execute(columns.where(one_of(revision.c.id, revision_ids)))]
