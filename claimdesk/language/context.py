"""Whether a claim can be understood without its document: whether it says whom, where and when it is about."""

import re

from claimdesk.language.clauses import is_clause
from claimdesk.language.names import is_place
from claimdesk.language.words import (
    ADVERBS,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    MONTHS,
    NUMBERS,
    PREPOSITIONS,
    WEEKDAYS,
    WORD,
    any_of,
    is_past,
    is_verb,
    words,
)

# No ending that is looked for is longer.
MAX_ENDING_CHARACTERS = 40

_PARTS_OF_TIME = (
    "week|weekend|month|year|night|morning|evening|summer|winter|spring|autumn|season|quarter|[A-Z][a-z]+day"
)
_OFFICES = (
    "president|prime minister|minister|chancellor|governor|mayor|senator|government|administration|council|"
    "company|firm|bill|law|country|nation|state|city|club|report|study|victim|suspect"
)
_STAND_INS = "figure|number|total|sum|amount|proportion|percentage|rate|word|term|phrase|latter"
# Each is some aspect of another thing.
_ASPECTS = words("symptoms signs effects causes risks benefits features examples options others highlights treatments")


def _word(words: str) -> str:
    """In lower case, or opening the claim; never inside a title such as "We Are Young"."""
    return rf"(?:\b(?:{words})\b(?!-)|^(?i:{words})\b(?!(?:['’]s an?| of)?[ -][A-Z0-9]))"


def _either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


