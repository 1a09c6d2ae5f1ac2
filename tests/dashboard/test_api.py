import shutil
import subprocess

import httpx
import pytest
from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from claimdesk.records.documents import Deletion, Document
from claimdesk_dashboard.app import create_app
from claimdesk_db.accounts import users
from claimdesk_db.desk import triage
from claimdesk_db.ingest import erasure
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Stage
from support import a_verdict, add, claims_of, count, detect_whole_texts, lease, missing, query, store_verdict, user


def with_token(app, database, name):
    owner, client = user(database, name), app.test_client()
    with database.transaction() as connection:
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {users.new_api_token(connection, owner, 'test')}"
    return client


@pytest.fixture
def api(app, database):
    return with_token(app, database, "ann")


def test_the_description_is_valid_and_has_every_route(app, api):
    description = api.get("/api/openapi.json").json
    validate(description)
    routes = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith(("/api/v1", "/metrics"))]
    assert len(description["paths"]) == len(routes)


def test_a_generated_client_reads_and_reviews_claims(app, api, database, claim, tmp_path, monkeypatch):
    generator = shutil.which("openapi-python-client") or missing("openapi-python-client is not installed.")
    (tmp_path / "openapi.json").write_text(api.get("/api/openapi.json").text)
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    options = ["--path", "openapi.json", "--config", "config.yaml", "--meta", "none", "--output-path", "generated"]
    made = subprocess.run([generator, "generate", *options, "--fail-on-warning"], cwd=tmp_path, capture_output=True)
    assert made.returncode == 0, made.stdout + made.stderr
    monkeypatch.syspath_prepend(tmp_path)
    from generated import AuthenticatedClient, models
    from generated.api.claims import list_changes, list_claims, read_claim, review_claim
    from generated.api.system import list_ratings

    token, transport = api.environ_base["HTTP_AUTHORIZATION"].split()[1], httpx.WSGITransport(app)
    client = AuthenticatedClient("http://localhost", token, httpx_args={"transport": transport})
    (listed,) = list_claims.sync(client=client).claims
    assert (listed.verdict, listed.evidence[0].title) == ("REFUTED", "Moon")
    rating = next(rating.name for rating in list_ratings.sync(client=client).ratings if rating.means == listed.verdict)
    review_claim.sync(listed.id, client=client, body=models.NewReview(rating=rating))
    assert read_claim.sync(listed.id, client=client).review.rating == "False"
    assert list_changes.sync(client=client).claims[0].review.evidence[0].bearing == "against"


@pytest.mark.parametrize("document", [{"text": " \n"}, {"text": ""}, {"text": "Mars is red.", "autor": "Ann"}])
def test_empty_text_and_unknown_fields_are_refused(api, database, document):
    assert api.post("/api/v1/documents", json=document).status_code == 422
    assert api.post("/api/v1/documents/bulk", json={"documents": [document]}).status_code == 422
    assert count(database, "revision") == 0


def test_changes_report_a_failure_and_its_retry(api, database):
    claims_of(database, "Poison.")
    cursor = api.get("/api/v1/claims/changes").json["cursor"]
    query(database, "UPDATE job SET attempts = 3")
    last_try = lease(database, Stage.VERIFICATION)
    for change, error in (
        (lambda c: queues.fail(c, last_try, "ValueError: no"), "ValueError: no"),
        (queues.retry, None),
    ):
        with database.transaction() as connection:
            change(connection)
        found = api.get(f"/api/v1/claims/changes?cursor={cursor}").json
        cursor = found["cursor"]
        assert [claim["error"] for claim in found["claims"]] == [error]


def test_a_review_names_its_claimant_and_can_be_withdrawn(api, claim):
    named = {"rating": "False", "claimant": "Dairy Board", "claim_date": "2026-03-01"}
    assert api.post("/api/v1/claims/1/reviews", json=named).status_code == 422
    saved = api.post("/api/v1/claims/1/reviews", json=named | {"claimant_kind": "organisation"}).json["review"]
    assert saved.items() >= named.items()
    assert api.post("/api/v1/claims/1/withdrawal", json={"review": 1}).json["state"] == "open"
    assert api.post("/api/v1/claims/1/approval", json={"review": 1}).status_code == 409


