"""The second stage: claims in, verdicts out."""

from collections.abc import Sequence
from typing import Protocol

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.inference.runtime import Runtime
from claimdesk.papers.surface.files import PIPELINE
from claimdesk.papers.vectors import load_pipeline
from claimdesk.records.verdicts import Verdict
from claimdesk.settings import Settings
from claimdesk.text import claim_text
from claimdesk.verify.cascade import CascadeEngine
from claimdesk.verify.engines import model_version, surface_folder
from claimdesk.verify.layout import Case
from claimdesk.verify.rules import Ruling


class Engine(Protocol):
    claims_per_chunk: int

    def search(self, claims: Sequence[str], corpus: Corpus) -> list[Ruling]: ...

    def judge(self, cases: Sequence[Case]) -> list[Ruling]: ...


class Verifier:
    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self.version = model_version(settings)
        self._engine = _surface(settings) if settings.engine == "surface" else CascadeEngine(settings, runtime)
        self._runtime = runtime

    def verify(self, claims: Sequence[str], corpus: Corpus) -> list[Verdict]:
        engine, claims = self._engine, [claim_text(claim) for claim in claims]
        distinct = list(dict.fromkeys(claims))
        rulings = self._runtime.in_chunks(lambda chunk: engine.search(chunk, corpus), distinct, engine.claims_per_chunk)
        verdicts = {claim: self._verdict(r, corpus.version) for claim, r in zip(distinct, rulings, strict=True)}
        return [verdicts[claim] for claim in claims]

    def verify_given(self, cases: Sequence[Case]) -> list[Verdict]:
        """Judge each claim against its own sentences, which are its context too."""
        cases = [(claim_text(claim), sentences) for claim, sentences in cases]
        rulings = self._runtime.in_chunks(self._engine.judge, cases, self._engine.claims_per_chunk)
        return [self._verdict(ruling, None) for ruling in rulings]

    def _verdict(self, ruling: Ruling, corpus_version: str | None) -> Verdict:
        confidence = round(ruling.confidence, 4)
        return Verdict(ruling.label, confidence, ruling.reason, ruling.evidence, self.version, corpus_version)


def _surface(settings: Settings) -> Engine:
    # First, because its message names the extra that the engine's other imports come with.
    load_pipeline(PIPELINE)
    from claimdesk.papers.surface.engine import SurfaceEngine

    return SurfaceEngine(surface_folder(settings))
