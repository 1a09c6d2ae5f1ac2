"""From a claim's tokens to what it asserts.

Word order counts for little. Each place, period and figure gets its role from the prepositions before it, and the cues
say which assertion those roles fill. Whatever is left without a role leaves the whole claim unread.
"""

import re
from dataclasses import replace
from datetime import date

from claimdesk.language.comparison import CEILINGS, FLOORS
from claimdesk.language.quantities import Bound, Quantity
from claimdesk.language.statistics.assertions import (
    Assertion,
    Difference,
    Extreme,
    Level,
    Rank,
    Reading,
    Throughout,
    Trend,
)
from claimdesk.language.statistics.comments import without_comments
from claimdesk.language.statistics.measures import (
    GDP,
    GROWTH,
    NUMBER,
    PEOPLE,
    POPULATION,
    PRICE,
    RATE,
    ROUGHLY,
    Measure,
    completed,
)
from claimdesk.language.statistics.phrases import Phrases
from claimdesk.language.statistics.places import Place
from claimdesk.language.statistics.roles import Roles
from claimdesk.language.statistics.times import Earlier
from claimdesk.language.statistics.tokens import Cue, Per, Token, tokens
from claimdesk.language.statistics.unread import Unread, need
from claimdesk.language.units import PERCENT
from claimdesk.language.words import is_past
from claimdesk.records.tables import Period

# A peak is higher than this many years on either side.
YEARS_AROUND_A_PEAK = 2

_PRESENT = re.compile(r"\b(?:is|are|has|have|hasn't|haven't)\b|['’](?:re|ve)\b", re.IGNORECASE)
_UNDER_WAY = re.compile(r"\b(?:is|are|keeps?)\b|['’]re\b", re.IGNORECASE)
_HAD = re.compile(r"\bhad (?:\w+ )?(?:\w+ed|\w+en|grown|cut|shrunk|gone|come|lost)\b")
_GROWS = re.compile(r"\b(?:gr[eo]w(?:s|n|ing)?|shrank|contracted)\b")
_PACE = re.compile(r"\b(?:fast|slow|quick)")
_OUR_OWN = re.compile(r"\b(?:our|we (?:have|had)|we['’]ve)\b", re.IGNORECASE)
_HAS_PEOPLE = re.compile(r"\b(?:has|had|have|there|(?:country|nation) of)\b", re.IGNORECASE)


def read_claim(claim: str, places: Phrases[Place], today: date) -> Reading:
    text = without_comments(claim)
    found = tokens(text, places, today)
    measure = _measure(found, text)
    named = tuple(dict.fromkeys(token.value for token in found if isinstance(token.value, Place)))
    try:
        need(sum(token.value == GROWTH for token in found) <= 1)  # "inflation rose faster" is not "prices rose faster"
        roles = Roles.of(found, measure)
        need(not roles.has("occasion") or (roles.when is not None and not (roles.change and roles.base is None)))
        if roles.has("share"):  # "a third of the world's" is of a total, and not of a rate
            need(GROWTH not in measure.terms)
            measure = replace(measure, marks=measure.marks | {NUMBER})
        elif _is_about_growth(roles):
            roles, measure = _as_growth(roles), _growth_of(measure, roles, text)
        elif _is_growth_over_years(roles, measure):
            roles, measure = _as_change(roles), replace(measure, terms=measure.terms - {GROWTH})
        assertions = _assertions(roles, text)
    except Unread:
        return Reading(measure, named, ())
    is_undated = roles.when is None and roles.base is None and not roles.says_now and _is_in_the_past(text)
    if is_undated or ROUGHLY in measure.marks:
        assertions = [replace(assertion, firm=False) for assertion in assertions]
    return Reading(measure, named, tuple(assertions))


