"""SRT, WebVTT and YouTube's transcripts as one text, with sentences rejoined across cues.

The cues are parsed here because the libraries lose text. pysubs2 1.8 drops a cue's last line where that is a number,
reads WebVTT notes as speech, and misses 32 of 13,958 words in a YouTube file. webvtt-py 0.6 refuses SRT without cue
numbers. Neither gives a cue's place in the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import pairwise

from claimdesk.errors import BadInput
from claimdesk.language.editing import Edit, Edited
from claimdesk.readers.rows import Row

# Rolling captions open with what the cue before ended with. In other files that is someone repeating themselves.
ROLLING_SHARE = 0.3
# A pause before a capital ends a sentence. Where captions have few full stops, a shorter pause does.
PAUSE_SECONDS, UNPUNCTUATED_PAUSE_SECONDS = 3, 0.5
PUNCTUATED_SHARE = 0.15
MAX_ROLLED_WORDS = 60
# Pasted captions may have a title above them. After more than this, they are an example inside some other text.
MAX_PREAMBLE_CHARACTERS = 200
# Marks a turn whose speaker the captions do not name, after one whose speaker they do.
UNNAMED = "Unidentified"

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?[.,]\d{1,3}"
# Whisper puts the times in brackets, and the words on the same line.
_TIMING = re.compile(rf"^[ \t]*(\[)?(?P<start>{_TIME}) *--> *(?P<end>{_TIME})(?(1)\]|.*\n?)", re.MULTILINE)
_TIME_ALONE = re.compile(r"^[ \t]*(?P<start>(?:\d\d?:)?\d\d?:[0-5]\d)[ \t]*\r?\n", re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<voice><v(?:\.[^\s<>]*)?(?:\s(?P<name>[^<>]*))?>)
      | (?P<turn>^[ \t]*[-–](?![\d$£€])|(?<!\S)(?:&gt;&gt;|>>))
      | (?P<mark></?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}|\[[^\[\]]{1,40}\]|♪)
      | (?P<space>(?:[^\S\n]|&nbsp;)+|\n)
      | (?P<entity>&\#?\w{1,8};)
      | [^\s<{\[&♪]+ | .""",
    re.VERBOSE | re.MULTILINE,
)
_LABEL = re.compile(r"[ \t]*(?:[-–]|&gt;&gt;|>>)?[ \t]*[A-Z][A-Z.'’ -]{1,40}: ")
_BLANK_LINE = re.compile(r"\n\r?\n")
_NEXT_NUMBER = re.compile(r"\n[ \t]*\d+\s*\Z")


@dataclass(slots=True)
class _Word:
    """`pieces` are its letters, between tags. If it opens a turn, `turn` has the speaker's name or is empty."""

    pieces: list[Edit]
    turn: str | None

    @property
    def text(self) -> str:
        return "".join(piece.replacement for piece in self.pieces)


@dataclass(slots=True)
class _Cue:
    start: float
    end: float
    words: list[_Word]


@dataclass(frozen=True, slots=True)
class Captions:
    """The spoken text, a line for each turn. `cues` pairs offsets in it with their seconds in the recording."""

    spoken: Edited
    cues: tuple[tuple[int, float], ...]


def read(text: str) -> Row:
    if not (cues := list(_cues(text, _timings(text)))):
        raise BadInput("It has no captions. Each needs a line such as 00:00:01,000 --> 00:00:04,000")
    captions = _joined(text, cues)
    return Row(None, {"text": captions.spoken.text}, cues=captions.cues)


def pasted(text: str) -> Captions | None:
    """The captions that this text is, if it is any."""
    timings = _timings(text)
    is_webvtt = text.lstrip("\ufeff \r\n").startswith("WEBVTT")
    if not timings or (timings[0].start() > MAX_PREAMBLE_CHARACTERS and not is_webvtt):
        return None
    preamble = _NEXT_NUMBER.sub("", "\n" + text[: timings[0].start()])[1:]
    return _joined(text, list(_cues(text, timings)), kept=0 if is_webvtt else len(preamble.rstrip()))


