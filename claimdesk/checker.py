"""The Python API: both stages in this process, with no service running."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from claimdesk.detect.detector import Detector
from claimdesk.errors import BadInput
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.inference.runtime import Runtime
from claimdesk.records.claims import Detection
from claimdesk.records.evidence import Sentence
from claimdesk.records.verdicts import CheckedClaim, CheckedDocument, EngineName, Verdict
from claimdesk.settings import load_settings
from claimdesk.verify.verifier import Verifier


class Checker:
    """Finds claims and verifies them. Models load on first use, and a new corpus version is picked up.

    Whatever is not given comes from the `CLAIMDESK_*` variables. `settings` takes their names in lower case.
    """

    def __init__(self, corpus: Path | str | None = None, engine: EngineName | None = None, **settings: Any) -> None:
        self.settings = load_settings(corpus=corpus, engine=engine, **settings)
        self.runtime = Runtime.from_settings(self.settings)
        self._opened: Corpus | None = None

    def check(self, texts: Iterable[str]) -> list[CheckedDocument]:
        """Each text's claims, with their verdicts."""
        corpus = self._corpus()
        detections = self.detect(texts)
        claims = [claim.text for detection in detections for claim in detection.claims]
        verdicts = iter(self._verifier.verify(claims, corpus) if claims else [])
        return [
            CheckedDocument(found.english, tuple(CheckedClaim(claim, next(verdicts)) for claim in found.claims))
            for found in detections
        ]

    def detect(self, texts: Iterable[str]) -> list[Detection]:
        """Each text's claims. This needs no corpus."""
        return self._detector.detect(_strings(texts))

    def verify(self, claims: Iterable[str]) -> list[Verdict]:
        """A verdict for each claim, from the corpus."""
        corpus = self._corpus()
        return self._verifier.verify(_strings(claims), corpus)

    def verify_given(self, cases: Iterable[tuple[str, Sequence[Sentence]]]) -> list[Verdict]:
        """A verdict for each claim, from the sentences beside it. This needs no corpus."""
        return self._verifier.verify_given(list(cases))

    def _corpus(self) -> Corpus:
        self._opened = self._opened.latest() if self._opened else Corpus(self.settings.corpus_folder)
        return self._opened

    @cached_property
    def _detector(self) -> Detector:
        return Detector(self.settings, self.runtime)

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self.settings, self.runtime)


def _strings(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise BadInput("Pass a list of texts, not one string: [text]")
    texts = list(texts)
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise BadInput(f"Item {position} is a {type(text).__name__}, not a string.")
    return texts
