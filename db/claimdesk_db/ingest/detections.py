"""What detection writes: claims with their appearances."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, exists, select, update

from claimdesk.records.claims import DetectedClaim, Detection, Stance
from claimdesk_db.bulk import as_table, insert_all, one_of
from claimdesk_db.ingest import appearance_counts, dismissals, emphasis, identity
from claimdesk_db.ingest.appearance_counts import Sighting
from claimdesk_db.ingest.documents import StoredText, texts
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.reports import tallies
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.stories import membership

_OF_APPEARANCE = ("start", "end", "stance", "claimant", "as_written", "quotation", "cue_seconds")
_OF_REVISION = ("english", "language", "skipped")
_SCORES = ("factual", "checkworthy", "priority", "topic")
_INHERITED = ("time", "claimant", "language", *_SCORES)

Row = dict[str, Any]


def store_claims(
    connection: Connection, found: Sequence[tuple[StoredText, Detection]], priority: Priority
) -> list[int]:
    """Store what detection found in these documents. Returns the claims' ids."""
    if not found:
        return []
    emphasis.hold(connection)
    edited = _mark_as_read(connection, found)
    places = [
        (replace(stored, language=detection.language), detected)
        for stored, detection in found
        for detected in detection.claims
    ]
    ids, new = _store_appearances(connection, places, priority, edited)
    skipped = Counter(tallies.SKIPPED + detection.language for _, detection in found if detection.skipped)
    tallies.add(connection, {"documents": len(found), "claims": new, **skipped})
    return ids


def _store_appearances(
    connection: Connection,
    places: Sequence[tuple[StoredText, DetectedClaim]],
    priority: Priority,
    edited: Sequence[str] = (),
) -> tuple[list[int], int]:
    """Returns the claims' ids, and how many are new. Each gets a job, so that an outdated verdict is renewed."""
    keys = [identity.claim_key(detected, stored.document_key) for stored, detected in places]
    rows: dict[str, Row] = {}
    seen: dict[str, list[Sighting]] = defaultdict(list)
    now = datetime.now(UTC)
    for key, (stored, detected) in zip(keys, places, strict=True):
        if key not in rows:
            claimant = detected.claimant if detected.stance is Stance.ASSERTS else None
            rows[key] = _claim_row(detected) | {"time": stored.time, "claimant": claimant, "language": stored.language}
        # What a person sends is of interest now, however old it is.
        said_at = now if priority is Priority.PERSON else min(stored.time or now, now)
        seen[key].append(Sighting(stored.source, said_at))
    ids, new = _insert_claims(connection, rows, seen)
    # A claim's job is locked before the claim, as when its verdict is stored.
    queues.add(connection, Stage.VERIFICATION, dict.fromkeys(ids.values(), 1), priority)
    appearances = [
        {"revision_id": stored.revision_id, "claim_id": ids[key]}
        | {name: getattr(detected, name) for name in _OF_APPEARANCE}
        for key, (stored, detected) in zip(keys, places, strict=True)
    ]
    if appearances:
        connection.execute(insert_all(appearance, appearances).on_conflict_do_nothing())
    membership.begin(connection, [ids[key] for key in new])
    dismissals.reapply(connection, [ids[key] for key in new])
    held_before = select(appearance.c.claim_id).join(revision).where(one_of(revision.c.document_key, edited))
    uncertain = connection.scalars(held_before).all() if edited else []
    appearance_counts.add(
        connection, {ids[key]: sightings for key, sightings in seen.items() if key not in new}, recounting=uncertain
    )
    emphasis.mark_watched(connection, {stored.revision_id for stored, detected in places if detected.claimant})
    return list(ids.values()), len(new)


def _claim_row(detected: DetectedClaim) -> Row:
    return {name: getattr(detected, name) for name in ("text", "needs_context", *_SCORES)}


def _mark_as_read(connection: Connection, found: Sequence[tuple[StoredText, Detection]]) -> list[str]:
    """Returns the keys of the documents that have other revisions."""
    rows = [
        {"id": text.revision_id} | {name: getattr(detection, name) for name in _OF_REVISION}
        for text, detection in found
    ]
    read = as_table(revision, rows)
    other = revision.alias()
    has_other = exists().where(other.c.document_key == revision.c.document_key, other.c.id != revision.c.id)
    marking = update(revision).where(revision.c.id == read.c.id).values({name: read.c[name] for name in _OF_REVISION})
    return [key for key, edited in connection.execute(marking.returning(revision.c.document_key, has_other)) if edited]


def _insert_claims(
    connection: Connection, claims: Mapping[str, Row], seen: Mapping[str, list[Sighting]]
) -> tuple[dict[str, int], set[str]]:
    """Every claim's id by its key, and the keys of the new ones."""
    ids: dict[str, int] = {}
    new: set[str] = set()
    while missing := sorted(claims.keys() - ids.keys()):  # in key order, or two workers deadlock on viral text
        rows = [claims[key] | appearance_counts.first_totals(seen[key]) | {"key": key} for key in missing]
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
        scores = connection.execute(select(*claim.c[_SCORES]).where(claim.c.id == scored_like)).one()
        chosen = replace(chosen, **scores._asdict())
    emphasis.hold(connection)
    ids, new = _store_appearances(connection, [(stored, chosen)], Priority.PERSON)
    tallies.add(connection, {"claims": new})
    return ids[0]


def store_rewording(connection: Connection, claim_id: int, reworded: DetectedClaim) -> int:
    """Find the claim with this wording, or make and queue it. Returns its id."""
    old = connection.execute(select(*claim.c["key", *_INHERITED]).where(claim.c.id == claim_id)).one()
    row = _claim_row(reworded) | {name: getattr(old, name) for name in _INHERITED}
    key = identity.claim_key(reworded, old.key)
    ids, new = _insert_claims(connection, {key: row}, {key: []})
    membership.begin(connection, [ids[key] for key in new])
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
