"""The providers, against servers on loopback that follow each protocol. No model runs here."""

import datetime
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk.errors import BadInput
from claimdesk.evidence.outside.queries import MAX_QUERY_CHARACTERS, Queries
from claimdesk.evidence.outside.trust import Trust
from claimdesk.net import pacing
from claimdesk.net.failures import FetchFailed, TryLater
from claimdesk.records.claims import Claim, Origin
from claimdesk.research.researcher import Researcher
from claimdesk.settings import load_settings
from outside import KEY, as_json, claim_review
from services import parameters

CLAIM = Claim("The Heron Bridge opened in 1932.")
FACT = "The Heron Bridge opened in 1932."
STORY = (
    f"{FACT}\nIt carries the coast road over the river Tarn, on seven arches of local granite.\n"
    "Engineers repaired its piers after the winter floods, and the council paid for new lamps."
)
PLACES = {
    "wikipedia": "en.wiki.test/w/api.php",
    "web": "searxng.test/search",
    "factchecks": "google.test/v1alpha1/claims:search",
}


def provider(name, **overrides):
    settings = load_settings(research=name, **overrides)
    return Researcher(settings).provider(name, Trust.of(settings))


def search(name, claim=CLAIM, **overrides):
    return provider(name, **overrides).search(claim, Queries.of(claim))


def notes(found):
    return {lead.url.split("/")[2].partition(":")[0]: lead.note for lead in found.leads}


def test_wikipedia_gives_dated_sentences_from_whole_articles_and_none_from_lists_of_meanings(outside):
    outside.wiki["Heron Bridge"] = (
        f"It is a bridge in Tarnside.\n== History ==\n{FACT}\n== References ==\nHeron Bridge."
    )
    outside.wiki["Heron"] = "Heron may refer to the Heron Bridge, which opened in 1801."
    ((best, *others),) = provider("wikipedia", contact="desk@news.example").retrieve([CLAIM])
    assert (best.sentence.text, best.sentence.provider, best.coverage) == (FACT, "wikipedia", 1)
    assert (best.sentence.date, best.sentence.url[-18:]) == (datetime.date(2026, 11, 30), "/wiki/Heron_Bridge")
    assert [other.sentence.text for other in others] == ["It is a bridge in Tarnside."]
    assert all("desk@news.example" in request.headers["User-Agent"] for request in outside.requests)


def test_wikipedia_is_asked_in_the_claims_language(outside):
    outside.wiki["Puente Heron"] = "El Puente Heron se inauguró en 1932."
    found = search("wikipedia", Claim("El Puente Heron fue inaugurado en 1950.", language="es"))
    assert found.candidates[0].sentence.text == "El Puente Heron se inauguró en 1932."
    assert outside.asked("es.wiki.test") == outside.requests


def test_only_trusted_pages_are_fetched_and_the_rest_are_leads_that_say_why(outside):
    own = Origin(outside.address("agency.test/speech"))
    for place in ("blog.test/a", "x.com/a/status/1", "office.test/", "www.agency.test/b", "spam.test/c"):
        outside.publish(place, STORY)
    outside.publish("news.office.test/bridge", STORY.replace("1932.\n", "1932.[12] "), date="2026-03-04")
    found = search("web", Claim(CLAIM.text, origins=(own,)), blocked_sites="spam.test")
    assert (found.candidates[0].sentence.text, found.candidates[0].sentence.date) == (FACT, datetime.date(2026, 3, 4))
    assert notes(found) == {
        "blog.test": "Its site is not trusted.",
        "x.com": "Social media is never evidence.",
        "office.test": "A front page is never evidence.",
        "www.agency.test": "The claim came from this site.",
    }
    assert len(outside.requests) == len(outside.asked("searxng.test")) + len(outside.asked("news.office.test"))


def test_a_page_without_a_date_takes_its_results_or_stays_undated(outside):
    outside.publish("office.test/bridge", STORY)
    assert search("web").candidates[0].sentence.date is None
    outside.results[0]["publishedDate"] = "2025-02-03T00:00:00"
    assert search("web").candidates[0].sentence.date == datetime.date(2025, 2, 3)


