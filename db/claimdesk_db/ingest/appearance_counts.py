"""How often, where and how lately each claim has appeared, kept on the claim so that the queue can rank by it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select, update

from claimdesk.records.claims import Stance
from claimdesk_db.bulk import as_table, one_of
from claimdesk_db.ingest import emphasis
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision


def family(id: Any) -> ColumnElement[Any]:
    """The ids of a claim and its repeats, as an array."""
    repeat = claim.alias()
    repeats = select(repeat.c.id).where(repeat.c.repeat_of == id).correlate_except(repeat)
    return func.array_append(func.array(repeats.scalar_subquery()), id)


def add(connection: Connection, seen: Mapping[int, list[str]], recounting: Collection[int] = ()) -> None:
    """`seen` has the source of each new appearance. Counting a viral claim anew for each batch would take too long."""
    if not seen and not recounting:
        return
    totals: dict[int, list[str]] = defaultdict(list)
    for id, original in _lock(connection, [*seen, *recounting]).items():
        for counted in filter(None, (id, original)):
            totals[counted] += seen.get(id, [])
    if rows := [{"id": id, "appearances": len(new), "sources": sorted(set(new))} for id, new in totals.items() if new]:
        more = as_table(claim, rows)
        names = func.unnest(claim.c.sources + more.c.sources).table_valued("name").render_derived()
        sources = func.array(select(names.c.name).distinct().correlate_except(names).scalar_subquery())
        counts = {"appearances": claim.c.appearances + more.c.appearances, "sources": sources, "seen_at": func.now()}
        connection.execute(update(claim).where(claim.c.id == more.c.id).values(counts))
    recount(connection, recounting)


def recount(connection: Connection, ids: Collection[int]) -> None:
    """After an edit, a deletion or a change of repeats. Only appearances in current revisions count."""
    if not ids:
        return
    originals = _lock(connection, ids)

    def over_appearances(measure: Any) -> Any:
        own = appearance.c.claim_id == func.any(family(claim.c.id))
        return select(measure).join_from(appearance, revision).where(own, is_current).correlate(claim).scalar_subquery()

    def of_first(measure: Any) -> Any:
        in_order = over_appearances(measure).element.order_by(appearance.c.revision_id, appearance.c.start)
        return in_order.limit(1).scalar_subquery()

    counts = {
        "appearances": over_appearances(func.count()),
        "sources": func.array(over_appearances(revision.c.source.distinct())),
        "seen_at": func.coalesce(over_appearances(func.max(revision.c.received_at)), claim.c.seen_at),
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
