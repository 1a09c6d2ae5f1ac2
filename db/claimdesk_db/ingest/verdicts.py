"""What verification writes: verdicts with their evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace

from sqlalchemy import ColumnElement, Connection, or_, select, update

from claimdesk.evidence.origins import CONTEXT_CHARACTERS
from claimdesk.records.claims import Claim, Origin
from claimdesk.records.evidence import Evidence
from claimdesk.records.verdicts import Verdict
from claimdesk_db.bulk import as_table, insert_all, locked, one_of
from claimdesk_db.desk.claims import appearances
from claimdesk_db.reports import tallies
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.verdicts import evidence, verdict
from claimdesk_db.stories import summaries

# Of a claim's first documents, so many are kept from being its evidence.
MAX_ORIGINS = 50

_LATEST = claim.outerjoin(verdict, verdict.c.id == claim.c.verdict_id)


def unverified(
    connection: Connection, claim_ids: Iterable[int], model_version: str, corpus_version: str
) -> dict[int, Claim]:
    """Those claims that have no verdict from this model and this corpus."""
    outdated = or_(verdict.c.model_version.is_distinct_from(model_version), verdict.c.corpus_version != corpus_version)
    return as_claims(connection, claim_ids, outdated)


def as_claims(connection: Connection, claim_ids: Iterable[int], *conditions: ColumnElement[bool]) -> dict[int, Claim]:
    found = select(*claim.c["id", "text", "time", "claimant", "language"]).select_from(_LATEST)
    return {
        id: Claim(*fields)
        for id, *fields in connection.execute(found.where(one_of(claim.c.id, claim_ids), *conditions))
    }


def with_origins(connection: Connection, claims: Mapping[int, Claim]) -> dict[int, Claim]:
    def origins(id: int) -> tuple[Origin, ...]:
        seen = appearances(connection, id, MAX_ORIGINS, CONTEXT_CHARACTERS)
        return tuple(dict.fromkeys(Origin(one.url, f"{one.before} {one.after}") for one in seen))

    return {id: replace(one, origins=origins(id)) for id, one in claims.items()}


def corpus_versions(connection: Connection, claim_ids: Iterable[int], model_version: str) -> dict[int, str]:
    """For each claim whose latest verdict is this model's, the corpus that it was made from."""
    latest = select(claim.c.id, verdict.c.corpus_version).select_from(_LATEST).where(one_of(claim.c.id, claim_ids))
    return dict(connection.execute(latest.where(verdict.c.model_version == model_version)).all())


def store_verdicts(connection: Connection, verdicts: Mapping[int, Verdict]) -> None:
    """Earlier verdicts are kept, and reviews are not touched."""
    if not verdicts:
        return
    names = [field.name for field in fields(Verdict) if field.name != "evidence"]
    rows = [{"claim_id": id, **{name: getattr(result, name) for name in names}} for id, result in verdicts.items()]
    stored = connection.execute(insert_all(verdict, rows).returning(verdict.c.claim_id, verdict.c.id)).all()
    cited = [field.name for field in fields(Evidence)]
    sentences = [
        {"verdict_id": verdict_id, "rank": rank, **{name: getattr(item, name) for name in cited}}
        for claim_id, verdict_id in stored
        for rank, item in enumerate(verdicts[claim_id].evidence)
    ]
    if sentences:
        connection.execute(insert_all(evidence, sentences))
    latest = as_table(claim, [{"id": id, "verdict_id": new, "label": verdicts[id].label} for id, new in stored])
    pointing = update(claim).where(claim.c.id == latest.c.id, locked(claim.c.id, one_of(claim.c.id, verdicts)))
    connection.execute(pointing.values(verdict_id=latest.c.verdict_id, label=latest.c.label))
    summaries.refresh_for(connection, verdicts)
    tallies.add(connection, Counter(result.label.value for result in verdicts.values()))