def test_copies_of_one_article_count_once_and_a_copy_of_the_claims_document_not_at_all(outside):
    outside.publish("office.test/bridge", STORY)
    outside.publish("agency.test/copy", f"From our wire.\n{STORY}", title="Another headline")
    assert notes(search("web")) == {"agency.test": "It has the same text as the page from office.test."}
    pasted = Claim(CLAIM.text, origins=(Origin(None, STORY.removeprefix(FACT)),))
    assert search("web", pasted).candidates == ()


def test_a_debunk_that_quotes_a_whole_post_is_no_copy_of_it(outside):
    finding = "That claim is false, as the county's own records of the works show in some detail."
    outside.publish("office.test/check", f"A post says: “{STORY}”\n{finding}")
    assert search("web", Claim(CLAIM.text, origins=(Origin(None, STORY.removeprefix(FACT)),))).candidates


def test_robots_txt_and_trust_hold_after_a_redirect_too(outside):
    outside.serve("agency.test/robots.txt", (200, {}, b"User-agent: Claimdesk\nDisallow: /*/private"))
    for start, target in (("a", "agency.test/x/private"), ("b", "blog.test/story")):
        outside.publish(f"{start}.office.test/moved", STORY)
        outside.serve(f"{start}.office.test/moved", (302, {"Location": outside.address(target)}, b""))
    found = search("web")
    assert notes(found) == {
        "a.office.test": "Its site's robots.txt forbids reading it.",
        "b.office.test": "It redirects to blog.test. Its site is not trusted.",
    }
    assert ([r.path for r in outside.asked("agency.test")], outside.asked("blog.test")) == (["/robots.txt"], [])
    assert found.failure is None


def test_a_result_at_a_private_address_is_not_fetched(outside):
    outside.publish("office.test/bridge", STORY)
    assert "private address" in notes(search("web", allow_private_links=False))["office.test"]
    assert outside.asked("office.test") == []


@pytest.mark.parametrize("place", ["office.test/bridge", "office.test/robots.txt"])
def test_a_trusted_page_that_is_out_of_reach_is_a_failure_and_the_others_are_kept(outside, place):
    outside.publish("office.test/bridge", "Never read.")
    outside.publish("agency.test/bridge", STORY)
    outside.serve(place, (503, {"Retry-After": "90"}, b""))
    found = search("web")
    assert (found.failure.retry_after, found.candidates[0].sentence.text) == (90, FACT)


def test_a_site_that_hangs_is_waited_for_once(outside):
    for number in range(3):
        outside.publish(f"office.test/{number}", STORY)
    outside.hang("office.test/robots.txt")
    assert "office.test was not read" in search("web", research_seconds=2).failure.cause
    assert len(outside.asked("office.test")) == 1


def test_pages_that_a_crawl_delay_puts_far_off_are_leads_and_no_failure(outside):
    outside.serve("office.test/robots.txt", (200, {}, b"User-agent: *\nCrawl-delay: 600"))
    for number in range(3):
        outside.publish(f"office.test/{number}", STORY)
    found = search("web")
    assert ["crawl delay" in lead.note for lead in found.leads] == [True, True]
    assert (found.candidates[0].sentence.text, found.failure) == (FACT, None)


def test_a_page_and_its_robots_txt_are_fetched_once(outside):
    outside.publish("office.test/bridge", STORY)
    first, second = provider("web").retrieve([CLAIM, Claim("The Heron Bridge has seven arches.")])
    assert first[0].page == second[0].page
    assert [request.path for request in outside.asked("office.test")] == ["/robots.txt", "/bridge"]


def test_fact_checks_come_with_their_ratings_and_their_display_of_the_claim_is_no_evidence(outside):
    rumour = "The Heron Bridge collapsed in 2020."
    outside.publish("office.test/check", f"Claim: {rumour}\n{STORY}", title=rumour, head=claim_review(rumour))
    reviews = [{"url": outside.address(p), "textualRating": "False"} for p in ("office.test/check", "blog.test/check")]
    outside.reviews = [{"text": rumour, "claimReview": reviews}]
    found = search("factchecks", Claim(rumour))
    assert [(lead.rating, lead.snippet) for lead in found.leads] == [("False", rumour)] * 2
    assert [(one.claim, one.rating, one.url) for one in found.factchecks] == [(rumour, "False", reviews[0]["url"])]
    assert found.candidates
    assert not any("collapsed" in one.sentence.text + one.sentence.title for one in found.candidates)


