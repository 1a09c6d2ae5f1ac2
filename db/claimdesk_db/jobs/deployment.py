"""What all workers must agree on, so that a verdict does not depend on which of them took the job."""

import secrets
from dataclasses import dataclass

from sqlalchemy import Connection, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from claimdesk.records.verdicts import EngineName
from claimdesk.settings import Settings
from claimdesk.verify.engines import model_version
from claimdesk_db.schema.jobs import deployment


@dataclass(frozen=True, slots=True)
class Deployment:
    """`corpus_version` is the newest that any worker has seen."""

    engine: EngineName
    model_version: str
    corpus_version: str | None
    factchecks_version: int


def current(connection: Connection) -> Deployment:
    columns = deployment.c["engine", "model_version", "corpus_version", "factchecks_version"]
    return Deployment(*connection.execute(select(*columns)).one())


def session_secret(connection: Connection) -> str:
    return str(connection.scalar(select(deployment.c.secret)))


def adopt(connection: Connection, settings: Settings) -> None:
    """Make this installation's models the deployment's. The engine changes only if the settings name one."""
    if "engine" not in settings.model_fields_set and (kept := connection.scalar(select(deployment.c.engine))):
        settings = settings.model_copy(update={"engine": kept})
    # The corpus is forgotten, so that an older one can be restored.
    values = {"engine": settings.engine, "model_version": model_version(settings), "corpus_version": None}
    first = insert(deployment).values(id=1, secret=secrets.token_urlsafe(48), **values)
    connection.execute(first.on_conflict_do_update(index_elements=["id"], set_=values))


def note_corpus(connection: Connection, version: str) -> None:
    newer = or_(deployment.c.corpus_version.is_(None), deployment.c.corpus_version.collate("C") < version)
    connection.execute(update(deployment).where(newer).values(corpus_version=version))
