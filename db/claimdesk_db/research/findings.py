"""What research found. Its workers write it, and verification then judges it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, Text, cast, exists, func, select, update
from sqlalchemy.dialects.postgresql import JSONPATH

from claimdesk.records.research import Research
from claimdesk_db.bulk import as_table, one_of
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import NetworkQueue, Priority, Stage
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.jobs import job
from claimdesk_db.schema.research import research

_FOUND = TypeAdapter(Research)
_UNJUDGED = research.c.judged < research.c.revision


@dataclass(frozen=True, slots=True)
class Findings:
    found: Research
    tries: int
    revision: int
    unjudged: bool


@dataclass(frozen=True, slots=True)
class Progress:
    """A claim's research as its page shows it. `verdict_id` is the claim's latest at that moment.

    `due` is when its job is next tried. `error` is set if that job has failed for good.
    """

    found: Research
    requested_at: datetime
    tries: int
    due: datetime | None
    running: bool
    error: str | None
    unjudged: bool
    verdict_id: int | None


def of(connection: Connection, ids: Collection[int]) -> dict[int, Findings]:
    query = select(*research.c["claim_id", "found", "tries", "revision"], _UNJUDGED)
    rows = connection.execute(query.where(one_of(research.c.claim_id, ids)))
    return {id: Findings(_FOUND.validate_python(found), *others) for id, found, *others in rows}


def progress(connection: Connection, id: int) -> Progress | None:
    own_job = (job.c.stage == NetworkQueue.RESEARCH) & (job.c.subject == id)
    columns = select(
        *research.c["found", "requested_at", "tries"],
        job.c.due,
        job.c.token.is_not(None).label("running"),
        job.c.error,
        _UNJUDGED.label("unjudged"),
        claim.c.verdict_id,
    )
    query = columns.select_from(research.join(claim).outerjoin(job, own_job)).where(claim.c.id == id)
    if (row := connection.execute(query).mappings().first()) is None:
        return None
    return Progress(**{**row, "found": _FOUND.validate_python(row.found), "error": None if row.due else row.error})


def under_way(connection: Connection, ids: Collection[int]) -> set[int]:
    """The claims whose providers are being asked for the first time, or whose findings are being judged."""
    searching = (job.c.stage == NetworkQueue.RESEARCH) & (research.c.tries == 0)
    judging = (job.c.stage == Stage.VERIFICATION) & _UNJUDGED
    has_job = exists().where(job.c.subject == research.c.claim_id, job.c.due.is_not(None), searching | judging)
    return set(connection.scalars(select(research.c.claim_id).where(one_of(research.c.claim_id, ids), has_job)))


def save(connection: Connection, id: int, found: Research) -> None:
    connection.execute(
        update(research).where(research.c.claim_id == id).values(found=_FOUND.dump_python(found, mode="json"))
    )


def end_try(connection: Connection, id: int, priority: Priority) -> None:
    """What has been saved is now to be judged."""
    queues.add(connection, Stage.VERIFICATION, {id: 1}, priority)
    more = {"tries": research.c.tries + 1, "revision": research.c.revision + 1}
    connection.execute(update(research).where(research.c.claim_id == id).values(more))


def judge_again(connection: Connection, sites: Collection[str]) -> None:
    """Queue the claims that have evidence from an address with any of these in it."""
    addresses = func.jsonb_path_query_array(research.c.found, cast("$.searches[*].candidates[*].page", JSONPATH))
    mentions = cast(addresses, Text).regexp_match("|".join(map(re.escape, sites)))
    ids = connection.scalars(select(research.c.claim_id).where(mentions)).all()
    queues.add(connection, Stage.VERIFICATION, dict.fromkeys(ids, 1), Priority.STREAM)
    connection.execute(
        update(research).where(one_of(research.c.claim_id, ids)).values(revision=research.c.revision + 1)
    )


def mark_judged(connection: Connection, ids: Collection[int], revisions: Mapping[int, int], priority: Priority) -> None:
    """At the end of these claims' verification. One whose research ended meanwhile is queued again."""
    if rows := [{"claim_id": id, "judged": revisions[id]} for id in ids if id in revisions]:
        read = as_table(research, rows)
        connection.execute(update(research).where(research.c.claim_id == read.c.claim_id).values(judged=read.c.judged))
    overtaken = connection.scalars(select(research.c.claim_id).where(one_of(research.c.claim_id, ids), _UNJUDGED))
    queues.add(connection, Stage.VERIFICATION, dict.fromkeys(overtaken, 1), priority)
