"""The names in a text, told by their capitals, and those that say what a claim is about."""

import calendar
import re
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from claimdesk.language.clauses import is_clause
from claimdesk.language.names import PARTICLE
from claimdesk.language.terms import terms
from claimdesk.language.words import ADVERBS, AUXILIARIES, IRREGULAR_PASTS, any_of, words

# A name's terms, in order.
Name = tuple[str, ...]

# Two spellings of a given name, such as "Phillip" and "Philip", are at least this alike.
MIN_LIKENESS = 0.8
MAX_INITIALS = 5
# In a headline or a shout, more than this share of the words have capitals, which then tell nothing.
MAX_CAPITALISED = 0.9

_RUN = re.compile(rf"(?<![\w'’])[A-ZÀ-Þ][\w'’.&-]*(?:(?: {PARTICLE})? [A-ZÀ-Þ][\w'’.&-]*)*")
_CHAIN = re.compile(rf"{_RUN.pattern}(?: (?:[a-z]+ )?(?:in|of|at) (?:the )?{_RUN.pattern})*")
# The first word has a capital anyway, so alone it is a name only where it is the whole subject.
_COMMON_OPENING = re.compile(rf"The |[A-Z][a-z]*,? (?!(?:and|{PARTICLE}) [A-Z])(?=[a-z0-9$£€])")
# In "Kelby never sold", the subject ends before the adverb.
_CLOSING_ADVERBS = re.compile(rf"(?<= )(?:(?:{any_of(ADVERBS)}|[a-z]+(?:ab|al|ar|ed|nt|te|us|ve)ly) )+$")
_DATES = frozenset(terms(" ".join([*calendar.month_name, *calendar.day_name])))
_TITLES = frozenset(
    terms(
        "Mr Mrs Ms Dr Sir Dame Lord Lady Prof Professor President Vice Senator Sen Rep Gov Governor Mayor Minister "
        "Prime Chancellor Secretary Judge Justice Former Jr Sr Inc Ltd Corp CEO"
    )
)
# What stands before an office says whose it is, and is no part of its holder's name: "US Judge Amy Barrett".
_BEFORE_AN_OFFICE = re.compile(
    r".+ (?=(?:President|Senator|Governor|Mayor|Minister|Chancellor|Secretary|Judge|CEO) [A-ZÀ-Þ]\S* [A-ZÀ-Þ])"
)
# "After the war, Ann Lee sang" is about Ann Lee. A phrase with "in" or "at" may say where, which the evidence must too.
_OPENING_PHRASE = re.compile(
    r"(?:(?:After|Before|During|Despite|Due to|Born|Unlike|(?:In|On|By) \d)[^,]*, )(?:[a-z][^,]*, )?"
)
_ALSO_NOUNS = words("bet bit bore cost cut hit set shot split spread thought upset")
_VERB = re.compile(
    rf"\b(?:{any_of(AUXILIARIES, IRREGULAR_PASTS - _ALSO_NOUNS)}|says|[a-z]+n['’]t|[a-z]{{2,}}ed)\b"
    r"|(?<=[A-Za-z] )[a-z]{3,}s\b(?! (?:of|in|at|for|from|is|are|was|were|have|has)\b)"
)
# Before a preposition such a word is often a noun, as in "Leeds schools in debt", so it is the last to be tried.
_LIKELY_VERB = re.compile(r"(?<=[A-Za-z.] )[a-z]{3,}s\b")
_PRESENT_FORM = re.compile(r"(?:(?!was)[a-z]+s|are|have|do)(?:n['’]t)?")
_BRACKETED = re.compile(r" \([^()]*\)")


def names(text: str) -> list[Name]:
    runs = (_BEFORE_AN_OFFICE.sub("", run) for run in _RUN.findall(text))
    found = (tuple(term for term in terms(run) if term not in _TITLES) for run in runs)
    return [name for name in found if not _DATES.issuperset(name)]


