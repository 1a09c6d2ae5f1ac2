"""SURFACE as an engine, under the same rules for verdicts as the others."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from safetensors.torch import load_file

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import shortlist_given
from claimdesk.language.context import needs_context
from claimdesk.language.identification import is_english
from claimdesk.papers.surface.annotator import Annotation, Annotator
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.files import ENGINE_FILE, NETWORK_FILE
from claimdesk.papers.surface.networks import USEFUL, Batch, Shape
from claimdesk.papers.surface.pages import AnnotatedPage, Library, Line, annotated
from claimdesk.papers.surface.retrieval import retrieve, subject
from claimdesk.records.evidence import Bearing, Evidence, Sentence
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.calibration import Linear
from claimdesk.verify.reader import BEARINGS, CONTEXT, LABELS, Probabilities
from claimdesk.verify.rules import MAX_EVIDENCE, Ruling

# Lower than the other engines' bar, which this one would seldom clear. SUPPORTED need only be the likeliest.
REFUTED_BAR = 0.4


class SurfaceSpec(BaseModel, frozen=True):
    """`unread` is the confidence where no sentence was found."""

    shape: Shape
    embedding: Embedding
    k: int
    m: int
    calibration: Linear
    unread: float


class SurfaceEngine:
    # spaCy holds the interpreter's lock, so more chunks would bring nothing.
    claims_per_chunk = 512

    def __init__(self, folder: Path) -> None:
        self._spec = spec = SurfaceSpec.model_validate_json((folder / ENGINE_FILE).read_bytes())
        self._annotator = Annotator(folder)
        self._library = Library(self._annotator)
        self._network = spec.shape.network(spec.embedding.width).eval()
        self._network.load_state_dict(load_file(folder / NETWORK_FILE))

    def search(self, claims: Sequence[str], corpus: Corpus) -> list[Ruling]:
        return [
            Ruling(Label.UNSURE, 1.0, Reason.NEEDS_CONTEXT, ())
            if needs_context(claim)
            else self._rule(claim, annotation, self._library.pages(corpus, claim, annotation.entities))
            for claim, annotation in zip(claims, self._annotator.annotate(claims), strict=True)
        ]

    def judge(self, cases: Sequence[tuple[str, Sequence[Sentence]]]) -> list[Ruling]:
        rulings = []
        for (claim, given), annotation in zip(cases, self._annotator.annotate([c for c, _ in cases]), strict=True):
            sentences = [candidate.sentence for candidate in shortlist_given(claim, given)]
            rulings.append(self._rule(claim, annotation, [annotated(self._annotator, sentences)]))
        return rulings

    def _rule(self, claim: str, annotation: Annotation, pages: Sequence[AnnotatedPage]) -> Ruling:
        pool, shared = retrieve(claim, annotation.frames, pages)
        lines = pool.take(self._spec.k, self._spec.m)
        if not lines or not is_english(claim):
            return Ruling(Label.UNSURE, self._spec.unread, Reason.NO_EVIDENCE, ())
        verdict, utility = self._read(claim, subject(pages), lines)
        best, *others = (
            Evidence.of(lines[i].sentence, float(utility[i]), Bearing.CONTEXT, sorted(shared.get(lines[i], ())))
            for i in np.argsort(-utility, kind="stable")[:MAX_EVIDENCE]
        )
        column = int(verdict.argmax())
        if column == CONTEXT or (LABELS[column] is Label.REFUTED and verdict[column] < REFUTED_BAR):
            return Ruling(Label.UNSURE, float(verdict[CONTEXT]), Reason.WEAK_EVIDENCE, (best, *others))
        return Ruling(LABELS[column], float(verdict[column]), None, (replace(best, bearing=BEARINGS[column]), *others))

    @torch.inference_mode()
    def _read(self, claim: str, title: str, lines: Sequence[Line]) -> tuple[Probabilities, Probabilities]:
        texts = [(claim, title), *((line.sentence.text, line.sentence.title) for line in lines)]
        vectors, lengths = map(torch.from_numpy, self._spec.embedding.of(texts))
        logits = self._network(Batch(vectors[:1], vectors[1:], torch.zeros(len(lines), dtype=torch.long), lengths[1:]))
        verdict = self._spec.calibration.probabilities(logits.labels[0].log_softmax(0).numpy())
        return verdict, logits.utility.softmax(1)[:, USEFUL].numpy()
