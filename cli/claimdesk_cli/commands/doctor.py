"""`claimdesk doctor`: each part in turn, and for each failure its cure."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from claimdesk.errors import ClaimdeskError, Unavailable
from claimdesk_cli import options
from claimdesk_cli.running import connect
from claimdesk_cli.terminal import counted, show, show_json

if TYPE_CHECKING:
    from claimdesk.settings import Settings

MIN_FREE_BYTES = 2_000_000_000


def doctor(as_json: options.Json = False) -> None:
    """Check the installation and the running system, and say how to cure each failure."""
    from claimdesk.settings import load_settings

    settings, failed = load_settings(), set()
    for name, check in CHECKS.items():
        if name in _NEED_THE_DATABASE and "database" in failed:
            continue
        try:
            detail = check(settings)
        except (ClaimdeskError, OSError) as error:
            detail = str(error)
            failed.add(name)
        if as_json:
            show_json({"check": name, "ok": name not in failed, "detail": detail})
        else:
            show(f"{'FAILED' if name in failed else 'ok':<8}{name:<10}{detail}")
    raise typer.Exit(1 if failed else 0)


def _disk(settings: "Settings") -> str:
    from claimdesk_cli.launcher.home import free_bytes

    for folder in (settings.home, settings.cache):
        if (free := free_bytes(folder)) < MIN_FREE_BYTES:
            raise Unavailable(
                f"The disk of {folder} has {free / 1e9:.1f} GB free. Make room there: {settings.cache} and "
                f"{settings.home / 'logs'} are safe to delete. Once the database runs, keep it from growing "
                "with: claimdesk purge --older-than 30"
            )
    return "there is room in the home and the cache"


def _models(settings: "Settings") -> str:
    from claimdesk.detect.detector import Detector
    from claimdesk.inference.runtime import Runtime
    from claimdesk.match.embedding import Embedder
    from claimdesk.verifier import Verifier

    runtime = Runtime.from_settings(settings)
    Detector(settings, runtime)
    Embedder("quick", runtime)
    Embedder("careful", runtime)  # a worker would miss it only at the first close fact-check
    return f"{Verifier(settings, runtime).version} on {runtime.device}"


def _corpus(settings: "Settings") -> str:
    from claimdesk.evidence.corpus.search import Corpus

    corpus = Corpus(settings.corpus_folder)
    return f"{counted(sum(corpus.collections().values()), 'page')}, version {corpus.version}"


def _database(settings: "Settings") -> str:
    from claimdesk_db.database import Database
    from claimdesk_db.schema import migrations

    return f"at revision {migrations.check(Database.find(settings))}"


def _redis(settings: "Settings") -> str:
    import redis

    from claimdesk_db.jobs.wakeups import broker_url
    from claimdesk_db.services import Services

    cure = "Start it with `claimdesk up`, or check CLAIMDESK_REDIS_URL."
    if not (url := Services.find(settings).redis_url):
        raise Unavailable(f"No Redis is known. {cure}")
    broker_url(url)
    try:
        redis.Redis.from_url(url, socket_timeout=2, socket_connect_timeout=2).ping()
    except (redis.RedisError, ValueError) as error:
        raise Unavailable(f"Redis does not answer ({error}). {cure}") from None
    return "answers"


def _workers(_: "Settings") -> str:
    from claimdesk_db.jobs import workers
    from claimdesk_db.jobs.queues import QUEUES

    with connect().transaction() as connection:
        alive = workers.alive(connection)
        problems = [workers.holding_up(connection, queue) for queue in QUEUES.values()]
    problems += [worker.problem for worker in alive]
    if any(problems):
        raise Unavailable(" ".join(dict.fromkeys(filter(None, problems))))
    return f"{len({worker.name for worker in alive})} running"


def _jobs(settings: "Settings") -> str:
    from claimdesk_db.jobs import queues
    from claimdesk_db.reports import status

    with connect().transaction() as connection:
        if failures := status.failures(connection):
            raise Unavailable(f"Some were set aside ({failures[0].error}). To try them again: claimdesk retry")
        if queues.backlog_exceeds(connection, settings.max_backlog):
            raise Unavailable(
                "The backlog is full, so the producers wait. Add workers, or raise CLAIMDESK_MAX_BACKLOG."
            )
        return f"{sum(queue.jobs for queue in status.backlog(connection).values()):,} pending"


def _sources(_: "Settings") -> str:
    from claimdesk_db.ingest import sources

    with connect().transaction() as connection:
        live = sources.summaries(connection)
    if not all(source.running for source in live):
        raise Unavailable("No producer runs them. Start one: claimdesk produce")
    if problems := [f"{source.name}: {source.problem}" for source in live if source.problem]:
        raise Unavailable(f"{' '.join(problems)} If an address or token is wrong, remove the source and add it again.")
    return f"{len(live)} running"


CHECKS: dict[str, Callable[["Settings"], str]] = {
    "disk": _disk,
    "models": _models,
    "corpus": _corpus,
    "database": _database,
    "redis": _redis,
    "workers": _workers,
    "jobs": _jobs,
    "sources": _sources,
}
_NEED_THE_DATABASE = ("workers", "jobs", "sources")
