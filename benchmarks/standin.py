"""Models that only wait, for measuring everything else: `celery -A standin worker`.

STANDIN_WAIT has the seconds for a document and for a claim. What they store is as large as the real models' results.
"""

import os
import time
from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.inference.tokens import Tokens
from claimdesk.match.embedding import STORED_WIDTH, packed
from claimdesk.records.claims import Claim, DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.matches import Relation, Space
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk_db.ingest.matches import Found
from claimdesk_workers.celery import app
from claimdesk_workers.models import Models
from claimdesk_workers.placing import Placer

DOCUMENT_SECONDS, CLAIM_SECONDS = map(float, os.environ.get("STANDIN_WAIT", "0 0").split())
# A document with one of these words raises an error, ends the process, or fits only in a small batch.
RAISES, CRASHES, HUGE = "RAISES", "CRASHES", "HUGE"
SENTENCE = "The corpus has a sentence of about this length, with its names, its numbers and its dates, on the subject."


class ShortOfMemory:
    batch_tokens, vocabulary = 1024, None

    def run(self, batches: Iterable[Sequence[Tokens]]) -> list[Any]:
        outputs = []
        for batch in batches:
            if len(batch) > 8 and any(tokens.ids[0] for tokens in batch):
                raise MemoryError
            outputs.append([batch])
        return outputs


class Detector:
    """What stands before " // " in a document is its claim."""

    def __init__(self) -> None:
        self._model = Model(None, ShortOfMemory())

    def warm_up(self) -> None:
        pass

    def detect(self, documents: Sequence[Document]) -> list[Detection]:
        texts = [document.text for document in documents]
        if RAISES in texts:
            raise ValueError("This document is poison.")
        if CRASHES in texts:
            os._exit(1)
        if any(HUGE in text for text in texts):
            self._model.run([Tokens([HUGE in text]) for text in texts * 9])
        time.sleep(DOCUMENT_SECONDS * len(texts))
        parts = (text.partition(" // ") for text in texts)
        return [
            Detection(True, (DetectedClaim(c, 0, len(c), 0.9, 0.5, False),) if mark else ()) for c, mark, _ in parts
        ]


class Verifier:
    def __init__(self, version: str) -> None:
        self.version = version

    def verify(self, claims: Sequence[Claim], corpus: Any) -> list[Verdict]:
        time.sleep(CLAIM_SECONDS * len(claims))
        evidence = tuple(
            Evidence("Title", SENTENCE, None, SENTENCE, SENTENCE, n, score=0.5, bearing=Bearing.CONTEXT)
            for n in range(5)
        )
        labels = (list(Label)[crc32(claim.text.encode()) % 3] for claim in claims)
        reasons = {Label.UNSURE: Reason.NO_EVIDENCE}
        return [Verdict(label, 0.9, reasons.get(label), evidence, self.version, corpus.version) for label in labels]


class Matcher:
    version = 0

    def catch_up(self, factchecks_version: int) -> None:
        pass

    def find(self, claims: Sequence[Any]) -> dict[int, Found]:
        vectors = np.random.default_rng().normal(0, STORED_WIDTH**-0.5, (len(claims), STORED_WIDTH))
        return {
            claim.id: Found({Space.QUICK: packed(vector)}, {}) for claim, vector in zip(claims, vectors, strict=True)
        }


def judge(pairs: Sequence[tuple[str, str]]) -> list[Relation]:
    return [Relation.SAME] * len(pairs)


class StandInModels(Models):
    def detector(self) -> Any:
        return Detector()

    def verifier(self, engine: Any) -> Any:
        return Verifier(self.verifier_version(engine))

    def matcher(self, database: Any) -> Any:
        return Matcher()

    def placer(self, database: Any) -> Placer:
        return Placer(Space.QUICK, judge, database)


app.conf.claimdesk_models = "standin:StandInModels"
