"""Whom a claim is about, and how surely a sentence is about the same."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cached_property, lru_cache

from claimdesk.evidence.corpus.passages import PROVIDER as CORPUS
from claimdesk.evidence.given import PROVIDER as GIVEN
from claimdesk.language.subjects import Name, Naming, is_a_slip_for, later_names, names, subject_names
from claimdesk.language.terms import terms, unqualified, words
from claimdesk.language.voice import differ_in_voice
from claimdesk.records.evidence import Sentence

# With this much of the claim beside it, a name ties a sentence to the claim on any page. A one-word name needs more.
FULL_NAME_COVERAGE, ONE_WORD_COVERAGE = 0.5, 0.6
# Nearly all the words of a claim that has this many seldom meet by chance, though none is a name.
OWN_WORDS_COVERAGE, MIN_OWN_WORDS = 0.8, 4
# A headline with this many of the claim's words is about what it claims.
MIN_HEADLINE_TERMS = 3
# Who does something, and to whom, are within this many terms of the verb.
ROLE_TERMS = 4
# A word in lower case inside a name has at most this many letters.
MAX_PARTICLE = 3

# Only one can hold these at a time.
_SOLE_ROLE = re.compile(
    r"\bis (?:now |still )?the (?:current |new )?((?:capital(?: city)?|president|prime minister|chancellor|mayor"
    r"|governor|king|queen|ceo|chief executive|currency|(?:\w+est|most \w+) \w+) (?:of|in) (?:the )?(?-i:[A-Z]).*)",
    re.IGNORECASE,
)
_PERSONAL_PRONOUN = re.compile(r"\b(?:he|she|his|her|him)\b", re.IGNORECASE)
# How a biography opens, though a note or a caption may stand before it.
_LIFE_DATES = re.compile(r"(?:[A-Z]\S* ){2,}\([^()]*(?:\bborn [^()]*\d{4}|\d{4} ?– ?[^()]*\d{4})\)")
_CREDIT = re.compile(r"\b([a-z]+(?:ed|en|lt)) (?:in \d+ )?by\b")


class Tie(IntEnum):
    """How firmly a sentence that a search found is tied to the claim's subject."""

    NONE = auto()  # by common words alone
    LOOSE = auto()  # by a word or a title that the claim has, though it may mean another thing by it
    FIRM = auto()  # by a name of several words, or as part of the page on that very name


@lru_cache(maxsize=256)
def subject_of(claim: str) -> "Subject":
    """Every step of verification asks for it."""
    return Subject(claim)


