"""Each story's row, worked out from its claims. Whatever changes a claim refreshes its story in the same transaction.

Claims are locked before stories.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    FromClause,
    Grouping,
    Subquery,
    any_,
    bindparam,
    case,
    delete,
    exists,
    func,
    or_,
    select,
    true,
    tuple_,
    update,
)
from sqlalchemy.dialects.postgresql import aggregate_order_by, insert

from claimdesk_db.bulk import one_of
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.planning import plan
from claimdesk_db.schema.claims import USUAL_WEIGHT, appearance, claim, topic_weight
from claimdesk_db.schema.columns import THIS_TRANSACTION
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.reviews import event
from claimdesk_db.schema.stories import story, story_claim
from claimdesk_db.stories import facets

# Growth compares the authors of this long before a story last appeared with those of as long before that.
GROWTH_PERIOD = timedelta(hours=6)
# A dismissed story is offered again when it has this many times the authors that it had.
REGROWTH = 10
# To count a story's authors means to read all its appearances. Above this many, that waits for a change of this share.
MAX_ALWAYS_COUNTED, COUNTED_AFTER = 1000, 0.02
STORIES_PER_STATEMENT = 5000
# The claim that stands for a story is in the first of these states that the story has.
LEAD_ORDER = ("draft", "returned", "published", "open", "dismissed", "repeat")
# Marks an event that a claim owes to its story: the person had another wording before them.
COVERED = "covered"

# Each document without an author is taken to have one of its own.
AUTHOR = func.coalesce(revision.c.author, revision.c.document_key.cast(revision.c.author.type))
SAID_AT = func.least(revision.c.time, revision.c.received_at)
BY_PEOPLE = (event.c.claim_id == claim.c.id) & ~event.c.details.has_key(COVERED)
APPEARANCES = story_claim.join(appearance, appearance.c.claim_id == story_claim.c.claim_id).join(revision)

_SPREAD = ("authors", "recent_authors", "earlier_authors", "first_revision_id", "counted")


def stories_of(connection: Connection, claim_ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(story_claim.c.story_id).where(one_of(story_claim.c.claim_id, claim_ids))))


def refresh_for(connection: Connection, claim_ids: Collection[int]) -> None:
    """Refresh the stories of these claims."""
    if claim_ids:
        refresh(connection, stories_of(connection, claim_ids))


def refresh(connection: Connection, ids: Iterable[int]) -> None:
    """Write these stories' rows, and remove those that have no claim left."""
    in_order = sorted(set(ids))
    for start in range(0, len(in_order), STORIES_PER_STATEMENT):
        _refresh(connection, in_order[start : start + STORIES_PER_STATEMENT])


def write_missing(connection: Connection) -> None:
    """After an upgrade."""
    unwritten = ~exists().where(story.c.id == story_claim.c.story_id)
    refresh(connection, connection.scalars(select(story_claim.c.story_id).where(unwritten)))


def lock(connection: Connection, ids: Iterable[int]) -> None:
    connection.execute(select(story.c.id).where(one_of(story.c.id, ids)).order_by(story.c.id).with_for_update())


def _refresh(connection: Connection, ids: list[int]) -> None:
    lock(connection, ids)  # first, so that the next statement sees the work of whoever held the locks
    written = _write(connection, ids)
    if unwritten := set(ids).difference(row.id for row in written):
        is_empty = ~exists().where(story_claim.c.story_id == story.c.id)
        connection.execute(delete(story).where(one_of(story.c.id, unwritten), is_empty))
    if regrown := [row.id for row in written if row.regrown]:
        _offer_again(connection, regrown)


def _offer_again(connection: Connection, ids: list[int]) -> None:
    """This comes after the stories' locks, so it does not wait for a claim's. One open claim reopens its story."""
    dismissed = select(claim.c.id).join(story_claim).where(one_of(story_claim.c.story_id, ids))
    free = dismissed.where(claim.c.state == "dismissed").with_for_update(of=claim, key_share=True, skip_locked=True)
    connection.execute(update(claim).where(one_of(claim.c.id, connection.scalars(free))).values(state="open"))
    connection.execute(update(story).where(one_of(story.c.id, ids)).values(offered_again=True))
    _write(connection, ids)


def _write(connection: Connection, ids: list[int]) -> Sequence[Any]:
    # After a burst or an upgrade the planner's statistics are stale, and it would read whole tables for each story.
    plan(connection, without=("seqscan", "hashjoin", "mergejoin"))
    written = connection.execute(_writing(), {"ids": ids}).all()
    plan(connection, without=())
    return written


