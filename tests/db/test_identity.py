import unicodedata
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimdesk.records.claims import Claim, DetectedClaim
from claimdesk.records.documents import Document
from claimdesk_db.ingest import identity, verdicts
from support import a_verdict, add, count, detect_whole_texts, query, store_verdict

POST = Document("The Moon is made of cheese.", id="1", platform="bluesky")


def key(text):
    return identity.claim_key(DetectedClaim(text, 0, 1, 1, 1, needs_context=False), "document")


def test_stored_keys_change_only_with_a_migration():
    row = Document("Text", "7", "ann", datetime(2026, 1, 2, tzinfo=UTC), "https://example.org")
    assert identity.digest(row) == "512eaec539eaa1b7a49b3125d096391c"
    assert identity.platform_key("bluesky", "7") == "102b6c9d9cdd676aaf57c1ba4c3c2ec5"
    assert key("Text") == "d9eb914c5176d321d8025da476604505"


@given(st.lists(st.text(min_size=1), min_size=1))
def test_white_space_and_composition_do_not_tell_claims_apart(words):
    assert key(" ".join(words)) == key(unicodedata.normalize("NFD", "\n  ".join(words)) + " ")


@given(st.text(), st.text(), st.text(), st.text())
def test_fields_cannot_run_into_each_other(id, author, other_id, other_author):
    same = identity.digest(Document("t", id, author)) == identity.digest(Document("t", other_id, other_author))
    assert same == ((id, author) == (other_id, other_author))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Vaccines cause autism.", "VACCINES CAUSE AUTISM!!! 😡"),
        ("The US has fifty states", "THE US HAS FIFTY STATES?"),
        ("People who smoke die young", "PEOPLE WHO SMOKE DIE YOUNG"),
        ("Norway's king is 90…", "norway’s king is 90"),
    ],
)
def test_case_closing_punctuation_and_emoji_do_not_tell_claims_apart(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Growth was -5%", "Growth was 5%"),
        ("Growth was 5%", "Growth was 5"),
        ("Growth was 1.5%", "Growth was 15%"),
        ("Russia attacked US", "Russia attacked us"),
        ("WHO approved the drug", "Who approved the drug"),
        ("The laser draws 5 mW", "The laser draws 5 MW"),
        ("Imports from Turkey doubled", "Imports from turkey doubled"),
    ],
)
def test_what_changes_the_meaning_tells_claims_apart(one, other):
    assert key(one) != key(other)


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["tax", "Rose", "café", "5%", "straße", "Leeds,"]), min_size=1), st.text(".!?… 🎉"))
def test_shouting_a_claim_keeps_its_key(words, ending):
    assert key(" ".join(words)) == key(" ".join(words).upper() + ending)


def test_two_speakers_of_one_document_share_no_claim_that_needs_context():
    said = DetectedClaim("Unemployment is 4%.", 0, 1, 1, 1, needs_context=True)
    keys = [identity.claim_key(replace(said, claimant=who), "document") for who in ("Quill", "Stroud", "Quill")]
    assert keys[0] == keys[2] != keys[1]


def test_released_claims_keep_their_ids_and_the_reviewed_one_gets_new_appearances(upgraded):
    alike = query(upgraded, "SELECT id, text, review_id, appearances FROM claim WHERE id IN (6, 17, 18) ORDER BY id")
    assert [bool(review_id) for _, _, review_id, _ in alike] == [False, True, False]
    query(upgraded, "DELETE FROM job")
    before = count(upgraded, "claim")
    add(upgraded, *(Document(text, id=f"new {id}") for id, text, _, _ in alike))
    detect_whole_texts(upgraded)
    assert count(upgraded, "claim") == before
    after = query(upgraded, "SELECT appearances FROM claim WHERE id IN (6, 17, 18) ORDER BY id")
    assert [now - was[3] for (now,), was in zip(after, alike, strict=True)] == [0, 3, 0]


