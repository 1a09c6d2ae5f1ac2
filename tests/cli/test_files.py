"""Tables of fact-checks, and files that hold no text, through the commands that users give them to."""

import json

import pytest

from support import count, query, real_input, run, write_rows
from written_files import a_pdf, a_workbook

CLAIM, URL = "A ponte custou R$ 3 bilhões.", "https://checks.example/ponte"
ROW = [CLAIM, "Falso", URL, "Checagem", "2026-03-02"]
HEADERS = {
    "schema.csv": ["claimReviewed", "reviewRating.alternateName", "url", "author.name", "datePublished"],
    "short.tsv": ["claimReviewed", "alternativeName", "URL", "Author", "datePublished"],
    "graph.xlsx": [
        *("claimReview_claimReviewed", "rating_alternateName", "claimReview_url"),
        *("claimReview_author_name", "claimReview_datePublished"),
    ],
}
MEDIA = {
    "photo.jpg": (b"\xff\xd8\xff\xe0\0\x10JFIF\0\1\1\0\0\1", "It is an image."),
    "voice.mp3": (b"ID3\4\0\0\0\0\0\0", "It is a sound recording."),
    "clip.mp4": (b"\0\0\0\x18ftypmp42\0\0\0\0", "It is a video."),
    "scan.pdf": (a_pdf(), "a scan"),
}


def test_tables_with_the_names_of_claimreview_become_the_same_fact_check(database, tmp_path):
    for name, header in HEADERS.items():
        parting = "\t" if name.endswith(".tsv") else ";"
        saved = "".join(parting.join(row) + "\r\n" for row in (header, ROW)).encode("cp1252")
        (tmp_path / name).write_bytes(a_workbook(Checks=[header, ROW]) if name.endswith(".xlsx") else saved)
    (tmp_path / "no_match.json").write_text("{}")
    added = run("factchecks", "add", *(tmp_path / name for name in [*HEADERS, "no_match.json"]), "--json")
    assert (added.returncode, json.loads(added.stdout)) == (0, {"accepted": 1, "duplicates": 2, "rejected": 0})
    assert query(database, "SELECT claim, rating, url, publisher, date FROM factcheck") == [tuple(ROW)]


@pytest.mark.parametrize("name", ["FACTCKBR.tsv", "claimskg_fullfact.csv"])
def test_real_tables_of_fact_checks_keep_their_link_publisher_and_date(database, name):
    added = run("factchecks", "add", real_input(f"factchecks/{name}"), "--json")
    assert count(database, "factcheck") == json.loads(added.stdout)["accepted"] > 0
    assert count(database, r"factcheck WHERE (url ~ '^http' AND publisher > '' AND date ~ '^20\d\d-') IS NOT TRUE") == 0


@pytest.mark.parametrize("command", ["check", "detect", "verify", "match", "ingest", "corpus add", "factchecks add"])
def test_every_command_says_what_a_file_without_text_is(database, sample_corpus, tmp_path, monkeypatch, command):
    if command == "corpus add":
        monkeypatch.setenv("CLAIMDESK_CORPUS", str(tmp_path / "corpus"))
    if command == "match":
        run("factchecks", "add", write_rows(tmp_path / "checks.jsonl", [{"claim": CLAIM}]))
    for name, (content, _) in MEDIA.items():
        (tmp_path / name).write_bytes(content)
    refused = run(*command.split(), *(tmp_path / name for name in MEDIA))
    said = " ".join((refused.stdout + refused.stderr).split())
    assert [name for name, (_, cause) in MEDIA.items() if name not in said or cause not in said] == []
    assert (refused.returncode, "encoding" in said) == (1, False)
