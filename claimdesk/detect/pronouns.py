"""What "he", "she", "it" and "the company" stand for, where the document leaves no doubt.

A wrong name is worse than none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from claimdesk.detect.claimants import Cast
from claimdesk.language.names import is_country, is_organisation, is_person, is_place, names_in, without_titles
from claimdesk.language.words import is_verb

# How many sentences back a name may be.
REACH = 4

_LEADING = re.compile(r"(?i:(he|she|it)|(his|her|its))(?= [a-z0-9])")
_PRONOUNS = {"he": re.compile(r"\b(?:[Hh]e|[Hh]is|him)\b"), "she": re.compile(r"\b(?:[Ss]he|[Hh]er)\b")}
# Someone else whom "he" or "she" could mean.
_ANOTHER_PERSON = re.compile(
    r"\b(?:\w*(?:man|men|father|mother|friend)|wife|husband|sons?|daughters?|brother|sister|uncle|aunt|cousin|boy|girl"
    r"|child|baby|mum|mom|dad|boss|chief|head|aide|rival|partner|victim|suspect|judge|coach|king|queen|someone|who"
    r"|(?:a|an|the|his|her|my|our|their|whose|['’]s) (?:[a-z-]+ ){0,2}[a-z]+(?:er|or|ist|ian|ent|ant|ess|ary|ive|ee))\b"
)
_QUOTED = re.compile(r'["“][^"“”]*(?:["”]|$)')
_IS = r" (?:is|was) "
# "It is clear that", "It was raining" and the like point at nothing.
_EMPTY_IT = re.compile(
    r"\b(?:that|to|whether|who|when|how|if|because)\b|^It (?:is |was |has been )?(?:rain|snow|time|\d)"
)
# What only an organisation does, where "it" follows "X said".
_DEED = re.compile(
    r"it (?:(?:ha[sd]|would|will|is|was|did|does) (?:not |also |now |already )?)?(?:to )?"
    r"(?:cut|sold|sell|bought|buy|hire|plan|expect|agree|sign|clos|invest|receiv|launch|lost|paid|pay|appeal|earn|recall)"
)
_KINDS = "company|firm|retailer|airline|carmaker|bank|manufacturer|charity|broadcaster|insurer|supermarket|drugmaker"
_THE_COMPANY = re.compile(rf"[Tt]he (?:{_KINDS})(?=['’]s |,? (?!of|that|which|whose|behind)([a-z]+))")
_SOME_COMPANY = rf"(?:{_KINDS}|group|giant|maker|business|rival|subsidiary|unit|partner|owner)s?\b"
_ANOTHER_COMPANY = re.compile(rf"\b(?:an?|another|one|its|other) (?:[\w-]+ ){{0,3}}{_SOME_COMPANY}")
# As in "Carmaker Fiat", "Dutch oil giant Shell", "Fiat, the carmaker, …" and "Fiat is a carmaker".
_A_KIND = rf"(?:an?|the) (?:[\w-]+ ){{0,3}}(?:{_KINDS}|group|giant|maker|chain)"
_DESCRIPTION = re.compile(
    rf"^(?:[\w-]+ (?:[a-z-]+ ){{0,2}}(?:{_KINDS}|group|giant|maker)|(?i:{_KINDS})) (?=[A-Z])"
    rf"|(?<=\w), {_A_KIND},(?= )|(?<= is) {_A_KIND}\b"
)
_AS_A_COMPANY = re.compile(r" (?:is|was) (?:headquartered|founded|listed|incorporated)\b| (?:employs|manufactures) ")
_THE_COUNTRY = re.compile(r"[Tt]he (?:country|nation)(?=['’]s | ([a-z]+))")
_ANOTHER_COUNTRY = re.compile(r"\b(?:neighbou?r|countr|nation|all(?:y|ies)|state|island|colon|rival|partner|enem)")
_SITED = re.compile(r"\b(?:based|headquartered|founded|plants?|factory|factories|stores?|offices?|mines?) in $")


@dataclass(frozen=True, slots=True)
class Earlier:
    """A sentence before the one in hand. If it reports someone, `source` has its words for them."""

    text: str
    source: str | None = None
    claimant: str | None = None


def with_antecedent(claim: str, earlier: Sequence[Earlier], cast: Cast) -> str:
    """The claim with a name in place of its leading pronoun or "the company", if there is one that it must mean."""
    if not earlier:
        return claim
    for phrase, only in ((_THE_COMPANY, only_company), (_THE_COUNTRY, _only_country)):
        if (found := phrase.match(claim)) and (not found[1] or is_verb(found[1]) or found[1] == "also"):
            return _named(claim, found.end(), only(earlier))
    if not (pronoun := _LEADING.match(claim)):
        return claim
    word = pronoun[0].lower()
    if word.startswith("it"):
        name = None if _EMPTY_IT.search(claim) else _only_thing(earlier[-1].text)
    else:
        name = _only_person([one.text for one in earlier], "he" if word in ("he", "his") else "she", cast)
    return _named(claim, pronoun.end(), name and (f"{name}'s" if pronoun[2] else name))


def with_claimant(claim: str, claimant: str, earlier: Sequence[Earlier], cast: Cast) -> str:
    """In "Quill said that she resigned", the claimant's name in place of the pronoun, if nobody else is in view."""
    if not (pronoun := _LEADING.match(claim)) or pronoun[2]:
        return claim
    if (word := pronoun[0].lower()) == "it":
        itself = _DEED.match(claim) and not cast.is_person(claimant) and not _others(earlier[-1:], claimant)
    else:
        alone = not any(cast.is_person(name) for name in _others(earlier[-2:], claimant))
        itself = cast.may_be(claimant, word) and alone and not any(_ANOTHER_PERSON.search(e.text) for e in earlier[-1:])
    return _named(claim, pronoun.end(), claimant if itself else None)


