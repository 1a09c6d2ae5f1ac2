"""The tutorial, followed word for word: its files are saved, its commands run, and their output compared."""

import csv
import os
import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from pages import follow_link
from support import CLAIMDESK, ROOT

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
_STEP = re.compile(
    r"`(?P<name>[\w.]+)`:\n\n```csv\n(?P<content>.*?)```"
    r"|```console\n\$ (?P<command>[^\n]+)\n(?P<output>.*?)```"
    r"|^## \d\. Review a claim",
    re.DOTALL | re.MULTILINE,
)
# What differs from one run to the next: a confidence, a port, a token and today's date.
_VARYING = re.compile(r'\d+%|(?<=127\.0\.0\.1:)\d+|(?<=/sign-in/)\S+|(?<="datePublished": ")[\d-]+')


def settled(output):
    return _VARYING.sub("…", output).splitlines()


def review(page):
    page.reload()
    expect(page.locator(".claims > li")).to_have_count(3)
    page.get_by_role("link", name="Quillport Bridge cost 90 million euros").click()
    page.get_by_label("False").check()
    page.get_by_label("Rationale").fill("The bridge cost 40 million euros.")
    for button in ("Save review", "Approve and publish"):
        assert f"**{button}**" in TUTORIAL
        page.get_by_role("button", name=button).click()
    expect(page.get_by_role("status")).to_contain_text("published")


def test_the_tutorial_s_commands_give_what_it_shows(start, browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # so its `export` line names the home that the test already has
    monkeypatch.setenv("PATH", str(Path(CLAIMDESK).parent), prepend=os.pathsep)
    page, steps = browser.new_page(), list(_STEP.finditer(TUTORIAL))
    assert sum(not step[0].startswith("##") for step in steps) == TUTORIAL.count("```") // 2
    for step in steps:
        if step["name"]:
            Path(step["name"]).write_text(step["content"])
        elif step["command"] == "claimdesk up":
            desk = start("up", "--port", 0, stdout=subprocess.PIPE)
            said = desk.stdout.readline() + desk.stdout.readline()
            assert settled(said) == settled(step["output"])
            follow_link(page, said.split()[-1])
        elif step["command"]:
            words = ["bash", "-o", "pipefail", "-c", step["command"]]
            done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            assert (done.returncode, settled(done.stdout)) == (0, settled(step["output"])), step["command"]
        else:
            review(page)
    with open("claims.csv", encoding="utf-8-sig", newline="") as export:
        assert sorted(row["verdict"] for row in csv.DictReader(export)) == ["REFUTED", "SUPPORTED", "UNSURE"]
