"""Lines that a PDF, an e-mail or a picture broke in mid-sentence. Those of a post often stand alone."""

import re

from claimdesk.language.sentences import MIN_WRAPPED_LINE
from claimdesk.language.words import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, words

# A longer line is a whole paragraph.
MAX_WRAPPED_LINE = 130
# A wrapped line is at least this share of the longest beside it.
FULL_SHARE = 0.75
# A newspaper's column is as narrow as prose gets.
MIN_COLUMN_LINE = 40
# The words on a picture come in lines of no more than this.
MAX_PICTURE_LINE = 35

_ENDED = re.compile(r"""[.!?…:]["'”’)\]]*$""")
_ITEM = re.compile(r"[•·▪►→*#@]|[-–—] |\d{1,2}[.)] |https?://|[^\w\"'“‘($£€₹-]")
_DANGLING = PREPOSITIONS | AUXILIARIES | (DETERMINERS - {"this", "her", "no"}) | words("and or but which who")
# After these a hyphen belongs to the word.
_PREFIXES = words("anti non self ex well half all cross full high long low short far year so")


def ends_sentence(line: str) -> bool:
    return bool(_ENDED.search(line[-8:]))


def runs_on(line: str, following: str, width: int, *, timed: bool) -> bool:
    """Whether a sentence goes on in the next line.

    `width` is that of their paragraph, or 0 if it is no prose. `timed` lines are captions, which break anywhere.
    """
    if ends_sentence(line) or _ITEM.match(following) or not (line[-1].isalnum() or line[-1] in ",;%-–—\xad)\"”'’"):
        return False
    last, first = line.rsplit(maxsplit=1)[-1], following.split(maxsplit=1)[0]
    if last[0] in "#@" or "://" in last:
        return False
    if first.istitle() and first.lower().rstrip(",") in FUNCTION_WORDS:
        return False
    if last.lower() in _DANGLING or line[-1] in ",-\xad":
        return True
    if following[0].islower():
        return timed or not line.islower() or len(line) >= MIN_WRAPPED_LINE or width > 0
    if line.isupper() and following.isupper():
        return max(len(line), len(following)) <= MAX_PICTURE_LINE
    return 0 < FULL_SHARE * width <= len(line) <= MAX_WRAPPED_LINE and not line.istitle()


def prose_width(paragraph: list[str]) -> int:
    """The length of its longest line, if it has the full stops of prose and the lines of a page. Otherwise 0."""
    width = max(map(len, paragraph))
    stops_inside = any(re.search(r"[a-z\d]{2}[.!?] [A-Z]", line) for line in paragraph)
    is_prose = stops_inside or (ends_sentence(paragraph[-1]) and width >= MIN_COLUMN_LINE)
    return width if is_prose and width <= MAX_WRAPPED_LINE else 0


def joint(line: str, following: str) -> tuple[int, str]:
    """How many characters to take off the end of a line that runs on, and what to put between it and the next."""
    if not re.search(r"[^\W_][-\xad]$", line[-2:]):
        return 0, " "
    stem = line.rsplit(maxsplit=1)[-1][:-1]
    compound = stem.lower() in _PREFIXES or not stem.isalpha() or (not following[0].islower() and not line.isupper())
    return (0 if compound and line[-1] == "-" else 1), ""
