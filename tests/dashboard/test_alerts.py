"""The pages of alerts, watches and channels."""

import pytest

from claimdesk_db.alerts import events
from pages import Tab, submit
from support import claims_of, count, query, user

SLACK = "https://hooks.slack.example/services/T0AB12/B9XY34/k3yThatIsSecret77"


@pytest.fixture(autouse=True)
def mail_server(monkeypatch):
    monkeypatch.setenv("CLAIMDESK_SMTP_URL", "smtp://mail.example")


def inbox(client):
    return [" ".join(" ".join(item.itertext()).split()) for item in Tab(client, "/alerts").page.xpath("//article")]


def add_channel(client, name="Newsroom", medium="slack", address=SLACK, **others):
    return (
        Tab(client, "/alerts/channels").fill(name=name, medium=medium, address=address, **others).press("Add channel")
    )


def test_each_step_of_a_review_reaches_who_must_act_and_never_who_acted(client, ben, eve, claim):
    Tab(client, "/claims/1").fill(assignee="ben").press("Assign")
    Tab(ben, "/claims/1").fill(rating="False").press_twice("Save review")
    Tab(eve, "/claims/1").fill(note="Cite <b>NASA</b>.").press_twice("Send back")
    Tab(ben, "/claims/1").fill(rating="Misleading").press("Save review")
    Tab(client, "/claims/1").press("Approve and publish")
    assert "Alerts 3 new" in Tab(ben, "/").text()
    about = "just now The Moon is made of cheese."
    assert inbox(ben) == [
        f"New Published with the rating Misleading {about}",
        f"New eve sent back a review by ben {about} Cite <b>NASA</b>.",
        f"New ann assigned a claim to ben {about}",
    ]
    assert inbox(client) == inbox(eve) == [f"New A review by ben awaits approval {about}"] * 2
    assert ("Alerts 3" in Tab(ben, "/").text(), inbox(ben)[0].startswith("New")) == (False, False)


def test_a_person_chooses_what_comes_in_the_desk_and_what_by_mail(client, ben, claim, database):
    choices = Tab(ben, "/alerts/choices").fill(desk=["review.returned"], kind=["claim.assigned"], address="ben@")
    assert "one e-mail address" in choices.press("Save").problem
    assert (choices["address"], list(choices["desk"]), count(database, "muted_kind")) == (
        "ben@",
        ["review.returned"],
        0,
    )
    choices.fill(address="ben@example.org").press("Save and send a test")
    Tab(client, "/claims/1").fill(assignee="ben").press("Assign")
    assert (inbox(ben), count(database, "delivery")) == ([], 2)
    Tab(ben, "/alerts/choices").fill(address="").press("Save")
    assert count(database, "channel") == 0


def test_older_alerts_are_on_later_pages_and_stay_new_until_they_are_seen(client, ben, database):
    ids, by, to = claims_of(database, *(f"Claim {n}." for n in range(52))), user(database), user(database, "ben")
    with database.transaction() as connection:
        for id in ids:
            events.assigned(connection, id, by, to)
    first = Tab(ben, "/alerts")
    assert "Alerts 2 new" in first.text()
    assert "Alerts 2" not in first.press("Mark the older ones as seen").text()
    assert len(Tab(ben, first.page.xpath("//a[@rel = 'next']/@href")[0]).page.xpath("//article")) == 2


def test_a_web_address_and_a_signing_secret_are_never_shown_again(client, database):
    add_channel(client)
    added = add_channel(client, "CMS", "webhook", "https://cms.example/hook?key=k3yThatIsSecret77")
    ((secret,),) = query(database, "SELECT secret FROM channel WHERE name = 'CMS'")
    assert (secret.startswith("whsec_"), secret in added.text()) == (True, True)
    Tab(client, "/alerts/channels/1").fill(kind=["source.stopped"]).press("Save")
    pages = "".join(Tab(client, f"/alerts/channels{path}").html for path in ("", "/1", "/2")) + str(client._cookies)
    assert ("hooks.slack.example" in pages, "k3yThatIs" in pages + added.html, secret in pages) == (True, False, False)
    assert query(database, "SELECT address, kinds FROM channel WHERE id = 1") == [(SLACK, ["source.stopped"])]


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ({"address": "hooks.slack.example/x"}, "beginning with https://"),
        ({"address": "https://[::1/x"}, "beginning with https://"),
        ({"medium": "email", "address": "a@example.org, b@example.org"}, "one e-mail address"),
        ({"medium": "webhook", "digest_hour": "7"}, "A digest is for e-mail and Slack"),
        ({"name": "Taken"}, "Choose another name"),
    ],
)
def test_a_channel_that_cannot_work_is_refused_and_stays_in_its_form(client, database, typed, cure):
    add_channel(client, "Taken")
    refused = add_channel(client, **typed)
    assert (refused.status, cure in refused.problem, count(database, "channel")) == (422, True, 1)
    assert {name: refused[name] for name in typed} == typed


def test_a_stale_page_does_not_undo_another_editor_s_choices(client, eve, database):
    stale = add_channel(client)
    Tab(eve, "/alerts/channels/1").fill(kind=["source.stopped"]).press("Save")
    assert (stale.fill(digest_hour="7").press("Save").status, list(stale["kind"])) == (409, ["source.stopped"])
    assert query(database, "SELECT digest_hour FROM channel") == [(None,)]


def test_failures_are_listed_and_can_be_tried_again(client, database):
    add_channel(client).press("Send a test")
    query(database, "UPDATE delivery SET due = NULL, attempts = 10, error = 'The server answered 500.'")
    listed = Tab(client, "/alerts/channels")
    assert ("1 failed" in listed.text(), listed.page.xpath("//*[@aria-current = 'page']/text()")) == (True, ["Alerts"])
    page = Tab(client, "/alerts/channels/1?failures")
    assert "Failed The server answered 500. Tried 10 times." in page.text("deliveries")
    page.press("Try 1 alert again now")
    assert count(database, "delivery WHERE due IS NOT NULL") == 1
    assert (page.press("Remove").path, count(database, "delivery")) == ("/alerts/channels", 0)


def test_only_an_editor_sends_anything_to_the_desk_s_channels(client, ben, database):
    add_channel(client)
    assert [ben.get(path).status_code for path in ("/alerts/channels", "/alerts/channels/1")] == [403, 403]
    assert submit(ben, "/alerts/watches/new?q=moon", name="Moon", channel="1").status_code == 403
    Tab(ben, "/alerts/choices").fill(address="ben@example.org").press("Save")
    assert client.get("/alerts/channels/2").status_code == 404


def test_a_filter_is_saved_once_and_only_its_owner_removes_it(client, ben, database):
    page = Tab(ben, "/alerts/watches/new?q=moon+%26+cheese&verdict=REFUTED&assignee=1&page=3")
    page.press_twice("Save the watch")
    assert "moon & cheese State: Open Search: moon & cheese Suggestion: REFUTED Assignee: ann" in page.text()
    assert page.page.xpath("//a[. = 'moon & cheese']/@href") == ["/?q=moon+%26+cheese&verdict=REFUTED&assignee=1"]
    assert (
        "already" in Tab(ben, "/alerts/watches/new?q=mars").fill(name="moon & cheese").press("Save the watch").problem
    )
    submit(client, "/alerts/watches/1/remove")
    assert count(database, "watch") == 1
    assert "You have no watch" in page.press("Remove").text()
