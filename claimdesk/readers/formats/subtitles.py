"""SRT and WebVTT as one transcript, with sentences rejoined across cues.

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
from claimdesk.readers.rows import Row

# Rolling captions open with what the cue before ended with. In other files that is someone repeating themselves.
ROLLING_SHARE = 0.3
# A pause before a capital ends a sentence. Where captions have few full stops, a shorter pause does.
PAUSE_SECONDS, UNPUNCTUATED_PAUSE_SECONDS = 3, 0.5
PUNCTUATED_SHARE = 0.15
MAX_ROLLED_WORDS = 60

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)[.,](\d{1,3})"
_TIMING = re.compile(rf"^[ \t]*{_TIME} *--> *{_TIME}.*\n?", re.MULTILINE)
_VOICE = re.compile(r"<v[ .][^<>]*>|^\s*(?:[-–](?![\d$£€])|&gt;&gt;|>>)|(?<= )(?:&gt;&gt;|>>)", re.MULTILINE)
_MARKS = re.compile(r"</?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}|\[[^\[\]]{1,40}\]|♪")
_NEXT_NUMBER = re.compile(r"\n\s*\d+\s*\Z")
_TURN = "\x00"


@dataclass(slots=True)
class _Cue:
    start: float
    end: float
    words: list[str]


def read(text: str) -> Row:
    cues = list(_cues(text))
    if not cues:
        raise BadInput("It has no captions. Each needs a line such as 00:00:01,000 --> 00:00:04,000")
    rolled = [0, *(_rolled_words(cue, following) for cue, following in pairwise(cues))]
    if sum(map(bool, rolled)) < ROLLING_SHARE * len(cues):
        rolled = [0] * len(cues)
    punctuated = sum(any(word[-1] in ".?!" for word in cue.words) for cue in cues) >= PUNCTUATED_SHARE * len(cues)
    pause, ended = PAUSE_SECONDS if punctuated else UNPUNCTUATED_PAUSE_SECONDS, 0.0
    spoken: list[str] = []
    for cue, repeated in zip(cues, rolled, strict=True):
        if words := cue.words[repeated:]:
            new_sentence = cue.start - ended >= pause and words[0][0].isupper() and spoken and spoken[-1][-1] != ","
            spoken += [_TURN, *words] if new_sentence else words
        ended = cue.end
    return Row(None, {"text": "\n".join(filter(None, map(str.strip, " ".join(spoken).split(_TURN))))})


def _cues(text: str) -> Iterator[_Cue]:
    for timing, following in pairwise([*_TIMING.finditer(text), None]):
        assert timing
        block = text[timing.end() : following.start() if following else None]
        body, blank, _ = f"\n{block}".partition("\n\n")
        if following and not blank:
            body = _NEXT_NUMBER.sub("", body)
        if words := unescape(_MARKS.sub("", _VOICE.sub(f" {_TURN} ", body))).split():
            yield _Cue(_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), words)


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _rolled_words(cue: _Cue, following: _Cue) -> int:
    longest = min(len(cue.words), len(following.words), MAX_ROLLED_WORDS)
    return next((count for count in range(longest, 0, -1) if cue.words[-count:] == following.words[:count]), 0)
