"""What verification writes: verdicts with their evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import fields

from sqlalchemy import Connection, or_, select, update

from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Evidence
from claimdesk.records.verdicts import Verdict
from claimdesk_db.bulk import as_table, insert_all, locked, one_of
from claimdesk_db.reports import tallies
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.verdicts import evidence, verdict
from claimdesk_db.stories import summaries


def unverified(
    connection: Connection, claim_ids: Iterable[int], model_version: str, corpus_version: str
) -> dict[int, Claim]:
    """Those claims that have no verdict from this model and this corpus."""
    outdated = or_(verdict.c.model_version.is_distinct_from(model_version), verdict.c.corpus_version != corpus_version)
    latest = claim.outerjoin(verdict, verdict.c.id == claim.c.verdict_id)
    found = select(*claim.c["id", "text", "time", "claimant"]).select_from(latest)
    rows = connection.execute(found.where(one_of(claim.c.id, claim_ids), outdated))
    return {row.id: Claim(row.text, row.time, row.claimant) for row in rows}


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
    latest = as_table(claim, [{"id": id, "verdict_id": new, "label": verdicts[id].label} for id, new in stored])
    pointing = update(claim).where(claim.c.id == latest.c.id, locked(claim.c.id, one_of(claim.c.id, verdicts)))
    connection.execute(pointing.values(verdict_id=latest.c.verdict_id, label=latest.c.label))
    summaries.refresh_for(connection, verdicts)
    tallies.add(connection, Counter(result.label.value for result in verdicts.values()))
