"""Reported speech that names its source first: "Lee said that X", "According to Lee, X" and their kin."""

import re

from claimdesk.detect.saying import (
    ASSERTIONS,
    DENYING,
    DOUBTING,
    NOT_SAYING,
    ONLY_SAYING,
    PHRASES,
    SAYING,
    TELLING,
    VERB_OF_SAYING,
)
from claimdesk.detect.sources import CITING, FALSELY, FINDING, OPENS_ADJUNCT, WHEN, Attributed, source_of
from claimdesk.language.clauses import (
    has_past_verb,
    is_clause,
    is_noun_phrase,
    named_subject,
    opens_clause,
    opens_subject,
)
from claimdesk.language.names import is_organisation, is_person, names_in
from claimdesk.language.words import AUXILIARIES, PREPOSITIONS, any_of, is_verb, words
from claimdesk.records.claims import Stance

_NAMED = r"(?P<source>(?:the )?[A-Z@][^,:]{1,60}?)"
# Openings that only give the source.
_CREDITS = [
    re.compile(rf"{credit} (?=\S)")
    for credit in (
        rf"(?:{CITING}) (?P<source>[^,]+(?:, (?:an?|the|who) [^,]+(?=, \S+ \S))?),",
        rf"As {_NAMED} (?:(?:puts?|sees|tells) it|{PHRASES}|{any_of(SAYING)})(?: [^,]{{1,30}})?,",
        rf"If {_NAMED} is to be believed,",
        rf"To hear {_NAMED} tell it,",
        rf"(?:In|By|On) {_NAMED}['’]s? (?:own )?(?:words|view|account|telling|estimate|reckoning|count),",
        rf"(?:Says|Said|Writes|Wrote) {_NAMED}(?:, [^:]{{1,60}})?:",
    )
]
_I_QUOTE = re.compile(r"(?<=\w),? (?:and )?I(?: quote|['’]m quoting)(?: here)?[:,] (?=\S)")
_BEFORE_QUOTATION = re.compile(r"""(?P<clause>[^"“”:]{5,100}): (?=["“][^"“”]+["”]?\.?$)""")
_FOUND_THAT = re.compile(rf"{FINDING} that (?=\S)")
_OTHER_VERB = re.compile(r" ([a-z]+ed|held|holds)(?: [a-z]+ly)? that (?=\S)")
_PROGRESSIVE = re.compile(r" (?:is|are|was|were|ha(?:s|ve) been)(?: now| still)?$")

# As in "rejected reports that" and "repeated her claim that".
_ASSERTION = rf"(?:(?:the|a|any|his|her|its|their) )?(?:[a-z]+ ){{0,2}}(?:{ASSERTIONS})"
_REJECTS = r"den(?:y|ies|ied)|(?:reject|dismiss|debunk|rubbish|quash)(?:e?s|ed)?|(?:refute|dispute)[sd]?|shot down"
_REJECTING = re.compile(rf" (?:{_REJECTS})(?: as [a-z]+)? {_ASSERTION} that (?=\S)")
_REPEATS = r"repeat(?:s|ed)?|reiterate[sd]|renew(?:s|ed)|ma(?:de|kes)|st(?:ood|ands) by|doubled down on|defend(?:s|ed)"
_REPEATING = re.compile(rf"(?: (?:{_REPEATS}) {_ASSERTION}|['’]s (?:{ASSERTIONS}) (?:is|was)) that (?=\S)")

# What lies between a verb of saying and its clause.
_UP_TO_CLAUSE = re.compile(
    r"""(?P<between>(?: [^\s"“]+){0,12}?)(?:(?:, (?:however|though|too),|,)? that,? |: |, (?=["“‘']))(?=\S)"""
)
_UNFOUNDED = re.compile(r",? without (?:any |offering )?(?:evidence|proof),?(?: that)? (?=\S)")
_WHETHER = re.compile(r" (?:whether|if) (?=\S)")
_DOUBTED = re.compile(r" that (?=\S)| (?=[A-Z]\S* \S+ \S)")
_BARE = re.compile(rf"(?: {WHEN})? (?=\S)")
_LISTENER = r"(?: (?:the )?(?:[A-Z][\w'’-]* ){0,3}[A-Z][\w'’-]*| (?:the |a )?[a-z]+)"
_GATHERING = r" (?:(?:the|an?|his|her)(?: [a-z-]+){0,2} )?(?:[a-z]+s|meeting|conference|crowd|rally|audience|hearing)"
# A name may end the listener's or open the clause, unless something shows where the listener ends.
_BARE_AFTER_LISTENER = re.compile(
    rf"(?:{_GATHERING}|{_LISTENER}) {WHEN} (?=\S)|{_GATHERING} (?=[A-Z])|{_LISTENER} (?=[a-z\d\"“])"
)
# Whatever follows these is a clause, with or without "that".
_BEFORE_CLAUSES = ONLY_SAYING | TELLING | words("saying claiming arguing insisting")


