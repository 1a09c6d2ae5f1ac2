"""The launcher's restarts, and its home."""

import os
import subprocess
from contextlib import closing, suppress

import psutil
import psycopg
import pytest

from claimdesk.errors import BadInput, ServiceMissing
from claimdesk.settings import load_settings
from claimdesk_cli.launcher import home as homes
from claimdesk_cli.launcher.children import MAX_SHORT_LIVES, Child, Children
from claimdesk_cli.launcher.home import own_home
from claimdesk_cli.launcher.servers import own_servers
from claimdesk_db.services import Services
from support import eventually

SLEEPER = ["sleep", "600"]


@pytest.fixture
def children(tmp_path):
    children = Children(tmp_path / "processes.json")
    yield children
    children.stop()


def kill(child):
    child.process.kill()
    child.process.wait()


def answers(url):
    with suppress(psycopg.OperationalError), psycopg.connect(url, connect_timeout=2):
        return True


def test_a_child_that_dies_is_started_again_and_the_others_are_left_alone(children):
    dying, other = (children.start(Child(name, SLEEPER)) for name in ("One", "Two"))
    before = dying.process.pid, other.process.pid
    kill(dying)
    children.restart_the_dead()
    assert (dying.process.poll(), dying.process.pid == before[0], other.process.pid) == (None, False, before[1])


def test_a_child_that_keeps_dying_ends_the_launcher_with_its_last_words(children, tmp_path):
    log = tmp_path / "server.log"
    child = children.start(Child("The server", ["sh", "-c", "echo No such setting; exit 1"], log=log))
    for _ in range(MAX_SHORT_LIVES - 1):
        child.process.wait()
        children.restart_the_dead()
    child.process.wait()
    with pytest.raises(ServiceMissing, match=r"The server does not start\.\nNo such setting"):
        children.restart_the_dead()


def test_a_long_life_forgives_the_short_ones(children):
    child = children.start(Child("One", SLEEPER, short_lives=MAX_SHORT_LIVES - 1))
    kill(child)
    child.started -= 3600
    children.restart_the_dead()
    assert (child.short_lives, child.process.poll()) == (0, None)


def test_the_next_launcher_stops_what_a_killed_one_left_even_after_a_restart(children, tmp_path):
    kill(child := children.start(Child("One", SLEEPER)))
    children.restart_the_dead()
    Children(tmp_path / "processes.json").stop_leftovers()
    assert child.process.poll() is not None


def test_a_full_disk_is_named_and_waited_out(children, tmp_path, monkeypatch, caplog):
    kill(child := children.start(Child("Postgres", SLEEPER, log=tmp_path / "postgres.log")))
    with monkeypatch.context() as full:
        full.setattr(homes, "free_bytes", lambda _: 3_000_000)
        for _ in range(2 * MAX_SHORT_LIVES):
            children.restart_the_dead()
        assert (caplog.text.count("is full, with 3 MB left"), "is full" in str(child.failure())) == (1, True)
    children.restart_the_dead()
    assert child.process.poll() is None


def test_postgres_comes_back_when_it_is_killed_during_a_long_query(tmp_path):
    with own_servers(tmp_path) as (servers, children):
        url = servers.start_postgres()
        with closing(psycopg.connect(url, autocommit=True)) as connection:
            backend = psutil.Process(connection.info.backend_pid)
            connection.pgconn.send_query(b"DO $$ BEGIN FOR n IN 1..2000000000 LOOP PERFORM n; END LOOP; END $$")
            eventually(lambda: backend.status() == psutil.STATUS_RUNNING)
            kill(children.started[0])
            eventually(lambda: children.restart_the_dead() or answers(url))


def test_a_home_that_was_open_to_others_is_closed(home):
    (home / "postgres-socket").mkdir(parents=True)
    for folder in (home, home / "postgres-socket"):
        folder.chmod(0o777)
    with own_home(load_settings()), own_servers(home) as (servers, _):
        sockets = psycopg.conninfo.conninfo_to_dict(servers.start_postgres())["host"]
        closed = [os.stat(folder).st_mode & 0o777 for folder in (home, sockets, os.path.dirname(sockets))]
    assert closed == [0o700] * 3


def test_a_folder_that_all_accounts_share_is_no_home(home):
    home.mkdir()
    home.chmod(0o1777)
    with pytest.raises(BadInput, match="shared by all"), own_home(load_settings()):
        pass
    assert home.stat().st_mode & 0o7777 == 0o1777


@pytest.mark.parametrize("starts", [True, False])
def test_a_command_waits_while_up_is_starting(database, home, start, monkeypatch, starts):
    url = os.environ["CLAIMDESK_DATABASE_URL"]
    monkeypatch.delenv("CLAIMDESK_DATABASE_URL")
    with own_home(load_settings()):
        status = start("status", stderr=subprocess.PIPE, stdout=subprocess.DEVNULL)
        assert status.stderr.readline().startswith("Waiting for Claimdesk to start")
        if starts:
            Services(database_url=url).announce(home)
    assert (status.wait(60), "No database is running" in status.stderr.read()) == (0 if starts else 1, not starts)
