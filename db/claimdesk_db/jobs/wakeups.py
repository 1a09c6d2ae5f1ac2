"""The Celery message that follows a commit. It carries no work, so losing one only delays a worker until its timer."""

import logging
import time
from typing import Any
from urllib.parse import urlsplit

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

from claimdesk.errors import BadInput
from claimdesk_db.jobs.queues import Queue

log = logging.getLogger(__name__)

TASK = "claimdesk.drain"
EXPIRES_SECONDS = 60
# Without a timeout, a publish to a frozen Redis blocks for ever.
TIMEOUT_SECONDS = 1
QUIET_AFTER_FAILURE_SECONDS = 5


def broker_url(redis_url: str) -> str:
    if not redis_url.startswith(("redis://", "rediss://", "unix://")):
        raise BadInput("CLAIMDESK_REDIS_URL is not valid. It looks like redis://:password@host:6379/0")
    if redis_url.startswith("unix://"):
        return redis_url.replace("unix://", "redis+socket://", 1).replace("?db=", "?virtual_host=")
    if redis_url.startswith("rediss://") and "ssl_cert_reqs=" not in urlsplit(redis_url).query:
        # Left to itself, Celery accepts any certificate.
        return f"{redis_url}{'&' if '?' in redis_url else '?'}ssl_cert_reqs=required"
    return redis_url


class Waker:
    """With no Redis to send through, it leaves the workers to their timers."""

    def __init__(self, redis_url: str | None) -> None:
        self._app: Any = redis_url and Celery(broker=broker_url(redis_url), set_as_current=False)
        self._quiet_until = 0.0
        if self._app:
            timeouts = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
            self._app.conf.broker_transport_options = {**timeouts, "max_retries": 0}

    def wake(self, stage: Queue) -> bool:
        """Returns whether the message was sent."""
        if not self._app or time.monotonic() < self._quiet_until:
            return False
        queue = stage.value
        try:
            with self._app.producer_or_acquire() as producer:
                options = {"queue": queue, "expires": EXPIRES_SECONDS, "retry": False, "ignore_result": True}
                self._app.send_task(TASK, [queue], producer=producer, **options)
                producer.channel.client.ltrim(queue, 0, 0)  # one waiting wake-up says as much as a thousand
        except (KombuError, RedisError, OSError) as error:
            log.warning("Redis cannot be reached (%s). Workers will find the work on their timers.", error)
            self._quiet_until = time.monotonic() + QUIET_AFTER_FAILURE_SECONDS
            return False
        return True
