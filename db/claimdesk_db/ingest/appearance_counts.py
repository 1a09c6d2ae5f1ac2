"""How often, where and how lately each claim has appeared, kept on the claim so that its story can be ranked by it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select, update

from claimdesk.records.claims import Stance
from claimdesk_db.bulk import as_table, one_of
from claimdesk_db.ingest import emphasis
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.stories import summaries

# A new claim is dated at most this long before its arrival, so that an archive is ranked by harm and not by date.
MAX_AGE_ON_ARRIVAL = timedelta(days=1)


class Sighting(NamedTuple):
    """Where an appearance came from, and when it was said. An old post that arrives today is no news."""

    source: str
    time: datetime


def family(id: Any) -> ColumnElement[Any]:
    """The ids of a claim and its repeats, as an array."""
    repeat = claim.alias()
    repeats = select(repeat.c.id).where(repeat.c.repeat_of == id).correlate_except(repeat)
    return func.array_append(func.array(repeats.scalar_subquery()), id)


def first_totals(sightings: Sequence[Sighting]) -> dict[str, Any]:
    """The counts of a new claim with these appearances."""
    counts = _totals(sightings)
    return counts | {"seen_at": max(counts["seen_at"], datetime.now(UTC) - MAX_AGE_ON_ARRIVAL)}


def _totals(sightings: Sequence[Sighting]) -> dict[str, Any]:
    return {
        "appearances": len(sightings),
        "sources": sorted({sighting.source for sighting in sightings}),
        "seen_at": max((sighting.time for sighting in sightings), default=datetime.now(UTC)),
    }


def add(connection: Connection, seen: Mapping[int, list[Sighting]], recounting: Collection[int] = ()) -> None:
    """`seen` has each claim's new appearances. Counting a viral claim anew for each batch would take too long."""
    if not seen and not recounting:
        return
    added: dict[int, list[Sighting]] = defaultdict(list)
    for id, original in _lock(connection, [*seen, *recounting]).items():
        for counted in filter(None, (id, original)):
            added[counted] += seen.get(id, [])
    if rows := [{"id": id, **_totals(sightings)} for id, sightings in added.items() if sightings]:
        more = as_table(claim, rows)
        names = func.unnest(claim.c.sources + more.c.sources).table_valued("name").render_derived()
        counts = {
            "appearances": claim.c.appearances + more.c.appearances,
            "sources": func.array(select(names.c.name).distinct().correlate_except(names).scalar_subquery()),
            "seen_at": func.greatest(claim.c.seen_at, more.c.seen_at),
        }
        connection.execute(update(claim).where(claim.c.id == more.c.id).values(counts))
    _recount(connection, recounting)
    summaries.refresh_for(connection, added.keys())


def recount(connection: Connection, ids: Collection[int]) -> None:
    """After an edit, a deletion or a change of repeats. Only appearances in current revisions count."""
    _recount(connection, ids)
    summaries.refresh_for(connection, ids)


def _recount(connection: Connection, ids: Collection[int]) -> None:
    if not ids:
        return
    originals = _lock(connection, ids)

    def over_appearances(measure: Any) -> Any:
        own = appearance.c.claim_id == func.any(family(claim.c.id))
        return select(measure).join_from(appearance, revision).where(own, is_current).correlate(claim).scalar_subquery()

    def of_first(measure: Any) -> Any:
        in_order = over_appearances(measure).element.order_by(appearance.c.revision_id, appearance.c.start)
        return in_order.limit(1).scalar_subquery()

    said_at = func.greatest(
        func.least(revision.c.time, revision.c.received_at), claim.c.created_at - MAX_AGE_ON_ARRIVAL
    )
    counts = {
        "appearances": over_appearances(func.count()),
        "sources": func.array(over_appearances(revision.c.source.distinct())),
        "seen_at": func.coalesce(over_appearances(func.max(said_at)), claim.c.seen_at),
        "time": func.coalesce(of_first(revision.c.time), claim.c.time),
        "claimant": of_first(case((appearance.c.stance == Stance.ASSERTS, appearance.c.claimant))),
        "watched": over_appearances(func.coalesce(func.bool_or(emphasis.is_watched()), False)),
    }
    connection.execute(update(claim).where(one_of(claim.c.id, originals)).values(counts))


def _lock(connection: Connection, ids: Iterable[int]) -> dict[int, int | None]:
    """These claims and those that they repeat, each with the claim that it repeats."""
    ids = list(ids)
    originals = select(claim.c.repeat_of).where(one_of(claim.c.id, ids), claim.c.repeat_of.is_not(None))
    both = one_of(claim.c.id, [*ids, *connection.scalars(originals)])
    rows = select(claim.c.id, claim.c.repeat_of).where(both).order_by(claim.c.id).with_for_update(key_share=True)
    return dict(connection.execute(rows).all())
