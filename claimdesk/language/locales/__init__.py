"""One module for each language other than English. A language without one gets plain defaults."""

from functools import cache
from importlib import import_module

from claimdesk.language.locales.base import Locale

__all__ = ["WITH_MODULES", "Locale", "locale"]

WITH_MODULES = ("ar", "bg", "de", "es", "fr", "hi", "nl", "pl", "pt", "tr")
# Tantivy's stemmers for languages without a module.
_STEMMERS = {
    "da": "danish",
    "el": "greek",
    "fi": "finnish",
    "hu": "hungarian",
    "it": "italian",
    "no": "norwegian",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}


@cache
def locale(code: str) -> Locale:
    if code not in WITH_MODULES:
        return Locale(code=code, stemmer=_STEMMERS.get(code))
    found: Locale = import_module(f"{__name__}.{code}").LOCALE
    return found
