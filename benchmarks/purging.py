"""How purging one viral claim grows with its appearances: python benchmarks/purging.py [COUNT...]"""

import sys
import time
from datetime import UTC, datetime, timedelta

import psutil
from cluster import Cluster, cluster

from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk_db.ingest import detections, documents, purging
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage

CLAIM = DetectedClaim("The Moon is made of cheese.", 0, 27, 0.9, 0.5, False)
BATCH = 2000


def fill(servers: Cluster, count: int) -> None:
    for start in range(0, count, BATCH):
        posts = [Document(CLAIM.text, id=str(n)) for n in range(start, min(start + BATCH, count))]
        with servers.database.transaction() as connection:
            documents.add(connection, posts, "posts", Priority.STREAM)
            lease = queues.lease(connection, Stage.DETECTION, BATCH, timedelta(minutes=1))
            stored = documents.texts(connection, queues.finish(connection, lease))
            detections.store_claims(connection, [(one, Detection(True, (CLAIM,))) for one in stored], lease.priority)
    servers.query("ANALYZE")


def cpu_seconds(servers: Cluster) -> float:
    """Of this process, and of the Postgres process that serves it."""
    ((backend,),) = servers.query("SELECT pg_backend_pid()")
    return time.process_time() + sum(psutil.Process(backend).cpu_times()[:2])


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (10_000, 98_000)):
        with cluster() as servers:
            fill(servers, count)
            before = cpu_seconds(servers)
            assert purging.purge(servers.database, datetime.now(UTC)) == count
            spent = cpu_seconds(servers) - before
        print(f"{count:,} appearances: {spent:.1f} CPU-seconds, {1e6 * spent / count:.0f} microseconds each")
