"""Edits of a supported claim and its evidence whose label is known.

In FEVER a claim's wording often gives its label away: "not" means REFUTED. Editing the evidence
instead makes a model read it, and gives it more numbers, dates and negation than FEVER has.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from claimdesk.language.words import MONTHS
from claimdesk.records.verdicts import Label

NATIONALITIES = (
    "American British French German Indian Canadian Australian Italian Spanish Japanese Chinese Russian "
    "Mexican Brazilian Swedish Dutch Irish Polish Turkish Nigerian"
).split()
GIVEN_NAMES = "Anna Carlos David Elena Frank Grace Hiro Irene James Leila Mark Nora Omar Paul Ruth Simon".split()
SURNAMES = "Adler Brooks Castro Dunn Evans Fischer Grant Hayes Ito Khan Lund Moreau Novak Price Rossi Walsh".split()

# Things that happen once, so that another date contradicts the claim.
_ONCE = re.compile(r"\b(born|died|released|founded|premiered|published|formed|established|began|ended|opened)\b")
_YEAR = re.compile(r"\b(?:1[0-9]|20)\d\d\b")
_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS)})\b")
_NATIONALITY = re.compile(
    rf"(?:(?<=is a )|(?<=is an )|(?<=was a )|(?<=was an )|(?<=is ))(?:{'|'.join(NATIONALITIES)})\b"
)
_AMOUNT = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})*(?= [a-z]{4})")
_NAME = re.compile(r"(?<=ed by |en by )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_COPULA = re.compile(r"\b(?:is|was|are|were)\b")
_HEDGED = re.compile(r"\b(?:not|no|never|only|and|or|who|that|which|there|yet|incapable|un\w+)\b|n't", re.IGNORECASE)
_PREDICATE = re.compile(r"\b(is|was|are|were) (\w+ \w+)\b")


@dataclass(frozen=True, slots=True)
class Edit:
    """`changed` is the original wording, which other evidence must not restate."""

    claim: str
    evidence: str
    label: Label
    changed: str


def counterfactual(claim: str, evidence: str, chance: random.Random) -> Edit | None:
    edits = (edit(claim, evidence, chance) for edit in (_other_value, _negation, _comparison))
    possible = [edit for edit in edits if edit]
    return chance.choice(possible) if possible else None


def denial(claim: str) -> str | None:
    """The claim with "not" put in, where that plainly says the opposite."""
    if _HEDGED.search(claim) or len(_COPULA.findall(claim)) != 1:
        return None
    return _COPULA.sub(r"\g<0> not", claim)


def _shared(pattern: re.Pattern[str], claim: str, evidence: str) -> re.Match[str] | None:
    return next((m for m in pattern.finditer(claim) if claim.count(m[0]) == evidence.count(m[0]) == 1), None)


def _replaced(claim: str, evidence: str, old: str, new: str, chance: random.Random) -> Edit:
    if chance.random() < 0.5:
        return Edit(claim, evidence.replace(old, new), Label.REFUTED, old)
    return Edit(claim.replace(old, new), evidence.replace(old, new), Label.SUPPORTED, old)


def _other_value(claim: str, evidence: str, chance: random.Random) -> Edit | None:
    kinds: dict[re.Pattern[str], Callable[[str], str]] = {
        _AMOUNT: lambda old: f"{round(int(old.replace(',', '')) * chance.choice([0.3, 0.6, 1.5, 2, 10])):,}",
        _NATIONALITY: lambda _: chance.choice(NATIONALITIES),
        _NAME: lambda _: f"{chance.choice(GIVEN_NAMES)} {chance.choice(SURNAMES)}",
    }
    if _ONCE.search(claim):
        kinds[_MONTH] = lambda _: chance.choice(MONTHS)
        kinds[_YEAR] = lambda old: str(int(old) + chance.choice([-20, -9, -3, -1, 1, 2, 5, 12]))
    if re.search(r"\b(than|least|over|before|after|under)\b", claim):
        return None
    for pattern, other in chance.sample(list(kinds.items()), len(kinds)):
        if (old := _shared(pattern, claim, evidence)) and (new := other(old[0])) not in evidence:
            return _replaced(claim, evidence, old[0], new, chance)
    return None


def _negation(claim: str, evidence: str, chance: random.Random) -> Edit | None:
    found = _shared(_PREDICATE, claim, evidence)
    if not found or found.start() != _PREDICATE.search(claim).start() or len(claim[found.end() :].split()) > 3:  # type: ignore[union-attr]
        return None
    return _replaced(
        claim, evidence, found[0], f"{found[1]} {chance.choice(['not', 'not', 'never'])} {found[2]}", chance
    )


def _comparison(claim: str, evidence: str, chance: random.Random) -> Edit | None:
    year = _shared(_YEAR, claim, evidence)
    if not year or not _ONCE.search(claim) or f"in {year[0]}." not in claim or chance.random() < 0.5:
        return None
    word, shift = chance.choice(["before", "after"]), chance.choice([-40, -15, -6, 6, 15, 40])
    label = Label.SUPPORTED if (word == "before") == (shift > 0) else Label.REFUTED
    return Edit(claim.replace(f"in {year[0]}", f"{word} {int(year[0]) + shift}"), evidence, label, year[0])
