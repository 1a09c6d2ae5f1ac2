"""Which other pages may be at odds with the one that decides a claim, and which of their sentences would show it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from claimdesk.language.attribution import denies
from claimdesk.language.subjects import Naming, subject_names
from claimdesk.language.terms import absent_terms, terms, unqualified
from claimdesk.records.evidence import Sentence
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Case, Judgement
from claimdesk.verify.subject import is_all_name, subject_of

# Candidates of one page that are read together.
Account = list[int]

MIN_UTILITY = 0.3
MAX_RIVALS = 2
# Beyond the subject's name, a rival has this share of the claim's words that the deciding sentence has.
MIN_SHARED = 0.5
# Or it tells the same matter otherwise, with this share of that sentence's words, and at least so many.
MIN_RETOLD, MIN_RETOLD_TERMS = 0.3, 2
# So many letters show that "founder" and "founded" are of one matter.
ROOT_LETTERS = 5

# What one person mostly gets the credit for.
_DEEDS = re.compile(
    r"\b(?:found|design|invent|discover|direct|creat|compos|paint)(?:ed|er|or)\b|\b(?:won|built|wrote)\b"
)
# Two words, and the name or the number that they lead up to.
_FILLED_SLOT = re.compile(r"\b([a-z]+ (?:in|on|at|by|from|to|of)) (?:the )?([A-Z\d]\w+)")


@dataclass(frozen=True, slots=True)
class Dispute:
    """The `leader` gave the verdict that is in the column `leaning`."""

    leaning: int
    leader: Account
    rivals: list[Account]


def dispute_in(case: Case, judgement: Judgement) -> Dispute | None:
    # Any sentence will do: read beside one that contradicts it, the deciding one may itself seem of no use.
    if judgement.utility.max() < MIN_UTILITY:
        return None
    leaning = int(judgement.probabilities[:CONTEXT].argmax())
    leader = _leader(case, judgement, leaning)
    rivals = _Comparison(case, leader, leaning).rivals(judgement.ranked())
    beside = [index for index in judgement.read if case.candidates[index].same_page(case.candidates[leader])]
    return Dispute(leaning, _account(case, leader, beside), rivals) if rivals else None


def _leader(case: Case, judgement: Judgement, leaning: int) -> int:
    """A model that reads two pages may blame both, even the one that has the claim's very words."""

    def has_every_word(index: int) -> bool:
        sentence = case.candidates[index].sentence
        return not absent_terms(case.claim.text, sentence.title, sentence.text)

    deciding = judgement.deciding(leaning)
    if leaning == FOR or not has_every_word(deciding):
        return deciding
    elsewhere = (index for index in judgement.read if not case.candidates[index].same_page(case.candidates[deciding]))
    differing = (index for index in elsewhere if not has_every_word(index))
    return max(differing, key=lambda index: judgement.bearings[index, AGAINST], default=deciding)


