import csv
import io
import json

from claimdesk.readers.factchecks import read_factchecks
from claimdesk.readers.files import InputFile
from claimdesk.records.verdicts import Label
from claimdesk.training.labelled import read_gold
from claimdesk.training.sentences import read_sentences
from claimdesk_dashboard.exports.formats import FORMATS
from claimdesk_db.desk import triage
from claimdesk_db.reports import exports
from support import a_verdict, claims_of, json_lines, review, store_verdict, user


def exported(database, name):
    return b"".join(FORMATS[name].write(database, "https://desk.example/")).decode("utf-8-sig")


def saved(database, name, folder):
    (folder / f"{name}.json").write_text(exported(database, name))
    return InputFile(str(folder / f"{name}.json"))


def test_exports_hold_the_verdict_and_keep_formulas_as_text(database):
    store_verdict(database, *claims_of(database, '=HYPERLINK("https://example.org") is 5'), a_verdict())
    review(database, 1, rationale="@SUM(A1)")
    (record,) = map(json.loads, exported(database, "jsonl").splitlines())
    (row,) = csv.DictReader(io.StringIO(exported(database, "csv")))
    assert (record["claim"][0], record["verdict"], record["appearances"]) == ("=", "REFUTED", 1)
    assert record["evidence"][0]["text"] == "The Moon is made of rock."
    assert (row["claim"][:3], row["evidence"]) == ("'=H", "[against] Moon: The Moon is made of rock.")
    assert (row["id"], row["rationale"], row["reviewer"]) == ("1", "'@SUM(A1)", "ann")


def test_an_export_comes_a_page_at_a_time(database, monkeypatch):
    monkeypatch.setattr(exports, "PAGE", 2)
    claims_of(database, *"abcde")
    assert [page.count(b"\n") for page in FORMATS["jsonl"].write(database, "")] == [2, 2, 1]


def test_claimreview_has_only_what_was_approved_and_reads_back(database, tmp_path):
    text = "The Moon is </script> cheese."
    published, draft = claims_of(database, text, "Mars is red.")
    review(database, draft)
    review(database, published, approve=True, url="https://example.org/", claimant="maker", claimant_kind="person")
    review(database, published, "True", correction="Not yet approved.")
    assert "</script>" not in exported(database, "claimreview")
    (one,) = read_factchecks(saved(database, "claimreview", tmp_path))
    assert (one.claim, one.rating, one.claimant) == (text, "False", "maker")
    assert one.url == "https://example.org/"


def test_reviews_read_back_as_labelled_sets(database, tmp_path):
    false, misleading, dismissed, taken, _ = claims_of(
        database, "False.", "Misleading.", "Dismissed.", "Taken.", "Open."
    )
    store_verdict(database, false, a_verdict())
    review(database, false, approve=True)
    review(database, misleading, "Misleading", approve=True)
    ann = user(database)
    with database.transaction() as connection:
        triage.take(connection, [dismissed, taken], ann)
        triage.dismiss(connection, [dismissed], ann)
    (gold,) = read_gold(saved(database, "verdict-labels", tmp_path))
    assert (gold.claim, gold.label, len(gold.groups)) == ("False.", Label.REFUTED, 1)
    worthy = {row.text: row.checkworthy for row in read_sentences(saved(database, "claim-labels", tmp_path))}
    assert worthy == {"False.": True, "Misleading.": True, "Dismissed.": False, "Taken.": True}
    assert {row["text"]: row["priority"] for row in json_lines(exported(database, "claim-labels"))} == worthy
