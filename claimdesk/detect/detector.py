"""The first stage: documents in, claims out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from claimdesk.detect.cleaning import clean, trim
from claimdesk.detect.context import needs_context
from claimdesk.detect.framing import Framed, inner_statement, plainly
from claimdesk.detect.language import is_english, load_identifier
from claimdesk.detect.sentences import sentence_spans
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.records import Claim, Detection
from claimdesk.settings import Settings
from claimdesk.text import MAX_CLAIM_CHARACTERS, document_text

SENTENCES_PER_CHUNK = 48

Scores = tuple[float, float]


@dataclass(frozen=True, slots=True)
class _Wording:
    text: str
    framed: Framed


class Detector:
    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self._model = load_model(settings.detector or SHIPPED / "detector", runtime)
        self._threshold = settings.claim_threshold
        self._runtime = runtime

    def warm_up(self) -> None:
        """Load what would otherwise delay the first document that needs it."""
        load_identifier()

    def detect(self, texts: Sequence[str]) -> list[Detection]:
        texts = [document_text(text) for text in texts]
        english = [is_english(text) for text in texts]
        documents = [_sentences(text) if readable else [] for text, readable in zip(texts, english, strict=True)]
        sentences = [sentence for document in documents for sentence in document]
        scores = self.score(sentence[0].text for sentence in sentences)
        # What someone said may be only an opinion, while that they said it can still be checked.
        scores |= self.score(s[1].text for s in sentences if len(s) > 1 and scores[s[0].text][0] < self._threshold)
        return [
            Detection(readable, tuple(filter(None, (self._claim(sentence, scores) for sentence in document))))
            for readable, document in zip(english, documents, strict=True)
        ]

    def score(self, sentences: Iterable[str]) -> dict[str, Scores]:
        """Each distinct sentence's `factual` and `checkworthy`."""
        distinct = sorted(dict.fromkeys(sentences), key=len)
        return dict(zip(distinct, self._runtime.in_chunks(self._score, distinct, SENTENCES_PER_CHUNK), strict=True))

    def _score(self, sentences: Sequence[str]) -> list[Scores]:
        outputs = self._model.run([self._model.vocabulary.single(sentence) for sentence in sentences])
        probabilities = 1 / (1 + np.exp(-np.array([logits for logits, *_ in outputs], np.float64)))
        return [(factual, checkworthy) for factual, checkworthy in probabilities.round(4).tolist()]

    def _claim(self, wordings: list[_Wording], scores: dict[str, Scores]) -> Claim | None:
        for wording in wordings:
            factual, checkworthy = scores[wording.text]
            if factual >= self._threshold:
                if not is_english(wording.text):
                    return None
                framed, leans = wording.framed, needs_context(wording.text)
                return Claim(wording.text, *framed.span, factual, checkworthy, leans, framed.stance, framed.claimant)
        return None


def _sentences(text: str) -> list[list[_Wording]]:
    """Each sentence's possible claims, the innermost first."""
    sentences = []
    for span in sentence_spans(text):
        span = trim(text, span)
        frames = filter(None, (inner_statement(text, span), plainly(text, span)))
        wordings = [_Wording(_worded(text[slice(*framed.span)]), framed) for framed in frames]
        if statements := [wording for wording in wordings if " " in wording.text]:
            sentences.append(statements)
    return sentences


def _worded(statement: str) -> str:
    # NFC makes a few rare characters longer. The claim's offsets still cover all of them.
    return clean(statement)[:MAX_CLAIM_CHARACTERS].rstrip()
