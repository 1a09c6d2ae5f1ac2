"""Why a sentence cannot decide a claim, whatever a model makes of it: another subject, another time, or say-so."""

from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property

from claimdesk.evidence.given import PROVIDER as GIVEN
from claimdesk.language import periods
from claimdesk.language.attribution import finds_false, is_about_words, is_negative, own_words
from claimdesk.language.quantities import quantities
from claimdesk.language.subjects import Naming, later_names, subject_names
from claimdesk.language.terms import terms, unqualified
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.records.verdicts import Label, Reason

# Offices, rates and prices change within about this long.
PRESENT = timedelta(days=400)
# The latest official figures are often this old.
MAX_YEARS_SINCE_MEASURED = 3
# Of the claim's words that a sentence has, at least this share must be in its own voice.
MIN_OWN_SHARE = 0.7
MAX_MISSING_SHARE = 0.35
MIN_TIED_COVERAGE = 0.5
# A sentence with this share of a long claim's words, in its order, was copied from it.
MIN_COPIED_TERMS, MIN_COPIED_SHARE = 7, 0.75


class Tie(Enum):
    """How firmly a sentence that a search found is tied to the claim's subject."""

    FIRM = auto()  # by a name of several words
    LOOSE = auto()  # by a title that the claim has, though it may mean another thing by it
    NONE = auto()  # by common words alone


class Scope:
    """Whom and when a claim is about."""

    def __init__(self, claim: Claim) -> None:
        self._text = claim.text
        self._claimant = claim.claimant
        self._day = (claim.time or datetime.now(UTC)).date()
        self._subjects = subject_names(claim.text)
        self._others = later_names(claim.text)

    @cached_property
    def _years(self) -> set[int]:
        return periods.named_period(self._text)

    @cached_property
    def _is_about_the_present(self) -> bool:
        return periods.is_about_the_present(self._text)

    def names_the_subject(self, sentence: Sentence) -> bool:
        """The title and the sentence before count, since a pronoun may stand for them."""
        naming = Naming(f"{sentence.title}; {sentence.before}; {sentence.text}")
        if self._subjects:
            return all(map(naming.has, self._subjects)) and not self.names_another(sentence)
        opens_with_title = self._text.lower().startswith(unqualified(sentence.title).lower() + " ")
        return opens_with_title or not self._others or any(map(naming.has, self._others))

    def names_another(self, sentence: Sentence) -> bool:
        return any(map(Naming(f"{sentence.title}; {sentence.text}").has_only_a_sibling_of, self._subjects))

    def tie(self, candidate: Candidate, coverage: float) -> Tie:
        """`coverage` is the most of the claim that any sentence which was read has."""
        title = unqualified(candidate.sentence.title)
        in_title = any(set(name) <= set(terms(title)) for name in self._subjects)
        is_its_page = in_title or (bool(terms(title)) and title in self._text)
        has_full_name = any(len(name) > 1 for name in self._subjects)
        if candidate.sentence.provider == GIVEN or (has_full_name and (is_its_page or coverage >= MIN_TIED_COVERAGE)):
            return Tie.FIRM
        return Tie.LOOSE if is_its_page else Tie.NONE

    def untimely(self, sentence: Sentence) -> Reason | None:
        if self._years:
            if (stated := periods.years(f"{sentence.title}; {sentence.text}")) and stated.isdisjoint(self._years):
                return Reason.OTHER_PERIOD
            if not stated and sentence.date and sentence.date.year < min(self._years):
                return Reason.OUTDATED_EVIDENCE
        elif self._is_about_the_present:
            if self._is_old(sentence) or self._has_old_figures(sentence):
                return Reason.OUTDATED_EVIDENCE
            if sentence.date and sentence.date - self._day > PRESENT and periods.is_about_the_present(sentence.text):
                return Reason.OTHER_PERIOD
        return None

    def objection(self, sentence: Sentence, label: Label) -> Reason | None:
        """Why this sentence cannot give this verdict."""
        refutes = label is Label.REFUTED
        if self._is_old(sentence) and self._may_have_changed(sentence, refutes):
            return Reason.OUTDATED_EVIDENCE
        if refutes and not any(word.islower() for word in sentence.text.split()) and not finds_false(sentence.text):
            return Reason.WEAK_EVIDENCE  # a bare date or a heading
        wanted = set(terms(self._text))
        shared = wanted.intersection(terms(sentence.text))
        if refutes and not self._subjects and not self._others and not finds_false(sentence.text):
            # Nothing but its words tie the sentence to a claim that names nobody.
            missing = wanted - shared - set(terms(sentence.title))
            if len(missing) > max(MAX_MISSING_SHARE * len(wanted), 1):
                return Reason.WEAK_EVIDENCE
        if is_about_words(self._text) or (refutes and finds_false(sentence.text)):
            return None
        # Whoever is spoken of is usually named outside the reported words.
        shared = shared.difference(*self._subjects) or shared
        own = shared.intersection(terms(own_words(sentence.text)))
        return Reason.ONLY_ALLEGED if len(own) < MIN_OWN_SHARE * len(shared) else None

    def is_copied_in(self, sentence: Sentence) -> bool:
        """A search for someone's words finds the speech or the post that they came from."""
        claimed = terms(self._text)
        if not self._claimant or len(claimed) < MIN_COPIED_TERMS or finds_false(sentence.text):
            return False
        if is_negative(sentence.text) != is_negative(self._text):
            return False
        blocks = SequenceMatcher(None, claimed, terms(sentence.text), autojunk=False).get_matching_blocks()
        copied = sum(block.size for block in blocks if block.size > 1) >= MIN_COPIED_SHARE * len(claimed)
        return copied and all(term in terms(sentence.text) for term in claimed if term.isdigit())

    def _may_have_changed(self, sentence: Sentence, refutes: bool) -> bool:
        """An old page's own present can show that the matter changes, where the claim's words do not."""
        if refutes:
            return periods.is_news(self._text) or periods.is_about_the_present(sentence.text)
        counts = any(not figure.unit for figure in quantities(self._text)) and not periods.is_past(self._text)
        return counts and periods.is_about_the_present(sentence.text)

    def _has_old_figures(self, sentence: Sentence) -> bool:
        measured = periods.measured_in(sentence.text)
        if not measured or periods.years(self._text) or not quantities(self._text):
            return False
        return measured < self._day.year - MAX_YEARS_SINCE_MEASURED

    def _is_old(self, sentence: Sentence) -> bool:
        return sentence.date is not None and self._day - sentence.date > PRESENT
