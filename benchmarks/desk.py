"""The dashboard and the HTTP API with a million claims: python benchmarks/desk.py DATA [CLAIMS]

The claims are those of million.py, each with a verdict, behind a backlog of 100,000.
"""

import html
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import httpx
import million
import psutil
from cluster import CLAIMDESK, cluster

REQUESTS = 100
VERDICTS = """
SET LOCAL session_replication_role = replica;
INSERT INTO verdict (id, claim_id, label, confidence, reason, model_version, corpus_version)
    SELECT id, id, label, 0.8, CASE WHEN label = 'UNSURE' THEN 'no evidence' END, 'm', 'c' FROM claim;
INSERT INTO evidence SELECT id, n, 'Title', left(text, 80), NULL, 0.5, 'for', '', '', 0, '{}'
    FROM claim, generate_series(0, 2) n;
INSERT INTO job (stage, subject, priority, cost) SELECT 'detection', n, 0, 1 FROM generate_series(1, 100000) n;
ANALYZE verdict, evidence, job
"""


def report(name: str, request: Callable[[], httpx.Response], repeats: int = REQUESTS) -> None:
    responses = [request().raise_for_status() for _ in range(repeats)]
    times = [response.elapsed.total_seconds() * 1000 for response in responses]
    slowest = max(responses, key=lambda response: response.elapsed).url.raw_path.decode()
    print(
        f"{name}: median {median(times):.0f} ms, 95th {quantiles(times, n=20)[-1]:.0f}, most {max(times):.0f} {slowest}"
    )


def measure(client: httpx.Client, sentences: list[str], count: int, server: psutil.Process) -> None:
    chance = random.Random(0)
    choices = {
        "state": ["open", "all", "draft", "published", "dismissed"],
        "verdict": ["REFUTED", "SUPPORTED", "UNSURE"],
    }
    choices |= {"source": million.SOURCES, "within": ["hour", "day", "week"], "assignee": ["me", "nobody"]}
    choices |= {"topic": ["politics", "elections", "crime"], "checked": ["before", "never"]}
    choices |= {"claimant": ["Mara Quill", "author7", "Nobody Known"]}

    def filters(most: int) -> dict[str, str]:
        return {
            name: chance.choice(choices[name]) for name in chance.sample(list(choices), chance.randint(most > 2, most))
        }

    def words() -> str:
        """As common as they are in the claims, and not always from one."""
        return " ".join(chance.choice(chance.choice(sentences).split()) for _ in range(chance.randint(1, 2)))

    after = ""

    def next_claims() -> httpx.Response:
        nonlocal after
        response = client.get("/api/v1/claims", params={"after": after})
        after = response.json()["next"]
        return response

    following = "/"

    def next_page() -> httpx.Response:
        nonlocal following
        response = client.get(following)
        following = html.unescape(re.findall(r'rel="next" href="([^"]+)"', response.text)[0])
        return response

    report("queue", lambda: client.get("/"))
    report("each next page", next_page)
    report("filters", lambda: client.get("/", params=filters(3)), 3 * REQUESTS)
    report("search", lambda: client.get("/", params={"q": words(), **filters(2)}), 3 * REQUESTS)
    report("claim page", lambda: client.get(f"/claims/{chance.randint(1, count)}"))
    report("the viral claim's page", lambda: client.get("/claims/1"), 20)
    report("story page", lambda: client.get(f"/stories/{chance.randrange(11, count, 10)}"))
    report("the viral story's page", lambda: client.get("/stories/1"), 20)
    report("trends", lambda: client.get("/trends", params={"within": chance.choice(choices["within"])}))
    report("overview", lambda: client.get("/overview"), 20)
    report("API: 100 claims", next_claims)
    report("API: 100 changes", lambda: client.get("/api/v1/claims/changes"))
    report("API: one document", lambda: client.post("/api/v1/documents", json={"text": words() + str(chance.random())}))

    def thousand() -> dict[str, object]:
        return {"documents": [{"text": text, "id": str(chance.random())} for text in chance.sample(sentences, 1000)]}

    report("API: 1,000 documents", lambda: client.post("/api/v1/documents/bulk", json=thousand()), 20)
    report("metrics", lambda: client.get("/metrics"), 20)
    start, rows, memory = time.perf_counter(), 0, []
    with client.stream("GET", "/exports/jsonl") as export:
        for rows, _ in enumerate(islice(export.iter_lines(), 200_000), 1):
            if rows == 1 or rows % 20_000 == 0:
                memory.append((time.perf_counter() - start, sum(p.memory_info().rss for p in server.children()) / 1e6))
    print(f"export: first row in {memory[0][0]:.2f} s, {rows / (time.perf_counter() - start):,.0f} a second,", end=" ")
    print(f"the server at {memory[0][1]:.0f} MB and then at most {max(size for _, size in memory):.0f}")


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 1_000_000
    sentences = million.sentences_in(Path(sys.argv[1]))
    with cluster() as servers:
        token = million.fill(servers.database, sentences, count)
        with servers.database.transaction() as connection:
            connection.connection.cursor().execute(VERDICTS)
        servers.query("CHECKPOINT")
        with subprocess.Popen(
            [*CLAIMDESK, "serve", "--port", "0"], env=servers.environment, stdout=subprocess.PIPE
        ) as server:
            try:
                url, link = (server.stdout.readline().split()[-1].decode() for _ in range(2))
                with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=120) as client:
                    tokens = re.findall(r'name="csrf_token" value="(.+?)"', client.get(link).text)
                    client.post(link, data={"csrf_token": tokens[0]})
                    measure(client, sentences, count, psutil.Process(server.pid))
            finally:
                server.terminate()
