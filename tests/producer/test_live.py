"""Live sources, against servers on loopback."""

import json
import re
import threading
from contextlib import ExitStack, closing
from functools import partial

import pytest

from claimdesk.net import retries
from claimdesk.settings import load_settings
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_producer import jetstream, live
from claimdesk_producer.arrivals import Options
from services import Feed, Jetstream, Mastodon, Web
from support import count, detect_whole_texts, eventually, json_lines, query, real_input, run

SERVICES = {
    "feed": Feed,
    "jetstream 1": partial(Jetstream, 1),
    "jetstream 2": partial(Jetstream, 2),
    "mastodon": Mastodon,
}
ARTICLE = (
    f"<html><body><nav>Menu</nav><article><p>{'The harbour was dredged in May. ' * 20}</p></article></body></html>"
)


@pytest.fixture
def source(database):
    with ExitStack() as cleanup:

        def source(kind, *options):
            service = cleanup.enter_context(closing(SERVICES[kind]()))
            assert run("source", "add", *service.arguments, *options).returncode == 0
            return service

        yield source


@pytest.fixture
def produce(database, source, monkeypatch):
    """A producer in this process."""
    monkeypatch.setattr(live, "LOOK_SECONDS", 0.1)
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.1)
    stopping, threads = threading.Event(), []

    def produce(**settings):
        threads.append(
            threading.Thread(target=live.produce, args=(load_settings(**settings), database, Waker(None), stopping))
        )
        threads[-1].start()

    yield produce
    stopping.set()
    for thread in threads:
        thread.join()


def texts(database):
    return [text for (text,) in query(database, "SELECT text FROM revision ORDER BY text")]


def problem(database):
    return query(database, "SELECT max(problem) FROM source")[0][0] or ""


@pytest.mark.parametrize("kind", SERVICES)
def test_a_producer_killed_in_mid_stream_loses_and_repeats_nothing(database, source, start, monkeypatch, kind):
    monkeypatch.setenv("CLAIMDESK_LEASE_SECONDS", "3")
    service, posts = source(kind), [f"Post {n:03}" for n in range(300)]
    producer = start("produce")
    eventually(lambda: kind == "feed" or service.connected)
    for n, post in enumerate(posts):
        service.publish(n, post)
        if n == 20:
            eventually(lambda: count(database, "revision"))
        elif n == 150:
            producer.kill()
            producer.wait()
    assert count(database, "revision") < len(posts)
    start("produce")
    eventually(lambda: count(database, "revision") >= len(posts))
    assert (texts(database), count(database, "job")) == (posts, len(posts))


@pytest.mark.parametrize("kind", ["jetstream 1", "jetstream 2", "mastodon"])
def test_keywords_filter_and_a_deleted_post_loses_its_text(database, source, produce, kind):
    service = source(kind, "--keyword", "wind farm", "--keyword", "C++")
    produce()
    eventually(lambda: service.connected)
    for n, text in enumerate(["A WIND  farm opened.", "No wind farming.", "c++ is old."]):
        service.publish(n, text)
    eventually(lambda: count(database, "revision") == 2)
    detect_whole_texts(database)
    service.delete(0)
    service.publish(3, "A wind farm, soon regretted.")
    service.delete(3)
    service.publish(4, "The last wind farm.")
    eventually(lambda: texts(database) == ["The last wind farm.", "c++ is old."])
    assert query(database, "SELECT text FROM claim") == [("c++ is old.",)]


def test_a_deleted_bluesky_account_takes_its_posts_along(database, source, produce):
    service = source("jetstream 2")
    produce()
    eventually(lambda: service.connected)
    service.publish(0, "Mine.")
    service.event("account", {"active": False, "status": "deactivated"})
    eventually(lambda: count(database, "document WHERE hidden_at IS NOT NULL"))
    service.event("account", {"active": False, "status": "deleted"})
    eventually(lambda: not texts(database))


