"""What the scripts add to a claim's page and to the overview, in a real browser."""

from playwright.sync_api import expect

from pages import Tab
from support import add, count, query


def test_text_is_kept_as_it_is_typed_and_is_there_after_leaving_the_page(tab, client, claim):
    tab.goto("/claims/1")
    tab.get_by_label("Rationale").fill("Half a thought")
    expect(tab.locator("#kept")).to_have_text("Draft kept")
    assert Tab(client, "/claims/1")["rationale"] == "Half a thought"
    tab.get_by_role("link", name="Overview").click()
    tab.go_back()
    expect(tab.get_by_label("Rationale")).to_have_value("Half a thought")


def test_a_slow_draft_does_not_come_back_after_its_review_is_saved(tab, database, claim):
    held = []
    tab.route("**/draft", lambda route: held.append(route))
    tab.goto("/claims/1")
    with tab.expect_request("**/draft"):
        tab.get_by_label("False").check()
    tab.get_by_role("button", name="Save review").dblclick()
    held.pop().continue_()
    expect(tab.get_by_role("status")).to_contain_text("Your review is saved.")
    assert (count(database, "review"), count(database, "draft")) == (1, 0)


def test_enter_presses_the_button_beside_the_field_and_never_saves(tab, database, claim):
    tab.goto("/claims/1")
    tab.get_by_label("False").check()
    tab.get_by_label("Search the corpus").fill("Eiffel Tower")
    tab.get_by_label("Search the corpus").press("Enter")
    expect(tab.locator(".result").first).to_contain_text("Eiffel")
    tab.get_by_text("Add an outside link").click()
    tab.get_by_label("Link", exact=True).fill("https://example.org/")
    tab.get_by_label("Link", exact=True).press("Enter")
    expect(tab.get_by_role("button", name="Remove")).to_be_visible()
    expect(tab.get_by_label("False")).to_be_checked()
    assert count(database, "review") == 0


def test_the_overview_refreshes_itself(tab, database):
    tab.clock.install()
    tab.goto("/overview")
    add(database, "poison")
    query(database, "UPDATE job SET due = NULL, error = 'ValueError: no'")
    tab.clock.fast_forward(11_000)
    expect(tab.locator(".failures")).to_contain_text("poison")
