"""The three ways in which a claim comes to be researched: it is asked for, it is pasted, or it ranks high."""

import math
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, exists, func, select

from claimdesk.verify.rules import NOT_JUDGEABLE
from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.jobs import queues, rechecks
from claimdesk_db.jobs.queues import NetworkQueue, Priority
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.research import research
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.schema.verdicts import verdict

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
# The budget is spent among this many of the queue's first claims.
HIGH_RANKING = 500
_BUDGET_LOCK = 0x72657365


def ask(connection: Connection, ids: Collection[int], priority: Priority = Priority.PERSON) -> None:
    """Every provider is asked again. What was found before stays until it has answered."""
    if not ids:
        return
    now = connection.execute(select(func.now())).scalar_one()
    queues.schedule(connection, NetworkQueue.RESEARCH, dict.fromkeys(ids, now), priority)
    rows = [{"claim_id": id, "budgeted_at": None if priority is Priority.PERSON else now} for id in sorted(ids)]
    again = {"requested_at": now, "tries": 0}
    connection.execute(insert_all(research, rows).on_conflict_do_update(index_elements=["claim_id"], set_=again))


def ask_for_pasted(connection: Connection, ids: Collection[int]) -> None:
    """Those that are UNSURE, unless they were researched within a day."""
    ask(connection, _unsure(connection, ids, unless=research.c.requested_at > func.now() - DAY))


def spend_budget(connection: Connection, daily: int) -> bool:
    """Ask for the highest UNSURE claims that were never researched. Returns whether there were any to pay for.

    Each hour has its share, or the night's claims would leave nothing for the day's. A story gets one claim a day,
    or its many wordings would leave nothing for the others.
    """
    if not connection.scalar(select(func.pg_try_advisory_xact_lock(_BUDGET_LOCK))):
        return False

    def spent(period: timedelta) -> int:
        return connection.scalar(select(func.count()).where(research.c.budgeted_at > func.now() - period)) or 0

    if (room := min(daily - spent(DAY), math.ceil(daily / (DAY / HOUR)) - spent(HOUR))) <= 0:
        return False
    best = rechecks.best(connection, HIGH_RANKING)
    unsure = _unsure(connection, best, unless=research.c.requested_at.is_not(None))
    paid_for = (
        select(story_claim.c.story_id)
        .join(research, research.c.claim_id == story_claim.c.claim_id)
        .where(research.c.budgeted_at > func.now() - DAY)
    )
    stories, chosen = set(connection.scalars(paid_for)), list[int]()
    for id in (id for id in best if id in unsure):
        if unsure[id] not in stories and len(chosen) < room:
            stories.add(unsure[id])
            chosen.append(id)
    ask(connection, chosen, Priority.RECHECK)
    return bool(chosen)


def _unsure(connection: Connection, ids: Collection[int], unless: ColumnElement[bool]) -> dict[int, int]:
    """Those that more evidence could settle, each with its story."""
    latest = (
        select(claim.c.id, story_claim.c.story_id)
        .join_from(claim, story_claim)
        .join(verdict, verdict.c.id == claim.c.verdict_id)
        .where(one_of(claim.c.id, ids))
    )
    researched = exists().where(research.c.claim_id == claim.c.id, unless)
    return dict(connection.execute(latest.where(verdict.c.reason.not_in(NOT_JUDGEABLE), ~researched)).all())
