"""Which time a sentence is about: the years that it names, or a present that can change."""

import re

from claimdesk.language.names import is_organisation, names_in
from claimdesk.language.quantities import quantities
from claimdesk.language.subjects import is_in_the_present_tense
from claimdesk.language.units import is_physical

YEAR = r"(?<![\d,.$£€])\b(?:1\d|20)\d\d\b(?![,.]\d)"
# Counts up to this, as of moons or chambers, are mostly fixed.
MAX_FIXED_COUNT = 12

_YEAR = re.compile(YEAR)
_SPAN = re.compile(rf"({YEAR})(?: ?[-–/] ?| (?:to|and|until|through) (?:\w+ ){{0,2}}?)({YEAR}|\d\d\b)")
_NAMED_PERIOD = re.compile(rf"\b(?:[Ii]n|[Dd]uring|[Ff]or|[Tt]he|of) (?:[A-Z][a-z]+ )?({YEAR})")
_OPEN_PERIOD = re.compile(rf"\b(?:since|before|after|until|by|from|between) (?:\w+ ){{0,3}}{YEAR}", re.IGNORECASE)
_MEASURED_IN = re.compile(
    rf"(?:\bas (?:of|at)|^in|\d\S*(?: [a-z]+){{0,2}} (?:in|at the)) (?:\w+ ){{0,2}}?({YEAR})", re.I
)
# For these, another date is a contradiction. What can happen twice may have happened in both years.
_HAPPENS_ONCE = re.compile(
    r"\b(?:born|birth|died|death|killed|assassinated|founded|established|formed|created|built|constructed|completed"
    r"|finished|opened|closed|launched|released|published|premiered|aired|debut\w*|began|begun|started|ended|invented"
    r"|discovered|written|wrote|came out|signed|passed|enacted|abolished|dissolved|disbanded|sank|first|only|drafted"
    r"|produced|quit|film|album|novel|song|bought|acquired|merged|retired|graduated|independen\w+|introduced|recorded"
    r"|filmed|inaugurated|found|unearthed|took place|was made)\b",
    re.IGNORECASE,
)
_PRESENT_TENSE = re.compile(r"\b(?:is|are|has|have|does|do|remains?|stands?|holds?|gets?|makes?|carries)\b|['’]re\b")
_PAST_TENSE = re.compile(r"\b(?:was|were|had|did|former|formerly)\b")
_NOW = re.compile(
    r"\b(?:now|currently|current|still|today|presently|nowadays|these days|at present|at the moment|incumbent|latest"
    r"|reigning|so far|to date|no longer|anymore|not yet|(?:has|have) (?:never|yet))\b",
    re.IGNORECASE,
)
_FOR_NOW = re.compile(
    r"\b(?:currently|presently|at present|at the moment|for now|for the time being|temporarily)\b", re.I
)
_CHANGES = re.compile(
    r"\b(?:president|prime minister|minister|premier|chancellor|mayor|governor|senator|secretary|mp|speaker|leader"
    r"|chief|ceo|boss|head|chair(?:man|woman|person)?|manager|coach|captain|director of|commissioner|ambassador|king"
    r"|queen|pope|bishop|monarch|owner|owned|champions?|holder|member|in (?:power|office|charge|prison|jail|government)"
    r"|rate|population|unemployment|inflation|price|wage|salary|debt|deficit|budget|gdp|worth|record|majority"
    r"|(?:larg|bigg|rich|poor|tall|fast|high|low|old|young|busi|cheap)est|most \w+|married|alive|years old"
    r"|legal|illegal|banned|approved|licensed|open|closed|at war|based in|headquartered|headed|led by|run by"
    r"|editor|(?:artistic|managing|medical|executive|finance) director|treasurer"
    r"|ranked|seeded|(?:world|ranked) (?:number|no\.?) \w+|(?:number|no\.?) (?:one|1) (?!single|hit|album|song)\w+"
    r"|in force|shortage|in short supply|on (?:strike|trial|sale)"
    r"|under (?:\S+ ){0,2}(?:curfew|lockdown|quarantine|investigation|construction|review|arrest|sanctions|siege)"
    r"|commander|spokes\w+|councillor|sheriff|principal of|sponsor(?:ed)?|subsidiary|operated by"
    r"|(?:is|are) (?:free|available|allowed|required|compulsory|(?-i:(?!\w*thing|during)[a-z]{3,}ing)))\b",
    re.IGNORECASE,
)
_CHANGING_VERB = re.compile(
    r"\b(?:leads|heads|runs|chairs|governs|rules|manages|coaches|owns|employs|controls|costs|charges|earns|pays|spends"
    r"|serves|flies|sells|offers|accepts|allows|represents|operates|ranks|lives?|(?:plays|works?) (?:for|at)"
    r"|(?:plays?|competes?) in the (?:\w+ ){0,4}(?i:league|division|championship)"
    r"|captains|commands|oversees|presides|edits|hosts|teaches|resides|sponsors|supplies|belongs to|sits (?:on|in|for)"
    r"|(?:is|are) home to (?:\w+ )?(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))\b"
)
# What a body is, where it is, and how it came about.
_LASTING = re.compile(
    r"\b(?:(?:is|are) (?:not )?(?:an?|in|on|at|near|located|situated|named|called|(?:also )?known)|stands for|lies"
    r"|dates|founders?|first|capital|author|creator|inventor)\b"
)
_RECENTLY = re.compile(r"\b(?:today|yesterday|(?:this|last) (?:week(?:end)?|month)|this year)\b", re.IGNORECASE)
_HAS_HAPPENED = re.compile(
    r"\b(?:has|have)(?: just| now| been)* "
    r"(?:\w+ed|won|lost|left|quit|become|gone|\w+[kv]en|bought|sold|built|made|paid|found|sent|begun|written|struck)\b"
)


