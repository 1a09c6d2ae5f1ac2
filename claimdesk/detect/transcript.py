"""A document as spoken: its words without labels, times and stage directions, and who says each of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimdesk.detect import wrapping
from claimdesk.detect.labels import NEXT_LABEL, TIME, Label, label_of, speakers
from claimdesk.language.editing import Edit, Edited
from claimdesk.language.sentences import Span
from claimdesk.readers.formats import subtitles
from claimdesk.records.documents import Document
from claimdesk.text import canonical, document_text, plain_spaces, storable

MAX_AUTHOR_CHARACTERS = 100

_LINE = re.compile(r"[^\r\n\u2028\u2029]+")
_QUOTE_MARKS = re.compile(r"(?:(?:>|&gt;)(?![\d=]) ?)+")
# Without brackets, "10:30" may be the time of day that a sentence begins with.
_TIMESTAMP = re.compile(
    rf"[\[(](?P<time>{TIME})(?: ?[-–] ?{TIME})?[\])]:? *|(?P<bare>{TIME})(?:(?:,| ?[-–] ?){TIME})?(?: +(?:[-–|] +)?|$)"
)
# What a chat app puts before each message that is copied from it.
_DAY = r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}"
_CLOCK = rf"{TIME} ?[APap][Mm]"
_SENT = re.compile(rf"\[?{_DAY},? (?:{_CLOCK}|{TIME})(?:\]| -) |\[(?:{_CLOCK}|(?:{_CLOCK}|{TIME}), {_DAY})\] ")
_REPOST = re.compile(r"\b(?:RT|QT) (@\w+):? ")
_SOUNDS = (
    "applause|applauding|laughter|laughs|laughing|cross ?talk|inaudible|unintelligible|indistinct|cheers|cheering|music"
    "|booing|boos|chuckles|clears throat|gavel|interruption|beep|bleep|chanting"
    "|sighs|coughs|pause|silence|commercial break|video ?clip|videotape|audio clip|off-mike|ph|sic"
)
_DIRECTION = re.compile(
    rf" ?[\[(](?:(?:[\w-]+ ){{0,3}}(?:{_SOUNDS})(?: [\w:-]+){{0,3}}\.?|{TIME})[\])]| ?\*(?:{_SOUNDS})\*", re.IGNORECASE
)
_MARKED = re.compile(r"[\[(*]")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# Platforms' ids and e-mail addresses name nobody.
_NOT_A_NAME = re.compile(r"^[\W\d_]*$|:|\w@\w|^\[(?:deleted|removed)\]$")


@dataclass(frozen=True, slots=True)
class Turn:
    """One speaker's stretch of a document. It is `labelled` in a transcript, and `quoted` after a ">"."""

    speaker: str | None
    labelled: bool = False
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class _Line:
    """A line's words and their offset, once the marks at its start are taken off."""

    start: int
    text: str
    opens_paragraph: bool
    quoted: bool
    time: str | None
    label: Label | None


