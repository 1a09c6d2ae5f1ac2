"""A rumour from its first post to the alerts that real mail and web servers receive, in a browser and under `up`."""

import re
import subprocess
from contextlib import closing

import psutil
from playwright.sync_api import expect
from standardwebhooks import Webhook

from pages import assert_accessible, follow_link, sign_in_link
from receivers import Mailbox, Receiver
from support import eventually, run, write_rows

WORDINGS = [
    "The MMR vaccine causes infertility in women.",
    "The MMR vaccine is causing infertility in women.",
    "MMR vaccines cause infertility in women.",
]


def test_a_rumour_is_followed_from_its_first_post_to_its_alerts(start, sample_corpus, browser, tmp_path, monkeypatch):
    with closing(Mailbox()) as mailbox, closing(Receiver()) as receiver:
        monkeypatch.setenv("CLAIMDESK_SMTP_URL", f"smtp+plain://127.0.0.1:{mailbox.port}")
        monkeypatch.setenv("CLAIMDESK_MAIL_FROM", "desk@example.org")
        monkeypatch.setenv("CLAIMDESK_ALLOW_PRIVATE_LINKS", "true")
        desk, page = start("up", "--port", 0, stdout=subprocess.PIPE), browser.new_page()
        follow_link(page, sign_in_link(desk))

        def click(name, role="button"):
            page.get_by_role(role, name=name).first.click()
            page.wait_for_load_state()

        def add_channel(name, medium, path):
            click("The desk's channels", "link")
            page.get_by_label("Name").fill(name)
            page.get_by_label("Kind").select_option(medium)
            page.get_by_label("Address").fill(receiver.url + path)
            click("Add channel")

        def post(texts, authors):
            rows = [{"text": texts[number % len(texts)], "author": f"user{number}"} for number in authors]
            assert run("ingest", write_rows(tmp_path / "posts.jsonl", rows), "--wait").returncode == 0

        def hooks():
            posts = receiver.posts(receiver.HOOK)
            return [Webhook(secret).verify(request.body, dict(request.headers))["type"] for request in posts]

        def mail():
            return "".join(message.get_content() for message in mailbox.messages)

        def slack():
            return "".join(body["text"] for body in receiver.bodies(receiver.SLACK))

        # The editor says where alerts go, and watches a search.
        click("Alerts", "link")
        add_channel("Newsroom", "Slack", receiver.SLACK)
        add_channel("CMS", "Webhook", receiver.HOOK)
        secret = page.get_by_role("status").locator("code").inner_text()
        click("What you get", "link")
        page.get_by_label("Your e-mail address").fill("editor@example.org")
        click("Save")
        click("Queue", "link")
        page.get_by_role("searchbox").fill("vaccine")
        click("Filter")
        click("Watch this filter", "link")
        for channel in ("Newsroom", "CMS"):
            page.get_by_label(channel).check()
        assert_accessible(page)
        click("Save the watch")
        assert not any("notifications" in child.cmdline() for child in psutil.Process(desk.pid).children())

        # The first post makes an alert everywhere.
        post(WORDINGS[:1], [0])
        eventually(lambda: mail() and slack() and hooks())
        assert mailbox.messages[0]["To"] == "editor@example.org"
        assert (WORDINGS[0] in mail(), WORDINGS[0] in slack(), hooks()) == (True, True, ["watch.matched"])

        # It spreads in other words, and only the webhook hears of it again.
        for authors in (range(1, 30), range(30, 60)):
            post(WORDINGS, authors)
            eventually(lambda: "story.rising" in hooks())
        page.goto(re.search(r"http://\S+/stories/\d+", mail())[0])
        for wording in WORDINGS:
            expect(page.locator("main")).to_contain_text(wording)

        # The desk rates it false, and hears when it is posted again.
        click(WORDINGS[0], "link")
        page.get_by_label("False").check()
        click("Save review")
        click("Approve and publish")
        expect(page.get_by_role("status")).to_contain_text("published")
        post(WORDINGS[1:], [60, 61])
        eventually(lambda: "Repeated after" in mail() and "Repeated after" in slack() and len(hooks()) == 4)
        assert hooks() == ["watch.matched", "story.rising", "review.published", "story.repeated"]
        assert (mail().count("/stories/"), slack().count("/stories/")) == (2, 2)

        click("Queue", "link")
        click("Alerts 2 new", "link")
        expect(page.locator("article a")).to_contain_text(["Repeated after", "watch “vaccine”"])
        for name in ("Inbox", "Watches", "What you get", "The desk's channels", "CMS"):
            click(name, "link")
            assert_accessible(page)
        expect(page.get_by_text("Delivered", exact=True)).to_have_count(4)