@pytest.mark.parametrize("name", PLACES)
def test_an_empty_reply_is_no_failure(outside, name):
    found = search(name)
    assert (found.candidates, found.leads, found.failure) == ((), (), None)


@pytest.mark.parametrize(
    ("name", "answer", "cause", "retry_after"),
    [
        ("wikipedia", as_json({"error": {"code": "cirrussearch-too-busy-error"}}), "too-busy", 0),
        ("wikipedia", as_json({"error": {"code": "badvalue", "info": "No generator."}}), "No generator", None),
        ("wikipedia", (429, {"Retry-After": "600"}, b""), "429", 600),
        ("web", (403, {}, b""), "search.formats", None),
        ("web", as_json({"error": "search error"}, 500), "500", 0),
        ("web", as_json({"results": [], "unresponsive_engines": [["a", "timeout"]]}), "did not answer", 0),
        ("web", (200, {}, b"<html>A login page</html>"), "not a JSON object", None),
        ("factchecks", as_json({"error": {"code": 403}}, 403), "CLAIMDESK_FACTCHECK_KEY", None),
        *((name, None, "cannot be fetched", 0) for name in PLACES),
    ],
)
def test_an_error_or_a_hang_is_a_failure_with_its_cause(outside, name, answer, cause, retry_after):
    outside.serve(PLACES[name], answer) if answer else outside.hang(PLACES[name])
    failure = search(name, research_seconds=None if answer else 0.3).failure
    assert (cause in failure.cause, KEY in failure.cause, failure.retry_after) == (True, False, retry_after)


def test_a_provider_is_left_alone_for_as_long_as_it_asks(outside):
    outside.serve(PLACES["wikipedia"], (429, {"Retry-After": "600"}, b""))
    wikipedia = provider("wikipedia")
    for _ in range(3):
        with pytest.raises(FetchFailed, match="Wikipedia failed"):
            wikipedia.retrieve([CLAIM])
    assert len(outside.requests) == 1


def test_a_brief_wait_is_sat_out(outside):
    times, answers = [], [(429, {"Retry-After": "1"}, b""), as_json({}), as_json({})]
    outside.serve(PLACES["wikipedia"], lambda _: times.append(time.monotonic()) or answers.pop(0))
    assert search("wikipedia").failure is None
    assert times[1] - times[0] >= 1


def test_requests_past_the_limit_wait_for_their_turn_unless_it_is_too_far_off(monkeypatch):
    waits = []
    monkeypatch.setattr(pacing.time, "sleep", waits.append)
    pace = pacing.Pace(2, 600, patience=700)
    for _ in range(4):
        pace.wait()
    assert [round(wait, -2) for wait in waits] == [0, 0, 600, 600]
    with pytest.raises(TryLater, match="rate limit"):
        pace.wait()


def test_results_that_are_not_what_the_protocol_says_are_passed_over(outside):
    urls = [None, 7, "javascript:alert(1)", "http://[", "http://a b/", outside.address("blog.test/a")]
    outside.results = [
        *({"url": url, "title": ["x"], "content": "a\x00b", "publishedDate": "soon"} for url in urls),
        "x",
    ]
    assert [(lead.title, lead.snippet, lead.date) for lead in search("web").leads] == [("blog.test", "a b", None)]


def test_a_claim_gives_a_search_engine_no_command(outside):
    search("web", Claim('!!g :fr <3 site:x.org -Tarn "Heron" OR Bridge? https://t.co/a'))
    assert "g fr 3 site x.org Tarn Heron or Bridge" in [parameters(request.path)["q"] for request in outside.requests]