class Transcript:
    """`text` has a paragraph on each line. Offsets passed to the methods are offsets in it."""

    def __init__(self, document: Document) -> None:
        text = plain_spaces(document_text(document.text))
        captions = subtitles.pasted(text) or subtitles.Captions(Edited(text), document.cues)
        self._captions = captions.spoken
        # Both are in order of their offsets in the captions' text.
        self._cues = list(captions.cues)
        self._turns: list[tuple[int, Turn]] = []
        lines = list(self._take_turns(_lines(self._captions.text), _author(document.author)))
        self._has_timestamps = len(self._cues) > len(captions.cues)
        self._cues.sort()
        self._spoken = Edited(self._captions.text, self._edits(lines))
        self.text = self._spoken.text

    def source(self, span: Span) -> Span:
        """The place of a span in the document's own text."""
        return self._captions.source(self._spoken.source(span))

    def within(self, source: Span) -> Span:
        """The span of `text` that is left of a passage of the document."""
        return self._spoken.within(self._captions.within(source))

    def turn_at(self, offset: int) -> Turn:
        return self._turns[max(self._last_before(self._turns, offset), 0)][1]

    def cue_at(self, offset: int) -> float | None:
        """The second of the recording at which the cue with this offset begins."""
        place = self._last_before(self._cues, offset)
        return self._cues[place][1] if place >= 0 else None

    def _last_before(self, marks: Sequence[tuple[int, object]], offset: int) -> int:
        start, _ = self._spoken.source((offset, offset))
        return bisect_right(marks, start, key=lambda mark: mark[0]) - 1

    def _take_turns(self, lines: list[_Line], author: str | None) -> Iterator[_Line]:
        """Note each line's turn and time, and yield the lines that are spoken, without their labels."""
        labels = [line.label for line in lines if line.label]
        names = speakers(labels, len(lines), self._captions.text, recorded=bool(self._cues)) if labels else {}
        is_dialogue = sum(label.name in names for label in labels) > 1
        speaking, opens = Turn(None if is_dialogue else author), False
        for number, line in enumerate(lines):
            turn, time = speaking, line.time
            if (label := line.label) and label.name in names:
                turn, time = Turn(names[label.name], labelled=True), time or _time_in(label.details)
                line, opens = replace(line, start=line.start + label.length, text=label.rest), True
                # A lone label inside an article speaks for its own line.
                if not label.on_screen and (is_dialogue or self._cues or number == 0 or not label.rest):
                    speaking = turn
            if line.quoted:
                turn = replace(turn, speaker=turn.speaker if opens else None, quoted=True)
            opens = opens or not self._turns or turn != self._turns[-1][1]
            self._turns.append((line.start, turn))
            if repost := _REPOST.search(line.text):
                speaking = Turn(repost[1])
                self._turns.append((line.start + repost.start(), speaking))
            if time:
                self._cues.append((line.start, subtitles.seconds(time)))
            if line.text and not ((is_dialogue or self._cues) and _ASIDE.fullmatch(line.text)):
                yield replace(line, opens_paragraph=line.opens_paragraph or opens)
                opens = False

    def _edits(self, lines: list[_Line]) -> Iterator[Edit]:
        done, last = 0, ""
        for paragraph in _paragraphs(lines):
            width = wrapping.prose_width([line.text for line in paragraph]) if len(paragraph) > 1 else 0
            for line in paragraph:
                if line is not paragraph[0] and wrapping.runs_on(last, line.text, width, timed=self._has_timestamps):
                    hyphen, between = wrapping.joint(last, line.text)
                    yield Edit(done - hyphen, line.start, between)
                else:
                    yield Edit(done, line.start, "\n\n" if last else "")
                for direction in _DIRECTION.finditer(line.text) if _MARKED.search(line.text) else ():
                    yield Edit(line.start + direction.start(), line.start + direction.end(), "")
                done, last = line.start + len(line.text), line.text
        yield Edit(done, len(self._captions.text), "")


def _lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    done = 0
    for first, last in _line_spans(text):
        if not (words := text[first:last].strip()):
            continue
        start, time = last - len(text[first:last].lstrip()), None
        after_blank = len(text[done:first].replace("\r\n", "\n")) > 1
        marks = None if words.startswith(">>") and label_of(words) else _QUOTE_MARKS.match(words)
        skipped = marks.end() if marks else 0
        follows_timestamp = bool(lines and lines[-1].time)
        if sent := _SENT.match(words, skipped):
            skipped = sent.end()
        elif (stamp := _TIMESTAMP.match(words, skipped)) and (follows_timestamp or _is_timestamp(stamp)):
            skipped, time = stamp.end(), stamp["time"] or stamp["bare"]
        words = words[skipped:]
        # In broadcast captions, which are in capitals, ">>" marks a new speaker.
        new_speaker = bool(marks) and text.startswith(">> ", start) and words.isupper()
        quoted = bool(marks) and not new_speaker
        lines.append(_Line(start + skipped, words, after_blank or new_speaker, quoted, time, label_of(words)))
        done = last
    return lines


def _line_spans(text: str) -> Iterator[Span]:
    """Each line, cut before any further label if it begins with one."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        if line[0].count(": ") > 1 and label_of(line[0]):
            for gap in NEXT_LABEL.finditer(text, start + line[0].index(": "), end):
                yield start, gap.start()
                start = gap.end()
        yield start, end


def _is_timestamp(stamp: re.Match[str]) -> bool:
    rest = stamp.string[stamp.end() :]
    time_of_day = re.match(r"(?i)[ap]\.?m\b|(?:is|was|on|in|at|to|GMT|UTC|[A-Z]{1,2}[SD]?T)\b", rest)
    return bool(stamp["time"]) or not time_of_day


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    paragraphs: list[list[_Line]] = []
    for line in lines:
        if line.opens_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _time_in(details: str) -> str | None:
    found = re.search(TIME, details)
    return found[0] if found else None


def _author(written: str | None) -> str | None:
    name = canonical(storable(written or ""))
    return None if _NOT_A_NAME.search(name) or len(name) > MAX_AUTHOR_CHARACTERS else name
