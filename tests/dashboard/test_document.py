import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from claimdesk.records.claims import DetectedClaim, Detection, Stance
from claimdesk.records.verdicts import Label
from claimdesk_dashboard import passages
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from pages import submit
from support import a_verdict, add, lease, query, store_verdict

MALARIA = "malaria is spread by mosquitoes"
TEXT = f"🦟 Hello.\r\nIt is false that {MALARIA}. Taxes rose.\r\n\r\nI built <ten> schools. Taxes rose."


def found(passage, wording=None, text=TEXT, **appearance):
    start = text.index(passage)
    return DetectedClaim(wording or passage, start, start + len(passage), 0.9, 0.9, False, **appearance)


def detect(database, *claims):
    taken = lease(database)
    with database.transaction() as connection:
        (stored,) = documents.texts(connection, queues.finish(connection, taken))
        detections.store_claims(connection, [(stored, Detection(True, claims))], taken.priority)


def rows(client):
    """Each row's words, without its markup."""
    items = re.findall(r'<li id="row.*?</li>', client.get("/documents/1").text, re.DOTALL)
    return [" ".join(html.unescape(re.sub("<[^>]*>", "", item.replace("<span", " <span"))).split()) for item in items]


def places(database):
    return query(database, 'SELECT start, "end" FROM appearance ORDER BY 1, 2')


def test_a_row_has_its_speaker_its_place_in_the_recording_and_both_wordings(client, database):
    add(database, TEXT)
    written = "I built <ten> schools."
    detect(database, found(written, "Quill built ten schools.", claimant="Quill", cue_seconds=3725, as_written=written))
    (row,) = rows(client)
    assert row.startswith(f"Quill built ten schools. Written as “{written}” Quill says so at 1:02:05")


@pytest.mark.parametrize(
    ("stance", "claimant", "label", "words"),
    [
        (Stance.DENIES, None, Label.SUPPORTED, ["The document denies this", "The denial looks wrong"]),
        (Stance.DENIES, "Quill", Label.REFUTED, ["Quill denies this", "The denial looks right"]),
        (Stance.QUESTIONS, "Quill", Label.SUPPORTED, ["Quill questions this", "Supported"]),
        (Stance.QUOTES, None, Label.REFUTED, ["The document quotes this", "Refuted"]),
    ],
)
def test_a_suggestion_is_shown_with_the_stance_of_its_document(client, database, stance, claimant, label, words):
    add(database, TEXT)
    detect(database, found(MALARIA, stance=stance, claimant=claimant))
    store_verdict(database, 1, a_verdict(label))
    (row,) = rows(client)
    assert [part for part in words if part not in row] == []
    assert ('class="tag supported"' in client.get("/documents/1").text) == (stance is Stance.QUESTIONS)


def test_the_page_waits_for_earlier_fact_checks_too(client, database):
    add(database, TEXT)
    detect(database, found(MALARIA))
    store_verdict(database, 1, a_verdict())
    with database.transaction() as connection:
        queues.add(connection, Stage.MATCHING, {1: 1}, Priority.PERSON)
    assert "data-waiting" in client.get("/documents/1").text
    query(database, "DELETE FROM job")
    assert "data-waiting" not in client.get("/documents/1").text


@pytest.mark.parametrize(
    ("passage", "cause"), [(" ", "Select a passage"), ("Taxes fell.", "not in the document"), ("x" * 1001, "shorter")]
)
def test_a_passage_that_cannot_be_a_claim_is_explained_and_kept(client, database, passage, cause):
    add(database, TEXT)
    page = submit(client, "/documents/1/passages", passage=passage)
    assert (page.status_code, places(database)) == (422, [])
    assert cause in page.text
    assert f"{passage}</textarea>" in page.text


def test_a_passage_can_be_pasted_and_is_added_once(client, database):
    add(database, TEXT)
    start, end = TEXT.index("rose."), TEXT.index(" <ten>")
    for _ in range(2):
        answer = submit(client, "/documents/1/passages", passage="rose. I built")
    assert (answer.location, places(database)) == (f"/documents/1#row-{start}-{end}", [(start, end)])


