"""The first stage: documents in, claims out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from claimdesk.detect.cleaning import clean, statement_spans
from claimdesk.detect.framing import Framed, inner_statement, plainly
from claimdesk.detect.pronouns import REACH, resolved
from claimdesk.errors import ModelMissing
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.language.context import needs_context
from claimdesk.language.identification import is_english, load_identifier
from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk.settings import Settings
from claimdesk.text import MAX_CLAIM_CHARACTERS, document_text, plain_spaces

SENTENCES_PER_CHUNK = 48
# A model has a score for each of the first pair, or chooses between the second.
SCORES, CLASSES = ("factual", "checkworthy"), ("non_claim", "claim")

Scores = tuple[float, float]


@dataclass(frozen=True, slots=True)
class _Wording:
    text: str
    framed: Framed


class Detector:
    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self._model = load_model(settings.detector or SHIPPED / "detector", runtime)
        if self._model.spec.labels not in (SCORES, CLASSES):
            raise ModelMissing(
                f"The model in {settings.detector} is not a detector. Make one: claimdesk train detector"
            )
        self._threshold = settings.claim_threshold
        self._runtime = runtime

    def warm_up(self) -> None:
        """Load what would otherwise delay the first document that needs it."""
        load_identifier()

    def detect(self, given: Sequence[Document | str]) -> list[Detection]:
        """Each document's claims. A string is a document with no author and no time."""
        texts = [plain_spaces(document_text(one if isinstance(one, str) else one.text)) for one in given]
        english = [is_english(text) for text in texts]
        documents = [_sentences(text) if readable else [] for text, readable in zip(texts, english, strict=True)]
        sentences = [sentence for document in documents for sentence in document]
        scores = self.score(sentence[0].text for sentence in sentences)
        # What someone said may be only an opinion, while that they said it can still be checked.
        scores |= self.score(s[1].text for s in sentences if len(s) > 1 and scores[s[0].text][0] < self._threshold)
        return [Detection(e, tuple(self._claims(d, scores))) for e, d in zip(english, documents, strict=True)]

    def score(self, sentences: Iterable[str]) -> dict[str, Scores]:
        """Each distinct sentence's `factual` and `checkworthy`."""
        distinct = sorted(dict.fromkeys(sentences), key=len)
        return dict(zip(distinct, self._runtime.in_chunks(self._score, distinct, SENTENCES_PER_CHUNK), strict=True))

    def _score(self, sentences: Sequence[str]) -> list[Scores]:
        outputs = self._model.run(self._model.vocabulary.each_alone(sentences))
        logits = np.array([logits for logits, *_ in outputs], np.float64)
        if self._model.spec.labels == CLASSES:
            logits = np.diff(logits).repeat(2, axis=1)
        return [(factual, checkworthy) for factual, checkworthy in (1 / (1 + np.exp(-logits))).round(4).tolist()]

    def _claims(self, sentences: list[list[_Wording]], scores: dict[str, Scores]) -> Iterator[DetectedClaim]:
        for number, wordings in enumerate(sentences):
            wording = next((w for w in wordings if scores[w.text][0] >= self._threshold), None)
            if wording is None or not is_english(wording.text):
                continue
            framed, earlier = wording.framed, [s[-1].text for s in sentences[max(number - REACH, 0) : number]]
            # A pronoun in someone else's words points into a context that the document may not give.
            named = None if framed.claimant else resolved(wording.text, earlier)
            text = named if named and len(named) <= MAX_CLAIM_CHARACTERS else wording.text
            yield DetectedClaim(
                text,
                *framed.span,
                *scores[wording.text],
                needs_context=needs_context(text),
                stance=framed.stance,
                claimant=framed.claimant,
                as_written=wording.text if text != wording.text else None,
                quotation=wordings[-1].framed.span if framed.claimant else None,
            )


def _sentences(text: str) -> list[list[_Wording]]:
    """Each sentence's possible claims: what it reports, if anything, and then the whole of it."""
    sentences = []
    for span in statement_spans(text):
        frames = filter(None, (inner_statement(text, span), plainly(text, span)))
        wordings = [_Wording(clean(text[slice(*framed.span)]), framed) for framed in frames]
        if statements := [wording for wording in wordings if " " in wording.text]:
            sentences.append(statements)
    return sentences
