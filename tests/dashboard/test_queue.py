import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimdesk.records.documents import Document
from claimdesk_dashboard.views import queue
from claimdesk_db.desk import readings
from numbered import change, numbered_claims
from support import a_verdict, claims_of, query, review, store_verdict


def listed(client, search=""):
    return rows(client.get(f"/?{search}"))


def rows(page):
    return [int(id) for id in re.findall(r'<li id="story-(\d+)">', page.text)]


def address(page, attribute):
    found = re.search(rf'{attribute}="([^"]+)"', page.text)
    return found and html.unescape(found[1])


def here(page):
    return address(page, "data-here")


def following(page):
    return address(page, 'rel="next" href')


def act(client, action, *ids, page=None):
    """On rows as `page` showed them, or else as they are now. Returns the page that follows."""
    page = page or client.get("/?state=all")
    form = dict(re.findall(r'name="(csrf_token|version-\d+)" value="([^"]*)"', page.text))
    target = address(page, 'id="triage"[^>]* action')
    return client.post(target, data=form | {"action": action, "id": list(ids)}, follow_redirects=True)


def again(text, times):
    return [Document(text, id=f"{text} {n}") for n in range(times)]


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 2)


def test_claims_rank_by_priority_spread_and_recency(client, database):
    plain, worthy, old, spread = claims_of(database, "Plain.", "Worthy.", "Old.", "Spread.")
    claims_of(database, *(Document("Spread.", id=str(n)) for n in range(9)))
    change(database, "UPDATE claim SET priority = 0.6 WHERE id = ANY(:ids)", ids=[worthy, old])
    change(database, "UPDATE claim SET seen_at = now() - interval '1 day' WHERE id = :id", id=old)
    assert listed(client) == [spread, worthy, plain, old]
    assert "10 appearances" in client.get("/").text


def test_each_filter_alone_and_together(client, database):
    vaccine, mars, moon = claims_of(database, "Vaccines cause autism.", "Mars has two moons.", "The moon is near.")
    (flat,) = claims_of(database, "The moon is flat.", source="a wire, {with} marks")
    store_verdict(database, mars, a_verdict())
    review(database, vaccine)
    act(client, "take", moon)
    change(database, "UPDATE claim SET seen_at = now() - interval '2 hours' WHERE id = :id", id=moon)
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
def test_a_page_stays_put_and_the_next_takes_what_has_spread(client, database, short_pages, search):
    numbered_claims(database, 5)
    first = client.get(f"/?{search}")
    assert "new stor" not in first.text
    claims_of(database, "Claim that is new.", "Claim too.", *again("Claim 1.", 20))
    second = client.get(following(first))
    assert [rows(client.get(here(first))), rows(second)] == [[5, 4], [3, 1]]
    assert "2 new stories" in second.text
    assert rows(client.get(following(second))) == [2]
    assert listed(client, search)[0] == 1


def test_only_new_claims_that_pass_the_filters_are_counted(client, database, monkeypatch):
    monkeypatch.setattr(readings, "MANY_NEW", 2)
    page = client.get("/?q=moon")
    claims_of(database, "The moon is near.", "Mars is far.")
    assert "1 new story<" in client.get(here(page)).text
    claims_of(database, "The moon is flat.", "The moon is hot.")
    assert "2 or more new stories" in client.get(here(page)).text


def test_paging_lists_each_claim_once_however_claims_rise_and_sink(client, database, short_pages):
    numbered_claims(database, 7)

    @settings(max_examples=15)
    @given(st.lists(st.lists(st.integers(1, 1000), min_size=7, max_size=7), min_size=4, max_size=4))
    def read_while(spreads):
        seen, next_page = [], "/"
        for counts in spreads:
            query(database, "UPDATE story SET authors = (CAST(:counts AS int[]))[id]", counts=counts)
            page = client.get(next_page)
            seen, next_page = seen + rows(page), following(page)
        assert (sorted(seen), next_page) == ([1, 2, 3, 4, 5, 6, 7], None)

    read_while()


def test_an_emptied_page_leads_to_the_next(client, database, short_pages):
    numbered_claims(database, 3)
    page = act(client, "dismiss", 3, 2, page=client.get("/"))
    assert rows(page) == [1]
    page = act(client, "dismiss", 1, page=page)
    assert rows(page) == []
    assert "No story is left in this list" in page.text


