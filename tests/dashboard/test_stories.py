import csv
import io
import re

import pytest
from playwright.sync_api import expect

from claimdesk.records.verdicts import Label
from claimdesk_db.accounts import users
from claimdesk_db.desk import regrouping
from numbered import change, numbered_claims
from pages import Tab, assert_accessible
from rumours import one_story, post, posts, sets, stories
from support import a_verdict, claims_of, count, json_lines, query, review, store_verdict, user

CANCER, TUMOURS, DENIAL = "Lemons cure cancer.", "Citrus <b>heals</b> tumours.", "Lemons do not cure cancer."


@pytest.fixture
def rumour(client, database):
    """Story 1, whose claims 1 to 3 are the three wordings."""
    for one in (post(CANCER, "@loud", 3), post(TUMOURS, "<i>first</i>", 5), post(DENIAL, "@doctor")):
        claims_of(database, one)
    one_story(database, post(CANCER, "@loud"), post(CANCER, "@quiet"), TUMOURS, DENIAL)
    ann = user(database)
    with database.transaction() as connection:
        regrouping.turn(connection, 1, [3], ann)


@pytest.fixture
def api(client, database):
    ann = user(database)
    with database.transaction() as connection:
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {users.new_api_token(connection, ann, 'test')}"
    return client


def listed(client, search=""):
    return [int(id) for id in re.findall(r'<li id="story-(\d+)">', client.get(f"/?{search}").text)]


def test_a_story_has_one_row_which_any_of_its_wordings_finds(client, database, rumour):
    store_verdict(database, 2, a_verdict())
    change(database, "UPDATE claim SET language = 'pt' WHERE id = 3")
    for search in ("", "q=citrus", "verdict=REFUTED", "language=pt"):
        assert listed(client, search) == [1], search
    assert listed(client, "q=citrus lemons") == listed(client, "language=fr") == []
    row = Tab(client, "/").text("story-1")
    assert all(part in row for part in (CANCER, "3 claims", "7 appearances by 6 authors", "Another wording: refuted"))


def test_a_storys_page_says_who_said_what_first_and_most(client, database, rumour):
    query(database, "INSERT INTO factcheck (key, version, claim, rating) VALUES (md5('')::uuid, 1, 'No cure.', 'True')")
    change(database, "INSERT INTO match VALUES (3, 1, 0.9, 'same')")
    page = Tab(client, "/stories/1")
    assert "<i>first</i>" in page.text("earliest")
    assert TUMOURS in page.text("earliest")
    assert page.text("authors").startswith("Who spreads it @loud 2")
    assert "@doctor" not in page.text("authors")
    assert f"{DENIAL} Says the opposite" in page.text("wordings")
    assert "The opposite claim was rated True" in page.text()
    assert "denied 2 times" in page.html
    assert (client.get("/stories/2").location, client.get("/stories/9").status_code) == ("/stories/1", 404)


def test_a_claims_page_shows_its_story_and_offers_no_opposite_as_a_repeat(client, database, rumour):
    page = Tab(client, "/claims/1")
    assert [len(page.buttons("It repeats this", near)) for near in ("Citrus", "do not")] == [1, 0]
    page.press("Dismiss the story")
    assert count(database, "claim WHERE state = 'dismissed'") == 3
    assert "dismissed it with its story" in Tab(client, "/claims/2").text()
    assert [row["id"] for row in json_lines(client.get("/exports/claim-labels").text)] == [1]


def test_people_split_and_merge_and_a_stale_page_does_neither(client, ben, database, rumour):
    stale = Tab(ben, "/stories/1")
    split = Tab(client, "/stories/1").fill(claim=["2"]).press("Split off")
    assert stories(database) == sets([CANCER, DENIAL], [TUMOURS])
    assert "ann split story" in stale.fill(claim=["3"]).press("Split off").problem
    assert "Select a wording" in stale.press("Split off").problem

    merging = Tab(ben, f"/stories/1?merge=http://localhost{split.path}")
    split.fill(assignee="ann").press("Assign")
    assert "ann assigned" in merging.press("Merge").problem
    assert "no such story" in Tab(ben, "/stories/1?merge=lemons").problem
    Tab(ben, "/stories/1?merge=/claims/2").press("Merge")
    assert stories(database) == sets([CANCER, DENIAL, TUMOURS])
    assert client.get(split.path).location == "/stories/1"


