"""Why a sentence cannot give a verdict, whatever a model makes of it: it is old, it is slight, or it is say-so."""

import re
from difflib import SequenceMatcher
from itertools import chain, combinations

from claimdesk.language.attribution import (
    denies,
    finds_false,
    has_an_allegation,
    has_an_unnamed_speaker,
    is_about_fiction,
    is_about_words,
    is_held_up_for_checking,
    is_negative,
    is_opinion,
    is_set_in_fiction,
    is_unvouched,
    looks_ahead,
    outside_quotations,
    own_words,
)
from claimdesk.language.periods import YEAR
from claimdesk.language.quantities import quantities
from claimdesk.language.subjects import has_a_verb
from claimdesk.language.terms import absent_terms, terms, unqualified
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Sentence
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.subject import subject_of
from claimdesk.verify.timing import Timing

# Of the claim's words that a sentence has, at least this share must be in its own voice.
MIN_OWN_SHARE = 0.7
MAX_MISSING_SHARE = 0.35
# A headline with a denial and this share of the claim's words denies that claim.
MIN_DENIED_SHARE = 0.6
# A longer text may have a verb that the word lists miss.
MAX_ITEM_WORDS = 6
# A sentence with this share of a long claim's words, in its order, was copied from it.
MIN_COPIED_TERMS, MIN_COPIED_SHARE = 7, 0.75

_RATE = re.compile(
    r"\d\S*(?: \w+){,2}? (?:per|a|each|every) (day|week|month|year)\b(?! (?:after|before|ago|later|earlier))"
)
_AGE = re.compile(r"[a-z], (\d+),|\b(?:aged?|age of|(?:die[ds]|dead) at) (\d+)\b|\b(\d+)[- ]years?[- ]old")
_ONLY = re.compile(r"\b(?:only|solely|exclusively)\b")
_CAUSE = re.compile(r"\b(?:caus(?:e[sd]?|ing)|prevent(?:s|ed)?|cure[sd]?|protects?|(?:leads?|led) to|triggers?)\b")
_CORRELATION = re.compile(r"\b(?:(?:associated|linked) (?:with|to)|(?:association|link) between|correlat\w+)")
_WORDS_FOR_PERIOD = {
    "day": "day|daily|24 hours",
    "week": "week",
    "month": "month",
    "year": r"year|annu|\b(?:19|20)\d\d\b",
}