def test_a_reading_that_is_gone_or_has_other_filters_starts_from_the_top(client, database, short_pages, monkeypatch):
    monkeypatch.setattr(readings, "KEPT_FOR_EACH_USER", 2)
    numbered_claims(database, 3)
    second = following(client.get("/"))
    assert rows(client.get(second.replace("page=2", "page=999999999999"))) == [1]
    assert rows(client.get(f"{second}&q=claim")) == [3, 2]
    client.get("/")
    page = client.get(second)
    assert (rows(page), "no longer kept" in page.text) == ([3, 2], True)
    assert query(database, "SELECT count(*) FROM reading") == [(2,)]


def test_the_address_of_mine_shows_a_colleague_the_same_rows(client, ben, database):
    anns, bens = claims_of(database, "One.", "Two.")
    act(client, "take", anns)
    act(ben, "take", bens)
    mine = re.search(r'<option value="(\w+)">Mine', client.get("/").text)[1]
    for shared in (f"/?assignee={mine}", address(client.get("/?assignee=me"), "data-address")):
        assert rows(client.get(shared)) == rows(ben.get(shared)) == [anns]
        assert " selected>ann<" in ben.get(shared).text


def test_the_queue_does_not_dismiss_what_a_colleague_has_taken(client, ben, database):
    bens, anns, free = claims_of(database, "One.", "Two.", "Three.")
    act(ben, "take", bens)
    act(client, "take", anns)
    answer = act(client, "dismiss", bens, anns, free)
    assert "Dismissed 2 stories. Left 1 story that a colleague has taken." in answer.text
    assert listed(client) == [bens]


def test_a_dismissed_or_reviewed_claim_stays_so_when_it_appears_again(client, database):
    dismissed, reviewed = claims_of(database, "One.", "Two.")
    review(database, reviewed)
    act(client, "dismiss", dismissed, reviewed)
    claims_of(database, Document("One.", id="again"), Document("Two.", id="again"))
    assert [listed(client, f"state={state}") for state in ("open", "dismissed", "draft")] == [
        [],
        [dismissed],
        [reviewed],
    ]
    act(client, "restore", dismissed, reviewed)
    assert listed(client) == [dismissed]


def test_a_stale_list_leaves_alone_what_has_changed_since(client, ben, database):
    restored, untouched = claims_of(database, "One.", "Two.")
    stale = client.get("/")
    act(ben, "dismiss", restored)
    act(ben, "restore", restored)
    page = act(client, "dismiss", restored, untouched, page=stale)
    assert "Dismissed 1 story. Left 1 story that had changed meanwhile." in page.text
    assert rows(page) == [restored]


def test_a_claim_stays_published_while_its_correction_waits(client, database):
    (id,) = claims_of(database, "One.")
    review(database, id, "False", approve=True)
    review(database, id, "True", correction="We were wrong.")
    assert listed(client, "state=published") == listed(client, "state=draft") == [id]
    page = client.get("/?state=published")
    assert "Published: False" in page.text
    assert "Correction awaits approval" in page.text


def test_filters_by_topic_claimant_and_earlier_fact_checks(client, database):
    salt, taxes, flu = claims_of(database, "Salt cures flu.", "Taxes rose.", "Flu is harmless.")
    for id, topic, claimant in ((salt, "health", "Mara Quill"), (taxes, "economy", "Quill"), (flu, "health", "<b>Tom")):
        change(
            database, "UPDATE claim SET topic = :topic, claimant = :by WHERE id = :id", id=id, topic=topic, by=claimant
        )
        query(database, "UPDATE appearance SET claimant = :by WHERE claim_id = :id", id=id, by=claimant)
    query(database, "INSERT INTO factcheck (key, version, claim) VALUES (md5('')::uuid, 1, 'Flu does no harm.')")
    change(database, "INSERT INTO match VALUES (:id, 1, 0.9, 'same')", id=flu)
    for search, expected in {
        "topic=health": {salt, flu},
        "claimant=mara quill": {salt, taxes},
        "claimant=Quill&topic=health": {salt},
        "claimant=Quill&q=tax": {taxes},
        "claimant=%00%25": set(),
        "checked=before": {flu},
        "checked=before&q=salt": set(),
        "checked=never&q=flu": {salt},
        "topic=x&checked=x": {salt, taxes, flu},
    }.items():
        assert client.get(f"/?{search}").status_code == 200
        assert set(listed(client, search)) == expected, search
    links = re.findall(r'class="claimant" href="([^"]+)".*?<bdi>(.*?)</bdi>', client.get("/").text)
    assert {name: set(rows(client.get(link))) for link, name in links} == {
        "Mara Quill": {salt, taxes},
        "Quill": {salt, taxes},
        "&lt;b&gt;Tom": {flu},
    }
