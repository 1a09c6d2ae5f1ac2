"""Claims and their retrieved sentences as vectors. Annotation is the slow part, so it is done once and kept."""

import logging
import math
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import torch
from torch import Tensor

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.inference.spec import fingerprint
from claimdesk.papers.surface.annotator import Annotator
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.files import FRAMES_FILE, LEXICON_FILE
from claimdesk.papers.surface.pages import AnnotatedPages, Line
from claimdesk.papers.surface.retrieval import Ranking, retrieve, subject
from claimdesk.records.evidence import Sentence
from claimdesk.training.metrics import Gold, SentenceKey, sentence_keys
from claimdesk.verify.engines import code_version

log = logging.getLogger(__name__)

# The most that K and M can be.
MAX_TAKEN = 5
CLAIMS_PER_CHUNK = 10_000


@dataclass(frozen=True)
class Retrieved:
    """A ranking names its sentences by their rows."""

    gold: list[Gold]
    subjects: list[str]
    rankings: list[Ranking[int]]
    sentences: list[Sentence]


@dataclass(frozen=True)
class Retriever:
    """`frames` is the folder of the frame model, and `work` that of the results."""

    frames: Path
    work: Path

    def run(self, gold: Sequence[Gold], corpus: Corpus, *, mapped: bool = True) -> Path:
        frames = fingerprint(self.frames / LEXICON_FILE, self.frames / FRAMES_FILE)
        identity = repr((code_version(), frames, corpus.version, mapped, digest(gold)))
        file = self.work / f"{sha256(identity.encode()).hexdigest()[:16]}.pickle"
        if not file.exists():
            self.work.mkdir(parents=True, exist_ok=True)
            file.with_suffix(".new").write_bytes(pickle.dumps(self._retrieved(gold, corpus, mapped)))
            file.with_suffix(".new").replace(file)
        return file

    def _retrieved(self, gold: Sequence[Gold], corpus: Corpus, mapped: bool) -> Retrieved:
        annotator = Annotator(self.frames)
        annotated = AnnotatedPages(annotator, cached_sentences=math.inf)
        rows: dict[Line, int] = {}
        subjects, rankings = [], []

        def numbered(lines: Sequence[Line]) -> list[int]:
            return [rows.setdefault(line, len(rows)) for line in lines]

        for start in range(0, len(gold), CLAIMS_PER_CHUNK):
            log.info("Annotating claims and their pages: %d of %d.", start, len(gold))
            texts = [claim.claim for claim in gold[start : start + CLAIMS_PER_CHUNK]]
            for text, annotation in zip(texts, annotator.annotate(texts), strict=True):
                pages = annotated.named(corpus, text, annotation.entities)
                ranking, _ = retrieve(text, annotation.frames, pages, mapped=mapped)
                subjects.append(subject(pages))
                rankings.append(Ranking(numbered(ranking.framed[:MAX_TAKEN]), numbered(ranking.lead[: 2 * MAX_TAKEN])))
        return Retrieved(list(gold), subjects, rankings, [line.sentence for line in rows])


@dataclass(frozen=True)
class Encoded:
    gold: list[Gold]
    claims: Tensor
    rankings: list[Ranking[int]]
    sentences: Tensor
    lengths: Tensor
    keys: list[frozenset[SentenceKey]]


@cache
def encoded(file: Path, embedding: Embedding) -> Encoded:
    found: Retrieved = pickle.loads(file.read_bytes())
    claims, _ = embedding.of([(gold.claim, title) for gold, title in zip(found.gold, found.subjects, strict=True)])
    sentences, lengths = map(torch.from_numpy, embedding.of([(s.text, s.title) for s in found.sentences]))
    keys = list(map(sentence_keys, found.sentences))
    return Encoded(found.gold, torch.from_numpy(claims), found.rankings, sentences, lengths, keys)


def digest(gold: Sequence[Gold]) -> str:
    rows = [(claim.claim, claim.label, [sorted(map(repr, group)) for group in claim.groups]) for claim in gold]
    return sha256(repr(rows).encode()).hexdigest()
