"""Speaker labels: which of the words that open a line name a speaker, and what that speaker is called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from claimdesk.language.names import PARTICLE, TITLES, is_person, is_place, without_titles
from claimdesk.language.words import FUNCTION_WORDS, words

TIME = r"(?:\d\d?:)?\d\d?:[0-5]\d(?:[.,]\d{1,3})?"
_WORD = r"[^\W\d_a-zß-ÿ][\w.'’-]{0,30}"
_NAME = rf"(?P<name>{_WORD}(?: (?:{_WORD}|#?\d\d?(?!\d|:\d)|{PARTICLE}|of)){{0,5}})"
_NOTE = r"(?: ?[(\[][^()\[\]\n]{1,60}[)\]])"
_ROLE = r"(?:, (?:\([A-Z]\) )?[^:,()\n]{1,60}){0,3}"
_OPENING = r"(?:(?:>>|[-–—]) ?)?(?:\*\*)?[(\[]?"
_DETAILS = rf"(?P<details>{_NOTE}?{_ROLE}{_NOTE}{{0,2}})"
# Otter and Teams write a name and a time, with no colon, on a line of their own.
_CLOSING = rf"(?:(?: {{1,4}}(?:[-–] )?(?P<time>{TIME}))?(?:(?:\*\*)? ?:(?:\*\*)?(?: +|$)|(?(time)$|(?!))))"
_LABEL = re.compile(rf"{_OPENING}{_NAME}[)\]]?{_DETAILS}{_CLOSING}")
# Zoom's saved chat.
_CHAT_LABEL = re.compile(rf"From +{_NAME}(?P<details>{_NOTE}?) +[Tt]o +[A-Z][^:\n]{{1,60}}: *")
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ'’-]*(?: [A-ZÀ-Þ][A-ZÀ-Þ'’-]+){0,3}"
# Datelines, headings and lists take these forms too.
_DOUBTFUL_LABELS = [
    re.compile(rf"{_NAME}{_DETAILS}(?: ?[–—] ?| --? )(?=[A-Z\d\"“])"),
    re.compile(rf"(?P<name>(?:(?:[A-Z][a-z]+\.?|THE) )?{_CAPITALS})(?P<details>{_NOTE}?)\. (?=[A-Z\d])"),
    re.compile(rf"[\[<]{_NAME}(?P<details>)[\]>](?: +|$)"),
    re.compile(rf"(?P<name>{_CAPITALS})(?P<details>{_NOTE}?)$"),
    re.compile(r"(?P<name>[a-z]+(?:[ _]\d\d?)?)(?P<details>): (?=\S)"),
]
# A transcript that lost its line breaks.
NEXT_LABEL = re.compile(rf"(?<=[.?!)\]]) (?=(?:[A-Z]+\. )?{_CAPITALS}{_NOTE}?: )")
# "Warning:" is not a speaker.
_HEADINGS = words(
    """abstract address advisory age agenda alert also analysis announcement attention author background beware bonus
    breaking caption category caution check claim comment conclusion cons contact context correction credit danger
    date deadline debunked definition description developing disclaimer edit editorial email evidence example exclusive
    explained explainer fact facts fake false figure fwd fyi headline hint hoax icymi image important info latest
    list listen live location method methods more myth name nb new news note notice opinion overview participants phone
    photo picture please poll problem pros ps psa quote rating re read reality recall related remember reminder
    report research result results review revealed rumor rumour shocking solution source sources spoiler statement
    status step study subject summary survey table thread time tip title today tonight topic transcript translation
    true truth update updated urgent venue verdict video warning watch website wow sent cc
    action advice case chapter chart clarification detail details discussion feature finding findings flashback
    goal highlight highlights idea insight introduction issue item key lesson link message numbers objective option
    perspective point points reason recap rule section stat stats story takeaway takeaways throwback trivia twist"""
)
_NO_FIRST_NAMES = (FUNCTION_WORDS - {"will", "may"}) | {"said", "says"}
_ON_SCREEN = re.compile(r"(?i)(?:on[- ]?screen(?: text)?|text(?: on screen)?|graphics?|chyron|super|title card)")
_NOBODY = re.compile(r"(?i)(?:unidentified|unknown|audience|crowd|voice|question|answer|all|both|q|a)\b(?!\. \w).*")
_ROLES = re.compile(
    r"(?i)(?:the )?(?:host|moderator|anchor|interviewer|interviewee|guest|reporter|narrator|announcer|caller|presenter"
    r"|chair|president|witness|court|man|woman|speaker|participant)(?:[ _]#?\w\w?)?"
)
# What follows the colon of a title, as in "Captain America: Civil War is a film".
_SUBTITLE = re.compile(r"(?:[A-Z\d][\w'’-]* (?:(?:of|the|and|in|to|a) ){0,2}){2,}|\S+ (?:is|was) an? ")
_SPOKEN = re.compile(r"""["“]|(?:I|We)\b""")


@dataclass(frozen=True, slots=True)
class Label:
    """The opening of a line that may be a speaker's label. `details` are a role, a party or a time.

    One with no colon and no time, or with no capital, is `doubtful`.
    """

    name: str
    details: str
    length: int
    rest: str
    doubtful: bool

    @property
    def on_screen(self) -> bool:
        return bool(_ON_SCREEN.fullmatch(self.name))


