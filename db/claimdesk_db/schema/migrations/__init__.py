"""Bring a database up to this version."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from claimdesk.errors import ServiceMissing
from claimdesk.settings import Settings
from claimdesk_db.database import Database
from claimdesk_db.ingest import erasure
from claimdesk_db.jobs import deployment
from claimdesk_db.reports import changes
from claimdesk_db.stories import summaries

# Any number will do, so long as all who migrate wait on the same one.
LOCK = 0x636C61696D


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database, settings: Settings) -> None:
    """All of it happens, or none."""
    with database.transaction() as connection:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(LOCK)))
        before = MigrationContext.configure(connection).get_current_revision()
        command.upgrade(alembic_config(connection), "head")
        summaries.write_missing(connection)
        if before == "0002":
            erasure.finish_deletions(connection)
        deployment.adopt(connection, settings)
        changes.forget_other_servers(connection)


def check(database: Database) -> str:
    """The database's revision, which must be this version's."""
    with database.transaction() as connection:
        found = MigrationContext.configure(connection).get_current_revision()
        wanted = ScriptDirectory.from_config(alembic_config(connection)).get_current_head()
    if found is None or found != wanted:
        raise ServiceMissing(
            f"The database is at revision {found} and this version needs {wanted}. Run: claimdesk migrate"
        )
    return found
