import socket
import subprocess
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from claimdesk.errors import BadInput, ServiceMissing
from claimdesk.settings import load_settings
from claimdesk_cli.launcher.programs import find_redis
from claimdesk_db import schema
from claimdesk_db.database import KNOWN_REVISIONS, Database
from claimdesk_db.jobs import deployment
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.reports import status
from claimdesk_db.schema import migrations
from claimdesk_db.schema.migrations import migrate
from support import eventually, query, run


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
        migrate(Database.find(load_settings()), load_settings())
    refused = run("ingest", "-", stdin="Mars has two moons.")
    assert (refused.returncode, "newer Claimdesk" in refused.stderr) == (1, True)
    with database.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM document").scalar() == 0


def test_a_running_process_notices_that_the_database_was_upgraded(database):
    query(database, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ServiceMissing, match="revision 9999"):
        eventually(lambda: not query(database, "SELECT 1"))


def test_every_migrations_file_is_named_for_its_revision():
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent))
    assert {script.revision for script in scripts.walk_revisions()} == KNOWN_REVISIONS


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


def test_redis_over_tls_must_show_a_trusted_certificate_for_its_name(database, start, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subject = ["-subj", "/CN=Redis", "-addext", "subjectAltName=DNS:localhost"]
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-keyout", key, "-out", certificate]
    subprocess.run(making, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    start("--port", 0, "--bind", "127.0.0.1", "--save", "", *tls, program=find_redis(), cwd=tmp_path)

    def complaint(host, options=""):
        """Of a new process, since Celery keeps its connections by host and port alone."""
        monkeypatch.setenv("CLAIMDESK_REDIS_URL", f"rediss://{host}:{port}/0{options}")
        return run("retry").stderr

    eventually(lambda: complaint("localhost", f"?ssl_ca_certs={certificate}") == "")
    assert "self-signed" in complaint("localhost")
    assert "mismatch" in complaint("127.0.0.1", f"?ssl_ca_certs={certificate}")
