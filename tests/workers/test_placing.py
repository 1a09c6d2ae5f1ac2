"""Claims find their stories, with the real models."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from claimdesk.inference.encoder import Encoder
from claimdesk.match.embedding import STORED_WIDTH, Embedder, packed
from claimdesk.match.relations import RelationJudge
from claimdesk.records.documents import Deletion, FactCheck
from claimdesk_db.database import Database
from claimdesk_db.desk import regrouping, triage
from claimdesk_db.ingest import erasure, factchecks, matches, purging
from claimdesk_db.stories import placing
from rumours import (
    DENIAL,
    LOOSELY,
    OTHER,
    REWORDED,
    RUMOUR,
    a_worker,
    arrive,
    computed,
    detected,
    post,
    posts,
    sets,
    stories,
    story_of,
)
from support import count, eventually, query, user

LIBRARIES = "The city closed 99 libraries in 2011."
TRANSLATED = "A vacina da COVID causa infertilidade em mulheres."


def arrive_in_portuguese(database, worker):
    detected(database, TRANSLATED)
    query(database, "UPDATE claim SET language = 'pt' WHERE text = :text", text=TRANSLATED)
    computed(database, worker)()


def act(database, action, text):
    ann, id = user(database), story_of(database, text).id
    with database.transaction() as connection:
        return triage.act_on_stories(connection, action, triage.locked_stories(connection, [id]), ann)


def test_wordings_share_a_story_and_a_denial_is_its_opposite(database):
    arrive(database, RUMOUR, OTHER, REWORDED)
    arrive(database, DENIAL, LOOSELY)
    assert stories(database) == sets([RUMOUR, REWORDED, LOOSELY, DENIAL], [OTHER])
    sides = dict(query(database, "SELECT text, opposite FROM story_claim JOIN claim ON id = claim_id"))
    assert sides[RUMOUR] == sides[REWORDED] == sides[LOOSELY] != sides[DENIAL]


def test_a_claim_is_embedded_once_by_each_model_that_knows_its_language(database, monkeypatch):
    read = {Embedder: [], Encoder: []}
    for model, noted in read.items():
        note = lambda self, texts, noted=noted, embed=model.embed: noted.extend(texts) or embed(self, texts)  # noqa: E731
        monkeypatch.setattr(model, "embed", note)
    with database.transaction() as connection:
        factchecks.add(connection, [FactCheck("Mars has two moons.")], [packed(np.ones(STORED_WIDTH) / 99)])
    worker = a_worker(database, languages="en,pt")
    worker.prepare()
    read[Encoder].clear()
    for given in ([RUMOUR], [REWORDED, RUMOUR]):
        arrive(database, *given, worker=worker)
    arrive_in_portuguese(database, worker)
    assert read == {Embedder: [RUMOUR, REWORDED], Encoder: [RUMOUR, REWORDED, TRANSLATED]}


def test_two_workers_do_not_begin_one_story_twice(database):
    stores = []
    for text in (RUMOUR, REWORDED):
        detected(database, text)
        detected(database, LIBRARIES, needs_context=True)
        stores.append(computed(database, a_worker(database)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda store: store(), stores))
    assert stories(database) == sets([RUMOUR, REWORDED], [LIBRARIES])
    assert count(database, "story") == 2


def test_a_worker_keeps_up_with_the_others_while_it_waits_for_its_turn(database, monkeypatch):
    detected(database, REWORDED)
    store, refusals, try_turn = computed(database, a_worker(database)), [], placing.try_turn
    arrive(database, RUMOUR)
    monkeypatch.setattr(placing, "try_turn", lambda connection: try_turn(connection) or refusals.append(1))
    with ThreadPoolExecutor() as pool, database.transaction() as another_worker:
        placing.take_turn(another_worker, [])
        storing = pool.submit(store)
        eventually(lambda: refusals)
        monkeypatch.setattr(matches, "vectors_of", lambda _, ids: pytest.fail("It reads in its turn.") if ids else {})
        assert stories(database) == sets([RUMOUR], [REWORDED])
    storing.result()
    assert stories(database) == sets([RUMOUR, REWORDED])


def test_the_judge_gets_the_questions_of_a_batch_together_and_once(database, monkeypatch):
    asked, relate = [], RelationJudge.relate_loosely
    monkeypatch.setattr(RelationJudge, "relate_loosely", lambda self, pairs: asked.append(pairs) or relate(self, pairs))
    arrive(database, "Anna Berg defeated Maria Lopez.", "Peru invaded Chile.")
    asked.clear()
    arrive(database, "Maria Lopez defeated Anna Berg.", "Chile invaded Peru.")
    assert list(map(len, asked)) == [2]


def test_a_claim_is_found_for_thirty_days_after_it_last_appeared(database):
    arrive(database, RUMOUR, OTHER)
    query(database, "UPDATE sketch SET created_at = now() - interval '32 days'")
    arrive(database, RUMOUR)
    query(database, "UPDATE sketch SET created_at = created_at - interval '29 days'")
    again = "Kenya has doubled its tax on fuel."
    arrive(database, REWORDED, again)
    assert stories(database) == sets([RUMOUR, REWORDED], [OTHER], [again])


def test_reposts_are_one_story_though_their_claims_need_context(database):
    reposts = (post(LIBRARIES, "@ann"), post(LIBRARIES.upper(), "@ben"))
    arrive(database, *reposts, "The city closed 98 libraries in 2011.", needs_context=True)
    arrive(database, post(LIBRARIES, "@cal"), needs_context=True)
    found = story_of(database, LIBRARIES)
    assert (found.claims, found.authors, count(database, "story")) == (3, 3, 2)


def test_dismissing_and_assigning_cover_later_arrivals(database):
    arrive(database, RUMOUR)
    act(database, "take", RUMOUR)
    act(database, "dismiss", RUMOUR)
    arrive(database, REWORDED, OTHER)
    found = query(database, "SELECT text, state, assignee_id FROM claim")
    assert set(found) == {(RUMOUR, "dismissed", 1), (REWORDED, "dismissed", 1), (OTHER, "open", None)}
    act(database, "restore", RUMOUR)
    assert count(database, "claim WHERE state = 'open'") == 3


def test_a_dismissal_covers_reposts_before_a_purge_and_after_it(database):
    arrive(database, *posts(LIBRARIES, 2), needs_context=True)
    act(database, "dismiss", LIBRARIES)
    arrive(database, *posts(LIBRARIES, 1), needs_context=True)
    assert query(database, "SELECT claims, state FROM story") == [(3, "dismissed")]
    purging.purge(database, datetime.now(UTC) + timedelta(minutes=1))
    assert count(database, "story") == count(database, "claim") == 0
    arrive(database, *posts(LIBRARIES, 19), needs_context=True)
    assert query(database, "SELECT claims, state FROM story") == [(19, "dismissed")]
    arrive(database, *posts(LIBRARIES, 1), needs_context=True)
    assert query(database, "SELECT claims, state, offered_again FROM story") == [(20, "open", True)]


def test_the_machine_does_not_undo_a_split(database):
    ann, worker = user(database), a_worker(database)
    arrive(database, RUMOUR, LOOSELY, worker=worker)
    whole, (loose,) = story_of(database, RUMOUR), query(database, "SELECT id FROM claim WHERE text = :t", t=LOOSELY)
    with database.transaction() as connection:
        regrouping.split(connection, whole.id, loose, ann)
    query(database, "DELETE FROM sketch WHERE claim_id = :id", id=loose[0])
    later = "Covid jabs are making our women sterile."
    arrive(database, RUMOUR, LOOSELY, later, worker=worker)
    assert stories(database) == sets([RUMOUR], [LOOSELY, later])


def test_a_claim_that_someone_took_before_it_was_placed_stays_where_it_is(database):
    arrive(database, RUMOUR)
    act(database, "dismiss", RUMOUR)
    detected(database, REWORDED)
    store = computed(database, a_worker(database))
    act(database, "take", REWORDED)
    store()
    assert (story_of(database, REWORDED).state, count(database, "story")) == ("open", 2)


def test_a_claim_follows_its_neighbour_into_a_merged_story_and_survives_its_erasure(database):
    ann, first = user(database), post("Mars has two moons.")
    arrive(database, RUMOUR, OTHER, first)
    detected(database, REWORDED, "Mars has two small moons.")
    store = computed(database, a_worker(database))
    kept, merged = story_of(database, OTHER).id, story_of(database, RUMOUR).id
    with database.transaction() as connection:
        regrouping.merge(connection, kept, {kept: None, merged: None}, ann)
        erasure.mark_deleted(connection, erasure.keys_of(connection, [Deletion("bluesky", first.id)]))
    store()
    assert stories(database) == sets([RUMOUR, OTHER, REWORDED], ["Mars has two small moons."])


def test_a_desk_with_other_languages_joins_a_translation(database):
    worker = a_worker(database, languages="en,pt")
    arrive(database, RUMOUR, OTHER, worker=worker)
    arrive_in_portuguese(database, worker)
    assert stories(database) == sets([RUMOUR, TRANSLATED], [OTHER])


def test_turning_a_language_on_loses_no_english_wording(database):
    arrive(database, RUMOUR, OTHER)
    arrive(database, LOOSELY, worker=a_worker(database, languages="en,pt"))
    assert stories(database) == sets([RUMOUR, LOOSELY], [OTHER])


def test_an_upgrade_gives_every_claim_a_story_and_keeps_the_marked_repeats(released_url, request):
    query(Database(released_url), "UPDATE claim SET seen_at = now()")
    database = request.getfixturevalue("upgraded")
    assert query(database, "SELECT sum(claims) FROM story") == [(count(database, "claim"),)]
    states = query(database, "SELECT id, state, repeat_of FROM claim WHERE state <> 'open' ORDER BY id")
    computed(database, a_worker(database))()
    assert query(database, "SELECT id, state, repeat_of FROM claim WHERE state <> 'open' ORDER BY id") == states
    together = "claim JOIN story_claim own ON own.claim_id = id JOIN story_claim its ON its.claim_id = repeat_of"
    assert query(database, f"SELECT bool_and(own.story_id = its.story_id) FROM {together}") == [(True,)]
    assert count(database, "story_claim WHERE NOT placed") == 0
