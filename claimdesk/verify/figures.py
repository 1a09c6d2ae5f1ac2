"""Sets a claim's figures against a sentence's, by arithmetic.

Whether they measure the same thing is left to a judge, which reads the claim restated with the sentence's own figures.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations

from claimdesk.language.attribution import is_negative
from claimdesk.language.bounds import with_plain_bounds
from claimdesk.language.changes import Change, Movement, claimed_change, movements
from claimdesk.language.comparison import Fit, converted, fit
from claimdesk.language.quantities import Quantity, quantities
from claimdesk.language.subjects import later_names
from claimdesk.language.terms import terms
from claimdesk.language.units import PERCENT, is_currency, spelt

# The words this near to a figure say what it counts.
NEARBY_TERMS = 3
# Evidence may show a count up to this by listing what is counted.
MAX_COUNTABLE = 12

_WHOLE = re.compile(r"\b(?:in all|total|altogether|overall|combined|between them)\b")
_BEFORE_A_MARGIN = re.compile(
    r"\b(?:wins?|won|lost|loses?|beats?|defeat(?:s|ed)?|leads?|trail(?:s|ed)?) [^,;]*\bby $"
    r"|\b(?:margin|majority|lead) of $"
)
_MULTIPLE = re.compile(r"\b(?:doubl|tripl|trebl|quadrupl|halv|half\b|twice\b|times\b)|fold\b", re.IGNORECASE)
_VERBS = {Fit.AGREES: "fits", Fit.CLOSE: "does not settle", Fit.DIFFERS: "does not fit"}


@dataclass(frozen=True, slots=True)
class Calculation:
    """It counts only if the evidence supports `restated`. `working` is the sum in one line, for a person.

    Evidence against `restated` is against the claim too, unless the new figures have changed its sense.
    """

    restated: str
    fit: Fit
    working: str
    changes_sense: bool = False


def calculate(claim: str, evidence: str) -> Calculation | None:
    """None where there is nothing to compare, or the figures are written alike."""
    if (change := claimed_change(claim)) and _may_measure(change.measure, evidence):
        changes = (_change(change, movement) for movement in movements(evidence) if change.years <= set(movement.years))
        if best := min(filter(None, changes), key=lambda calculation: calculation.fit, default=None):
            return best
    claim, evidence = with_plain_bounds(claim), with_plain_bounds(evidence)
    pairs = [(claimed, figure) for claimed, figure in _aligned(claim, evidence) if claimed.text != figure.text]
    if not pairs:
        return None
    restated = claim
    for claimed, figure in reversed(pairs):
        restated = restated[: claimed.start] + figure.text + restated[claimed.end :]
    if any(_is_a_margin(claimed, claim) != _is_a_margin(figure, evidence) for claimed, figure in pairs):
        return Calculation(
            restated, Fit.CLOSE, "One figure is a winning margin, and the other is not.", changes_sense=True
        )
    fits, lines = zip(*(_level(claimed, figure) for claimed, figure in pairs), strict=True)
    result = max(fits)
    if _WHOLE.search(claim) and not _WHOLE.search(evidence) and all(f.value < c.value for c, f in pairs):
        result = min(result, Fit.CLOSE)  # the figure may be one part of that total
    # "It never had 60" holds if it had 48, though "it never had 48" does not.
    denies_another = result is not Fit.AGREES and is_negative(restated)
    return Calculation(restated, result, " ".join(lines), changes_sense=denies_another)


def repeated(claim: str, evidence: str) -> Calculation | None:
    """Where the evidence has each of the claim's figures, written alike."""
    pairs = list(_aligned(with_plain_bounds(claim), with_plain_bounds(evidence)))
    if not pairs or len(pairs) < len(quantities(claim)) or any(one.text != other.text for one, other in pairs):
        return None
    return Calculation(claim, Fit.AGREES, " ".join(_level(*pair)[1] for pair in pairs))


def lacks_a_figure(claim: str, evidence: str) -> bool:
    """Whether the claim has a large or measured amount that nothing in the evidence agrees with."""
    figures = quantities(with_plain_bounds(evidence))
    return _lacks_the_change(claim, evidence, figures) or any(
        not any(_level(claimed, figure)[0] is Fit.AGREES for figure in _comparable(claimed, figures))
        for claimed in quantities(with_plain_bounds(claim))
        if (claimed.unit or claimed.value > MAX_COUNTABLE) and f"{claimed.value:g}" not in evidence
    )


