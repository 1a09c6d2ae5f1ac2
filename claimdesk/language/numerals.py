"""Numbers as a person would have them written."""

from claimdesk.language.units import PERCENT, POINTS, spelt

_SIGNS = {"dollars": "$", "pounds": "£", "euros": "€"}
_LARGE = {"trillion": 1e12, "billion": 1e9, "million": 1e6}


def numeral(value: float) -> str:
    """To about four figures: "7.13", "2,000", "1.231 billion"."""
    name = next((name for name, size in _LARGE.items() if abs(value) >= size), None)
    if name:
        return f"{numeral(value / _LARGE[name])} {name}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:z.4g}"


def with_unit(value: float, unit: str) -> str:
    """ "7.1%", "$2,000", "81.2 years"."""
    if unit in (PERCENT, POINTS):
        value = round(value, 2)
    if unit in _SIGNS:
        return f"{'-' * (value < 0)}{_SIGNS[unit]}{numeral(abs(value))}"
    return numeral(value) + unit if unit == PERCENT else f"{numeral(value)} {spelt(unit)}".strip()
