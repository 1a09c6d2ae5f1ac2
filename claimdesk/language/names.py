"""Names in English text, and whether they are of a person, an organisation or a place."""

import calendar
import re
from collections.abc import Iterator
from functools import cache

from claimdesk.language.words import FUNCTION_WORDS, MONTHS, NUMBERS, WEEKDAYS, words

# The small words inside a person's name.
PARTICLE = "(?:de la|van der|von der|de|del|der|da|van|von|bin|al)"
_CAPITALISED = r"(?:(?:al|el)-)?[A-ZÀ-ÖØ-ÞĀ-Ž](?:[\w&-]|['’](?!s\b)|\.(?=\w))*"
_SHORT_TITLE = r"(?:Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Pres|Rev|Lt|Col|Sgt|St|[A-Z])\."
_PART = rf"(?:{_SHORT_TITLE}(?= )|{_CAPITALISED})"
_NAME = re.compile(rf"(?<![\w'’.-])(?:@\w+|{_PART}(?: (?:(?:of|of the|for|{PARTICLE}|&) )?{_PART}){{0,7}})")

GENDERED_TITLES = dict.fromkeys(words("mr sir lord king prince pope"), "he") | dict.fromkeys(
    words("mrs ms miss dame lady baroness queen princess"), "she"
)
TITLES = frozenset(GENDERED_TITLES) | words(
    """dr doctor prof professor sen senator rep representative congressman congresswoman gov governor mayor president
    pres minister secretary chancellor premier speaker ambassador commissioner chairman chairwoman judge justice gen
    general col colonel lt sgt captain rev bishop archbishop councillor mp leader director executive inspector
    actor actress singer author analyst economist lawyer spokesman spokeswoman striker midfielder"""
)
ORGANISATION_WORDS = words(
    """administration agency airlines airways alliance army assembly association authority bank board bureau centre
    center church club co college commission committee company conservatives corp corporation council county court
    democrats department electric energy federation force forum foundation fund government group holdings hospital
    house inc industries institute institution labour league ltd ministry motors nations network news office
    organisation organization parliament party plc police post press railway republicans research reserve school
    senate service services society systems technologies times treasury trust union united university water
    capital partners shipping foods steel oil petroleum mining media pharma pharmaceuticals insurance telecom"""
)
# Nothing in these names says what they are.
_KNOWN_ORGANISATIONS = words(
    """nasa nato fema fifa uefa opec oecd who fda epa fbi cia imf ons noaa usda usaid
    adidas airbus aldi alibaba amazon amnesty amtrak apple aramco asda astrazeneca barclays bayer boeing caritas
    chevron citigroup costco deloitte disney easyjet emirates eskom europol eurostat exxon exxonmobil facebook fedex
    frontex glencore google greenpeace heathrow honda huawei hyundai ikea infosys intel interpol lidl lufthansa meta
    microsoft moderna monsanto natwest nestle nestlé netflix nike nissan nokia novartis nvidia ofcom ofgem ofsted openai
    oxfam paypal pepsico petrobras pfizer qantas reuters ryanair safaricom samsung sanofi shell shelter siemens sony
    spacex spotify starbucks telstra tesco tesla tiktok toyota twitter uber unesco unicef unilever verizon vodafone
    volkswagen walmart wateraid wikipedia woolworths youtube"""
)
_ACCOUNT_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-zé]+")
_THING_WORDS = words(
    """act accord agreement airport award awards bill book bridge care city cup day deal east festival games island
    lake law mount new north ocean open park plan prize programme project report river road sea security show south
    square states street summit tower treaty valley war west world"""
)
_ABSTRACT = re.compile(r"..(?:ship|tion|sion|ment|ity|ism|ics|ology|ness)s?$")
# They open a sentence in capitals, and are no part of the name that follows.
_OPENERS = (FUNCTION_WORDS - {"us", "who", "will", "may"}) | NUMBERS
_OPENERS |= words(
    """yesterday today tomorrow later earlier last next been born meet reading remember however meanwhile speaking
    according asked many most more other such all several few here well yes why how like former even instead
    sadly apparently actually finally hopefully unfortunately recently"""
)
_TIMES = frozenset([*MONTHS, *WEEKDAYS, *calendar.month_abbr])
_OTHER_PLACES = """America Britain England Scotland Wales Europe Africa Asia Russia Turkey Korea Gaza Palestine Kosovo
    Holland Antarctica Arctic US USA UK EU UAE U.S U.K London Paris Berlin Moscow Washington Beijing Delhi Kyiv"""


