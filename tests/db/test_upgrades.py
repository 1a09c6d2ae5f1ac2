"""What users stored opens whole: after an upgrade from each earlier revision, and after a backup is restored."""

import json
import subprocess
from pathlib import Path

import pytest
from alembic import command
from alembic.script import ScriptDirectory

from claimdesk.records.documents import Document
from claimdesk.settings import load_settings
from claimdesk_cli.launcher.programs import installed_postgres
from claimdesk_db.accounts import users
from claimdesk_db.database import Database
from claimdesk_db.desk import history
from claimdesk_db.reports import changes, exports
from claimdesk_db.schema import migrations
from support import a_verdict, add, claims_of, count, missing, query, review, store_verdict

HEAD, *EARLIER = (script.revision for script in ScriptDirectory(str(Path(migrations.__file__).parent)).walk_revisions())


def exported(database):
    return [json.loads(line) for line in b"".join(exports.json_lines(database, "")).splitlines()]


@pytest.mark.parametrize("revision", EARLIER)
def test_a_filled_database_is_upgraded_whole(unmigrated_url, revision):
    database = Database(unmigrated_url)
    with database.transaction() as connection:
        command.upgrade(migrations.alembic_config(connection), revision)
        connection.exec_driver_sql((Path(__file__).parent / "filled" / f"{revision}.sql").read_text())
    migrations.migrate(database, load_settings())
    assert migrations.check(database) == HEAD
    reviewed, waiting = exported(database)
    assert (reviewed["verdict"], reviewed["appearances"], reviewed["sources"]) == ("REFUTED", 2, ["old.csv"])
    assert (reviewed["state"], reviewed["review"]["rating"], reviewed["review"]["label"]) == (
        "draft",
        "False",
        "REFUTED",
    )
    assert reviewed["evidence"][0]["text"] == "The Moon is made of rock."
    assert (waiting["state"], waiting["verdict"], count(database, "job")) == ("open", None, 1)
    with database.transaction() as connection:
        assert [(user.name, user.role) for user in users.everyone(connection)] == [
            ("ann", "editor"),
            ("ben", "checker"),
        ]
        assert [event.kind for event in history.of(connection, 1)] == ["reviewed"]
    assert add(database, Document("The Moon is made of cheese.", id="1")) == 0
    assert claims_of(database, Document("The Moon is made of cheese.", id="3")) == [1]


def test_a_dump_restores_whole_and_its_changes_can_be_followed(database, unmigrated_url, tmp_path):
    programs = max(installed_postgres(), default=None) or missing("There is no pg_dump.")
    store_verdict(database, *claims_of(database, "The Moon is made of cheese."), a_verdict())
    review(database, 1, approve=True)
    query(database, "UPDATE claim SET changed = changed + 1000000000")  # as on a server that has run for long
    url = database.engine.url.set(drivername="postgresql").render_as_string()
    subprocess.run([programs / "pg_dump", "--format=custom", "--file", tmp_path / "dump", url], check=True)
    subprocess.run([programs / "pg_restore", "--no-owner", "--dbname", unmigrated_url, tmp_path / "dump"], check=True)
    restored = Database(unmigrated_url)
    migrations.migrate(restored, load_settings())
    assert exported(restored) == exported(database)
    with restored.transaction() as connection:
        assert changes.since(connection, "7-999999999999-1", 10).changed == [1]
