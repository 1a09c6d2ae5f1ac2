"""SURFACE as a retriever and a judge, under the same rules for verdicts as the other engines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from safetensors.torch import load_file

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.given import given_candidates
from claimdesk.papers.surface.annotator import Annotator
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.files import NETWORK_FILE
from claimdesk.papers.surface.networks import USEFUL, Batch, Shape
from claimdesk.papers.surface.pages import AnnotatedPage, AnnotatedPages, annotated
from claimdesk.papers.surface.retrieval import retrieve, subject
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.verify.calibration import Linear
from claimdesk.verify.cases import NO_BEARING, Case, Judgement
from claimdesk.verify.engines import SURFACE_FILE
from claimdesk.verify.rules import Bars, Thresholds


class SurfaceSpec(BaseModel, frozen=True):
    """`unread` is the confidence where no sentence was found."""

    shape: Shape
    embedding: Embedding
    k: int
    m: int
    calibration: Linear
    unread: float

    @classmethod
    def read(cls, folder: Path) -> "SurfaceSpec":
        return cls.model_validate_json((folder / SURFACE_FILE).read_bytes())


class FrameSearch:
    """Finds K sentences that share a frame with a claim, and M from the lead. Its subject's page comes first."""

    def __init__(self, folder: Path) -> None:
        self._spec = SurfaceSpec.read(folder)
        self._annotator = Annotator(folder)
        self._pages = AnnotatedPages(self._annotator)

    def retriever(self, corpus: Corpus) -> "FrameRetriever":
        return FrameRetriever(self, corpus)

    def in_corpus(self, claims: Sequence[Claim], corpus: Corpus) -> list[list[Candidate]]:
        texts = [claim.text for claim in claims]
        return [
            self._candidates(text, annotation.frames, self._pages.named(corpus, text, annotation.entities))
            for text, annotation in zip(texts, self._annotator.annotate(texts), strict=True)
        ]

    def among(self, claim: Claim, given: Sequence[Sentence]) -> list[Candidate]:
        (annotation,) = self._annotator.annotate([claim.text], entities=False)
        page = annotated(self._annotator, [candidate.sentence for candidate in given_candidates(claim, given)])
        return self._candidates(claim.text, annotation.frames, [page])

    def _candidates(self, claim: str, frames: frozenset[str], pages: Sequence[AnnotatedPage]) -> list[Candidate]:
        found, shared = retrieve(claim, frames, pages)
        lines = sorted(found.take(self._spec.k, self._spec.m), key=lambda line: line.sentence.title != subject(pages))
        return [Candidate(line.sentence, 1 / len(lines), frames=tuple(sorted(shared.get(line, ())))) for line in lines]


@dataclass(frozen=True)
class FrameRetriever:
    search: FrameSearch
    corpus: Corpus

    def retrieve(self, claims: Sequence[Claim]) -> list[list[Candidate]]:
        return self.search.in_corpus(claims, self.corpus)


class SurfaceJudge:
    def __init__(self, folder: Path) -> None:
        self._spec = spec = SurfaceSpec.read(folder)
        self._network = spec.shape.network(spec.embedding.width).eval()
        self._network.load_state_dict(load_file(folder / NETWORK_FILE))
        # It would seldom clear the other engines' bars. Sentences have no side here, so only one is marked.
        self.thresholds = Thresholds(
            supported=Bars(firm=0, loose=0, untied=0),
            refuted=Bars(firm=0.4, loose=0.4, untied=0.4),
            deciding=0,
            marked=math.inf,
            unread=spec.unread,
        )

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return list(map(self._judge, cases))

    @torch.inference_mode()
    def _judge(self, case: Case) -> Judgement:
        sentences = [candidate.sentence for candidate in case.candidates]
        texts = [(case.claim.text, sentences[0].title), *((sentence.text, sentence.title) for sentence in sentences)]
        vectors, lengths = map(torch.from_numpy, self._spec.embedding.of(texts))
        owners = torch.zeros(len(sentences), dtype=torch.long)
        logits = self._network(Batch(vectors[:1], vectors[1:], owners, lengths[1:]))
        probabilities = self._spec.calibration.probabilities(logits.labels[0].log_softmax(0).numpy())
        utility = logits.utility.softmax(1)[:, USEFUL].double().numpy()
        best = int(utility.argmax())
        bearings = np.tile(NO_BEARING, (len(sentences), 1))
        bearings[best] = probabilities
        return Judgement(probabilities, bearings, utility, read=(best,))