def test_a_released_claim_that_needs_context_is_found_again_in_its_document(upgraded):
    rows = "SELECT claim.text, key::text, document_key::text FROM claim JOIN appearance ON claim_id = claim.id"
    ((text, stored, document),) = query(
        upgraded, f"{rows} JOIN revision ON revision.id = revision_id WHERE claim_id = 9"
    )
    again = DetectedClaim(text, 0, 1, 1, 1, needs_context=True)
    assert identity.claim_key(again, UUID(document).hex) == UUID(stored).hex


def test_the_same_moment_in_another_zone_is_the_same_row(database):
    noon = datetime(2026, 1, 2, 12, tzinfo=UTC)
    assert (
        add(database, Document("t", time=noon), Document("t", time=noon.astimezone(timezone(timedelta(hours=2))))) == 1
    )


def test_two_files_that_number_from_one_do_not_collide(database):
    assert add(database, Document("first", id="1"), Document("second", id="1"), Document("first", id="1")) == 2
    assert add(database, Document("second", id="1")) == 0
    assert count(database, "document") == count(database, "job") == 2


def test_an_edit_is_a_new_revision_and_a_replay_does_not_undo_it(database):
    add(database, POST)
    assert add(database, replace(POST, text="The Moon is made of rock.")) == 1
    assert add(database, POST) == 0
    current = "SELECT text FROM revision JOIN document ON key = document_key AND document.digest = revision.digest"
    assert query(database, current) == [("The Moon is made of rock.",)]
    detect_whole_texts(database)
    counts = dict(query(database, "SELECT text, appearances FROM claim"))
    assert counts == {"The Moon is made of cheese.": 0, "The Moon is made of rock.": 1}


def test_a_replay_and_an_edit_in_one_batch_leave_the_edit_current(database):
    add(database, POST)
    add(database, replace(POST, text="Edited."), POST)
    assert query(database, "SELECT text FROM revision JOIN document USING (digest)") == [("Edited.",)]


def test_a_claim_that_stands_alone_is_stored_once(database):
    add(database, *(Document("Mars has two moons.", id=str(n)) for n in range(500)))
    detect_whole_texts(database)
    assert [count(database, table) for table in ("claim", "appearance", "job")] == [1, 500, 1]
    assert query(database, "SELECT appearances FROM claim") == [(500,)]


def test_a_claim_that_leans_on_its_context_belongs_to_its_document(database):
    add(database, Document("He won.", id="1"), Document("He won.", id="2"))
    detect_whole_texts(database, needs_context=True)
    assert count(database, "claim") == 2


def test_a_claim_is_verified_again_only_under_another_corpus_or_model(database):
    add(database, POST)
    detect_whole_texts(database)
    store_verdict(database, 1, a_verdict(corpus="c1"))
    with database.transaction() as connection:
        assert verdicts.unverified(connection, [1], "m1", "c1") == {}
        assert verdicts.unverified(connection, [1], "m1", "c2") == {1: Claim(POST.text, language="en")}
        assert verdicts.unverified(connection, [1], "m2", "c1") == {1: Claim(POST.text, language="en")}
    store_verdict(database, 1, a_verdict(corpus="c2"))
    assert query(database, "SELECT corpus_version FROM verdict ORDER BY id") == [("c1",), ("c2",)]
    assert query(database, "SELECT verdict_id FROM claim") == [(2,)]


def test_text_that_postgres_refuses_is_replaced_one_for_one(database):
    add(database, Document("a\0b\ud83dc 🎉", id="\0", author="\udc00", url="x" * 10_000))
    assert query(database, "SELECT text FROM revision") == [("a b\ufffdc 🎉",)]


def test_a_text_that_was_saved_with_other_spacing_is_the_same_row(database):
    assert add(database, "One.\n\nTwo words.\n", "One. \r\n\r\nTwo\xa0words.") == 1


def test_a_claim_is_verified_as_of_its_documents_time(database):
    written = datetime(2024, 5, 1, tzinfo=UTC)
    add(database, replace(POST, time=written))
    detect_whole_texts(database)
    with database.transaction() as connection:
        assert verdicts.unverified(connection, [1], "m1", "c1") == {1: Claim(POST.text, written, language="en")}
