"""The queue's script, in a real browser."""

import pytest
from playwright.sync_api import expect

from claimdesk_dashboard.views import queue
from numbered import numbered_claims
from pages import Tab, submit
from support import a_verdict, claims_of, query, store_verdict


@pytest.fixture
def page(tab, database):
    """The queue, with claims 30 down to 1."""
    numbered_claims(database, 30)
    tab.goto("/")
    return tab


def shown(page):
    return page.locator(".claims > li:visible .what > a")


def titles(*numbers):
    return [f"Claim {n}." for n in numbers]


def says(page, message):
    expect(page.locator("#outcome")).to_contain_text(message)


def dismissed(database):
    return {id for (id,) in query(database, "SELECT id FROM claim WHERE state = 'dismissed'")}


def test_the_selection_is_counted_and_escape_clears_it(page):
    page.keyboard.type("jxjx")
    expect(page.locator("#selected")).to_have_text("2 selected")
    page.keyboard.press("Escape")
    expect(page.locator(".claims :checked")).to_have_count(0)
    expect(page.locator("#selected")).to_be_hidden()


def test_a_key_asks_before_it_acts_on_rows_out_of_sight(page, database):
    page.keyboard.type("jx" + "j" * 25 + "d")
    says(page, "1 of the selected rows is out of sight")
    assert dismissed(database) == set()
    page.keyboard.type("d")
    says(page, "Dismissed 1 story.")
    assert dismissed(database) == {30}


def test_no_tick_outlasts_an_action_and_a_colleagues_claim_is_left(page, ben, database):
    submit(ben, "/triage", action="take", id=30)
    page.keyboard.type("jxjxa")
    says(page, "Took 1 story. Left 1 story that a colleague has taken.")
    expect(page.locator("#story-30")).to_contain_text("ben")
    page.keyboard.type("jd")
    says(page, "Dismissed 1 story.")
    assert dismissed(database) == {28}


@pytest.mark.parametrize("way_back", ["browser", "link"])
def test_opening_a_claim_keeps_the_order_the_place_the_ticks_and_undo(page, database, way_back):
    page.keyboard.type("jdxj")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Claim 28.")
    claims_of(database, "Claim that is new.")
    query(database, "UPDATE story SET authors = 100 WHERE id = 5")
    page.go_back() if way_back == "browser" else page.locator("[data-back]").click()
    expect(page.locator("#text-28")).to_be_focused()
    expect(shown(page)).to_have_text(titles(*range(29, 0, -1)))
    expect(page.locator(".claims :checked")).to_have_value("29")
    page.keyboard.type("u")
    expect(shown(page)).to_have_text(titles(*range(30, 0, -1)))
    page.get_by_role("link", name="1 new story").click()
    expect(shown(page).first).to_have_text("Claim 5.")
    expect(page.locator(".claims :checked")).to_have_count(0)


def test_reloading_the_first_page_gives_the_latest_order(page, database):
    page.keyboard.type("jx")
    claims_of(database, "Claim that is new.")
    page.reload()
    expect(shown(page).first).to_have_text("Claim that is new.")
    expect(page.locator(".claims :checked")).to_have_count(0)


def test_enter_waits_for_a_slow_dismissal(page, database):
    held = []
    page.route("**/triage?*", lambda route: held.append(route))
    with page.expect_request("**/triage?*"):
        page.keyboard.type("jd")
    page.keyboard.press("Enter")
    page.wait_for_timeout(300)
    held[0].continue_()
    expect(page.get_by_role("heading", level=1)).to_have_text("Claim 29.")
    assert dismissed(database) == {30}


def test_escape_leaves_the_search_box_and_keeps_its_text(page, database):
    page.keyboard.type("/jd")
    page.keyboard.press("Escape")
    page.keyboard.type("j")
    expect(page.locator("#text-30")).to_be_focused()
    expect(page.get_by_label("Search claims")).to_have_value("jd")
    assert dismissed(database) == set()


def test_an_emptied_page_loads_the_next_and_undo_goes_back(page, monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 2)
    page.reload()
    page.keyboard.type("jddd")
    expect(shown(page)).to_have_text(titles(27))
    page.keyboard.type("uu")
    expect(shown(page)).to_have_text(titles(29))
    expect(page.locator("#text-29")).to_be_focused()


def test_verdicts_and_colleagues_work_come_in_under_the_cursor(page, ben, database):
    page.keyboard.type("jx")
    expect(page.locator("#story-30")).to_contain_text("Checking")
    store_verdict(database, 30, a_verdict())
    submit(ben, "/triage", action="dismiss", id=29)
    claims_of(database, "Claim that is new.")
    expect(page.locator("#story-30")).to_contain_text("Refuted")
    expect(page.locator("#story-29")).to_contain_text("Dismissed")
    expect(page.locator("#new")).to_have_text("1 new story")
    expect(shown(page)).to_have_text(titles(*range(30, 0, -1)))
    expect(page.locator("#text-30")).to_be_focused()
    expect(page.locator("#story-30 [type=checkbox]")).to_be_checked()


def test_undo_goes_back_through_ones_own_steps_and_not_through_a_colleagues(page, ben, database):
    page.keyboard.type("jad")
    says(page, "Dismissed 1 story.")
    page.keyboard.type("uu")
    says(page, "Released 1 story.")
    page.keyboard.type("d")
    says(page, "Dismissed 1 story.")
    Tab(ben, "/claims/30").press("Restore").press("Dismiss")
    page.keyboard.type("u")
    says(page, "Left 1 story that had changed meanwhile.")
    assert dismissed(database) == {30}


def test_a_row_whose_claim_was_erased_leaves_when_it_is_acted_on(page, database):
    query(database, "DELETE FROM claim WHERE id = 30")
    page.keyboard.type("jd")
    says(page, "Left 1 story that had changed meanwhile.")
    expect(page.locator("#text-29")).to_be_focused()
    expect(page.locator("#story-30")).to_be_hidden()