# These point outside a claim whatever else it says: at its start, at any of its words, or at its end.
_LEANING_START = _either(
    r"(?i:says)\b",
    r"(?:[A-Z][a-z]{3,}ing|Born|In|On|At) [^,]+, (?:he|she)\b",
    rf"(?i:{any_of(PREPOSITIONS)}) those (?!who\b|of\b)[a-z]+(?: [a-z]+)?,",
    r"(?i:at first|then|now|maybe|so) it (?:is|was)\b",
    # It has no subject, or carries on from another sentence.
    r"(?:Met|Got|Went|Saw|Had|Took|Spent|Bought|Watched|Visited|Finished) (?:an?|some|the|to|\d+)\b[^,]*$",
    rf"[A-Z][a-z]{{3,}}ed (?:an?|the|with|for|against|to) (?!.*(?:,|\b{any_of(AUXILIARIES)}\b))",
    r"(?i:because|which)\b[^,]*$",
    r"(?i:has|have|had|was|were) (?:not|never|been|gone|[a-z]+ed)\b[^,?]*$",
    r"(?:Their|Its) ",
    # Its subject stands for something that was said before: "In Peru the figure is 5%".
    rf"(?:(?i:{any_of(PREPOSITIONS)}) (?:the )?(?:[\w'’.-]+,? ){{1,3}}?)?(?i:the) (?:{_STAND_INS})"
    rf" (?:{any_of(AUXILIARIES, ADVERBS)}|[a-z]+ed|rose|fell|grew|stands|stood|comes|came|means)\b(?! [\"“‘'])",
    # Its verb is left out: "Ann Lee did".
    r"(?:[A-Z][\w.'’-]* )+(?:did|does|has|had|will|would|can|could|is|was)(?: not|n['’]t)?(?: too| either)?\W*$",
    # It does not say of what, or for what.
    rf"(?i:(?:(?:other|common|possible|side) )*{any_of(_ASPECTS)}) (?:(?:can|may|also) )?include\b",
    r"(?i:there) (?:is|are|was|were) (?:\w+ )?no \w+(?: available| left| yet)*\W*$",
)
_POINTERS = _either(
    _word("we|our|my|you|your|yesterday|today|tomorrow|tonight"),
    r"(?<!the )(?:us|me)\b(?! [a-z]+ (?:is|are|was|were|has|have)\b)",
    r"(?:^|(?!and I (?:is|was|has)\b)(?<![IVX] )[a-z]+,? )[Ii](?:['’]\w+| [a-z])",
    rf"(?<!the )(?<!his )(?<!her )(?<!its )(?<![a-z]['’]s )(?:[Ll]ast|[Nn]ext|[Tt]his) (?:{_PARTS_OF_TIME})\b",
    r"(?i:(?:hours?|days?|weeks?|months?|(?:a|two|three|four|five) years?) ago\b)",
    r"the other (?:day|night|week)\b",
    r"(?<!no )[Ss]uch (?:an? )?(?:action|move|step|measure|plan|deal|policy|claim)s?\b(?! as| that)",
    r"(?:gets?|getting|got) there\b|so (?:stated|testified|ruled)\b",
    rf"{any_of(PREPOSITIONS - {'than', 'as', 'to'})} (?:that|this) {any_of(PREPOSITIONS - {'of', 'in'})}\b",
)
_LEANING_WORD = re.compile(rf"\b(?=\w)(?:{_POINTERS.pattern})")
_HEADING = re.compile(r"(?:On|Regarding|Concerning) (?!average|balance)(?=[a-z])(whether|why|how|what)?[^,]*$")
# "Kelby was mentioned" says nothing of Kelby.
ONLY_MENTIONED = r"\b(?:is|was|were|been) (?:\w+ )?(?:mentioned|discussed|brought up|talked about|referenced)\W*$"
_LEANING_END = _either(
    ONLY_MENTIONED,
    rf"\b(?:is|are|was|were) (?:{any_of(ADVERBS)} )?(?:in|on|at|up|next|there)\W*$",
    # It is cut short.
    r"[a-z] (?:an?|the)$",
    rf"--$|\b{any_of(FUNCTION_WORDS)} ?(?:\.\.\.|…)$",
)
# After "but", a closing "that" means the claim's own first half.
_ENDS_IN_THAT = re.compile(r"\b(?:that|this)(?: before| again| too| as well| one)?\W*$")
_BODY = "body|blood|brain|heart|lungs|liver|kidneys|skin|eyes|teeth|bones|stomach|immune|DNA|risk|chances?|health|phone"
_ALLOWED = "legal|illegal|a crime|an offence|possible|impossible|compulsory|mandatory|unknown|safe"
# Words that only seem to point at someone: asides, and the "you" and "it" that mean nobody in particular.
_POINTING_NOWHERE = re.compile(
    rf",? (?:you know|I mean|I think|believe me),|\b[Yy]our(?= (?:{_BODY})\b)"
    r"|\b(?:makes?|gives?|keeps?|protects?|kills?|helps?|cures?) you\b"
    rf"|^[Ii]t(?=(?:['’]s| is| was)(?: now| not| still)? (?:{_ALLOWED}) (?:to|for|in|whether)\b"
    r"| (?:takes|costs|makes no sense) .* to [a-z])"
    r"|^(?:Legend|Tradition) has it that "
)
# "It was Ann Lee who won" says no more than "Ann Lee won".
_CLEFT = re.compile(r"^It (?:is|was) (?:the )?((?:[A-Z][\w'’.-]* )+(?:[a-z]+ )?)who ")
_ANYONE = re.compile(r"(?i:(?:even )?if|when) you(?:['’]re|r | (?!were|had|did))")
# The "I" and "we" of a named speaker's quotation need nothing from the document.
_NAMED_QUOTATION = re.compile(r"""[A-Z][^"“]*[A-Z]\w+,? (?:said|says|wrote|tweeted)\b(?=[^"“]{0,40}["“‘])""")
# These may point back at a name earlier in the same claim.
_UNLESS_NAMED = _either(_word("he|she|him|his|her|this|these|here"), rf"\b[Tt]he (?:{_OFFICES})\b(?! of|,? [A-Z])")
# These may point back at any noun.
_UNLESS_PRECEDED = _either(
    _word("it|its|they|their|them"),
    r"^(?i:that|those|both)\b(?!(?: of)? [A-Z])",
    r"\b(?:that|those) (?:is|are|was|were)\b",
)
_NATIONALITY = re.compile(r"(?:ian|ican|ean|ese|ish|French|Dutch|German|Greek|Swiss)$")
_OF_THE_PLACE = re.compile(r"\b[Tt]he (?:country|nation|state|city)['’]s")
# "In her youth, Ann Lee sang" names her in time.
_NAMED_NEXT = re.compile(
    rf"(?:(?i:{any_of(PREPOSITIONS)})|(?:When|While|After|Before|Despite) [a-z]+ing\b[^,]*?)"
    r" (?:his|her|its|their) [^,]+, [A-Z]"
    r"|(?:Although|Though|Even though) (?:he|she) [^,]+, (?!I\b)[A-Z]"
    r"|(?:When|Before|Until|Although) it (?:opened|closed|began|was (?:founded|built|released))\b[^,]*, (?:the )?[A-Z]"
)
# The object of "Quill signed it" cannot be Quill.
_LOOSE_OBJECT = re.compile(
    rf"(?:[A-Z][\w.'’-]* )+(?:{any_of(AUXILIARIES, ADVERBS)}(?:n['’]t)? )*[a-z]+ (?:{any_of(PREPOSITIONS)} )?"
    r"(?:(?:him|them|it|these|those)\b(?!-| to\b)|her\W*$)"
)
_NOT_CONTENT = words(
    "a an the and but so yet or if when while after before since as in on at by for of now then also however "
    "meanwhile still well yes no all some most many because that there is was first lot lots much none"
)

