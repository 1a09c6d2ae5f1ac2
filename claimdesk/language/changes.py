"""Claims that something rose or fell, and the pairs of dated figures that can settle them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from claimdesk.language.attribution import is_negative
from claimdesk.language.periods import YEAR
from claimdesk.language.quantities import Bound, Quantity, quantities
from claimdesk.language.units import PERCENT, POINTS

RISES = (
    r"r[oi]se[ns]?|rising|increase[ds]?|gr[eo]w[ns]?|climb(?:ed|s)|jump(?:ed|s)|gained|added|soar(?:ed|s)|surge[ds]|expanded|raised"
    r"|(?:went|gone|goes|shot|is|are|was|were) up"
)
FALLS = (
    r"f[ae]ll(?:en|s)?|falling|decrease[ds]?|decline[ds]|drop(?:ped|s)|shr[aui]nks?|plunge[ds]|plummeted|slumped|cut"
    r"|lost|shed|slashed|reduced|(?:went|gone|goes|came|come|is|are|was|were) down"
)
# Each as a multiple of the first figure.
MULTIPLES = {"doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4, "halved": 0.5}
_MODIFIERS = {"more than": Bound.MORE_THAN, "at least": Bound.AT_LEAST, "nearly": Bound.NEARLY, "almost": Bound.NEARLY}

_CHANGE = re.compile(
    rf"(?:\b(?:has|have|had|was|were|been) )*?\b(?:(?P<rises>{RISES})|(?P<falls>{FALLS})"
    rf"|(?:(?P<modifier>{'|'.join(_MODIFIERS)}|roughly|about) )?(?P<multiple>{'|'.join(MULTIPLES)}))\b",
    re.IGNORECASE,
)
_FOLD = re.compile(r"\b(?:(\w+?)-?fold|(\w+) times(?: over)?)\b")
_COMPARATIVE = re.compile(r" (?:(?P<rises>more|higher|extra|additional)|(?P<falls>fewer|less|lower))\b")
_PERIOD = re.compile(rf",? ?\b(?:(?:between|from|since|in|and|to|by|than(?: in)?|compared (?:with|to)) )+{YEAR}", re.I)
_HAD = re.compile(r"\b(?:[Tt]here )?(?:has|have|had|is|are|was|were)\b")
# A figure's year follows it within a few words, or opens its clause.
_YEAR_AFTER = re.compile(rf"(?: [^\s\d,;]+){{0,5}}? \(?(?:in |by |for |of |at the )?(?:[A-Z][a-z]+ )?({YEAR})")
_YEAR_EARLIER = re.compile(r"(?: [a-z]+){0,3}? (?:(?:a|the) year (?:earlier|before)|the previous year)")
_YEAR_BEFORE = re.compile(rf"({YEAR})(?!.*(?:{YEAR}|\d))")


@dataclass(frozen=True, slots=True)
class Change:
    """`measure` is the claim without the change and its period. Without an `amount`, only the direction is claimed."""

    measure: str
    rises: bool
    amount: Quantity | None
    years: frozenset[int]
    is_multiple: bool = False


@dataclass(frozen=True, slots=True)
class Movement:
    """Two figures in one unit, the earlier first."""

    first: Quantity
    last: Quantity
    years: tuple[int, int]

    def size(self, change: Change) -> Quantity | None:
        """How far it moved, in the terms of the claimed amount."""
        amount, first, last = change.amount, self.first.value, self.last.value
        if amount is None or not first:
            return None
        if change.is_multiple:
            return Quantity("", 0, last / first if change.rises else first / (last or 1e-9))
        if amount.unit == PERCENT:
            return Quantity("", 0, 100 * abs(last - first) / abs(first), PERCENT)
        return Quantity("", 0, abs(last - first), POINTS if self.first.unit == PERCENT else self.first.unit)


def claimed_change(claim: str) -> Change | None:
    """None also where the claim gives a level, as in "rose to 5%": that is a figure like any other."""
    amounts = quantities(claim)
    amount = amounts[0] if amounts else None
    if len(amounts) > 1 or is_negative(claim):
        return None
    years = frozenset(map(int, re.findall(YEAR, claim)))
    if amount and (compared := _COMPARATIVE.match(claim, amount.end)):
        rest = _HAD.sub("", claim[: amount.start]) + claim[compared.end() :]
        return Change(_measure(rest), bool(compared["rises"]), amount, years)
    if not (verb := _CHANGE.search(claim)):
        return None
    before, after = claim[: verb.start()], claim[verb.end() :]
    if fold := _FOLD.search(after):
        if not (factors := quantities(f"about {fold[1] or fold[2]}")):
            return None
        measure = _measure(before + _FOLD.sub("", after))
        return Change(measure, bool(verb["rises"]), factors[0], years, is_multiple=True)
    if verb["multiple"] and not amount:
        times = MULTIPLES[verb["multiple"].lower()]
        bound = _MODIFIERS.get((verb["modifier"] or "").lower(), Bound.ABOUT)
        multiple = Quantity(verb[0], verb.start(), max(times, 1 / times), bound=bound, step=0.1)
        return Change(_measure(before + after), times > 1, multiple, years, is_multiple=True)
    if amount:
        between = claim[verb.end() : amount.start]
        if verb["multiple"] or amount.start < verb.end() or (between.strip() and not between.endswith(" by ")):
            return None
        after = between.removesuffix("by ") + claim[amount.end :].removeprefix(" points")
        amount = replace(amount, unit=POINTS) if claim.startswith(" points", amount.end) else amount
    return Change(_measure(before + after), bool(verb["rises"]), amount, years)


def _measure(text: str) -> str:
    return " ".join(_PERIOD.sub("", text).split()).strip(" .,!")


def movements(text: str) -> Iterator[Movement]:
    dated = [(year, figure) for figure in quantities(text) if (year := _year_of(figure, text))]
    for (first_year, first), (last_year, last) in combinations(sorted(dated, key=lambda pair: pair[0]), 2):
        plain = {first.bound, last.bound} <= {Bound.EXACTLY, Bound.ABOUT}
        if first_year < last_year and first.unit == last.unit and plain:
            yield Movement(first, last, (first_year, last_year))


def _year_of(figure: Quantity, text: str) -> int | None:
    if _YEAR_EARLIER.match(text, figure.end) and (named := re.findall(YEAR, text[: figure.start])):
        return int(named[-1]) - 1
    after, before = _YEAR_AFTER.match(text, figure.end), _YEAR_BEFORE.search(text[: figure.start])
    # In "In 2019 it was 5 and in 2023 it was 7", the year after a figure is the next one's.
    opens_next_clause = after and before and re.search(r"\b(?:and|but|while)\b|\.", after[0])
    found = before if opens_next_clause else after or before
    return int(found[1]) if found else None
