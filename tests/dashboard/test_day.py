"""A checker's and an editor's day, in a real browser and against real workers."""

import json
import subprocess

from playwright.sync_api import expect

from pages import assert_accessible, follow_link, sign_in_link
from support import SAMPLE, run, write_rows

PASTED = "Good morning, everyone! It was completed in 1925. The Great Wall of China is visible from the Moon."
REWORDED = "The Eiffel Tower was completed in 1925."


def test_a_whole_day(start, sample_corpus, browser, tmp_path):
    editor, checker, errors = browser.new_page(), browser.new_page(), []
    for page in (editor, checker):
        page.on("pageerror", lambda error: errors.append(error.message))
        # axe itself asks for the style sheet, which the policy refuses.
        page.on("console", lambda message: ".css" in message.text or errors.append(message.text))

    def click(page, name, role="button"):
        page.get_by_role(role, name=name, exact=True).first.click()

    def tour():
        for name in ("Check now", "Overview", "Export", "editor: set a password", "Queue", "Settings"):
            click(editor, name, "link")
            editor.wait_for_load_state()
            assert_accessible(editor)

    follow_link(editor, sign_in_link(start("up", "--port", 0, stdout=subprocess.PIPE)))
    tour()
    editor.get_by_label("New user's name").fill("ben")
    click(editor, "Add user")
    follow_link(checker, editor.get_by_role("status").locator("code").inner_text())
    earlier = {"claim": "The Great Wall of China can be seen from the Moon.", "rating": "Myth", "publisher": "A desk"}
    assert run("factchecks", "add", write_rows(tmp_path / "earlier.jsonl", [earlier])).returncode == 0
    assert run("ingest", SAMPLE / "posts.jsonl", "--wait").returncode == 0

    # Triage by keyboard.
    checker.reload()
    rows = checker.locator(".claims > li:visible .what > a")
    before = rows.all_inner_texts()
    checker.keyboard.type("jxjxd")
    expect(checker.get_by_role("status")).to_have_text("Dismissed 2 stories.")
    checker.keyboard.type("d")
    expect(rows).to_have_text(before[3:])
    assert_accessible(checker)
    checker.keyboard.type("uu")
    expect(rows).to_have_text(before)
    checker.keyboard.type("da")
    expect(checker.get_by_role("status")).to_have_text("Took 1 story.")
    checker.get_by_label("Assignee").select_option("Mine")
    click(checker, "Filter")
    expect(rows).to_have_text([before[1]])
    checker.get_by_role("checkbox", name=before[1]).press("Enter")
    expect(checker.get_by_role("heading", level=1)).to_have_text(before[1])

    # Paste. The results come with no reload.
    click(checker, "Check now", "link")
    checker.get_by_label("A claim, an article or a transcript").fill(PASTED)
    click(checker, "Check")
    expect(checker.locator(".claims > li").first).to_contain_text("needs context")
    expect(checker.locator(".claims > li").last).to_contain_text("Fact-checked before")
    assert_accessible(checker)
    click(checker, "The Great Wall of China is visible from the Moon.", "link")
    expect(checker.locator(".earlier")).to_contain_text("Myth")
    assert_accessible(checker)
    checker.go_back()

    # Reword, add evidence and rate.
    click(checker, "It was completed in 1925.", "link")
    checker.get_by_text("Reword", exact=True).click()
    checker.get_by_label("New wording").fill(REWORDED)
    click(checker, "Check again")
    expect(checker.locator("#suggestion")).to_contain_text("Refuted")
    expect(checker.locator("mark").first).to_have_text("It was completed in 1925.")
    checker.get_by_label("False").check()
    checker.get_by_label("Rationale").fill("It was completed in 1889.")
    checker.get_by_label("Search the corpus").fill("Eiffel Tower height")
    click(checker, "Search")
    checker.locator(".result").first.get_by_role("button", name="Add as context").click()
    checker.get_by_text("Add an outside link").click()
    checker.get_by_label("Link", exact=True).fill("https://example.org/tower")
    click(checker, "Add link")
    expect(checker.locator("#own-evidence")).to_contain_text("Outside link")
    expect(checker.get_by_label("Rationale")).to_have_value("It was completed in 1889.")
    assert_accessible(checker)
    click(checker, "Save review")
    expect(checker.locator("#latest")).to_contain_text("Awaiting approval")
    expect(checker.get_by_role("button", name="Approve and publish")).to_have_count(0)

    def approve_and_export():
        for name in ("Queue", "Awaiting approval", REWORDED):
            click(editor, name, "link")
        expect(editor.locator("#latest")).to_be_visible()
        assert_accessible(editor)
        click(editor, "Approve and publish")
        expect(editor.locator("#latest")).to_contain_text("Published")
        click(editor, "Export", "link")
        with editor.expect_download() as download:
            click(editor, "ClaimReview", "link")
        (exported,) = json.loads(download.value.path().read_text())
        return exported

    exported = approve_and_export()
    assert (exported["claimReviewed"], exported["reviewRating"]["alternateName"]) == (REWORDED, "False")
    assert "https://example.org/tower" in [citation.get("url") for citation in exported["citation"]]

    # Correct it.
    checker.reload()
    checker.get_by_text("Correct the review").click()
    checker.get_by_label("Misleading").check()
    checker.get_by_label("What the correction changes").fill("The rating was too harsh.")
    click(checker, "Save review")
    expect(checker.locator("#latest")).to_contain_text("Misleading")
    exported = approve_and_export()
    assert exported["reviewRating"]["alternateName"] == "Misleading"
    assert [correction["text"] for correction in exported["correction"]] == ["The rating was too harsh."]

    # The desk's own review is now an earlier fact-check.
    click(checker, "Check now", "link")
    checker.get_by_label("A claim, an article or a transcript").fill("The Eiffel Tower was finished in 1925.")
    click(checker, "Check")
    expect(checker.locator(".claims > li")).to_contain_text("Fact-checked before")
    checker.locator(".claims .what > a").click()
    expect(checker.locator(".earlier")).to_contain_text("This desk")
    click(checker, "This repeats it")
    expect(checker.get_by_text("This is a repeat of")).to_contain_text("Misleading")

    tour()
    click(editor, "Sign out")
    expect(editor.get_by_role("heading")).to_have_text("Sign in")
    assert_accessible(editor)
    assert errors == []
