"""Workers' work, done in the test's own process."""

import threading

from claimdesk.settings import load_settings
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_workers.drain import Drain
from claimdesk_workers.heartbeat import Heartbeat
from claimdesk_workers.models import Models


class Loaded(Models):
    """The real models, which the session's checker has loaded already."""

    def __init__(self, settings, checker):
        super().__init__(settings, checker.runtime)
        self._checker = checker

    def detector(self):
        return self._checker._detector

    def verifier(self, engine):
        return self._checker._verifier


def work_off(work, database):
    settings = load_settings()
    drain = Drain(work, database, Waker(None), Heartbeat([work.stage], settings, "cpu"), settings.lease_seconds)
    while drain.run(threading.Event()):
        pass
