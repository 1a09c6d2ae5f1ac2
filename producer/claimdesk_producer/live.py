"""Run every live source that no other producer has, each in a thread of its own."""

import logging
import re
import threading
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import uuid4

from websockets.exceptions import WebSocketException

from claimdesk.errors import ClaimdeskError, ServiceMissing
from claimdesk.evidence.corpus.additions import add_articles
from claimdesk.evidence.corpus.passages import with_languages
from claimdesk.net import retries
from claimdesk.net.addresses import without_secrets
from claimdesk.net.failures import TryLater
from claimdesk.settings import Settings
from claimdesk_db.database import Database
from claimdesk_db.ingest import account_changes, documents, erasure, factchecks, identity, sources
from claimdesk_db.ingest.sources import Held, NoLongerHeld
from claimdesk_db.jobs import rechecks
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_producer import feeds, jetstream, mastodon
from claimdesk_producer.arrivals import Arrival, Follow, Options
from claimdesk_producer.backlog import CHECK_SECONDS, Backlog

log = logging.getLogger("claimdesk.producer")

KINDS: dict[str, Follow] = {"feed": feeds.follow, "bluesky": jetstream.follow, "mastodon": mastodon.follow}
LOOK_SECONDS = 1
STOP_SECONDS = 5
# After new evidence, each of the queue's first claims costs a search. Only those that it bears on are verified again.
CLAIMS_LOOKED_AT_AGAIN = 500


def produce(settings: Settings, database: Database, waker: Waker, stopping: threading.Event) -> None:
    holder, running = uuid4().hex, dict[str, Follower]()
    try:
        while not stopping.is_set():
            with suppress(ServiceMissing):
                with database.transaction() as connection:
                    own = {held.name: held for held in sources.take(connection, holder, _lease(settings))}
                for name in [name for name, one in running.items() if own.get(name) != one.held or not one.is_alive()]:
                    running.pop(name).stopping.set()
                for name in own.keys() - running.keys():
                    running[name] = Follower(own[name], settings, database, waker)
                    running[name].start()
            stopping.wait(LOOK_SECONDS)
    finally:
        for follower in running.values():
            follower.stopping.set()
        deadline = time.monotonic() + STOP_SECONDS
        for follower in running.values():
            follower.join(max(deadline - time.monotonic(), 0))
        with suppress(ServiceMissing), database.transaction() as connection:
            sources.give_up(connection, holder)


def _lease(settings: Settings) -> timedelta:
    return timedelta(seconds=max(settings.lease_seconds, 3 * LOOK_SECONDS))


class Follower(threading.Thread):
    def __init__(self, held: Held, settings: Settings, database: Database, waker: Waker) -> None:
        super().__init__(name=held.name, daemon=True)
        self.held, self.stopping = held, threading.Event()
        self._settings, self._database, self._waker = settings, database, waker
        self._options = Options(**held.options)
        self._backlog = Backlog(database, settings.max_backlog)
        keywords = "|".join(r"\s+".join(map(re.escape, keyword.split())) for keyword in self._options.keywords)
        self._wanted = re.compile(rf"(?<!\w)(?:{keywords})(?!\w)" if keywords else "", re.IGNORECASE)
        self._worked = False

    def run(self) -> None:
        with suppress(NoLongerHeld, TryLater):
            while not self.stopping.is_set():
                retries.retrying_until(self.stopping)(self._attempt)

    def _attempt(self) -> None:
        """The wait after a failure grows until the source has worked again."""
        if self.stopping.is_set():
            return
        self._worked = False
        try:
            self._follow()
        except NoLongerHeld:
            raise
        except Exception as error:
            foreseen = isinstance(error, ClaimdeskError | OSError | WebSocketException)
            problem = str(error) if isinstance(error, ClaimdeskError) else f"{type(error).__name__}: {error}"
            problem = problem.replace(self._options.url, without_secrets(self._options.url))
            log.warning("The source %s failed. %s", self.name, problem, exc_info=not foreseen)
            with suppress(ServiceMissing):
                self._report(problem)
            asked = error.retry_after if isinstance(error, TryLater) else None
            if asked or not (self._worked or isinstance(error, ServiceMissing)):
                raise TryLater(problem, asked or None) from None
            self.stopping.wait(retries.FIRST_WAIT_SECONDS)

    def _follow(self) -> None:
        """From the saved cursor, until something fails. To wait, it lets the connection go."""
        if self._backlog.is_full():
            self._report(self._backlog.message)
            self.stopping.wait(CHECK_SECONDS)
            return
        with self._database.transaction() as connection:
            cursor = sources.cursor(connection, self.held)
        follow = KINDS[self.held.kind]
        with closing(follow(self._options, cursor, self._settings.allow_private_links)) as arrivals:
            for number, arrival in enumerate(arrivals):
                if number == 0 or arrival != Arrival(cursor):
                    self._store(arrival)
                if arrival.cursor != cursor or number > 1:
                    self._worked, cursor = True, arrival.cursor
                if self.stopping.is_set() or self._backlog.is_full():
                    return

    def _store(self, arrival: Arrival) -> None:
        kept = [document for document in arrival.documents if self._wanted.search(document.text)]
        state: dict[str, Any] = {"cursor": arrival.cursor, "problem": None}
        if arrival.gap:
            log.warning("The source %s has a gap. %s", self.name, arrival.gap)
            state["gap"] = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC: {arrival.gap}"
        if arrival.pages or arrival.factchecks:
            self._store_evidence(arrival)
        with self._database.transaction() as connection:
            added = documents.add(connection, kept, self.name, Priority.STREAM)
            aliases = ((arrival.aliases.get(document.id), key) for document, key in zip(kept, added.keys, strict=True))
            documents.add_aliases(connection, {identity.platform_key(a.platform, a.id): key for a, key in aliases if a})
            erasure.mark_deleted(connection, erasure.keys_of(connection, arrival.deletions))
            account_changes.apply(connection, arrival.account_changes)
            sources.save(connection, self.held, _lease(self._settings), **state)
        if added.new:
            self._waker.wake(Stage.DETECTION)

    def _store_evidence(self, arrival: Arrival) -> None:
        """Before the cursor is saved. After a crash it is stored again, and replaces itself."""
        settings = self._settings
        if pages := [page for page in arrival.pages if self._wanted.search(f"{page.title}\n{page.text}")]:
            add_articles(settings.corpus_folder, list(with_languages(pages, settings.languages)), self.name)
        with self._database.transaction() as connection:
            has_new_factchecks = factchecks.add_found(connection, arrival.factchecks)
        with self._database.transaction() as connection:
            if pages or has_new_factchecks:
                rechecks.queue_best(connection, CLAIMS_LOOKED_AT_AGAIN)
            if pages:
                sources.count_documents(connection, self.name, len(pages))
        self._waker.wake(Stage.VERIFICATION)

    def _report(self, problem: str) -> None:
        with self._database.transaction() as connection:
            sources.save(connection, self.held, _lease(self._settings), problem=problem)
