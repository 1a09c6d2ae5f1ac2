"""A seeded run of faults beside a clean one, whose results must be equal: python benchmarks/faults.py [--short] [SEED]

Each worker has a home of its own and reaches Postgres and Redis over TCP. The models are stand-ins.
"""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import redis
from cluster import CLAIMDESK, STANDIN_WORKER, Cluster, cluster, wait_until
from standin import CRASHES, HUGE, RAISES

from claimdesk.errors import ServiceMissing
from claimdesk_cli.launcher.children import Child

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from services import Jetstream

RESULTS = """
SELECT given_id, revision.text, english, start, claim.text, claim.appearances, claim.label,
    (SELECT count(*) FROM evidence WHERE verdict_id = claim.verdict_id),
    (SELECT count(*) FROM embedding WHERE claim_id = claim.id)
FROM revision LEFT JOIN appearance ON revision_id = revision.id LEFT JOIN claim ON claim.id = claim_id ORDER BY 1, 4
"""
# A claim that comes again under a newer corpus is rightly verified again. Under the same or an older one, it is not.
TWICE = "verdict a JOIN verdict b ON a.claim_id = b.claim_id AND a.id < b.id AND a.corpus_version >= b.corpus_version"
SET_ASIDE = "SELECT text FROM job LEFT JOIN revision ON revision.id = subject AND stage = 'detection' ORDER BY 1"


@dataclass(frozen=True)
class Size:
    documents: int
    workers: int
    rounds: int
    seconds_apart: float
    lease_seconds: float


FULL, SHORT = Size(20_000, 3, 5, 3, 15), Size(1500, 2, 1, 1.5, 3)