def speaker_meant(pronoun: str, earlier: Sequence[Earlier], cast: Cast) -> str | None:
    """Who "he" or "she" is in "he said": the last to be reported, or the subject of the sentence before."""
    for sentence in reversed(earlier):
        if claimant := sentence.claimant:
            same = (sentence.source or "").lower() not in _PRONOUNS.keys() - {pronoun}
            # Someone who is named outside the quotation marks may be the next to speak.
            told = Earlier(_QUOTED.sub("", sentence.text) if sentence.source else "")
            alone = not any(cast.is_person(name) for name in _others([told], claimant))
            return claimant if same and alone and cast.may_be(claimant, pronoun) else None
        if sentence.source:
            return None
        people = [(start, name) for start, name in names_in(sentence.text) if cast.is_person(name)]
        if people:
            (start, name), *others = people
            is_subject = start == 0 and not sentence.text.startswith(("'s", "’s"), len(name))
            sure = is_subject and not others and cast.may_be(name, pronoun)
            return cast.in_full(without_titles(name)) if sure else None
        if not re.match(rf"(?i){pronoun} ", sentence.text):
            break
    return None


def only_company(earlier: Sequence[Earlier]) -> str | None:
    """The organisation that the last sentence to name one is about, if no other is in view."""
    for sentence in reversed(earlier):
        text, described = _DESCRIPTION.subn("", sentence.text, count=1)
        if _ANOTHER_COMPANY.search(text):
            return None
        names = [(start, name) for start, name in names_in(text) if not _is_where(name, text[:start])]
        if not names and _THE_COMPANY.match(text):
            continue
        if len(names) != 1 or names[0][0] != 0:
            return None
        name = names[0][1]
        after = text[len(name) :].rstrip(".").split()
        is_based = after[:2] == ["is", "based"] and not is_person(name)
        acts_as_one = "its" in after or is_based or _AS_A_COMPANY.match(text, len(name))
        is_company = described or is_organisation(name) or acts_as_one
        is_public_body = name.endswith(("Court", "Government", "Police", "Council", "Commission", "Authority"))
        return name if is_company and not is_public_body and after and is_verb(after[0]) else None
    return None


def _only_country(earlier: Sequence[Earlier]) -> str | None:
    """The subject of the last sentence, if that names nothing else."""
    text = earlier[-1].text
    names = list(names_in(text))
    if len(names) != 1 or names[0][0] != 0 or _ANOTHER_COUNTRY.search(text):
        return None
    return names[0][1] if is_country(names[0][1]) else None


def _is_where(name: str, before: str) -> bool:
    return is_place(name) or bool(_SITED.search(before))


def _named(claim: str, end: int, name: str | None) -> str:
    return f"{name}{claim[end:]}" if name else claim


def _others(earlier: Sequence[Earlier], claimant: str) -> list[str]:
    """The names in these sentences that are neither the claimant's nor a place's."""
    names = (name for sentence in earlier for _, name in names_in(sentence.text))
    return [name for name in names if not is_place(name) and name.split()[-1] not in claimant.split()]


def _only_person(sentences: Sequence[str], pronoun: str, cast: Cast) -> str | None:
    text = " ".join(sentences)
    names = [(start, name) for start, name in names_in(text) if not text[:start].endswith((" in ", " at ", " near "))]
    if not names:
        return None
    # An organisation after the subject is no second person: "Ada Quill entered Parliament".
    if names[0][0] == 0:
        names = [(start, name) for start, name in names if not start or not is_organisation(name.split()[-1])]
    start, name = max(names, key=lambda pair: len(pair[1]))
    # What the person is called after "is" or "was" is no second person.
    described = re.compile(rf"(?:{re.escape(name)}|(?i:\b{pronoun})){_IS}an? (?:[\w-]+ ){{0,2}}[\w-]+")
    doubts = (
        any(other not in (name, name.rpartition(" ")[2]) for _, other in names),
        not cast.may_be(name, pronoun)
        or text[:start].lower().endswith("the ")
        or f"{name}'s" in text.replace("’", "'"),
        # A pronoun that comes before the name means someone who was in view already.
        _PRONOUNS[pronoun].search(text, 0, names[0][0]),
        _PRONOUNS["she" if pronoun == "he" else "he"].search(text),
        _ANOTHER_PERSON.search(described.sub("", text)),
    )
    return None if any(doubts) else cast.in_full(without_titles(name))


def _only_thing(sentence: str) -> str | None:
    """The subject of "X is a Y", where X and Y are the same thing and nothing else is named."""
    names = list(names_in(sentence))
    if len(names) != 1 or names[0][0] != 0:
        return None
    name = names[0][1]
    rest = sentence[len(name) :]
    is_definition = re.fullmatch(rf"{_IS}an? [a-z -]+\.?", rest)
    return name if is_definition and not re.search(r"\b(?:of|with|about|in|on|for|that|which)\b", rest) else None
