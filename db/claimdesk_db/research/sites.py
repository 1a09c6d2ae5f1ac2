"""The sites that editors trust or block."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select

from claimdesk.evidence.outside.trust import EVERY_SITE, Trust
from claimdesk.records.research import Standing
from claimdesk.settings import Settings
from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.research import findings
from claimdesk_db.schema.research import site

MAX_AT_ONCE = 500


def chosen(connection: Connection) -> dict[str, Standing]:
    return {name: Standing(standing) for name, standing in connection.execute(select(site).order_by(site.c.name))}


def trust(connection: Connection, settings: Settings) -> Trust:
    return Trust.of(settings, chosen(connection))


def choose(connection: Connection, names: Collection[str], standing: Standing | None) -> None:
    """None returns the sites to what the settings say. Verdicts that may rest on them are made again."""
    if standing is None:
        connection.execute(delete(site).where(one_of(site.c.name, names)))
    else:
        adding = insert_all(site, [{"name": name, "standing": standing} for name in sorted(set(names))])
        connection.execute(adding.on_conflict_do_update(index_elements=["name"], set_={"standing": standing}))
    findings.judge_again(connection, ["" if name == EVERY_SITE else name for name in names])