# What is measured of some place or body, and means nothing until that is named.
_MEASURES = words(
    """unemployment employment joblessness inflation growth gdp economy output production productivity exports imports
    deficit debt borrowing spending budget funding investment tax taxes wages wage pay salaries income incomes earnings
    profit profits revenue revenues sales turnover losses shares stock stocks dividend margins costs prices price rents
    rent bills fares fees rates rate crime murders murder homicides burglaries shootings violence arrests immigration
    migration crossings applications population poverty homelessness turnout attendance enrolment enrollment cases
    deaths infections admissions casualties toll waiting emissions demand orders jobs vacancies numbers number figure
    figures total index support approval ratings confidence expectancy temperatures rainfall traffic premiums
    burglary robbery robberies theft thefts fraud assaults stabbings suicides overdoses obesity births margin
    evictions repossessions bankruptcies insolvencies redundancies layoffs closures complaints convictions deportations
    arrivals bookings deliveries shipments subscriptions donations contributions pensions benefits subsidies tariffs
    harvest yields reserves ridership membership literacy inequality pollution
    absences exclusions vaccinations hospitalisations hospitalizations accidents fatalities lending savings backlog
    staffing headcount workforce tourism construction manufacturing shoplifting uptake coverage times lists"""
)
_CHANGES = words(
    """up down higher lower highest lowest record rising falling growing soaring rise rises risen fall falls fallen
    grown doubled tripled high low percent"""
)
# "The deal" is some deal that the document has told of.
_PARTICULARS = words(
    """deal move plan plans proposal proposals decision announcement agreement contract offer bid merger scheme project
    programme program policy measure measures changes case trial court inquiry investigation survey poll results attack
    incident accident crash fire blast explosion strike protest meeting talks vote election campaign match game team
    group party bank agency board committee department ministry hospital school factory plant site area region town
    man woman boy girl pair couple driver money service system device product problem issue dispute band singer actor
    album film show book video photo player coach manager union airline retailer charity university hotel building
    road bridge vaccine drug app website fund budget ban tax rule order ruling verdict judge jury officer army"""
)
# There is only one of each, so they place a claim as a name does.
_UNIQUE = words(
    """earth moon sun world worldwide global globally planet universe human humans humanity mankind pandemic covid
    coronavirus holocaust internet dinosaurs"""
)
_MODIFIERS = words(
    """net gross annual quarterly monthly average overall operating pre-tax underlying like-for-like retail consumer
    house home food fuel energy gas petrol interest youth child violent knife gun real public private national local
    new life death last next other hospital school university college prison police army rail train bus road air
    passenger tourist visitor voter student teacher nurse doctor ambulance asylum border drug alcohol cancer measles
    infant maternal adult female male rural urban domestic foreign industrial factory farm crop wheat rice maize oil
    coal steel electricity water carbon car vehicle property mortgage rental grocery bread milk egg fish minimum median
    weekly hourly household family business corporate corporation council federal state military defence defense
    health education welfare pension export import trade online advertising ticket group core headline economic
    copper gold iron lithium sugar coffee cocoa cotton timber beef dairy diesel cement smartphone cinema
    museum library teenage pupil graduate first-time seasonal wholesale producer jobless
    first-quarter second-quarter third-quarter fourth-quarter full-year half-year long-term"""
)
# Their pay and their numbers differ from place to place.
_WORKERS = words("police officers workers staff doctors nurses teachers farmers pensioners families households pupils")
_COMMON = FUNCTION_WORDS | NUMBERS | _WORKERS | _MEASURES | _PARTICULARS | _MODIFIERS | _ASPECTS
_COMMON |= words(
    """more most many several all nearly almost fewer less people police officials officers ministers workers staff
    voters children women men families students patients doctors nurses teachers analysts hospitals schools businesses
    companies firms protesters troops soldiers residents housing earlier later meanwhile however everyone nobody maybe
    first well around"""
)
_ROUGHLY = r"(?:about|around|nearly|almost|only|just|over|some|at least|up to|(?:more|fewer|less) than) "
_AMOUNT = rf"(?:a (?:third|quarter|fifth)|\d[\d,.]*%?|{any_of(NUMBERS)})"
_COUNT = re.compile(
    rf"(?i)(?:{_ROUGHLY}){{1,2}}{_AMOUNT} |{_AMOUNT}(?: per ?cent| thirds| quarters)? (?:of|in|out of|million) "
    r"|\d+,\d{3} "
)
_NO_NAMES = frozenset([*MONTHS, *WEEKDAYS, *"I GDP GMT CEO TV Q1 Q2 Q3 Q4 CPI VAT ICU MPs Christmas Easter".split()])


