"""The Python API: both stages in this process, with no service running."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from claimdesk.detect.detector import Detector
from claimdesk.errors import BadInput, ResearchFailed
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.versions import current_version
from claimdesk.evidence.origins import origin_in
from claimdesk.evidence.outside.trust import Trust
from claimdesk.evidence.retriever import Retriever
from claimdesk.inference.runtime import Runtime
from claimdesk.language.identification import language_of
from claimdesk.records.claims import Claim, DetectedClaim, Detection, Origin
from claimdesk.records.documents import Document
from claimdesk.records.evidence import Sentence
from claimdesk.records.verdicts import CheckedClaim, CheckedDocument, EngineName, Label, Verdict
from claimdesk.research.verdicts import verify_researched
from claimdesk.settings import load_settings
from claimdesk.text import claim_text
from claimdesk.verifier import Verifier
from claimdesk.verify.cases import Judge

if TYPE_CHECKING:
    from claimdesk.research.researcher import Researcher

log = logging.getLogger(__name__)

Record = TypeVar("Record", Claim, Document)


class Checker:
    """Finds claims and verifies them. Models load on first use, and a new corpus version is picked up.

    A `retriever` takes the place of the corpus, and a `judge` that of the engine's models. Whatever is not given
    comes from the `CLAIMDESK_*` variables. `settings` takes their names in lower case.
    With `research="wikipedia"` claims are sent to those providers too, and no corpus is needed.
    """

    def __init__(
        self,
        corpus: Path | str | None = None,
        engine: EngineName | None = None,
        *,
        retriever: Retriever | None = None,
        judge: Judge | None = None,
        **settings: Any,
    ) -> None:
        self.settings = load_settings(corpus=corpus, engine=engine, **settings)
        self.runtime = Runtime.from_settings(self.settings)
        self._retriever = retriever
        self._judge = judge
        self._corpus: Corpus | None = None

    def check(self, texts: Iterable[str | Document]) -> list[CheckedDocument]:
        """Each text's claims, with their verdicts."""
        evidence = self._evidence()
        documents = _records(texts, Document)
        detections = self.detect(documents)
        claims = [
            Claim(found.text, document.time, found.claimant, detection.language, self._origins(document, found))
            for document, detection in zip(documents, detections, strict=True)
            for found in detection.claims
        ]
        verdicts = iter(self._verify(claims, evidence) if claims else [])
        return [
            CheckedDocument(
                found.english, tuple(CheckedClaim(claim, next(verdicts)) for claim in found.claims), found.language
            )
            for found in detections
        ]

    def detect(self, texts: Iterable[str | Document]) -> list[Detection]:
        """Each text's claims. This needs no corpus."""
        return self._detector.detect(_records(texts, Document))

    def verify(self, claims: Iterable[str | Claim]) -> list[Verdict]:
        """A verdict for each claim, from the corpus and from any research."""
        evidence = self._evidence()
        return self._verify(_records(claims, Claim), evidence)

    def verify_given(self, cases: Iterable[tuple[str | Claim, Sequence[Sentence]]]) -> list[Verdict]:
        """A verdict for each claim, from the sentences beside it. This needs no corpus."""
        cases = list(cases)
        claims = _records((claim for claim, _ in cases), Claim)
        return self._verifier.verify_given([(claim, case[1]) for claim, case in zip(claims, cases, strict=True)])

    def _verify(self, claims: Sequence[Claim], evidence: Corpus | Retriever | None) -> list[Verdict]:
        if not self.settings.research and evidence is not None:
            return self._verifier.verify(claims, evidence)
        trust, languages = Trust.of(self.settings), self.settings.languages
        claims = [
            replace(c, text=claim_text(c.text), language=c.language or language_of(c.text, languages)) for c in claims
        ]
        found = self._researcher.research(claims, trust)
        verdicts = verify_researched(self._verifier, claims, evidence, found, trust)
        for research, verdict in zip(found, verdicts, strict=True):
            if research.failures and verdict.label is Label.UNSURE:
                raise ResearchFailed(*research.failures)
            for failure in research.failures:
                log.warning("%s The verdict rests on the other evidence.", failure)
        return verdicts

    def _origins(self, document: Document, found: DetectedClaim) -> tuple[Origin, ...]:
        """A search of the web may well find the document itself, whether or not its address is known."""
        if self.settings.research:
            return (origin_in(document.url, document.text, found.start, found.end),)
        return (Origin(document.url),) if document.url else ()

    def _evidence(self) -> Corpus | Retriever | None:
        if self._retriever is not None:
            return self._retriever
        if self.settings.research and not current_version(self.settings.corpus_folder):
            return None
        self._corpus = self._corpus.latest() if self._corpus else Corpus(self.settings.corpus_folder)
        return self._corpus

    @cached_property
    def _detector(self) -> Detector:
        return Detector(self.settings, self.runtime)

    @cached_property
    def _researcher(self) -> "Researcher":
        from claimdesk.research.researcher import Researcher  # most checkers never need its libraries

        return Researcher(self.settings)

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self.settings, self.runtime, self._judge)


def _records(items: Iterable[str | Record], kind: type[Record]) -> list[Record]:
    if isinstance(items, str):
        raise BadInput("Pass a list of texts, not one string: [text]")
    items = list(items)
    for position, item in enumerate(items):
        if not isinstance(item, str | kind):
            raise BadInput(f"Item {position} is a {type(item).__name__}, not a string or a {kind.__name__}.")
    return [kind(item) if isinstance(item, str) else item for item in items]