def label_of(line: str) -> Label | None:
    forms = [_CHAT_LABEL, _LABEL, *_DOUBTFUL_LABELS] if ":" in line else _DOUBTFUL_LABELS
    if not (found := next(filter(None, (form.match(line) for form in forms)), None)):
        return None
    details = found["details"] + (found.groupdict().get("time") or "")
    label = Label(found["name"], details, found.end(), line[found.end() :], doubtful=found.re in _DOUBTFUL_LABELS)
    if found.re is _CHAT_LABEL and not ("Everyone" in found[0] or is_person(label.name)):
        return None
    parts = label.name.lower().split()
    if label.on_screen or _NOBODY.fullmatch(label.name) or is_role(label.name):
        return label
    is_clause = re.search(r"\b[a-z]+ [a-z]+ [a-z]+ [a-z]+|\b(?:said|says|is|was|you|we|I)\b", details.split("(")[0])
    opens_phrase = parts[0] in _NO_FIRST_NAMES
    return None if is_clause or opens_phrase or not _HEADINGS.isdisjoint((parts[0], parts[-1])) else label


def is_role(speaker: str) -> bool:
    """Whether this says what a speaker is, as "Moderator" and "Speaker 2" do, and not who."""
    return bool(_ROLES.fullmatch(speaker))


def speakers(labels: Sequence[Label], lines: int, text: str, *, recorded: bool) -> dict[str, str | None]:
    """The labels that are speakers', each with the speaker's name if it gives one.

    `lines` counts the lines of `text` that are not blank. `recorded` says that it is known to be a transcript.
    """
    labels = _likely(labels, lines)
    counts = Counter(label.name for label in labels)
    sentences = any(not label.rest or label.rest.count(" ") > 3 or label.rest[-1] in ".?!" for label in labels)
    alternating = len(labels) > 1 and 2 * len(labels) >= lines and sentences
    dialogue = recorded or alternating or (len(counts) > 1 and max(counts.values()) > 1 and sentences)

    def speaks(label: Label) -> bool:
        if counts[label.name] > 1 and dialogue:
            return True
        if is_place(label.name):
            return False
        return recorded or alternating or (dialogue and label.name.isupper()) or _speaks_alone(label)

    spellings = _spellings(text) if any(name.isupper() for name in counts) else {}
    return _in_full({label.name: _called(label.name, spellings) for label in labels if speaks(label)})


def _likely(labels: Sequence[Label], lines: int) -> list[Label]:
    """Doubtful labels count only where they outnumber the others, and people are seen to take turns."""
    plain = [label for label in labels if not label.doubtful]
    named = [label for label in labels if label.doubtful and _may_name_a_speaker(label.name)]
    names = {label.name for label in named}
    sentences = sum(label.rest.endswith((".", "?", "!")) and not label.rest.isupper() for label in named)
    take_turns = len(names) > 1 and (len(named) > len(names) or 2 * sentences > lines)
    return [*plain, *named] if take_turns and len(named) > len(plain) else plain


def _may_name_a_speaker(name: str) -> bool:
    return not is_place(name) and (name.split()[-1].isupper() or name.islower() or is_person(name) or is_role(name))


def _speaks_alone(label: Label) -> bool:
    """Whether a label is a speaker's with no other turn to show it."""
    if label.on_screen or is_role(label.name) or _NOBODY.fullmatch(label.name) or re.search(TIME, label.details):
        return True
    titled = label.name.lower().split()[0].rstrip(".") in TITLES and label.name.isupper()
    if titled or _SPOKEN.match(label.rest):
        return True
    if label.name.isupper() and not label.rest.isupper():
        return len(label.name) > 3 and not re.search(r"\d|COVID", label.name)
    return is_person(label.name) and not _SUBTITLE.match(label.rest)


def _spellings(text: str) -> dict[str, str]:
    """How the text writes names such as McCain and DeSantis."""
    return {word.upper(): word for word in re.findall(r"\b[A-Z][a-z]{1,2}[A-Z][a-z]+", text)}


def _called(label: str, spellings: dict[str, str]) -> str | None:
    if _NOBODY.fullmatch(label) or _ON_SCREEN.fullmatch(label):
        return None
    if re.sub(r"^(?:The|[A-Z][a-z]{1,3}\.) ", "", label).isupper():
        label = " ".join(spellings.get(word) or _as_name(word) for word in label.split())
    return without_titles(label)


def _as_name(word: str) -> str:
    initials = word.rstrip(".").lower() not in TITLES and (len(word) < 3 or not re.search("[AEIOUYÀ-Þ]", word))
    return word if initials else word.title()


def _in_full(names: dict[str, str | None]) -> dict[str, str | None]:
    """Transcripts give a speaker's whole name once, and then the surname."""
    whole: dict[str, set[str]] = {}
    for name in filter(None, names.values()):
        if " " in name and not is_role(name):
            whole.setdefault(name.rpartition(" ")[2], set()).add(name)
    only = {surname: forms.pop() for surname, forms in whole.items() if len(forms) == 1}
    return {label: name and only.get(name, name) for label, name in names.items()}
