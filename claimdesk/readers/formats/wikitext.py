"""Wikitext as sentences. One that lost a template's value is left out, since it may now say something else."""

import calendar
import re
from collections.abc import Callable
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from claimdesk.language.sentences import split_sentences
from claimdesk.text import storable

# The parser reads on to the end of the page for each mark that is never closed.
MAX_UNCLOSED_MARKS = 200

_LOST = "\ue000"
_SECTION = "\ue001"

REFERENCE = r"<ref\b[^<>]*/>|<ref\b[^<>]*>[^<]*+(?>(?:<(?!/?ref\b)[^<]*+)*)</ref\s*>"
_UNSEEN = re.compile(rf"<!--.*?(?:-->|\Z)|{REFERENCE}", re.DOTALL)
# Here and below, in the languages that get verdicts.
_APPARATUS = re.compile(
    r"^== *(?:References|Notes|Footnotes|Citations|(?:Notes|References|Sources) and (?:notes|references|sources)"
    r"|See also|Related pages|External links|Other websites|Further reading|Bibliography"
    r"|Referencias|Notas|Véase también|Enlaces externos|Bibliografía|Referências|Ver também|Ligações externas"
    r"|Notes et références|Références|Voir aussi|Liens externes|Annexes"
    r"|Einzelnachweise|Anmerkungen|Siehe auch|Literatur|Weblinks) *==",
    re.MULTILINE | re.IGNORECASE,
)
_BEFORE_HEADING = re.compile(r"^(?===)", re.MULTILINE)
_OPENING_TAG = re.compile(r"<(?!br\b|hr\b)[a-z]", re.IGNORECASE)
_NOT_PROSE = frozenset({"ref", "references", "table", "gallery", "timeline", "imagemap", "syntaxhighlight", "pre"})
_NOT_A_PAGE = re.compile(
    r"\s*(?:file|image[nm]?|category|archivo|arquivo|ficheiro|categor[ií]a|fichier|catégorie|datei|bild|kategorie"
    r"|[a-z]{2,3}(?:-[a-z]+)*):(?! )",
    re.IGNORECASE,
)
# Templates that add nothing to what a sentence states.
_ASIDE = re.compile(
    r"(?:cit(?:e|ation)|cn|fact|sfn|harv|efn|ref|rp?$|note|ipa|respell|pronunciation|pron|audio|listen|anchor"
    r"|clarify|when|who|by whom|which|dubious|dead link|page needed|update|better source|flagicon|#tag:ref)"
)
_SIGNS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'": "'", "'s": "'s"}
_RANGE_WORDS = frozenset({"to", "-", "–", "and", "or", "by", "x", "to(-)"})
_LEFTOVERS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"'{2,}|__[A-Z]+__|^[*#:; ]+", ""),
        (r"[^\S\n]+", " "),
        (r"\([ ,;]+", "("),
        (r"[ ,;]+\)", ")"),
        (r" ?\(\)| (?=[,.;] )", ""),
    ]
]


def sentences(wikitext: str) -> tuple[list[str], int]:
    """The page's sentences, and how many of them are its introduction. A page of broken markup has none."""
    if is_broken(wikitext):
        return [], 0
    text = _plain(mwparserfromhell.parse(_body(wikitext), skip_style_tags=True))
    # Templates that stand alone on a line are boxes, and those that follow a full stop are footnotes.
    text = re.sub(rf"^[ {_LOST}]+$|(?<=[a-z)\]]{{2}}[.!?]){_LOST}+", "", text, flags=re.MULTILINE)
    for pattern, replacement in _LEFTOVERS:
        text = pattern.sub(replacement, text)
    lead, rest = (
        [sentence for sentence in split_sentences(part.replace(_SECTION, "")) if _is_whole(sentence)]
        for part in text.partition(_SECTION)[::2]
    )
    return lead + rest, len(lead)


def is_broken(wikitext: str) -> bool:
    unclosed = [wikitext.count(one) - wikitext.count(other) for one, other in ("{}", "[]")]
    unclosed.append(len(_OPENING_TAG.findall(wikitext)) - wikitext.count("</") - wikitext.count("/>"))
    return max(unclosed) > MAX_UNCLOSED_MARKS


def last_section(wikitext: str) -> list[str]:
    """The sentences of the last section that has any. The rest of the page is not parsed."""
    sections = reversed(_BEFORE_HEADING.split(_body(wikitext)))
    return next(filter(None, (sentences(section)[0] for section in sections)), [])


def before_apparatus(text: str) -> str:
    """Up to the heading of its references or its links."""
    return _APPARATUS.split(text, maxsplit=1)[0]


def _body(wikitext: str) -> str:
    return before_apparatus(_UNSEEN.sub("", wikitext))


def _is_whole(sentence: str) -> bool:
    return not any(mark in sentence for mark in (_LOST, "{{", "}}", "[[", "]]", "|"))


def _plain(code: Any) -> str:
    return "".join(map(_node, code.nodes)) if code else ""


def _node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return str(node.value)
        case nodes.HTMLEntity():
            return storable(node.normalize())
        case nodes.Heading():
            return f"\n{_SECTION}\n"
        case nodes.Wikilink():
            return "" if _NOT_A_PAGE.match(str(node.title)) else _plain(node.text or node.title)
        case nodes.ExternalLink():
            return _plain(node.title)
        case nodes.Template():
            return _template(node)
        case nodes.Tag():
            return _tag(node)
    return ""


def _tag(tag: nodes.Tag) -> str:
    name = str(tag.tag).lower()
    if name in ("math", "chem", "score"):
        return _LOST
    if name == "sup":  # or 10<sup>6</sup> would become 106
        return f"^{_plain(tag.contents)}"
    return " " if name == "br" else "" if name in _NOT_PROSE else _plain(tag.contents)


def _template(template: nodes.Template) -> str:
    name = str(template.name).strip().lower().replace("_", " ")
    if name in _SIGNS or _ASIDE.match(name):
        return _SIGNS.get(name, "")
    render = _VALUES.get("lang" if name.startswith("lang-") else name)
    if render is None:
        return _LOST
    try:
        return render([_plain(given.value).strip() for given in template.params if not given.showkey]) or _LOST
    except (IndexError, ValueError):
        return _LOST


def _measure(values: list[str]) -> str:
    if values[1] in _RANGE_WORDS:
        return " ".join(values[:4]).replace("(-)", "")
    in_two_units = len(values) > 3 and values[2][:1].isdigit()
    return " ".join(values[: 4 if in_two_units else 2])


def _date(values: list[str]) -> str:
    year, month, day = [*values[:3], "", ""][:3]
    return f"{day.lstrip('0')} {calendar.month_name[int(month or 0)]} {year}".strip()


_VALUES: dict[str, Callable[[list[str]], str]] = {
    **dict.fromkeys(["convert", "cvt"], _measure),
    **dict.fromkeys(["lang", "transl", "nowrap", "nobr", "small", "smallcaps"], lambda values: values[-1]),
    **dict.fromkeys(["birth date", "birth date and age", "death date", "death date and age", "start date"], _date),
    "as of": lambda values: f"As of {_date(values)}" if values else "",
    "circa": lambda values: " ".join(["c.", *values[:1]]),
}
