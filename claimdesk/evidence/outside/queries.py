"""From a claim to what is typed into a search."""

import re
from dataclasses import dataclass

from claimdesk.language.locales import locale
from claimdesk.language.terms import STOP_WORDS, terms
from claimdesk.language.words import FUNCTION_WORDS, NUMBERS
from claimdesk.records.claims import Claim
from claimdesk.records.languages import ENGLISH

# Wikipedia refuses a longer one.
MAX_QUERY_CHARACTERS = 300
# Wikipedia and Google want every word of a query in a page, so few must do.
MAX_KEYWORDS = 6

_LINK = re.compile(r"https?://\S+")
# Search engines take these for commands: "!g" would send the claim elsewhere, and "-word" leaves pages out.
_SYNTAX = re.compile(r"""[!:<>"“”*?¿¡~|\\/()\[\]{}^+=&;#@]|(?<!\w)[-'‘]|[.,'’]+(?!\w)|['’]s\b""")
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_FIGURE = re.compile(r"\W*\d[\d.,]*(?:%|[a-z]{1,2})?")
_UNTELLING = STOP_WORDS | FUNCTION_WORDS | NUMBERS | {"more", "less", "most", "percent", "cent", "said", "says"}


@dataclass(frozen=True, slots=True)
class Queries:
    """`keywords` leave out the claim's figures, so that a page with the right one is found where those are wrong.

    `subject` is its first name, if it has one. `proposed` are a language model's.
    """

    sentence: str
    keywords: str
    subject: str
    proposed: tuple[str, ...] = ()

    @classmethod
    def of(cls, claim: Claim, proposed: tuple[str, ...] = ()) -> "Queries":
        sentence = plain(claim.text)
        common = _UNTELLING if claim.language in (None, ENGLISH) else locale(claim.language).common_words
        words = sentence.split()
        telling = [word for word in dict.fromkeys(words) if _is_telling(word, common)]
        return cls(sentence, _keywords(telling), _first_name(words, telling), tuple(map(plain, proposed)))

    def choose(self, *own: str) -> tuple[str, ...]:
        """These and the proposed ones, each once."""
        return tuple({query.lower(): query for query in (*own, *self.proposed) if query}.values())


def plain(text: str) -> str:
    """Its words, without what a search engine would take for a command."""
    words = _SYNTAX.sub(" ", _LINK.sub(" ", text))
    query = " ".join(_OPERATOR.sub(lambda found: found[0].lower(), words).split())
    return query if len(query) <= MAX_QUERY_CHARACTERS else query[:MAX_QUERY_CHARACTERS].rsplit(" ", 1)[0]


def _is_telling(word: str, common: frozenset[str]) -> bool:
    if _FIGURE.fullmatch(word):
        return bool(_YEAR.fullmatch(word))
    return (len(word) > 1 and word.isupper()) or (word.lower() not in common and bool(terms(word)))


def _keywords(telling: list[str]) -> str:
    """Names come first, and then longer words, which are mostly rarer. They stay in the claim's order."""
    best = sorted(telling, key=lambda word: (word[0].isupper(), len(word)), reverse=True)[:MAX_KEYWORDS]
    return " ".join(word for word in telling if word in best)


def _first_name(words: list[str], telling: list[str]) -> str:
    name: list[str] = []
    for word in words:
        if word[0].isupper() and word in telling:
            name.append(word)
        elif name and word != "of":
            break
    return " ".join(name[:MAX_KEYWORDS])
