"""Helpers that tests in several folders share."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import text

from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk_db.accounts import users
from claimdesk_db.desk import approvals, reviews
from claimdesk_db.desk.drafts import Draft
from claimdesk_db.ingest import detections, documents, verdicts
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "cli/claimdesk_cli/sample"
CLAIMDESK = shutil.which("claimdesk", path=Path(sys.executable).parent)


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def real_input(name):
    """Files as users bring them, kept outside the repository."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("The real input files are not here.")
    if not (path := folder / "inputs" / name).exists():
        missing(f"{path} is not here.")
    return path


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value


def run(*words, stdin=None, **options):
    return subprocess.run([CLAIMDESK, *map(str, words)], input=stdin, capture_output=True, text=True, **options)


def json_lines(output):
    return [json.loads(line) for line in output.split("\n") if line]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def query(database, sql, **parameters):
    with database.transaction() as connection:
        result = connection.execute(text(sql), parameters)
        return [tuple(row) for row in result] if result.returns_rows else None


def count(database, rows):
    return query(database, f"SELECT count(*) FROM {rows}")[0][0]


def add(database, *given, priority=Priority.STREAM, source="test.jsonl"):
    batch = [Document(item) if isinstance(item, str) else item for item in given]
    with database.transaction() as connection:
        return documents.add(connection, batch, source, priority).new


def lease(database, stage=Stage.DETECTION, budget=1000, seconds=60):
    with database.transaction() as connection:
        return queues.lease(connection, stage, budget, timedelta(seconds=seconds))


def detect_whole_texts(database, needs_context=False):
    """Stands in for the detector where only the storing is under test."""
    taken = lease(database)
    with database.transaction() as connection:
        stored = documents.texts(connection, queues.finish(connection, taken))
        found = [
            (s, Detection(True, (DetectedClaim(s.text, 0, len(s.text), 0.9, 0.5, needs_context),))) for s in stored
        ]
        detections.store_claims(connection, found, taken.priority)


def a_verdict(label=Label.REFUTED, corpus="c1", title="Moon", url=None, sentence="The Moon is made of rock."):
    evidence = Evidence(title, sentence, url, "Before.", "After.", 1, score=0.9, bearing=Bearing.AGAINST)
    return Verdict(label, 0.9, Reason.WEAK_EVIDENCE if label is Label.UNSURE else None, (evidence,), "m1", corpus)


def user(database, name="ann", role=None):
    with database.transaction() as connection:
        known = [one for one in users.everyone(connection) if one.name == name]
        return known[0] if known else users.add(connection, name, role)


def review(database, claim_id, rating="False", approve=False, **draft):
    ((seen, verdict),) = query(database, "SELECT review_id, verdict_id FROM claim WHERE id = :id", id=claim_id)
    by = user(database)
    with database.transaction() as connection:
        written = Draft(rating, **draft)
        id = reviews.add(connection, claim_id, by, written, seen_review_id=seen, seen_verdict_id=verdict)
        if approve:
            approvals.approve(connection, claim_id, by, id)
    return id


def claims_of(database, *given, **options):
    """Each text as a document that is one claim. Returns the claims' ids."""
    add(database, *given, **options)
    detect_whole_texts(database)
    ids = dict(query(database, "SELECT text, id FROM claim"))
    return [ids[item if isinstance(item, str) else item.text] for item in given]


def store_verdict(database, claim_id, verdict):
    with database.transaction() as connection:
        verdicts.store_verdicts(connection, {claim_id: verdict})
