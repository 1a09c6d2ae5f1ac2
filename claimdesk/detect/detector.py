"""The first stage: documents in, claims out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from claimdesk.detect.multilingual import MultilingualDetector
from claimdesk.detect.priority import Surroundings
from claimdesk.detect.scoring import Scorer, Scores
from claimdesk.detect.statements import Sentence, Statement, sentences_of
from claimdesk.detect.transcript import Transcript
from claimdesk.detect.voices import Voices
from claimdesk.inference.runtime import Runtime
from claimdesk.language.context import needs_context
from claimdesk.language.identification import is_english, language_of, load_identifier
from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.settings import Settings


@dataclass(frozen=True, slots=True)
class _ReadDocument:
    """A document, ready for the model. Only one in English has sentences, and only if English is on."""

    document: Document
    transcript: Transcript
    language: str
    skipped: bool
    sentences: list[Sentence]

    @property
    def in_other_language(self) -> bool:
        """Whether it is in one of the desk's other languages."""
        return self.language != ENGLISH and not self.skipped


class Detector:
    """Finds the statements of documents, scores them, and gives each claim its speaker, wording and priority."""

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self._scorer = Scorer(settings.detector, runtime)
        self._threshold = settings.claim_threshold
        self._languages = settings.languages
        self._others = MultilingualDetector(runtime, self._threshold)

    def warm_up(self) -> None:
        """Load what would otherwise delay the first document that needs it."""
        load_identifier()
        if self._languages != ENGLISH_ALONE:
            self._others.warm_up()

    def detect(self, given: Sequence[Document | str]) -> list[Detection]:
        """Each document's claims. A string is a document with no author and no time."""
        documents = [_read(Document(one) if isinstance(one, str) else one, self._languages) for one in given]
        sentences = [sentence for document in documents for sentence in document.sentences]
        scores = self.score(statement.text for sentence in sentences for statement in sentence.inner)
        # What someone said may be only an opinion, while that they said it can still be checked.
        wholes = (sentence.whole for sentence in sentences if not self._admitted(sentence.inner, scores))
        scores |= self.score(whole.text for whole in wholes if whole and whole.text not in scores)
        others = self._others.detect({read.transcript: read.language for read in documents if read.in_other_language})
        return [
            Detection(
                english=read.language == ENGLISH,
                claims=others[read.transcript] if read.in_other_language else tuple(self._claims(read, scores)),
                language=read.language,
                skipped=read.skipped,
            )
            for read in documents
        ]

    def score(self, sentences: Iterable[str]) -> dict[str, Scores]:
        """Each distinct sentence's scores."""
        return self._scorer.score(sentences, self._threshold)

    def _admitted(self, statements: Iterable[Statement | None], scores: dict[str, Scores]) -> list[Statement]:
        return [one for one in statements if one and scores[one.text].factual >= self._threshold]

    def _claims(self, read: _ReadDocument, scores: dict[str, Scores]) -> Iterator[DetectedClaim]:
        found = [
            (number, statement)
            for number, sentence in enumerate(read.sentences)
            for statement in self._admitted(sentence.inner, scores) or self._admitted([sentence.whole], scores)
            # A document of several sentences may mix languages.
            if len(read.sentences) == 1 or is_english(statement.text)
        ]
        if not found:
            return
        transcript = read.transcript
        voices = Voices(transcript, read.sentences, read.document.time)
        wordings = (statement.text for sentence in read.sentences for statement in sentence.statements)
        surroundings = Surroundings(transcript.text, {text: scores[text].rumour for text in wordings})
        for number, statement in found:
            voice, scored = voices.voice(number, statement), scores[statement.text]
            text = voices.wording(number, statement)
            leans = needs_context(text)
            yield DetectedClaim(
                text,
                *transcript.source(statement.framed.span),
                factual=scored.factual,
                checkworthy=scored.checkworthy,
                needs_context=leans,
                stance=voice.stance,
                claimant=voice.claimant,
                as_written=statement.written if text != statement.written else None,
                quotation=transcript.source(read.sentences[number].span) if voice.reported else None,
                priority=surroundings.priority(statement.text, scored.priority, needs_context=leans),
                topic=scored.topic,
                cue_seconds=transcript.cue_at(statement.framed.span[0]),
            )


def _read(document: Document, languages: Sequence[str]) -> _ReadDocument:
    transcript = Transcript(document)
    language = language_of(transcript.text, languages)
    skipped = language not in languages
    sentences = sentences_of(transcript.text) if language == ENGLISH and not skipped else []
    return _ReadDocument(document, transcript, language, skipped, sentences)
