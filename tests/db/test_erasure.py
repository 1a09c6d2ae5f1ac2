from dataclasses import replace

from claimdesk.detect.chosen import chosen_claim
from claimdesk.records.documents import Deletion, Document
from claimdesk_db.desk import claims, repeats, rewording, triage
from claimdesk_db.ingest import erasure
from support import a_verdict, add, claims_of, count, query, review, run, store_verdict, user

POST = Document("The Moon is made of cheese.", id="1", platform="bluesky")


def delete(database, id="1"):
    with database.transaction() as connection:
        erasure.mark_deleted(connection, erasure.keys_of(connection, [Deletion("bluesky", id)]))


def test_a_deleted_post_loses_its_text_and_does_not_come_back(database):
    store_verdict(database, *claims_of(database, POST), a_verdict())
    ann = user(database)
    with database.transaction() as connection:
        triage.dismiss(connection, [1], ann)
    delete(database)
    assert add(database, POST) == 0
    assert [count(database, table) for table in ("revision", "claim", "verdict", "job", "document")] == [0, 0, 0, 0, 1]


def test_a_deleted_post_stays_if_a_review_rests_on_it(database):
    review(database, *claims_of(database, POST))
    delete(database)
    with database.transaction() as connection:
        (seen,) = claims.appearances(connection, 1, 10, 10)
    assert (seen.marked, seen.deleted) == (POST.text, True)


def test_a_claim_that_another_post_holds_stays_and_is_counted_anew(database):
    claims_of(database, POST, replace(POST, id="2"))
    delete(database)
    assert query(database, "SELECT appearances FROM claim") == [(1,)]


def test_a_rewording_goes_with_its_post_unless_it_was_reviewed(database):
    ann, ids = user(database), claims_of(database, POST, Document("Mars is red.", id="2", platform="bluesky"))
    with database.transaction() as connection:
        _, kept = (rewording.reword(connection, id, ann, chosen_claim(f"Wording {n}.")) for n, id in enumerate(ids))
    review(database, kept)
    delete(database, "1")
    delete(database, "2")
    assert sorted(query(database, "SELECT text FROM claim")) == [("Mars is red.",), ("Wording 1.",)]


def test_the_repeats_of_an_erased_claim_return_to_the_queue(database):
    ann, (original, repeat) = user(database), claims_of(database, POST, "Cheese is what the Moon is.")
    with database.transaction() as connection:
        repeats.mark(connection, repeat, original, ann)
    delete(database)
    assert query(database, "SELECT id, state, appearances FROM claim") == [(repeat, "open", 1)]


def test_purge_takes_the_old_and_never_what_a_review_rests_on(database):
    ann, (_, reviewed, assigned, _) = user(database), claims_of(database, "Old.", "Reviewed.", "Assigned.", "Shared.")
    review(database, reviewed)
    with database.transaction() as connection:
        triage.take(connection, [assigned], ann)
    query(database, "UPDATE revision SET received_at = now() - interval '40 days'")
    claims_of(database, Document("Shared.", id="new"))
    add(database, "Queued.")
    query(database, "UPDATE revision SET received_at = now() - interval '40 days' WHERE text = 'Queued.'")
    assert run("purge", "--older-than", 30, "--dry-run").stdout == "Would erase 2 documents.\n"
    assert count(database, "revision") == 6
    assert run("purge", "--older-than", 30).stdout == "Erased 2 documents.\n"
    assert dict(query(database, "SELECT text, appearances FROM claim")) == {
        "Reviewed.": 1,
        "Assigned.": 1,
        "Shared.": 1,
    }
    assert count(database, "document") == 4
