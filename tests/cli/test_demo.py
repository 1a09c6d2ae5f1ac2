"""The whole system, as a new user meets it."""

import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, closing

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from claimdesk.errors import ServiceMissing
from claimdesk_cli.launcher import programs
from claimdesk_cli.launcher.children import Children
from claimdesk_cli.launcher.servers import Servers
from pages import follow_link, sign_in_link
from services import Feed
from support import SAMPLE, eventually, json_lines, missing, run


def test_a_new_user_signs_in_opens_a_claim_and_stores_a_review(start, home, tmp_path, monkeypatch):
    chromium = shutil.which("chromium") or missing("Chromium is not installed.")
    for name in ("db.py", "random.py"):
        (tmp_path / name).write_text("raise SystemExit('A file of the user was imported.')")
    monkeypatch.setenv("CLAIMDESK_DATABASE_URL", f"postgresql:///own?host={tmp_path}")
    demo = start("demo", "--port", 0, stdout=subprocess.PIPE, cwd=tmp_path)
    link = sign_in_link(demo)
    assert link.startswith("http://127.0.0.1:")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        errors = []
        page.on("console", lambda message: errors.append(message.text))
        follow_link(page, link)
        page.get_by_role("link", name="The MMR vaccine causes autism.").click()
        expect(page.locator("mark").first).to_have_text("The MMR vaccine causes autism.")
        expect(page.locator("#suggestion")).to_contain_text("Refuted")
        expect(page.locator(".evidence.against").first).to_contain_text("autism")
        page.get_by_label("False").check()
        page.get_by_label("Rationale").fill("Large studies find no link.")
        page.get_by_role("button", name="Save review").click()
        expect(page.get_by_role("status")).to_contain_text("Your review is saved.")
        assert errors == []

    monkeypatch.delenv("CLAIMDESK_DATABASE_URL")
    assert "Only the demo is running" in run("status").stderr
    monkeypatch.setenv("CLAIMDESK_HOME", str(home / "demo"))
    exported = {row["claim"]: row for row in json_lines(run("export", "--json").stdout)}
    reviewed = exported["The MMR vaccine causes autism."]
    assert (reviewed["appearances"], reviewed["review"]["rating"]) == (4, "False")
    assert exported["Marrowby council has closed two of its five libraries."]["claimant"].title() == "Iris Callow"
    checked = [c for row in json_lines(run("check", SAMPLE / "posts.jsonl", "--json").stdout) for c in row["claims"]]
    assert {c["claim"]: c["verdict"] for c in checked} == {claim: row["verdict"] for claim, row in exported.items()}

    started = psutil.Process(demo.pid).children(recursive=True)
    demo.send_signal(signal.SIGINT)
    assert demo.wait(60) == 0
    _, alive = psutil.wait_procs(started, timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_up_keeps_its_data_and_clears_up_after_a_killed_run(start, sample_corpus):
    first = start("up", "--port", 0, stdout=subprocess.PIPE)
    sign_in_link(first)
    assert run("ingest", "-", "--wait", stdin="Mars has two moons.").returncode == 0
    assert "already running" in run("up", "--port", 0).stderr
    os.kill(first.pid, signal.SIGKILL)
    sign_in_link(start("up", "--port", 0, stdout=subprocess.PIPE))
    (status,) = json_lines(run("status", "--json").stdout)
    assert [status[name] for name in ("documents", "verdicts", "pending", "failed")] == [1, 1, 0, 0]
    assert len({worker["name"] for worker in status["workers"]}) == 2


def test_up_starts_the_producer_for_the_first_live_source(start, sample_corpus):
    up = start("up", "--port", 0, stdout=subprocess.PIPE)
    sign_in_link(up)
    assert not any("produce" in child.cmdline() for child in psutil.Process(up.pid).children())
    with closing(Feed()) as feed:
        feed.publish(1, "Mars has two moons.")
        assert run("source", "add", *feed.arguments).returncode == 0
        eventually(lambda: json_lines(run("status", "--json").stdout)[0]["documents"] == 1)


def test_the_embedded_servers_run_and_a_data_folder_keeps_its_major_version(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "installed_postgres", list)
    monkeypatch.setattr(programs, "installed_redis", lambda: None)
    children = Children(tmp_path / "processes.json")
    with ExitStack() as cleanup:
        servers = Servers(tmp_path, children, cleanup)
        try:
            monkeypatch.setenv("CLAIMDESK_DATABASE_URL", servers.start_postgres())
            monkeypatch.setenv("CLAIMDESK_REDIS_URL", servers.start_redis())
            assert run("migrate").returncode == 0
            result = run("ingest", "-", stdin="Mars has two moons.")
            assert (result.returncode, result.stderr) == (0, "")
        finally:
            children.stop()
        (tmp_path / "postgres/PG_VERSION").write_text("9\n")
        with pytest.raises(ServiceMissing, match="Postgres 9"):
            servers.start_postgres()
