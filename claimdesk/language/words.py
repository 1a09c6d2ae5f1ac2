"""English word classes, as far as the rules for claims need them."""

import re
from itertools import groupby
from operator import itemgetter


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def any_of(*classes: frozenset[str]) -> str:
    """A pattern for any word of these classes, longest first. Grouped by first letter, it fails sooner."""
    listed = sorted(frozenset().union(*classes), key=lambda word: (word[0], -len(word), word))
    groups = (f"{first}(?:{'|'.join(word[1:] for word in group)})" for first, group in groupby(listed, itemgetter(0)))
    return f"(?:{'|'.join(groups)})"


DETERMINERS = words("a an the this that these those my your his her its our their each every some any no both another")
PREPOSITIONS = words(
    """of in on at to for from by with about above across after against among around as before behind below between
    despite during into near onto over per since than through towards under until upon via within without"""
)
CONJUNCTIONS = words("and or but nor so yet if when while because although though whether unless where whereas")
PRONOUNS = words("i we you he she it they me us him them there who which what")
MODALS = words("will would can could shall should may might must cannot")
AUXILIARIES = MODALS | words("am is are was were has have had does do did")
ADVERBS = words("not never also always already still just only even once then now often ever ago")
NUMBERS = words(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion trillion dozen dozens hundreds thousands millions billions half"""
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | PRONOUNS | AUXILIARIES | ADVERBS
MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

IRREGULAR_PASTS = words(
    """ate beat became began bet bit blew bought broke brought built came caught chose cost cut dealt drank drew drove
    dug fed fell felt fled flew forbade forgot fought found froze gave got grew heard held hid hit hung hurt kept knew
    laid led left lent let lost made meant met overtook oversaw paid put quit ran read rode rose said sang sank sat saw
    sent set shook shot shrank shut slept slid sold sought spent split spoke spread stole stood struck swam swept swore
    taught thought threw told took tore understood upheld went withdrew woke won wore wrote
    arose bore bred foresaw forgave mistook misled outgrew outsold outspent overcame overpaid overran overspent
    overthrew rebuilt repaid rewrote rang sprang stuck underwent undertook upset withheld"""
)
# Common verbs, in their base form.
VERBS = words(
    """accept account accuse add admit affect agree aim allow announce appear approve argue arrest ask attack back ban
    beat become begin believe belong block boil boost border break bring build burn buy call cancel carry cause change
    charge claim close come confirm contain control cost cover create cure cut damage declare defend deny depend
    destroy die donate double drink drive drop earn eat emit employ end exceed exist expect export face fail fall feel
    fight find fly fund get give go grow harm hate help hide hire hit hold hope import include increase intend invest
    join keep kill know lack launch lead leave lie like live look lose love lower make mean meet need offer open
    operate oppose orbit owe own pass pay plan play prevent produce promise protect prove provide put raise reach
    receive recommend reduce refuse reject release remain remember report represent require respect reveal rise rule
    run save say see seem sell send serve set show sign speak spend spread stand start steal stop suffer support take
    talk teach tell think treat trigger turn understand use visit vote want warn weigh win work write"""
)
_NOT_PASTS = words("red bed need speed seed feed breed greed indeed hundred sacred naked wicked")
_CONTRACTION = re.compile(r"\w+(?:n['’]t|['’](?:re|ve|ll|d|m))|(?:it|he|she|that|there|what|who)['’]s")
WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")


def third_person(verb: str) -> str:
    """The form that follows "she"."""
    if verb.endswith(("s", "sh", "ch", "x", "o")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if verb[-1] == "y" and verb[-2] not in "aeiou" else f"{verb}s"


THIRD_PERSON_VERBS = frozenset(map(third_person, VERBS))


def is_past(word: str) -> bool:
    return word in IRREGULAR_PASTS or (word.endswith("ed") and word.islower() and word not in _NOT_PASTS)


def is_verb(word: str) -> bool:
    """Whether this word, in lower case, may be the verb of a clause."""
    known = word in AUXILIARIES or word in VERBS or word in THIRD_PERSON_VERBS
    return known or is_past(word) or bool(_CONTRACTION.fullmatch(word))
