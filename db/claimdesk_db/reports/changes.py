"""Every claim that changed since a cursor, for programs that keep a copy."""

import re
from dataclasses import dataclass

from sqlalchemy import BigInteger, Connection, literal, literal_column, select, text, tuple_, union_all, update

from claimdesk.errors import BadInput
from claimdesk_db.schema.claims import claim, erased_claim
from claimdesk_db.schema.columns import THIS_TRANSACTION
from claimdesk_db.schema.stories import story

# Every transaction below this number has ended, so a reader that stops there misses none.
SETTLED = literal_column("pg_snapshot_xmin(pg_current_snapshot())::text::bigint", BigInteger)

_CURSOR = re.compile(r"(\d{1,9})-(\d{1,18})-(\d{1,18})")


@dataclass(frozen=True, slots=True)
class Changes:
    changed: list[int]
    erased: list[int]
    cursor: str
    more: bool


def since(connection: Connection, cursor: str | None, limit: int) -> Changes:
    """A cursor from another server, as before a restore, starts again from the beginning."""
    if not (parts := _CURSOR.fullmatch(cursor or "0-0-0")):
        raise BadInput("That is not a cursor. Pass one from an earlier answer, or none.")
    server = connection.scalar(text("SELECT abs(system_identifier % 1000000000) FROM pg_control_system()"))
    place = (int(parts[2]), int(parts[3])) if int(parts[1]) == server else (0, 0)
    both = union_all(
        *(
            select(table.c.changed, table.c.id, literal(table is erased_claim).label("erased"))
            .where(tuple_(table.c.changed, table.c.id) > place, table.c.changed < SETTLED)
            .order_by(table.c.changed, table.c.id)
            .limit(limit + 1)
            for table in (claim, erased_claim)
        )
    )
    found = connection.execute(both.order_by("changed", "id").limit(limit + 1)).all()
    rows = found[:limit]
    changed, id = rows[-1][:2] if rows else place
    kept, gone = ([row.id for row in rows if row.erased is erased] for erased in (False, True))
    return Changes(kept, gone, f"{server}-{changed}-{id}", more=len(found) > limit)


def forget_other_servers(connection: Connection) -> None:
    """A restored dump holds transaction numbers that this server has yet to reach."""
    now = connection.scalar(select(THIS_TRANSACTION))
    for column in (claim.c.changed, erased_claim.c.changed, story.c.changed):
        connection.execute(update(column.table).where(column > now).values({column: now}))
