"""Platforms' JSON, feeds, captions, workbooks and fact-checks."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from statistics import fmean

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk.errors import BadInput
from claimdesk.readers.claims import read_claims
from claimdesk.readers.documents import DocumentRow, as_change, read_changes, read_documents
from claimdesk.readers.factchecks import read_factchecks
from claimdesk.readers.files import InputFile
from claimdesk.readers.formats import subtitles
from claimdesk.readers.formats.markup import fragment_text
from claimdesk.readers.pages import read_pages
from claimdesk.readers.platforms import posts
from claimdesk.readers.rows import Rejected, TextField
from claimdesk.records.documents import AccountChange, AccountStatus, Deletion, FactCheck
from support import real_input

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)
STAMP = "2026-01-02T12:00:00Z"
URI = "at://did:plc:a/app.bsky.feed.post/k"
RECORD = {"text": "A & B", "createdAt": STAMP}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "k", "record": RECORD}
STATUS = {"id": "1", "uri": "u", "url": "https://m.example/1", "content": "<p>A &amp; B</p>", "created_at": STAMP}
STATUS |= {"account": {"acct": "ann"}}
TWEET = {"id": "9", "edit_history_tweet_ids": ["8", "9"], "text": "A &amp; B", "author_id": "5", "created_at": STAMP}
NEWER_TWEET = {"id": "9", "edit_history_post_ids": ["8", "9"], "text": "A…", "created_at": STAMP}
NEWER_TWEET |= {"note_post": {"text": "A & B"}}
ARCHIVED_TWEET = {"id_str": "9", "full_text": "A &amp; B", "created_at": "Fri Jan 02 12:00:00 +0000 2026"}
ARCHIVED_TWEET |= {"edit_info": {"initial": {"editTweetIds": ["8", "9"]}}}
COMMENT = {"id": "c", "subreddit": "s", "body": "A &amp; B", "author": "ann", "created_utc": NOON.timestamp()}
ITEM = {"id": 1, "url": "https://n.example/1", "content_html": "A &amp; B", "date_published": STAMP}


def read(tmp_path, name, content, reader=read_changes):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(reader(InputFile(str(tmp_path / name))))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("value", "identity"),
    [
        ({"did": "did:plc:a", "time_us": 1, "kind": "commit", "commit": COMMIT}, ("bluesky", URI, "did:plc:a")),
        ({"$type": "message", "payload": {"seq": 1, "did": "did:plc:a", **COMMIT}}, ("bluesky", URI, "did:plc:a")),
        ({"feed": [{"post": {"uri": URI, "author": {"handle": "ann"}, "record": RECORD}}]}, ("bluesky", URI, "ann")),
        ([STATUS], ("mastodon", "u", "ann")),
        ({"accounts": [], "statuses": [{"reblog": STATUS, "content": ""}]}, ("mastodon", "u", "ann")),
        ({"data": [TWEET], "includes": {"users": [{"id": "5", "username": "ann"}]}}, ("x", "8", "ann")),
        (TWEET | {"text": "A…", "note_tweet": {"text": "A & B"}, "author": {"username": "ann"}}, ("x", "8", "ann")),
        (NEWER_TWEET | {"author": {"username": "ann"}}, ("x", "8", "ann")),
        ([{"tweet": ARCHIVED_TWEET}], ("x", "8", None)),
        (
            [STATUS | {"content": '<p class="quote-inline">RE: <a>https://m.example/2</a></p><p>A &amp; B</p>'}],
            ("mastodon", "u", "ann"),
        ),
        (
            [STATUS | {"content": "<p>A &amp; B<span><br><br>RE: <a>https://m.example/2</a></span></p>"}],
            ("mastodon", "u", "ann"),
        ),
        ({"kind": "Listing", "data": {"children": [{"kind": "t1", "data": COMMENT}]}}, ("reddit", "t1_c", "ann")),
        ({"version": "https://jsonfeed.org/version/1.1", "title": "N", "items": [ITEM]}, ("feed", "n.example 1", "N")),
        ({"n": 1, "Rows": [{"id": 3, "Text": "A & B", "user": {"name": "ann"}, "date": STAMP}]}, (None, "3", "ann")),
    ],
)
def test_each_platforms_json_gives_text_author_time_and_identity(tmp_path, value, identity, indent):
    (row,) = read(tmp_path, "posts.json", json.dumps(value, indent=indent))
    found = row.document
    assert (found.text, found.time, (found.platform, found.id, found.author)) == ("A & B", NOON, identity)


@pytest.mark.parametrize(("posts", "kind"), [("tweets", "retweeted"), ("posts", "retweeted"), ("posts", "reposted")])
def test_a_repost_has_its_whole_text(tmp_path, posts, kind):
    repost = TWEET | {"text": "RT @bo: Mars has…", f"referenced_{posts}": [{"type": kind, "id": "1"}]}
    response = {"data": repost, "includes": {posts: [{"id": "1", "text": "Mars has two moons."}]}}
    assert read(tmp_path, "x.json", json.dumps(response))[0].document.text == "RT @bo: Mars has two moons."


def test_deletions_are_told_and_other_events_and_empty_answers_pass_in_silence(tmp_path):
    events = [
        {"did": "did:plc:a", "time_us": 1, "commit": COMMIT | {"operation": "delete", "record": None}},
        {"did": "did:plc:a", "time_us": 2, "commit": COMMIT | {"collection": "app.bsky.feed.like"}},
        {"did": "did:plc:a", "time_us": 3, "kind": "account"},
        {"meta": {"result_count": 0}},
    ]
    assert read(tmp_path, "e.jsonl", "\n".join(map(json.dumps, events))) == [Deletion("bluesky", URI)]


@pytest.mark.parametrize("envelope", [{"time_us": 1, "kind": "account"}, {"seq": 1}])
@pytest.mark.parametrize(
    ("account", "statuses"),
    [
        ({"active": False, "status": "deleted"}, [AccountStatus.DELETED]),
        ({"active": False, "status": "takendown"}, [AccountStatus.HIDDEN]),
        ({"active": False, "status": "deactivated"}, [AccountStatus.HIDDEN]),
        ({"active": True}, [AccountStatus.ACTIVE]),
        ({"active": False, "status": "throttled"}, []),
    ],
)
def test_a_recording_tells_what_became_of_an_account(tmp_path, envelope, account, statuses):
    event = json.dumps({"did": "did:plc:a", "account": account, **envelope})
    assert read(tmp_path, "e.jsonl", event) == [AccountChange("bluesky", "did:plc:a", one) for one in statuses]
    assert read(tmp_path, "e.jsonl", event, read_documents) == read(tmp_path, "e.jsonl", event, read_claims) == []


@pytest.mark.parametrize(
    "gone",
    [
        {"selftext": "[deleted]"},
        {"selftext": "[removed]"},
        {"title": "[deleted by user]"},
        {"removed_by_category": "deleted"},
    ],
)
def test_a_reddit_post_is_deleted_although_its_title_stays(tmp_path, gone):
    post = {"id": "p", "subreddit": "s", "created_utc": 1, "title": "My town", "selftext": ""} | gone
    assert read(tmp_path, "r.jsonl", json.dumps(post)) == [Deletion("reddit", "t3_p")]


@pytest.mark.parametrize(
    "others",
    [{"data": "x"}, {"data": []}, {"includes": {}}, {"did": "d", "time_us": 1}, {"seq": 1, "did": "d"}, {"items": []}],
)
def test_a_plain_row_with_a_platforms_field_names_is_read_or_refused_and_never_dropped(tmp_path, others):
    rows = [{"id": 1, "content": "A", **others}, {"id": 2, **others}]
    read_row, refused = read(tmp_path, "rows.jsonl", "\n".join(map(json.dumps, rows)))
    assert (read_row.document.text, "--text-field" in refused.cause) == ("A", True)


def test_a_field_that_the_user_names_is_taken_from_a_platforms_row_too(tmp_path):
    (tmp_path / "c.jsonl").write_text(json.dumps(COMMENT | {"translation": "A et B"}))
    (row,) = read_changes(InputFile(str(tmp_path / "c.jsonl"), text_field="translation"))
    assert row.document.text == "A et B"


_NAMES = {*STATUS, *TWEET, *COMMENT, *COMMIT, *ITEM, *"data includes users kind did time_us seq payload items".split()}
_JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "t1", "Listing", URI, "app.bsky.feed.post", "jsonfeed.org"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(sorted(_NAMES)), inner, max_size=4),
)


@given(
    st.sampled_from([{}, STATUS, TWEET, COMMENT, COMMIT | {"did": "d", "seq": 1}]),
    st.sampled_from(sorted(_NAMES)),
    _JSON,
)
def test_a_post_with_any_field_spoilt_is_read_or_refused(post, name, value):
    for row in posts.unpack(post | {name: value}, TextField(("text",))):
        try:
            assert isinstance(as_change(row), DocumentRow | Deletion)
        except BadInput as error:
            assert "text" in str(error)  # noqa: PT017


def test_quoted_words_are_marked_in_a_document_and_not_in_a_page(tmp_path):
    marked = "She wrote:\n\n> It rose.\n\n> It fell.\n\nNot so."
    assert fragment_text("She wrote:<blockquote>\n<p>It <b>rose</b>.</p> It fell.</blockquote>Not so.") == marked
    markdown = "She wrote:\n\n> It\n> *rose*.\n>\n> It fell.\n\nNot so."
    assert read(tmp_path, "a.md", markdown)[0].document.text.strip() == marked
    assert read(tmp_path, "a.md", markdown, read_pages)[0].text.strip() == marked.replace("> ", "")


@given(st.text("<>![]/&#;-a p"))
def test_no_markup_breaks_the_text_of_a_fragment(markup):
    assert fragment_text(f"<p>One<br>two</p><script>x</script>{markup}").startswith("One\ntwo")


@pytest.mark.parametrize(("name", "encoding"), [("feed.rss", "utf-8"), ("feed.xml", "utf-16"), ("f.xml", "cp1252")])
def test_a_feed_entry_is_its_title_and_text(tmp_path, name, encoding):
    feed = f"""<?xml version="1.0" encoding="{encoding}"?><rss version="2.0"><channel><title>N</title>
        <item><title>Café opens</title><link>https://n.example/1</link><guid isPermaLink="false">1</guid>
        <description>&lt;p&gt;It seats 40.&lt;/p&gt;</description><pubDate>Fri, 02 Jan 2026 13:00:00 +0100</pubDate>
        </item></channel></rss>"""
    (row,) = read(tmp_path, name, feed.encode(encoding))
    assert (row.document.text, row.document.time, row.document.id) == (
        "Café opens\n\nIt seats 40.",
        NOON,
        "n.example 1",
    )


@pytest.mark.parametrize("reference", ["&#55357;", "&#x110000;", f"&#{'9' * 5000};"], ids=["half", "beyond", "long"])
def test_a_reference_to_no_character_costs_only_itself(tmp_path, reference):
    feed = f'<rss version="2.0"><channel><item><title>It rose {reference}&#x2019;</title></item></channel></rss>'
    assert read(tmp_path, "a.rss", feed)[0].document.text == "It rose \ufffd’"


def test_sentences_are_rejoined_across_cues(tmp_path):
    srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>Taxes rose by</i>\r\n\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\n"
    srt += "12\r\nper cent. [applause]\r\n\r\n3\r\n00:00:03,000 --> 00:00:04,000\r\n- No.\r\n-5% &amp; less.\r\n"
    assert read(tmp_path, "a.srt", srt)[0].document.text == "Taxes rose by 12 per cent.\nNo. -5% & less."


@given(st.lists(st.integers(1, 4), min_size=2, max_size=12))
def test_rolling_captions_give_each_word_once(sizes):
    words = (f"w{n}" for n in range(99))
    lines = [" ".join(next(words) for _ in range(size)) for size in sizes]
    cues = (
        f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{above}\n{line}\n\n"
        for n, (above, line) in enumerate(zip([" ", *lines], lines, strict=False))
    )
    assert subtitles.read("WEBVTT\n\nNOTE a remark\n\n" + "".join(cues)).fields["text"] == " ".join(lines)


def test_a_workbook_gives_what_its_csv_would(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("Posts")
    for row in (
        ["Monitoring, week 1"],
        [],
        ["ID", "Created At", "Message"],
        [7, NOON.replace(tzinfo=None), "Café"],
        [],
    ):
        sheet.append(row)
    sheet.append(["1440716895355764743", "soon", 42])
    sheet.append([8, 46024.5, "A date that lost its format"])
    book.save(tmp_path / "posts.xlsx")
    csv = read(
        tmp_path,
        "posts.csv",
        f"id,created_at,message\n7,{STAMP},Café\n1440716895355764743,soon,42\n8,{STAMP},A date that lost its format\n",
    )
    assert list(read_changes(InputFile(str(tmp_path / "posts.xlsx")))) == csv


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", "text\nnot a workbook", "cannot be read as a workbook"),
        ("a.srt", "Only words.", "no captions"),
        ("a.rss", "<html><p>Moved</p></html>", "not an RSS"),
        ("a.rss", '<rss version="2.0"><channel><tit', "damaged"),
        ("a.rss", '<rss version="2.0"><channel><item></width></item></channel></rss>', "damaged"),
        ("a.rss", '<rss version="2.0"><channel><item></media:player></item></channel></rss>', "damaged"),
        ("page", "<!DOCTYPE html><p>Hello</p>", "--format html"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused_with_the_cause(tmp_path, name, content, cause):
    (rejected,) = read(tmp_path, name, content)
    assert cause in rejected.cause


REVIEW = {"@type": "ClaimReview", "claimReviewed": "C", "url": "https://d.example/1", "datePublished": STAMP}
REVIEW |= {"author": [{"name": "D"}], "reviewRating": {"alternateName": "False"}, "itemReviewed": {"author": "Bo"}}
GOOGLE = {"url": "https://d.example/1", "reviewDate": STAMP, "textualRating": "False", "publisher": {"site": "D"}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonld", json.dumps({"@graph": [{"@type": "WebPage", "name": "x"}, REVIEW]}, indent=1)),
        (
            "a.json",
            json.dumps({"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW]}, {"@type": "x", "item": None}]}),
        ),
        ("a.json", json.dumps({"claims": [{"text": "C", "claimant": "Bo", "claimReview": [GOOGLE]}]})),
        (
            "a.tsv",
            "URL\tAuthor\tdatePublished\tclaimReviewed\talternateName\titemReviewed.author.name\n"
            "https://d.example/1\tD\t2026-01-02\tC\tFalse\tBo\n",
        ),
        (
            "a.jsonl",
            '{"url": "https://d.example/1", "author.name": "D", "datePublished": "2026-01-02", "claimReviewed": "C", '
            '"reviewRating.alternateName": "False", "claimant": "Bo"}',
        ),
        ("a.csv", "Claim;URL;Rating;Publisher;Claimant;Date\nC;https://d.example/1;False;D;Bo;2 Jan 2026\n"),
    ],
)
def test_a_fact_check_reads_the_same_in_every_form(tmp_path, name, content):
    expected = FactCheck("C", None, None, "https://d.example/1", "False", "D", "Bo", "2026-01-02")
    assert read(tmp_path, name, content, read_factchecks) == [expected]


@pytest.mark.parametrize(
    ("folder", "documents", "rejected"),
    [
        ("bluesky", 18, 0),
        ("crowdtangle", 10, 0),
        ("feeds", 256, 0),
        ("mastodon", 8, 0),
        ("reddit", 6, 0),
        ("twitter_v2", 209, 1),
    ],
)
def test_real_posts_keep_their_author_and_link_and_lose_their_markup(folder, documents, rejected):
    rows = [row for file in real_input(folder).iterdir() for row in read_changes(InputFile(str(file)))]
    found = [row.document for row in rows if isinstance(row, DocumentRow)]
    assert (len(found), sum(isinstance(row, Rejected) for row in rows)) == (documents, rejected)
    assert all(
        one.author and one.url and not one.written_time and not re.search("</p>|&amp;", one.text) for one in found
    )


@pytest.mark.parametrize("others", [{"claims": ["a tag"]}, {"item": {}}, {"mainEntity": []}])
def test_a_plain_fact_check_with_a_holders_field_name_is_not_dropped(tmp_path, others):
    assert read(tmp_path, "a.jsonl", json.dumps({"claim": "C", **others}), read_factchecks) == [FactCheck("C")]


def test_googles_empty_answer_has_no_fact_checks_and_no_fault(tmp_path):
    assert read(tmp_path, "a.json", "{}", read_factchecks) == []


def test_a_rating_that_is_only_a_number_says_its_scale(tmp_path):
    (found,) = read(tmp_path, "a.csv", "claimReviewed,ratingValue,bestRating\nC,1,5\n", read_factchecks)
    assert found.rating == "1 of 5"


@pytest.mark.parametrize(("name", "count"), [("FACTCKBR.tsv", 1300), ("claimskg_fullfact.csv", 44)])
def test_real_tables_of_fact_checks_keep_their_link_publisher_and_date(name, count):
    rows = read_factchecks(InputFile(str(real_input(f"factchecks/{name}"))))
    found = [row for row in rows if isinstance(row, FactCheck)]
    assert [bool(one.url and one.publisher and one.date) for one in found] == [True] * count
    assert sum(one.rating is None for one in found) <= 3


def test_real_rolling_captions_read_as_their_cleaned_copy():
    names = ("youtube_autocaptions_rolling.en.vtt", "youtube_cleaned.en.srt")
    (rolling,), (cleaned,) = (read_changes(InputFile(str(real_input("subtitles") / name))) for name in names)
    assert rolling.document.text.split() == cleaned.document.text.split()


def test_real_articles_give_their_main_text():
    folder, scores = real_input("articles"), []
    for name, main in json.loads((folder / "main-text.json").read_text()).items():
        (row,) = read_changes(InputFile(str(folder / f"{name}.html.gz")))
        got, wanted = (Counter(re.findall(r"\w+", text)) for text in (row.document.text, main["articleBody"]))
        scores.append(2 * (got & wanted).total() / (got.total() + wanted.total()))
    assert fmean(scores) >= 0.93
