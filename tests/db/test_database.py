import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from claimdesk.errors import BadInput, ServiceMissing
from claimdesk.settings import load_settings
from claimdesk_db import schema
from claimdesk_db.database import Database
from claimdesk_db.jobs import deployment
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.reports import status
from claimdesk_db.schema.migrations import migrate
from support import query


def test_the_migrations_build_the_tables_as_declared(database):
    with database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_migrating_again_keeps_the_engine_and_the_secret(database):
    def state():
        with database.transaction() as connection:
            return deployment.current(connection).engine, deployment.session_secret(connection)

    _, secret = state()
    migrate(database, load_settings(engine="fast"))
    migrate(database, load_settings())
    assert state() == ("fast", secret)


def test_a_database_of_a_newer_release_is_left_alone(database):
    query(database, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ServiceMissing, match="newer Claimdesk"):
        migrate(database, load_settings())


def test_an_unmigrated_database_names_the_cure(unmigrated_url):
    with pytest.raises(ServiceMissing, match="claimdesk migrate"), Database(unmigrated_url).transaction() as connection:
        status.read(connection, 1)


def test_an_absent_database_names_the_cure_and_no_password(tmp_path):
    absent = Database(f"postgresql://me:hunter2@/claimdesk?host={tmp_path}")
    with pytest.raises(ServiceMissing, match="claimdesk up") as caught, absent.transaction():
        pass
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("url", ["nonsense", "mysql://host/db", "postgresql://host:port/db"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(BadInput, match="CLAIMDESK_DATABASE_URL"):
        Database(url)


def test_wake_ups_do_not_pile_up(broker, server_urls):
    waker = Waker(server_urls[1])
    assert all(waker.wake(Stage.DETECTION) for _ in range(20))
    assert (broker.llen("detection"), broker.llen("verification")) == (1, 0)


def test_a_wake_up_that_cannot_be_sent_is_harmless(tmp_path):
    assert Waker(f"unix://{tmp_path}/absent.sock").wake(Stage.DETECTION) is False