def names_in(sentence: str) -> Iterator[tuple[int, str]]:
    """Each run of capitalised words, with its offset. A sentence's first word may prove to be an ordinary one."""
    for found in _NAME.finditer(sentence):
        start, parts = found.start(), found[0].split(" ")
        while parts and _is_no_name(parts[0]):
            start += len(parts.pop(0)) + 1
        if parts:
            yield start, " ".join(parts)


def _is_no_name(word: str) -> bool:
    acronym = len(word) > 1 and word.isupper()
    return word in _TIMES or (not acronym and re.split("['’]", word)[0].lower() in _OPENERS)


def _lower_words(name: str) -> list[str]:
    return [word.rstrip(".") for word in name.lower().split()]


def without_titles(name: str) -> str:
    """ "Mara Quill" for "Trade Minister Mara Quill". A lone surname keeps its nearest title: "Mr Quill"."""
    parts = name.split()
    titled = [place for place, word in enumerate(_lower_words(name)[:-1]) if word in TITLES]
    if not titled or is_organisation(parts[-1]) or not parts[titled[-1] + 1][0].isupper():
        return name
    return " ".join(parts[min(titled[-1] + 1, len(parts) - 2) :])


def is_organisation(name: str) -> bool:
    return not ORGANISATION_WORDS.isdisjoint(_lower_words(name))


def is_organisation_account(account: str) -> bool:
    """Whether an account's name is an organisation's, as "Oxfam GB", "NHS" and "@KelbyCouncil" are."""
    parts = _ACCOUNT_PART.findall(account)
    if not parts or re.search(r"(?i)fan|parody|watch|\d", account):
        return False
    # People write their names in capitals too, but those can be spoken.
    is_acronym = bool(re.fullmatch(r"UN[A-Z]{2,4}|[B-DF-HJ-NP-TV-XZ]{3,5}|[B-DF-HJ-NP-TV-XZ]{4}[AEI]", parts[0]))
    is_known = "".join(parts).lower() in _KNOWN_ORGANISATIONS or parts[0].lower() in _KNOWN_ORGANISATIONS
    is_branch = all(part.isupper() or is_place(part) for part in parts[1:])
    return ((is_acronym or is_known) and (is_branch or " " not in account)) or (
        len(parts) > 1 and is_organisation(parts[-1])
    )


def is_place(name: str) -> bool:
    return name.lower().rstrip(".") in _places()


def is_country(name: str) -> bool:
    return name.lower() in _countries()


def is_person(name: str) -> bool:
    """Whether the name alone shows that it is a person's: it has a title, or two or three words of no other kind."""
    bare = without_titles(name)
    parts = _lower_words(bare)
    if not parts or parts[-1] in TITLES or is_organisation(bare) or not {"of", "for"}.isdisjoint(parts):
        return False
    if bare != name or parts[0] in TITLES:
        return True
    other_kind = any(word in _THING_WORDS or word in FUNCTION_WORDS or _ABSTRACT.search(word) for word in parts)
    has_acronym = any(word.isupper() and len(word) > 2 for word in bare.split())
    return 2 <= len(parts) <= 3 and not (other_kind or has_acronym or is_place(bare) or re.search(r"\d", bare))


@cache
def _countries() -> frozenset[str]:
    import pycountry

    names = (getattr(country, "common_name", country.name) for country in pycountry.countries)
    return frozenset(name.partition(",")[0].lower() for name in names)


@cache
def _places() -> frozenset[str]:
    """Countries, the states of the US, and a few other places that news names without saying where they are."""
    import pycountry

    states = [state.name for state in pycountry.subdivisions if state.country_code == "US"]
    return _countries() | {name.partition(",")[0].lower() for name in [*states, *_OTHER_PLACES.split()]}
