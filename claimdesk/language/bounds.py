"""Puts each bound as words before its figure: "exceeds 40" becomes "is more than 40", and "40+" "at least 40"."""

import re

from claimdesk.language.quantities import Bound, Quantity, quantities

# Far enough back for "does not surpass".
MAX_LEAD = 40

_SIGNS = {">": "more than", "≥": "at least", "<": "less than", "≤": "at most", "~": "about", "≈": "about"}
_SIGN = re.compile(rf"(?<![\w>=-])([{''.join(_SIGNS)}]) ?$")
_AUXILIARY = r"(?P<do>does|do|did)(?: not|n['’]t) |(?P<have>(?:has|have|had)(?:n['’]t)? (?:\w+ )?)|(?P<modal>to |will )"
# "The top 100" has no verb, and "passed 5 laws" no bound.
_STEM = r"exceed|surpass|approach|top(?! )|(?:pass|cross|breach)(?=\w* the )"
_VERB = re.compile(rf"\b(?:{_AUXILIARY})?(?P<stem>{_STEM})(?P<ending>e?s|p?ed|) (?P<article>the )?$")
_MARK = re.compile(r"[ -](?:mark|barrier|threshold|milestone)\b")
_NEGATED = {"does": "is not", "do": "are not", "did": "was not"}
_TAILS = {
    "at least": r"(?:\+(?! ?\d)|-plus\b)|(?P<counted>(?: [a-z]+){,2}?) or (?:more|above|higher|over|older)\b(?! than)",
    "at most": r"(?P<counted>(?: [a-z]+){,2}?) or (?:less|fewer|below|lower|under|younger)\b(?! than)",
    "about": r"(?P<counted>(?: [a-z]+){,2}?) or (?:so|thereabouts)\b",
}


def with_plain_bounds(text: str) -> str:
    for quantity in reversed(quantities(text)):
        if quantity.bound in (Bound.EXACTLY, Bound.ABOUT):
            text = _reworded(text, quantity)
    return text


def _reworded(text: str, quantity: Quantity) -> str:
    before, after = text[: quantity.start], text[quantity.end :]
    lead = max(len(before) - MAX_LEAD, 0)
    if sign := _SIGN.search(before, lead):
        return f"{before[: sign.start()]}{_SIGNS[sign[1]]} {quantity.text}{after}"
    mark = _MARK.match(after)
    if (verb := _VERB.search(before, lead)) and bool(verb["article"]) == bool(mark):
        bound = "nearly" if verb["stem"] == "approach" else "more than"
        return f"{before[: verb.start()]}{_to_be(verb)} {bound} {quantity.text}{after[mark.end() if mark else 0 :]}"
    for bound, pattern in _TAILS.items():
        if tail := re.match(pattern, after):
            return f"{before}{bound} {quantity.text}{tail['counted'] or ''}{after[tail.end() :]}"
    return text


def _to_be(verb: re.Match[str]) -> str:
    """In the tense of that verb."""
    if verb["do"]:
        return _NEGATED[verb["do"]]
    if verb["have"]:
        return f"{verb['have']}been"
    if verb["modal"]:
        return f"{verb['modal']}be"
    return "was" if verb["ending"].endswith("ed") else "is" if verb["ending"] else "are"
