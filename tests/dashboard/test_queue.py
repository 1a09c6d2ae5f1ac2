import html
import re

import pytest

from claimdesk.records.documents import Document
from claimdesk_dashboard.views import queue
from claimdesk_db.desk import queue as queries
from pages import submit
from support import a_verdict, claims_of, query, review, store_verdict


def listed(client, search=""):
    return [int(id) for id in re.findall(r'<li id="claim-(\d+)"', client.get(f"/?{search}").text)]


def test_claims_rank_by_priority_spread_and_recency(client, database):
    plain, worthy, old, spread = claims_of(database, "Plain.", "Worthy.", "Old.", "Spread.")
    claims_of(database, *(Document("Spread.", id=str(n)) for n in range(9)))
    query(database, "UPDATE claim SET priority = 0.6 WHERE id = ANY(:ids)", ids=[worthy, old])
    query(database, "UPDATE claim SET seen_at = now() - interval '1 day' WHERE id = :id", id=old)
    assert listed(client) == [spread, worthy, plain, old]
    assert "10 appearances" in client.get("/").text


@pytest.mark.parametrize("most_sorted", [1, 1000])
def test_each_filter_alone_and_together(client, database, monkeypatch, most_sorted):
    monkeypatch.setattr(queries, "MAX_SORTED", most_sorted)
    vaccine, mars, moon = claims_of(database, "Vaccines cause autism.", "Mars has two moons.", "The moon is near.")
    (flat,) = claims_of(database, "The moon is flat.", source="a wire, {with} marks")
    store_verdict(database, mars, a_verdict())
    review(database, vaccine)
    submit(client, "/triage", action="take", id=moon)
    query(database, "UPDATE claim SET seen_at = now() - interval '2 hours' WHERE id = :id", id=moon)
    for search, expected in {
        "": {mars, moon, flat},
        "state=draft": {vaccine},
        "state=all&q=vaccine": {vaccine},
        "q=vaccine": set(),
        "q=moons -flat": {mars, moon},
        "q=moon&verdict=REFUTED": {mars},
        "source=a wire, {with} marks": {flat},
        "source=test.jsonl&within=hour": {mars},
        "assignee=me": {moon},
        "assignee=nobody&q=moon": {mars, flat},
        "q=%00'%26&after=nan_1&verdict=x&source=%00&assignee=99999999999999999999999&state=x": set(),
    }.items():
        assert client.get(f"/?{search}").status_code == 200
        assert set(listed(client, search)) == expected, search


@pytest.mark.parametrize("search", ["", "q=claim"])
def test_a_page_stays_put_while_claims_arrive_and_rise(client, database, monkeypatch, search):
    monkeypatch.setattr(queue, "PAGE_SIZE", 2)
    claims_of(database, *(f"Claim {n}." for n in range(5)))
    following = html.unescape(re.search(r'rel="next" href="/\?([^"]+)"', client.get(f"/?{search}").text)[1])
    first, second = listed(client, search), listed(client, following)
    ((last_seen,),) = query(database, "SELECT text FROM claim WHERE id = :id", id=first[-1])
    claims_of(database, "Claim that is new.", Document(last_seen, id="again"))
    assert (first, second) == ([5, 4], [3, 2])
    assert listed(client, following) == second


def test_a_dismissed_or_reviewed_claim_stays_so_when_it_appears_again(client, database):
    dismissed, reviewed = claims_of(database, "One.", "Two.")
    review(database, reviewed)
    submit(client, "/triage", action="dismiss", id=[dismissed, reviewed])
    claims_of(database, Document("One.", id="again"), Document("Two.", id="again"))
    assert [listed(client, f"state={state}") for state in ("open", "dismissed", "draft")] == [
        [],
        [dismissed],
        [reviewed],
    ]
    submit(client, "/triage", action="restore", id=[dismissed, reviewed])
    assert listed(client) == [dismissed]
