"""Claims in languages other than English. A small head scores each sentence from the multilingual encoder's vector."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from safetensors.numpy import load_file

from claimdesk.detect.cleaning import clean, trimmed
from claimdesk.detect.priority import Surroundings
from claimdesk.detect.transcript import Transcript
from claimdesk.inference.encoder import MULTILINGUAL, Encoder, Vectors
from claimdesk.inference.runtime import Runtime
from claimdesk.language.locales import locale
from claimdesk.language.sentences import Span, sentence_spans
from claimdesk.records.claims import DetectedClaim, Stance, Topic

HEAD_FILE = MULTILINGUAL / "detector.safetensors"
HEAD_LABELS = ("factual", "checkworthy", "priority", *(topic.value for topic in Topic), "needs_context")
# Fewer terms than this are a greeting or a heading.
MIN_TERMS, MIN_WORDS = 2, 3

_ASKS = re.compile(r"^¿|[?؟？][\W]*$")
# What the encoder all but ignores, since a translation may change it.
_MARKS = (_ASKS, re.compile(r"\d"), re.compile(r"!"), re.compile(r":$"), re.compile(r"\w: "))
_TAG = re.compile(r"#\w+")
# Where no full stop comes before it, a hashtag may be the sentence's last word.
_CLOSING_TAG = re.compile(r" (?P<tag>#\w+)(?P<more> #)?")
_UNSPACED = ("ja", "my", "th", "zh")

Scores = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class _Statement:
    text: str
    span: Span


def features(sentences: Sequence[str], vectors: Vectors) -> Vectors:
    """What the head reads: a sentence's vector, scaled to numbers of about 1, with its marks and its length."""
    marks = [[*(bool(mark.search(text)) for mark in _MARKS), math.log(len(text) / 80)] for text in sentences]
    return np.hstack([vectors * math.sqrt(vectors.shape[1]), np.array(marks, np.float32)])


class MultilingualDetector:
    """It loads nothing until it is given a text."""

    def __init__(self, runtime: Runtime, threshold: float) -> None:
        self._runtime = runtime
        self._threshold = threshold

    def warm_up(self) -> None:
        self.score(["Hola"])

    def detect(self, languages: Mapping[Transcript, str]) -> dict[Transcript, tuple[DetectedClaim, ...]]:
        """The claims of each of these transcripts."""
        statements = {one: list(_statements(one.text, language)) for one, language in languages.items()}
        scores = self.score([statement.text for some in statements.values() for statement in some])
        return {transcript: tuple(self._claims(transcript, some, scores)) for transcript, some in statements.items()}

    def score(self, sentences: Sequence[str]) -> dict[str, Scores]:
        """For each sentence, a probability for each of HEAD_LABELS."""
        if not sentences:
            return {}
        head, inputs = self._head, features(sentences, self._encoder.embed(sentences))
        hidden = np.maximum(inputs @ head["hidden.weight"].T + head["hidden.bias"], 0)
        logits = hidden @ head["output.weight"].T + head["output.bias"]
        rows = (1 / (1 + np.exp(-logits.astype(np.float64)))).round(4).tolist()
        return {text: dict(zip(HEAD_LABELS, row, strict=True)) for text, row in zip(sentences, rows, strict=True)}

    def _claims(
        self, transcript: Transcript, statements: Sequence[_Statement], scores: Mapping[str, Scores]
    ) -> Iterator[DetectedClaim]:
        surroundings = Surroundings(transcript.text, rumours={})
        for statement in statements:
            scored, (start, _) = scores[statement.text], statement.span
            if scored["factual"] < self._threshold:
                continue
            turn, leans = transcript.turn_at(start), scored["needs_context"] >= 0.5
            stance = Stance.QUESTIONS if _ASKS.search(statement.text) else Stance.ASSERTS
            yield DetectedClaim(
                statement.text,
                *transcript.source(statement.span),
                factual=scored["factual"],
                checkworthy=scored["checkworthy"],
                needs_context=leans,
                stance=Stance.QUOTES if turn.quoted else stance,
                claimant=turn.speaker,
                priority=surroundings.priority(statement.text, scored["priority"], needs_context=leans),
                topic=max(Topic, key=scored.__getitem__),
                cue_seconds=transcript.cue_at(start),
            )

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._runtime)

    @cached_property
    def _head(self) -> dict[str, Vectors]:
        return {name: values.astype(np.float32) for name, values in load_file(HEAD_FILE).items()}


def _statements(text: str, language: str) -> Iterator[_Statement]:
    for sentence in sentence_spans(text, language):
        start, end = trimmed(text, *sentence)
        if tag := _CLOSING_TAG.match(text, end, sentence[1]):
            lone_tag, last_word = not tag["more"], text[start:end].rpartition(" ")[2]
            if last_word[-1:].isalpha() and (lone_tag or last_word.lower() in locale(language).common_words):
                end = tag.end("tag")
        statement = clean(_TAG.sub(lambda tag: tag[0].replace("_", " "), text[start:end]))
        has_words = language in _UNSPACED or len(statement.split()) >= MIN_WORDS
        if has_words and len(locale(language).terms(statement)) >= MIN_TERMS:
            yield _Statement(statement, (start, end))