@pytest.mark.parametrize(
    ("claim", "keywords", "subject"),
    [
        ("The Eiffel Tower is 500 metres tall.", "Eiffel Tower metres tall", "Eiffel Tower"),
        ("In 2019 the Bank of Chile's rate was 4.5%.", "2019 Bank Chile rate", "Bank Chile"),
        ("The US has more than 30m guns.", "US guns", "US"),
        ("vaccines cause autism", "vaccines cause autism", ""),
    ],
)
def test_keywords_leave_out_the_figures_that_may_be_wrong(claim, keywords, subject):
    queries = Queries.of(Claim(claim))
    assert (queries.keywords, queries.subject) == (keywords, subject)


def test_queries_leave_out_the_common_words_of_the_claims_own_language():
    queries = Queries.of(Claim("El nuevo puente de Sevilla es de acero.", language="es"))
    assert (queries.keywords, queries.subject) == ("nuevo puente Sevilla acero", "Sevilla")


@given(st.text(st.sampled_from("aZ9é !:<-\"'.\n"), max_size=700))
def test_every_query_is_short_and_has_no_syntax(claim):
    queries = Queries.of(Claim(claim), (claim,))
    for query in queries.choose(queries.sentence, queries.keywords, queries.subject):
        assert 0 < len(query) <= MAX_QUERY_CHARACTERS
        assert not any(word[0] in '!:<-"' for word in query.split())


@pytest.mark.parametrize(
    ("url", "objection"),
    [
        ("https://www.cdc.gov/flu/about.html", None),
        ("https://WWW.ONS.GOV.UK./economy/prices", None),
        ("https://www.who.int/?p=12", None),
        ("https://www.ine.es/prensa/ipc", None),
        ("https://factcheck.afp.com/doc.1", None),
        ("https://quill.senate.gov/press/1", "not trusted"),
        ("https://sd1.senate.ca.gov/news/1", "not trusted"),
        ("https://blogs.worldbank.org/a-view", "not trusted"),
        ("https://www.whitehouse.gov/remarks/1", "not trusted"),
        ("https://people.college.edu/~quill/notes", "not trusted"),
        ("https://cdc.gov.fake.example/a1", "not trusted"),
        ("https://cdc.gov@fake.example/a1", "not trusted"),
        ("https://notwikipedia.org/wiki/Moon", "not trusted"),
        ("https://en.wikipedia.org/wiki/Talk:Moon", "Social media"),
        ("https://social.europa.eu/@someone/1123", "Social media"),
        ("https://www.who.int/en/", "front page"),
        ("https://www.cdc.gov/index.htm", "front page"),
        ("https://search.cdc.gov/search/?query=flu", "search page"),
        ("https://en.wikipedia.org/w/index.php?search=moon", "search page"),
    ],
)
def test_the_default_list_trusts_only_the_articles_of_sites_of_record(url, objection):
    found = Trust.of(load_settings()).objection(url, CLAIM)
    assert objection in found if objection else found is None


def test_a_desk_may_trust_a_legislature_and_a_blocked_site_hides_its_blogs():
    trust = Trust.of(load_settings(trusted_sites="senate.gov", blocked_sites="worldbank.org"))
    assert trust.standing("https://quill.senate.gov/press/1") == "trusted"
    assert trust.standing("https://blogs.worldbank.org/a-view") == "blocked"


@pytest.mark.parametrize("text", ["Heron Bridge", "It opened there in 1932."])
def test_no_provider_is_asked_about_a_fragment_or_a_claim_that_needs_context(outside, text):
    settings = load_settings(research="wikipedia,web")
    (found,) = Researcher(settings).research([Claim(text)], Trust.of(settings))
    assert (found.searches, outside.requests) == ((), [])


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"research": "bing"}, "'wikipedia', 'web' or 'factchecks'"),
        ({"research": "web"}, "CLAIMDESK_SEARXNG_URL"),
        ({"research": "factchecks"}, "CLAIMDESK_FACTCHECK_KEY"),
        ({"trusted_sites": "a.example, https://b.example/"}, "not a domain"),
        ({"llm_url": "http://127.0.0.1:1"}, "CLAIMDESK_LLM_MODEL"),
    ],
)
def test_settings_that_cannot_work_name_their_cure(settings, cure):
    with pytest.raises(BadInput, match=cure):
        load_settings(**settings)
