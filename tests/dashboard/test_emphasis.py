import html
import re

import pytest

from claimdesk.records.claims import Topic
from numbered import change
from rumours import posts
from support import claims_of, query

PAGE = "/settings/ranking"


def form_of(page):
    fields = dict(re.findall(r'<input[^>]* name="(\w+)" value="([^"]*)"', page.text))
    fields["speakers"] = re.search(r"<textarea[^>]*>(.*?)</textarea>", page.text, re.DOTALL)[1]
    return {name: html.unescape(value) for name, value in fields.items()}


def save(client, page=None, **typed):
    return client.post(PAGE, data=form_of(page or client.get(PAGE)) | typed)


def test_weights_and_watched_speakers_rank_the_queue_which_says_why(client, database):
    sport, health, quill = claims_of(database, "United won.", "Salt cures flu.", "Taxes rose.")
    claims_of(database, *posts("Salt cures flu.", 9))
    change(database, "UPDATE claim SET topic = 'sport', priority = 0.9 WHERE id = :id", id=sport)
    change(database, "UPDATE claim SET topic = 'health' WHERE id = :id", id=health)
    query(database, "UPDATE claim SET seen_at = now() - interval '12 hours' WHERE id = :id", id=quill)
    query(database, "UPDATE appearance SET claimant = 'Senator Mara Quill' WHERE claim_id = :id", id=quill)
    assert save(client, sport="0.5", health="1.5", speakers="Mara Quill\r\n\r\n").status_code == 303
    whys = re.findall(r'id="story-(\d+)".*?<details class="why">(.*?)</details>', client.get("/").text, re.DOTALL)
    assert [(int(id), " ".join(re.sub("<[^>]*>", "", why).split())) for id, why in whys] == [
        (health, "5.0 points 3.0 for a priority of 50% times 1.5 for health, 1.0 for its authors, 1.0 for growth"),
        (
            quill,
            "2.5 points 2.0 for a priority of 50%, 1.0 for a watched speaker, "
            "less 0.5 for the days since it last appeared",
        ),
        (sport, "1.8 points 1.8 for a priority of 90% times 0.5 for sport"),
    ]


def test_a_stale_page_undoes_nothing_and_keeps_what_was_typed(client):
    stale = client.get(PAGE)
    save(client, health="2", speakers="Mara Quill")
    refused = save(client, stale, speakers="Tom Reed")
    assert (refused.status_code, form_of(refused)["speakers"]) == (409, "Tom Reed")
    assert "saved as 2" in refused.text
    assert "Saved now: Mara Quill" in refused.text
    assert form_of(client.get(PAGE))["speakers"] == "Mara Quill"
    assert save(client, refused).status_code == 303
    assert form_of(client.get(PAGE))["speakers"] == "Tom Reed"


@pytest.mark.parametrize("weight", ["", "much", "nan", "-1", "2.1"])
def test_a_bad_weight_saves_nothing(client, weight):
    refused = save(client, health=weight, speakers="Mara Quill")
    assert (refused.status_code, form_of(refused)["speakers"]) == (422, "Mara Quill")
    saved = form_of(client.get(PAGE))
    assert (saved["speakers"], {saved[topic] for topic in Topic}) == ("", {"1"})


def test_only_an_editor_changes_the_ranking(ben):
    assert ben.get(PAGE).status_code == 403
    assert PAGE not in ben.get("/").text