def test_a_document_is_followed_to_its_verdict(api, database):
    sent = {"text": "Mars has two\ud83d moons.", "id": 2**70, "time": "2 Jan 2026 10:00", "source": "cms"}
    accepted = api.post("/api/v1/documents", json=sent)
    assert (accepted.status_code, api.post("/api/v1/documents", json=sent).json["duplicate"]) == (202, True)
    assert query(database, "SELECT given_id, source, priority FROM revision, job") == [(str(2**70), "cms", 1)]
    path = f"/api/v1/documents/{accepted.json['key']}"
    assert api.get(path).json["state"] == "waiting"
    detect_whole_texts(database)
    assert api.get(path).json["state"] == "waiting"
    store_verdict(database, 1, a_verdict())
    done = api.get(path).json
    assert (done["state"], done["claims"][0]["verdict"], done["claims"][0]["end"]) == ("done", "REFUTED", 20)


def test_bulk_is_stored_whole_or_not_at_all_and_names_the_bad_row(api, database):
    refused = api.post("/api/v1/documents/bulk", json={"documents": [{"text": "one"}, {"text": 5}]})
    assert (refused.status_code, list(refused.json["detail"]["json"])) == (422, ["documents.1.text"])
    stored = api.post("/api/v1/documents/bulk", json={"documents": [{"text": "one"}, {"text": "one"}]}).json
    assert (stored["accepted"], stored["duplicates"], count(database, "job WHERE priority = 0")) == (1, 1, 1)


def test_bulk_is_turned_away_while_the_backlog_is_full(database, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_MAX_BACKLOG", "1")
    add(database, "one", "two")
    response = with_token(create_app(), database, "ann").post("/api/v1/documents/bulk", json={"documents": []})
    assert (response.status_code, response.headers["Retry-After"]) == (503, "30")


@pytest.mark.parametrize(
    "path", ["documents/x", f"documents/{'0' * 32}", "claims/9", "claims?after=x", "claims/changes?cursor=x", "x"]
)
def test_errors_are_json_with_a_message(api, path):
    response = api.get(f"/api/v1/{path}")
    assert response.status_code in (404, 422)
    assert response.json["message"]


def test_claims_come_a_page_at_a_time(api, database):
    claims_of(database, "One.", "Two.", "Three.")
    first = api.get("/api/v1/claims?limit=2&state=open&hours=1").json
    second = api.get(f"/api/v1/claims?limit=2&after={first['next']}").json
    assert ([claim["id"] for claim in first["claims"] + second["claims"]], second["next"]) == ([3, 2, 1], None)


def test_a_review_is_approved_by_an_editor_and_corrected_knowingly(app, api, database, claim):
    checker = with_token(app, database, "ben")
    assert checker.post("/api/v1/claims/1/reviews", json={"rating": "False"}).json["state"] == "draft"
    assert checker.post("/api/v1/claims/1/approval", json={"review": 1}).status_code == 403
    assert api.post("/api/v1/claims/1/approval", json={"review": 1}).json["published"]["reviewer"] == "ben"
    correction = {"rating": "True", "correction": "It is cheese."}
    assert checker.post("/api/v1/claims/1/reviews", json=correction).status_code == 409
    assert checker.post("/api/v1/claims/1/reviews", json={"rating": "True", "replaces": 1}).status_code == 422
    checker.post("/api/v1/claims/1/reviews", json=correction | {"replaces": 1})
    stored = api.get("/api/v1/claims/1").json
    assert (stored["review"]["rating"], stored["published"]["rating"]) == ("True", "False")


def test_changes_miss_nothing_that_commits_late(api, database):
    slow, quick, gone = claims_of(database, "Slow.", "Quick.", Document("Gone.", id="1", platform="bluesky"))
    cursor, ann = "", user(database)

    def changes():
        nonlocal cursor
        found = api.get(f"/api/v1/claims/changes?cursor={cursor}").json
        cursor = found["cursor"]
        return [claim["id"] for claim in found["claims"]], found["erased"]

    assert (changes(), changes()) == (([1, 2, 3], []), ([], []))
    with database.transaction() as connection:
        triage.dismiss(connection, [slow], ann)
        assert api.post("/api/v1/claims/triage", json={"action": "take", "ids": [quick]}).json == {"changed": [quick]}
        assert changes() == ([], [])
    with database.transaction() as connection:
        erasure.mark_deleted(connection, erasure.keys_of(connection, [Deletion("bluesky", "1")]))
    assert changes() == ([slow, quick], [gone])


def test_metrics_give_each_queues_backlog_and_its_age(api, database):
    add(database, "one", "two")
    query(database, "UPDATE job SET created_at = now() - interval '100 seconds'")
    samples = (
        sample for family in text_string_to_metric_families(api.get("/metrics").text) for sample in family.samples
    )
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert (values["claimdesk_backlog_jobs", "detection"], values["claimdesk_backlog_jobs", "verification"]) == (2, 0)
    assert values["claimdesk_backlog_age_seconds", "detection"] >= 100
