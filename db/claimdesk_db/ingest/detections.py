"""What detection writes: claims with their appearances."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection, exists, select, update

from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk_db.bulk import as_table, insert_all, one_of
from claimdesk_db.ingest import appearance_counts, identity
from claimdesk_db.ingest.documents import StoredText, texts
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.reports import tallies
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision

_PLACE = ("start", "end", "stance", "claimant", "as_written", "quotation")


def store_claims(
    connection: Connection, found: Sequence[tuple[StoredText, Detection]], priority: Priority
) -> list[int]:
    """Every claim gets a job, so that one with an outdated verdict is verified again. Returns their ids."""
    if not found:
        return []
    edited = _mark_as_read(connection, found)
    places = [(identity.claim_key(c, text.document_key), text, c) for text, result in found for c in result.claims]
    seen: dict[str, list[str]] = defaultdict(list)
    for key, text, _ in places:
        seen[key].append(text.source)
    ids, new = _insert_claims(connection, {key: c for key, _, c in places}, seen)
    # A claim's job is locked before the claim, as when its verdict is stored.
    queues.add(connection, Stage.VERIFICATION, dict.fromkeys(ids.values(), 1), priority)
    appearances = [
        {"revision_id": text.revision_id, "claim_id": ids[key], **{name: getattr(c, name) for name in _PLACE}}
        for key, text, c in places
    ]
    if appearances:
        connection.execute(insert_all(appearance, appearances).on_conflict_do_nothing())
    held_before = select(appearance.c.claim_id).join(revision).where(one_of(revision.c.document_key, edited))
    uncertain = connection.scalars(held_before).all() if edited else []
    appearance_counts.add(
        connection, {ids[key]: sources for key, sources in seen.items() if key not in new}, recounting=uncertain
    )
    tallies.add(connection, {"documents": len(found), "claims": len(new)})
    return list(ids.values())


def _mark_as_read(connection: Connection, found: Sequence[tuple[StoredText, Detection]]) -> list[str]:
    """Returns the keys of the documents that have other revisions."""
    read = as_table(revision, [{"id": text.revision_id, "english": result.english} for text, result in found])
    other = revision.alias()
    has_other = exists().where(other.c.document_key == revision.c.document_key, other.c.id != revision.c.id)
    marking = update(revision).where(revision.c.id == read.c.id).values(english=read.c.english)
    return [key for key, edited in connection.execute(marking.returning(revision.c.document_key, has_other)) if edited]


def _insert_claims(
    connection: Connection, claims: Mapping[str, DetectedClaim], seen: Mapping[str, list[str]]
) -> tuple[dict[str, int], set[str]]:
    """Every claim's id by its key, and the keys of the new ones."""
    ids: dict[str, int] = {}
    new: set[str] = set()
    while missing := sorted(claims.keys() - ids.keys()):  # in key order, or two workers deadlock on viral text
        rows = [
            {"key": key, "appearances": len(seen[key]), "sources": sorted(set(seen[key]))}
            | {name: getattr(claims[key], name) for name in ("text", "factual", "checkworthy", "needs_context")}
            for key in missing
        ]
        adding = insert_all(claim, rows).on_conflict_do_nothing().returning(claim.c.key, claim.c.id)
        added: dict[str, int] = dict(connection.execute(adding).all())
        ids |= added
        new |= added.keys()
        if known := claims.keys() - ids.keys():
            # The lock keeps a claim from being erased under us. One that has been is inserted in the next round.
            stored = select(claim.c.key, claim.c.id).where(one_of(claim.c.key, known)).order_by(claim.c.id)
            ids |= connection.execute(stored.with_for_update(read=True, key_share=True)).all()
    return ids, new


def store_chosen(
    connection: Connection, stored: StoredText, chosen: DetectedClaim, scored_like: int | None = None
) -> int:
    """Store a passage that a person chose, with the scores of the claim `scored_like` if given. Returns its id."""
    there = select(appearance.c.claim_id).where(
        appearance.c.revision_id == stored.revision_id,
        appearance.c.start == chosen.start,
        appearance.c.end == chosen.end,
    )
    if (id := connection.scalar(there)) is not None:
        return int(id)
    if scored_like is not None:
        chosen = _with_scores_of(connection, scored_like, chosen)
    return store_claims(connection, [(stored, Detection(True, (chosen,)))], Priority.PERSON)[0]


def store_rewording(connection: Connection, claim_id: int, reworded: DetectedClaim) -> int:
    """Find the claim with this wording, or make and queue it. Returns its id."""
    old_key = connection.execute(select(claim.c.key).where(claim.c.id == claim_id)).scalar_one()
    key = identity.claim_key(reworded, old_key)
    ids, _ = _insert_claims(connection, {key: _with_scores_of(connection, claim_id, reworded)}, {key: []})
    queues.add(connection, Stage.VERIFICATION, {ids[key]: 1}, Priority.PERSON)
    return ids[key]


def quotation_of(
    connection: Connection, claim_id: int, revision_id: int, start: int
) -> tuple[StoredText, tuple[int, int]] | None:
    """The document and the place of the whole sentence that attributes this appearance to someone."""
    place = (appearance.c.claim_id == claim_id, appearance.c.revision_id == revision_id, appearance.c.start == start)
    if (span := connection.scalar(select(appearance.c.quotation).where(*place))) is None:
        return None
    (stored,) = texts(connection, [revision_id])
    return stored, tuple(span)


def _with_scores_of(connection: Connection, claim_id: int, chosen: DetectedClaim) -> DetectedClaim:
    scores = connection.execute(select(*claim.c["factual", "checkworthy"]).where(claim.c.id == claim_id)).one()
    return replace(chosen, **scores._asdict())
