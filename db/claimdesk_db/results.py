"""What the two stages write: claims with their appearances, and verdicts with their evidence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields

from sqlalchemy import Connection, or_, select, update

from claimdesk.detect.cleaning import clean
from claimdesk.detect.context import needs_context
from claimdesk.records import Claim, Detection, Evidence, Verdict
from claimdesk_db import identity, jobs
from claimdesk_db.bulk import as_table, insert_all, one_of
from claimdesk_db.documents import StoredText, texts
from claimdesk_db.jobs import Priority, Stage
from claimdesk_db.tables import appearance, claim, evidence, revision, verdict

_PLACE = ("start", "end", "stance", "claimant", "as_written", "quotation")


def store_claims(
    connection: Connection, found: Sequence[tuple[StoredText, Detection]], priority: Priority
) -> list[int]:
    """Every claim gets a job, so that one with an outdated verdict is verified again. Returns their ids."""
    if not found:
        return []
    read = as_table(revision, [{"id": text.revision_id, "english": result.english} for text, result in found])
    connection.execute(update(revision).where(revision.c.id == read.c.id).values(english=read.c.english))
    places = [(identity.claim_key(c, text.document_key), text, c) for text, result in found for c in result.claims]
    if not places:
        return []
    claims = {
        key: {
            "key": key,
            "text": c.text,
            "factual": c.factual,
            "checkworthy": c.checkworthy,
            "needs_context": c.needs_context,
        }
        for key, _, c in places
    }
    # In key order, or two workers deadlock on viral text.
    connection.execute(insert_all(claim, [claims[key] for key in sorted(claims)]).on_conflict_do_nothing())
    stored = connection.execute(select(claim.c.key, claim.c.id).where(one_of(claim.c.key, claims)))
    ids = {key.replace("-", ""): id for key, id in stored}
    appearances = [
        {"revision_id": text.revision_id, "claim_id": ids[key], **{name: getattr(c, name) for name in _PLACE}}
        for key, text, c in places
    ]
    connection.execute(insert_all(appearance, appearances).on_conflict_do_nothing())
    jobs.add(connection, Stage.VERIFICATION, dict.fromkeys(ids.values(), 1), priority)
    return list(ids.values())


def store_quotation(connection: Connection, claim_id: int, revision_id: int, start: int) -> int | None:
    """Make a claim of the whole sentence that attributes this appearance to someone. Returns its id."""
    place = (appearance.c.claim_id == claim_id, appearance.c.revision_id == revision_id, appearance.c.start == start)
    inner = select(appearance.c.quotation, claim.c.factual, claim.c.checkworthy).join_from(appearance, claim)
    if (row := connection.execute(inner.where(*place, appearance.c.quotation.is_not(None))).first()) is None:
        return None
    (stored,), (first, last) = texts(connection, [revision_id]), row.quotation
    text = clean(stored.text[first:last])
    whole = Claim(text, first, last, row.factual, row.checkworthy, needs_context(text))
    return store_claims(connection, [(stored, Detection(True, (whole,)))], Priority.PERSON)[0]


def unverified(
    connection: Connection, claim_ids: Iterable[int], model_version: str, corpus_version: str
) -> dict[int, str]:
    """The text of those claims that have no verdict from this model and this corpus."""
    outdated = or_(verdict.c.model_version.is_distinct_from(model_version), verdict.c.corpus_version != corpus_version)
    latest = claim.outerjoin(verdict, verdict.c.id == claim.c.verdict_id)
    found = select(claim.c.id, claim.c.text).select_from(latest).where(one_of(claim.c.id, claim_ids), outdated)
    return dict(connection.execute(found).all())


def store_verdicts(connection: Connection, verdicts: Mapping[int, Verdict]) -> None:
    """Earlier verdicts are kept, and reviews are not touched."""
    if not verdicts:
        return
    names = [field.name for field in fields(Verdict) if field.name != "evidence"]
    rows = [{"claim_id": id, **{name: getattr(result, name) for name in names}} for id, result in verdicts.items()]
    stored = connection.execute(insert_all(verdict, rows).returning(verdict.c.claim_id, verdict.c.id)).all()
    sentences = [
        {
            "verdict_id": verdict_id,
            "rank": rank,
            **{field.name: getattr(item, field.name) for field in fields(Evidence)},
        }
        for claim_id, verdict_id in stored
        for rank, item in enumerate(verdicts[claim_id].evidence)
    ]
    if sentences:
        connection.execute(insert_all(evidence, sentences))
    latest = as_table(claim, [{"id": claim_id, "verdict_id": verdict_id} for claim_id, verdict_id in stored])
    connection.execute(update(claim).where(claim.c.id == latest.c.id).values(verdict_id=latest.c.verdict_id))
