"""Labelled sentences, which train and evaluate the detector."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.documents import OTHER_TEXT_FIELDS
from claimdesk.readers.files import InputFile
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Rejected, Row, TextField
from claimdesk.records.claims import Topic
from claimdesk.text import document_text

_SENTENCE = TextField(("text", "sentence", "claim"), ("sentences", *OTHER_TEXT_FIELDS))
_FACTUAL = ("factual", "label", "labels", "is_claim", "claim", "class")
_YES = ("1", "1.0", "true", "yes", "claim")
_NO = ("0", "0.0", "false", "no", "non-claim")
_ANSWERS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_GRADES = {"none": (False, False), "fact": (True, False), "worthy": (True, True)}
_TOPICS = {topic.value: topic for topic in Topic}


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    """A label of None is unknown. In training, a yes counts `yes_weight` times."""

    text: str
    factual: bool | None
    checkworthy: bool | None
    yes_weight: float = 1
    priority: float | None = None
    topic: Topic | None = None
    rumour: float | None = None


def read_sentences(source: InputFile) -> list[LabelledSentence]:
    return list(all_or_error(read(source, _sentence, _SENTENCE, plain="lines")))


def all_or_error(records: Iterable[Any]) -> Iterator[Any]:
    """A score over the rows that happened to be readable would mislead."""
    for record in records:
        if isinstance(record, Rejected):
            raise BadInput(str(record))
        yield record


def _sentence(row: Row, text_field: TextField) -> LabelledSentence:
    text, column = document_text(row.text(text_field)), text_field.among(row.fields)
    label = row.first([name for name in _FACTUAL if name != column])
    factual, checkworthy = _GRADES.get((label or "").lower()) or (_answer(label), _answer(row.first(["checkworthy"])))
    priority = _priority(row.first(["priority"]))
    # Public sets have topics of their own, which teach nothing here.
    topic = _TOPICS.get((row.first(["topic"]) or "").lower())
    if all(given is None for given in (factual, checkworthy, priority, topic)):
        raise BadInput('It has no "factual", "checkworthy" or "label", and no "priority" or known "topic".')
    return LabelledSentence(text, factual, checkworthy, priority=priority, topic=topic)


def _answer(written: str | None) -> bool | None:
    if written is not None and written.lower() not in _ANSWERS:
        raise BadInput(
            f"Its label is {written!r}. Use yes or no, true or false, 1 or 0, or one of {', '.join(_GRADES)}."
        )
    return None if written is None else _ANSWERS[written.lower()]


def _priority(written: str | None) -> float | None:
    if written is None:
        return None
    with suppress(ValueError):
        if 0 <= (priority := float(_ANSWERS.get(written.lower(), written))) <= 1:
            return priority
    raise BadInput(f"Its priority is {written!r}. Use yes or no, or a number from 0 to 1.")
