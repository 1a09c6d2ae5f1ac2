"""Reported speech that names its source afterwards: "X, said Lee", "X, according to Lee" and their kin."""

import re

from claimdesk.detect.saying import DENYING, DOUBTING, PHRASES, SAYING, TELLING, VERB_OF_SAYING
from claimdesk.detect.sources import CITING, FALSELY, FINDING, OPENS_ADJUNCT, WHEN, Attributed, source_of
from claimdesk.language.clauses import is_clause, is_noun_phrase
from claimdesk.language.names import is_person
from claimdesk.language.words import is_past, words
from claimdesk.records.claims import Stance

_ASSERTING = SAYING - DENYING - DOUBTING
_PLURALS = words("i we they you police people media staff some many and")

# Without a comma, "listed according to size" names no source.
_BEFORE_CITING = r"(?<=\w)(?<!ed)(?<!but)(?<!and)(?= according to (?:[A-Z]|(?:the|an?|new|official|police)\b)[^,]*$)"
# Where what is said may end. Each named group is a closing quotation mark.
_PAUSE = re.compile(
    r"""(?=[ ,"”'’])(?:,(?P<closed>["”’'])?|(?<=[?!])(?P<exclaimed>["”])|(?P<before_comma>["”]|(?<!s)['’]),"""
    rf"| [-–—]|{_BEFORE_CITING}) "
)
_FOUND = re.compile(FINDING)
_ANY_VERB = re.compile(rf" ({PHRASES}|[a-z]+)\b")
_VERB_FIRST = re.compile(rf"(?:(?P<citing>{CITING})|(?P<verb>{PHRASES}|[a-z]+)) (?P<source>.+)")


def with_source_last(sentence: str) -> Attributed | None:
    for pause in _PAUSE.finditer(sentence):
        said, tail = sentence[: pause.start()], sentence[pause.end() :].rstrip(".")
        quoted = pause.lastgroup is not None
        if not (quoted or _may_attribute(tail)) or re.search('["“]', tail):
            continue
        if (found := source_and_verb(tail, quoted=quoted)) and (quoted or is_clause(said)):
            source, verb = found
            span = (0, pause.end("before_comma") if pause["before_comma"] else pause.start())
            if FALSELY.search(tail):
                return Attributed(span, None, verb, Stance.DENIES)
            return Attributed(span, source, verb)
    return None


def source_and_verb(tail: str, *, quoted: bool) -> tuple[str, str] | None:
    """Those of "said Lee" or "Lee said". After a quotation, any verb is one of saying."""
    if (found := _VERB_FIRST.fullmatch(tail)) and found["citing"]:
        return found["source"], "according to"
    if found and _says(found["verb"], quoted=quoted):
        head = re.split(",| who ", found["source"])[0]
        if quoted or (is_noun_phrase(head) and " that " not in head and not re.match(WHEN, head)):
            return found["source"], found["verb"]
    if (finding := _FOUND.fullmatch(tail)) and is_noun_phrase(finding["source"]):
        return finding["source"], "reported"
    name, _, last = tail.rpartition(" ")
    if quoted and last.islower() and last.endswith("s") and name.istitle() and is_person(name):
        return name, last
    for verb in _ANY_VERB.finditer(tail):
        if _says(verb[1], quoted=quoted) and (source := source_of(tail[: verb.start()])) and _agrees(source, verb[1]):
            rest = tail[verb.end() :]
            is_aside = not rest or verb[1] in TELLING or OPENS_ADJUNCT.match(rest)
            is_whole = quoted or (is_aside and not re.search(r",| that ", rest) and not is_clause(f"it {rest}"))
            return (source, verb[1]) if is_whole and not tail.startswith(("and ", "but ")) else None
    return None


def _may_attribute(tail: str) -> bool:
    return bool(VERB_OF_SAYING.search(f" {tail}") or re.match(CITING, tail) or _FOUND.fullmatch(tail))


def _says(verb: str, *, quoted: bool) -> bool:
    return verb in _ASSERTING or " " in verb or (quoted and is_past(verb))


def _agrees(source: str, verb: str) -> bool:
    """Whether this can be the source's verb. In "twice the original estimate" it is a noun."""
    is_plural = any(word.endswith("s") or word in _PLURALS for word in source.lower().split())
    return is_plural or verb.endswith("s") or is_past(verb) or " " in verb
