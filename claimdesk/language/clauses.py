"""Clauses and noun phrases, as far as word lists can tell them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from claimdesk.language.names import is_person, names_in
from claimdesk.language.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    MONTHS,
    NUMBERS,
    PREPOSITIONS,
    VERBS,
    WEEKDAYS,
    WORD,
    is_past,
    is_verb,
    words,
)

MAX_PHRASE_WORDS = 14
# Where no "that" opens a clause, its verb comes within so many words.
MAX_SUBJECT_WORDS = 12

_NOT_IN_PHRASE = (AUXILIARIES | CONJUNCTIONS) - {"and"} | words(
    "not never no nobody nothing none neither who whoever which what why how to there anyone you please let"
)
_SURE_VERBS = AUXILIARIES | words("rose fell grew shrank took gave went came began became died")
_ARTICLES = words("a an the my your its our their")
_OPENS_OBJECT = DETERMINERS | words("us me it them how what why more up out")
# After these, "claims" and "reports" are nouns.
_BEFORE_NOUN = DETERMINERS | PREPOSITIONS | words("false fake baseless viral unfounded new recent many media and")
_RELATIVE_CLAUSE = re.compile(r", (?:who|which|whose)\b[^,]*")


def is_clause(passage: str) -> bool:
    """Whether it has a verb, and a subject before that."""
    first, *others = WORD.findall(_RELATIVE_CLAUSE.sub("", passage).lower()) or [""]
    has_verb = any(is_verb(word) and before not in _ARTICLES for before, word in pairwise([first, *others]))
    return first not in AUXILIARIES and (has_verb or (not first.isalpha() and is_verb(first)))


def is_whole_statement(passage: str) -> bool:
    """Whether it is a clause, and neither a command nor cut short. One with a rare verb may be missed."""
    first, second, *_ = [*passage.lower().split(maxsplit=2), "", ""]
    commands = first in ("please", "let") or (first in VERBS and second in _OPENS_OBJECT)
    return not commands and not passage.endswith(("…", "...")) and is_clause(passage)


def opens_clause(rest: str, *, surely: bool) -> bool:
    """Whether a subject and its verb come next. Few words are `surely` a verb, and no noun or participle."""
    first, *others = WORD.findall(rest)[: MAX_SUBJECT_WORDS + 1] or [""]
    if first in PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | {"what", "how", "why"}:
        return False
    if is_verb(first.lower()) and not first.isalpha():
        return True
    for before, word, after in _in_threes([first, *others]):
        # Between a name and an object it is no participle: "Iran executed 853 people".
        has_object = not before.islower() and (after in DETERMINERS | NUMBERS or after[:1].isdigit())
        if word in _SURE_VERBS or (is_verb(word) and not surely) or (is_past(word) and has_object):
            return True
        if word in CONJUNCTIONS - {"and"} or (surely and word in words("to that which who he she it they and")):
            return False
    return False


def opens_subject(rest: str) -> bool:
    """Whether these words, after "that", begin a clause. In "that town" and "that Monday" they do not."""
    first, *others = rest.split()
    return len(others) > 1 and first not in WEEKDAYS + MONTHS and (not first[0].islower() or first in DETERMINERS)


def is_noun_phrase(phrase: str) -> bool:
    parts = phrase.split()
    if not 0 < len(parts) <= MAX_PHRASE_WORDS or re.search(r"""["“”:;]|['’]s$|n['’]t\b""", phrase):
        return False
    first = parts[0] if parts[0].isupper() or parts[0] in ("Will", "May") else parts[0].lower()
    is_phrase = _NOT_IN_PHRASE.isdisjoint([first, *parts[1:]]) and parts[-1].lower() not in _BEFORE_NOUN
    return is_phrase and not has_past_verb(parts)


def has_past_verb(parts: list[str]) -> bool:
    """Whether any of these words but the first is a verb in the past tense."""
    return any(is_past(word) and not _is_participle(before, after) for before, word, after in _in_threes(parts))


def _in_threes(parts: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each word but the first, between its neighbours."""
    return zip(parts, parts[1:], [*parts[2:], ""], strict=False)


def _is_participle(before: str, after: str) -> bool:
    """Whether a past form between these words describes a noun: "a widely shared post", "a report published by"."""
    return before.lower() in _BEFORE_NOUN | {"widely", "newly", "highly"} or after == "by"


def named_subject(clause: str) -> str | None:
    """The name that opens a clause and is followed by its active verb, if the clause names no other person."""
    (start, name), *others = list(names_in(clause)) or [(-1, "")]
    verb, following, *_ = [*clause[len(name) :].split(), "", ""]
    is_active = is_verb(verb) and {verb, following}.isdisjoint(words("is was were been"))
    return name if start == 0 and is_active and not any(is_person(other) for _, other in others) else None