def seconds(time: str) -> float:
    """The seconds in a time such as 1:02:03.5 or 0:14."""
    parts = time.replace(",", ".").split(":")
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))), 3)


def _timings(text: str) -> list[re.Match[str]]:
    if "-->" in text:
        return list(_TIMING.finditer(text))
    alone = list(_TIME_ALONE.finditer(text)) if "\n" in text else []
    in_order = all(seconds(one["start"]) <= seconds(following["start"]) for one, following in pairwise(alone))
    return alone if len(alone) > 1 and in_order else []


def _cues(text: str, timings: list[re.Match[str]]) -> Iterator[_Cue]:
    for timing, following in pairwise([*timings, None]):
        assert timing
        end = following.start() if following else len(text)
        if timing.re is _TIME_ALONE:
            ends = (following or timing)["start"]
        else:
            ends = timing["end"]
            if after := _BLANK_LINE.search(text, timing.end() - 1, end) or (
                following and _NEXT_NUMBER.search(text, timing.end() - 1, end)
            ):
                end = after.start()
        if words := _words(text, timing.end(), end):
            yield _Cue(seconds(timing["start"]), seconds(ends), words)


def _words(text: str, start: int, end: int) -> list[_Word]:
    words: list[_Word] = []
    turn, inside_word = None, False
    for token in _TOKEN.finditer(text, start, end):
        if text[token.start() - 1] == "\n" and _LABEL.match(text, token.start(), end):
            turn = ""
        if token["voice"] or token["turn"]:
            name = " ".join(unescape(token["name"] or "").split())
            turn, inside_word = (name.title() if name.islower() else name), False
        elif token["space"]:
            inside_word = False
        elif not token["mark"]:
            if not inside_word:
                words.append(_Word([], turn))
                turn, inside_word = None, True
            words[-1].pieces.append(Edit(*token.span(), unescape(token[0])))
    return words


def _joined(text: str, cues: list[_Cue], kept: int = 0) -> Captions:
    """The first `kept` characters come before the cues, and stay as they are."""
    punctuated = sum(any(word.text[-1:] in ".?!" for word in cue.words) for cue in cues) >= PUNCTUATED_SHARE * len(cues)
    pause = PAUSE_SECONDS if punctuated else UNPUNCTUATED_PAUSE_SECONDS
    edits, places = [], []
    done = length = kept
    ended, last_word, speaker = 0.0, "", ""
    for cue, words in zip(cues, _new_words(cues), strict=True):
        for word in words:
            opens_cue = word is words[0]
            paused = opens_cue and cue.start - ended >= pause and word.text[:1].isupper() and last_word[-1:] != ","
            gap = "\n" if paused or word.turn == "" else " "
            if word.turn is not None and word.turn != speaker:
                gap, speaker = f"\n{word.turn or UNNAMED}: ", word.turn
            if not last_word:
                gap = ("\n\n" if kept else "") + gap.lstrip()
            if opens_cue:
                places.append((length + len(gap), cue.start))
            length += len(gap) + len(word.text)
            for start, end, letters in word.pieces:
                edits.append(Edit(done, start, gap))
                if letters != text[start:end]:
                    edits.append(Edit(start, end, letters))
                done, gap = end, ""
            last_word = word.text
        ended = cue.end
    return Captions(Edited(text, [*edits, Edit(done, len(text), "")]), tuple(places))


def _new_words(cues: list[_Cue]) -> list[list[_Word]]:
    """Each cue's words, less those that rolling captions repeat."""
    rolled = [_rolled_words(cue, following) for cue, following in pairwise(cues)]
    if sum(map(bool, rolled)) < ROLLING_SHARE * len(cues):
        return [cue.words for cue in cues]
    return [cue.words[repeated:] for cue, repeated in zip(cues, [0, *rolled], strict=False)]


def _rolled_words(cue: _Cue, following: _Cue) -> int:
    last = [word.text for word in cue.words[-MAX_ROLLED_WORDS:]]
    first = [word.text for word in following.words[: len(last)]]
    return next((count for count in range(len(first), 0, -1) if last[-count:] == first[:count]), 0)
