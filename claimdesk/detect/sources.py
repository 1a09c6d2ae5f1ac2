"""The words for whoever a sentence reports, as in "Speaking in Hull, Ann Lee, a nurse, also said"."""

import re
from dataclasses import dataclass

from claimdesk.detect.claimants import PUBLICATIONS
from claimdesk.language.clauses import is_noun_phrase
from claimdesk.language.names import is_person
from claimdesk.language.sentences import Span
from claimdesk.language.words import PREPOSITIONS, WEEKDAYS, any_of
from claimdesk.records.claims import Stance

# As in "Ann Lee, 34, a nurse from Leeds, said".
MAX_DESCRIPTIONS = 3

WHEN = rf"(?:(?:on |last )?(?:{'|'.join(WEEKDAYS)})|yesterday|today|(?:last|this) (?:night|week|month|year|morning))"
CITING = r"[Aa]ccording to|[Ii]n the (?:words|view) of|[Pp]er(?= (?:the )?[A-Z@])"
# As in "a report by the World Bank found".
FINDING = (
    rf"(?P<source>[^,]{{0,60}}\b(?:{PUBLICATIONS})\b[^,]{{0,60}}?) (?:ha(?:s|ve) )?(?:finds?|found|show(?:s|n|ed)?)"
)
FALSELY = re.compile(r"\b(?:falsely|wrongly|incorrectly|baselessly|misleadingly|mistakenly|erroneously|inaccurately)\b")
# After a verb, words that say where, when or how.
OPENS_ADJUNCT = re.compile(rf" (?:{any_of(PREPOSITIONS)}|{WHEN}|earlier|later|once|again|[a-z]+ly|reporters)\b")

_OPENS_LEAD_IN = rf"{any_of(PREPOSITIONS)}|[a-z]+ing (?:to|at|in|on|from|after)|asked|last|earlier|later|yesterday"
_LEAD_IN = re.compile(rf"(?i:{_OPENS_LEAD_IN})\b[^,]{{0,80}}, |(?i:{WHEN}|in (?:an?|his|her) [a-z]+) (?=[A-Z])")
_CLEFT = re.compile(r"It (?:is|was) (?P<source>[A-Z][^,]*) who")
_BEFORE_VERB = re.compile(
    r"(?: (?:ha(?:s|ve|d)|also|later|then|once|now|again|still|often|always|long|just|both|all|[a-z]+ly)){1,3}$"
    r"| (?:(?:is|was|has been) (?:quoted|reported|on record) as|keeps?|kept|(?:is|was|can be) (?:heard|on record)"
    r"|(?:went on|goes on|continue[sd]|likes|appear(?:s|ed)|seem(?:s|ed)|trie[sd]|(?:is|was) (?:keen|quick)) to"
    r"|(?:took to|used) [\w' ]{1,30} to|is (?:said|reported) to have)$"
)


@dataclass(frozen=True, slots=True)
class Attributed:
    """The place of what a sentence reports, with the words for who says it and the verb of saying.

    Where the reporter calls it false, as in "Lee falsely claims that X", the denial is the reporter's own and has no
    `source`.
    """

    span: Span
    source: str | None
    verb: str
    stance: Stance = Stance.ASSERTS


def source_of(before: str) -> str | None:
    """The subject of the verb that follows these words, if they are no more than that."""
    if cleft := _CLEFT.fullmatch(before):
        before = cleft["source"]
    source = re.sub(r" [-–—](?= |$)", ",", _BEFORE_VERB.sub("", without_lead_in(before)))
    head, comma, description = source.partition(",")
    set_off = description.endswith(",") or (is_person(head) and re.match(" (?:an?|the) ", description))
    if comma and not (set_off and description.count(",") <= MAX_DESCRIPTIONS + 1):
        return None
    return source.rstrip(",") if is_noun_phrase(head) else None


def without_lead_in(clause: str) -> str:
    """Without an opening such as "Speaking in Hull, "."""
    return clause[lead_in.end() :] if (lead_in := _LEAD_IN.match(clause)) else clause
