"""WhatsApp's and Telegram's exports."""

import json
from datetime import UTC, datetime

import pytest

from claimdesk.readers.documents import read_documents
from claimdesk.readers.files import InputFile
from support import real_input

EVENING = datetime(2026, 3, 14, 21, 30, tzinfo=UTC)


def messages(rows):
    return [(row.document.author, row.document.time or row.document.written_time, row.document.text) for row in rows]


@pytest.mark.parametrize(
    "opening",
    [
        "14/03/2026, 21:30 - ",
        "3/14/26, 9:30\u202fPM - ",
        "14/03/2026,\xa021:30\xa0-\xa0",
        "14.03.26, 21.30 - ",
        "14/3/2026 9:30 p. m. - ",
        "2026-03-14, 21:30 - ",
        "\u200e[14/03/2026, 21:30:00] ",
    ],
)
def test_a_whatsapp_message_is_a_document_with_its_sender_and_time(read, caplog, opening):
    lines = [
        "Messages are end-to-end encrypted.",
        "\u202a+44 7700\xa0900001\u202c: Note: it rose.\n\nPass it on <This message was edited>",
        'Ada changed the subject to "News: today"',
        "Ada: <Medien ausgeschlossen>",
        "Ada: This message was deleted",
        "~\u202fBo: IMG-1.jpg (file attached)\nIt fell.",
    ]
    assert messages(read("chat.txt", "".join(f"{opening}{line}\r\n" for line in lines))) == [
        ("+44 7700 900001", EVENING, "Note: it rose.\n\nPass it on"),
        ("Bo", EVENING, "It fell."),
    ]
    assert "passed over: 4" in caplog.text


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (["02/03/26", "14/03/26"], datetime(2026, 3, 2, 9, tzinfo=UTC)),
        (["02/03/26", "02/14/26"], datetime(2026, 2, 3, 9, tzinfo=UTC)),
        (["02/03/26", "01/04/26"], datetime(2026, 3, 2, 9, tzinfo=UTC)),
        (["02/03/26", "03/03/26"], "02/03/26, 09:00"),
    ],
)
def test_the_whole_chat_tells_whether_days_come_first_or_the_time_is_kept_as_written(read, days, first):
    assert messages(read("chat.txt", "".join(f"{day}, 09:00 - Ada: Hello\n" for day in days)))[0][1] == first


def test_a_log_that_only_looks_like_a_chat_is_not_dropped(read):
    log = "14/03/2026, 21:30 - The bridge closed.\n"
    assert "--format text" in read("log.txt", log)[0].cause
    assert read("log.txt", log, format="text")[0].document.text == log


def test_real_chats_in_five_forms_of_date_give_the_same_messages():
    folder = real_input("whatsapp")
    wanted = json.loads((folder / "target.json").read_text())[::-1]
    found = [messages(read_documents(InputFile(str(chat)))) for chat in folder.glob("*.txt")]
    assert [
        [(author, time.isoformat()[:19], " ".join(text.split())) for author, time, text in chat] for chat in found
    ] == [[(one["author"], one["timestamp"], one["message"]) for one in wanted]] * 5


@pytest.mark.parametrize("exported", [lambda chat: chat, lambda chat: {"chats": {"list": [chat]}}])
def test_a_telegram_message_is_a_document_with_its_sender_and_time(read, exported):
    sent = {"type": "message", "from": "Ada", "date": "2026-03-15T05:30:00", "date_unixtime": "1773523800"}
    chat = {"name": "News", "type": "public_channel", "id": 7}
    chat["messages"] = [
        sent | {"id": 1, "type": "service", "text": ""},
        sent | {"id": 2, "text": ["It ", {"type": "bold", "text": "rose"}, "."]},
        sent | {"id": 3, "text": "", "photo": "a.jpg"},
        sent | {"id": 4, "text": "It fell.", "from": None, "from_id": "user9"},
    ]
    rows = read("result.json", json.dumps(exported(chat), indent=1))
    assert messages(rows) == [("Ada", EVENING, "It rose."), ("user9", EVENING, "It fell.")]
    assert (rows[0].id, rows[0].document.platform, rows[0].document.url) == (2, "telegram", "https://t.me/c/7/2")


def test_real_telegram_exports_give_only_messages_with_words():
    rows = [row for file in real_input("telegram").iterdir() for row in read_documents(InputFile(str(file)))]
    assert [bool(author and time and text) for author, time, text in messages(rows)] == [True] * 27
