"""Names in place of "I", "you" and an organisation's "we", with the verb made to agree."""

import re

from claimdesk.language.names import is_organisation, is_organisation_account, is_person
from claimdesk.language.words import (
    ADVERBS,
    AUXILIARIES,
    IRREGULAR_PASTS,
    MODALS,
    VERBS,
    any_of,
    is_past,
    third_person,
    words,
)

# With the name more often than this, a claim no longer reads as a sentence.
MAX_MENTIONS = 2

_PREDICATE = rf"(?= )(?P<between>(?: (?:{any_of(ADVERBS)}|[a-z]+ly))*)(?: (?P<verb>[a-z]+(?:['’]t)?)\b)?"
_I = re.compile(rf"\b(?P<subject>I|^i)(?:['’](?P<short>m|ve|ll|d))?{_PREDICATE}|\b(?P<owner>[Mm]y)(?= [a-z\d])|\bme\b")
_WE = re.compile(
    rf"\b(?P<subject>[Ww]e)(?:['’](?P<short>re|ve|ll|d))?{_PREDICATE}|\b(?P<owner>[Oo]ur)(?= [a-z\d])|\bus\b"
)
_YOU = re.compile(rf"^(?P<subject>you)(?:['’](?P<short>re|ve|ll|d))?{_PREDICATE}|\b(?P<owner>your)(?= [a-z\d])")
_ADDRESS = re.compile(r"(?P<name>(?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w'’-]+), (?P<rest>your?\b(?! know\b)(?!.*\byou\b).*)")
_SHORT = {"m": "is", "re": "is", "ve": "has", "ll": "will"}
_AGREEING = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_AGREEING |= {"don't": "doesn't", "haven't": "hasn't", "aren't": "isn't", "weren't": "wasn't"}
_UNCHANGED = MODALS | {"was", "had", "did", "didn't", "wasn't", "hadn't", "won't", "can't", "couldn't", "wouldn't"}
_DOUBTS = [
    # The pronoun may be someone else's: "She said, I quit".
    r"""["“”‘]| '\w|\b(?:sa(?:id|ys?|ying)|asked|t(?:old|ell) \w+|quote|goes|like|thought)[,:]""",
    r"\b(?:sa(?:id|ys?)|wrote|tweeted)\b[^:]{0,100}: ",
    # After a name, these would seem to mean the speaker.
    r"\b(?:[Hh]e|[Hh]is|him|[Ss]he|[Hh]er)\b",
    # A name would not fit: "Ann and I", "Charles I", "I mean", a false start, or a second verb that does not agree.
    r"\b(?:myself|mine|ourselves|ours)\b|\b(?:and|or) I\b(?! (?:am|was|have|had|did|[a-z]+ed)\b)",
    r"(?:[A-Z][a-z]+|\b(?i:the|my|our) \w+) and I\b|\w [A-Z][a-z]+ I\b|--|\.\.\.|…",
    r"\bI (?:mean|guess|think|believe|suppose|(?:don['’]t )?know)\b|\b(?:believe|excuse|let) me\b",
    rf"\b(?i:{any_of(AUXILIARIES)}) I\b",
    rf"\band {any_of(VERBS - IRREGULAR_PASTS, words('have am do'))} (?:an?|the|in|at|for|to|with)\b",
]
_DOUBT = re.compile("|".join(_DOUBTS))
# An organisation may speak for everyone.
_EVERYONE = re.compile(
    r"(?i)\b(?:we (?:all|need|must|should|can|live|know)|all of us|us all"
    r"|our (?:planet|world|country|nation|society|children|kids|bodies|body|economy|oceans|climate|future|lives))\b"
)
# Only an organisation says these.
_CORPORATE = re.compile(
    r"(?i)\bour (?:\w+ )?(?:customers|stores|branches|shareholders|employees|workforce|factories|products"
    r"|fleet|profits?|revenues?|subscribers|passengers|users|warehouses)\b"
    r"|\bwe (?:\w+ )?(?:employ|recall|manufactur|shipp)(?:e|ed|ing)?\b"
)


def speaks_as_organisation(speaker: str, claim: str, *, in_transcript: bool) -> bool:
    """Whether the name shows an organisation or, where it is one word that could be anyone's, the claim does."""
    if is_organisation(speaker) or in_transcript:
        return is_organisation(speaker)
    return is_organisation_account(speaker) or (speaker.isalpha() and bool(_CORPORATE.search(claim)))


def with_speaker(claim: str, speaker: str) -> str:
    """ "Quill has two jobs" for "I have two jobs". The claim is left as it is in any doubt."""
    return _replaced(claim, _I, speaker, again=speaker.rpartition(" ")[2])


def with_organisation(claim: str, organisation: str) -> str:
    """As `with_speaker`, for a claim that begins with "we" or "our"."""
    opens = re.search(r"^(?:[^,]{1,30}, )?(?i:we|our)\b", claim)
    return _replaced(claim, _WE, organisation, again=organisation) if opens and not _EVERYONE.search(claim) else claim


def with_addressee(claim: str) -> str:
    """ "Senator Quill has two jobs" for "Senator Quill, you have two jobs"."""
    if not (address := _ADDRESS.fullmatch(claim)) or not is_person(name := address["name"]):
        return claim
    named = _replaced(address["rest"], _YOU, name, again=name.rpartition(" ")[2])
    return claim if named == address["rest"] else named


def _replaced(claim: str, pronouns: re.Pattern[str], name: str, again: str) -> str:
    mentions = [_mention(found, again if number else name) for number, found in enumerate(pronouns.finditer(claim))]
    if not 0 < len(mentions) <= MAX_MENTIONS or None in mentions or _DOUBT.search(claim):
        return claim
    in_order = iter(mentions)
    return pronouns.sub(lambda _: next(in_order) or "", claim)


def _mention(found: re.Match[str], name: str) -> str | None:
    """What takes the place of a pronoun and its verb, or None if the verb cannot be made to agree."""
    if not found["subject"]:
        return f"{name}'s" if found["owner"] else name
    if short := found["short"]:
        rest = found.string[found.end("short") : found.end()]
        return f"{name} {_SHORT[short]}{rest}" if short in _SHORT else None
    verb = (found["verb"] or "").replace("’", "'")
    if verb in _AGREEING:
        verb = _AGREEING[verb]
    elif not (verb in _UNCHANGED or is_past(verb)):
        if verb not in VERBS:
            return None
        verb = third_person(verb)
    return f"{name}{found['between']} {verb}"
