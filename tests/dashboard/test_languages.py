"""A desk with several languages."""

import json
import subprocess

from playwright.sync_api import expect

from claimdesk.records.claims import Detection
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs import queues
from pages import Tab, follow_link, sign_in_link
from support import add, lease, run, write_rows

SPANISH, ARABIC = "La Torre Eiffel se terminó en 1925.", "يمكن رؤية سور الصين العظيم من القمر."
RATIONALES = {SPANISH: "Se terminó en 1889.", ARABIC: "لا يمكن رؤيته من القمر."}
# Where the first and the last character of an element's text stand.
ENDS = """element => {
    const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, n => n.data.trim() ? 1 : 3).nextNode();
    return [0, text.length - 1].map(at => {
        const range = new Range();
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        return range.getBoundingClientRect().left;
    });
}"""


def test_what_is_skipped_is_counted_by_language_with_the_way_to_turn_it_on(client, database):
    add(database, "Hola a todos.", "Buenos días.", "Habari za asubuhi.")
    taken = lease(database)
    with database.transaction() as connection:
        stored = documents.texts(connection, queues.finish(connection, taken))
        found = [(one, Detection(False, (), "sw" if "Habari" in one.text else "es", True)) for one in stored]
        detections.store_claims(connection, found, taken.priority)
    overview = Tab(client, "/overview").text()
    assert "2 documents in Spanish skipped" in overview
    assert "1 document in Swahili skipped, since the models do not know it" in overview
    assert "CLAIMDESK_LANGUAGES=en,es." in overview
    assert "in Spanish, so it was not checked. To read it, add es to" in Tab(client, "/documents/1").text()


def test_a_spanish_and_an_arabic_post_reach_a_published_review(start, sample_corpus, browser, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_LANGUAGES", "en,es,ar")
    page = browser.new_page()

    def click(name, role="button"):
        page.get_by_role(role, name=name, exact=True).first.click()

    follow_link(page, sign_in_link(start("up", "--port", 0, stdout=subprocess.PIPE)))
    earlier = {"claim": "The Great Wall of China can be seen from the Moon.", "rating": "Myth", "publisher": "A desk"}
    assert run("factchecks", "add", write_rows(tmp_path / "earlier.jsonl", [earlier])).returncode == 0
    posts = [{"text": f"¡Buenos días, amigos! {SPANISH}"}, {"text": f"صباح الخير يا أصدقاء! {ARABIC}"}]
    assert run("ingest", write_rows(tmp_path / "posts.jsonl", posts), "--wait").returncode == 0

    for language, claim in {"Spanish": SPANISH, "Arabic": ARABIC}.items():
        click("Queue", "link")
        page.get_by_label("Language").select_option(label=language)
        click("Filter")
        expect(page.locator(".claims > li:visible .what > a")).to_have_text([claim])
        click(claim, "link")
        first, last = page.get_by_role("heading", level=1).evaluate(ENDS)
        assert (first > last) == (language == "Arabic")
        expect(page.locator("#suggestion")).to_contain_text("Refuted" if claim == SPANISH else "Unsure")
        if claim == ARABIC:
            expect(page.get_by_text("cannot safely judge this claim in its language")).to_be_visible()
            expect(page.locator(".earlier")).to_contain_text(earlier["claim"])
        page.get_by_label("False").check()
        page.get_by_label("Rationale").fill(RATIONALES[claim])
        click("Save review")
        click("Approve and publish")
        expect(page.locator("#latest")).to_contain_text("Published")

    exported = json.loads(run("export", "--format", "claimreview").stdout)
    assert {review["claimReviewed"]: review["reviewBody"] for review in exported} == RATIONALES
