"""A Wikipedia article's text without its reference list, whose headlines would read as statements of fact.

In a search dump nothing marks where the list begins: headings and line breaks are gone.
"""

import re
from itertools import pairwise

from claimdesk.language.sentences import sentence_spans

# A citation may quote a few sentences of the work, so one outweighs that many sentences of prose.
CITATION_WEIGHT = 3

_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_DAY = rf"(?:\d\d? )?(?:[A-Z][a-z]+ )?(?:\d\d?, )?{_YEAR}(?:-\d\d-\d\d)?"
_CITATION = re.compile(
    rf"""(?:[Rr]etrieved|[Aa]ccessed|^Archived)(?:[ ]on)?[ ](?-x:{_DAY})
    | Archived[ ](?:from[ ]the[ ]original|copy) | at[ ]the[ ]Wayback[ ]Machine | CS1[ ]maint | \{{\{{cite[ ]
    | (?:ISBN|ISSN|PMID|OCLC|JSTOR|S2CID)[ ]\d | doi:10\. | \(PDF\)
    | (?:^|,[ ])pp?\.[ ]?\d+(?:[-–]\d+)?\.?$
    | ^Official[ ]web[ ]?site | Wikimedia[ ]Commons[ ]has
    | (?:Consultado[ ]e[lm]|[Cc]onsulté[ ]le|[Aa]bgerufen[ ]am)[ ]\d | lire[ ]en[ ]ligne
    | Archivado[ ]desde | Arquivado[ ]do[ ]original | [Aa]rchiviert[ ]vom
    """,
    re.VERBOSE,
)
_DATED = re.compile(rf"\({_DAY}\)(?: \[[^\]]*\])?\.$")
_QUOTED = re.compile(r'["“«][^"“”«»]+["”»]')
_HEADLINE = re.compile(rf"{_QUOTED.pattern}(?: \([\w ]+\))?\.")
# A footnote's mark would hide the end of its sentence, and be read as a figure. Some end in a zero-width space.
_MARK = re.compile(
    r"\[(?:\d{1,4}|update|[a-z]+ (?:source )?needed|failed verification|(?:by )?wh[a-z]+\?|cita requerida)\]|\u200b"
)
_WORDS_OF_PROSE = frozenset("is are was were has had died He She It They".split())


def without_marks(text: str) -> str:
    """Without the marks of footnotes and of editors' doubts: "[12]", "[citation needed]"."""
    return _MARK.sub("", text)


def without_citations(text: str) -> str:
    """Cut where what follows is most heavily citations, and drop the fragments that lead up to them."""
    spans = list(sentence_spans(text))
    weights = [_weight(*pair) for pair in pairwise(["", *(text[start:end] for start, end in spans)])]
    kept, best, balance = len(weights), 0, 0
    for index in reversed(range(1, len(weights))):
        balance += weights[index]
        if balance > 0 and balance >= best:
            kept, best = index, balance
    return text[: spans[kept - 1][1]] if best else text


def _weight(before: str, sentence: str) -> int:
    """Above 0 for part of a citation, below 0 for prose, and 0 for a fragment such as a publisher's name."""
    follows_a_byline = _DATED.search(before) and not _is_prose(before)
    if _CITATION.search(sentence):
        return CITATION_WEIGHT
    if _HEADLINE.fullmatch(sentence) or follows_a_byline:
        return 1
    return -1 if _is_prose(sentence) else 0


def _is_prose(sentence: str) -> bool:
    words = _QUOTED.sub("", sentence).split()
    if not _WORDS_OF_PROSE.isdisjoint(words):
        return True
    # The titles under "See also" have no full stops, so they run on into the first headline.
    in_lower_case = sum(word.islower() for word in words)
    return not sentence.endswith('".') and in_lower_case >= max(2, len(words) / 4)
