"""When two wordings are one claim. Stored keys rest on this, so a change needs a migration."""

import re

from claimdesk.text import canonical

EMOJI = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u23e9-\u23fa\u203c\ufe0f\u200d\u20e3\U000e0020-\U000e007f]"

_EMOJI = re.compile(EMOJI)
_CLOSING = ".!?…,;: "
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# In lower case these are other words.
_ACRONYMS = "US|WHO|IT|AIDS|ICE|SAD|ADD|MAD|SWIFT|CARES|ACT|SAT|PIN|RAM|LED"
_CASED_ANYWHERE = r"(?<=\d) ?(?:[mM](?:Wh?|Hz|J|Pa|V|Sv)|[kKMGT][bB](?:ps)?)\b"
_CASED = re.compile(rf"(\b(?:{_ACRONYMS})\b|(?<= )(?:Turkey|Polish)\b|{_CASED_ANYWHERE})")
# Where every letter is a capital, only "THE" tells "THE US" from "TOLD US".
_CASED_IN_CAPITALS = re.compile(rf"((?<=THE )(?:US|WHO)\b|{_CASED_ANYWHERE})")


def comparable(claim: str) -> str:
    """The claim without emoji or closing punctuation, and in lower case except where case carries meaning."""
    wording = canonical(_EMOJI.sub(" ", claim)).translate(_STRAIGHT_QUOTES).rstrip(_CLOSING)
    parts = (_CASED_IN_CAPITALS if wording.isupper() else _CASED).split(wording)
    return "".join(part if number % 2 else part.casefold() for number, part in enumerate(parts))
