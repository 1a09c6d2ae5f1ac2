from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.records.claims import DetectedClaim, Detection, Stance, Topic
from claimdesk.records.documents import Deletion, Document
from claimdesk_db.desk import repeats, rewording
from claimdesk_db.ingest import detections, documents, emphasis, erasure
from claimdesk_db.jobs import queues
from claimdesk_db.reports import tallies
from claimdesk_db.schema.claims import appearance
from support import add, count, lease, query, user

MARCH, APRIL = datetime(2026, 3, 1, tzinfo=UTC), datetime(2026, 4, 1, tzinfo=UTC)


def say(database, text, time=None, **fields):
    """Store a post that is one claim."""
    add(database, Document(text, id=str(count(database, "document") + 1), platform="bluesky", time=time))
    taken = lease(database)
    with database.transaction() as connection:
        (stored,) = documents.texts(connection, queues.finish(connection, taken))
        found = Detection(True, (DetectedClaim(text, 0, len(text), 0.9, 0.9, False, **fields),))
        detections.store_claims(connection, [(stored, found)], taken.priority)


def delete(database, id):
    with database.transaction() as connection:
        erasure.mark_deleted(connection, erasure.keys_of(connection, [Deletion("bluesky", id)]))


def order(database):
    return [
        text
        for (text,) in query(database, "SELECT text FROM story JOIN claim ON claim.id = lead_id ORDER BY rank DESC")
    ]


def watched(database):
    return {text for (text,) in query(database, "SELECT text FROM claim WHERE watched")}


def test_priority_outranks_a_few_repeats_and_a_later_arrival(database):
    say(database, "harm", priority=0.9)
    for _ in range(5):
        say(database, "profit", priority=0.1)
    assert order(database) == ["harm", "profit"]


def test_a_topics_weight_reranks_stored_claims_and_those_to_come(database):
    say(database, "cure", priority=0.8, topic=Topic.HEALTH)
    say(database, "goal", priority=0.5, topic=Topic.SPORT)
    changes = query(database, "SELECT changed FROM claim ORDER BY id")
    with database.transaction() as connection:
        emphasis.weigh_topics(connection, {Topic.SPORT: 2})
    assert query(database, "SELECT changed FROM claim ORDER BY id") == changes
    say(database, "foul", priority=0.45, topic=Topic.SPORT)
    assert order(database) == ["goal", "foul", "cure"]


@pytest.mark.parametrize("weight", [-1, 2.5, float("nan")])
def test_a_weight_out_of_range_is_refused(database, weight):
    with database.transaction() as connection, pytest.raises(BadInput, match="from 0 to 2"):
        emphasis.weigh_topics(connection, {Topic.SPORT: weight})


def test_a_watched_speaker_is_known_by_any_form_of_the_name(database):
    speakers = {"a": "Quill", "b": "Senator Mara Quill", "c": "Tom Quill", "d": "McQuill", "e": None, "f": "@ada_1"}
    for text, speaker in speakers.items():
        say(database, text, claimant=speaker)
    with database.transaction() as connection:
        emphasis.watch(connection, [" mara  quill", "", "ADA_1"])
        assert set(connection.scalars(select(appearance.c.claim_id).where(emphasis.said_by("Mara Quill")))) == {1, 2}
    say(database, "e", claimant="Mara Quill")
    assert watched(database) == set(order(database)[:4]) == {"a", "b", "e", "f"}
    with database.transaction() as connection:
        emphasis.watch(connection, [])
    assert watched(database) == set()


def test_a_claim_is_watched_while_a_watched_speaker_makes_it_or_a_repeat(database):
    ann = user(database)
    say(database, "original")
    say(database, "repeat", claimant="Quill")
    with database.transaction() as connection:
        emphasis.watch(connection, ["Quill"])
        repeats.mark(connection, 2, 1, ann)
    assert watched(database) == {"original", "repeat"}
    delete(database, "2")
    assert watched(database) == set()


def test_a_claim_has_the_time_and_claimant_of_its_first_remaining_appearance(database):
    say(database, "text", MARCH, claimant="Quill")
    say(database, "Text!", APRIL, claimant="Stroud")
    assert query(database, "SELECT time, claimant FROM claim") == [(MARCH, "Quill")]
    delete(database, "1")
    assert query(database, "SELECT time, claimant FROM claim") == [(APRIL, "Stroud")]


def test_someone_who_denies_a_claim_is_not_its_claimant(database):
    say(database, "text", claimant="Quill", stance=Stance.DENIES)
    assert query(database, "SELECT claimant FROM claim") == [(None,)]


def test_a_rewording_keeps_the_priority_topic_time_and_claimant(database):
    ann = user(database)
    say(database, "text", MARCH, claimant="Quill", priority=0.2, topic=Topic.CRIME)
    with database.transaction() as connection:
        rewording.reword(connection, 1, ann, chosen_claim("Other words"))
    assert query(database, "SELECT priority, topic, time, claimant FROM claim") == [(0.2, "crime", MARCH, "Quill")] * 2


def test_a_chosen_passage_is_counted_as_a_claim_and_not_as_a_document(database, monkeypatch):
    say(database, "Mars is red and small")
    tallied = []
    monkeypatch.setattr(tallies, "add", lambda _, counts: tallied.append(counts))
    with database.transaction() as connection:
        (stored,) = documents.texts(connection, [1])
        detections.store_chosen(connection, stored, chosen_claim(stored.text, (0, 11)))
    assert tallied == [{"claims": 1}]


def days_old(database):
    rows = query(database, "SELECT text, date_part('epoch', now() - seen_at) / 86400 FROM claim")
    return {text: round(days) for text, days in rows}


def test_an_archive_ranks_by_harm_and_a_day_behind_the_news(database):
    say(database, "harm", datetime(2023, 5, 1, tzinfo=UTC), priority=0.9)
    say(database, "trivia", MARCH, priority=0.1)
    say(database, "news", priority=0.8)
    assert order(database) == ["news", "harm", "trivia"]


def test_an_old_post_that_arrives_today_does_not_lift_its_claim(database):
    say(database, "stale", MARCH)
    query(database, "UPDATE claim SET created_at = now() - interval '8 days', seen_at = now() - interval '9 days'")
    say(database, "stale", APRIL)
    assert days_old(database) == {"stale": 9}
    delete(database, "1")
    assert days_old(database) == {"stale": 9}


def test_a_post_dated_in_the_future_is_no_newer_than_now(database):
    say(database, "early", datetime(2999, 1, 1, tzinfo=UTC))
    assert query(database, "SELECT seen_at < now() + interval '1 minute' FROM claim") == [(True,)]


def test_a_recordings_cues_are_stored_with_its_text(database):
    add(database, Document("One. Two.", cues=((0, 1.5), (5, 62.0))), Document("No cues."))
    with database.transaction() as connection:
        stored = {text.text: text.document.cues for text in documents.texts(connection, [1, 2])}
    assert stored == {"One. Two.": ((0, 1.5), (5, 62.0)), "No cues.": ()}
