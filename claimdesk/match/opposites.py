"""The words that turn a claim round: a negation, or one of a pair such as "rose" and "fell"."""

import re
from collections.abc import Iterator

_PAIRS = [
    (
        r"r[oi]se[ns]?|rising|increas\w+|gr[eo]w(?:n|s|ing)?|climb\w*|jump\w*|soar\w*|surg(?:e[ds]?|ing)|rais\w+|up",
        r"f[ae]ll(?:en|s|ing)?|decreas\w+|declin\w+|drop\w*|shr[aui]nk\w*|plung\w+|plummet\w*|cuts?|reduc\w+"
        r"|lower(?:s|ed|ing)|down",
    ),
    (r"more|higher|larger|bigger|greater|above", r"less|fewer|lower|smaller|below"),
    (r"most|highest|largest|biggest", r"least|fewest|lowest|smallest"),
    (r"better|best|improv\w+", r"worse|worst|worsen\w+"),
    (r"wins?|won|gain(?:s|ed)?|creat(?:es?|ed)", r"los(?:es?|t)|destroy(?:s|ed)?"),
    (r"caus(?:es?|ed)|spreads?", r"prevent(?:s|ed)?|cur(?:es?|ed)|stop(?:s|ped)?"),
    (
        r"approv(?:es?|ed)|pass(?:es|ed)?|sign(?:s|ed)|allow(?:s|ed)?|legali[sz]e[ds]?|support(?:s|ed)?|back(?:s|ed)",
        r"reject(?:s|ed)?|block(?:s|ed)?|veto(?:es|ed)?|ban(?:s|ned)?|outlaw(?:s|ed)?|oppos(?:es?|ed)",
    ),
    (r"for|in favou?r of", r"against"),
    (r"safe|harmless", r"unsafe|dangerous|harmful|deadly"),
    (r"true|real|genuine|authentic", r"false|fake|untrue"),
    (r"legal|lawful", r"illegal|unlawful"),
    (r"effective", r"ineffective|useless"),
    (r"open(?:s|ed)?", r"clos(?:es?|ed)|shut"),
    (r"alive|survived", r"dead|died"),
    (r"guilty|convicted", r"innocent|acquitted|cleared"),
    (r"confirm(?:s|ed)?|admit(?:s|ted)?", r"den(?:y|ies|ied)"),
    (r"before", r"after"),
]
_SIDES = [tuple(re.compile(rf"\b(?:{side})\b", re.IGNORECASE) for side in pair) for pair in _PAIRS]
_NEGATION = re.compile(r"\b(?:not|no|never|none|nobody|nothing|neither|cannot|without)\b|\b\w+n['’]t\b", re.IGNORECASE)
_NEGATIVE = re.compile(
    r"\b(?:ban(?:s|ned)?\b|outlaw|illegal|fake|hoax|staged|myth|scrap|abolish"
    r"|withdr[ae]w|cancel|stop|refus|fail|lie[ds]\b)",
    re.IGNORECASE,
)
_AFFIRMED = {"not": "", "no": "", "never": "", "none": "some", "nobody": "somebody", "nothing": "something"}
_AFFIRMED |= {"neither": "either", "cannot": "can", "without": "with", "can't": "can", "won't": "will", "ain't": "is"}


def opposed_words(claim: str, other: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Each word of the claim whose opposite the other has in its place, with that opposite."""
    for first, second in _SIDES:
        for own, opposite in ((first, second), (second, first)):
            if not own.search(other) and not opposite.search(claim):
                word, counterpart = own.search(claim), opposite.search(other)
                if word and counterpart:
                    yield word, counterpart


def differ_in_negation(claim: str, other: str) -> bool:
    return len(_NEGATION.findall(claim)) != len(_NEGATION.findall(other))


def are_opposed(claim: str, other: str) -> bool:
    """Whether an odd number of words set two alike claims against each other. "Not legal" is "illegal" or "banned"."""
    turns = len(list(opposed_words(claim, other)))
    if differ_in_negation(claim, other):
        plainer, negated = sorted((claim, other), key=lambda text: len(_NEGATION.findall(text)))
        negates_otherwise = _NEGATIVE.search(plainer) and not _NEGATIVE.search(negated)
        turns += bool(turns or not negates_otherwise)
    return turns % 2 == 1


def turned_round(claim: str, other: str) -> Iterator[tuple[str, str]]:
    """The two claims, each time with one word changed that sets them against each other."""
    for word, counterpart in opposed_words(claim, other):
        yield _replaced(word, counterpart[0]), other
    more_negations = len(_NEGATION.findall(claim)) - len(_NEGATION.findall(other))
    if more_negations > 0:
        yield from ((_affirmed(negation), other) for negation in _NEGATION.finditer(claim))
    if more_negations < 0:
        yield from ((claim, _affirmed(negation)) for negation in _NEGATION.finditer(other))


def _affirmed(negation: re.Match[str]) -> str:
    word = negation[0].lower().replace("’", "'")
    return _replaced(negation, _AFFIRMED.get(word, word.removesuffix("n't")))


def _replaced(word: re.Match[str], by: str) -> str:
    return " ".join(f"{word.string[: word.start()]}{by}{word.string[word.end() :]}".split())
