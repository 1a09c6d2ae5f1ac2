import re
from dataclasses import replace
from datetime import UTC, datetime

from claimdesk.detect.chosen import chosen_claim
from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Deletion, Document
from claimdesk_db.desk import claims, history, repeats, rewording, triage
from claimdesk_db.ingest import appearance_counts, detections, documents, erasure, purging
from claimdesk_db.jobs import queues
from claimdesk_db.stories import summaries
from support import a_verdict, add, claims_of, count, lease, query, review, run, store_verdict, user, write_rows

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


def a_post(id, text, account="did:plc:ann"):
    return Document(
        text,
        f"at://{account}/app.bsky.feed.post/{id}",
        "ann.example",
        url=f"https://a.example/{id}",
        platform="bluesky",
    )


def store_sentences(database, *posts):
    """Each sentence is a claim."""
    add(database, *posts)
    taken = lease(database, budget=100_000)
    with database.transaction() as connection:
        found = [
            (stored, Detection(True, tuple(map(as_claim, re.finditer(r"\w[^.]*\.", stored.text)))))
            for stored in documents.texts(connection, queues.finish(connection, taken))
        ]
        detections.store_claims(connection, found, taken.priority)
    return dict(query(database, "SELECT text, id FROM claim"))


def as_claim(sentence):
    return DetectedClaim(sentence[0], *sentence.span(), 0.9, 0.5, False)


def holds(database, words):
    """The tables in which these words stand anywhere."""
    tables = query(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return [table for (table,) in tables if count(database, f"{table} AS whole WHERE whole::text ILIKE '%{words}%'")]


def purge(database):
    return purging.purge(database, datetime.now(UTC))


def test_of_deleted_posts_only_the_words_that_a_review_cites_stay(database):
    first, linked, other, late = (a_post(n, f"Zoë lives at {n} Secret Street 🏠. {POST.text}") for n in range(4))
    id = store_sentences(database, first, linked, other)[POST.text]
    review(database, id, links=(linked.url,))
    store_sentences(database, late)
    for post in (late, first, other, linked, first):
        delete(database, post.id)
    with database.transaction() as connection:
        seen = [(one.url, one.marked, one.deleted) for one in claims.appearances(connection, id, 10, 10)]
    assert seen == [(first.url, POST.text, True), (linked.url, POST.text, True)]
    assert (holds(database, "secret street"), query(database, "SELECT appearances FROM claim")) == ([], [(2,)])


def test_a_deleted_post_in_other_words_goes_though_it_repeats_a_reviewed_claim(database):
    ann, (original, repeat) = user(database), claims_of(database, "Cheese is what the Moon is.", POST)
    with database.transaction() as connection:
        repeats.mark(connection, repeat, original, ann)
    review(database, original)
    delete(database)
    assert (holds(database, "made of"), query(database, "SELECT appearances FROM claim")) == ([], [(1,)])


def test_an_upgrade_erases_the_deleted_post_that_the_release_had_kept(upgraded):
    assert holds(upgraded, "cousin Jo") == []
    assert query(upgraded, "SELECT appearances, state FROM claim WHERE id = 11") == [(4, "published")]


def test_recorded_changes_to_accounts_are_obeyed(database, tmp_path):
    accounts = ("did:plc:gone", "did:plc:down", "did:plc:back")
    ids = store_sentences(database, *(a_post(1, f"A post of {account}.", account) for account in accounts))
    changes = [(0, "deleted"), (1, "takendown"), (2, "deactivated"), (2, None), (0, None)]
    events = [
        {"did": accounts[n], "time_us": 1, "kind": "account", "account": {"active": not status, "status": status}}
        for n, status in changes
    ]
    for some in (events[:3], events[3:]):
        assert run("ingest", write_rows(tmp_path / "events.jsonl", some)).returncode == 0
    with database.transaction() as connection:
        seen = {one.marked: one.hidden for id in ids.values() for one in claims.appearances(connection, id, 1, 0)}
    assert (seen, holds(database, "gone")) == ({"A post of did:plc:down.": True, "A post of did:plc:back.": False}, [])


def test_purge_keeps_of_a_reviewed_claims_posts_only_those_that_are_cited(database):
    posts = [a_post(n, POST.text) for n in range(4)]
    id = store_sentences(database, *posts)[POST.text]
    review(database, id, first_appearance=posts[2].url, approve=True)
    assert purge(database) == 2
    assert query(database, "SELECT url FROM revision ORDER BY id") == [(posts[0].url,), (posts[2].url,)]


def test_a_dismissal_outlives_a_purge_and_its_text_does_not(database):
    texts = ("Pigs fly.", "Pigs can fly.", "Cows fly.")
    ann, (dismissed, repeat, restored) = user(database), claims_of(database, *texts)
    with database.transaction() as connection:
        repeats.mark(connection, repeat, dismissed, ann)
        triage.dismiss(connection, [dismissed, restored], ann)
        triage.restore(connection, [restored], ann)
    for _ in range(2):
        assert (purge(database), holds(database, " fly")) == (3, [])
        dismissed, *_ = claims_of(database, *texts)
        states = dict(query(database, "SELECT text, state FROM claim"))
        assert [states[text] for text in texts] == ["dismissed", "dismissed", "open"]
    with database.transaction() as connection:
        assert [(event.kind, event.name) for event in history.of(connection, dismissed)] == [("dismissed", "ann")]


def test_a_viral_claim_is_counted_once_in_a_purge_and_not_for_each_batch(database, monkeypatch):
    claims_of(database, *(replace(POST, id=str(n)) for n in range(40)), source="old")
    cutoff = datetime.now(UTC)
    claims_of(database, *(replace(POST, id=f"new {n}") for n in range(6)), source="new")
    recounted, recount = [], appearance_counts.recount
    monkeypatch.setattr(appearance_counts, "recount", lambda c, ids: recounted.extend(ids) or recount(c, ids))
    refreshed, refresh = [], summaries.refresh
    monkeypatch.setattr(summaries, "refresh", lambda c, ids: refreshed.extend(ids) or refresh(c, ids))
    monkeypatch.setattr(purging, "BATCH", 4)
    monkeypatch.setattr(erasure, "MAX_RECOUNTED", 3)
    assert purging.purge(database, cutoff) == 40
    assert (refreshed, query(database, "SELECT appearances FROM story")) == ([1], [(6,)])
    delete(database, "new 0")
    assert query(database, "SELECT appearances FROM story") == [(5,)]
    assert (recounted, query(database, "SELECT appearances, sources FROM claim")) == ([1], [(5, ["new"])])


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


def test_purge_takes_the_old_and_never_what_a_review_cites(database):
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
