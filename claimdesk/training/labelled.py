"""Labelled files: sentences for the detector, and claims and predictions in this project's form or FEVER's own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.claims import CLAIM, sentences_in
from claimdesk.readers.documents import OTHER_TEXT_FIELDS
from claimdesk.readers.files import InputFile
from claimdesk.readers.formats import fever
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Rejected, Row, TextField
from claimdesk.records.evidence import Sentence
from claimdesk.records.verdicts import Label, Verdict
from claimdesk.text import claim_text, document_text
from claimdesk.training.metrics import Gold, LabelledSentence, Prediction, SentenceKey, sentence_keys, text_key

_LABELS = {"SUPPORTS": Label.SUPPORTED, "REFUTES": Label.REFUTED, "NOT ENOUGH INFO": Label.UNSURE} | {
    label.value: label for label in Label
}

_SENTENCE = TextField(("text", "sentence", "claim"), ("sentences", *OTHER_TEXT_FIELDS))
_ANSWERS = dict.fromkeys(("1", "1.0", "true", "yes", "claim"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no", "non-claim"), False
)
_GRADES = {"none": (False, False), "fact": (True, False), "worthy": (True, True)}


@dataclass(frozen=True, slots=True)
class LabelledClaim:
    text: str
    label: Label
    evidence: tuple[Sentence, ...] = ()


def read_sentences(source: InputFile) -> list[LabelledSentence]:
    return list(all_or_error(read(source, _sentence, _SENTENCE, plain="lines")))


def _sentence(row: Row, text_field: TextField) -> LabelledSentence:
    text, column = document_text(row.text(text_field)), text_field.among(row.fields)
    factual = row.first(
        [name for name in ("factual", "label", "labels", "is_claim", "claim", "class") if name != column]
    )
    if grade := _GRADES.get((factual or "").lower()):
        return LabelledSentence(text, *grade)
    if factual is None and row.first(["checkworthy"]) is None:
        raise BadInput('It has no "factual", "checkworthy" or "label".')
    return LabelledSentence(text, _answer(factual), _answer(row.first(["checkworthy"])))


def _answer(written: str | None) -> bool | None:
    if written is not None and written.lower() not in _ANSWERS:
        raise BadInput(
            f"Its label is {written!r}. Use yes or no, true or false, 1 or 0, or one of {', '.join(_GRADES)}."
        )
    return None if written is None else _ANSWERS[written.lower()]


def read_gold(source: InputFile) -> list[Gold]:
    return list(all_or_error(read(source, _gold, CLAIM, plain="lines")))


def read_labelled_claims(source: InputFile) -> list[LabelledClaim]:
    def convert(row: Row, text_field: TextField) -> LabelledClaim:
        evidence = tuple(dict.fromkeys(sentences_in(row.fields.get("evidence") or [])))
        return LabelledClaim(claim_text(row.text(text_field)), _label(row.first(["label"])), evidence)

    return list(all_or_error(read(source, convert, CLAIM, plain="lines")))


def read_predictions(source: InputFile) -> list[Prediction]:
    return list(all_or_error(read(source, _prediction, TextField(("verdict", "predicted_label")), plain="lines")))


def as_prediction(verdict: Verdict) -> Prediction:
    return Prediction(verdict.label, tuple(map(sentence_keys, verdict.evidence)), verdict.confidence)


def all_or_error(records: Iterable[Any]) -> Iterator[Any]:
    """A score over the rows that happened to be readable would mislead."""
    for record in records:
        if isinstance(record, Rejected):
            raise BadInput(str(record))
        yield record


def _label(written: str | None) -> Label:
    if (label := _LABELS.get((written or "").upper())) is None:
        raise BadInput(f"Its label is {written!r}, and not one of {', '.join(_LABELS)}.")
    return label


def _gold(row: Row, text_field: TextField) -> Gold:
    groups = (frozenset(map(_gold_key, _list(group))) for group in _list(row.fields.get("evidence") or []))
    label = _label(row.first(["label"]))
    return Gold(claim_text(row.text(text_field)), label, () if label is Label.UNSURE else tuple(groups))


def _gold_key(sentence: Any) -> SentenceKey:
    match sentence:
        case [*_, str(page), int(number)]:
            return fever.title(page), number
        case {"text": str()}:
            (given,) = sentences_in(sentence)
            return text_key(given.title, given.text)
    raise BadInput('Its evidence is neither {"title", "text"} nor FEVER\'s [..., page, sentence number].')


def _prediction(row: Row, label_field: TextField) -> Prediction:
    sentences = _list(row.fields.get("evidence") or row.fields.get("predicted_evidence") or [])
    keys: Iterable[set[Any]] = (
        {_gold_key(item), (item.get("title"), item.get("position"))} if isinstance(item, dict) else {_gold_key(item)}
        for item in sentences
    )
    confidence = row.fields.get("confidence")
    known = isinstance(confidence, int | float) and 0 <= confidence <= 1
    return Prediction(_label(row.text(label_field)), tuple(map(frozenset, keys)), confidence if known else None)


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise BadInput("Its evidence is not a list of groups of sentences.")
    return value