def years(text: str) -> set[int]:
    """Those that a text names, with the ones inside a span such as "2014 to 2018"."""
    found = set(map(int, _YEAR.findall(text)))
    for first, last in _SPAN.findall(text):
        found.update(range(int(first), int(first[: -len(last)] + last) + 1))
    return found


def named_period(claim: str) -> set[int]:
    """The years that a claim is confined to. Empty where another year would contradict it, as for a birth."""
    if _OPEN_PERIOD.search(claim) or (_HAPPENS_ONCE.search(claim) and not quantities(claim)):
        return set()
    return set(map(int, _NAMED_PERIOD.findall(claim)))


def measured_in(sentence: str) -> int | None:
    """The latest year to which a sentence ties its figures, as in "at the 2011 census"."""
    return max(map(int, _MEASURED_IN.findall(sentence)), default=None)


def is_about_the_present(text: str) -> bool:
    """True for "She is the mayor" and "It has 9,000 staff". False for "It is in Wales" and "It is a mile long"."""
    if _NOW.search(text):
        return True
    if is_past(text):
        return False
    if _CHANGING_VERB.search(text):
        return True
    if not _PRESENT_TENSE.search(text):
        return False
    figures = (figure for figure in quantities(text) if not is_physical(figure.unit))
    return bool(_CHANGES.search(text)) or any(figure.unit or figure.value > MAX_FIXED_COUNT for figure in figures)


def says_now(sentence: str) -> bool:
    """Whether it marks what it says as so only for the time being."""
    return bool(_FOR_NOW.search(sentence))


def is_about_a_bodys_present(claim: str) -> bool:
    """What a firm, a party or a hospital does now can change, whatever the words: "The Alder Party backs the dam"."""
    if is_past(claim) or is_news(claim) or _LASTING.search(claim) or not is_in_the_present_tense(claim):
        return False
    if any(is_physical(figure.unit) for figure in quantities(claim)):
        return False
    # A lone first word has its capital anyway: "Water boils".
    return any(is_organisation(name) for start, name in names_in(claim) if start or " " in name)


def is_past(text: str) -> bool:
    return bool(_PAST_TENSE.search(text) or _NAMED_PERIOD.search(text))


def is_dated_by_its_page(sentence: str) -> bool:
    """Whether only the page's date tells its year: "It opened this week"."""
    return bool(_RECENTLY.search(sentence)) and not _YEAR.search(sentence)


def is_news(claim: str) -> bool:
    """Whether it says that something has happened, at no stated time: "She has resigned"."""
    return bool(_HAS_HAPPENED.search(claim)) and not _YEAR.search(claim)