def test_a_cursor_that_is_too_old_resumes_at_the_oldest_event_and_says_so(database, source, produce):
    service = source("jetstream 2")
    for n in range(6):
        service.publish(n, f"Post {n}")
    service.floor = 5
    query(database, "UPDATE source SET cursor = '2'")
    produce()
    eventually(lambda: texts(database) == ["Post 4", "Post 5"])
    assert "some posts were missed" in run("status").stdout


def test_a_rebuilt_jetstream_loses_no_post(database, source, produce):
    service = source("jetstream 2")
    for n in range(9):
        service.publish(n, "From before.")
    with closing(jetstream.follow(Options(service.arguments[1]), 1, False)) as arrivals:
        cursor = next(arrival.cursor for arrival in arrivals if arrival.documents)
    query(database, f"UPDATE source SET cursor = '{cursor}'")
    service.rebuild()
    service.publish(9, "While the producer was away.")
    produce()
    eventually(lambda: texts(database) == ["While the producer was away."])


def test_a_sequence_number_from_before_a_rebuild_shows_a_gap_and_is_dropped(database, source, produce):
    service = source("jetstream 2")
    query(database, "UPDATE source SET cursor = '5000'")
    produce()
    eventually(lambda: service.connected)
    service.publish(0, "New.")
    eventually(lambda: texts(database))
    ((cursor, gap),) = query(database, "SELECT cursor, gap FROM source")
    assert (cursor, "rebuilt" in gap) == (service.now, True)


@pytest.mark.parametrize(("protocol", "said"), [(1, "resumed 60 minutes after"), (2, "older than Jetstream keeps")])
def test_a_time_that_jetstream_no_longer_has_shows_a_gap(database, source, produce, protocol, said):
    service = source(f"jetstream {protocol}")
    query(database, f"UPDATE source SET cursor = '{service.now - 3_600_000_000}'")
    if protocol == 2:
        notice = {"$type": "network.bsky.jetstream.subscribeEvents#info", "name": "OutdatedCursor"}
        service.messages.append({"$type": "message", "payload": notice})
    service.publish(0, "The oldest.")
    produce()
    eventually(lambda: texts(database))
    assert said in query(database, "SELECT gap FROM source")[0][0]


@pytest.mark.parametrize(
    ("remote", "column", "said"), [("disabled", "problem", "--hashtag"), ("authenticated", "gap", "of local posts")]
)
def test_a_mastodon_server_that_has_closed_its_feed_is_reported(database, source, produce, remote, column, said):
    service = source("mastodon")
    access = {"live_feeds": {"local": "disabled", "remote": remote}, "hashtag_feeds": {"local": "public"}}
    configuration = {"urls": {"streaming": service.socket_url}, "timelines_access": access}
    service.web.page("/api/v2/instance", json.dumps({"configuration": configuration}).encode())
    produce()
    assert said in eventually(lambda: query(database, f"SELECT {column} FROM source")[0][0])


def test_a_recorded_jetstream_is_stored_as_its_file_would_be(database, source, produce):
    recording, service = real_input("bluesky/expected_v1.jsonl"), source("jetstream 1")
    produce()
    eventually(lambda: service.connected)
    service.messages += map(json.loads, recording.read_text().splitlines())
    eventually(lambda: count(database, "revision") == 16)
    assert json_lines(run("ingest", recording, "--json").stdout)[0]["duplicates"] == 16


def test_a_quiet_connection_is_opened_again(database, source, produce, monkeypatch):
    monkeypatch.setattr(jetstream, "QUIET_SECONDS", 0.3)
    service = source("jetstream 2")
    produce()
    eventually(lambda: "Nothing has come" in problem(database))
    eventually(lambda: service.connected > 1)


