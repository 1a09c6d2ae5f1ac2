"""How units and currencies are written, and how one unit converts to another."""

import re
from functools import cache
from typing import Any

PERCENT, POINTS = "%", "percentage points"

# By Pint's names.
_MEASURES = {
    "kilometer": "km|kilomet(?:re|er)s?",
    "meter": "m|met(?:re|er)s?",
    "centimeter": "cm|centimet(?:re|er)s?",
    "millimeter": "mm|millimet(?:re|er)s?",
    "mile": "mi|miles?",
    "yard": "yards?",
    "foot": "ft|feet|foot",
    "inch": "inch(?:es)?",
    "kilometer ** 2": "km2|km²|sq km|square (?:km|kilomet(?:re|er)s?)",
    "meter ** 2": "m2|m²|square met(?:re|er)s?",
    "mile ** 2": "sq mi|square miles?",
    "foot ** 2": "sq ft|square f(?:ee|oo)t",
    "hectare": "ha|hectares?",
    "acre": "acres?",
    "tonne": "tonnes?|(?:metric )?tons?",
    "kilotonne": "kt|kiloton(?:ne)?s?",
    "megatonne": "mt|megaton(?:ne)?s?",
    "gigatonne": "gt|gigaton(?:ne)?s?",
    "kilogram": "kg|kilos?|kilograms?",
    "gram": "grams?",
    "milligram": "mg|milligrams?",
    "pound": "lbs?",
    "liter": "lit(?:re|er)s?",
    "gallon": "gallons?",
    "kilometer / hour": "km/h|kph|kilomet(?:re|er)s (?:an|per) hour",
    "mile / hour": "mph|miles (?:an|per) hour",
    "gigawatt": "gw|gigawatts?",
    "megawatt": "mw|megawatts?",
    "kilowatt": "kw|kilowatts?",
    "degC": "° ?c|degrees? (?:celsius|c)",
    "degF": "° ?f|degrees? (?:fahrenheit|f)",
    "decade": "decades?",
    "year": "years?",
    "month": "months?",
    "week": "weeks?",
    "day": "days?",
    "hour": "hours?",
    "minute": "minutes?",
}
_OTHERS = {
    POINTS: "percentage[ -]points?|pp",
    PERCENT: "%|per ?cent|(?-i:pct?)",
    "out of 10": "/10|out of 10",
}
# How each is written before a number, and after one. All dollars count as one currency.
_CURRENCIES = {
    "dollars": (r"(?:us|a|c|nz)?\$|usd", "(?:us )?dollars?|usd"),
    "pounds": ("£|gbp", "pounds?"),
    "euros": ("€|eur", "euros?"),
    "rupees": (r"₹|rs\.?|inr", "rupees?"),
    "naira": ("₦|ngn|(?-i:N)", "naira"),
    "yen": ("¥", "yen"),
    "rand": ("zar|(?-i:R)", "rand"),
    "shillings": ("ksh|sh", "shillings?"),
    "pesos": ("₱|php", "pesos?"),
}

# Longer spellings first, so that "miles an hour" is not read as "miles".
UNIT = "|".join(reversed([*_MEASURES.values(), *reversed(_OTHERS.values())]))
CURRENCY_BEFORE = "(?:{}) ?".format("|".join(before for before, _ in _CURRENCIES.values()))
CURRENCY_AFTER = "|".join(after for _, after in _CURRENCIES.values())

_WARMS = re.compile(r"\b(?:warm|cool|ris|rose|increas|decreas|higher|lower|hotter|colder|above (?:pre|aver|norm))")
_WEIGHS = re.compile(r"\b(?:weigh|heav)")
_SPELLINGS = _MEASURES | _OTHERS | {name: "|".join(ways) for name, ways in _CURRENCIES.items()}


@cache
def unit_named(written: str) -> str:
    written = written.strip()
    return next((name for name, ways in _SPELLINGS.items() if re.fullmatch(ways, written, re.IGNORECASE)), "")


def in_context(unit: str, text: str) -> str:
    """Two degrees of warming convert otherwise than a temperature of two degrees. Pounds may be a weight."""
    if unit == "pounds" and "£" not in text and _WEIGHS.search(text):
        return "pound"
    return f"delta_{unit}" if unit in ("degC", "degF") and _WARMS.search(text) else unit


def spelt(unit: str) -> str:
    """In the plural, for a person to read."""
    if not is_physical(unit):
        return unit
    name, _, per = unit.removeprefix("delta_").removesuffix(" ** 2").partition(" / ")
    plural = {"foot": "feet", "inch": "inches", "degC": "°C", "degF": "°F"}.get(name, f"{name}s")
    return f"square {plural}" if unit.endswith(" ** 2") else f"{plural} per {per}" if per else plural


def is_physical(unit: str) -> bool:
    return unit.removeprefix("delta_") in _MEASURES


def is_currency(unit: str) -> bool:
    return unit in _CURRENCIES


@cache
def conversion(unit: str, other: str) -> tuple[float, float] | None:
    """The factor and the offset that turn one unit into the other. None where there are none, as for currencies."""
    if unit == other:
        return 1, 0
    if not (is_physical(unit) and is_physical(other)) or unit.startswith("delta_") != other.startswith("delta_"):
        return None
    zero, one = (_registry().Quantity(amount, unit) for amount in (0, 1))
    if not one.is_compatible_with(other):
        return None
    return one.to(other).magnitude - zero.to(other).magnitude, zero.to(other).magnitude


@cache
def _registry() -> Any:
    # It takes half a second to load, and most claims never need it.
    import pint

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    registry.define("decade = 10 * year")  # Pint's own is a ratio of frequencies
    return registry
