"""Helpers for tests of stories."""

import itertools
from datetime import UTC, datetime, timedelta

from claimdesk.inference.runtime import Runtime
from claimdesk.records.documents import Document
from claimdesk.settings import load_settings
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.stories import listing, membership
from claimdesk_workers.models import Models
from claimdesk_workers.stages.matching import MatchingWork
from support import add, claims_of, detect_whole_texts, lease, query

RUMOUR = "The COVID vaccine causes infertility in women."
REWORDED = "COVID-19 vaccines cause infertility."
LOOSELY = "Covid jabs are making women sterile."
DENIAL = "The COVID vaccine does not cause infertility in women."
OTHER = "Kenya has doubled the tax on fuel."

_numbers = itertools.count(1)


def post(text, author=None, hours_ago=0):
    time = datetime.now(UTC) - timedelta(hours=hours_ago)
    return Document(text, id=str(next(_numbers)), author=author, time=time, platform="bluesky")


def posts(text, count, hours_ago=0):
    """Each by an author of its own."""
    return [post(text, f"@author{next(_numbers)}", hours_ago) for _ in range(count)]


def a_worker(database, **settings):
    """The matching stage, with the real models."""
    settings = load_settings(**settings)
    return MatchingWork(Models(settings, Runtime.from_settings(settings)), database)


def detected(database, *given, needs_context=False):
    """Store each text as a post that is one claim, and pass it on to matching as if it had its verdict."""
    add(database, *(post(item) if isinstance(item, str) else item for item in given))
    detect_whole_texts(database, needs_context)
    with database.transaction() as connection:
        verified = queues.finish(connection, lease(database, Stage.VERIFICATION))
        queues.add(connection, Stage.MATCHING, dict.fromkeys(verified, 1), Priority.STREAM)


def computed(database, worker):
    """Do the matching that is due. Returns what stores its results."""
    worker.prepare()
    taken = lease(database, Stage.MATCHING)
    store = worker.compute(taken)

    def finish():
        with database.transaction() as connection:
            store(connection, queues.finish(connection, taken))

    return finish


def arrive(database, *given, worker=None, needs_context=False):
    detected(database, *given, needs_context=needs_context)
    computed(database, worker or a_worker(database))()


def one_story(database, *given):
    """Put these texts in the first one's story, with no model. Returns the claims' ids."""
    ids = claims_of(database, *given)
    with database.transaction() as connection:
        membership.move(connection, ids, ids[0])
    return ids


def stories(database):
    """The texts of each story's claims, as a set of sets."""
    rows = query(database, "SELECT array_agg(text) FROM story_claim JOIN claim ON id = claim_id GROUP BY story_id")
    assert query(database, "SELECT count(*) FROM story") == [(len(rows),)]
    return {frozenset(texts) for (texts,) in rows}


def sets(*groups):
    return set(map(frozenset, groups))


def story_of(database, text):
    ((id,),) = query(
        database, "SELECT max(story_id) FROM story_claim JOIN claim ON id = claim_id WHERE text = :t", t=text
    )
    with database.transaction() as connection:
        return listing.get(connection, id)
