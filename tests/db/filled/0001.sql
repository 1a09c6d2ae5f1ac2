INSERT INTO document (key, digest) SELECT key::uuid, key::uuid FROM unnest(ARRAY[
    'c074ac063cdf081f8b7817fae256ae32', '844dcfc7779bc0855da59a3b210f302f', '40a7e258ae3a3917ec97d0d86b9d9235'
]) AS key;
INSERT INTO revision (document_key, digest, source, text, given_id, english) VALUES
    ('c074ac063cdf081f8b7817fae256ae32', 'c074ac063cdf081f8b7817fae256ae32', 'old.csv', 'The Moon is made of cheese.', '1', true),
    ('844dcfc7779bc0855da59a3b210f302f', '844dcfc7779bc0855da59a3b210f302f', 'old.csv', 'The Moon is made of cheese.', '2', true),
    ('40a7e258ae3a3917ec97d0d86b9d9235', '40a7e258ae3a3917ec97d0d86b9d9235', 'old.csv', 'Mars has two moons.', NULL, true);
INSERT INTO claim (key, text, factual, checkworthy, needs_context) VALUES
    ('f240ce13e87dd1e5263f39063def752e', 'The Moon is made of cheese.', 0.9, 0.5, false),
    ('e8141830ec270a1fbb58b2076a18204f', 'Mars has two moons.', 0.9, 0.5, false);
INSERT INTO appearance (revision_id, start, "end", claim_id, stance) VALUES
    (1, 0, 27, 1, 'asserts'), (2, 0, 27, 1, 'asserts'), (3, 0, 19, 2, 'asserts');
INSERT INTO verdict (claim_id, label, confidence, model_version, corpus_version) VALUES (1, 'REFUTED', 0.9, 'm1', 'c1');
INSERT INTO evidence (verdict_id, rank, title, text, score, bearing, before, after, position, frames) VALUES
    (1, 0, 'Moon', 'The Moon is made of rock.', 0.9, 'against', '', '', 0, '{}');
INSERT INTO desk_user (name, session_key) VALUES ('ann', 'one'), ('ben', 'two');
INSERT INTO review (claim_id, user_id, verdict_id, rating, rationale) VALUES (1, 2, 1, 'False', 'Rock.');
UPDATE claim SET verdict_id = 1, review_id = 1 WHERE id = 1;
INSERT INTO job (stage, subject, priority, cost) VALUES ('verification', 2, 0, 1);
INSERT INTO deployment (id, engine, model_version, secret) VALUES (1, 'fast', 'm1', 'secret');