def _measure(found: list[Token], text: str) -> Measure:
    values = [token.value for token in found]
    said = [value for value in values if isinstance(value, str)]
    said += [PEOPLE for value in values if isinstance(value, Place) and value.is_people]
    measure = Measure.of(said, next((value.among for value in values if isinstance(value, Per)), None))
    if RATE in measure.marks and "number" not in text.lower():
        measure = replace(measure, marks=measure.marks - {NUMBER})  # as in "more unemployment"
    if measure.terms == {"live"} and any(isinstance(value, Quantity) and value.unit == "year" for value in values):
        return Measure.of(["lifeexpectancy"])  # as in "They live five years longer"
    if measure.terms <= {"live"} and PEOPLE in measure.marks and not measure.is_rate and not _OUR_OWN.search(text):
        # "Spain lost 50,000 people" is more likely about deaths.
        is_change = any(Cue(name) in values for name in ("rose", "fell", "yearly"))
        is_sure = NUMBER in measure.marks or (not is_change and (measure.terms or _HAS_PEOPLE.search(text)))
        return replace(measure, terms=frozenset([POPULATION]), marks=measure.marks.union(() if is_sure else [ROUGHLY]))
    if not measure.terms and _GROWS.search(text):  # "Poland grew 3%" is about its economy, as a rule
        return Measure.of([GDP, ROUGHLY])
    return completed(measure)


def _is_in_the_past(text: str) -> bool:
    words = re.findall(r"[a-z]+", text.lower())
    return not _PRESENT.search(text) and any(word in ("was", "were", "had", "did") or is_past(word) for word in words)


def _is_about_growth(roles: Roles) -> bool:
    """ "It grew 3% a year" and "It fell 9%, the most since 1921" are about its rate of growth."""
    if not roles.change or roles.level or roles.base_level:
        return False
    if roles.rival and not roles.superlative:  # "It grew 3%, faster than Spain"
        return roles.base is None and roles.change > 0 and bool(roles.comparative or roles.times)
    if roles.times:
        return False
    is_repeated = roles.amount is not None and (roles.has("yearly") or roles.has("each"))
    return is_repeated or bool(roles.superlative and not roles.has("arrives"))


def _growth_of(measure: Measure, roles: Roles, text: str) -> Measure:
    """ "The biggest rise" may be in tonnes, where "the fastest" is in percent."""
    need(GROWTH not in measure.terms)
    is_in_percent = roles.amount or _PACE.search(text) or measure.terms & {GDP, PRICE}
    return replace(
        measure, terms=measure.terms | {GROWTH}, marks=measure.marks.union(() if is_in_percent else [ROUGHLY])
    )


def _as_growth(roles: Roles) -> Roles:
    amount = roles.amount
    need(amount is None or amount.unit == PERCENT)
    is_average = roles.amount and roles.has("yearly") and not roles.has("each")
    return replace(
        roles,
        change=0,
        amount=None,
        level=amount and (amount if roles.change > 0 else negated(amount)),
        superlative=roles.superlative * roles.change,
        cues=roles.cues | ({"average"} if is_average else set()),
        opens_with_base=roles.opens_with_base and bool(roles.superlative),
    )


def _is_growth_over_years(roles: Roles, measure: Measure) -> bool:
    """ "Growth of 30% since 2010" is the change over all of those years."""
    is_plain = not (roles.change or roles.comparative or roles.superlative or roles.base_level or roles.rival)
    is_total = roles.cues.isdisjoint({"average", "yearly", "each"})
    is_exact = roles.level is not None and roles.level.bound not in FLOORS + CEILINGS
    return GROWTH in measure.terms and roles.base is not None and is_plain and is_total and is_exact


def _as_change(roles: Roles) -> Roles:
    return replace(roles, change=1, amount=roles.level, level=None, cues=roles.cues | {"average"})


def negated(amount: Quantity) -> Quantity:
    """A fall of more than 3% is a growth of less than -3%."""
    opposites = dict(zip((*FLOORS, Bound.JUST_OVER), (*CEILINGS, Bound.NEARLY), strict=True))
    opposites |= {high: low for low, high in opposites.items()}
    value, upper = (-amount.upper, -amount.value) if amount.upper else (-amount.value, None)
    return replace(amount, value=value, upper=upper, bound=opposites.get(amount.bound, amount.bound))


