"""A table's measure and unit, from its column's heading, its rows' labels and the titles above it."""

import re
from collections.abc import Sequence

from claimdesk.errors import BadInput
from claimdesk.language.statistics.measures import (
    in_plain_terms,
    is_measure_term,
    is_only_a_unit,
    is_unit,
    narrowing_words,
    terms_of_kind,
    title_measure,
)
from claimdesk.language.statistics.phrases import plain_words
from claimdesk.language.statistics.places import is_known, place_key
from claimdesk.readers.rows import field_name
from claimdesk.readers.tables.descriptions import OUR_WORLD_IN_DATA, Corrections, Description

MAX_TITLE_WORDS = 20

_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*(?:\([^()]*\)[^()\[\]]*)?)[)\]]")
_UNIT_AT_THE_END = re.compile(
    r"(?:^|,? )(?:as (?:an? )?)?((?:%|per \d|percentage of ).*|in (?:thousands|millions|billions)|pct|percent)$",
    re.IGNORECASE,
)
_NOTE_MARK = re.compile(r"\[\w{1,3}\]|\*{1,8}$|(?:(?<=[a-z]{3})|(?<=GDP))\d$")
_SAYS_NOTHING = re.compile(
    r"(?:obs_)?values?|figures?|amount|data|total|count|number|estimate|rate|percent(?:age)?|t|all|both(?:_sexes)?|"
    r"(?:sheet|table|tabelle|book|export|download|file|stats|statistics|results?|untitled|long|wide)_?\d*|"
)
_TABLE_NUMBER = re.compile(r"^(?:Table|Figure) \w{1,3}(?:\.\d+)*[.:–—-]? +")
_BY_PLACE_OR_YEAR = re.compile(
    r",? (?:by|per) (?:country|region|state|year)(?: and \w+)?"
    r"|,? \(?(?:in |from |since )?\d{4}(?: ?(?:[-–]|to) ?\d{2,4})?\)?(?=$|,| \()",
    re.IGNORECASE,
)
_PARTNER = re.compile(r"\b(?:with|to|from) (?:the )?([A-Z]\w+(?: [A-Z]\w+)*)")
_PLACE_IN_A_TITLE = re.compile(
    r"(?:^| (?:in|of|for) (?:the )?)([A-Z][\w.']*(?: (?:and |of )?[A-Z][\w.']*)*)(?=$|[,:]| \(| \d)"
)


def measure_and_unit(
    heading: str, labels: Sequence[str], unit: str, known: Description, corrections: Corrections
) -> tuple[str, str]:
    """`unit` is the one that its row or its cells give."""
    heading, described_unit = known.columns.get(heading, (heading, ""))
    own, own_unit = split_title(heading)
    named = [split_title(label) for label in labels]
    parts = [part for part, _ in [*named, (own, "")] if not _SAYS_NOTHING.fullmatch(field_name(part))]
    units = [described_unit, own_unit, *(unit for _, unit in named), unit]
    if corrections.measure:
        given, given_unit = split_title(corrections.measure)
        parts, units = [given, *filter(narrowing_words, parts)], [given_unit, *units]
    elif not any(map(_names_a_measure, parts)):
        title, title_unit = split_title(_title(known, parts))
        parts, units = [title, *parts], [*units, title_unit]
    measure = ", ".join(parts)
    narrowing = dict.fromkeys(word for above in known.headings for word in narrowing_words(above))
    said = narrowing_words(" ".join([measure, *units]))
    measure = ", ".join([measure, *(word for word in narrowing if word not in said and not corrections.measure)])
    return measure, corrections.unit or next(filter(None, [*units, known.unit]), _usual_unit(measure, known))


def split_title(title: str) -> tuple[str, str]:
    """ "Unemployment rate (%)" as a measure and a unit."""
    title = title.replace("_", " ") if " " not in title else title
    title = _NOTE_MARK.sub("", title).strip()
    if is_only_a_unit(title) and title.lower() not in ("number", "count"):
        return "", title
    unit = next((found for found in _BRACKETED.finditer(title) if is_unit(found[1])), None)
    if unit := unit or _UNIT_AT_THE_END.search(title):
        return (title[: unit.start()] + title[unit.end() :]).strip(" ,"), unit[1].replace("pct", "%")
    return title, ""


def place_in(headings: Sequence[str]) -> str | None:
    """The country of "Homicides in Kenya", in the nearest heading. "Homicides in Nairobi, Kenya" has none."""
    for heading in (_TABLE_NUMBER.sub("", heading) for heading in headings):
        names = [found for found in _PLACE_IN_A_TITLE.finditer(heading) if found.start() or is_known(found[1])]
        if names:
            is_alone = len(names) == 1 and is_known(names[0][1])
            return names[0][1] if is_alone else None
    return None


def other_places(headings: Sequence[str], own: str) -> list[str]:
    """Those that narrow a table of one place, as in "Trade with the EU"."""
    names = (name for heading in headings for name in _PARTNER.findall(heading) if is_known(name))
    return list(dict.fromkeys(name for name in names if place_key(name) != place_key(own)))


def _names_a_measure(part: str) -> bool:
    """ "Women" only narrows one, and "B1GQ" is a code."""
    is_a_word = re.search(r"[^\W\d]{5}", part) or any(map(is_measure_term, in_plain_terms(plain_words(part))))
    is_code = part.isupper() and not is_a_word
    return not is_code and not title_measure(part, "").terms <= terms_of_kind("groups")


def _title(known: Description, parts: Sequence[str]) -> str:
    for heading in (known.title, *known.headings):
        title = _BY_PLACE_OR_YEAR.sub("", _TABLE_NUMBER.sub("", heading))
        title = _PLACE_IN_A_TITLE.sub(lambda found: "" if is_known(found[1]) else found[0], title).strip(" ,:")
        is_short = len(title.split()) <= MAX_TITLE_WORDS
        if is_short and not _SAYS_NOTHING.fullmatch(field_name(title)) and _names_a_measure(title):
            return title
    said = f"only as {', '.join(parts)[:200]!r}" if parts else "nowhere"
    raise BadInput(f'It says what it measures {said}. Name that, as in --measure "Unemployment rate (%)".')


def _usual_unit(measure: str, known: Description) -> str:
    """Our World in Data's CSV names no unit without its metadata, and it gives emissions of CO2 in tonnes."""
    is_emission = (
        title_measure(measure, "").terms == title_measure("CO2 emissions", "").terms and "share" not in measure.lower()
    )
    return "tonnes" if known.publisher == OUR_WORLD_IN_DATA and is_emission else ""