def _lacks_the_change(claim: str, evidence: str, figures: Sequence[Quantity]) -> bool:
    """A fall "from 80 to 60" is no halving and no fall by 60, whether or not it has its years."""
    if not (change := claimed_change(claim)) or not change.amount:
        return False
    if not change.is_multiple:
        text = with_plain_bounds(evidence)
        alike = [figure for figure in figures if figure.value == change.amount.value]
        return bool(alike) and all(text[: figure.start].endswith((" from ", " to ")) for figure in alike)
    if _MULTIPLE.search(evidence):
        return False
    pairs = [(one, other) for one, other in permutations(figures, 2) if one.unit == other.unit and other.value]
    ratios = (Quantity("", 0, one.value / other.value) for one, other in pairs)
    return bool(pairs) and all(fit(change.amount, ratio) is not Fit.AGREES for ratio in ratios)


def _may_measure(measure: str, evidence: str) -> bool:
    """Models take one of a firm's or a town's figures for another, so a word of the measure itself must be there."""
    own = set(terms(measure)).difference(*later_names(measure))
    return not own or not own.isdisjoint(terms(evidence))


def _is_a_margin(quantity: Quantity, text: str) -> bool:
    return bool(_BEFORE_A_MARGIN.search(text, 0, quantity.start))


def _level(claimed: Quantity, figure: Quantity) -> tuple[Fit, str]:
    if (alike := converted(figure, claimed.unit)) is None:
        return Fit.CLOSE, f"“{figure.text}” is in another currency than “{claimed.text}”."
    result = fit(claimed, alike)
    conversion = f" is {_written(alike.value, alike.unit)}, which" if alike.unit != figure.unit else ""
    return result, f"“{figure.text}”{conversion} {_VERBS[result]} “{claimed.text}”."


def _change(change: Change, movement: Movement) -> Calculation | None:
    first, last, (first_year, last_year) = movement.first, movement.last, movement.years
    course = f"from {first.text} in {first_year} to {last.text} in {last_year}"
    rises = last.value > first.value
    result, outcome = Fit.AGREES, "a rise" if rises else "a fall"
    if last.value == first.value:
        result, outcome = Fit.DIFFERS, "no change"
    elif rises != change.rises:
        result = Fit.DIFFERS
    elif change.amount:
        if not (size := movement.size(change)) or not (size := converted(size, change.amount.unit)):
            return None
        result = fit(change.amount, size)
        share = _written(100 * abs(last.value / first.value - 1), PERCENT)
        outcome += f" of {share if change.is_multiple else _written(size.value, size.unit)}"
        # "Up 2%" is often said of a rate that is up 2 points.
        points = Quantity("", 0, abs(last.value - first.value), PERCENT)
        if result is Fit.DIFFERS and first.unit == change.amount.unit == PERCENT:
            result = max(fit(change.amount, points), Fit.CLOSE)
    if result is Fit.DIFFERS and not change.years:
        result = Fit.CLOSE  # it may be true of other years
    working = f"The change {course} is {outcome}, which {_VERBS[result]} the claim."
    restated = f"{change.measure} was {first.text} in {first_year} and {last.text} in {last_year}."
    return Calculation(restated, result, working)


def _aligned(claim: str, evidence: str) -> Iterator[tuple[Quantity, Quantity]]:
    """Each claimed amount with the figure that has most of the same words around it."""
    figures = quantities(evidence)
    for claimed in quantities(claim):
        if comparable := _comparable(claimed, figures):
            figures.remove(best := max(comparable, key=partial(_likeness, claimed, claim, evidence)))
            yield claimed, best


def _likeness(claimed: Quantity, claim: str, evidence: str, figure: Quantity) -> float:
    """What a figure counts weighs most. Agreement only tells apart figures that are otherwise alike."""
    (before, after), (own_before, own_after) = _nearby(claimed, claim), _nearby(figure, evidence)
    counts_the_same = bool(set(after[:1]).intersection(own_after) or set(own_after[:1]).intersection(before + after))
    shared = len(set(before + after).intersection(own_before + own_after))
    return 2 * counts_the_same + shared / 2 + (_level(claimed, figure)[0] is Fit.AGREES)


def _comparable(claimed: Quantity, figures: Sequence[Quantity]) -> list[Quantity]:
    same_kind = [figure for figure in figures if converted(figure, claimed.unit)]
    return same_kind or [figure for figure in figures if is_currency(figure.unit) and is_currency(claimed.unit)]


def _nearby(quantity: Quantity, text: str) -> tuple[list[str], list[str]]:
    return terms(text[: quantity.start])[-NEARBY_TERMS:], terms(text[quantity.end :])[:NEARBY_TERMS]


def _written(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + unit if unit == PERCENT else f"{number} {spelt(unit)}".strip()
