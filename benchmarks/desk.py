"""The dashboard and the HTTP API with a million claims: python benchmarks/desk.py DATA [CLAIMS]

The claims are sentences of Wikipedia. One in 25 has been handled, and one has appeared 100,000 times.
One in 100 was fact-checked before, and one speaker has made as many.
"""

import html
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil
from cluster import CLAIMDESK, Cluster, cluster

from claimdesk.training.datasets import Datasets
from claimdesk_db.accounts import users

REQUESTS = 100
SOURCES = ["bluesky", "mastodon", "wire", "rare.csv"]
FILL = """
SELECT setseed(0);
INSERT INTO document SELECT md5(n::text)::uuid, md5(n::text)::uuid FROM generate_series(1, :count + 100000) n;
INSERT INTO revision (id, document_key, digest, source, text, english)
    SELECT n, md5(n::text)::uuid, md5(n::text)::uuid, 'wire', coalesce(text, 'Again.') || ' And more.', true
    FROM generate_series(1, :count + 100000) n LEFT JOIN sentence ON id = n;
INSERT INTO claim (id, key, text, factual, checkworthy, needs_context, verdict_id, review_id, label, state, assignee_id,
        appearances, sources, seen_at, priority, topic)
    SELECT id, md5(id::text)::uuid, text, 0.9, random(), false, id, CASE WHEN id % 500 = 1 THEN id END,
        CASE WHEN a < 0.02 THEN 'REFUTED' WHEN a < 0.08 THEN 'SUPPORTED' ELSE 'UNSURE' END,
        CASE WHEN id % 500 = 1 THEN 'draft' WHEN id % 25 = 0 THEN 'dismissed' ELSE 'open' END,
        CASE WHEN id % 997 = 0 THEN 1 END, CASE WHEN id = 1 THEN 100001 ELSE 1 END,
        ARRAY[CASE WHEN b < 0.0001 THEN 'rare.csv' WHEN b < 0.03 THEN 'wire'
            WHEN b < 0.2 THEN 'mastodon' ELSE 'bluesky' END],
        now() - (1 - id::float / :count) * interval '30 days', random() ^ 2,
        (ARRAY['politics', 'sport', 'business', 'health', 'elections'])[1 + floor(5 * random() ^ 3)]
    FROM (SELECT *, random() AS a, random() AS b FROM sentence) AS drawn;
INSERT INTO appearance (revision_id, start, "end", claim_id, stance, claimant)
    SELECT id, 0, length(text) - 10, CASE WHEN id > :count THEN 1 ELSE id END, 'asserts',
        CASE WHEN id % 101 = 0 THEN 'Mara Quill' ELSE 'author' || id % 99991 END
    FROM revision;
INSERT INTO factcheck (id, key, version, claim) VALUES (1, md5('')::uuid, 1, 'Checked.');
INSERT INTO match SELECT id, 1, 0.9, 'same' FROM claim WHERE random() < 0.01;
INSERT INTO verdict (id, claim_id, label, confidence, reason, model_version, corpus_version)
    SELECT id, id, label, 0.8, CASE WHEN label = 'UNSURE' THEN 'no evidence' END, 'm', 'c' FROM claim;
INSERT INTO evidence SELECT id, n, 'Title', left(text, 80), NULL, 0.5, 'for', '', '', 0, '{}'
    FROM claim, generate_series(0, 2) n;
INSERT INTO review (id, claim_id, user_id, verdict_id, rating, rationale, label)
    SELECT id, id, 1, id, 'False', '', 'REFUTED' FROM claim WHERE review_id IS NOT NULL;
INSERT INTO event (claim_id, user_id, kind, details)
    SELECT id, 1, 'reviewed', jsonb_build_object('review', id) FROM review;
INSERT INTO job (stage, subject, priority, cost) SELECT 'detection', n, 0, 1 FROM generate_series(1, 100000) n;
SELECT setval('revision_id_seq', :count + 100000)
"""


def fill(servers: Cluster, sentences: list[str], count: int) -> None:
    with servers.database.transaction() as connection, connection.connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # spares checking the keys
        cursor.execute("CREATE TEMPORARY TABLE sentence (id bigint, text text) ON COMMIT DROP")
        with cursor.copy("COPY sentence FROM STDIN") as copy:
            for row in enumerate(islice(cycle(sentences), count), 1):
                copy.write_row(row)
        cursor.execute(FILL.replace(":count", str(count)))
        cursor.execute("ANALYZE")
    servers.query("CHECKPOINT")


def report(name: str, request: Callable[[], httpx.Response], repeats: int = REQUESTS) -> None:
    responses = [request().raise_for_status() for _ in range(repeats)]
    times = [response.elapsed.total_seconds() * 1000 for response in responses]
    slowest = max(responses, key=lambda response: response.elapsed).url.raw_path.decode()
    print(
        f"{name}: median {median(times):.0f} ms, 95th {quantiles(times, n=20)[-1]:.0f}, most {max(times):.0f} {slowest}"
    )


def measure(client: httpx.Client, sentences: list[str], count: int, server: psutil.Process) -> None:
    chance, top = random.Random(0), float(client.get("/api/v1/claims?limit=2").json()["next"].partition("_")[0])
    choices = {
        "state": ["open", "all", "draft", "published", "dismissed"],
        "verdict": ["REFUTED", "SUPPORTED", "UNSURE"],
    }
    choices |= {"source": SOURCES, "within": ["hour", "day", "week"], "assignee": ["me", "nobody"]}
    choices |= {"topic": ["politics", "elections", "crime"], "checked": ["before", "never"]}
    choices |= {"claimant": ["Mara Quill", "author7", "Nobody Known"]}

    def filters(most: int) -> dict[str, str]:
        return {
            name: chance.choice(choices[name]) for name in chance.sample(list(choices), chance.randint(most > 2, most))
        }

    def words() -> str:
        """As common as they are in the claims, and not always from one."""
        return " ".join(chance.choice(chance.choice(sentences).split()) for _ in range(chance.randint(1, 2)))

    def deep() -> str:
        return f"{top - chance.uniform(0, 30)}_1"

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
    report("overview", lambda: client.get("/overview"), 20)
    report("API: 100 claims", lambda: client.get("/api/v1/claims", params={"after": deep()}))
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
    articles = Datasets(Path(sys.argv[1]), Path()).rows("wikipedia/articles-*")
    sentences = [found for row in articles for found in re.findall(r"[A-Z][^.\n\0]{30,300}\.", row["text"])]
    with cluster() as servers:
        with servers.database.transaction() as connection:
            token = users.new_api_token(connection, users.add(connection, "editor"), "benchmark")
        fill(servers, sentences, count)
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
