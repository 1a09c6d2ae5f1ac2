"""WhatsApp's chat export: a row for each message that a person wrote."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from itertools import chain, pairwise

from claimdesk.errors import BadInput
from claimdesk.readers.files import MAX_WHOLE_CHARACTERS, Line, whole_text
from claimdesk.readers.rows import Item, Remark, Row
from claimdesk.text import plain_spaces

_OPENING = re.compile(
    r"""^[\u200e\u200f]*(?P<bracket>\[)?
    (?P<stamp>
        (?P<day>\d{1,4}[/.-][ ]?\d\d?[/.-][ ]?\d{1,4})\.?[,،]?[ ]
        (?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?
        (?:[ ]?(?P<half>[ap])\.?[ ]?m\.?)?
    )(?(bracket)\][ ]|[ ][-–][ ])""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
# A notice such as `Ada changed the subject to "News: today"` has no sender.
_SENDER = re.compile(r'([^:"“\n]{1,80}): ')
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The words are in the phone's language, and the forms are not: <Media omitted>, <attached: a.jpg>, a.jpg (attached)
_ATTACHMENT = re.compile(
    r"<[^\W\d][^<>\n]{1,200}>$|^[^\n]{1,200}\.(?:jpe?g|png|webp|mp[34]|opus|m4a|pdf|vcf|docx?) \([^()\n]{1,40}\)$"
    r"|\u200e(?:image|video|audio|sticker|GIF|document|Contact card) omitted$"
    r"|\A(?:This message was deleted|You deleted this message|null)\.?\Z",
    re.MULTILINE,
)


def opens_a_chat(first_line: str) -> bool:
    return bool(_OPENING.match(plain_spaces(first_line)))


def read(lines: Iterator[Line]) -> Iterator[Item]:
    """It is read whole, since only the whole file tells whether days or months come first."""
    number, first = next(line for line in lines if line[1].strip())
    if not opens_a_chat(first):
        raise BadInput("It does not open like a WhatsApp export, with a line such as: 14/03/2026, 09:30 - Ada: Hello")
    chat = plain_spaces(whole_text(chain([(number, first)], lines), MAX_WHOLE_CHARACTERS))
    days = _days(list(dict.fromkeys(opening["day"] for opening in _OPENING.finditer(chat))))
    written = passed_over = 0
    for opening, following in pairwise(chain(_OPENING.finditer(chat), [None])):
        assert opening
        message = chat[opening.end() : following.start() if following else None]
        sender = _SENDER.match(message)
        if sender and (text := _words(message[sender.end() :], from_an_iphone=bool(opening["bracket"]))):
            author = " ".join(_DIRECTION_MARKS.sub("", sender[1]).lstrip("~").split())
            yield Row(number, {"text": text, "author": author, "time": _time(opening, days)})
            written += 1
        else:
            passed_over += 1
        number += message.count("\n")
    if not written:
        raise BadInput("It looks like a WhatsApp export, but has no message. If it is plain text, give --format text.")
    if passed_over:
        yield Remark(f"WhatsApp's notices, and attachments without words, were passed over: {passed_over:,}.")


def _words(message: str, *, from_an_iphone: bool) -> str:
    if from_an_iphone and message.startswith("\u200e"):  # which marks its own notices
        return ""
    lines = "\n".join(line.rstrip() for line in message.strip().split("\n"))
    return _DIRECTION_MARKS.sub("", _ATTACHMENT.sub("", lines)).strip()


def _days(written: Sequence[str]) -> dict[str, date]:
    """The order in which every date exists, else the only one in which they follow each other. Empty if in doubt."""
    readings = []
    for day_first in (True, False):
        with suppress(ValueError):
            readings.append([_day(one, day_first=day_first) for one in written])
    if len(readings) == 2 and readings[0] != readings[1]:
        readings = [days for days in readings if days == sorted(days)]
        if len(readings) != 1:
            return {}
    return dict(zip(written, readings[0], strict=True)) if readings else {}


def _day(written: str, *, day_first: bool) -> date:
    first, second, third = map(int, re.findall(r"\d+", written))
    if first > 31:
        return date(first, second, third)
    year = third + 2000 if third < 100 else third
    return date(year, second, first) if day_first else date(year, first, second)


def _time(opening: re.Match[str], days: dict[str, date]) -> str:
    hour = int(opening["hour"])
    if opening["half"]:
        hour = hour % 12 + (12 if opening["half"].lower() == "p" else 0)
    with suppress(KeyError, ValueError):
        clock = time(hour, int(opening["minute"]), int(opening["second"] or 0))
        return datetime.combine(days[opening["day"]], clock).isoformat()
    return opening["stamp"]