def test_trends_shows_what_rises_and_who_repeats_a_fact_check(client, database, rumour):
    assert "No fact-checked claim has been said again" in Tab(client, "/trends").text()
    review(database, 1, "False", approve=True)
    (checked,) = one_story(database, post("Salt is sweet.", "@salty"), post("Salt is sweet.", "@old", hours_ago=30))[:1]
    values = "md5('')::uuid, 1, 'Salt tastes sweet.', 'Myth', 'Harbour Checks'"
    query(database, f"INSERT INTO factcheck (key, version, claim, rating, publisher) VALUES ({values})")
    change(database, "INSERT INTO match VALUES (:id, 2, 0.9, 'same')", id=checked)
    claims_of(database, post(TUMOURS, "@again"), post(TUMOURS, "@again"), post(DENIAL, "@nurse"))
    change(database, "UPDATE claim SET topic = 'health'")
    page = Tab(client, "/trends")
    assert f"Health {CANCER} 8 authors, up from 0" in page.text("rising")
    assert page.text("repeated").endswith(
        f"{CANCER} Rated False by this desk Said 2 times By @again "
        "Salt tastes sweet. Rated Myth by Harbour Checks Said 1 time By @salty"
    )
    assert "@old" in Tab(client, "/trends?within=week").text("repeated")


def test_the_api_and_the_exports_give_stories(api, database, rumour):
    (listed,) = api.get("/api/v1/stories?q=citrus&state=open").json["stories"]
    assert (listed["claim"], listed["claims"], listed["opposite_claims"]) == (CANCER, [1, 2, 3], [3])
    whole = api.get("/api/v1/stories/3").json
    assert (whole["id"], whole["top_authors"]["@loud"], sum(one["denied"] for one in whole["timeline"])) == (1, 2, 2)
    claim = api.get("/api/v1/claims/1").json
    assert (claim["story_id"], claim["alike"]) == (1, [2])
    assert json_lines(api.get("/api/v1/exports/stories").text) == [listed]
    assert {row["story_id"] for row in csv.DictReader(io.StringIO(api.get("/api/v1/exports/csv").text))} == {"1"}

    new = api.post("/api/v1/stories/1/split", json={"claims": [2]}).json["id"]
    assert api.post("/api/v1/stories/1/split", json={"claims": [2]}).status_code == 409
    assert api.post("/api/v1/stories/1/merger", json={"stories": [new]}).json["claims"] == [1, 2, 3]
    assert api.post("/api/v1/stories/triage", json={"action": "dismiss", "ids": [1, 99]}).json == {"changed": [1]}
    assert count(database, "claim WHERE state = 'dismissed'") == 3


def test_a_program_that_dismisses_a_claim_leaves_the_rest_of_its_story(api, database, rumour):
    store_verdict(database, 3, a_verdict(Label.SUPPORTED))
    ids = [claim["id"] for claim in api.get("/api/v1/claims?verdict=SUPPORTED").json["claims"]]
    assert api.post("/api/v1/claims/triage", json={"action": "dismiss", "ids": ids}).json == {"changed": [3]}
    assert (listed(api), len(api.get("/api/v1/claims?state=open").json["claims"])) == ([1], 2)


@pytest.mark.parametrize("kind", ["claims", "stories"])
def test_a_cursor_lists_each_once_however_ranks_move(api, database, kind):
    numbered_claims(database, 9)
    seen, after = [], ""
    for turn in range(1, 6):
        page = api.get(f"/api/v1/{kind}?limit=2&after={after}").json
        seen, after = seen + [one["id"] for one in page[kind]], page["next"]
        change(database, "UPDATE claim SET priority = (id * :turn * 4 % 9) / 9.0", turn=turn)
        claims_of(database, f"Later {turn}.")
    assert (sorted(seen), after) == ([1, 2, 3, 4, 5, 6, 7, 8, 9], None)


def test_rows_are_merged_from_the_queue_and_split_again_in_a_browser(tab, database, rumour):
    claims_of(database, *posts("Limes cure cancer.", 3))
    review(database, *claims_of(database, "Salt is sweet."), approve=True)
    claims_of(database, post("Salt is sweet.", "@salty"))
    tab.goto("/")
    expect(tab.get_by_role("button", name="Merge")).to_be_hidden()
    tab.get_by_label("Select all on this page").check()
    tab.get_by_role("button", name="Merge").click()
    expect(tab.get_by_role("status")).to_contain_text("Merged 2 stories")
    assert_accessible(tab)
    tab.get_by_role("checkbox", name="Limes cure cancer.").check()
    tab.get_by_role("button", name="Split off").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("Limes cure cancer.")
    tab.get_by_role("link", name="Trends").click()
    expect(tab.locator("#repeated")).to_contain_text("@salty")
    assert_accessible(tab)
