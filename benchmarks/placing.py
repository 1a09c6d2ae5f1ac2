"""Placing claims among a million: python benchmarks/placing.py DATA [CLAIMS]

The vectors are synthetic: claims are in topics of 50, within which their cosines are about 0.5. One new claim in five
repeats a stored one. The time is the matching stage's, less the embedder, the judge and the fact-checks.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import million
import numpy as np
from cluster import cluster
from standin import judge

from claimdesk.match.embedding import STORED_WIDTH, Vectors, packed, unpacked
from claimdesk.match.sketches import sketched
from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk.records.matches import Space
from claimdesk_db.database import Database
from claimdesk_db.ingest import detections, documents, matches
from claimdesk_db.jobs.queues import Priority
from claimdesk_db.stories import placing, summaries
from claimdesk_workers.placing import Placer

BATCH, BATCHES = 384, 5
TOPIC_SIZE = 50
ROWS_PER_COPY = 50_000

chance = np.random.default_rng(0)


def around(centres: Vectors, noise: float = 1) -> Vectors:
    moved = centres + noise * chance.standard_normal(centres.shape, np.float32) / STORED_WIDTH**0.5
    return np.asarray(moved / np.linalg.norm(moved, axis=1, keepdims=True), np.float32)


def add_vectors(database: Database, count: int) -> None:
    topics = around(np.zeros((count // TOPIC_SIZE, STORED_WIDTH), np.float32))
    for start in range(1, count + 1, ROWS_PER_COPY):
        ids = range(start, min(start + ROWS_PER_COPY, count + 1))
        vectors = around(chance.choice(topics, len(ids)))
        with database.transaction() as connection, connection.connection.cursor() as cursor:
            cursor.execute(
                "SET LOCAL session_replication_role = replica; SET LOCAL idle_in_transaction_session_timeout = 0"
            )
            with cursor.copy(
                "COPY embedding (claim_id, vector, factchecks_version) FROM STDIN (FORMAT BINARY)"
            ) as copy:
                copy.set_types(["int8", "bytea", "int8"])
                for id, vector in zip(ids, vectors, strict=True):
                    copy.write_row((id, packed(vector), 0))
            with cursor.copy("COPY sketch (claim_id, model, bits) FROM STDIN") as copy:
                for id, bits in zip(ids, sketched(vectors), strict=True):
                    copy.write_row((id, Space.QUICK.value, bits.tobytes()))
    with database.transaction() as connection:
        connection.exec_driver_sql("ANALYZE embedding, sketch")


def new_claims(database: Database, count: int) -> dict[int, bytes]:
    """Store a batch as detection and the matcher would. Returns its vectors."""
    with database.transaction() as connection:
        like = placing.neighbours(connection, chance.integers(2, count, BATCH).tolist())
        repeats = len(like) // 5
        texts = [f"It is true that {row.text}" for row in like[:repeats]]
        texts += [f"{' '.join(chance.permutation(row.text.rstrip('.').split()))}." for row in like[repeats:]]
        stored_vectors = matches.vectors_of(connection, [row.id for row in like])
        old = unpacked(stored_vectors[row.id][Space.QUICK] for row in like)
        vectors = dict(zip(texts, [*around(old[:repeats], 0.3), *around(old[repeats:], 1.5)], strict=True))
        keys = documents.add(connection, [Document(text) for text in texts], "new", Priority.STREAM).keys
        stored = documents.texts(connection, [documents.current_revision(connection, key) for key in set(keys)])
        found = [(one, Detection(True, (DetectedClaim(one.text, 0, 1, 0.9, 0.5, False),))) for one in stored]
        ids = detections.store_claims(connection, found, Priority.STREAM)
        new = {row.id: packed(vectors[row.text]) for row in matches.unmatched(connection, ids, 0, Space.QUICK)}
        matches.store(connection, {id: matches.Found({Space.QUICK: vector}, {}) for id, vector in new.items()}, 0)
    return new


def measure(database: Database, count: int, clock: Callable[[], float] = time.perf_counter) -> None:
    placer, start = Placer(Space.QUICK, judge, database), clock()
    placer.catch_up()
    print(f"reading the index: {clock() - start:.1f} s")
    for _ in range(BATCHES):
        vectors = new_claims(database, count)
        start = clock()
        placer.catch_up()
        arrivals, looked_up = placer.look_up(vectors, {}), clock()
        with database.transaction() as connection:
            placer.store(connection, arrivals, vectors)
            summaries.refresh_for(connection, vectors)
        each, turn = (1000 * (clock() - since) / len(vectors) for since in (start, looked_up))
        with database.transaction() as connection:
            joined = sum(id != place.story for id, place in placing.places(connection, vectors).items())
        print(f"{each:.2f} ms a claim, {turn:.2f} of it in the worker's turn; {joined} joined a story")


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 1_000_000
    with cluster() as servers:
        million.fill(servers.database, million.sentences_in(Path(sys.argv[1])), count)
        add_vectors(servers.database, count)
        measure(servers.database, count)
