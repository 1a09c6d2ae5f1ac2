"""A gloss is rough. Where a rule for verdicts might miss its mark on one, nothing is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from claimdesk.language import periods
from claimdesk.language.attribution import is_about_words, looks_ahead, own_words
from claimdesk.language.locales import Locale
from claimdesk.language.terms import terms
from claimdesk.language.words import AUXILIARIES, is_past
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.records.verdicts import Reason
from claimdesk.verify.cases import Case, Selector
from claimdesk.verify.gloss import Gloss
from claimdesk.verify.timing import PRESENT

MIN_REPORTED_TERMS = 2


@dataclass(frozen=True, slots=True)
class Original:
    """A claim as it was written. `unguarded` are the glossed sentences that the rules cannot be trusted to read."""

    text: str
    language: Locale
    gloss: Gloss
    unguarded: frozenset[Sentence] = frozenset()


@dataclass(frozen=True)
class GlossSelector:
    """Narrows what `inner` selects for the gloss of one claim."""

    inner: Selector
    original: Original

    def select(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Case]:
        (claim,), (found,) = claims, candidates
        if reason := self._why_unjudged(claim.text):
            return [Case(claim, (), tuple(found), reason)]
        (case,) = self.inner.select(claims, candidates)
        reasons = [self._why_set_aside(claim, candidate.sentence) for candidate in case.candidates]
        kept = tuple(candidate for candidate, reason in zip(case.candidates, reasons, strict=True) if not reason)
        set_aside = (*(candidate for candidate in case.candidates if candidate not in kept), *case.set_aside)
        return [replace(case, candidates=kept, set_aside=set_aside, reason=case.reason or next(iter(reasons), None))]

    def _why_unjudged(self, gloss: str) -> Reason | None:
        language = self.original.language
        if not language.grammar or language.has_unclear_figures(self.original.text):
            return Reason.UNSUPPORTED_LANGUAGE
        return Reason.NEEDS_CONTEXT if language.drops_subjects and _opens_with_its_verb(gloss) else None

    def _why_set_aside(self, claim: Claim, sentence: Sentence) -> Reason | None:
        if sentence in self.original.unguarded:
            return Reason.UNSUPPORTED_LANGUAGE
        # The English rule asks whether the claim's words are among the reported ones, and a gloss may lack them.
        own = own_words(sentence.text, with_suppositions=looks_ahead(claim.text))
        reported = len(terms(sentence.text)) - len(terms(own))
        if reported >= MIN_REPORTED_TERMS and not is_about_words(claim.text):
            return Reason.ONLY_ALLEGED
        is_old = sentence.date and (claim.time or datetime.now(UTC)).date() - sentence.date > PRESENT
        return Reason.OUTDATED_EVIDENCE if is_old and not _shows_its_time(self.original.gloss) else None


def _opens_with_its_verb(gloss: str) -> bool:
    """As "Ganó las elecciones" does, which does not say who won. A name such as "United" is followed by no article."""
    first, second, *_ = *gloss.removeprefix("Not ").split(), "", ""
    return second.islower() and second not in AUXILIARIES and (first.lower() in AUXILIARIES or is_past(first.lower()))


def _shows_its_time(gloss: Gloss) -> bool:
    """The nearest English word may lose a verb's tense or an office's name, by which a present is known to change."""
    return gloss.is_exact or bool(periods.years(gloss.text)) or periods.is_past(gloss.text)