def subject_names(claim: str) -> list[Name]:
    """The first name before the claim's verb, with those that hang on it: "the Bank of Chile in Lima"."""
    clause = claim[phrase.end() :] if (phrase := _OPENING_PHRASE.match(claim)) else claim
    subject = clause[: verb.start()] if (verb := _verb_of(clause)) else clause
    subject = _CLOSING_ADVERBS.sub("", subject)
    opening = _COMMON_OPENING.match(subject)
    chain = _CHAIN.search(subject, opening.end() if opening else 0)
    return names(chain[0]) if chain and _capitals_tell(claim) else []


def has_a_verb(claim: str) -> bool:
    """False for a caption or a scrap, such as "A quiet day in Leeds"."""
    claim = _BRACKETED.sub("", claim)
    without_month = claim.replace(" May", "")  # which would pass for "may"
    return is_clause(without_month) or bool(_verb_of(claim))


def is_in_the_present_tense(claim: str) -> bool:
    verb = _verb_of(claim)
    return bool(verb and _PRESENT_FORM.fullmatch(verb[0]))


def later_names(claim: str) -> list[Name]:
    return names(claim.partition(" ")[2]) if _capitals_tell(claim) else []


def _verb_of(clause: str) -> re.Match[str] | None:
    return _VERB.search(clause) or _LIKELY_VERB.search(clause)


def _capitals_tell(claim: str) -> bool:
    written = claim.split()
    return len(written) <= 3 or sum(word[0].isupper() for word in written) <= MAX_CAPITALISED * len(written)


class Naming:
    """Whom some texts name."""

    def __init__(self, *texts: str) -> None:
        self._texts = texts
        self._terms = set().union(*map(terms, texts))

    @cached_property
    def _names(self) -> list[Name]:
        return [name for text in self._texts for name in names(text)]

    def has(self, name: Name) -> bool:
        """Whole, shortened, as initials or with a slip. "Tarn Bridge" is not the "Heron Bridge"."""
        if self.has_whole(name):
            return True
        # Finding the texts' names is slow. A shorter form and a slip both keep a word of the name.
        may_be_initials = len("".join(name)) <= MAX_INITIALS
        if not may_be_initials and self._terms.isdisjoint([*name, _initials(name)]):
            return False
        forms = {other for other in self._names if _may_be(name, other)}
        # Beside "Tarn Bay", a bare "Tarn" is not short for "Tarn Falls".
        if any(other[0] == name[0] for other in self._names if other not in forms):
            forms.discard(name[:1])
        return bool(forms)

    def has_whole(self, name: Name) -> bool:
        return self._terms.issuperset(name)

    def has_in_one_piece(self, name: Name) -> bool:
        """ "Lee, whose sister is Ann" has all of "Ann Lee", but not as a name."""
        return any(set(name) <= set(other) for other in self._names)

    def has_only_a_sibling_of(self, name: Name) -> bool:
        """Whether it names another of the same kind or family in its place: another bridge, or another Kennedy."""
        if len(name) < 2 or name[-1] not in self._terms or self.has_whole(name):
            return False
        # In a headline with capitals, a name runs on into the words after it.
        kin = [other[: other.index(name[-1]) + 1] for other in self._names if name[-1] in other]
        return bool(kin) and not any(_may_be(name, other) for other in kin)


def _initials(name: Name) -> str:
    return "".join(term[0] for term in name)


def _may_be(name: Name, other: Name) -> bool:
    short, long = sorted((name, other), key=len)
    if set(other) <= set(name) or (len(long) > 1 and "".join(short) == _initials(long)):
        return True
    return is_a_slip_for(name, other)


def is_a_slip_for(name: Name, other: Name) -> bool:
    """Whether two names of several words differ only in the spelling of one."""
    if len(name) != len(other) or len(name) < 2:
        return False
    differing = [(one, two) for one, two in zip(name, other, strict=True) if one != two]
    return len(differing) == 1 and _spelt_alike(*differing[0])


@lru_cache(maxsize=1024)
def _spelt_alike(one: str, other: str) -> bool:
    """The same two words meet again in each sentence of a page."""
    return SequenceMatcher(None, one, other).ratio() >= MIN_LIKENESS