def _assertions(roles: Roles, text: str) -> list[Assertion]:
    if roles.superlative:
        return [*_levels(roles), _superlative(roles)]
    need(not roles.has("ever") and roles.position == 1 and roles.end is None)
    if roles.change and roles.has("each") and roles.base and not (roles.rival or roles.times or roles.amount):
        return [Trend(roles.place, roles.when, roles.base, roles.change), *_levels(roles)]
    if roles.change or roles.comparative or roles.times:
        return [*_differences(roles, text), *_levels(roles)]
    if roles.base is not None and not roles.base_level and not roles.rival:
        return [_throughout(roles)]
    need(roles.level is not None and (roles.base_level is not None or not roles.rival))
    need(roles.base is None or roles.cues.isdisjoint({"average", "each"}))
    return _levels(roles)


def _levels(roles: Roles) -> list[Assertion]:
    reached = bool(roles.change) or roles.has("reached") or roles.has("peaked")
    levels: list[Assertion] = [Level(roles.place, roles.when, roles.level, reached)] if roles.level else []
    if roles.base_level:
        when = roles.when if roles.base is None and roles.rival else _dated(roles.base or Earlier(1), roles.when)
        is_stated = bool(roles.base or roles.rival)
        levels.append(Level(roles.rival or roles.place, when, roles.base_level, reached, firm=is_stated))
    return levels


def _dated(time: Period | Earlier, when: Period | None) -> Period:
    if isinstance(time, Period):
        return time
    if when is None:
        raise Unread
    return when._replace(year=when.year - time.years)


def _differences(roles: Roles, text: str) -> list[Assertion]:
    need(not (roles.change and roles.rival) and not roles.has("each"))
    sign, times = roles.change or roles.comparative, roles.times
    if times:
        need(roles.amount is None and (times.value > 1 or sign <= 0))
        sign = -1 if times.value < 1 else sign or 1
    # "It grew 3% on average" and "Growth was 3% from 2010 to 2015" may be about each year.
    base, firm = roles.base, not (roles.has("average") and roles.change and roles.amount)
    if base is None and not roles.rival:
        need(bool(roles.change) and (roles.when is not None or bool(roles.level or _UNDER_WAY.search(text))))
        # It names no earlier period, so the year before is meant, probably.
        is_from_earlier = times or roles.has("by then") or _HAD.search(text)
        base, firm = Earlier(1), roles.when is not None and not roles.level and not is_from_earlier
    need(not (roles.rival and roles.opens_with_base))
    found = Difference(roles.place, roles.when, roles.rival or roles.place, base, sign, roles.amount, times, firm)
    if roles.has("overtook") and roles.when:
        return [found, replace(found, when=roles.when.shifted(-1), sign=-1, firm=False)]
    return [found]


def _throughout(roles: Roles) -> Throughout:
    if roles.level is None or roles.base is None:
        raise Unread
    # "5,000 murders from 2010 to 2015" is a total, and "5,000 a year" is a mean.
    on_average = roles.has("average") or (roles.has("yearly") and not roles.has("each"))
    need(on_average or roles.has("each") or (roles.level.unit == PERCENT and roles.level.bound in FLOORS + CEILINGS))
    firm = on_average or roles.has("each")
    return Throughout(roles.place, roles.when, _before(roles.base, roles), roles.level, on_average, firm)


def _superlative(roles: Roles) -> Assertion:
    need(not (roles.amount or roles.times or roles.base_level or roles.comparative))
    sign = roles.superlative
    if roles.rival:
        need(roles.base is None and not roles.has("ever"))
        return Rank(roles.place, roles.when, sign, roles.position, roles.rival, firm=not roles.has("unsure"))
    need(roles.position == 1)
    if roles.base is not None:
        return Extreme(roles.place, roles.when, sign, _before(roles.base, roles), roles.end)
    if roles.has("peaked") and roles.when and not roles.has("ever"):
        start, end = (roles.when.shifted(years) for years in (-YEARS_AROUND_A_PEAK - 1, YEARS_AROUND_A_PEAK))
        return Extreme(roles.place, roles.when, sign, start, end, firm=False)
    need(roles.has("ever"))
    return Extreme(roles.place, roles.when, sign, None)


def _before(base: Period | Earlier, roles: Roles) -> Period | Earlier:
    """The last period before a run of them. "From 2010" takes in 2010, and "since 2010" does not."""
    return base.shifted(-1) if roles.opens_with_base and isinstance(base, Period) else base
