"""Research at the desk: its queue, its budget, the editors' lists and the claim's page, with the real models."""

import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from claimdesk import Document, Label
from claimdesk.settings import load_settings
from claimdesk_dashboard.app import create_app
from claimdesk_db.jobs import queues, rechecks
from claimdesk_db.jobs.queues import NetworkQueue, Priority, Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.research import requests
from claimdesk_workers import chores
from claimdesk_workers.network import NetworkProcess
from claimdesk_workers.research import WAITS, ResearchWork
from claimdesk_workers.stages import WORK
from outside import claim_review, outside
from pages import Tab
from support import a_verdict, claims_of, count, eventually, lease, query, store_verdict
from working import Loaded, work_off

__all__ = ["outside"]

FACT = "The Heron Bridge opened in 1932."
FALSE = "The Heron Bridge opened in 1975."
ARTICLE = f"The Heron Bridge is a road bridge over the river Tarn.\n{FACT}\nIt is built of granite from the hills."
SEARXNG = "searxng.test/search"


@pytest.fixture
def app(database, sample_corpus, outside, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_RESEARCH", "wikipedia,web")
    app = create_app()
    yield app
    app.extensions["claimdesk"].database.engine.dispose()


@pytest.fixture
def work(database, checker, app):
    """Works off these queues, in this order."""

    def work(*names, **settings):
        chosen = load_settings(**settings)
        for queue in names:
            if queue is NetworkQueue.RESEARCH:
                work_off(ResearchWork(chosen, database), database)
            else:
                work_off(WORK[queue](Loaded(chosen, checker), database), database)

    return work


@pytest.fixture
def researched(database, client, work):
    """A claim of the stream, whose Research button is pressed and whose jobs are done."""

    def researched(claim=FALSE, **settings):
        (id,) = claims_of(database, claim)
        work(Stage.VERIFICATION, **settings)
        Tab(client, f"/claims/{id}").press("Research")
        work(NetworkQueue.RESEARCH, Stage.VERIFICATION, **settings)
        return Tab(client, f"/claims/{id}")

    return researched


@contextmanager
def researching(database):
    settings = load_settings(poll_seconds=0.05)
    process = NetworkProcess(ResearchWork(settings, database), settings, database, Waker(None))
    process.start()
    yield
    process.stop()


def labels(database):
    return [label for (label,) in query(database, "SELECT label FROM verdict ORDER BY id")]


def research_jobs(database):
    return query(database, "SELECT subject, due - now() FROM job WHERE stage = 'research' ORDER BY subject")


def test_a_pasted_claim_goes_from_no_evidence_to_a_verdict_with_a_dated_link(tab, database, outside, work):
    outside.publish("office.test/bridge", ARTICLE, title="Bridges of the county", date="2026-03-04")
    outside.publish("blog.test/bridge", FALSE, title="<script>alert(1)</script>")
    outside.serve("en.wiki.test/w/api.php", lambda _: (answered.wait(), (503, {}, b""))[1])
    answered = threading.Event()
    tab.goto("/check")
    tab.get_by_label("A claim").fill(FALSE)
    tab.get_by_role("button", name="Check", exact=True).click()
    tab.wait_for_url("**/documents/*")
    work(Stage.DETECTION, Stage.VERIFICATION)
    expect(tab.locator("#live")).to_contain_text("Researching")
    tab.get_by_role("link", name=FALSE).first.click()
    expect(tab.locator("#machine")).to_contain_text("No evidence")
    tab.get_by_label("Rationale").fill("Typed while it searches")
    with researching(database):
        expect(tab.locator("#research-web")).to_contain_text(FACT)
        expect(tab.get_by_role("heading", name="Wikipedia Searching")).to_be_visible()
        answered.set()
        expect(tab.locator("#research-wikipedia")).to_contain_text("Failed")
    work(Stage.VERIFICATION)
    expect(tab.locator("#suggestion")).to_contain_text("Refuted")
    cited = tab.locator("#machine .against").first
    expect(cited.get_by_role("link")).to_have_attribute("href", outside.address("office.test/bridge"))
    expect(cited).to_contain_text("4 Mar 2026")
    expect(tab.locator("#research-web")).to_contain_text("<script>alert(1)</script>")
    tab.locator("#research-web").get_by_role("button", name="Add as context").last.click()
    expect(tab.locator("#own-evidence .evidence")).to_have_count(1)
    expect(tab.get_by_label("Rationale")).to_have_value("Typed while it searches")


def test_the_page_shows_the_queries_and_a_review_cites_what_was_found(database, outside, researched):
    outside.wiki["Heron Bridge"] = ARTICLE
    page = researched()
    assert "Searched for Heron Bridge, Heron Bridge opened 1975" in page.text("research-wikipedia")
    assert "It found nothing." in page.text("research-web")
    assert not page.page.get_element_by_id("live").get("data-waiting")
    page.fill(rating="False").press("Save review")
    ((cited, *_),) = (evidence for (evidence,) in query(database, "SELECT evidence FROM review"))
    assert (cited["text"], cited["date"], cited["provider"]) == (FACT, "2026-11-30", "wikipedia")


def test_a_provider_that_hangs_costs_the_stream_nothing(database, outside, work):
    outside.hang(SEARXNG)
    claims_of(
        database, *(f"The Heron Bridge opened in {year}." for year in range(1950, 1956)), priority=Priority.PERSON
    )
    work(Stage.VERIFICATION)
    with researching(database):
        eventually(lambda: len(outside.asked("searxng.test")) >= ResearchWork.threads)
        (id,) = claims_of(database, "The Eiffel Tower is in Paris.")
        work(Stage.VERIFICATION)
        assert query(database, "SELECT label FROM claim WHERE id = :id", id=id) == [("SUPPORTED",)]
        outside.ending.set()


def test_with_research_off_nothing_is_queued_and_there_is_no_button(database, outside, work, client, monkeypatch):
    (id,) = claims_of(database, FALSE, priority=Priority.PERSON)
    stale = Tab(client, f"/claims/{id}")
    monkeypatch.delenv("CLAIMDESK_RESEARCH")
    work(Stage.VERIFICATION)
    chores.do_all(database, Waker(None), load_settings())
    client.application.extensions["claimdesk"] = create_app().extensions["claimdesk"]
    assert "Research is off" in stale.press("Research").problem
    assert (stale.buttons("Research"), research_jobs(database), outside.requests) == ([], [], [])


def test_a_busy_provider_is_asked_again_when_it_says_and_the_others_are_not(
    database, outside, researched, work, client
):
    outside.publish("office.test/bridge", ARTICLE)
    working = outside.answers["searxng.test", "/search"]
    outside.serve(SEARXNG, (429, {"Retry-After": "900"}, b""))
    page = researched()
    assert "Failed" in page.text("research-web")
    assert "tried again at" in page.text("research")
    ((_, wait),) = research_jobs(database)
    assert timedelta(seconds=WAITS[-1]) < wait <= timedelta(seconds=900)
    outside.serve(SEARXNG, working)
    asked = len(outside.asked("en.wiki.test"))
    query(database, "UPDATE job SET due = now()")
    work(NetworkQueue.RESEARCH, Stage.VERIFICATION)
    assert (labels(database)[-1], len(outside.asked("en.wiki.test")), research_jobs(database)) == ("REFUTED", asked, [])


def test_a_failure_that_waiting_will_not_mend_is_a_failed_job_and_takes_no_evidence_away(
    database, outside, researched, work
):
    outside.publish("office.test/bridge", ARTICLE)
    page = researched()
    outside.serve(SEARXNG, (403, {}, b""))
    page.press("Research again")
    work(NetworkQueue.RESEARCH, Stage.VERIFICATION)
    assert "search.formats" in query(database, "SELECT error FROM job WHERE stage = 'research' AND due IS NULL")[0][0]
    assert labels(database)[-1] == "REFUTED"
    assert "Failed" in Tab(page.client, page.path).text("research-heading")


def test_a_new_model_or_corpus_keeps_what_research_found(database, outside, researched, work):
    outside.wiki["Heron Bridge"] = ARTICLE
    researched()
    query(database, "UPDATE verdict SET model_version = 'older'")
    claims_of(database, Document(FALSE, id="again"))
    work(Stage.VERIFICATION)
    assert labels(database) == ["UNSURE", "REFUTED", "REFUTED"]


def test_research_that_ends_during_its_claims_verification_is_still_judged(database, outside, work, checker):
    outside.wiki["Heron Bridge"] = ARTICLE
    (id,) = claims_of(database, FALSE)
    verification = WORK[Stage.VERIFICATION](Loaded(load_settings(), checker), database)
    verification.prepare()
    store = verification.compute(taken := lease(database, Stage.VERIFICATION))
    with database.transaction() as connection:
        requests.ask(connection, [id])
    work(NetworkQueue.RESEARCH)
    with database.transaction() as connection:
        store(connection, queues.finish(connection, taken))
    work(Stage.VERIFICATION)
    assert labels(database) == ["UNSURE", "REFUTED"]


def test_a_desk_with_no_corpus_works_on_research_alone(database, outside, researched, tmp_path):
    outside.wiki["Heron Bridge"] = ARTICLE
    assert "Refuted" in researched(corpus=tmp_path / "none").text("suggestion")


def test_the_site_that_a_claim_came_from_is_no_evidence_and_its_claimreview_is_kept(database, outside, researched):
    outside.publish("office.test/bridge", FALSE + ARTICLE)
    outside.publish("agency.test/other", "The Otter Tunnel is dry.", head=claim_review("The Otter Tunnel flooded."))
    page = researched(Document(FALSE, url=outside.address("office.test/speech")))
    assert (labels(database)[-1], "The claim came from this site." in page.text("research-web")) == ("UNSURE", True)
    assert query(database, "SELECT claim, rating FROM factcheck") == [("The Otter Tunnel flooded.", "False")]


def test_an_editor_who_blocks_a_site_takes_its_verdicts_back(database, outside, researched, work, client, ben):
    outside.publish("office.test/bridge", ARTICLE)
    page = researched()
    assert ben.get("/settings/sites").status_code == 403
    sites = Tab(client, "/settings/sites").fill(sites="example.org, not a site!").press("Trust")
    assert (sites.problem, sites["sites"]) == (
        "'site!' is not a site. Write its domain, such as example.org.",
        "example.org, not a site!",
    )
    assert "social media" in sites.fill(sites="m.facebook.com").press("Trust").problem
    assert "office.test" in sites.fill(sites="https://WWW.Office.test/any/page").press("Block").text("blocked")
    work(Stage.VERIFICATION)
    assert FACT not in Tab(client, page.path).text()
    sites.press("Remove", near="office.test")
    work(Stage.VERIFICATION)
    assert labels(database) == ["UNSURE", "REFUTED", "UNSURE", "REFUTED"]


def test_the_budget_goes_to_the_highest_unsure_claims_a_share_each_hour(database, app):
    claims_of(database, *(f"Claim number {n}." for n in range(6)))
    with database.transaction() as connection:
        ids = rechecks.best(connection, 6)
    for id in ids:
        store_verdict(database, id, a_verdict(Label.REFUTED if id == ids[0] else Label.UNSURE))

    def spent(budget, hours_later):
        query(database, "UPDATE research SET budgeted_at = budgeted_at - :h * interval '1 hour'", h=hours_later)
        chores.do_all(database, Waker(None), load_settings(research_budget=budget))
        return [ids.index(id) for (id,) in query(database, "SELECT claim_id FROM research ORDER BY budgeted_at")]

    assert [spent(0, 0), spent(2, 0), spent(2, 0), spent(2, 2), spent(2, 2)] == [[], [1], [1], [1, 2], [1, 2]]
    assert spent(2, 21) == [1, 2, 3]
    query(
        database, "UPDATE story_claim SET story_id = (SELECT story_id FROM story_claim WHERE claim_id = :id)", id=ids[3]
    )
    assert spent(100, 2) == [1, 2, 3], "the others are now wordings of a claim that was paid for"


def test_a_language_models_rationale_joins_the_draft_with_its_mark(outside, researched):
    outside.wiki["Heron Bridge"] = ARTICLE
    outside.replies["Finding"] = {"verdict": "REFUTED", "cited": [1], "rationale": "It opened in <b>1932</b>."}
    page = researched(**outside.llm).fill(rationale="Mine.").press("Add it to my rationale")
    assert page["rationale"] == "Mine.\n\n[Drafted by a language model] It opened in <b>1932</b>."


def test_a_broken_reply_is_a_failed_job(database, outside, researched):
    outside.wiki["Heron Bridge"] = ARTICLE
    outside.replies["Finding"] = "I think it is false."
    assert "not what was asked for" in researched(**outside.llm).text("research-llm")
    assert count(database, "job WHERE stage = 'research' AND due IS NULL") == 1


def test_a_proposed_wording_changes_nothing_until_a_person_accepts_it(database, outside, researched):
    outside.replies["Wording"] = {"wording": FACT}
    page = researched("It opened there last year.", **outside.llm)
    assert [request.path for request in outside.requests] == ["/v1/chat/completions"]
    page.fill(wording="My own try").press("Put it in the Reword field")
    assert (page["wording"], "My own try" in page.text(), count(database, "claim")) == (FACT, True, 1)
    assert FACT in page.press("Check again").page.findtext(".//h1")