class Subject:
    """`names` stand before the claim's verb, and `later_names` anywhere after its first word."""

    def __init__(self, claim: str) -> None:
        self._claim = claim
        self.names = subject_names(claim)
        self.later_names = later_names(claim)
        self._titles: dict[str, bool] = {}

    def is_named_in(self, sentence: Sentence) -> bool:
        """The title and the sentence before count, since a pronoun may stand for them."""
        if self._is_named_by_title(sentence.title):
            return True
        naming = Naming(sentence.title, sentence.before, sentence.text)
        if self.names:
            named = all(map(naming.has, self.names)) and not self.has_a_sibling_in(sentence)
            return named or self._has_its_role_in(sentence) or self.has_its_credit_taken_in(sentence)
        opens_with_title = self._opens_with(unqualified(sentence.title))
        return opens_with_title or not self.later_names or any(map(naming.has, self.later_names))

    def has_a_sibling_in(self, sentence: Sentence) -> bool:
        """Whether the sentence is about another of the same kind or family: another bridge, or another Kennedy."""
        if not self._has_a_full_name:
            return False
        title, text = Naming(sentence.title), Naming(sentence.title, sentence.text)
        # On the page of another Kennedy, a bare "Kennedy" is that one.
        return any(
            text.has_only_a_sibling_of(name)
            or (title.has_only_a_sibling_of(name) and not text.has_in_one_piece(name))
            or (_is_half_of(sentence.title, name) and not text.has_whole(name))
            for name in self.names
        )

    def has_another_act_in(self, sentence: Sentence) -> bool:
        """Whether a sentence that has the subject only in its title is about a sibling, or another name of that title.

        Under "Alder Foods buys Birch Dairies", "Birch Dairies employs 900" says nothing of Alder Foods.
        """
        text = Naming(sentence.text)
        if not self._has_a_full_name or all(map(text.has, self.names)) or _PERSONAL_PRONOUN.search(sentence.text):
            return False
        opens = sentence.position == 0 or _LIFE_DATES.match(sentence.text)
        if opens and self.has_title(unqualified(sentence.title)):
            return False  # the page "Bill Quinn" opens with "William Quinn"
        acting = subject_names(sentence.text)
        siblings = filter(text.has_only_a_sibling_of, self.names)
        if any(name[-1] == other[-1] for name in siblings for other in acting):
            return True
        title = Naming(unqualified(sentence.title))
        strangers = (name for name in acting if len(name) > 1 and set(name).isdisjoint(self._terms))
        return self._is_named_by_title(sentence.title) and any(map(title.has_whole, strangers))

    def has_its_credit_taken_in(self, sentence: Sentence) -> bool:
        """ "The Tarn Bridge was designed by Bo Ash" bears on Ann Lee's claim to it, though it does not name her."""
        if not self.later_names or _CREDIT.search(self._claim):  # its subject is then the work, and not the maker
            return False
        deed = set(self._terms).difference(*self.names)
        credited = {term for verb in _CREDIT.findall(sentence.text) for term in terms(verb)}
        if deed.isdisjoint(credited) or self.is_named_whole_in(sentence):
            return False
        return deed.issubset(terms(f"{sentence.title} {sentence.text}"))

    def is_named_whole_in(self, sentence: Sentence) -> bool:
        return all(map(Naming(sentence.title, sentence.text).has_whole, self.names))

    def is_introduced_by(self, opening: Sentence) -> bool:
        """Whether a page's first sentence is about the subject, though its title does not say so."""
        if self._is_named_by_title(opening.title) or not self.is_named_whole_in(opening):
            return False
        return set(self.names) <= set(subject_names(opening.text))

    def tie(self, sentence: Sentence, coverage: float, page: str = "") -> Tie:
        """`coverage` is the share of the claim that the evidence has. `page` is more of the text around it."""
        if sentence.provider == GIVEN:
            return Tie.FIRM
        title = unqualified(sentence.title)
        in_title = any(set(name) <= set(terms(title)) for name in self.names)
        in_claim = self.has_title(title)
        if self._has_a_full_name and (in_title or in_claim or coverage >= FULL_NAME_COVERAGE):
            return Tie.FIRM
        if in_claim and (in_title or not self.names) and _is_a_proper_name(title, sentence, page, opens=in_title):
            return Tie.FIRM
        if in_title or in_claim or self._opens_with(title) or self._is_reported_on_in(sentence):
            return Tie.LOOSE
        if coverage >= OWN_WORDS_COVERAGE and len(self._terms) >= MIN_OWN_WORDS:
            return Tie.LOOSE
        return Tie.LOOSE if coverage >= ONE_WORD_COVERAGE and self._is_capitalised_in(sentence) else Tie.NONE

    def has_the_page(self, title: str) -> bool:
        """Whether this is the title of the subject's own page, or of one that the claim names."""
        return self._is_named_by_title(title) or self.has_title(unqualified(title))

    def names_the_page_of(self, sentences: Sequence[Sentence]) -> bool:
        """Whether their page is on a proper name that the claim has a word of, and has the claim's subject.

        A headline is no name, and "Lake Tarn" does not name the page "Lake Alder".
        """
        title, capitalised = unqualified(sentences[0].title), (word for word in words(self._claim) if word[0].isupper())
        if set(terms(title)).isdisjoint(terms(" ".join(capitalised))) or not is_all_name(title):
            return False
        if any(_ends_otherwise(name, tuple(terms(title))) for name in self.names):
            return False
        page = " ".join(sentence.text for sentence in sentences)
        has_the_subject = all(map(Naming(title, page).has, self.names))
        return has_the_subject and _is_a_proper_name(title, sentences[0], page, opens=True)

    def may_swap_roles_in(self, sentence: Sentence) -> bool:
        """Whether the subject is on the other side of the claim's verb there, or on its side in the other voice."""
        subject = {term for name in self.names for term in name}
        verb = next((term for term in self._terms if term not in subject), None)
        found = terms(sentence.text)
        if verb is None or verb not in found:
            return False
        place = found.index(verb)
        is_after = subject.isdisjoint(found[:place][-ROLE_TERMS:]) and not subject.isdisjoint(
            found[place:][:ROLE_TERMS]
        )
        return is_after != differ_in_voice(verb, self._claim, sentence.text)

    def is_only_mentioned_in(self, sentence: Sentence) -> bool:
        """Whether it is from a page of the corpus that is neither the subject's own nor about what is claimed."""
        if sentence.provider != CORPUS or self.tie(sentence, coverage=0) is Tie.FIRM:
            return False
        return len(set(self._terms).intersection(terms(sentence.title))) < MIN_HEADLINE_TERMS

    @cached_property
    def _has_a_full_name(self) -> bool:
        return any(len(name) > 1 for name in self.names)

    @cached_property
    def _terms(self) -> list[str]:
        return terms(self._claim)

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(words(self._claim))} "

    @cached_property
    def _role(self) -> set[str]:
        return set(terms(role[1])) if (role := _SOLE_ROLE.search(self._claim)) else set()

    def has_title(self, title: str) -> bool:
        """As it is written, or as a name with a slip in it."""
        if any(map(str.isalpha, title)) and f" {' '.join(words(title))} " in self._words:
            return True
        return any(is_a_slip_for(name, tuple(terms(title))) for name in (*self.names, *self.later_names))

    def _is_named_by_title(self, title: str) -> bool:
        if title not in self._titles:
            self._titles[title] = bool(self.names) and all(map(Naming(title).has_whole, self.names))
        return self._titles[title]

    def _opens_with(self, title: str) -> bool:
        """ "A monk lives alone" is about what the page "Monk" is about."""
        wanted = terms(title)
        return bool(wanted) and self._terms[: len(wanted)] == wanted

    def _is_reported_on_in(self, sentence: Sentence) -> bool:
        """Whether both it and its headline have a name of several words from later in the claim."""
        full = (set(name) for name in self.later_names if len(name) > 1)
        return any(name.issubset(terms(sentence.title)) and name.issubset(terms(sentence.text)) for name in full)

    def _is_capitalised_in(self, sentence: Sentence) -> bool:
        """A claim's first word has a capital anyway, so the page must show that it is a name."""
        written = later_names(f"{sentence.before} {sentence.text}")
        return any(set(name) <= set(other) for name in self.names for other in written)

    def _has_its_role_in(self, sentence: Sentence) -> bool:
        """ "Canberra is the capital of Australia" bears on Sydney's claim to be so."""
        return bool(self._role) and self._role.issubset(terms(f"{sentence.title} {sentence.text}"))


def _is_a_proper_name(title: str, sentence: Sentence, page: str, *, opens: bool) -> bool:
    """A page on a common noun writes it in lower case, though its title and the claim's first word have capitals."""
    first, *others = words(title)
    if any(word[0].isupper() for word in others):
        return True
    around = words(f"{sentence.before} {sentence.text} {sentence.after} {page}")
    return opens and set(terms(first)).isdisjoint(terms(" ".join(filter(str.islower, around))))


def is_all_name(title: str) -> bool:
    """Whether no word of it is in lower case, but for short ones such as "of" and "van"."""
    return not any(word.islower() and len(word) > MAX_PARTICLE for word in words(title))


def _is_half_of(title: str, name: Name) -> bool:
    """ "Sporting Tarn" has a word of "Tarn Rugby Club", and on its page that word stands for itself."""
    own = names(unqualified(title))
    if len(name) <= 2 or len(own) != 1 or not len(own[0]) == len(words(unqualified(title))) == 2:
        return False
    return len(set(own[0]).intersection(name)) == 1 and not Naming(title).has(name)


def _ends_otherwise(name: Name, other: Name) -> bool:
    return len(name) > 1 and name[:-1] == other[:-1] and name != other and not is_a_slip_for(name, other)