class _Comparison:
    """Sets the other pages' sentences against the deciding one."""

    def __init__(self, case: Case, leader: int, leaning: int) -> None:
        self._case, self._leader, self._leaning = case, leader, leaning
        self._sentence = sentence = case.candidates[leader].sentence
        self._subject = subject_of(case.claim.text)
        self._predicate = _roots(absent_terms(case.claim.text, sentence.title).difference(*self._subject.names))
        self._leading = self._shared(leader)
        # A rival has other names and numbers, so only the rest shows that it is on the same matter.
        self._matter = {root for root in self._leading if not root.isdigit()} - _roots(
            chain(*self._subject.later_names)
        )
        self._told = _roots(terms(sentence.text)) - _roots(chain(*self._subject.names))
        self._slots = _FILLED_SLOT.findall(f"{case.claim.text} {sentence.text}")

    def rivals(self, ranked: Sequence[int]) -> list[Account]:
        """For each of the likeliest pages, the sentence that is most like the deciding one."""
        candidates = self._case.candidates
        others = sorted(filter(self._is_from_another_source, ranked), key=self._likeness, reverse=True)
        accounts: list[Account] = []
        for index in filter(self._may_dispute, others):
            if not any(candidates[index].same_page(candidates[account[0]]) for account in accounts):
                of_page = (other for other in others if candidates[other].same_page(candidates[index]))
                accounts.append(_account(self._case, index, self._adding_to(index, of_page)))
            if len(accounts) == MAX_RIVALS:
                break
        return accounts

    def _adding_to(self, index: int, others: Iterable[int]) -> list[int]:
        """The one that has most of what both the claim and the deciding sentence say, and this candidate does not."""
        lacking = self._leading - self._shared(index)
        best = max(others, key=lambda other: len(lacking & self._shared(other)))
        return [best] if lacking & self._shared(best) else []

    def _is_from_another_source(self, index: int) -> bool:
        other = self._case.candidates[index]
        if other.same_page(self._case.candidates[self._leader]) or other.sentence.text == self._sentence.text:
            return False
        return not _is_on_a_namesake(other.sentence, self._sentence.title)

    def _is_about_another(self, index: int) -> bool:
        """Beside the subject's own page, one on another name has a say only if it has a sentence on the subject."""
        candidate, title = self._case.candidates[index], unqualified(self._sentence.title)
        if not self._subject.has_title(title) or not is_all_name(unqualified(candidate.sentence.title)):
            return False
        page = (other.sentence.text for other in self._case.candidates if other.same_page(candidate))
        return not any(set(chain(*subject_names(text))) == set(terms(title)) for text in page)

    def _likeness(self, index: int) -> tuple[bool, int]:
        return self._fills_a_slot_otherwise(index), len(self._shared(index)) + len(self._retold(index))

    def _may_dispute(self, index: int) -> bool:
        sentence, shared = self._case.candidates[index].sentence, self._shared(index)
        has_its_words = len(shared) >= max(MIN_SHARED * len(self._matter or self._leading), 1)
        if not (has_its_words or self._retells(index) or self._fills_a_slot_otherwise(index)):
            return False
        if self._subject.has_its_credit_taken_in(sentence) or self._credits_another(index):
            return True
        if self._is_about_another(index):
            return False
        # Beside a page that has the subject's whole name, one with only a part of it is about someone else.
        if _naming(self._case, index) is None and _naming(self._case, self._leader) is not None:
            return False
        if shared != self._leading:
            # With only fewer of the claim's words than its refutation has, a sentence seldom supports it.
            return self._leaning == FOR or not shared < self._leading or self._retells(index)
        # With just the same words of the claim, and no denial of its own, it says the same about it.
        # If those are most of the claim's words, though, it casts doubt on a refutation.
        is_odd = self._leaning == AGAINST and len(self._leading) >= MIN_SHARED * len(self._predicate)
        return is_odd or self._retells(index) or denies(sentence.text) != denies(self._sentence.text)

    def _credits_another(self, index: int) -> bool:
        """Whether the claim says who made or won a named thing, and this page tells of that without naming them."""
        candidate = self._case.candidates[index]
        page = " ".join(other.sentence.text for other in self._case.candidates if other.same_page(candidate))
        named = Naming(candidate.sentence.title, page)
        things = [name for name in self._subject.later_names if len(name) > 1 and named.has_whole(name)]
        deed = _roots(terms(" ".join(_DEEDS.findall(self._case.claim.text))))
        is_unnamed = not any(map(named.has_whole, self._subject.names))
        return bool(things) and is_unnamed and not deed.isdisjoint(self._shared(index))

    def _shared(self, index: int) -> set[str]:
        return self._predicate & _roots(terms(self._case.candidates[index].sentence.text))

    def _retold(self, index: int) -> set[str]:
        return self._told & _roots(terms(self._case.candidates[index].sentence.text))

    def _retells(self, index: int) -> bool:
        return len(self._retold(index)) >= max(MIN_RETOLD * len(self._told), MIN_RETOLD_TERMS)

    def _fills_a_slot_otherwise(self, index: int) -> bool:
        """ "It is in Oslo" has none of the words that count in "It is in Lima", and may well be at odds with it."""
        text = self._case.candidates[index].sentence.text
        theirs = dict(_FILLED_SLOT.findall(text))
        return any(
            slot in theirs and value not in text and value in self._case.claim.text for slot, value in self._slots
        )


def _roots(found: Iterable[str]) -> set[str]:
    return {term[:ROOT_LETTERS] for term in found}


def _account(case: Case, index: int, beside: Iterable[int]) -> Account:
    """ "It was found in 1924" is read after a sentence of its page that says what "it" is."""
    return [other for other in dict.fromkeys([_naming(case, index), index, *beside]) if other is not None]


def _naming(case: Case, index: int) -> int | None:
    """That candidate, or else another of its page, that has the subject's whole name."""
    subject, own = subject_of(case.claim.text), case.candidates[index]
    of_page = (other for other in (index, *range(len(case.candidates))) if case.candidates[other].same_page(own))
    return next((other for other in of_page if subject.is_named_whole_in(case.candidates[other].sentence)), None)


def _is_on_a_namesake(sentence: Sentence, title: str) -> bool:
    """ "The Tarns (film)" is not "Tarn (river)". Nor is "Tarn Kids", which a sentence shows to be no headline."""
    if sentence.title == title:
        return False
    own, other = unqualified(sentence.title), unqualified(title)
    if terms(own) == terms(other):
        return (own, other) != (sentence.title, title)
    return own in sentence.text and set(terms(other)) < set(terms(own)) and other not in sentence.text.replace(own, "")
