"""Where documents come from. A live source is held by one producer at a time, which alone may move its cursor."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Select, func, null, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from claimdesk.errors import BadInput, ClaimdeskError
from claimdesk.net.addresses import without_secrets
from claimdesk.text import storable
from claimdesk_db.schema.documents import source

MAX_PROBLEM_CHARACTERS = 500
_NOT_HELD = {"holder": None, "held_until": None}


class NoLongerHeld(ClaimdeskError):
    """The source was removed, or another producer took it over."""


@dataclass(frozen=True, slots=True)
class Summary:
    """A file, or a source that was removed, has no `kind`. `gap` tells of posts that could not be fetched.

    The articles of an `evidence` feed go into the corpus, and `documents` counts those.
    """

    name: str
    kind: str | None
    url: str | None
    keywords: list[str] | None
    documents: int
    last_item_at: datetime | None
    running: bool
    problem: str | None
    gap: str | None
    evidence: bool

    @property
    def state(self) -> str:
        return (self.problem or "running") if self.running else "no producer runs it" if self.kind else ""


@dataclass(frozen=True, slots=True)
class Held:
    name: str
    holder: str
    kind: str
    options: dict[str, Any]


def add(connection: Connection, name: str, kind: str, options: dict[str, Any]) -> None:
    values = {"kind": kind, "options": options}
    adding = insert(source).values(name=name, **values)
    adding = adding.on_conflict_do_update(index_elements=["name"], set_=values, where=source.c.kind.is_(None))
    if connection.scalar(adding.returning(source.c.name)) is None:
        raise BadInput(f"There is a source {name!r} already. Remove it, or choose another --name.")


def remove(connection: Connection, name: str) -> None:
    """Its documents stay, and so does its name in the queue's filter."""
    cleared = dict.fromkeys(("kind", "options", "cursor", "holder", "held_until", "problem", "gap"), null())
    live = update(source).where(source.c.name == storable(name), source.c.kind.is_not(None))
    if not connection.execute(live.values(cleared)).rowcount:
        raise BadInput(f"There is no live source {name!r}. To see them: claimdesk source list")


def count_documents(connection: Connection, name: str, count: int) -> None:
    first = insert(source).values(name=name, documents=count, last_item_at=func.now())
    more = {"documents": source.c.documents + count, "last_item_at": func.now()}
    connection.execute(first.on_conflict_do_update(index_elements=["name"], set_=more))


def summaries(connection: Connection, files: int = 0) -> list[Summary]:
    """Every live source, and then the latest few others."""
    query: Select[*tuple[Any, ...]] = select(
        source.c.name,
        source.c.kind,
        source.c.options["url"].astext,
        source.c.options["keywords"],
        source.c.documents,
        source.c.last_item_at,
        func.coalesce(source.c.held_until > func.now(), False),
        source.c.problem,
        source.c.gap,
        func.coalesce(source.c.options["evidence"].as_boolean(), False),
    )
    live = query.where(source.c.kind.is_not(None)).order_by(source.c.name)
    others = query.where(source.c.kind.is_(None), source.c.documents > 0).order_by(source.c.last_item_at.desc())
    found = (Summary(*row) for part in (live, others.limit(files)) for row in connection.execute(part))
    return [replace(one, url=one.url and without_secrets(one.url)) for one in found]


def any_live(connection: Connection) -> bool:
    return connection.scalar(select(source.c.name).where(source.c.kind.is_not(None)).limit(1)) is not None


def take(connection: Connection, holder: str, duration: timedelta) -> list[Held]:
    """Renew this holder's sources, and take those that nobody holds. Returns all that it has."""
    free = or_(source.c.holder == holder, source.c.held_until.is_(None), source.c.held_until < func.now())
    # The row of a source that is being stored is locked, and `save` renews it.
    wanted = select(source.c.name).where(source.c.kind.is_not(None), free).with_for_update(skip_locked=True)
    connection.execute(
        update(source).where(source.c.name.in_(wanted)).values(holder=holder, held_until=func.now() + duration)
    )
    own = select(*source.c["name", "holder", "kind", "options"]).where(source.c.holder == holder)
    return [Held(*row) for row in connection.execute(own)]


def cursor(connection: Connection, held: Held) -> Any:
    return connection.scalar(select(source.c.cursor).where(source.c.name == held.name))


def save(connection: Connection, held: Held, duration: timedelta, **values: Any) -> None:
    """In the transaction that stores the documents which a new `cursor` covers."""
    for name in {"problem", "gap"} & values.keys():
        values[name] = values[name] and storable(values[name][:MAX_PROBLEM_CHARACTERS])
    same = (source.c.name == held.name, source.c.holder == held.holder, source.c.options == held.options)
    if not connection.execute(update(source).where(*same).values(held_until=func.now() + duration, **values)).rowcount:
        raise NoLongerHeld(held.name)


def give_up(connection: Connection, holder: str) -> None:
    connection.execute(update(source).where(source.c.holder == holder).values(_NOT_HELD))
