"""Published fact-checks, other desks' and this one's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Row, select, tuple_, update

from claimdesk.records.documents import FactCheck
from claimdesk_db.bulk import bytea, insert_all, one_of
from claimdesk_db.ingest import identity
from claimdesk_db.schema.jobs import deployment
from claimdesk_db.schema.matches import factcheck

_FIELDS = [field.name for field in fields(FactCheck) if field.name != "id"]


def add(connection: Connection, given: Sequence[FactCheck], vectors: Sequence[bytes]) -> None:
    rows = {
        identity.factcheck_key(one): _row(one) | {"vector": bytea(v)} for one, v in zip(given, vectors, strict=True)
    }
    _store(connection, rows)


def add_found(connection: Connection, found: Iterable[FactCheck]) -> bool:
    """From a process that has no model, like `add_own`. Returns whether any was new."""
    if new := unknown(connection, found):
        _store(connection, {identity.factcheck_key(one): _row(one) | {"vector": None} for one in new})
    return bool(new)


def add_own(connection: Connection, claim_id: int, own: FactCheck) -> None:
    """The dashboard has no model, so whoever reads the row first gives it its vector."""
    _store(connection, {identity.own_factcheck_key(claim_id): _row(own) | {"claim_id": claim_id}})


def unknown(connection: Connection, given: Iterable[FactCheck]) -> list[FactCheck]:
    """Those that are new or changed."""
    by_key = {identity.factcheck_key(one): one for one in given}
    rows = connection.execute(select(factcheck.c.key, *_columns()).where(one_of(factcheck.c.key, by_key)))
    stored = {row.key: as_record(row) for row in rows}
    return [one for key, one in by_key.items() if stored.get(key) != one]


def since(connection: Connection, version: int, id: int, limit: int) -> list[Row[Any]]:
    """In the order in which they were written."""
    order = (factcheck.c.version, factcheck.c.id)
    query = select(*order, factcheck.c.vector, factcheck.c.claim_id, *_columns())
    return list(connection.execute(query.where(tuple_(*order) > (version, id)).order_by(*order).limit(limit)))


def set_vectors(connection: Connection, vectors: Mapping[int, bytes]) -> None:
    for id, vector in vectors.items():
        connection.execute(update(factcheck).where(factcheck.c.id == id).values(vector=vector))


def by_id(connection: Connection, ids: Iterable[int]) -> dict[int, FactCheck]:
    rows = connection.execute(select(factcheck.c.id, *_columns()).where(one_of(factcheck.c.id, ids)))
    return {row.id: as_record(row) for row in rows}


def as_record(row: Row[Any]) -> FactCheck:
    return FactCheck(id=row.given_id, **{name: getattr(row, name) for name in _FIELDS})


def _columns() -> list[Any]:
    return [factcheck.c[name] for name in ("given_id", *_FIELDS)]


def _row(one: FactCheck) -> dict[str, Any]:
    return {"given_id": one.id, **{name: getattr(one, name) for name in _FIELDS}}


def _store(connection: Connection, by_key: Mapping[str, dict[str, Any]]) -> None:
    # The lock on this one row makes versions commit in order.
    raised = update(deployment).values(factchecks_version=deployment.c.factchecks_version + 1)
    version = connection.scalar(raised.returning(deployment.c.factchecks_version))
    rows = [{"key": key, "version": version, **row} for key, row in by_key.items()]
    adding = insert_all(factcheck, rows)
    replaced = {name: adding.excluded[name] for name in rows[0]}
    connection.execute(adding.on_conflict_do_update(index_elements=["key"], set_=replaced))