def needs_context(claim: str) -> bool:
    """True for "He won", "We cut taxes", "It rained yesterday", "The president lied" and "Unemployment is 4%"."""
    return _points_outside(_without_idle_pronouns(claim)) or _is_a_heading(claim) or _is_unplaced(claim)


def _is_a_heading(claim: str) -> bool:
    """ "On raising fares" and "On whether fares rose" only name a matter."""
    if not (heading := _HEADING.match(claim)):
        return False
    plain = [word for word in claim.split() if word.islower()]
    return bool(heading[1]) or (AUXILIARIES.isdisjoint(plain) and not is_clause(" ".join(plain)))


def _without_idle_pronouns(claim: str) -> str:
    if speaker := _NAMED_QUOTATION.match(claim):
        return speaker[0]
    if _ANYONE.match(claim) and not any(map(is_past, claim.split()[:4])):
        claim = re.sub(r"\byour?\b", "one", claim)
    return _POINTING_NOWHERE.sub("", _CLEFT.sub(r"\1", claim))


def _points_outside(claim: str) -> bool:
    ending = max(len(claim) - MAX_ENDING_CHARACTERS, 0)
    if _LEANING_END.search(claim, ending) or (_ENDS_IN_THAT.search(claim, ending) and ", but " not in claim):
        return True
    if _LEANING_START.match(claim) or _LEANING_WORD.search(claim) or _LOOSE_OBJECT.match(claim):
        return True
    if _NAMED_NEXT.match(claim):
        return False
    if (found := _UNLESS_NAMED.search(claim)) and not _has_antecedent(claim, found):
        return True
    return bool((found := _UNLESS_PRECEDED.search(claim)) and not _before(claim, found))


