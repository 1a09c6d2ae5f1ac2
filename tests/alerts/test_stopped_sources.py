from datetime import timedelta

import pytest

from claimdesk_db.alerts import lookout
from claimdesk_db.ingest import sources
from support import query, user


@pytest.fixture(autouse=True)
def feed(database):
    user(database)
    user(database, "ben")
    with database.transaction() as connection:
        sources.add(connection, "news", "feed", {"url": "https://news.example/feed"})


def told_after(database, *minutes, running=True, problem=None):
    """Look after each of these many minutes, and return who has been told what."""
    held = "now() + interval '1 minute'" if running else "NULL"
    query(database, f"UPDATE source SET held_until = {held}, problem = :problem", problem=problem)
    for passed in minutes:
        query(database, "UPDATE lookout SET looked_at = looked_at - :time", time=timedelta(minutes=passed))
        for name, since in query(database, "SELECT key, value FROM lookout, jsonb_each_text(sources)"):
            earlier = "to_jsonb(CAST(:since AS timestamptz) - :time)"
            if since:
                update = f"UPDATE lookout SET sources = sources || jsonb_build_object(CAST(:name AS text), {earlier})"
                query(database, update, name=name, since=since, time=timedelta(minutes=passed))
        with database.transaction() as connection:
            assert lookout.look(connection)
    return query(database, "SELECT desk_user_id, details ->> 'problem' FROM inbox JOIN alert ON alert.id = alert_id")


def test_the_editors_hear_once_each_time_that_a_source_stays_stopped(database):
    assert told_after(database, 1, 3, problem="The server answered 500.") == []
    assert told_after(database, 3, 3, 3, problem="The server answered 500.") == [(1, "The server answered 500.")]
    told_after(database, 1)
    assert told_after(database, 1, 3, 3, running=False)[1][1].startswith("No producer runs it")


def test_a_source_that_soon_mends_makes_no_alert(database):
    for _ in range(3):
        told_after(database, 1, 3, problem="The connection was lost.")
        assert told_after(database, 1) == []


def test_a_desk_that_was_off_for_the_night_blames_no_source(database):
    assert told_after(database, 1, 600, running=False) == []
