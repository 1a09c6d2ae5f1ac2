"""How commands reach the running system. Imports are late, so that `--help` stays quick."""

import logging
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claimdesk.settings import Settings
    from claimdesk_db.database import Database


def connect() -> "Database":
    from claimdesk.settings import load_settings
    from claimdesk_db.database import Database

    return Database.find(load_settings())


def wake() -> None:
    from claimdesk.settings import load_settings
    from claimdesk_db.jobs.queues import Stage
    from claimdesk_db.jobs.wakeups import Waker
    from claimdesk_db.services import Services

    waker = Waker(Services.find(load_settings()).redis_url)
    for stage in Stage:
        waker.wake(stage)


def logging_settings(**overrides: Any) -> "Settings":
    """The settings of a command that keeps running, whose messages are a log."""
    from claimdesk import logs
    from claimdesk.settings import load_settings

    settings = load_settings(**overrides)
    logs.apply_format(settings, logging.getLogger("claimdesk"))
    return settings