def _has_antecedent(claim: str, found: re.Match[str]) -> bool:
    earlier = _before(claim, found)
    names = [word for word in earlier if word[0].isupper()]
    if names and claim.startswith(first := names[0]):
        # Any first word has a capital: "Remittances are a tenth of the country's income".
        is_no_place = _OF_THE_PLACE.match(claim, found.start()) and _is_bare_plural([first]) and not is_place(first)
        names = names[1:] if _is_common(first) or is_no_place else names
    if found[0] in ("this", "these", "here"):  # "Dutch bakers fill this street" names no street
        names = [name for name in names if not _NATIONALITY.search(name)]
    return "who" in earlier or bool(names)


def _before(claim: str, found: re.Match[str]) -> list[str]:
    earlier = WORD.findall(claim, 0, found.start())
    return [word for word in earlier if word.lower() not in _NOT_CONTENT and not word[0].isdigit()]


def _is_unplaced(claim: str) -> bool:
    """Whether it tells of a particular event or figure, and names nothing. "Smoking causes cancer" needs no name."""
    found = WORD.findall(claim.lower() if claim.isupper() else claim)
    if _opens_with_a_particular(found):
        return True
    if not found or _names_something(found):
        return False
    found = [word.lower() for word in found]
    verb = next((place for place, word in enumerate(found) if place and _is_finite(word, found[place - 1])), len(found))
    subject, predicate = found[:verb], found[verb:]
    is_general = "countries" in predicate
    has_figure = any(word in NUMBERS or word[0].isdigit() for word in found)
    happened = any(is_past(word) or word in ("was", "were", "had", "will") for word in predicate[:1]) or (
        predicate[:1] in (["has"], ["have"]) and any(is_past(word) or word == "been" for word in predicate[1:3])
    )
    if (
        not _MEASURES.isdisjoint(subject)
        and not is_general
        and (has_figure or happened or not _CHANGES.isdisjoint(found))
    ):
        return True
    if not _WORKERS.isdisjoint(subject) and (has_figure or "than" in predicate):
        return True
    if subject[0] == "the" and (not _PARTICULARS.isdisjoint(subject[1:3]) or _is_bare_plural(subject[1:])):
        return True
    if subject[0] in ("a", "an") and happened and not _PARTICULARS.isdisjoint(subject):
        return True
    # A share or a count is of some population: "One in five children lives in poverty".
    if _COUNT.match(claim):
        return True
    return happened and (has_figure or subject[0] not in DETERMINERS | PREPOSITIONS | CONJUNCTIONS)


def _opens_with_a_particular(found: list[str]) -> bool:
    """ "The band has toured Japan" does not say which band, whatever else it names."""
    if len(found) < 3 or found[0] != "The":
        return False
    noun, verb = found[1:3]
    adds_to_the_last = (
        noun.islower() and noun not in _UNIQUE and "also" in found[2:4] and verb in AUXILIARIES | {"also"}
    )
    return adds_to_the_last or (noun in _PARTICULARS and _is_finite(verb, noun))


def _is_bare_plural(phrase: list[str]) -> bool:
    """ "The companies" are some that the document has told of. "The moons of a planet" need not be."""
    return len(phrase) == 1 and bool(re.search("[^sui]s$", phrase[0])) and not re.fullmatch(_BODY, phrase[0])


def _is_finite(word: str, before: str) -> bool:
    return word in AUXILIARIES or (is_verb(word) and word not in _MEASURES and before not in DETERMINERS | PREPOSITIONS)


def _is_common(word: str) -> bool:
    stem = re.split("['’]", word)[0]
    is_acronym = stem in ("US", "WHO")
    return not is_acronym and (stem.lower() in _COMMON or word[0].isdigit() or word.endswith(("ally", "ntly", "tely")))


def _names_something(found: list[str]) -> bool:
    """A first word that is not known to be a common one may be a name."""
    first, second = (*found, "")[:2]
    # Films and shows take common words for their titles: "Always premiered in 1989".
    is_title = first.lower() in ADVERBS | _MODIFIERS and (second in AUXILIARIES or is_past(second))
    if is_title or not _is_common(first):
        return True
    capitalised = any(not word.islower() and word[0].isalpha() and word not in _NO_NAMES for word in found[1:])
    return capitalised or any(word.lower() in _UNIQUE or (word != "us" and is_place(word)) for word in found)
