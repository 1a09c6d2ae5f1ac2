"""A desk with a million claims, written straight into Postgres.

The claims are short sentences of Wikipedia, spread over 30 days. Three in ten are in stories of three, and
claim 1 has appeared 100,000 times. One story in 25 is dismissed, and one in 100 was fact-checked before.
"""

import re
from itertools import cycle, islice
from pathlib import Path

from claimdesk.training.datasets import Datasets
from claimdesk_db.accounts import users
from claimdesk_db.database import Database
from claimdesk_db.stories import summaries

SOURCES = ["bluesky", "mastodon", "wire", "rare.csv"]
# Written after the rows, which is several times quicker.
INDEXES = """
SELECT indexname, indexdef FROM pg_indexes
WHERE schemaname = 'public' AND indexname NOT IN (SELECT conname FROM pg_constraint)
"""
FILL = """
SELECT setseed(0);
CREATE TEMPORARY TABLE drawn ON COMMIT DROP AS
    SELECT id, CASE WHEN id % 10 = 1 THEN 3 ELSE 1 END AS claims, random() ^ 2 AS priority, random() < 0.01 AS checked,
        CASE WHEN a < 0.02 THEN 'REFUTED' WHEN a < 0.08 THEN 'SUPPORTED' ELSE 'UNSURE' END AS label,
        CASE WHEN id % 1000 = 5 THEN 'draft' WHEN id % 1000 = 6 THEN 'published' WHEN id % 25 = 0 THEN 'dismissed'
            ELSE 'open' END AS state,
        CASE WHEN id % 997 = 0 THEN 1 END AS assignee_id,
        CASE WHEN b < 0.0001 THEN 'rare.csv' WHEN b < 0.03 THEN 'wire' WHEN b < 0.2 THEN 'mastodon' ELSE 'bluesky' END
            AS source,
        now() - CASE WHEN id = 1 THEN 0 ELSE 1 - id::float / :count END * interval '30 days' AS seen_at,
        (ARRAY['politics', 'sport', 'business', 'health', 'elections'])[1 + floor(5 * random() ^ 3)] AS topic
    FROM (SELECT id, random() AS a, random() AS b FROM generate_series(1, :count) id) AS dice
    WHERE id % 10 NOT IN (2, 3);
INSERT INTO story_claim (claim_id, story_id, placed)
    SELECT id + n, id, true FROM drawn, generate_series(0, claims - 1) n;
INSERT INTO claim (id, key, text, factual, checkworthy, needs_context, verdict_id, review_id, published_id, label,
        state, assignee_id, appearances, sources, seen_at, priority, topic)
    SELECT claim_id, lpad(claim_id::text, 32, '0')::uuid, text, 0.9, priority, false, claim_id,
        CASE WHEN state IN ('draft', 'published') THEN claim_id END, CASE WHEN state = 'published' THEN claim_id END,
        label, state, assignee_id, CASE WHEN claim_id = 1 THEN 100001 ELSE 1 END,
        ARRAY[source], seen_at, priority, topic
    FROM story_claim JOIN drawn ON drawn.id = story_id JOIN sentence ON sentence.id = claim_id ORDER BY claim_id;
INSERT INTO story (id, lead_id, state, assignee_id, claims, appearances, seen_at, priority, topic, topic_weight,
        watched, placed, version, authors, recent_authors, earlier_authors, first_revision_id, counted, facets)
    SELECT id, id, state, assignee_id, claims, claims, seen_at, priority, topic, 1, false, true, 0, claims, claims, 0,
        id, claims, array_remove(ARRAY['label:' || label, 'language:en', 'source:' || source, 'state:' || state,
            'topic:' || topic, 'story:' || state, coalesce('assignee:' || assignee_id, 'unassigned'),
            CASE WHEN checked THEN 'checked' ELSE 'unchecked' END], NULL)
    FROM drawn;
INSERT INTO revision (id, document_key, digest, source, text, english, author, received_at)
    SELECT id, key, key, sources[1], text || ' And more.', true, 'author' || id % 99991, seen_at FROM claim
    UNION ALL SELECT n, lpad(n::text, 32, '0')::uuid, lpad(n::text, 32, '0')::uuid, 'wire', 'Again. And more.', true,
        'author' || n % 49999, now() - (:count + 100000 - n) * interval '3 seconds'
    FROM generate_series(:count + 1, :count + 100000) n;
INSERT INTO document SELECT document_key, digest FROM revision;
INSERT INTO appearance (revision_id, start, "end", claim_id, stance, claimant)
    SELECT id, 0, length(text) - 10, CASE WHEN id > :count THEN 1 ELSE id END, 'asserts',
        CASE WHEN id % 101 = 0 THEN 'Mara Quill' END
    FROM revision;
INSERT INTO factcheck (id, key, version, claim, rating, claim_id)
    SELECT id, md5(id::text)::uuid, 0, 'Checked.', 'False', CASE WHEN state = 'published' THEN id END
    FROM drawn WHERE checked OR state = 'published' OR id = 1;
INSERT INTO match SELECT id, id, 0.9, 'same' FROM drawn WHERE checked OR id = 1;
INSERT INTO review (id, claim_id, user_id, rating, rationale, label)
    SELECT id, id, 1, 'False', '', 'REFUTED' FROM drawn WHERE state IN ('draft', 'published');
INSERT INTO event (claim_id, user_id, kind, details)
    SELECT id, 1, 'reviewed', jsonb_build_object('review', id) FROM review;
SELECT setval('revision_id_seq', :count + 100000), setval('claim_id_seq', :count)
"""


def sentences_in(data: Path) -> list[str]:
    articles = Datasets(data, Path()).rows("wikipedia/articles-*")
    return [found for row in articles for found in re.findall(r"(?<=\. )[A-Z][^.\n\0]{30,120}\.", row["text"])]


def fill(database: Database, sentences: list[str], count: int) -> str:
    """Returns an editor's API token. `count` is a multiple of ten."""
    with database.transaction() as connection, connection.connection.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        token = users.new_api_token(connection, users.add(connection, "editor"), "benchmark")
        cursor.execute("SET LOCAL session_replication_role = replica")  # spares checking the keys
        cursor.execute("SET LOCAL work_mem = '500MB'; SET LOCAL maintenance_work_mem = '1GB'")
        cursor.execute("CREATE TEMPORARY TABLE sentence (id bigint, text text) ON COMMIT DROP")
        with cursor.copy("COPY sentence FROM STDIN") as copy:
            for row in enumerate(islice(cycle(sentences), count), 1):
                copy.write_row(row)
        indexes = dict(cursor.execute(INDEXES).fetchall())
        cursor.execute(f"DROP INDEX {', '.join(indexes)}")
        cursor.execute(FILL.replace(":count", str(count)))
        cursor.execute(";".join([*indexes.values(), "ANALYZE"]))
        summaries.refresh(connection, [1])
    return token
