"""When a claim is about, and whether a sentence is of that time."""

from datetime import UTC, datetime, timedelta
from functools import cached_property

from claimdesk.language import periods
from claimdesk.language.quantities import quantities
from claimdesk.language.subjects import is_in_the_present_tense
from claimdesk.language.units import is_physical
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Sentence
from claimdesk.records.verdicts import Reason

# Offices, rates and prices change within about this long.
PRESENT = timedelta(days=400)
# The latest official figures are often this old.
MAX_YEARS_SINCE_MEASURED = 3


class Timing:
    def __init__(self, claim: Claim) -> None:
        self._text = claim.text
        self._day = (claim.time or datetime.now(UTC)).date()

    def mismatch(self, sentence: Sentence) -> Reason | None:
        """Why the sentence can settle nothing about the claim's time."""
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

    def may_have_changed_since(self, sentence: Sentence, *, refutes: bool) -> bool:
        """The claim's subject, or an old page's own present, can show that the matter changes where no word does."""
        if not self._is_old(sentence):
            return False
        if periods.is_about_a_bodys_present(self._text):
            return True
        if refutes:
            return periods.is_news(self._text) or periods.is_about_the_present(sentence.text)
        if periods.says_now(sentence.text) and is_in_the_present_tense(self._text):
            return True
        counts = any(not is_physical(f.unit) for f in quantities(self._text)) and not periods.is_past(self._text)
        return counts and periods.is_about_the_present(sentence.text)

    def has_its_year_unsaid_in(self, sentence: Sentence) -> bool:
        """Models do not see a page's date, and take its "this week" to contradict the claim's year."""
        is_that_year = sentence.date is not None and sentence.date.year in periods.years(self._text)
        return is_that_year and periods.is_dated_by_its_page(sentence.text)

    @cached_property
    def _years(self) -> set[int]:
        return periods.named_period(self._text)

    @cached_property
    def _is_about_the_present(self) -> bool:
        return periods.is_about_the_present(self._text)

    def _has_old_figures(self, sentence: Sentence) -> bool:
        measured = periods.measured_in(sentence.text)
        if not measured or periods.years(self._text) or not quantities(self._text):
            return False
        return measured < self._day.year - MAX_YEARS_SINCE_MEASURED

    def _is_old(self, sentence: Sentence) -> bool:
        return sentence.date is not None and self._day - sentence.date > PRESENT
