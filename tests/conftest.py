"""Real servers, started once. Each test gets an empty database, built by the migrations."""

import itertools
import os
import signal
import subprocess
from contextlib import ExitStack, suppress

import hypothesis
import psycopg
import pytest
import redis

from claimdesk import Checker, edit_corpus
from claimdesk.errors import ModelMissing, ServiceMissing
from claimdesk.papers.surface.files import PIPELINE
from claimdesk.papers.vectors import load_pipeline
from claimdesk.readers.files import InputFile
from claimdesk.readers.pages import read_pages
from claimdesk.settings import load_settings
from claimdesk_cli.launcher.children import Children
from claimdesk_cli.launcher.servers import Servers
from claimdesk_db.database import Database
from claimdesk_db.schema.migrations import migrate
from support import CLAIMDESK, ROOT, SAMPLE, missing

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# A developer's own desk must stay out of reach. Only where models are kept carries over.
for name in list(os.environ):
    if name.startswith("CLAIMDESK_") and name not in ("CLAIMDESK_CACHE", "CLAIMDESK_MODELS"):
        del os.environ[name]

_numbers = itertools.count()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def server_urls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    children = Children(folder / "processes.json")
    with ExitStack() as cleanup:
        servers = Servers(folder, children, cleanup)
        try:
            postgres, broker = servers.start_postgres(), servers.start_redis()
            with psycopg.connect(postgres, autocommit=True) as connection:  # no test cuts the power
                connection.execute("ALTER SYSTEM SET fsync = off")
                connection.execute("SELECT pg_reload_conf()")
            template = Database(_created(postgres, "migrated"))
            migrate(template, load_settings())
            template.engine.dispose()
            yield postgres, broker
        except ServiceMissing as error:
            missing(str(error))
        finally:
            children.stop()


def _created(server, name, template="template0"):
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return server.replace("/postgres?", f"/{name}?")


@pytest.fixture
def unmigrated_url(server_urls):
    return _created(server_urls[0], f"test_{next(_numbers)}")


@pytest.fixture
def database(server_urls, monkeypatch):
    url = _created(server_urls[0], f"test_{next(_numbers)}", "migrated")
    monkeypatch.setenv("CLAIMDESK_DATABASE_URL", url)
    database = Database(url)
    yield database
    database.engine.dispose()


@pytest.fixture
def released_url(server_urls):
    """The filled desk of tests/released/README.md, at revision 0002."""
    url = _created(server_urls[0], f"test_{next(_numbers)}")
    with psycopg.connect(url) as connection:
        connection.execute((ROOT / "tests/released/0002.sql").read_text())
    return url


@pytest.fixture
def upgraded(released_url, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_DATABASE_URL", released_url)
    database = Database(released_url)
    migrate(database, load_settings())
    yield database
    database.engine.dispose()


@pytest.fixture
def broker(server_urls, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_REDIS_URL", server_urls[1])
    with redis.Redis.from_url(server_urls[1]) as client:
        client.flushall()
        yield client


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    with edit_corpus(folder) as writer:
        writer.add(read_pages(InputFile(str(SAMPLE / "pages.jsonl"))), "sample")
    return folder


@pytest.fixture
def sample_corpus(sample_folder, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_CORPUS", str(sample_folder))
    return sample_folder


@pytest.fixture(scope="session")
def checker(sample_folder):
    return Checker(sample_folder)


@pytest.fixture
def start():
    """Starts a command in a process group of its own, and ends it with the test."""
    started = []

    def start(*words, program=CLAIMDESK, **options):
        started.append(subprocess.Popen([program, *map(str, words)], start_new_session=True, text=True, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGCONT)
            process.terminate()
    for process in started:
        with suppress(subprocess.TimeoutExpired):
            process.wait(45)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def pipeline():
    try:
        return load_pipeline(PIPELINE)
    except ModelMissing as error:
        missing(str(error))
