from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs import queues
from support import add, count, lease, query


def detect_as(database, language, skipped=False):
    taken = lease(database)
    with database.transaction() as connection:
        (stored,) = documents.texts(connection, queues.finish(connection, taken))
        claims = () if skipped else (DetectedClaim(stored.text, 0, len(stored.text), 0.9, 0.5, False),)
        detections.store_claims(connection, [(stored, Detection(False, claims, language, skipped))], taken.priority)


def read_again(database, *languages):
    with database.transaction() as connection:
        return documents.read_again(connection, languages)


def test_what_was_skipped_is_read_once_its_language_is_on(database):
    add(database, "Madrid es la capital de España.")
    detect_as(database, "es", skipped=True)
    assert [read_again(database, "en", code) for code in ("pt", "es", "es")] == [0, 1, 0]
    detect_as(database, "es")
    assert query(database, "SELECT language, english, skipped FROM revision") == [("es", False, False)]
    assert query(database, "SELECT language FROM claim") == [("es",)]


def test_after_an_upgrade_what_was_not_english_is_read_once_any_other_language_is_on(upgraded):
    not_english = count(upgraded, "revision WHERE NOT english")
    assert query(upgraded, "SELECT DISTINCT language FROM claim") == [("en",)]
    assert read_again(upgraded, "en") == 0
    assert read_again(upgraded, "en", "fr") == not_english > 0