@cache
def _writing() -> Executable:
    """Writes those rows that differ from what their claims now say."""
    new, old = _totals(), story.alias("old")
    spread = _spread(new, _is_count_due(new, old))
    counts = {name: func.coalesce(spread.c[name], old.c[name]) for name in _SPREAD}
    at_dismissal = func.coalesce(old.c.dismissed_authors, func.greatest(counts["authors"], 1))
    values: dict[str, Any] = {
        **{column.name: column for column in new.c},
        **counts,
        "facets": facets.of_story(new.c.facets, new.c.state, new.c.assignee_id),
        "dismissed_authors": case((new.c.state == "dismissed", at_dismissal)),
        "offered_again": func.coalesce(old.c.offered_again, False) & (new.c.state == "open"),
    }
    rows = select(*values.values()).select_from(new.outerjoin(old, old.c.id == new.c.id).outerjoin(spread, true()))
    adding = insert(story).from_select(list(values), rows)

    def differs(*names: str) -> ColumnElement[bool]:
        return tuple_(*story.c[names]).is_distinct_from(tuple_(*adding.excluded[names]))

    is_news = differs("facets", "placed") | (adding.excluded.appearances > story.c.appearances)
    changes = {name: adding.excluded[name] for name in values if name != "id"}
    changed = case((is_news, THIS_TRANSACTION), else_=story.c.changed)
    writing = adding.on_conflict_do_update(
        index_elements=["id"], set_=changes | {"changed": changed}, where=differs(*changes)
    )
    return writing.returning(story.c.id, (story.c.authors >= REGROWTH * story.c.dismissed_authors).label("regrown"))


def _totals() -> Subquery:
    """What each story's claims add up to. A claim's counts take in those of its repeats."""
    members = (
        select(
            *story_claim.c["story_id", "placed", "opposite"],
            *claim.c["id", "state", "assignee_id", "needs_context", "seen_at", "priority", "topic", "watched"],
            case((claim.c.repeat_of.is_(None), claim.c.appearances), else_=0).label("appearances"),
            func.coalesce(topic_weight.c.weight, USUAL_WEIGHT).label("topic_weight"),
            select(func.max(event.c.id)).where(BY_PEOPLE).scalar_subquery().label("version"),
        )
        .select_from(story_claim.join(claim).outerjoin(topic_weight, topic_weight.c.topic == claim.c.topic))
        .where(story_claim.c.story_id == any_(bindparam("ids", type_=ARRAY(BigInteger))))
        .subquery()
        .c
    )
    progress = case({state: place for place, state in enumerate(LEAD_ORDER)}, value=members.state)
    lead_first = (progress, members.opposite, members.needs_context, members.appearances.desc(), members.id)
    weightiest_first = ((members.priority * members.topic_weight).desc(), members.id)
    return (
        select(
            members.story_id.label("id"),
            first_by(members.id, *lead_first).label("lead_id"),
            first_by(members.state, *lead_first).label("state"),
            first_by(members.assignee_id, members.assignee_id.is_(None), *lead_first).label("assignee_id"),
            *(first_by(members[name], *weightiest_first).label(name) for name in ("priority", "topic", "topic_weight")),
            func.count().label("claims"),
            func.sum(members.appearances).label("appearances"),
            func.max(members.seen_at).label("seen_at"),
            func.bool_or(members.watched).label("watched"),
            func.bool_or(members.placed).label("placed"),
            func.coalesce(func.max(members.version), 0).label("version"),
            _distinct_facets(members.story_id).label("facets"),
        )
        .group_by(members.story_id)
        .subquery("new")
    )


def _distinct_facets(story_id: ColumnElement[int]) -> ColumnElement[Any]:
    facet = func.unnest(facets.of_claim()).label("facet")
    of_story = select(facet).join_from(story_claim, claim).where(story_claim.c.story_id == story_id)
    return func.array(of_story.distinct().order_by(facet).correlate_except(story_claim, claim).scalar_subquery())


def _is_count_due(new: Any, old: Any) -> ColumnElement[bool]:
    tolerated = case((new.c.appearances > MAX_ALWAYS_COUNTED, COUNTED_AFTER * new.c.appearances), else_=0)
    return or_(
        old.c.id.is_(None),
        func.abs(new.c.appearances - old.c.counted) > tolerated,
        func.date_trunc("hour", new.c.seen_at) != func.date_trunc("hour", old.c.seen_at),
        ~exists().where(revision.c.id == old.c.first_revision_id).correlate(old),
    )


def _spread(new: Any, is_due: ColumnElement[bool]) -> FromClause:
    """Who has said it when. No row where the count is not due."""
    authors, age = func.count(AUTHOR.distinct()), new.c.seen_at - SAID_AT
    counts = select(
        authors.label("authors"),
        authors.filter(age < GROWTH_PERIOD).label("recent_authors"),
        authors.filter(age.between(GROWTH_PERIOD, 2 * GROWTH_PERIOD)).label("earlier_authors"),
        first_by(revision.c.id, SAID_AT, revision.c.id).label("first_revision_id"),
        new.c.appearances.label("counted"),
    )
    own = counts.select_from(APPEARANCES).where(story_claim.c.story_id == new.c.id, is_current, is_due)
    return own.having(is_due).correlate_except(story_claim, appearance, revision).lateral("spread")


def first_by(value: ColumnElement[Any], *order: Any) -> ColumnElement[Any]:
    """An aggregate: the value of a group's first row in this order."""
    first: ColumnElement[Any] = Grouping(func.array_agg(aggregate_order_by(value, *order)))[1]
    return first
