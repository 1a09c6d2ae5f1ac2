"""What users stored opens whole after an upgrade from the released revision."""

import json
from datetime import UTC, datetime

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from claimdesk.records.documents import Document
from claimdesk.settings import load_settings
from claimdesk_dashboard.exports.formats import FORMATS
from claimdesk_db import schema
from claimdesk_db.accounts import users
from claimdesk_db.database import Database
from claimdesk_db.desk import history, newsroom
from claimdesk_db.ingest import matches, sources
from claimdesk_db.jobs import queues
from claimdesk_db.schema import migrations
from support import ROOT, add, claims_of, count, json_lines, query

RELEASED = ROOT / "tests/released"
TOKEN = "claimdesk_1JoOGhapFt0zVGG69TXq2lf91GbzeH9jew6dG_zBbAk"
REVIEWED = (2, 4, 7, 11, 17, 22)

DEFINITIONS = """
SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, is_identity, column_default,
    generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public'
UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
UNION SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
UNION SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
"""


def exported(database):
    return json_lines(b"".join(FORMATS["jsonl"].write(database, "")).decode())


def known_part(now, before):
    """`now`, without the fields that have been added since `before`."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {name: known_part(now.get(name), value) for name, value in before.items()}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(known_part, now, before))
    return now


def test_the_first_migration_builds_the_released_tables(unmigrated_url, released_url):
    built = Database(unmigrated_url)
    with built.transaction() as connection:
        command.upgrade(migrations.alembic_config(connection), "0002")
    assert set(query(built, DEFINITIONS)) == set(query(Database(released_url), DEFINITIONS))


def test_an_upgrade_reaches_the_declared_tables(upgraded):
    with upgraded.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_an_upgrade_keeps_every_review_and_verdict(upgraded):
    before = {row["id"]: row for row in json_lines((RELEASED / "0002-export.jsonl").read_text())}
    now = {row["id"]: row for row in exported(upgraded)}
    for id in (*REVIEWED, 3, 20, 21, 23, 24):
        kept = {name: before[id][name] for name in ("claim", "verdict", "evidence", "state", "review", "published")}
        assert known_part(now[id], kept) == kept
    assert (now[3]["assignee"], now[13]["repeat_of"], now[19]["repeat_of"]) == ("ben", 11, 24)
    assert (count(upgraded, "review"), count(upgraded, "verdict WHERE claim_id = 11")) == (8, 2)


def test_an_upgrade_keeps_what_was_published(upgraded):
    def published(text):
        return [(r["author"], r["claimReviewed"], r["reviewRating"]["alternateName"], r["reviewBody"]) for r in text]

    now = json.loads(b"".join(FORMATS["claimreview"].write(upgraded, "https://desk.example")))
    assert [r.get("url") for r in now] == ["https://harbour.example/sydney", None, "https://harbour.example/mmr"]
    assert not any("author" in r["itemReviewed"] for r in now)  # no editor approved a name
    assert published(now) == published(json.loads((RELEASED / "0002-claimreview.json").read_text()))


def test_an_upgrade_keeps_the_desk_and_its_people(upgraded):
    with upgraded.transaction() as connection:
        everyone = [(user.name, user.is_editor, user.revoked) for user in users.everyone(connection)]
        assert everyone == [("ann", True, False), ("ben", False, False), ("cal", False, True), ("dee", False, False)]
        assert users.by_password(connection, "ben", "another pass phrase").name == "ben"
        assert users.by_api_token(connection, TOKEN).name == "ann"
        assert newsroom.read(connection).publisher == "Harbour Checks"
        assert [event.kind for event in history.of(connection, 4)] == ["reviewed", "returned"]
        assert [found.publisher for found in matches.factchecks_for(connection, 22)] == ["Example Checks"]


def test_an_upgrade_keeps_the_sources_and_the_work(upgraded):
    with upgraded.transaction() as connection:
        assert {source.kind for source in sources.summaries(connection)} == {"feed", "bluesky", "mastodon"}
        assert queues.retry(connection) == 2
    assert query(upgraded, "SELECT cursor FROM source WHERE kind = 'bluesky'") == [(123456,)]
    waiting = {("detection", 27), ("detection", 29), ("verification", 26), ("verification", 27)}
    assert waiting <= set(query(upgraded, "SELECT stage, subject FROM job"))


def test_what_was_stored_or_deleted_before_an_upgrade_is_known_after_it(upgraded):
    text, time = "The Berlin Wall fell in November 1989.", datetime(2026, 12, 9, 9, tzinfo=UTC)
    stored = Document(text, "post-9", "@histories", time, "https://social.example/9")
    deleted = Document("It is back.", "at://did:plc:ann/app.bsky.feed.post/2", platform="bluesky")
    assert add(upgraded, stored, deleted) == 0
    query(upgraded, "DELETE FROM job")
    assert claims_of(upgraded, Document(text, "another post")) == [21]


def test_an_upgrade_takes_the_key_out_of_a_feeds_name(released_url):
    database, name = Database(released_url), "news.example/private/f00dfacef00d"
    address = json.dumps({"url": f"https://{name}"})
    query(
        database, "UPDATE source SET name = :name, options = :address WHERE kind = 'feed'", name=name, address=address
    )
    query(database, "UPDATE revision SET source = :name WHERE source = 'Harbour news'", name=name)
    query(database, "UPDATE claim SET sources = ARRAY[:name] WHERE id = 15", name=name)
    migrations.migrate(database, load_settings())
    everywhere = (
        "SELECT name FROM source UNION ALL SELECT source FROM revision UNION ALL SELECT unnest(sources) FROM claim"
    )
    assert [name for (name,) in query(database, everywhere) if "private" in name] == ["news.example/private/***"] * 3