@given(st.text("ab \n🦟", min_size=1, max_size=30), st.data())
def test_a_selection_is_found_where_it_was_made(text, data):
    printed = [at for at, character in enumerate(text) if not character.isspace()]
    if printed:
        first, last = sorted(data.draw(st.sampled_from(printed)) for _ in range(2))
        selected = text[first : last + 1].replace("\n", "\r\n")
        assert passages.locate(selected, text, near=printed.index(first)) == (first, last + 1)


@given(st.sets(st.sets(st.integers(0, 20), min_size=2, max_size=2).map(sorted).map(tuple)))
def test_overlapping_passages_each_have_an_anchor_and_the_text_stays_whole(spans):
    text = "abcdefghijklmnopqrst"
    runs = list(passages.runs(text, list(spans)))
    assert "".join(run.text for run in runs) == text
    assert {start for start, _ in spans} <= {run.start for run in runs if run.passage}
    for run in runs:
        covering = [span for span in spans if span[0] <= run.start < span[1]]
        assert run.passage in (covering or [None])


def drag_over(tab, passage):
    """With the mouse, over the last place that has this passage."""
    box = tab.locator("#text").evaluate(
        """(text, passage) => {
            const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), range = new Range();
            while (walker.nextNode()) {
                const at = walker.currentNode.data.lastIndexOf(passage);
                if (at < 0) continue;
                range.setStart(walker.currentNode, at);
                range.setEnd(walker.currentNode, at + passage.length);
            }
            return range.getBoundingClientRect().toJSON();
        }""",
        passage,
    )
    middle = (box["top"] + box["bottom"]) / 2
    tab.mouse.move(box["left"] + 1, middle)
    tab.mouse.down()
    tab.mouse.move(box["right"] - 1, middle, steps=5)
    tab.mouse.up()


@pytest.mark.parametrize("passage", ["Taxes rose.", "spread by mosquitoes"])
def test_any_passage_can_be_selected_as_a_claim_while_verdicts_arrive(tab, database, passage):
    add(database, TEXT)
    tab.goto("/documents/1")
    detect(database, found(MALARIA))
    expect(tab.locator("mark")).to_have_text(MALARIA)
    drag_over(tab, passage)
    store_verdict(database, 1, a_verdict())
    expect(tab.locator(".claims")).to_contain_text("Refuted")
    assert tab.evaluate("getSelection().toString()") == passage
    tab.get_by_role("button", name="Add as a claim").click()
    expect(tab.locator(".claims > li:target")).to_contain_text(passage, ignore_case=True)
    assert (TEXT.rindex(passage), TEXT.rindex(passage) + len(passage)) in places(database)


def test_rows_and_highlights_lead_to_each_other(tab, database):
    text = "\n\n".join(f"Claim {n} is true." for n in range(60))
    add(database, text)
    detect(database, *(found(f"Claim {n} is true.", text=text) for n in range(60)))
    tab.goto("/documents/1")
    tab.get_by_role("link", name="Show in the text").nth(40).click()
    expect(tab.locator("#text :target")).to_have_text("Claim 40 is true.")
    expect(tab.locator("#text :target")).to_be_in_viewport()
    expect(tab.locator(".claims > li").nth(40)).to_be_in_viewport()
    tab.locator("mark").nth(3).click()
    expect(tab.locator(".claims > li:target")).to_contain_text("Claim 3 is true.")
    expect(tab.locator(".claims > li:target")).to_be_in_viewport()
    start = text.index("Claim 50")
    for anchor in (f"at-{start}", f"row-{start}-{start + len('Claim 50 is true.')}"):
        tab.goto("about:blank")
        tab.goto(f"/documents/1#{anchor}")
        expect(tab.locator("mark").nth(50)).to_be_in_viewport()
        expect(tab.locator(".claims > li").nth(50)).to_be_in_viewport()
