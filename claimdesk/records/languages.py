"""The languages that a desk may name, by their ISO 639-1 codes."""

from collections.abc import Iterable

ENGLISH = "en"
ENGLISH_ALONE = (ENGLISH,)
# Those on which the multilingual encoder was trained.
KNOWN = frozenset(
    """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nl no pl pt
    ro ru sk sl sq sr sv th tr uk ur vi zh""".split()
)
# For a document that was found not to be English before languages were stored.
UNDETERMINED = "und"


def named_languages(named: str | Iterable[str]) -> tuple[str, ...]:
    """The codes in a list such as "en, es, pt-BR". A region makes no difference."""
    written = named.replace(",", " ").split() if isinstance(named, str) else named
    codes = tuple(dict.fromkeys(code.lower().replace("_", "-").partition("-")[0] for code in written))
    if not codes or not KNOWN.issuperset(codes):
        wrong = next((repr(code) for code in codes if code not in KNOWN), "an empty list")
        raise ValueError(f"{wrong} names no language that the models know. Choose from {','.join(sorted(KNOWN))}")
    return codes


def language_name(code: str) -> str:
    """In English, such as "Portuguese"."""
    import pycountry

    found = pycountry.languages.get(alpha_2=code)
    return str(found.name).partition(" (")[0].removeprefix("Modern ") if found else "an unknown language"
