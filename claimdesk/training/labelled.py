"""Labelled files: claims and predictions, in this project's form or FEVER's own."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.claims import CLAIM, sentences_in
from claimdesk.readers.files import InputFile
from claimdesk.readers.formats import fever
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Row, TextField
from claimdesk.records.evidence import Sentence
from claimdesk.records.verdicts import Label, Verdict
from claimdesk.text import claim_text
from claimdesk.training.metrics import Gold, Prediction, SentenceKey, sentence_keys, text_key
from claimdesk.training.sentences import all_or_error

_LABELS = {"SUPPORTS": Label.SUPPORTED, "REFUTES": Label.REFUTED, "NOT ENOUGH INFO": Label.UNSURE} | {
    label.value: label for label in Label
}


@dataclass(frozen=True, slots=True)
class LabelledClaim:
    text: str
    label: Label
    evidence: tuple[Sentence, ...] = ()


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