class Scope:
    """Whom and when a claim is about."""

    def __init__(self, claim: Claim) -> None:
        self._text = claim.text
        self._claimant = claim.claimant
        self.subject = subject_of(claim.text)
        self.timing = Timing(claim)

    def objection(self, sentence: Sentence, label: Label) -> Reason | None:
        """Why this sentence cannot give this verdict."""
        refutes = label is Label.REFUTED
        if self.timing.may_have_changed_since(sentence, refutes=refutes):
            return Reason.OUTDATED_EVIDENCE
        if refutes and finds_false(sentence.text):
            return None
        if is_opinion(self._text) or self._is_fiction(sentence) or self.subject.has_another_act_in(sentence):
            return Reason.WEAK_EVIDENCE
        if refutes and (is_unvouched(self._text) or self._is_too_slight_to_refute(sentence)):
            return Reason.WEAK_EVIDENCE
        if not refutes and (self._has_a_rate_missing_from(sentence) or self._has_a_cause_missing_from(sentence)):
            return Reason.WEAK_EVIDENCE
        is_debunked = not refutes and self._is_denied_by(sentence.title)
        return Reason.ONLY_ALLEGED if is_debunked or self._is_only_reported_in(sentence) else None

    def is_copied_in(self, sentence: Sentence) -> bool:
        """A search for someone's words finds the speech or the post that they came from."""
        claimed = terms(self._text)
        # A page may put the claim as a question, to answer it.
        stated = sentence.text.partition("? ")[2] or sentence.text
        if not self._claimant or len(claimed) < MIN_COPIED_TERMS or finds_false(stated):
            return False
        if is_negative(stated) != is_negative(self._text):
            return False
        blocks = SequenceMatcher(None, claimed, terms(stated), autojunk=False).get_matching_blocks()
        copied = sum(block.size for block in blocks if block.size > 1) >= MIN_COPIED_SHARE * len(claimed)
        return copied and all(term in terms(stated) for term in claimed if term.isdigit())

    def has_an_age_that_fits(self, sentence: Sentence) -> bool:
        """Models cannot work out an age from years, and take one that they do not see for a wrong one."""
        ages = {int(age) for found in _AGE.findall(self._text) for age in found if age}
        years = sorted(map(int, re.findall(YEAR, sentence.text)))
        return any(not ages.isdisjoint((last - first - 1, last - first)) for first, last in combinations(years, 2))

    def _is_too_slight_to_refute(self, sentence: Sentence) -> bool:
        if states_nothing(sentence.text) or not has_a_verb(self._text) or self.timing.has_its_year_unsaid_in(sentence):
            return True
        if _ONLY.search(self._text) and self._adds_nothing(sentence):
            return True
        if self.subject.names or self.subject.later_names:
            return False
        # Nothing but its words tie the sentence to a claim that names nobody.
        missing = absent_terms(self._text, sentence.title, sentence.text)
        return len(missing) > max(MAX_MISSING_SHARE * len(set(terms(self._text))), 1)

    def _adds_nothing(self, sentence: Sentence) -> bool:
        """ "It flies to Lima" does not refute "It flies only to Lima", though models are taught that it does."""
        return not absent_terms(sentence.text, self._text) and not is_negative(sentence.text)

    def _is_fiction(self, sentence: Sentence) -> bool:
        """What happens in a story settles only a claim about that story."""
        if not is_set_in_fiction(sentence.text) or is_about_fiction(self._text):
            return False
        title = set(terms(unqualified(sentence.title)))
        is_the_subjects_page = any(title <= set(name) for name in self.subject.names)
        names_the_story = bool(title) and title.issubset(terms(self._text)) and not is_the_subjects_page
        return not names_the_story

    def _has_a_rate_missing_from(self, sentence: Sentence) -> bool:
        """A payment of £500 is not £500 a week."""
        said = f"{sentence.title} {sentence.before} {sentence.text}".lower()
        return not all(re.search(_WORDS_FOR_PERIOD[period], said) for period in _RATE.findall(self._text))

    def _has_a_cause_missing_from(self, sentence: Sentence) -> bool:
        """That two things go together does not show that one causes the other."""
        only_correlates = _CORRELATION.search(sentence.text) and not _CAUSE.search(sentence.text)
        return bool(only_correlates and _CAUSE.search(self._text) and not _CORRELATION.search(self._text))

    def _is_denied_by(self, title: str) -> bool:
        """A fact-check often opens with the rumour in its own words."""
        if not denies(title) or denies(self._text) or is_about_words(self._text):
            return False
        wanted = set(terms(self._text))
        return len(wanted.intersection(terms(title))) >= MIN_DENIED_SHARE * len(wanted)

    def _is_only_reported_in(self, sentence: Sentence) -> bool:
        if is_about_words(self._text):
            return self._has_its_speaker_alleged_in(sentence)
        if is_held_up_for_checking(sentence.before, sentence.after):
            return True
        # What the claim itself puts in quotation marks may stand in them here too.
        shared = set(terms(outside_quotations(self._text))).intersection(terms(sentence.text))
        # Whoever is spoken of is usually named outside the reported words.
        is_ahead = looks_ahead(self._text)
        own = set(terms(own_words(sentence.text, with_suppositions=is_ahead)))
        if is_ahead and self._is_the_speaker(sentence, own):
            return False
        if predicate := shared.difference(*self.subject.names):
            return len(predicate & own) < MIN_OWN_SHARE * len(predicate)
        return bool(shared) and shared.isdisjoint(own)

    def _has_its_speaker_alleged_in(self, sentence: Sentence) -> bool:
        """ "Posts claim that Ann Lee said so" does not show that she did."""
        if has_an_allegation(self._text) or not has_an_allegation(sentence.text):
            return False
        speaker = set(chain(*self.subject.names)).intersection(terms(sentence.text))
        return bool(speaker) and speaker.isdisjoint(terms(own_words(sentence.text, with_suppositions=True)))

    def _is_the_speaker(self, sentence: Sentence, own: set[str]) -> bool:
        """A firm's word settles what it plans, and its critic's does not. `own` are the terms outside those words."""
        if not self.subject.names:
            return False
        return not own.isdisjoint(chain(*self.subject.names)) or has_an_unnamed_speaker(sentence.text)


def states_nothing(text: str) -> bool:
    """A bare date, a heading or an item of a list. A fact box's "Main port: Lima" and "9 crew" do state something."""
    if not any(word.islower() for word in text.split()):
        return True
    return len(text.split()) <= MAX_ITEM_WORDS and not (has_a_verb(text) or ":" in text or quantities(text))
