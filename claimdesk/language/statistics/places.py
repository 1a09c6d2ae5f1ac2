"""Countries and groups of them, by their usual names and adjectives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import pycountry

from claimdesk.language.statistics.measures import synonyms
from claimdesk.language.statistics.phrases import Phrases, listed_in, plain_words
from claimdesk.language.words import FUNCTION_WORDS

WORLD = "world"
# Eurostat's own codes.
_NOT_ISO = {"EL": "GRC", "UK": "GBR", "XK": "XKX"}
_NO_PLURAL = ("ese", "ish", "ss", "ch")


@dataclass(frozen=True, slots=True)
class Place:
    """A country's `key` is its ISO code. `is_people` for "Spaniards", and `is_ambiguous` for "Georgia"."""

    key: str
    is_people: bool = False
    is_ambiguous: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    """Its members are known from the year `since`. Those that are `varying` belong from one year to another."""

    members: str = ""
    varying: dict[str, list[int]] = field(default_factory=dict)
    since: int = 0
    or_else: str | None = None

    def members_in(self, year: int) -> set[str]:
        absent = {key for key, (first, last) in self.varying.items() if not first <= year <= last}
        return {*self.members.split(), *self.varying} - absent if year >= self.since else set()


@lru_cache(maxsize=100_000)
def place_key(name: str) -> str:
    """The same for all names of a known place. Any other is known by its words."""
    known = known_places().get(name)
    return known.key if known else " ".join(plain_words(name))


def is_known(name: str) -> bool:
    return known_places().get(name) is not None


@cache
def countries() -> frozenset[str]:
    """Their keys, without the territories, which nobody counts in a ranking."""
    return frozenset(_country_names()).difference(_listed()["territories"].split())


def country_of_code(code: str) -> str | None:
    """The name of the country that has this code of two or three capitals."""
    country = pycountry.countries.get(alpha_2=code) if len(code) == 2 and code.isupper() else None
    names = _country_names().get(_NOT_ISO.get(code) or (country.alpha_3 if country else code))
    return names[0] if names else None


def group(key: str) -> Group | None:
    listed = _listed()["groups"].get(key)
    return Group(**{name: value for name, value in listed.items() if name != "names"}) if listed else None


def can_name_a_place(name: str) -> bool:
    """A table's "Rural" or "01" would take over a word that claims use for other things."""
    return any(map(str.isalpha, name)) and synonyms().get(name) is None and name.lower() not in FUNCTION_WORDS


def has_own_dollar(key: str) -> bool:
    return key in _listed()["own_dollar"].split()


def is_part_of_a_place(words: Sequence[str]) -> bool:
    """Whether these words narrow a country to a part of it: "northern", "Ohio"."""
    return not set(words).isdisjoint(_listed()["parts"].split()) or country_around(words) is not None


def country_around(words: Sequence[str]) -> str | None:
    """The key of the country whose state or province these words name."""
    found = (_regions().at(words, start) for start in range(len(words)))
    return next((region[1] for region in found if region), None)


@cache
def known_places() -> Phrases[Place]:
    return places_with(())


def places_with(names: Iterable[str]) -> Phrases[Place]:
    """The known places, and those that tables name besides, such as a country's regions."""
    return Phrases({name: Place(place_key(name)) for name in names} | _named())


@cache
def _named() -> dict[str, Place]:
    named: dict[str, Place] = {}
    for key, names in _country_names().items():
        listed, _, people = _listed()["adjectives"].get(key, f"{names[0]}n" * names[0].endswith("a")).partition("/")
        adjectives = listed.split("|")
        plurals = [f"{adjective}s" for adjective in adjectives if adjective and not adjective.endswith(_NO_PLURAL)]
        named |= dict.fromkeys([*names, *adjectives], Place(key))
        named |= dict.fromkeys(people.split("|") if people else plurals, Place(key, is_people=True))
    for key, listed in _listed()["groups"].items():
        named |= dict.fromkeys(listed["names"].split("|"), Place(key))
    for name in _listed()["ambiguous"]:
        named[name] = Place(named[name].key if name in named else name.lower(), is_ambiguous=True)
    del named["Dominican"]  # mostly of the Dominican Republic, and not of Dominica
    return named


@cache
def _country_names() -> dict[str, list[str]]:
    names = {key: listed.split("|") for key, listed in _listed()["names"].items()}
    for country in pycountry.countries:
        own = (getattr(country, kind, None) for kind in ("common_name", "name", "official_name"))
        names.setdefault(country.alpha_3, []).extend(filter(None, own))
    return names


@cache
def _regions() -> Phrases[str]:
    keys = {country.alpha_2: country.alpha_3 for country in pycountry.countries}
    return Phrases({part.name.partition(" [")[0]: keys[part.country_code] for part in pycountry.subdivisions})


def _listed() -> dict[str, Any]:
    return listed_in("places.toml")
