"""Claims are put to the corpus's tables first, and to its pages where no table decides them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.tables.catalogue import Catalogue, Match, catalogue_of
from claimdesk.language.comparison import Fit
from claimdesk.language.statistics.assertions import Level, Reading, Throughout
from claimdesk.language.statistics.grammar import read_claim
from claimdesk.language.statistics.phrases import plain_words
from claimdesk.language.statistics.places import country_around, is_part_of_a_place
from claimdesk.language.statistics.times import is_part_of_a_year
from claimdesk.language.statistics.tokens import may_be_statistical
from claimdesk.language.units import PERCENT
from claimdesk.records.claims import Claim
from claimdesk.records.languages import ENGLISH
from claimdesk.records.tables import in_years
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.rules import MAX_EVIDENCE
from claimdesk.verify.tables.answers import Answer, answer
from claimdesk.verify.tables.findings import Inquiry

# The sum is certain, so this allows for a claim that was misread or that rests on another publisher's figures.
CONFIDENCE = 0.97
MAX_TABLES_SHOWN = 3

_LABELS = {Fit.AGREES: Label.SUPPORTED, Fit.DIFFERS: Label.REFUTED}
_VAGUE = (Reason.NO_EVIDENCE, Reason.WEAK_EVIDENCE)
_LOWER_CASE = re.compile(r"\b[a-z]+")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def verify_with_tables(
    claims: Sequence[Claim], corpus: Corpus, by_text: Callable[[Sequence[Claim]], Sequence[Verdict]]
) -> list[Verdict]:
    """A verdict for each claim. `by_text` is asked only about those that the tables leave open."""
    catalogue = catalogue_of(corpus.folder / corpus.version)
    tabled = [from_tables(claim, catalogue) if catalogue else None for claim in claims]
    left = [claim for claim, verdict in zip(claims, tabled, strict=True) if not _is_decided(verdict)]
    read = iter(by_text(left) if left else ())
    return [verdict if verdict and _is_decided(verdict) else _joined(verdict, next(read)) for verdict in tabled]


def from_tables(claim: Claim, catalogue: Catalogue) -> Verdict | None:
    """None where no table is about the claim, or near it."""
    if claim.language not in (None, ENGLISH) or not may_be_statistical(claim.text):
        return None
    today = (claim.time or datetime.now(UTC)).date()
    reading, now = read_claim(claim.text, catalogue.places, today), in_years(today)
    levels = (one for one in reading.assertions if isinstance(one, Level | Throughout))
    matches = catalogue.matches(reading.measure, in_percent=any(level.amount.unit == PERCENT for level in levels))
    answers = [
        answer(reading.assertions, Inquiry(match, reading.measure, now))
        for match in matches
        if reading.assertions and reading.assertions[0].place in match.table.rows
    ]
    return _verdict(answers or _nearest(claim.text, reading, matches, catalogue, now))


def _nearest(text: str, reading: Reading, matches: list[Match], catalogue: Catalogue, now: float) -> list[Answer]:
    """The series to show where none can answer."""
    if not reading.measure.terms:
        return []
    words = plain_words(text)
    place = reading.places[0].key if reading.places else country_around(plain_words(_LOWER_CASE.sub("", text)))
    if place is None or (table := catalogue.nearest(reading.measure, place)) is None:
        return []
    unmatched = [word for word in words if table.lacks(word, reading.measure)]
    if not reading.places or reading.places[0].is_ambiguous or is_part_of_a_place(unmatched):
        reason, working = Reason.OTHER_PLACE, "The claim may be about another place than the nearest table's."
    elif is_part_of_a_year(unmatched):
        reason, working = Reason.OTHER_PERIOD, "The claim is about another period than the nearest table's."
    elif matches:
        reason, working = Reason.WEAK_EVIDENCE, "The table has this measure, but the claim could not be read as a sum."
    else:
        quoted = ", ".join(f"“{word}”" for word in dict.fromkeys(unmatched))
        working = f"The nearest table does not account for {quoted}." if quoted else "No table measures quite this."
        reason = Reason.OTHER_MEASURE
    years = _YEAR.findall(text)
    return [Answer(Match(table), place, None, working, reason, when=int(years[-1]) + 0.5 if years else now)]


def _verdict(answers: list[Answer]) -> Verdict | None:
    """Tables that disagree settle nothing, and one that is close holds back another's refutation."""
    answers = sorted(answers, key=_precedence)
    fits = {one.fit for one in answers}
    if is_conflict := {Fit.AGREES, Fit.DIFFERS} <= fits:
        answers = [next(one for one in answers if one.fit is fit) for fit in (Fit.AGREES, Fit.DIFFERS)]
    else:
        answers = [one for one in answers if one.fit is answers[0].fit][:MAX_TABLES_SHOWN]
    if not (evidence := tuple(dict.fromkeys(filter(None, map(Answer.evidence, answers))))):
        return None
    if is_conflict:
        working = " ".join(one.working for one in answers)
        return Verdict(Label.UNSURE, CONFIDENCE, Reason.CONFLICTING_EVIDENCE, evidence, working=working)
    best = answers[0]
    label = Label.UNSURE if best.fit is None else _LABELS.get(best.fit, Label.UNSURE)
    return Verdict(label, CONFIDENCE, best.reason, evidence, working=best.working)


def _precedence(one: Answer) -> tuple[int, bool, int]:
    """The best fit first. Of the rest, a table of the right measure before one in another unit, and the newest."""
    fit = len(Fit) if one.fit is None else one.fit
    return fit, one.reason is Reason.OTHER_MEASURE, -one.match.table.entry.date.toordinal()


def _is_decided(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.label is not Label.UNSURE


def _joined(tabled: Verdict | None, read: Verdict) -> Verdict:
    """A page may know what the tables do not, but it cannot refute a claim that an official figure comes close to."""
    if tabled is None:
        return read
    is_near = tabled.reason in (Reason.CLOSE, Reason.CONFLICTING_EVIDENCE)
    if read.label is Label.SUPPORTED or (read.label is Label.REFUTED and not is_near):
        return read
    if not is_near and read.reason not in _VAGUE and read.evidence:
        return replace(read, evidence=(*read.evidence[: MAX_EVIDENCE - 1], tabled.evidence[0]))
    confidence = read.confidence if read.label is Label.UNSURE else 1 - read.confidence
    evidence = (*tabled.evidence, *read.evidence)[:MAX_EVIDENCE]
    return replace(tabled, confidence=round(confidence, 4), evidence=evidence)