def documents(count: int, chance: random.Random) -> list[str]:
    """Half have a claim, and a third of those are viral."""
    claims = (f"Claim {chance.randrange(40) if chance.random() < 1 / 3 else n + 40} is so // " for n in range(count))
    texts = [f"{claim if n % 2 else ''}post {n}{f' {HUGE}' if n % 500 == 0 else ''}" for n, claim in enumerate(claims)]
    texts[count // 4], texts[count // 3] = RAISES, CRASHES
    return texts


class Run:
    def __init__(self, servers: Cluster, stream: Jetstream, size: Size, chance: random.Random, wait: float) -> None:
        self.servers, self.size, self.chance = servers, size, chance
        subprocess.run([*CLAIMDESK, "source", "add", *stream.arguments], env=servers.environment, check=True)
        servers.query("UPDATE source SET cursor = '1'")
        timing = {"CLAIMDESK_LEASE_SECONDS": str(size.lease_seconds), "STANDIN_WAIT": f"{wait} {2 * wait}"}
        timing["CLAIMDESK_POLL_SECONDS"] = str(size.lease_seconds / 3)
        self.workers: list[tuple[Child, threading.Event]] = []
        for stage in ("detection", "verification") * size.workers:
            (link := threading.Event()).set()
            self.workers.append((servers.start([*STANDIN_WORKER, stage], link, **timing), link))
        self.producer = servers.start([*CLAIMDESK, "produce"], **timing)
        self.later: list[tuple[float, Callable[[], object]]] = []
        self.orphaned: dict[str, tuple[int, float]] = {}
        self.longest_resume = 0.0
        wait_until(lambda: servers.count_workers() == len(self.workers))

    def tend(self, seconds: float) -> None:
        """Undo faults that are over, and start what has died, as a supervisor would."""
        deadline = time.monotonic() + seconds
        while (now := time.monotonic()) < deadline:
            for due in [due for due in self.later if due[0] <= now]:
                self.later.remove(due)
                with suppress(ProcessLookupError):
                    due[1]()
            for child in self.servers.children.started:
                if child.process.poll() is not None:
                    child.start()
            with suppress(ServiceMissing):
                leased = self._leases()
                for token in [token for token, (size, _) in self.orphaned.items() if leased.get(token, 0) < size]:
                    self.longest_resume = max(self.longest_resume, now - self.orphaned.pop(token)[1])
            time.sleep(0.2)

    def is_done(self) -> bool:
        self.tend(0.5)
        with suppress(ServiceMissing):
            stored = self.servers.count("document") == self.size.documents
            return stored and not self.later and not self.servers.count("job WHERE due IS NOT NULL")
        return False

    def _leases(self) -> dict[str, int]:
        """Work has resumed when every lease of the moment of a kill has begun to shrink."""
        return dict(self.servers.query("SELECT token::text, count(*) FROM job WHERE token IS NOT NULL GROUP BY 1"))

    def _a_worker(self) -> tuple[Child, threading.Event]:
        return self.chance.choice(self.workers)

    def _kill(self, processes: list[psutil.Process]) -> None:
        with suppress(ServiceMissing):
            self.orphaned = {token: (size, time.monotonic()) for token, size in self._leases().items()} | self.orphaned
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _for_a_while(self, begin: Callable[[], object], end: Callable[[], object]) -> None:
        begin()
        self.later.append((time.monotonic() + 1.3 * self.size.lease_seconds, end))

    def _freeze(self, pid: int) -> None:
        self._for_a_while(lambda: os.killpg(pid, signal.SIGSTOP), lambda: os.killpg(pid, signal.SIGCONT))

    def kill_a_worker(self) -> None:
        self._kill(_family(self._a_worker()[0]))

    def kill_a_workers_parent(self) -> None:
        self._kill(_family(self._a_worker()[0])[:1])

    def kill_a_workers_child(self) -> None:
        self._kill(_family(self._a_worker()[0])[1:])

    def kill_the_producer(self) -> None:
        self.producer.process.kill()

    def terminate_a_worker(self) -> None:
        self._a_worker()[0].process.terminate()

    def freeze_a_worker(self) -> None:
        self._freeze(self._a_worker()[0].process.pid)

    def cut_a_worker_off(self) -> None:
        link = self._a_worker()[1]
        self._for_a_while(link.clear, link.set)

    def kill_redis(self) -> None:
        self.servers.redis.process.kill()

    def flush_redis(self) -> None:
        with suppress(redis.RedisError), redis.Redis.from_url(self.servers.redis_url, socket_timeout=0.2) as client:
            client.flushall()

    def freeze_redis(self) -> None:
        self._freeze(self.servers.redis.process.pid)

    def crash_postgres(self) -> None:
        self._kill(_family(self.servers.postgres))

    def switch_the_corpus(self) -> None:
        self.servers.switch_corpus()


FAULTS = (
    *(Run.kill_a_worker, Run.kill_a_workers_parent, Run.kill_a_workers_child, Run.kill_the_producer),
    *(Run.terminate_a_worker, Run.freeze_a_worker, Run.cut_a_worker_off, Run.switch_the_corpus),
    *(Run.kill_redis, Run.flush_redis, Run.freeze_redis, Run.crash_postgres),
)


def _family(child: Child) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return [parent := psutil.Process(child.process.pid), *parent.children(recursive=True)]
    return []


def outcome(size: Size, texts: list[str], faults: list[Callable[[Run], None]], chance: random.Random) -> dict[str, Any]:
    # The workers are about half busy, so most faults strike in mid-batch.
    wait = size.workers * len(faults) * size.seconds_apart / len(texts) / 2
    with cluster() as servers, closing(Jetstream(2)) as stream:
        run, share = Run(servers, stream, size, chance, wait), -(-len(texts) // (len(faults) + 1))
        for number, fault in enumerate([*faults, None]):
            for id in range(number * share, min((number + 1) * share, len(texts))):
                stream.publish(id, texts[id])
            if fault:
                run.tend(size.seconds_apart / 3)
                fault(run)
                run.tend(size.seconds_apart * 2 / 3)
        wait_until(run.is_done)
        logs = "".join(log.read_text() for log in servers.folder.glob("process-*.log"))
        return {
            "results": servers.query(RESULTS),
            "verified_twice": servers.count(TWICE),
            "set_aside": [text for (text,) in servers.query(SET_ASIDE)],
            "batches_halved": logs.count("ran out of memory"),
            "longest_resume_seconds": round(run.longest_resume, 1),
        }


if __name__ == "__main__":
    size = SHORT if "--short" in sys.argv else FULL
    chance = random.Random(int(sys.argv[-1]) if sys.argv[-1].isdigit() else 0)
    texts, faults = documents(size.documents, chance), chance.sample(FAULTS * size.rounds, len(FAULTS) * size.rounds)
    clean = outcome(Size(size.documents, 1, 0, 0, 2), texts, [], chance)
    faulty = outcome(size, texts, faults, chance)
    equal = faulty.pop("results") == clean["results"]
    print(json.dumps({"documents": len(clean["results"]), "faults": len(faults), "equal": equal, **faulty}))
    sys.exit(0 if equal and not faulty["verified_twice"] and faulty["set_aside"] == [CRASHES, RAISES] else 1)
