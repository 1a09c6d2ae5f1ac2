"""Posts are placed in stories by the real matching stage, and the lookout then looks."""

import threading
from itertools import count as numbers

import pytest

from claimdesk.inference.runtime import Runtime
from claimdesk.records.documents import Document
from claimdesk.settings import load_settings
from claimdesk_db.accounts import users
from claimdesk_db.alerts import channels, lookout, story_alerts, watches
from claimdesk_db.alerts.channels import Choices, Medium
from claimdesk_db.alerts.kinds import Kind
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_workers.drain import Drain
from claimdesk_workers.heartbeat import Heartbeat
from claimdesk_workers.models import Models
from claimdesk_workers.stages import WORK
from support import claims_of, count, query, review, user

RUMOUR = "The new vaccine causes infertility in women."
REWORDED = "The new vaccine is causing infertility in women."


class Stream:
    def __init__(self, database):
        settings = load_settings()
        work = WORK[Stage.MATCHING](Models(settings, Runtime.from_settings(settings)), database)
        self._matching = Drain(work, database, Waker(None), Heartbeat([work.stage], settings, "cpu"), 60)
        self._database, self._authors = database, numbers()
        self.look()

    def post(self, *texts, times=1):
        """Each by a new author. Returns the claims' ids."""
        posts = [Document(text, author=f"user{next(self._authors)}") for text in texts * times]
        ids = claims_of(self._database, *posts)
        query(self._database, "DELETE FROM job WHERE stage = 'matching'")
        query(self._database, "UPDATE job SET stage = 'matching' WHERE stage = 'verification'")
        self._matching.run(threading.Event())
        self.look()
        return ids

    def look(self):
        query(self._database, "UPDATE lookout SET looked_at = NULL")
        with self._database.transaction() as connection:
            assert lookout.look(connection)


@pytest.fixture
def stream(database):
    user(database)
    return Stream(database)


def watch(database, name="ann", channel_ids=(), **arguments):
    owner = user(database, name)
    with database.transaction() as connection:
        watches.add(connection, owner, "Mine", arguments, channel_ids)


def told(database, name="ann"):
    joined = "inbox JOIN alert ON alert.id = alert_id JOIN desk_user ON desk_user.id = desk_user_id"
    return [kind for (kind,) in query(database, f"SELECT kind FROM {joined} WHERE name = :n ORDER BY alert.id", n=name)]


def test_a_viral_story_makes_one_alert_for_each_person(database, stream):
    watch(database, q="vaccine")
    user(database, "ben")
    stream.post("Mars has two moons.")
    assert told(database) == []
    stream.post(RUMOUR)
    stream.post(REWORDED, times=3)
    assert told(database) == ["watch.matched"]
    for _ in range(3):
        stream.post(RUMOUR, REWORDED, times=50)
    assert (told(database), told(database, "ben")) == (["watch.matched"], ["story.rising"])


def test_a_viral_story_makes_one_message_for_a_channel_and_an_event_of_each_kind_for_a_webhook(database, stream):
    choices = Choices("https://a.example/x", [Kind.RISING])
    with database.transaction() as connection:
        slack, hook = (channels.add(connection, one, one, choices) for one in (Medium.SLACK, Medium.WEBHOOK))
    user(database, "eve", "editor")
    watch(database, "eve", [slack.id, hook.id], q="vaccine")
    stream.post(RUMOUR, times=20)
    sent = query(database, "SELECT channel_id, kind FROM delivery JOIN alert ON id = alert_id ORDER BY 1, 2")
    assert sent == [(slack.id, "story.rising"), (hook.id, "story.rising"), (hook.id, "watch.matched")]
    assert told(database, "eve") == ["story.rising"]


def test_a_story_is_news_again_once_the_desk_has_rated_it(database, stream):
    user(database, "ben")
    id, *_ = stream.post(RUMOUR, times=20)
    review(database, id, approve=True)
    for _ in range(2):
        stream.post(REWORDED, times=20)
    assert told(database, "ben") == ["story.rising", "story.repeated"]


def test_a_watch_is_silent_about_an_older_story_until_that_appears_again(database, stream):
    stream.post(RUMOUR)
    watch(database, q="vaccine")
    stream.look()
    assert told(database) == []
    stream.post(RUMOUR)
    assert told(database) == ["watch.matched"]


def test_a_watch_sees_a_story_that_comes_to_match_later(database, stream):
    watch(database, "ben", state="draft")
    (id,) = stream.post(RUMOUR)
    assert told(database, "ben") == []
    review(database, id)
    stream.look()
    assert told(database, "ben") == ["watch.matched"]


def test_a_watch_goes_to_the_channels_that_it_names_until_its_owner_leaves(database, stream):
    with database.transaction() as connection:
        named, _ = (channels.add(connection, n, Medium.SLACK, Choices("https://a.example/x", [])) for n in "AB")
    user(database, "eve", "editor")
    watch(database, "eve", [named.id])
    stream.post(RUMOUR)
    leaving = user(database, "eve")
    with database.transaction() as connection:
        users.revoke(connection, leaving)
    stream.post("Mars has two moons.")
    assert query(database, "SELECT channel_id FROM delivery") == [(named.id,)]


def test_a_watch_that_matches_everything_says_so_once_an_hour(database, stream, monkeypatch):
    monkeypatch.setattr(story_alerts, "MAX_PER_HOUR", 2)
    watch(database)
    stream.post(RUMOUR, "Mars has two moons.", "Paris is in Spain.", "Coffee cures cancer.")
    stream.post("Whales are fish.")
    assert told(database) == ["watch.matched", "watch.matched", "watch.overflowed"]
    query(database, "UPDATE alert SET created_at = created_at - interval '61 minutes'")
    stream.post("The Moon is made of cheese.")
    assert told(database)[3:] == ["watch.matched"]


@pytest.mark.parametrize(("rating", "alerts"), [("False", 1), ("True", 0)])
def test_a_claim_that_was_rated_false_makes_one_alert_a_week_as_it_is_repeated(database, stream, rating, alerts):
    review(database, *stream.post(RUMOUR), rating=rating, approve=True)
    stream.look()
    assert told(database) == []
    for text in (REWORDED, RUMOUR):
        stream.post(text)
        assert told(database) == ["story.repeated"] * alerts
    query(database, "UPDATE alert SET created_at = created_at - interval '8 days'")
    stream.post(REWORDED)
    assert told(database) == ["story.repeated"] * 2 * alerts


def test_a_denial_is_no_repeat(database, stream):
    review(database, *stream.post(RUMOUR), approve=True)
    stream.post("The new vaccine does not cause infertility in women.")
    assert told(database) == []


def test_a_mark_from_another_server_holds_up_nothing_and_old_alerts_go(database, stream):
    watch(database)
    query(database, "UPDATE lookout SET mark = mark + 1000000")
    stream.look()
    stream.post(RUMOUR)
    assert count(database, "alert") == 1
    query(database, "UPDATE alert SET created_at = created_at - interval '91 days'")
    stream.look()
    assert count(database, "inbox") == 0


def test_an_upgraded_desk_is_told_of_nothing_old_and_can_watch(upgraded):
    stream = Stream(upgraded)
    watch(upgraded, "newcomer", q="infertility")
    stream.look()
    assert count(upgraded, "alert") == 0
    stream.post(RUMOUR)
    assert told(upgraded, "newcomer") == ["watch.matched"]