def test_a_mastodon_edit_is_a_new_revision_and_the_token_is_never_shown(database, source, produce):
    service = source("mastodon", "--hashtag", "#news")
    produce()
    eventually(lambda: service.connected)
    service.publish(0, "5 < 6")
    service.publish(0, "5 < 7", event="status.update")
    eventually(lambda: texts(database) == ["5 < 6", "5 < 7"])
    assert query(database, "SELECT text FROM revision JOIN document USING (digest)") == [("5 < 7",)]
    assert service.paths == ["/api/v1/streaming?stream=hashtag&tag=news"]
    assert service.TOKEN not in run("status", "--json").stdout + run("source", "list", "--json").stdout


def test_a_feed_is_polled_conditionally_and_an_article_that_is_refused_keeps_its_summary(database, source, produce):
    feed = source("feed", "--articles")
    with closing(Web()) as private:
        private.page("/", ARTICLE.encode())
        feed.publish(1, "Summary.", private.url)
        produce()
        eventually(lambda: feed.unchanged)
        assert (texts(database), private.requests) == (["Summary."], [])


def test_each_article_is_fetched_once_where_the_operator_allows_its_host(database, source, produce):
    feed = source("feed", "--articles")
    produce(allow_private_links=True)
    for n in (1, 2):
        feed.page(f"/{n}", ARTICLE.encode())
        feed.publish(n, "Summary.")
        eventually(lambda: count(database, "revision") == n)  # noqa: B023
    assert all(text.startswith("The harbour") and "Menu" not in text for text in texts(database))
    assert [request.path for request in feed.requests if request.path != "/feed"] == ["/1", "/2"]


def test_a_failing_source_stops_no_other_and_a_removed_one_stops(database, source, produce):
    broken, working = source("feed", "--name", "broken"), source("feed", "--name", "working")
    broken.page("/feed", b"", status=503)
    working.publish(1, "News.")
    produce()
    eventually(lambda: texts(database) and problem(database))
    assert "broken (feed): The server answered 503" in run("status").stdout
    assert run("source", "remove", "broken").returncode == 0
    eventually(lambda: "broken" not in [thread.name for thread in threading.enumerate()])
    assert [one["name"] for one in json_lines(run("source", "list", "--json").stdout)] == ["working"]


def test_two_producers_do_not_both_run_one_source(database, source, produce):
    service = source("jetstream 2")
    produce()
    produce()
    eventually(lambda: service.connected)
    for n in (1, 2, 3):
        service.publish(n, f"Post {n}")
        eventually(lambda: count(database, "revision") == n)  # noqa: B023
    assert service.connected == 1


def test_a_full_backlog_makes_the_producer_wait_and_drop_nothing(database, source, produce, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_MAX_BACKLOG", "2")
    service = source("jetstream 2")
    produce()
    eventually(lambda: service.connected)
    for n in range(3):
        service.publish(n, f"Post {n}")
    eventually(lambda: "Waiting" in problem(database))
    service.publish(3, "Post 3")
    assert ("the producers wait" in run("status").stdout, count(database, "revision")) == (True, 3)
    query(database, "DELETE FROM job")
    eventually(lambda: count(database, "revision") == 4 and not problem(database))


@pytest.mark.parametrize("words", [["feed"], ["feed", "file:///etc/hosts"], ["mastodon", "https://m.example"]])
def test_a_source_without_what_it_needs_is_a_wrong_call(database, monkeypatch, words):
    monkeypatch.delenv("MASTODON_TOKEN", raising=False)
    assert (run("source", "add", *words).returncode, count(database, "source")) == (2, 0)


def test_the_secrets_in_a_feeds_address_are_sent_and_never_shown(database, produce):
    with closing(Web()) as server:
        address = f"http://me:hunter2@127.0.0.1:{server.port}/private/f00dfacef00d/rss?key=sesame"
        said = run("source", "add", "feed", address).stderr
        produce()
        eventually(lambda: problem(database))
    assert server.requests[0].path == "/private/f00dfacef00d/rss?key=sesame"
    said += "".join(run(*words).stdout for words in (["source", "list"], ["source", "list", "--json"], ["status"]))
    assert ("127.0.0.1/private/***/rss" in said, re.findall("hunter2|f00d|sesame", said)) == (True, [])