def with_source_first(sentence: str) -> Attributed | None:
    if credit := next(filter(None, (form.match(sentence) for form in _CREDITS)), None):
        return _rest_after(credit, credit["source"], "according to")
    if "quot" in sentence and (quoting := _I_QUOTE.search(sentence)):
        return _rest_after(quoting, _quoted_in(sentence[: quoting.start()]), "said")
    if (rejection := _REJECTING.search(sentence)) and (source := source_of(sentence[: rejection.start()])):
        return _rest_after(rejection, source, "denied", Stance.DENIES)
    return _with_verb_of_saying(sentence) or _with_other_words(sentence)


def clause_after(sentence: str, verb: str, position: int) -> int | None:
    """Where the clause begins that is reported by the verb that ends at `position`."""
    if verb in DOUBTING:
        opening = _WHETHER.match(sentence, position) or (
            verb.startswith("doubt") and _DOUBTED.match(sentence, position)
        )
        return opening.end() if opening else None
    if unfounded := _UNFOUNDED.match(sentence, position):
        return unfounded.end()
    if (opening := _UP_TO_CLAUSE.match(sentence, position)) and _leads_to_clause(verb, opening):
        return opening.end()
    bare = (_BARE_AFTER_LISTENER if verb in TELLING else _BARE).match(sentence, position)
    return bare.end() if bare and opens_clause(sentence[bare.end() :], surely=verb not in _BEFORE_CLAUSES) else None


def _leads_to_clause(verb: str, opening: re.Match[str]) -> bool:
    """Whether the "that" or the colon at the end of `opening` belongs to the verb before it."""
    between, rest = opening["between"], opening.string[opening.end() :]
    is_aside = verb in TELLING or verb.startswith("warn") or not between or OPENS_ADJUNCT.match(between)
    has_verb = not AUXILIARIES.isdisjoint(between.split()) or has_past_verb([verb, *between.split()])
    is_relative = is_verb(first := rest.split()[0]) and (first in AUXILIARIES or bool(between))
    is_other_that = "," in between or between.rpartition(" ")[2] in PREPOSITIONS
    # Right after the verb, "that Nevada" opens a clause even if that clause's verb is unknown.
    is_sure = not between and opening[0].endswith("that ") and opens_subject(rest)
    return bool(is_aside) and not (has_verb or is_relative or is_other_that) and (is_sure or is_clause(rest))


def _with_verb_of_saying(sentence: str) -> Attributed | None:
    for found in VERB_OF_SAYING.finditer(sentence):
        before, verb = sentence[: found.start()], found[1]
        if verb.endswith("ing"):
            before = _PROGRESSIVE.sub("", before)
        # That "you said" something is itself the claim. What "you claim" is not the speaker's.
        source = before if before.lower() == "you" and verb.startswith("claim") else source_of(before)
        if not source or (start := clause_after(sentence, verb, found.end())) is None:
            continue
        said, opening = (start, len(sentence)), sentence[: start + 1]
        if FALSELY.search(opening) or _UNFOUNDED.search(opening):
            return Attributed(said, None, verb, Stance.DENIES)
        stance = Stance.DENIES if verb in DENYING else Stance.QUESTIONS if verb in DOUBTING else Stance.ASSERTS
        return Attributed(said, source, verb, stance)
    return None


def _with_other_words(sentence: str) -> Attributed | None:
    """With no known verb of saying: "Lee wheezed that X", "A study found that X", or a quotation after a colon."""
    if (opening := _BEFORE_QUOTATION.match(sentence)) and is_person(name := named_subject(opening["clause"]) or ""):
        return _rest_after(opening, name, "said")
    if " that " not in sentence:
        return None
    if (other := _OTHER_VERB.search(sentence)) and other[1] not in NOT_SAYING | SAYING:
        source, rest = source_of(sentence[: other.start()]), sentence[other.end() :]
        if source and _ends_in_name(source) and (opens_subject(rest) or opens_clause(rest, surely=True)):
            return _rest_after(other, source, other[1])
    if (repeating := _REPEATING.search(sentence)) and (source := source_of(sentence[: repeating.start()])):
        return _rest_after(repeating, source, "claimed")
    if (finding := _FOUND_THAT.match(sentence)) and is_noun_phrase(finding["source"]):
        return _rest_after(finding, finding["source"], "reported")
    return None


def _rest_after(opening: re.Match[str], source: str, verb: str, stance: Stance = Stance.ASSERTS) -> Attributed:
    return Attributed((opening.end(), len(opening.string)), source, verb, stance)


def _quoted_in(clause: str) -> str:
    """The words for whoever is quoted after "Lee said this" or "Senator Quill, you said this"."""
    addressee, is_addressed, _ = clause.partition(", you ")
    return addressee if is_addressed else named_subject(clause) or "someone"


def _ends_in_name(source: str) -> bool:
    head = source.partition(",")[0]
    return any(head.endswith(name) and (is_person(name) or is_organisation(name)) for _, name in names_in(head))
