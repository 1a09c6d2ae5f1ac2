"""Trusted feeds: into the corpus with their dates, and from there to the claims that they bear on."""

import datetime
import json
import shutil
import threading
from xml.sax.saxutils import escape

import pytest

from claimdesk import Document, Page, edit_corpus
from claimdesk.evidence.corpus.additions import Additions, add_articles
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.settings import load_settings
from claimdesk_cli.commands import sources
from claimdesk_db.jobs import rechecks
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_producer import live
from claimdesk_workers.stages import WORK
from outside import claim_review
from support import add, claims_of, count, eventually, query
from working import Loaded, work_off

FACT = "The Heron Bridge opened in 1932."
STORY = (
    f"{FACT}\nIt carries the coast road over the river Tarn, on seven arches of local granite.\n"
    "Engineers repaired its piers after the winter floods, and the council paid for new lamps."
)


@pytest.fixture
def corpus(sample_folder, home):
    return shutil.copytree(sample_folder, home / "corpus")


@pytest.fixture
def verify(database, checker, corpus):
    def verify(*stages):
        for stage in (*stages, Stage.VERIFICATION):
            work_off(WORK[stage](Loaded(load_settings(), checker), database), database)
        return query(database, "SELECT claim_id, label FROM verdict ORDER BY claim_id, id")

    return verify


@pytest.fixture
def follow(database, outside):
    """Adds a trusted feed with this body, and runs a producer until it is stored."""

    def follow(body):
        outside.serve("office.test/feed", (200, {"ETag": '"1"'}, body.encode()))
        sources.add("feed", outside.address("office.test/feed"), evidence=True)
        stopping = threading.Event()
        producer = threading.Thread(target=live.produce, args=(load_settings(), database, Waker(None), stopping))
        producer.start()
        try:
            eventually(lambda: count(database, "source WHERE cursor -> 'validators' <> '{}' OR problem IS NOT NULL"))
        finally:
            stopping.set()
            producer.join()
        assert query(database, "SELECT max(problem) FROM source") == [(None,)]

    return follow


def rss(*items):
    entries = (
        f"<item><title>{title}</title><link>{link}</link><description>{escape(text)}</description>"
        "<pubDate>Wed, 04 Mar 2026 09:00:00 GMT</pubDate></item>"
        for title, link, text in items
    )
    return f'<rss version="2.0"><channel>{"".join(entries)}</channel></rss>'


def test_an_article_settles_the_open_claim_that_it_bears_on_and_no_other_is_verified_again(
    database, outside, follow, verify
):
    bridge, moon = claims_of(database, "The Heron Bridge opened in 1975.", "The Eiffel Tower is in Paris.")
    verify()
    outside.publish("office.test/bridge", STORY)
    follow(rss(("Bridges", outside.address("office.test/bridge"), "A summary.")))
    assert verify() == [(bridge, "UNSURE"), (bridge, "REFUTED"), (moon, "SUPPORTED")]
    cited = query(database, "SELECT text, date, url FROM evidence WHERE bearing = 'against'")
    assert cited == [(FACT, datetime.date(2026, 3, 4), outside.address("office.test/bridge"))]
    claims_of(database, Document("The Eiffel Tower is in Paris.", id="again"))
    assert (len(verify()), count(database, "revision")) == (3, 3)


@pytest.mark.parametrize("known_by", ["address", "words"])
def test_an_article_is_never_evidence_for_the_claims_taken_from_it(database, corpus, verify, known_by):
    add_articles(corpus, [Page("Bridges", STORY, url="https://office.test/bridge")], "office")
    by_address = Document(FACT, url="http://www.office.test/bridge/?utm_source=rss")
    add(database, by_address if known_by == "address" else Document(STORY))
    assert {label for _, label in verify(Stage.DETECTION)} == {"UNSURE"}
    add_articles(corpus, [Page("Heron Bridge", "The Heron Bridge was opened in 1932 by the mayor.")], "agency")
    with database.transaction() as connection:
        rechecks.queue_best(connection, 10)
    verify()
    assert query(database, "SELECT label FROM claim WHERE text = :fact", fact=FACT) == [("SUPPORTED",)]


def test_claimreview_in_an_entry_or_its_page_becomes_a_fact_check(database, outside, follow, home):
    outside.publish("office.test/one", STORY, head=claim_review("The bridge fell."))
    links = [outside.address(f"office.test/{name}") for name in ("one", "gone")]
    follow(
        rss(
            ("One", links[0], "A summary."),
            ("Two", links[1], f"The tunnel is dry. {claim_review('The tunnel flooded.', 'Wrong')}"),
            ("A post", "http://x.com:1/a/status/1", "The mayor resigned."),
        )
    )
    assert query(database, "SELECT claim, rating, url FROM factcheck ORDER BY claim") == [
        ("The bridge fell.", "False", links[0]),
        ("The tunnel flooded.", "Wrong", links[1]),
    ]
    assert Corpus(home / "corpus").collections() == {"feed:office.test/feed#evidence": 2}


def test_a_data_feed_of_claimreview_is_followed(database, follow):
    review = {"@type": "ClaimReview", "claimReviewed": "The bridge fell.", "url": "https://office.test/1"}
    follow(json.dumps({"@type": "DataFeed", "dataFeedElement": [{"@type": "DataFeedItem", "item": [review]}]}))
    assert query(database, "SELECT claim FROM factcheck") == [("The bridge fell.",)]


def test_any_other_change_to_the_corpus_outdates_every_verdict(corpus):
    versions = [Corpus(corpus).version]
    for title in ("One", "Two"):
        add_articles(corpus, [Page(title, STORY)], "office")
        versions.append(Corpus(corpus).version)
    assert [len(Additions(Corpus(corpus)).since(version)) for version in versions[:2]] == [2, 1]
    with edit_corpus(corpus) as writer:
        writer.add([Page("Three", STORY)], "own")
    add_articles(corpus, [Page("Four", STORY)], "office")
    assert [Additions(Corpus(corpus)).since(version) for version in versions] == [None] * 3
