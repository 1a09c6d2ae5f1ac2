"""What watches cost on a busy stream, and what the notifier needs: python benchmarks/alerts.py"""

import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median

import psutil
from cluster import CLAIMDESK, Cluster, cluster, wait_until
from sqlalchemy import func, select

from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk_db.accounts import users
from claimdesk_db.alerts import channels, lookout, outbox, watches
from claimdesk_db.alerts.channels import Choices, Medium
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage

# Five seconds of a stream of 100 million posts a day.
NEW_CLAIMS = 2000
LOOKS = 5
DELIVERIES = 300


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def add_stories(running: Cluster, first: int) -> None:
    posts = [Document(f"The council of town{n} built {n % 97} schools.") for n in range(first, first + NEW_CLAIMS)]
    with running.database.transaction() as connection:
        documents.add(connection, posts, "stream", Priority.STREAM)
        lease = queues.lease(connection, Stage.DETECTION, NEW_CLAIMS, timedelta(minutes=1))
        assert lease
        stored = documents.texts(connection, queues.finish(connection, lease))
        found = [
            (one, Detection(True, (DetectedClaim(one.text, 0, len(one.text), 0.9, 0.5, False),))) for one in stored
        ]
        detections.store_claims(connection, found, Priority.STREAM)
    running.query("UPDATE story SET placed = true WHERE NOT placed")


def look(running: Cluster) -> float:
    """In milliseconds of CPU, Postgres's and Python's together."""
    running.query("UPDATE lookout SET looked_at = NULL")
    with running.database.transaction() as connection:
        backend = psutil.Process(connection.scalar(select(func.pg_backend_pid())))
        before = time.process_time() + sum(backend.cpu_times())
        lookout.look(connection)
    return 1000 * (time.process_time() + sum(backend.cpu_times()) - before)


def measure_looks(running: Cluster, user: users.User) -> None:
    print(f"A look with nothing new: {median(look(running) for _ in range(LOOKS)):.0f} ms")
    filters = [{"verdict": "REFUTED"}, {"claimant": "Mara Quill"}, {"topic": "health"}, {"checked": "before"}]
    filters += [{"q": f"town{number}000 schools"} for number in range(watches.MAX_PER_PERSON - len(filters))]
    with running.database.transaction() as connection:
        for number, arguments in enumerate(filters):
            watches.add(connection, user, str(number), arguments, [])
    times = []
    for number in range(LOOKS):
        add_stories(running, number * NEW_CLAIMS)
        times.append(look(running))
    print(f"With {len(filters)} watches and {NEW_CLAIMS:,} new stories: {median(times):.0f} ms, ", end="")
    print(f"and {running.count('alert')} alerts in all")


def measure_notifier(running: Cluster, user: users.User) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    child = running.start([*CLAIMDESK, "worker", "--queue", "notifications"], CLAIMDESK_ALLOW_PRIVATE_LINKS="true")
    wait_until(running.count_workers)
    notifier = psutil.Process(child.process.pid)
    before = sum(notifier.cpu_times())
    with running.database.transaction() as connection:
        hook = channels.add(connection, "Hook", Medium.WEBHOOK, Choices(f"http://127.0.0.1:{server.server_port}", []))
        for _ in range(DELIVERIES):
            outbox.send_test(connection, hook, user)
    wait_until(lambda: running.count("delivery WHERE delivered_at IS NOT NULL") == DELIVERIES, pause=1)
    each = 1000 * (sum(notifier.cpu_times()) - before) / DELIVERIES
    print(f"The notifier: {each:.0f} ms of CPU for each webhook, and {notifier.memory_info().rss / 1e6:.0f} MB")


def main() -> None:
    with cluster() as running:
        with running.database.transaction() as connection:
            user = users.add(connection, "editor", None)
        measure_looks(running, user)
        measure_notifier(running, user)


if __name__ == "__main__":
    main()
